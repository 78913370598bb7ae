#pragma once

#include <utility>

#include "level.hpp"
#include "overlay.hpp"
#include "sconce/level_loader.hpp"
#include "sconce/renderer.hpp"
#include "sconce/touch_controls.hpp"

namespace corridor {

/// The screens, and the way from level to level. It knows of no window, so that a test can play it too.
class Game {
public:
    explicit Game(Assets assets, const TextureSupport& support = {});

    /// `size` is the view's, which places the touch controls.
    void update(const Input& input, const glm::ivec2& size);
    /// What the player sees. Its HUD lasts until the next call.
    View view(const glm::ivec2& size);
    /// Those since the last call.
    std::vector<Noise> takeNoises() { return std::exchange(noises_, {}); }

    /// "title", "won", "lost", or the name of the level that is being played.
    std::string state() const;
    Screen screen() const { return screen_; }
    int levelsEntered() const { return levelsEntered_; }
    const World& world() const { return world_; }
    const Level& level() const { return *level_; }

private:
    void show(Screen screen);
    void load(std::size_t level);
    void enterLoadedLevel();

    Assets assets_;
    TextureSupport support_;
    World world_;
    std::vector<Noise> noises_;
    std::unique_ptr<Level> level_;
    std::unique_ptr<LevelLoader> loader_;
    std::size_t current_ = 0, loading_ = 0;
    int levelsEntered_ = 0;
    Screen screen_ = Screen::Title;
    float screenAge_ = 0;  // In seconds.
    std::shared_ptr<const Font> font_;
    TouchControls touch_{{{Key::Control, "Fire"}, {Key::E, "Use"}, {Key::F, "Torch"}}};
    Hud hud_;
};

}  // namespace corridor
