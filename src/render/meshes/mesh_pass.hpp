#pragma once

#include <functional>

#include "render/lighting/lighting.hpp"
#include "render/meshes/blended_parts.hpp"
#include "render/probes/probe_volumes.hpp"
#include "render/reflections/planar_mirror.hpp"
#include "render/reflections/reflection_rate.hpp"
#include "render/reflections/room_table.hpp"

namespace sconce::render {

/// Sorts and draws the instances that are in view. The placements of a mesh share their draw calls.
class MeshPass {
public:
    /// Draws whatever else blends behind a surface, whose normal is zero unless it is flat. Returns whether it drew.
    using DrawBehind = std::function<bool(const Box& surface, const glm::vec3& normal)>;

    MeshPass(const Context& context, DrawScene& scene, const Lighting& lighting, const PlanarMirrors& mirrors)
        : context_(context),
          scene_(scene),
          lighting_(lighting),
          mirrors_(mirrors),
          blended_(scene),
          volumes_(context),
          reflectionRate_(context, lighting.rooms()),
          roomTable_(lighting.rooms()) {}

    void update();
    /// All that the instances and the prefabs can need, wherever they are seen from and whatever light reaches them.
    void linkPrograms(Mode mode);

    /// In any mode but `Mode::Final`, that is all of them. In `Mode::DepthOnly`, both sides of a face count.
    void drawOpaque(Drawing& drawing, const Bulb* leftOut = nullptr);
    /// After all that they may lie on.
    void drawDecals(Drawing& drawing);
    void drawBlended(Drawing& drawing, const DrawBehind& drawBehind);
    /// Multiplies the bound colour by what blended surfaces pass, and leaves in its alpha the depth of the first.
    void drawGlassShadows(Drawing& drawing);

    /// Whether any shader that reads the time has been drawn with since `update`.
    bool drewAnimated() const { return drewAnimated_; }

private:
    /// What items must have in common to share a draw call.
    struct BatchKey {
        int variant = 0;
        int flags = 0;
        int mesh = 0;
        std::size_t firstIndex = 0;
        std::size_t indexCount = 0;
        bool mirrored = false;
        int loneInstance = -1;  ///< The index of one that shares with no other.

        auto operator<=>(const BatchKey&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm.
    };
    struct Entry {
        float order = 0;
        BatchKey key;
        float distance = 0;
        DrawItem item;
        const BlendedPart* blended = nullptr;
        const Bulb::Part* bulb = nullptr;  ///< Its triangles are left out.
        const PlanarMirror* mirror = nullptr;
        std::size_t placement = 0;  ///< If it is instanced.
    };
    /// One draw call.
    struct Batch {
        std::span<const Entry> entries;
        Box box;
        RoomTable::List rooms;
    };
    /// As in `placement.glsl`.
    using Placement = std::array<glm::vec4, 4>;

    void prepareMaterials(Mode mode);
    void linkPrograms(MaterialVariant& variant, Mode mode, int shapeFlags);
    const gpu::Program& programOf(GpuMaterial& material, int source, int flags);
    int shapeFlagsOf(const DrawInstance& instance, const GpuMaterial& material);
    Entry& addEntry(const Drawing& drawing, const DrawItem& item);
    void orderFrontToBack(const Viewpoint& viewpoint);
    void sortAndUploadEntries(const Viewpoint& viewpoint);
    Placement placementOf(const DrawInstance& instance, const Viewpoint& viewpoint);
    Batch batchFrom(std::size_t first, const Drawing& drawing);
    void drawEntries(Drawing& drawing, const DrawBehind& drawBehind = {});
    void drawBatches(Drawing& drawing, const DrawBehind& drawBehind);
    void drawTint(const Drawing& drawing, const Batch& batch);
    void bindShape(const Drawing& drawing, const gpu::Program& program, const Entry& entry);
    void bindNearbyLight(const Drawing& drawing, const gpu::Program& program, const Batch& batch);
    bool showsBacks(const DrawInstance& instance, const Drawing& drawing);
    void drawBatch(const Drawing& drawing, const Batch& batch, gpu::Blend blend);

    const Context& context_;
    DrawScene& scene_;
    const Lighting& lighting_;
    const PlanarMirrors& mirrors_;
    BlendedParts blended_;
    ProbeVolumes volumes_;
    ReflectionRate reflectionRate_;
    Stamp meshesSeen_ = 0;
    bool drewAnimated_ = false;

    // Refilled for each drawing.
    std::vector<Entry> entries_;
    std::vector<Batch> batches_;
    RoomTable roomTable_;
    std::vector<Placement> placements_;  ///< Of the instanced entries.
    gpu::Buffer placementBuffer_{gpu::BufferUse::Stream};
};

}  // namespace sconce::render
