#pragma once

#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>

#include "sconce/light.hpp"

// How area lights and profiles lie in space, for the bake and the renderer alike.

namespace sconce {

/// In metres.
inline constexpr float kLeastLightSide = 1e-6f, kMostLightSide = 1e7f;

/// In samples. Every GPU takes a texture as wide.
inline constexpr int kMostProfileSide = 2048;

/// Its columns are right, up and forward, for one who stands behind the light and looks along it. Right is the light's
/// tangent. Without one it is level, or +X for a light that shines straight up or down.
glm::mat3 frameOf(const Light& light);

/// Of an area light, in square metres.
float areaOf(const Light& light);

/// A point in the space that a lamp shines into. An area light's own position may lie in a wall.
glm::vec3 pointBefore(const Light& light);

inline bool hasProfile(const Light& light) {
    return !light.profile.empty() && (light.type == LightType::Point || light.type == LightType::Spot);
}

/// `down` runs from 0 in the first row to 1 in the last, and `turns` is the way round, of which only the fraction
/// counts.
float profileAt(const Image<float>& profile, float down, float turns);

/// `way` is that of the light, at any length, in the coordinates of `frameOf`.
float profileTowards(const Image<float>& profile, const glm::vec3& way);

/// Over all directions.
float meanOfProfile(const Image<float>& profile);

/// Roughly, the share of a lamp's intensity that reaches a sphere around it, on average.
float meanShareAt(const Light& light, float distanceSquared, float profileMean);

/// Whether two are the same in every sample.
inline bool areSameProfile(const Image<float>& a, const Image<float>& b) {
    return a.width == b.width && a.pixels == b.pixels;
}

/// The light as a model's transform leaves it. An area light is scaled too, and keeps its radiance.
Light transformed(Light light, const glm::mat4& transform);

}  // namespace sconce
