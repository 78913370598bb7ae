#pragma once

#include "render/shadows/shadows.hpp"

namespace sconce::render {

/// As in `light_block.glsl`.
struct SunShadowBlock {
    glm::mat3x4 axes{1};  ///< The third points at the sun.
    SunMapsBlock level;
    SunMapsBlock moving;
    SunMapsBlock glass;
};

/// The level and the things that move in it have separate maps. So the level's are seldom drawn again, and a
/// lightmap, which holds the level's shadows already, can take the others alone. The level's glass and blended surfaces
/// have a third set, which tints.
class SunShadows {
public:
    SunShadows(const world::State& world, int side)
        : world_(world),
          level_(Casters::SolidLevel, side),
          moving_(Casters::Moving, side / 2),
          glass_(Casters::SolidLevel, side / 2, true) {}

    void update(const glm::vec3& direction, const Viewpoint& viewpoint, const Movers& movers,
                const Movers::Changes& changes, Passes& passes, const Lighting& lighting);
    /// For a frame that needs none. The next that does draws them afresh.
    void clear();

    bool anyGlass() const { return glassBounds_.has_value(); }
    /// Whether the shadow of something that moves may fall in the box.
    bool movingShadowsReach(const Box& box) const;

    void addFeatures(Features& features) const;
    SunShadowBlock block() const {
        return {glm::mat3x4(worldFromSun_), level_.block(), moving_.block(), glass_.block()};
    }
    void bind(const gpu::Program& program) const;

private:
    Box inSunFrame(const Box& box) const;

    const world::State& world_;
    SunMaps level_;
    SunMaps moving_;
    SunMaps glass_;
    glm::mat3 worldFromSun_{1};
    std::optional<Box> covered_;  ///< By the level's maps.
    std::optional<Box> glassBounds_;
    std::vector<Box> moversInSunFrame_;
};

}  // namespace sconce::render
