#pragma once

#include <memory>

#include "world/state.hpp"

namespace sconce::world {

/// The light over one object, on a small grid that a shader can interpolate with no thought for walls.
/// Iwanicki and Sloan, "Precomputed Lighting in Call of Duty: Infinite Warfare", 2017.
struct LightVolume {
    Bounds bounds;         ///< In the object's space. The first and last points of each row lie on its sides.
    glm::ivec3 counts{0};  ///< From 2 to 16 on each axis.
    /// A surface reads it this many metres along its normal, so that each face of a thin thing has its own side's
    /// light.
    float normalOffset = 0;
    std::vector<ProbeLight> points;  ///< X varies fastest, then Y. Their directions are in world space.
};

/// The light of a baked scene's probes or light plane anywhere, as its lights and doors stand.
/// A probe counts only where no wall lies between it and the point. Suns are not in a grid's light.
class ProbeField {
public:
    /// The scene must have a probe grid or a light plane. One thread may use this at a time.
    explicit ProbeField(const State& world);
    ~ProbeField();

    /// Catches up with the world's lights and doors.
    void update();
    /// Rises whenever that changes any light.
    std::uint64_t revision() const;

    /// The mean light over all normals, for particles.
    glm::vec3 lightAround(const glm::vec3& point) const;
    /// The same with every switchable light on, in its first colour, and every door shut.
    glm::vec3 usualAround(const glm::vec3& point) const;

    // These need a probe grid.
    ProbeLight lightAt(const glm::vec3& point) const;
    /// Fills `volume` for an object within `bounds`. If it is a door, `actor` keeps each face to its own side's light.
    void resample(const Bounds& bounds, const glm::mat4& worldFromObject, int actor, LightVolume& volume) const;

private:
    class Implementation;
    std::unique_ptr<Implementation> implementation_;
};

}  // namespace sconce::world
