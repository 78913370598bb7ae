#pragma once

#include <optional>
#include <span>
#include <vector>

#include "gpu/device.hpp"
#include "render/draw_scene/box_tree.hpp"
#include "render/draw_scene/gpu_morphs.hpp"
#include "render/draw_scene/vertex_buffers.hpp"

namespace sconce::render {

/// About what one draw call costs, and the size of a cluster where no bake has chosen them.
inline constexpr std::size_t kTrianglesPerCall = 2048;

/// Triangles that lie near each other, to be culled together. Lengths are in the mesh's space.
struct Cluster {
    struct Level {
        gpu::IndexRange range;
        float error = 0;
    };

    std::vector<Level> levels;  ///< From the full detail down. Each follows the same level of the cluster before.
    Box box;
};

/// As in a `DrawPlan`.
struct Occluder {
    std::span<const glm::vec3> corners;
    float lostAt = 0;
};

/// A mesh on the GPU.
class GpuMesh {
public:
    /// Keeps a reference to the list, which may grow.
    GpuMesh(const std::vector<Mesh>& meshes, std::size_t index);

    /// Uploads what the charts view needs, unless it is there.
    void addChartColors();

    const Mesh& source() const { return (*meshes_)[index_]; }
    const VertexBuffers& buffers() const { return buffers_; }
    gpu::VertexArray& vertices() { return vertices_; }
    /// Another array over the same buffers, for drawing its triangles in another order.
    gpu::VertexArray verticesWithoutIndices() const;
    /// Only for a mesh that has targets.
    const GpuMorphs& morphs() const { return *morphs_; }
    const std::vector<Cluster>& clusters() const { return clusters_; }
    /// All of the mesh, with the levels that every cluster has.
    const Cluster& whole() const { return whole_; }
    gpu::IndexRange allIndices() const { return whole_.levels[0].range; }
    int callsToDraw() const { return static_cast<int>((source().triangleCount() - 1) / kTrianglesPerCall + 1); }
    const std::vector<Occluder>& occluders() const { return occluders_; }
    // Items are indices into those lists. An occluder's weight is its area.
    const BoxTree& clusterTree() const { return clusterTree_; }
    const BoxTree& occluderTree() const { return occluderTree_; }
    /// The position at an index of those ranges.
    const glm::vec3& corner(std::size_t index) const { return source().positions[indices_[index]]; }

    /// The point of the mesh that the GPU's positions are relative to.
    const glm::vec3& origin() const { return origin_; }

    /// A distance from the origin that no triangle of the range is within, once it is transformed.
    float clearance(const gpu::IndexRange& range, const glm::dmat4& transform) const;

private:
    struct Triangle {
        glm::vec3 center;
        std::uint32_t firstIndex;
    };

    void makeClusters(std::size_t mostTriangles);
    void addClusters(std::span<Triangle> triangles, std::size_t mostTriangles);
    void takeClusters(const DrawPlan& plan);
    void measureClusters();
    void takeOccluders(const DrawPlan& plan);

    const std::vector<Mesh>* meshes_;
    std::size_t index_;
    std::vector<std::uint32_t> indices_;
    std::vector<Cluster> clusters_;
    Cluster whole_;
    std::shared_ptr<const DrawPlan> plan_;  ///< It holds the occluders' corners.
    std::vector<Occluder> occluders_;
    BoxTree clusterTree_, occluderTree_;
    glm::vec3 origin_{0};
    VertexBuffers buffers_;
    gpu::VertexArray vertices_;
    std::optional<GpuMorphs> morphs_;
};

}  // namespace sconce::render
