#pragma once

#include <functional>

#include "render/shadows/cascades.hpp"
#include "render/shadows/shadow_map.hpp"

namespace sconce::render {

inline constexpr int kMaxLampMaps = 16;
inline constexpr int kMapsOfPoint = 6;

/// As in `shadows.glsl`.
struct LampMapBlock {
    glm::mat4 fromRelative{1};  ///< To the UV and depth in the map, before the division by w.
    glm::vec4 texelWidth{0};    ///< For a spot, at a distance of 1.
};

/// Sets the clipping planes of a perspective viewpoint to just what it sees.
using FitDepth = std::function<void(Viewpoint&)>;

/// The shadow maps of every light but the brightest sun: one for a spot or an area light, a cube of six for a point,
/// and cascades for a further sun. While a light stands still, the level's part of its map is kept, and only what moves
/// is drawn again.
class LampShadows {
public:
    struct Request {
        const Light* light;
        Casters casters;
    };
    /// A run of the maps, finest first.
    struct Maps {
        int first = 0;
        int count = 0;
    };

    LampShadows(const Context& context, DrawScene& scene)
        : budget_(context.shadowMaps), terrain_(context.world.scene.terrain), scene_(scene) {}

    /// Gives maps to the requests in their order, as far as the budget goes.
    void update(std::vector<Request> requests, const Viewpoint& viewpoint, const StaleShadows& stale,
                const FitDepth& fitDepth, std::vector<ShadowMap>& toDraw);

    bool any() const { return !layers_.empty(); }
    Maps mapsOf(const Light& light) const;
    std::array<LampMapBlock, kMaxLampMaps> block(const glm::dvec3& eye) const;
    void bind(const gpu::Program& program) const;

private:
    struct Layer {
        Request request;
        Viewpoint viewpoint;
        bool showsMovers = false;
        float radius = request.light->radius;  ///< As it was when drawn: nothing within it casts a shadow.
        bool hasBase = false;                  ///< `bases_` holds the level alone, from this viewpoint.
    };

    Box sunlitBounds();
    void addCascades(const Request& sun, int most, const Viewpoint& viewpoint, const Box& bounds, Cascades& cascades);
    int keepWithinBudget(std::vector<Request>& requests) const;
    void drawLayer(int index, const StaleShadows& stale, const FitDepth& fitDepth, std::vector<ShadowMap>& toDraw);

    int budget_;
    const std::optional<Terrain>& terrain_;
    DrawScene& scene_;
    int side_ = 0;
    std::optional<gpu::ShadowTarget> target_;
    std::optional<gpu::ShadowTarget> bases_;  ///< Only once something has moved in a still light.
    std::vector<Layer> layers_;
    std::vector<Layer> drawn_;        ///< What the target holds.
    std::vector<Cascades> cascades_;  ///< For each request.
    std::map<const Light*, Bulb> bulbs_;
    std::optional<Box> terrainBox_;
    std::optional<Box> covered_;  ///< By the suns' maps.
};

}  // namespace sconce::render
