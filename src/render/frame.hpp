#pragma once

#include "render/drop_shadows/drop_shadow_pass.hpp"
#include "render/meshes/mesh_pass.hpp"
#include "render/particles/particle_pass.hpp"
#include "render/post/exposure.hpp"
#include "render/probes/probe_pass.hpp"
#include "render/sky/sky_pass.hpp"
#include "render/terrain/terrain_pass.hpp"
#include "render/water/water_pass.hpp"

namespace sconce::render {

enum class Output {
    Adapting,  ///< For a display, with an exposure that follows the frames before.
    Settled,   ///< For a display, on its own.
    Linear,
};

/// Draws the frames of one world, and owns all that the GPU holds of it.
class FrameRenderer {
public:
    explicit FrameRenderer(const Context& context);
    FrameRenderer(const FrameRenderer&) = delete;
    FrameRenderer& operator=(const FrameRenderer&) = delete;

    /// Fits the viewpoint's depth range, and draws all that comes before the picture itself.
    Display begin(const View& view, Viewpoint& viewpoint, Output output);
    TargetNeeds needsOf(Mode mode, const Viewpoint& viewpoint);
    /// Draws the picture into what is bound and cleared. Returns the number of triangles.
    std::size_t finish(const Drawing& drawing, const Display& display);

    /// Has the light provide for the prefabs that a game may yet spawn.
    void expectPlay() { scene_.expectMovers(); }
    /// After a frame, links what the same frame would need from any other place.
    void linkPrograms(Mode mode);

    /// Says that the next frame is not of the same view of the same things as the last.
    void markChanged() { meter_.outdate(); }
    /// What would come of nothing but time passing since the last frame, particles aside.
    Change changeWithTime() const;

private:
    void followWorld();
    void fitDepth(Viewpoint& perspective);
    void drawShadowMap(const ShadowMap& map);
    void drawReflections(const Viewpoint& viewpoint);
    Display expose(const View& view, const Viewpoint& viewpoint, bool settle);
    std::size_t drawWorld(Drawing drawing, const Display& display = {});
    void drawDepth(Drawing drawing, const Bulb* leftOut = nullptr);

    const Context context_;
    DrawScene scene_{context_};
    Lighting lighting_{context_, scene_};
    PlanarMirrors mirrors_{context_};
    ExposureMeter meter_{context_.world};

    MeshPass meshes_{context_, scene_, lighting_, mirrors_};
    std::optional<TerrainPass> terrain_;
    DropShadowPass dropShadows_{context_, lighting_};
    std::optional<WaterPass> water_;
    ProbePass probes_{context_, lighting_};
    SkyPass sky_{context_};
    ParticlePass particles_{context_, scene_, lighting_};

    // Of the last frame.
    bool metered_ = false;
    bool showedWater_ = false;
};

}  // namespace sconce::render
