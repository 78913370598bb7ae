#pragma once

#include "gpu/target.hpp"
#include "render/draw_scene/movers.hpp"
#include "render/frame.hpp"
#include "render/shadows/cascades.hpp"

// Shadow maps are kept between frames, and drawn again only when their light, their view or the casters change.

namespace sconce::render {

inline constexpr gpu::Sampling kShadowSampling{.mips = false, .compare = true};

/// Keeps `covered` around the casters, with room for what moves. Returns whether maps of it must be drawn again.
bool refit(std::optional<Box>& covered, const Box& casters, const Movers& movers, const Movers::Changes& changes);

/// The sun's view of one cascade, as deep as `bounds`.
Viewpoint viewpointOfCascade(const Square& square, const glm::mat3& worldFromSun, const Box& bounds);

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
    /// If they are `tinted`, shaders get the light that the level's glass passes, in place of depth.
    SunMaps(Casters casters, int side, bool tinted = false) : casters_(casters), side_(side), tinted_(tinted) {}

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
    bool tinted_;
    std::optional<gpu::ShadowTarget> target_;
    glm::mat3 worldFromSun_{0};
    Cascades cascades_;
    SunMapsBlock block_;
};

}  // namespace sconce::render
