#pragma once

#include "scene/probe_light.hpp"
#include "world/light/live_probes.hpp"
#include "world/light/probe_finder.hpp"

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

    /// Catches up with the world's lights and doors.
    void update();
    /// Rises whenever that changes any light.
    std::uint64_t revision() const { return revision_; }

    /// The mean light over all normals, for particles.
    glm::vec3 lightAround(const glm::vec3& point) const;
    /// The same with every switchable light on, in its first colour, and every door shut.
    glm::vec3 usualAround(const glm::vec3& point) const;

    // These need a probe grid.
    ProbeLight lightAt(const glm::vec3& point) const;
    /// Fills `volume` for an object within `bounds`. If it is a door, `actor` keeps each face to its own side's light.
    void resample(const Bounds& bounds, const glm::mat4& worldFromObject, int actor, LightVolume& volume) const;

private:
    glm::vec3 planeAt(const HdrImage& image, const glm::vec3& point) const;
    bool addLightAt(const glm::vec3& point, int shutDoor, ProbeSum& sum) const;
    bool addDoorLight(const DoorLeaf& leaf, const glm::vec3& point, ProbeSum& sum) const;

    const State& world_;
    mutable LiveProbes live_;
    mutable std::optional<ProbeFinder> finder_;  ///< If there is a grid.
    Stamp seen_ = 0;                             ///< The last change to a door or a wall.
    std::uint64_t revision_ = 0;
};

}  // namespace sconce::world
