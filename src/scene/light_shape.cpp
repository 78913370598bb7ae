#include "scene/light_shape.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include "core/math.hpp"

namespace sconce {

glm::mat3 frameOf(const Light& light) {
    constexpr float kLeastSine = 1e-4f;  // Less than this is the rounding of a rotation.
    const glm::vec3 forward = normalizeOr(light.direction, {0, -1, 0});
    glm::vec3 up = glm::cross(normalizeOr(light.tangent, glm::vec3(0)), forward);
    if (glm::length(up) < kLeastSine) up = glm::cross(glm::cross(forward, glm::vec3(0, 1, 0)), forward);
    if (glm::length(up) < kLeastSine) up = glm::cross(glm::vec3(1, 0, 0), forward);
    const glm::vec3 right = glm::normalize(glm::cross(forward, up));
    return {right, glm::cross(right, forward), forward};
}

float areaOf(const Light& light) {
    return light.size.x * light.size.y * (light.round ? kPi / 4 : 1);
}

glm::vec3 pointBefore(const Light& light) {
    constexpr float kStep = 0.005f;  // In metres.
    return light.type == LightType::Area ? light.position + frameOf(light)[2] * kStep : light.position;
}

float profileAt(const Image<float>& profile, float down, float turns) {
    const glm::vec2 place(glm::fract(turns) * static_cast<float>(profile.width),
                          down * static_cast<float>(profile.height - 1));
    const glm::ivec2 low = glm::clamp(glm::ivec2(place), glm::ivec2(0), {profile.width - 1, profile.height - 1});
    const glm::vec2 share = place - glm::vec2(low);
    const auto inRow = [&](int row) {
        return glm::mix(profile.at(low.x, row), profile.at((low.x + 1) % profile.width, row), share.x);
    };
    return glm::mix(inRow(low.y), inRow(std::min(low.y + 1, profile.height - 1)), share.y);
}

float profileTowards(const Image<float>& profile, const glm::vec3& way) {
    // An arc cosine would be too coarse for a narrow beam.
    const float down = std::atan2(glm::length(glm::vec2(way)), way.z) / kPi;
    return profileAt(profile, down, profile.width > 1 ? std::atan2(way.y, way.x) / (2 * kPi) : 0);
}

float meanOfProfile(const Image<float>& profile) {
    const auto meanOfRow = [&](int row) {
        const float* first = &profile.at(0, row);
        return std::accumulate(first, first + profile.width, 0.0) / profile.width;
    };
    if (profile.height == 1) return static_cast<float>(meanOfRow(0));
    const double step = std::numbers::pi / (profile.height - 1);
    double sum = 0;
    for (int row = 0; row < profile.height; ++row) {
        const double from = std::max(row - 0.5, 0.0), to = std::min(row + 0.5, profile.height - 1.0);
        sum += meanOfRow(row) * (std::cos(from * step) - std::cos(to * step)) / 2;
    }
    return static_cast<float>(sum);
}

float meanShareAt(const Light& light, float distanceSquared, float profileMean) {
    if (light.type == LightType::Area) return areaOf(light) / 4 / (distanceSquared + areaOf(light) / (2 * kPi));
    const float cone = light.type == LightType::Spot ? (1 - std::cos(glm::radians(light.outerCone))) / 2 : 1;
    return std::min(cone, profileMean) / distanceSquared;
}

Light transformed(Light light, const glm::mat4& transform) {
    const glm::mat3 linear(transform), moved = linear * frameOf(light);
    const bool mirrored = glm::determinant(linear) < 0;
    light.position = transform * glm::vec4(light.position, 1);
    light.direction = normalizeOr(linear * light.direction, light.direction);
    if (light.type != LightType::Area && !hasProfile(light)) return light;

    if (light.type == LightType::Area) {
        // An uneven scale may make it a parallelogram. The rectangle keeps its plane, its first side and its area.
        const glm::vec3 normal = glm::cross(moved[1], moved[0]);
        const float stretch = std::max(glm::length(moved[0]), std::numeric_limits<float>::min());
        light.direction = normalizeOr(mirrored ? -normal : normal, light.direction);
        light.size *= glm::vec2(stretch, glm::length(normal) / stretch);
        light.size = glm::clamp(light.size, kLeastLightSide, kMostLightSide);
    }
    light.tangent = moved[0];
    light.tangent = frameOf(light)[0];
    for (int row = 0; mirrored && row < light.profile.height && !light.profile.empty(); ++row) {
        float* first = &light.profile.at(0, row);
        std::reverse(first + 1, first + light.profile.width);
    }
    return light;
}

}  // namespace sconce
