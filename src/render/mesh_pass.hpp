#pragma once

#include <span>

#include "render/gpu_mesh.hpp"
#include "render/material_binding.hpp"

namespace sconce::render {

/// Culls, sorts and draws the scene's instances. Copies of a mesh that sort together share a draw call.
class MeshPass : public Pass {
public:
    explicit MeshPass(const Context& context);

    void update() override;
    std::optional<Box> casterBounds() const override { return bounds_; }
    bool hasUnbakedSurfaces() const override;
    void widenDepthRange(const Viewpoint& viewpoint, DepthRange& range) override;
    void drawOpaque(const Frame& frame) override;
    void drawBlended(const Frame& frame) override;

private:
    /// What instances must share to be drawn with the same program and textures.
    struct Style {
        int material = 0;
        int page = -1;
        VertexTraits traits;
        std::array<std::unique_ptr<MaterialBinding>, kModeCount> bindings;
    };
    /// One piece of one instance.
    struct Part {
        Box box;
        const Instance* instance = nullptr;
        const MeshPiece* piece = nullptr;
        int style = 0;
        bool mirrored = false;
    };
    struct Item {
        float order;
        const Part* part;
    };

    void listParts();
    void placeParts();
    void prepareStyles(const Frame& frame);
    const Material& materialOf(const Part& part) const;

    void sortAndUploadItems(const Viewpoint& viewpoint);
    void drawItems(const Frame& frame, bool blended);
    void drawRun(const Frame& frame, std::span<const Item> run, bool blended);

    const Context& context_;
    MaterialTextures textures_;
    std::vector<GpuMesh> meshes_;
    std::vector<Style> styles_;
    std::vector<Part> parts_;
    std::optional<Box> bounds_;
    World::Revisions revisions_;
    std::uint64_t lightFeatureRevision_ = 0;

    // Refilled for each drawing.
    std::vector<Item> items_;
    std::vector<glm::mat3x4> instanceRows_;
    gpu::Buffer instanceBuffer_{gpu::BufferUse::Stream};
};

}  // namespace sconce::render
