#pragma once

#include "world/light/probe_field.hpp"

namespace sconce::render {

inline bool isDimmed(const Light& light) {
    return light.mode != LightMode::Baked && light.level < 1 && light.intensity > 0;
}

/// The light on a speck in the air, as a mean over all normals: that of the probes, and whatever they leave out.
/// Without probes it gets the whole sky and every lamp, as an unbaked surface does. The level shades it from suns.
class LightInAir {
public:
    explicit LightInAir(const world::State& world) : world_(world) {}

    /// `probes` may be null.
    glm::vec3 at(const glm::vec3& position, const world::ProbeField* probes);
    /// What the lights that are dimmed or off would add to that at full strength.
    glm::vec3 missingAt(const glm::vec3& position, const world::ProbeField* probes);

    /// As its switch stands.
    glm::vec3 meanSky();

private:
    const glm::vec3& meanOfUnswitchedSky();

    const world::State& world_;
    std::optional<glm::vec3> meanSky_;
    Stamp skySeen_ = 0;
};

}  // namespace sconce::render
