#include "formats/model/defaults.hpp"

#include <algorithm>

#include <glm/trigonometric.hpp>

#include "core/math.hpp"
#include "scene/contents.hpp"

namespace sconce {
namespace {

constexpr float kFramingFov = 45;

glm::vec3 offsetOfCorner(const Bounds& bounds, int corner) {
    return bounds.size() * (glm::vec3(corner & 1, corner >> 1 & 1, corner >> 2) - 0.5f);
}

// Whether the camera is within the sphere around the bounds, or some of that sphere is in its view.
bool sees(const Camera& camera, const Bounds& bounds) {
    const glm::vec3 toCenter = bounds.center() - camera.position;
    const float radius = glm::length(bounds.size()) / 2, distance = glm::length(toCenter);
    if (distance <= radius) return true;
    const float cosine = glm::dot(glm::normalize(camera.lookAt - camera.position), toCenter / distance);
    return std::acos(std::clamp(cosine, -1.0f, 1.0f)) < glm::radians(camera.fov) / 2 + std::asin(radius / distance);
}

}  // namespace

Light defaultSun() {
    return {.name = "sun",
            .type = LightType::Directional,
            .color = {1, 0.96f, 0.9f},
            .intensity = 5,
            .direction = glm::normalize(glm::vec3(0.4f, -0.8f, -0.55f)),
            .angle = 0.53f};  // As the real sun.
}

Camera framingCamera(const Bounds& bounds, float fov) {
    if (bounds.empty()) return {.fov = fov};
    const glm::vec3 back = glm::normalize(glm::vec3(0.35f, 0.4f, 1));
    const glm::vec3 right = glm::normalize(glm::cross(glm::vec3(0, 1, 0), back));
    const glm::vec3 up = glm::cross(back, right);
    constexpr float kMargin = 1.08f;
    const float slope = std::tan(glm::radians(fov) / 2) / kMargin;

    // At least far enough that rounding keeps the camera apart from its target.
    float distance = std::max(1e-5f * maxComponent(glm::abs(bounds.center())), 1e-6f);
    for (int corner = 0; corner < 8; ++corner) {
        const glm::vec3 offset = offsetOfCorner(bounds, corner);
        const float sideways = std::max(std::abs(glm::dot(offset, right)), std::abs(glm::dot(offset, up)));
        distance = std::max(distance, glm::dot(offset, back) + sideways / slope);
    }
    return {.position = bounds.center() + back * distance, .lookAt = bounds.center(), .fov = fov};
}

Camera chooseCamera(const std::optional<Camera>& own, const Bounds& bounds) {
    return own && (bounds.empty() || sees(*own, bounds)) ? *own : framingCamera(bounds, kFramingFov);
}

void addDefaultLight(Scene& scene) {
    bool emits = false;
    forEachSurface(scene,
                   [&](const auto& surface) { emits |= maxComponent(scene.materials[surface.material].emission) > 0; });
    if (emits || !scene.lights.empty()) return;
    scene.sky.type = SkyType::Gradient;
    scene.lights.push_back(defaultSun());
}

}  // namespace sconce
