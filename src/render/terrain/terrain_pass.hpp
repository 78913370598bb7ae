#pragma once

#include "render/lighting/lighting.hpp"
#include "render/terrain/layer_maps.hpp"
#include "render/terrain/patch_mesh.hpp"

namespace sconce::render {

/// Draws the scene's terrain. It shades itself through its relief map, and takes the sun's shadow maps only where
/// objects may shade it; so it is not within `DrawScene::bounds`, and those maps stay fitted to the objects.
class TerrainPass {
public:
    TerrainPass(const Context& context, DrawScene& scene, const Lighting& lighting);

    void widenDepthRange(const Viewpoint& viewpoint, DepthRange& range);
    /// Makes the textures that a frame needs, once its light is known. It may leave any target bound.
    void prepare(Mode mode);
    void draw(Drawing& drawing);

private:
    /// Flags for what a patch needs of the shader, since a branch would not skip it on every GPU.
    enum Needs { kPlain = 0, kObjectShadows = 1, kLayerMaps = 2, kWall = 4 };
    struct Item {
        int needs;
        float distance;
        const PatchMesh::Patch* patch;
    };

    void buildMesh(const Viewpoint& viewpoint, Mode mode);
    void listPatches(const Drawing& drawing);
    void uploadVertices();
    Features featuresOf(Mode mode, int needs) const;
    void bindProgram(const Drawing& drawing, int needs);
    void drawTriangles(Drawing& drawing, const std::vector<glm::vec3>& positions, int needs);

    const Context& context_;
    const DrawScene& scene_;
    const Lighting& lighting_;
    const Terrain& terrain_;
    PatchMesh mesh_;
    Box bounds_;
    LayerMaps layers_;
    gpu::Texture variation_;
    gpu::Texture relief_;
    glm::vec3 reliefSunDirection_{0};
    gpu::Texture cutTable_;             // Only where walls cut the lightmap.
    glm::vec2 cutTiles_{0};             // As in terrain_cuts.glsl.
    std::optional<Box> objectShadows_;  // Around all the ground that objects may shade.

    // Refilled for each drawing.
    std::vector<Item> items_;
    std::vector<glm::vec3> positions_;
    gpu::Buffer stripPositions_{gpu::BufferUse::Stream};
    gpu::Buffer listPositions_{gpu::BufferUse::Stream};
    gpu::VertexArray strips_;
    gpu::VertexArray list_;
    std::size_t stripPatches_ = 0;  // How many the indices are enough for.
    std::size_t indicesPerPatch_ = 0;
};

/// The scale and offset that take the world's X and Z to a texture whose texels lie on the terrain's samples.
glm::vec4 sampleUvsFromWorld(const Terrain& terrain);

/// For maps that tile over the ground.
gpu::Sampling tiledSampling(const Context& context);

}  // namespace sconce::render
