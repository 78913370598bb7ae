#pragma once

#include "bake/doors/patch_rooms.hpp"
#include "bake/gather/transport.hpp"

namespace sconce::baking {

/// Where a leaf stands, as an index into `DoorCurve::weights`: so many quarters open, less one; or gone.
using Pose = int;
inline constexpr Pose kLeafGone = DoorCurve::kSteps;

inline constexpr int kSensorSourceRays = 24;  ///< To the sky and the emitters.

/// A place where light is measured though no patch lies there, as on a leaf that has moved.
struct Sensor {
    SurfacePoint point;
    Links links;
};

/// One door, as the layers need it: where its leaf goes, and what sees it there.
class Doorway {
public:
    Doorway(const Transport& transport, const PatchRooms& rooms, int door, std::vector<Index> leaf);

    int door() const { return door_; }
    DoorState stateAt(Pose pose) const;
    bool holds(const Hit& hit) const { return hit && geometry_->doorOf(geometry_->faces[hit.face]) == door_; }

    /// The leaf's box in each pose. For `kLeafGone` that is where it was, when shut.
    const Bounds& boundsAt(Pose pose) const { return bounds_[pose]; }
    /// The box around all of those.
    Bounds sweep() const;

    /// The leaf's patches, in rising order.
    std::span<const Index> leaf() const { return leaf_; }
    /// One for each of those, where the pose puts it.
    std::span<const Sensor> leafSensors(Pose pose) const { return leafSensors_[pose]; }

    /// Spread over one side of the shut leaf, which is 0 or 1.
    std::span<const Sensor> sideSensors(int side) const { return sideSensors_[side]; }
    int sideOf(const glm::vec3& point) const { return glm::dot(point - center_, normal_) > 0 ? 0 : 1; }

    /// The patches that see the leaf in any pose, in rising order. Its own are left out.
    std::span<const Index> receivers() const { return receivers_; }
    /// The rooms of those and of the leaf, in rising order.
    std::span<const Index> rooms() const { return rooms_; }

private:
    std::vector<Index> measureLeaf(const Transport& transport);
    void placeSideSensors(const Transport& transport, std::span<const Index> faces);
    void placeLeafSensors(const Transport& transport, Pose pose);
    void findReceivers(const Transport& transport, const PatchRooms& rooms);

    const Geometry* geometry_;
    int door_;
    std::vector<Index> leaf_;
    std::array<Bounds, kLeafGone + 1> bounds_;
    glm::vec3 center_{0};
    glm::vec3 normal_{0, 1, 0};
    std::array<std::vector<Sensor>, kLeafGone + 1> leafSensors_;
    std::array<std::vector<Sensor>, 2> sideSensors_;
    std::vector<Index> receivers_;
    std::vector<Index> rooms_;
};

std::vector<Doorway> findDoorways(const Transport& transport, const PatchRooms& rooms, Workers& workers);

}  // namespace sconce::baking
