#pragma once

#include "render/draw_scene/mesh_pieces.hpp"

namespace sconce::render {

/// The inputs of `mesh.vert`.
enum AttributeLocation {
    kPosition,
    kNormal,
    kTangent,
    kUv0,
    kUv1,
    kLightmapUv,
    kColor,
    kChartColor,
    kJoints,
    kWeights,
    kInstanceRows
};

/// A mesh on the GPU. Each attribute has a buffer of its own, so that a pass fetches only what it reads.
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
    const std::vector<MeshPiece>& pieces() const { return pieced_.pieces; }
    /// The position at an index of the pieces' ranges.
    const glm::vec3& corner(std::size_t index) const { return source().positions[pieced_.indices[index]]; }

    /// The point of the mesh that the GPU's positions are relative to.
    const glm::vec3& origin() const { return origin_; }

    /// A distance from the origin that no triangle of the piece is within, once it is transformed.
    float clearance(const MeshPiece& piece, const glm::dmat4& transform) const;

private:
    template <class Value, class Pack>
    void upload(const std::vector<Value>& values, AttributeLocation location, gpu::Component type, const Pack& pack);

    const std::vector<Mesh>* meshes_;
    std::size_t index_;
    PiecedMesh pieced_;
    glm::vec3 origin_{0};
    std::vector<std::pair<gpu::Buffer, gpu::Attribute>> buffers_;
    gpu::VertexArray vertices_;
    bool hasChartColors_ = false;
};

}  // namespace sconce::render
