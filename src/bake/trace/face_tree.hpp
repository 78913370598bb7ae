#pragma once

#include <functional>
#include <memory>
#include <span>

#include "bake/trace/bulbs.hpp"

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

/// The distances at which a ray enters and leaves a box. It misses if the first is the greater.
inline std::pair<float, float> clip(const Ray& ray, const Bounds& box) {
    const glm::vec3 toMin = (box.min - ray.origin) / ray.direction;
    const glm::vec3 toMax = (box.max - ray.origin) / ray.direction;
    return {std::max(maxComponent(glm::min(toMin, toMax)), 0.0f),
            std::min(-maxComponent(-glm::max(toMin, toMax)), ray.length)};
}

struct Hit : FacePoint {
    float distance = 0;
    bool back = false;   ///< The ray met a face from behind, and no other face there turns towards it.
    bool onRim = false;  ///< It is so near the face's edge that it may belong to the next face, beyond a wall.
    glm::vec3 tint{1};   ///< Of the panes on the way, whether or not the ray met anything beyond them.

    explicit operator bool() const { return face != kNone; }
};

/// Some of a level's faces, for any thread to cast rays at. Only its source file knows the ray tracer, Embree.
/// Rays pass the leaves of the `gone` doors and the clear parts of masks, and glass and blended faces by chance.
class FaceTree {
public:
    enum class Use { FewRays, ManyRays };
    using Doors = std::span<const int>;

    /// One face serves both twins, so give only the first. A `sibling` shares Embree's device.
    FaceTree(const Geometry& geometry, std::span<const Index> faces, Use use, const FaceTree* sibling = nullptr);
    ~FaceTree();

    Hit intersect(const Ray& ray, Doors gone = {}) const;
    void intersect(std::span<const Ray> rays, Doors gone, std::span<Hit> hits) const;
    bool occluded(const Ray& ray, Doors gone = {}) const;

    /// The nearest hit that is `wanted`, whatever its opacity.
    Hit find(const Ray& ray, const std::function<bool(const Hit&)>& wanted) const;

    /// The share of its light that gets through along each ray, with no chance in it.
    void transmit(std::span<const Ray> rays, Doors gone, const Bulb* bulb, std::span<glm::vec3> shares) const;

private:
    struct Embree;

    std::unique_ptr<Embree> embree_;
};

}  // namespace sconce::baking
