#pragma once

#include <cmath>
#include <functional>

#include <glm/trigonometric.hpp>

#include "sconce/scene.hpp"

namespace sconce::test {

/// A scene of one white terrain, whose heights are a function of X and Z in metres.
inline Scene groundScene(const glm::ivec2& samples, const glm::vec2& size,
                         const std::function<float(float x, float z)>& heightOf) {
    Scene scene{.materials = {{}}, .terrain = Terrain{Image<float>(samples.x, samples.y), size, {{}}}};
    for (int z = 0; z < samples.y; ++z) {
        for (int x = 0; x < samples.x; ++x) {
            const glm::vec2 place = (glm::vec2(x, z) / glm::vec2(samples - 1) - 0.5f) * size;
            scene.terrain->heights.at(x, z) = heightOf(place.x, place.y);
        }
    }
    return scene;
}

/// Hills with no symmetry, and bumps on them.
inline float hills(float x, float z) {
    return 40 + 25 * std::sin(x / 61 + 1) * std::cos(z / 43) + 3 * std::sin(x / 7 + z / 11) + 0.02f * x;
}

inline Camera cameraAbove(float height, float halfSideSeen) {
    return {.position = {0, height, 0}, .lookAt = {0, 0, 0}, .fov = 2 * glm::degrees(std::atan(halfSideSeen / height))};
}

/// The ray through a pixel of a square picture from `cameraAbove`, at a depth of 1.
inline glm::vec3 rayFromAbove(const Camera& camera, int side, int x, int y) {
    const glm::vec2 clip = (glm::vec2(x, y) + 0.5f) * (2.0f / side) - 1.0f;
    const float tangent = std::tan(glm::radians(camera.fov) / 2);
    return {clip.x * tangent, -1, clip.y * tangent};
}

}  // namespace sconce::test
