#pragma once

#include <functional>
#include <memory>
#include <span>

#include "bake/trace/bulbs.hpp"
#include "bake/trace/ray.hpp"

namespace sconce::baking {

/// Some of a level's faces, for any thread to cast rays at. It is all that the baker knows of Embree.
/// Rays pass the leaves of the `gone` doors and the clear parts of masks, and glass and blended faces by chance.
class FaceTree {
public:
    enum class Use { FewRays, ManyRays };
    using Doors = std::span<const int>;

    /// One face serves both twins, so give only the first. A `sibling` shares Embree's device.
    FaceTree(const Geometry& geometry, std::span<const Index> faces, Use use, const FaceTree* sibling = nullptr);
    FaceTree(FaceTree&&) noexcept;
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
