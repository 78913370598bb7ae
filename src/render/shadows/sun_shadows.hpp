#pragma once

#include "render/shadows/cascades.hpp"
#include "render/shadows/shadow_map.hpp"

namespace sconce::render {

/// As in `shadows.glsl`. Each of the first three has a number for each cascade.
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
    explicit SunMaps(Casters casters, bool tinted = false) : casters_(casters), tinted_(tinted) {}

    struct Coverage {
        Box casters;
        std::optional<Box> receivers;  ///< If absent, all that the casters may shade.
        int side = 0;
    };

    /// Unless they are `stale`, the maps that still serve are kept.
    void update(const glm::mat3& worldFromSun, const Viewpoint& viewpoint, const Coverage& coverage, bool stale,
                std::vector<ShadowMap>& toDraw);
    /// Leaves no shadows.
    void clear();
    /// The same, for maps that programs read all the same, and so need a texture.
    void clearForReading();

    const SunMapsBlock& block() const { return block_; }
    void bind(const gpu::Program& program, const char* sampler) const;

private:
    Casters casters_;
    int side_ = 0;
    bool tinted_;
    std::optional<gpu::ShadowTarget> target_;
    glm::mat3 worldFromSun_{0};
    Cascades cascades_;
    SunMapsBlock block_;
};

/// The uniforms that find a point in the sun's maps.
struct SunShadowBlock {
    glm::mat3x4 axes{1};  ///< The third points at the sun.
    SunMapsBlock level;
    SunMapsBlock moving;
    SunMapsBlock glass;

    void set(const gpu::Program& program) const;
};

/// The level and the things that move in it have separate maps. So the level's are seldom drawn again, and a
/// lightmap, which holds the level's shadows already, can take the others alone. The level's glass and blended surfaces
/// have a third set, which tints.
class SunShadows {
public:
    SunShadows(const Context& context, DrawScene& scene);

    /// Without a `sun` there are no shadows, and the next frame that has one draws them afresh.
    /// Unless `shadesAll`, only instances without a lightmap read the maps, which then cover just those.
    void update(const Light* sun, bool shadesAll, const Viewpoint& viewpoint, const StaleShadows& stale,
                std::vector<ShadowMap>& toDraw);

    bool anyGlass() const { return glassBounds_.has_value(); }
    /// Whether the shadow of something that moves may fall in the box.
    bool movingShadowsReach(const Box& box) const;

    /// Of the level's maps. The others have half of it.
    int side() const { return side_; }
    SunShadowBlock block() const {
        return {glm::mat3x4(worldFromSun_), level_.block(), moving_.block(), glass_.block()};
    }
    void bind(const gpu::Program& program) const;

private:
    Box inSunFrame(const Box& box) const;

    DrawScene& scene_;
    int fullSide_;
    int side_ = 0;
    SunMaps level_{Casters::SolidLevel}, moving_{Casters::Moving}, glass_{Casters::SolidLevel, true};
    glm::mat3 worldFromSun_{1};
    std::optional<Box> covered_;  ///< By the level's maps.
    std::optional<Box> glassBounds_, unmappedBounds_;
    std::vector<Box> moversInSunFrame_;
};

}  // namespace sconce::render
