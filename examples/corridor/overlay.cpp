#include "overlay.hpp"

#include <glm/glm.hpp>

namespace corridor {

void drawOverlay(sconce::Hud& hud, const glm::vec2& size, const std::shared_ptr<const sconce::Font>& font,
                 const Status& status) {
    using sconce::Align;
    constexpr glm::vec4 kIvory(0.92f, 0.85f, 0.7f, 1), kBlood(0.55f, 0.03f, 0.02f, 1), kShade(0, 0, 0, 0.7f);
    const float unit = std::min(size.y / 30, size.x / 32);  // A line of ordinary text.
    const glm::vec2 middle = size / 2.0f;
    const auto write = [&](const std::string& text, const glm::vec2& place, float lines, Align align, float opacity) {
        const glm::vec4 faded(1, 1, 1, glm::clamp(opacity, 0.0f, 1.0f));
        hud.text(text, place, {lines * unit, kIvory * faded, align, kShade * faded, font});
    };
    const auto announce = [&](const std::string& heading, const std::string& words, const std::string& next) {
        write(heading, {middle.x, middle.y - 7 * unit}, 4, Align::Center, 1);
        hud.rectangle({middle - unit * glm::vec2(9, 2.5f), unit * glm::vec2(18, 0.12f)}, kBlood);
        write(words, {middle.x, middle.y - 1.7f * unit}, 1.1f, Align::Center, 1);
        write((status.byTouch ? "Tap to " : "Press Enter, or tap, to ") + next, {middle.x, middle.y + 5 * unit}, 1.2f,
              Align::Center, 0.75f + 0.25f * std::cos(3 * status.age));
    };

    if (status.screen == Screen::Title) {
        announce("CORRIDOR", "The night porters have not been themselves.", "begin");
        write("WASD walks · the mouse looks and fires · E uses · F is the torch", {middle.x, size.y - 2.5f * unit},
              0.85f, Align::Center, 0.7f);
    }
    if (status.screen == Screen::Won) announce("You got out", "The house is quiet at last.", "play again");
    if (status.screen == Screen::Lost) announce("You died", "One shot to the head is enough.", "try again");
    if (status.screen != Screen::Playing) return;

    for (const glm::vec2 arm : {glm::vec2(0.3f, 0.04f), glm::vec2(0.04f, 0.3f)})
        hud.rectangle({middle - unit * arm, 2 * unit * arm}, {glm::vec3(kIvory), 0.7f});
    const sconce::ScreenRect bar{{1.5f * unit, 2.3f * unit}, {8 * unit, 0.4f * unit}};
    write("Health", {bar.corner.x, unit}, 1.1f, Align::Left, 1);
    hud.rectangle({bar.corner - 0.1f * unit, bar.size + 0.2f * unit}, kShade);
    hud.rectangle({bar.corner, bar.size * glm::vec2(status.health, 1)}, kBlood);
    write(status.task, {size.x - 1.5f * unit, unit}, 1.1f, Align::Right, 1);
    write(status.place, {middle.x, middle.y - 9 * unit}, 2.4f, Align::Center, 3 - 2 * status.age);
    if (!status.prompt.empty())
        write((status.byTouch ? "" : "[E]  ") + status.prompt, middle + glm::vec2(0, 2 * unit), 1, Align::Center, 1);
}

}  // namespace corridor
