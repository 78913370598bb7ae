#pragma once

#include "bake/doors/portal_sampler.hpp"
#include "scene/probe_light.hpp"

namespace sconce::baking {

/// The light at a point in the air, as a probe and as the light plane keep it.
struct PointLight {
    ProbeLight allRound;
    glm::vec3 fromAbove{0};  ///< Suns included.

    float brightness() const { return sconce::brightness(glm::abs(meanLight(allRound))); }
    PointLight less(const PointLight& other, float share) const;
};

/// The light at some of the points.
struct LitPoints {
    std::vector<Index> points;  ///< In rising order.
    std::vector<PointLight> light;
};

/// Measures the light at points in the air. It keeps what each one's rays met, so that a layer needs few new rays.
class PointGather {
public:
    /// Each point's rays cover `cone`.
    PointGather(const Transport& transport, std::vector<glm::vec3> points, const Cone& cone, int rays,
                Workers& workers);

    /// With every door shut and every switchable light off.
    std::span<const PointLight> fixedLight() const { return fixedLight_; }

    /// For each room, the points that see it, in rising order.
    std::vector<std::vector<Index>> pointsByRoom(const PatchRooms& rooms) const;

    /// `pointsByRoom` is what that returned.
    LitPoints lightOf(const Layer& layer, std::span<const std::vector<Index>> pointsByRoom) const;

private:
    class Sum;

    std::span<const glm::vec3> directionsOf(std::size_t point) const;
    /// Returns what each of the point's rays met.
    std::vector<Hit> addSources(std::size_t point, const Gatherer& gatherer, Sum& sum) const;
    void addReflected(std::size_t point, std::span<const glm::vec3> reflected, Sum& sum) const;
    void addLamps(std::size_t point, const Source& source, const PortalSampler& portals, Sum& sum) const;
    void addDoorway(std::size_t point, const Layer& layer, const PortalSampler& portals, Sum& sum) const;
    bool isReached(std::size_t point, const Layer& layer) const;
    std::array<SurfacePoint, 6> sidesOf(std::size_t point) const;
    PointLight gatherFixed(std::size_t point, const Source& source, const PortalSampler& portals);

    const Transport& transport_;
    std::vector<glm::vec3> points_;
    Cone cone_;
    std::size_t rays_;
    std::vector<glm::vec3> directions_;  ///< Several lattices, so that neighbours do not share their errors.
    std::vector<Index> patchesMet_;      ///< By each ray of each point.
    /// For each point, its rays that passed coloured panes: each ends at a ray's number.
    std::vector<std::vector<Link>> tints_;
    std::vector<PointLight> fixedLight_;
};

}  // namespace sconce::baking
