#pragma once

#include <optional>
#include <span>
#include <vector>

#include "gpu/device.hpp"
#include "render/draw_scene/gpu_morphs.hpp"
#include "render/draw_scene/vertex_buffers.hpp"

namespace sconce::render {

/// Triangles that lie near each other, to be culled and sorted together.
struct Cluster {
    gpu::IndexRange range;
    Bounds bounds;
};

/// A mesh on the GPU.
class GpuMesh {
public:
    /// Keeps a reference to the list, which may grow.
    GpuMesh(const std::vector<Mesh>& meshes, std::size_t index);

    /// Uploads what the charts view needs, unless it is there.
    void addChartColors();

    const Mesh& source() const { return (*meshes_)[index_]; }
    gpu::VertexArray& vertices() { return vertices_; }
    /// Another array over the same buffers, for drawing its triangles in another order.
    gpu::VertexArray verticesWithoutIndices() const;
    /// Only for a mesh that has targets.
    const GpuMorphs& morphs() const { return *morphs_; }
    const std::vector<Cluster>& clusters() const { return clusters_; }
    gpu::IndexRange allIndices() const { return {0, indices_.size()}; }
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

    void addClusters(std::span<Triangle> triangles, std::size_t mostTriangles);

    const std::vector<Mesh>* meshes_;
    std::size_t index_;
    std::vector<std::uint32_t> indices_;  ///< Cluster after cluster. Within each, triangles keep their order.
    std::vector<Cluster> clusters_;
    glm::vec3 origin_{0};
    VertexBuffers buffers_;
    gpu::VertexArray vertices_;
    std::optional<GpuMorphs> morphs_;
};

}  // namespace sconce::render
