#pragma once

#include "render/drop_shadows/drop_shadow_pass.hpp"
#include "render/lines/line_pass.hpp"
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
    /// Whether a frame from there would read the picture of a mirror or of the water, which serves only one eye.
    bool needsReflections(const View& view, const Viewpoint& viewpoint);
    TargetNeeds needsOf(const View& view, const Viewpoint& viewpoint);
    /// Draws the picture into what is bound and cleared. Returns the number of triangles.
    std::size_t finish(const View& view, const Drawing& drawing, const Display& display);

    /// Has the light provide for the prefabs that a game may yet spawn.
    void expectPlay() { scene_.expectMovers(); }
    /// After a frame, links what the same frame would need from any other place.
    void linkPrograms(const View& view);

    /// Says that the next frame is not of the same view of the same things as the last.
    void markChanged(const View& view) { memoryOf(view).meter.outdate(); }
    /// What would come of nothing but time passing since the view's last frame, particles aside.
    Change changeWithTime(const View& view) const;
    /// Whether that frame may have shown any, or would now.
    bool showsParticles(const View& view) const;

    const gpu::Target& targetFor(int texture, const glm::ivec2& size) { return scene_.targetFor(texture, size); }

private:
    // What is kept of each view's last frame.
    struct Memory {
        explicit Memory(const world::State& world) : meter(world) {}

        ExposureMeter meter;
        bool metered = false;
        bool movesWithTime = false;
        bool showedParticles = false;
        Outlook outlook;
    };

    Memory& memoryOf(const View& view) { return memories_.try_emplace(view.id, context_.world).first->second; }
    void followWorld();
    void fitDepth(Viewpoint& viewpoint, const DebugLines* lines = nullptr);
    void drawShadowMap(const ShadowMap& map);
    void drawReflections(const Viewpoint& viewpoint);
    Display expose(const View& view, const Viewpoint& viewpoint, bool settle);
    std::size_t drawWorld(Drawing drawing, const Display& display = {});
    /// Over what is in the bound target.
    void drawDepth(Drawing drawing, const Bulb* leftOut = nullptr);

    const Context context_;
    DrawScene scene_{context_};
    Lighting lighting_{context_, scene_};
    PlanarMirrors mirrors_{context_};
    std::map<int, Memory> memories_;

    MeshPass meshes_{context_, scene_, lighting_, mirrors_};
    std::optional<TerrainPass> terrain_;
    DropShadowPass dropShadows_{context_, lighting_};
    std::optional<WaterPass> water_;
    ProbePass probes_{context_, lighting_};
    SkyPass sky_{context_};
    ParticlePass particles_{context_, scene_, lighting_};
    LinePass lines_{context_};
};

}  // namespace sconce::render
