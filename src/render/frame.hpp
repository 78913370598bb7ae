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

    /// Fits the viewpoint's depth range and fills the target, which it leaves bound. Returns the number of triangles.
    std::size_t draw(const View& view, Viewpoint& viewpoint, Output output, gpu::Target& target);

private:
    void followWorld();
    void fitDepth(Viewpoint& perspective);
    void drawShadowMap(const ShadowMap& map);
    void drawReflections(const Viewpoint& viewpoint);
    Display expose(const View& view, const Viewpoint& viewpoint, bool settle);
    std::size_t drawWorld(Drawing drawing, const Display& display = {});
    void drawDepth(Drawing drawing, const Bulb* leftOut = nullptr);

    const Context context_;
    gpu::Buffer cameraBlock_{gpu::BufferUse::Uniforms};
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
};

}  // namespace sconce::render
