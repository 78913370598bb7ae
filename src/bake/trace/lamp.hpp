#pragma once

#include <algorithm>

#include <glm/trigonometric.hpp>

#include "bake/trace/area_lamp.hpp"
#include "bake/trace/tracer.hpp"
#include "scene/light_shape.hpp"

namespace sconce::baking {

/// A light in level space.
class Lamp {
public:
    Lamp(const Light& light, const Geometry& geometry, Bulb bulb)
        : light_(light),
          bulb_(std::move(bulb)),
          position_(light.position - geometry.origin),
          axis_(normalizeOr(light.direction, {0, -1, 0})),
          frame_(frameOf(light)),
          towardsSun_(frameAround(-axis_)),
          sunRadius_(std::tan(glm::radians(std::min(light.angle, 170.0f)) / 2)),
          innerCosine_(std::cos(glm::radians(light.innerCone))),
          outerCosine_(std::cos(glm::radians(light.outerCone))) {
        if (light.type == LightType::Area) area_.emplace(light, geometry);
    }

    /// Null for a sun, a point or a spot, which the rest of these are for.
    const AreaLamp* area() const { return area_ ? &*area_ : nullptr; }

    bool isSun() const { return light_.type == LightType::Directional; }
    float radius() const { return isSun() ? 0 : light_.radius; }
    const Bulb& bulb() const { return bulb_; }
    bool isSoft() const { return isSun() ? sunRadius_ > 0 : light_.radius > 0; }

    /// Irradiance / pi on a surface that faces it.
    glm::vec3 strengthAt(const glm::vec3& point) const {
        const glm::vec3 strength = light_.color * (light_.intensity / kPi);
        if (isSun()) return strength;
        const float distanceSquared = lengthSquared(point - position_);
        if (distanceSquared == 0) return glm::vec3(0);
        float fade = 1 / std::max(distanceSquared, square(light_.radius));
        if (light_.range > 0) fade *= std::max(1 - square(distanceSquared / square(light_.range)), 0.0f);
        if (light_.type == LightType::Spot) {
            const float cosine = glm::dot(point - position_, axis_) / std::sqrt(distanceSquared);
            fade *=
                square(std::clamp((cosine - outerCosine_) / std::max(innerCosine_ - outerCosine_, 1e-3f), 0.0f, 1.0f));
        }
        if (fade > 0 && hasProfile(light_)) fade *= profileTowards(light_.profile, (point - position_) * frame_);
        return strength * fade;
    }

    /// Whether any of its light that comes to a point can have passed through a sphere. It is quick, and errs to yes.
    bool mayShineThrough(const glm::vec3& center, float radius, const glm::vec3& point) const {
        if (isSun() || area_) return true;
        const glm::vec3 way = position_ - point, toCenter = center - point;
        const float along = std::clamp(glm::dot(toCenter, way), 0.0f, lengthSquared(way)) / lengthSquared(way);
        return !(lengthSquared(toCenter - way * along) > square(radius + light_.radius));
    }

    /// The ray to a place on the unit disc that the lamp shows to `from`.
    Ray rayFrom(const glm::vec3& from, const glm::vec2& onDisc) const {
        if (isSun()) return {from, glm::normalize(towardsSun_ * glm::vec3(onDisc * sunRadius_, 1))};
        const glm::vec3 toCenter = position_ - from;
        const glm::vec3 toLamp =
            toCenter + frameAround(normalizeOr(toCenter, axis_)) * glm::vec3(onDisc * light_.radius, 0);
        return {from, normalizeOr(toLamp, axis_), glm::length(toLamp) * 0.9999f};  // A lamp may lie on a ceiling.
    }

    // These two are for any lamp but a sun.
    /// The most brightness that it sends any way, profiles aside.
    float intensity() const;
    /// Spreads two points of the unit square over the ways in which its light leaves, and the places.
    Ray rayOut(const glm::vec2& way, const glm::vec2& place) const;

private:
    Light light_;
    Bulb bulb_;
    glm::vec3 position_;
    glm::vec3 axis_;
    glm::mat3 frame_;
    glm::mat3 towardsSun_;
    float sunRadius_;
    float innerCosine_;
    float outerCosine_;
    std::optional<AreaLamp> area_;
};

/// The lamps that cannot be switched.
std::vector<Light> fixedLights(const Scene& scene);

std::vector<Lamp> lampsOf(const Geometry& geometry, std::span<const Light> lights);

inline std::vector<Lamp> fixedLamps(const Geometry& geometry) {
    return lampsOf(geometry, fixedLights(*geometry.scene));
}

/// Switchable lights that are baked into one layer.
struct Switch {
    int light = 0;            ///< The first of them, whose colour, intensity and level multiply the layer.
    float strength = 1;       ///< That one's brightness. Its lamp is as bright, but white, so it can take any colour.
    std::vector<Lamp> lamps;  ///< None if it switches the sky or an emission, which is baked as it is.
};

std::vector<Switch> findSwitches(const Geometry& geometry);

}  // namespace sconce::baking
