#include "overlay.hpp"

#include <glm/glm.hpp>

namespace corridor {
namespace {

using sconce::Align;

constexpr glm::vec4 kIvory(0.92f, 0.85f, 0.7f, 1), kBlood(0.55f, 0.03f, 0.02f, 1), kShade(0, 0, 0, 0.7f);

// A ring with a dot in it.
sconce::ByteImage paintCrosshair() {
    constexpr int kSide = 64;
    sconce::ByteImage image(kSide, kSide);
    for (int y = 0; y < kSide; ++y) {
        for (int x = 0; x < kSide; ++x) {
            const float radius = glm::length(glm::vec2(x, y) - (kSide - 1) / 2.0f);
            const float ink = std::max(2.5f - std::abs(radius - 27), 5 - radius);
            image.at(x, y) = {255, 255, 255, 255 * glm::clamp(ink, 0.0f, 1.0f)};
        }
    }
    return image;
}

}  // namespace

Overlay::Overlay() : crosshair_(std::make_shared<sconce::ByteImage>(paintCrosshair())) {}

const sconce::Hud& Overlay::compose(const Status& status, const glm::vec2& size) {
    const float unit = size.y / 30;  // A line of ordinary text.
    const glm::vec2 middle = size / 2.0f;
    const auto write = [&](const std::string& text, const glm::vec2& place, float lines, Align align) {
        hud_.text(text, place, {.size = lines * unit, .color = kIvory, .align = align, .outline = kShade});
    };
    hud_.clear();
    if (status.pain > 0) hud_.rectangle({.size = size}, {glm::vec3(kBlood), 0.3f * status.pain});
    hud_.sprite(crosshair_, {middle - 0.5f * unit, glm::vec2(unit)}, {.color = {glm::vec3(kIvory), 0.7f}});
    if (!status.prompt.empty()) write("[E]  " + status.prompt, middle + glm::vec2(0, 2 * unit), 1, Align::Center);

    const sconce::ScreenRect bar{{1.5f * unit, size.y - 1.8f * unit}, {8 * unit, 0.4f * unit}};
    write("HEALTH", bar.corner - glm::vec2(0, 1.1f * unit), 0.9f, Align::Left);
    hud_.rectangle({bar.corner - 0.1f * unit, bar.size + 0.2f * unit}, kShade);
    hud_.rectangle({bar.corner, bar.size * glm::vec2(status.health, 1)}, kBlood);
    write("ZOMBIES  " + std::to_string(status.zombies), {size.x - 1.5f * unit, unit}, 1.1f, Align::Right);

    if (status.showControls) {
        write("Click to look and shoot\nWASD walks, Shift runs\nE works doors and switches", {1.5f * unit, unit}, 0.9f,
              Align::Left);
    }
    if (status.health == 0 || status.zombies == 0) {
        write(status.health == 0 ? "You were eaten" : "The house is quiet", {middle.x, 7 * unit}, 3, Align::Center);
        write("Press R to play again", {middle.x, 10.5f * unit}, 1, Align::Center);
    }
    return hud_;
}

}  // namespace corridor
