#pragma once

#include <span>

#include "render/lighting/light_in_air.hpp"

namespace sconce::render {

/// Keeps automatic exposure from turning night into day. Light has no fixed unit, so "dark" can only mean dark beside
/// what the level's own lights give when they are on.
class ExposureLimit {
public:
    explicit ExposureLimit(const world::State& world) : world_(world), air_(world) {}

    /// Takes the radiance that a meter would show as white, and raises it as far as the view should look dark.
    /// The points lie in that view, and `probes` may be null.
    float raiseWhite(float white, std::span<const glm::vec3> points, const world::ProbeField* probes);

private:
    float withLightsOn(float white, std::span<const glm::vec3> points, const world::ProbeField* probes);

    const world::State& world_;
    LightInAir air_;
    std::optional<float> leastWhite_;
};

}  // namespace sconce::render
