#include <algorithm>

#include "core/checks.hpp"
#include "core/math.hpp"
#include "formats/import/assimp/parts.hpp"
#include "formats/model/model.hpp"

namespace sconce {
namespace {

glm::vec3 aimOf(const Mount& mount, const glm::vec3& own) {
    const glm::vec3 turned = movedDirection(own, mount.modelFromNode);
    return mount.target ? normalizeOr(*mount.target - glm::vec3(mount.modelFromNode[3]), turned) : turned;
}

// At unit length.
glm::vec3 atRightAngles(const glm::vec3& wish, const glm::vec3& axis) {
    const glm::vec3 across = normalizeOr(wish, axis) - axis * glm::dot(normalizeOr(wish, axis), axis);
    return glm::length(across) > 1e-3f ? glm::normalize(across) : frameAround(axis)[0];
}

}  // namespace

std::optional<Light> placeLamp(const LampNotes& lamp, const Mount& mount, const Bounds& bounds) {
    Light light = lamp.light;
    light.position = mount.modelFromNode[3];
    light.direction = aimOf(mount, lamp.light.direction);
    light.color = glm::max(light.color, 0.0f);
    light.outerCone = light.outerCone > 0 ? std::min(light.outerCone, 90.0f) : Light().outerCone;
    light.innerCone = light.innerCone > 0 ? std::min(light.innerCone, light.outerCone) : 0;
    if (light.type != LightType::Directional) {
        // Light falls with the square of distance. A lamp that falls more slowly is matched where the model is.
        const float distance =
            bounds.empty() ? 1
                           : std::max(glm::distance(light.position, bounds.center()), glm::length(bounds.size()) / 4);
        const float falloff = glm::dot(lamp.falloff, {1, distance, square(distance)});
        light.intensity *= square(distance) / (falloff > 0 ? falloff : 1);
    }
    if (light.type == LightType::Area) {
        const glm::mat3 axes(mount.modelFromNode);
        const glm::vec3 across(1, 0, 0), along = glm::cross(lamp.light.direction, across);
        light.tangent = atRightAngles(axes * across, light.direction);
        light.size *= glm::vec2(glm::length(axes * across), glm::length(axes * along));
        light.intensity /= light.size.x * light.size.y * (light.round ? kPi / 4 : 1);
    } else {
        light.size = Light().size;
    }
    const bool shines = light.intensity > 0 && maxComponent(light.color) > 0 && light.size.x > 0;
    return shines && isFinite(light.color * light.intensity) ? std::optional(light) : std::nullopt;
}

std::optional<Camera> placeCamera(const CameraNotes& camera, const Mount& mount) {
    if (!isWithin(camera.fov, 0.01f, 179)) return std::nullopt;
    const glm::vec3 position = mount.modelFromNode[3], forward = aimOf(mount, camera.forward);
    // Far from the origin, a step of one metre would round to another direction.
    return Camera{.position = position,
                  .lookAt = position + forward * std::max(glm::length(position), 1.0f),
                  .up = atRightAngles(mount.target ? glm::vec3(0, 1, 0) : glm::vec3(mount.modelFromNode[1]), forward),
                  .fov = camera.fov};
}

}  // namespace sconce
