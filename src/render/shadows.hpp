#pragma once

#include <span>

#include "gpu/target.hpp"
#include "render/cascades.hpp"
#include "render/frame.hpp"
#include "render/movers.hpp"

// Shadow maps are kept between frames, and drawn again only when their light, their view or the casters change.

namespace sconce::render {

inline constexpr int kMaxSpotShadows = 16;

/// As in `light_block.glsl`. Each of the first three has a number for each cascade.
struct SunMapsBlock {
    glm::vec4 scale{0};  ///< From metres in the sun's frame to UVs.
    glm::vec4 x{1};      ///< Where the eye is, from the middle of the map. By default it is off the map.
    glm::vec4 y{1};
    glm::vec4 depth{0};  ///< The scale and offset that give a depth in the maps.
};

/// A sun's cascades for one set of casters.
class SunMaps {
public:
    SunMaps(Casters casters, int side) : casters_(casters), side_(side) {}

    /// Covers `bounds`. Unless they are `stale`, the maps that still serve are kept.
    void update(const glm::mat3& worldFromSun, const Viewpoint& viewpoint, const Box& bounds, bool stale,
                Passes& passes, const Lighting& lighting);
    /// Leaves no shadows.
    void clear();

    int side() const { return side_; }
    const SunMapsBlock& block() const { return block_; }
    void bind(const gpu::Program& program, const char* sampler) const;

private:
    Casters casters_;
    int side_;
    std::optional<gpu::ShadowTarget> target_;
    glm::mat3 worldFromSun_{0};
    Cascades cascades_;
    SunMapsBlock block_;
};

class SpotShadows {
public:
    /// Gives layer i to `spots[i]`.
    void update(std::span<const Light* const> spots, const Movers& movers, const Movers::Changes& changes,
                Passes& passes, const Lighting& lighting);

    /// From a position relative to `eye` to the UV and depth in a layer, before the division by w.
    glm::mat4 mapFromRelative(int layer, const glm::dvec3& eye) const;
    /// The width of a layer's texels at a distance of 1.
    float texelWidth(int layer) const;
    void bind(const gpu::Program& program) const;

private:
    struct Layer {
        Viewpoint viewpoint;
        bool showsMovers = false;
    };

    int side_ = 0;
    std::optional<gpu::ShadowTarget> target_;
    std::vector<Layer> layers_;
};

}  // namespace sconce::render
