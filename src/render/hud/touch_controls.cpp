#include "sconce/touch_controls.hpp"

#include <algorithm>

#include <glm/geometric.hpp>

namespace sconce {
namespace {

// As shares of the view's shorter side. On the smallest phones a button is 50 points across.
constexpr float kButtonRadius = 0.08f, kStickRadius = 0.14f;
constexpr float kLookPerPoint = 2.5f;  // A thumb has less room than a mouse.

float unitOf(const glm::vec2& size) {
    return std::min(size.x, size.y);
}

// In rows of two from the corner, the second a little lower, as a thumb swings.
glm::vec2 middleOfButton(std::size_t index, const glm::vec2& size) {
    constexpr float kMargin = 0.17f, kPitch = 0.2f, kStagger = 0.3f;
    const glm::vec2 cell(index % 2, index / 2);
    return size - unitOf(size) * (kMargin + kPitch * glm::vec2(cell.x, cell.y - kStagger * cell.x + kStagger));
}

glm::vec2 tiltOf(const Touch& thumb, const glm::vec2& size) {
    const glm::vec2 tilt = (thumb.place - thumb.start) * size / (kStickRadius * unitOf(size));
    return tilt / std::max(glm::length(tilt), 1.0f);
}

ByteImage paintDisc() {
    constexpr int kSide = 128;
    ByteImage image(kSide, kSide);
    for (int i = 0; i < kSide * kSide; ++i) {
        const float inside = kSide / 2.0f - 1 - glm::length(glm::vec2(i % kSide, i / kSide) - (kSide - 1) / 2.0f);
        const float rim = glm::clamp(4 - inside, 0.0f, 1.0f);
        image.pixels[i] = {glm::vec3(255 * rim), 255 * glm::clamp(inside, 0.0f, 1.0f)};
    }
    return image;
}

}  // namespace

TouchControls::TouchControls(std::vector<Button> buttons)
    : buttons_(std::move(buttons)), disc_(std::make_shared<const ByteImage>(paintDisc())) {}

Input TouchControls::apply(Input input, const glm::ivec2& size) {
    const glm::vec2 pixels = glm::max(size, 1);
    inUse_ = !input.touches.empty() || (inUse_ && input.wentDown.none());
    thumb_.reset();
    held_.reset();
    for (const Touch& touch : input.touches) {
        constexpr float kGrace = 1.2f;
        std::size_t button = 0;
        while (button < buttons_.size() && glm::distance(touch.start * pixels, middleOfButton(button, pixels)) >
                                               kGrace * kButtonRadius * unitOf(pixels))
            ++button;
        if (button < buttons_.size()) {
            const auto key = static_cast<std::size_t>(buttons_[button].key);
            held_.set(key);
            if (touch.began) input.wentDown.set(key);
        }
        if (button < buttons_.size() || touch.start.x >= 0.5f) {  // So that one thumb can fire and aim.
            input.look += touch.motion * kLookPerPoint;
        } else if (!thumb_ && !touch.ended) {
            thumb_ = touch;
            input.leftStick += tiltOf(touch, pixels);
        }
    }
    input.held |= held_;
    return input;
}

void TouchControls::draw(Hud& hud, const glm::ivec2& size, const std::shared_ptr<const Font>& font) const {
    if (!inUse_) return;
    const glm::vec2 pixels = glm::max(size, 1);
    const float unit = unitOf(pixels);
    const auto disc = [&](const glm::vec2& middle, float radius, float opacity) {
        hud.sprite(disc_, {middle - radius * unit, glm::vec2(2 * radius * unit)}, {.color = {1, 1, 1, opacity}});
    };
    if (thumb_) {
        disc(thumb_->start * pixels, kStickRadius, 0.3f);
        disc(thumb_->start * pixels + tiltOf(*thumb_, pixels) * kStickRadius * unit, kStickRadius / 2.5f, 0.6f);
    }
    for (std::size_t i = 0; i < buttons_.size(); ++i)
        disc(middleOfButton(i, pixels), kButtonRadius, held_[static_cast<std::size_t>(buttons_[i].key)] ? 0.8f : 0.45f);
    const float line = 0.55f * kButtonRadius * unit;
    for (std::size_t i = 0; i < buttons_.size(); ++i) {
        hud.text(buttons_[i].label, middleOfButton(i, pixels) - glm::vec2(0, line / 2),
                 {.size = line, .align = Align::Center, .font = font});
    }
}

}  // namespace sconce
