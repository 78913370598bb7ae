#include "scene/sky.hpp"

#include <algorithm>

#include "core/math.hpp"

namespace sconce {
namespace {

glm::vec3 gradientRadiance(const Sky& sky, float height) {
    // Haze hugs the horizon, and the ground takes over within a few degrees below it.
    if (height >= 0) return glm::mix(sky.zenith, sky.horizon, square(square(1 - height)));
    return glm::mix(sky.horizon, sky.ground, glm::smoothstep(0.0f, 0.2f, -height));
}

glm::vec3 imageRadiance(const Sky& sky, const glm::vec3& direction) {
    const HdrImage& image = sky.image;
    if (image.empty()) return glm::vec3(0);
    const glm::vec2 uv = equirectFromDirection(direction);
    const glm::vec2 pixel =
        glm::vec2(glm::fract(uv.x + sky.rotation / 360), uv.y) * glm::vec2(image.width, image.height);
    const glm::ivec2 first(glm::floor(pixel - 0.5f));
    const glm::vec2 weight = pixel - 0.5f - glm::vec2(first);
    const auto at = [&](int dx, int dy) {
        return image.at((first.x + dx + image.width) % image.width, std::clamp(first.y + dy, 0, image.height - 1));
    };
    return glm::mix(glm::mix(at(0, 0), at(1, 0), weight.x), glm::mix(at(0, 1), at(1, 1), weight.x), weight.y);
}

}  // namespace

glm::vec3 directionFromEquirect(const glm::vec2& uv) {
    const float azimuth = (uv.x - 0.5f) * 2 * kPi;
    const float polar = uv.y * kPi;
    return {std::sin(polar) * std::cos(azimuth), std::cos(polar), std::sin(polar) * std::sin(azimuth)};
}

glm::vec2 equirectFromDirection(const glm::vec3& direction) {
    return {std::atan2(direction.z, direction.x) / (2 * kPi) + 0.5f,
            std::acos(std::clamp(direction.y, -1.0f, 1.0f)) / kPi};
}

glm::vec3 skyRadiance(const Sky& sky, const glm::vec3& direction) {
    if (sky.type == SkyType::Gradient) return gradientRadiance(sky, direction.y) * sky.intensity;
    if (sky.type == SkyType::Image) return imageRadiance(sky, direction) * sky.intensity;
    return sky.color * sky.intensity;
}

Cube cubeOfSky(const Sky& sky, int side) {
    // Samples lie closer together than an image's pixels, so that a small sun keeps its energy.
    const int steps = sky.type == SkyType::Image ? std::clamp(sky.image.width / (2 * side), 1, 8) : 1;
    return makeCube(side, [&](int face, int x, int y) {
        glm::vec3 sum(0);
        for (int i = 0; i < steps * steps; ++i) {
            const glm::vec2 within = (glm::vec2(i % steps, i / steps) + 0.5f) / static_cast<float>(steps);
            sum += skyRadiance(sky, glm::normalize(pointOnCube(face, glm::vec2(x, y) + within, side)));
        }
        return sum / static_cast<float>(steps * steps);
    });
}

}  // namespace sconce
