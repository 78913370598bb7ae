#pragma once

#include <string>

#include "sconce/hud.hpp"

namespace corridor {

enum class Screen { Title, Playing, Leaving, Won, Lost };

/// What the player is told.
struct Status {
    Screen screen = Screen::Title;
    float age = 0;     ///< Of the screen, in seconds.
    float health = 1;  ///< From 0 to 1.
    std::string place;
    std::string task;
    std::string prompt;  ///< What Use would do.
    bool byTouch = false;
};

/// Lays out the text of each screen, for a view of any size.
void drawOverlay(sconce::Hud& hud, const glm::vec2& size, const std::shared_ptr<const sconce::Font>& font,
                 const Status& status);

}  // namespace corridor
