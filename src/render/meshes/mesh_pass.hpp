#pragma once

#include <span>

#include "render/draw_scene/joint_buffers.hpp"
#include "render/meshes/blended_parts.hpp"
#include "render/meshes/planar_mirror.hpp"
#include "render/probes/probe_volumes.hpp"
#include "render/shadows/bulbs.hpp"

namespace sconce::render {

/// Culls, sorts and draws the scene's instances. Copies of a mesh that sort together share a draw call.
class MeshPass : public Pass {
public:
    explicit MeshPass(const Context& context);

    void update() override;
    std::optional<Box> casterBounds() const override { return parts_.bounds(); }
    bool hasUnbakedSurfaces() const override;
    void widenDepthRange(const Viewpoint& viewpoint, DepthRange& range) override;
    void drawReflection(const Frame& frame) override;
    void drawOpaque(const Frame& frame) override;
    void drawBlended(const Frame& frame) override;
    void drawGlassShadows(const Frame& frame) override;

private:
    struct Item {
        float order = 0;
        const Part* part = nullptr;
        int needs = 0;
        const BlendedPart* blended = nullptr;
        const Bulbs::Holder* holder = nullptr;  ///< If its bulb is to be left out.
    };

    const Instance& instanceOf(const Part& part) const { return context_.world.scene.instances[part.instance]; }
    const Material& materialOf(const Part& part) const;
    bool isMirrorFloor(const Part& part) const;
    MaterialBinding& bindingOf(const Part& part, Mode mode) { return *bindings_[part.style][static_cast<int>(mode)]; }
    void prepareBindings(const Frame& frame);

    void leaveOutBulb(const Light& spot);
    void listBlended(const Frame& frame);
    void addItem(const Frame& frame, const Part& part, float order, const BlendedPart* blended = nullptr);
    void sortAndUploadItems(const Viewpoint& viewpoint);
    std::span<const Item> runFrom(std::size_t first, const Frame& frame) const;
    void drawItems(const Frame& frame);
    void drawTint(const Frame& frame, std::span<const Item> run);
    void bindSurroundings(const Frame& frame, const gpu::Program& program, std::span<const Item> run);
    void bindShape(const gpu::Program& program, const Item& item);
    bool showsBacks(const Part& part, const Frame& frame);
    void drawRun(const Frame& frame, std::span<const Item> run, gpu::Blend blend);

    const Context& context_;
    MaterialTextures textures_;
    MeshParts parts_;
    BlendedParts blended_;
    Bulbs bulbs_;
    JointBuffers joints_;
    ProbeVolumes volumes_;
    PlanarMirror mirror_;
    std::vector<std::array<std::unique_ptr<MaterialBinding>, kModeCount>> bindings_;  ///< For each style.
    std::uint64_t materialRevision_ = 0;
    std::uint64_t lightFeatureRevision_ = 0;

    // Refilled for each drawing.
    std::vector<const Part*> blendedInView_;
    std::vector<Item> items_;
    std::vector<glm::mat3x4> instanceRows_;
    gpu::Buffer instanceBuffer_{gpu::BufferUse::Stream};
};

}  // namespace sconce::render
