#pragma once

#include <map>

#include "render/terrain/cut_table.hpp"
#include "render/terrain/layer_maps.hpp"
#include "render/terrain/patch_mesh.hpp"

namespace sconce::render {

/// Draws the scene's terrain. It shades itself through its relief map, and takes the sun's shadow maps only where
/// objects may shade it; so it is not among `casterBounds`, and those maps stay fitted to the objects.
class TerrainPass : public Pass {
public:
    explicit TerrainPass(const Context& context);

    bool hasUnbakedSurfaces() const override { return terrain_.lightmap < 0; }
    void widenDepthRange(const Viewpoint& viewpoint, DepthRange& range) override;
    void prepare(const Frame& frame) override;
    void drawOpaque(const Frame& frame) override;

private:
    /// Flags for what a patch needs of the shader, since a branch would not skip it on every GPU.
    enum Needs { kPlain = 0, kObjectShadows = 1, kLayerMaps = 2, kWall = 4 };
    struct Item {
        int needs;
        float distance;
        const PatchMesh::Patch* patch;
    };

    void buildMesh(const Viewpoint& viewpoint, Mode mode);
    void updateRelief(const Light* sun);
    void listPatches(const Frame& frame);
    void uploadVertices();
    const gpu::Program& programFor(const Frame& frame, int needs);
    Features featuresOf(const Frame& frame, int needs) const;
    void bindProgram(const Frame& frame, int needs);
    void drawTriangles(const Frame& frame, const std::vector<glm::vec3>& positions, int needs);

    const Context& context_;
    const Terrain& terrain_;
    PatchMesh mesh_;
    Box bounds_;
    gpu::Texture variation_;
    gpu::Texture relief_;
    std::optional<CutTable> cuts_;
    glm::vec3 reliefSunDirection_{0};
    std::optional<LayerMaps> layers_;
    std::uint64_t materialRevision_ = 0;
    std::optional<Box> objectShadows_;  // Around all the ground that objects may shade.
    std::map<std::pair<Mode, int>, const gpu::Program*> programs_;
    std::uint64_t lightFeatureRevision_ = 0;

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
