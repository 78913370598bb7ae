#pragma once

#include "bake/doors/layer.hpp"
#include "bake/trace/source_finder.hpp"

namespace sconce::baking {

/// Measures the light that comes straight to a point through a layer's doors. Rays are aimed at the doorways,
/// as at a path tracer's light portals, so a room that they alone light has little noise.
class PortalSampler {
public:
    /// `shut` has the layer's doors shut, and may have moved others.
    PortalSampler(const Transport& transport, const Layer& layer, const Tracer& shut);

    /// For the change in what comes from the lamps, the sky and the emitters.
    const Tracer& shadows() const { return shadows_; }

    /// Whether a ray to a source may pass within `slack` of each leaf, in the right order.
    bool mayPass(const Ray& ray, float slack) const;

    /// The lamps' light at a point, from one ray to each, or a few to an area lamp. `u` is on the unit square.
    glm::vec3 beamsAt(const SurfacePoint& point, const glm::vec2& u) const;

    /// False if no lamp can shine through the doors on anything within `slack` of the point.
    bool mayHaveBeams(const glm::vec3& point, float slack) const;

    /// Casts `count` rays evenly over what a point sees of an area lamp, and gives `found` each with its light, as a
    /// surface that faced along it would get that.
    void castAtArea(const AreaView& view, int count, const glm::vec2& shift, const SourceFinder::Visitor& found) const;

    /// Roughly, that of the last door.
    float solidAngleFrom(const SurfacePoint& point) const;

    /// Something to aim `count` rays at the sky and the emitters, if they are part of the layer.
    std::optional<SourceFinder> sourcesFor(std::span<const SurfacePoint> points, int count, std::uint32_t seed) const;

    /// Casts `count` rays at each of the doorways and the leaf, and appends those that the last door changes.
    /// `sources` takes a share of the light that it can aim at, and gives that to `aimed`.
    /// A point with no normal takes light from all sides.
    void castRays(const SurfacePoint& point, int count, const glm::vec2& shift,
                  const std::optional<SourceFinder>& sources, const SourceFinder::Visitor& aimed,
                  std::vector<DoorRay>& rays) const;

private:
    /// One door, from the last back to the first.
    struct Step {
        const Layer* layer;
        Tracer moved;      ///< With its leaf posed, and those of the steps before it gone.
        glm::vec3 center;  ///< Of a sphere around the doorway and the leaf.
        float radius;
    };

    bool mayShine(const Lamp& lamp, const glm::vec3& point, float slack) const;
    bool mayPassLast(const Ray& ray) const;
    std::optional<DoorRay> follow(const Ray& ray, const Cone& cone, const std::optional<SourceFinder>& sources) const;
    Link linkTo(const Hit& hit, const Doorway* posed) const;

    const Transport& transport_;
    const Source& source_;
    Tracer shut_;
    std::vector<Step> steps_;
    std::vector<Bounds> apertures_;  ///< What rays are aimed at. A ray belongs to the first that it crosses.
    Tracer shadows_;
};

}  // namespace sconce::baking
