#pragma once

#include <functional>
#include <memory>
#include <span>

#include "bake/trace/surface.hpp"

namespace sconce::baking {

struct Ray {
    glm::vec3 origin;
    glm::vec3 direction;
    float length = std::numeric_limits<float>::infinity();  ///< In units of `direction`, as a hit's distance is.

    glm::vec3 at(float distance) const { return origin + direction * distance; }
};

inline Ray segment(const glm::vec3& from, const glm::vec3& to) {
    return {from, to - from, 1};
}

struct Hit : FacePoint {
    float distance = 0;
    bool back = false;   ///< The ray met a face from behind, and no other face there turns towards it.
    bool onRim = false;  ///< It is so near the face's edge that it may belong to the next face, beyond a wall.

    explicit operator bool() const { return face != kNone; }
};

/// The most doors that light is followed through in turn.
inline constexpr std::size_t kMostDoorsPassed = 2;

/// Casts rays at the geometry through Embree, from any thread. Rays pass the clear parts of masks,
/// and translucent surfaces by chance. Doors are shut. The faces must keep their corners for as long as it is used.
class Tracer {
public:
    enum class Use { FewRays, ManyRays };

    Tracer(const Geometry& geometry, Use use);

    // These share the tree, and cost nothing to make. A door is known by its actor.
    Tracer withAllDoorsOpen() const;
    Tracer withOpen(std::vector<int> doors) const;
    /// Its shadow rays carry only the light that needs each of these doors to be open.
    Tracer through(std::vector<int> doors) const;

    const Geometry& geometry() const { return geometry_; }

    Hit intersect(const Ray& ray) const;
    bool occluded(const Ray& ray) const;

    /// The nearest face that is `wanted` and turns towards the ray, whatever its opacity.
    Hit findFront(const Ray& ray, const std::function<bool(const Face&)>& wanted) const;

    void intersect(std::span<const Ray> rays, std::vector<Hit>& hits) const;

    /// The share of its light that gets through along each ray. Here translucent surfaces dim it, with no chance.
    /// It is fastest where neighbours in the list run side by side.
    void transmit(std::span<const Ray> rays, std::vector<float>& shares) const;

    /// The rays cast since the last call. No thread may be tracing.
    std::uint64_t takeRayCount();

private:
    struct Embree;

    Hit faceBehind(const FacePoint& point) const;
    void findBackedFaces();
    Hit settleSide(const Hit& hit) const;

    const Geometry& geometry_;
    std::shared_ptr<Embree> embree_;
    std::vector<int> openDoors_;
    bool throughDoorsOnly_ = false;
};

}  // namespace sconce::baking
