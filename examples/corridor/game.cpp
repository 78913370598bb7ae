#include "game.hpp"

#include <algorithm>
#include <array>

namespace corridor {
namespace {

struct Chapter {
    const char* folder;
    const char* title;
    const char* wayOut;
};
constexpr std::array<Chapter, 2> kChapters{{{"house", "The House", "Find the trapdoor behind the library"},
                                            {"cellar", "The Cellar", "Find the ladder behind the furnace"}}};
constexpr float kSecondsToFade = 0.8f;
constexpr float kSecondsToRead = 1;  // A screen stays this long, so that a last shot does not dismiss it.

bool asksToGoOn(const Input& input) {
    return input.pressed(Key::Enter) || input.pressed(Key::Space) || input.pressed(Key::MouseLeft) ||
           std::any_of(input.touches.begin(), input.touches.end(), [](const Touch& touch) { return touch.began; });
}

}  // namespace

Game::Game(Assets assets, const TextureSupport& support)
    : assets_(std::move(assets)), support_(support), font_(loadFont(assets_.folder / "font.ttf")) {
    load(0);
    enterLoadedLevel();
    show(Screen::Title);
}

void Game::update(const Input& input, const glm::ivec2& size) {
    const Input controls = touch_.apply(input, size);
    screenAge_ += input.seconds;
    world_.advance(input.seconds);
    if (screen_ == Screen::Playing || screen_ == Screen::Lost) level_->update(controls);
    if (kChapters[current_].folder == std::string_view("cellar")) {
        const auto time = static_cast<float>(world_.time());
        world_.setLightLevel("blaze", 0.8f + 0.12f * std::sin(7 * time) + 0.08f * std::sin(17 * time));
    }

    switch (screen_) {
        case Screen::Title:
            if (asksToGoOn(input)) show(Screen::Playing);
            break;
        case Screen::Playing:
            if (level_->playerHasEscaped()) show(current_ + 1 < kChapters.size() ? Screen::Leaving : Screen::Won);
            if (level_->player().health() == 0) show(Screen::Lost);
            break;
        case Screen::Leaving:
            if (screenAge_ >= kSecondsToFade) enterLoadedLevel();
            break;
        case Screen::Won:
        case Screen::Lost:
            if (screenAge_ > kSecondsToRead && asksToGoOn(input)) show(Screen::Leaving);
            break;
    }
}

void Game::show(Screen screen) {
    screen_ = screen;
    screenAge_ = 0;
    world_.setVisible(level_->player().head(), screen == Screen::Playing);  // And so the gun.
    if (screen == Screen::Lost) load(current_);
}

void Game::load(std::size_t level) {
    loading_ = level;
    loader_ = std::make_unique<LevelLoader>(assets_.folder / kChapters[level].folder, LoadOptions{.support = support_});
}

void Game::enterLoadedLevel() {
    world_ = loader_->take();
    level_ = std::make_unique<Level>(world_, assets_, noises_);
    current_ = loading_;
    ++levelsEntered_;
    show(Screen::Playing);
    load((current_ + 1) % kChapters.size());
}

std::string Game::state() const {
    if (screen_ == Screen::Title) return "title";
    return screen_ == Screen::Won ? "won" : screen_ == Screen::Lost ? "lost" : kChapters[current_].folder;
}

View Game::view(const glm::ivec2& size) {
    const Player& player = level_->player();
    const std::size_t zombies = level_->zombies().size();
    hud_.clear();
    drawOverlay(hud_, size, font_,
                {.screen = screen_,
                 .age = screenAge_,
                 .health = player.health(),
                 .place = kChapters[current_].title,
                 .task = zombies > 0 ? "Zombies: " + std::to_string(zombies) : kChapters[current_].wayOut,
                 .prompt = level_->findUse().value_or(Level::Use()).prompt,
                 .byTouch = touch_.inUse()});
    if (screen_ == Screen::Playing) touch_.draw(hud_, size, font_);

    const float faded = std::min(screenAge_ / kSecondsToFade, 1.0f);
    Post post{.bloom = 0.3f, .vignette = 0.45f + 0.5f * player.pain()};
    if (screen_ == Screen::Playing && world_.time() < kSecondsToFade) {
        post.fade = 1 - static_cast<float>(world_.time()) / kSecondsToFade;
    } else if (screen_ == Screen::Playing || screen_ == Screen::Lost) {
        post.fade = screen_ == Screen::Lost ? 0.75f * faded : 0.3f * player.pain();
        post.fadeColor = {0.08f, 0, 0};
    } else {
        post.fade = screen_ == Screen::Title ? 0.9f : screen_ == Screen::Won ? 1 - 0.35f * faded : faded;
    }
    const Camera eye{.position = player.eye(), .lookAt = player.eye() + player.forward(), .fov = 62};
    return {.camera = screen_ == Screen::Won ? world_.scene().camera : eye, .size = size, .hud = &hud_, .post = post};
}

}  // namespace corridor
