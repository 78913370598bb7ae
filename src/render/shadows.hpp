#pragma once

#include <span>

#include "gpu/target.hpp"
#include "render/cascades.hpp"
#include "render/frame.hpp"

// Shadow maps are kept between frames, and drawn again only when their light, their view or the casters change.

namespace sconce::render {

inline constexpr int kMaxSpotShadows = 16;

/// As in `light_block.glsl`.
struct SunShadowBlock {
    glm::mat4 sunFromRelative{1};  ///< X and Y are in metres, and Z is the depth in the maps.
    glm::vec4 cascadeEnds{0};
    std::array<glm::vec4, kMaxCascades> cascades{};  ///< The offset and scale that give UVs, and a texel's width.
};

class SunShadows {
public:
    explicit SunShadows(int side) : side_(side) {}

    void update(const glm::vec3& direction, const Viewpoint& viewpoint, bool castersChanged, Passes& passes,
                const Lighting& lighting);

    const SunShadowBlock& block() const { return block_; }
    const gpu::Texture* maps() const { return target_ ? &target_->depth() : nullptr; }

private:
    int side_;
    std::optional<gpu::ShadowTarget> target_;
    glm::vec3 direction_{0};
    Cascades cascades_;
    SunShadowBlock block_;
};

class SpotShadows {
public:
    /// Gives layer i to `spots[i]`.
    void update(std::span<const Light* const> spots, bool castersChanged, Passes& passes, const Lighting& lighting);

    /// From a position relative to `eye` to the UV and depth in a layer, before the division by w.
    glm::mat4 mapFromRelative(int layer, const glm::dvec3& eye) const;
    /// The width of a layer's texels at a distance of 1.
    float texelWidth(int layer) const;
    const gpu::Texture* maps() const { return target_ ? &target_->depth() : nullptr; }

private:
    int side_ = 0;
    std::optional<gpu::ShadowTarget> target_;
    std::vector<Viewpoint> drawnFrom_;
};

}  // namespace sconce::render
