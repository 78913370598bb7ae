#pragma once

#include <optional>

#include "bake/geometry/atlas.hpp"
#include "bake/run/workers.hpp"
#include "bake/trace/face_tree.hpp"
#include "bake/trace/surface.hpp"

namespace sconce::baking {

/// Where a door's leaf is. A door is known by its actor.
struct DoorState {
    int door = 0;
    std::optional<float> openness;  ///< None if the leaf is gone.
};

/// What takes a leaf from where it is shut to where it is this far open, in level space.
glm::mat4 leafMotion(const Geometry& geometry, int door, float openness);

/// Casts rays at the geometry, from any thread. Rays pass what casts no shadow and the clear parts of masks, and glass
/// and blended faces by chance. Doors are shut. The faces must keep their corners for as long as it is used.
class Tracer {
public:
    using Use = FaceTree::Use;

    Tracer(const Geometry& geometry, Use use, RayCounter& rays);

    // These share the trees, and cost little to make.
    Tracer withAllDoorsOpen() const;
    /// For an eye's rays, which also meet what casts no shadow.
    Tracer asSeen() const;
    /// A hit on the moved leaf names its face as it is when shut.
    Tracer with(const DoorState& state) const { return withMoved({&state, 1}, false); }
    /// Its shadow rays carry only the change that needs every one of these doors to have moved. That is negative
    /// where a leaf casts a new shadow.
    Tracer through(std::span<const DoorState> states) const { return withMoved(states, true); }

    const Geometry& geometry() const { return geometry_; }

    Hit intersect(const Ray& ray) const;
    bool occluded(const Ray& ray) const;

    // For these, glass and blended panes are walls, since the light on their two sides differs. Every door is shut.
    Hit findWall(const Ray& ray) const;
    bool meetsWall(const Ray& ray) const;

    /// The nearest face that is `wanted` and turns towards the ray, whatever its opacity or shadow, with doors shut.
    Hit findFront(const Ray& ray, const std::function<bool(const Face&)>& wanted) const;

    void intersect(std::span<const Ray> rays, std::vector<Hit>& hits) const;

    /// The share of its light that gets through along each ray. Here translucent surfaces dim it, with no chance.
    /// It is fastest where neighbours in the list run side by side. Give the `bulb` of the lamp that they end at.
    void transmit(std::span<const Ray> rays, std::vector<glm::vec3>& shares, const Bulb* bulb = nullptr) const;

private:
    struct Shared;

    struct MovedLeaf {
        const FaceTree* tree = nullptr;
        std::optional<glm::mat4> shutFromLevel;  ///< None if it is gone.
        bool changeOnly = false;

        /// The ray that meets the shut leaf as this one meets the moved leaf.
        Ray toShut(const Ray& ray) const {
            return {*shutFromLevel * glm::vec4(ray.origin, 1), *shutFromLevel * glm::vec4(ray.direction, 0),
                    ray.length};
        }
    };

    Tracer withMoved(std::span<const DoorState> states, bool changeOnly) const;
    Hit meetLeaves(const Ray& ray, Hit hit) const;
    void dimByLeaves(std::span<const Ray> rays, std::span<glm::vec3> shares) const;
    Hit faceBehind(const FacePoint& point) const;
    void findBackedFaces();
    Hit settleSide(const Hit& hit) const;

    const Geometry& geometry_;
    RayCounter& rays_;
    std::shared_ptr<Shared> shared_;
    std::vector<int> movedDoors_;
    std::vector<MovedLeaf> leaves_;  ///< Those of `movedDoors_` that still matter, and the faces that `asSeen` adds.
};

/// Whether a ray met a side that nobody sees, as from inside a solid.
inline bool meetsClosedSide(const Geometry& geometry, const std::vector<Chart>& charts, const Hit& hit) {
    if (!hit.back) return false;
    const Face& face = geometry.faces[hit.face];
    return !charts[face.chart].backSeen && isOpaque(geometry.materialOf(face));
}

/// The same, unless the side is that of a known sheet with this normal.
inline bool meetsOtherClosedSide(const Geometry& geometry, const std::vector<Chart>& charts, const Hit& hit,
                                 const glm::vec3& normal) {
    return meetsClosedSide(geometry, charts, hit) && glm::dot(geometry.normal(geometry.faces[hit.face]), normal) < 0.9f;
}

}  // namespace sconce::baking
