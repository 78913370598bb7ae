#pragma once

#include <string>

#include "sconce/hud.hpp"

namespace corridor {

/// What the player is told.
struct Status {
    float health = 1;  ///< From 0 to 1, as is the pain.
    float pain = 0;
    std::size_t zombies = 0;
    std::string prompt;  ///< What the E key would do.
    bool showControls = false;
};

/// Lays out the HUD for a view of any size.
class Overlay {
public:
    Overlay();

    /// The result lasts until the next call.
    const sconce::Hud& compose(const Status& status, const glm::vec2& size);

private:
    sconce::Hud hud_;
    std::shared_ptr<const sconce::ByteImage> crosshair_;
};

}  // namespace corridor
