#pragma once

#include <span>

#include "render/lighting/lamps.hpp"
#include "render/shadows/shadows.hpp"

namespace sconce::render {

inline constexpr int kMaxLampMaps = 16;

/// As in `light_block.glsl`.
struct LampMapBlock {
    glm::mat4 fromRelative{1};  ///< To the UV and depth in the map, before the division by w.
    glm::vec4 texelWidth{0};    ///< For a spot, at a distance of 1.
};

/// The shadow maps of every light but the brightest sun: one for a spot, and cascades for a further sun.
class LampShadows {
public:
    struct Request {
        const Light* light;
        Casters casters;
    };

    explicit LampShadows(const Scene& scene) : scene_(scene) {}

    /// There may be up to `kMaxLampMaps` requests.
    void update(std::span<const Request> requests, const Viewpoint& viewpoint, const Movers& movers,
                const Movers::Changes& changes, Passes& passes, const Lighting& lighting);

    Lamps::Shadow shadowOf(const Light& light) const;
    std::array<LampMapBlock, kMaxLampMaps> block(const glm::dvec3& eye) const;
    void bind(const gpu::Program& program) const;

private:
    struct Layer {
        Request request;
        Viewpoint viewpoint;
        bool showsMovers = false;
    };

    Box sunlitBounds(const Passes& passes);
    void addCascades(const Request& sun, int most, const Viewpoint& viewpoint, const Box& bounds, Cascades& cascades);

    const Scene& scene_;
    int side_ = 0;
    std::optional<gpu::ShadowTarget> target_;
    std::vector<Layer> layers_;
    std::vector<Layer> drawn_;        ///< What the target holds.
    std::vector<Cascades> cascades_;  ///< For each request.
    std::optional<Box> terrain_;
    std::optional<Box> covered_;  ///< By the suns' maps.
};

}  // namespace sconce::render
