#pragma once

#include <utility>
#include <vector>

#include "gpu/buffer.hpp"
#include "sconce/mesh.hpp"

namespace sconce::render {

/// The inputs of `mesh.vert`.
enum AttributeLocation {
    kPositionAndTangent,
    kUvsAndNormal,
    kUv1,
    kColor,
    kChartColor,
    kJoints,
    kWeights,
    kInstanceRows,  ///< Three of them, and then the instance's rectangle of the lightmap.
};

/// A mesh's vertices on the GPU. Most have two attributes of 16 bytes, and a pass for depth fetches only the first.
class VertexBuffers {
public:
    VertexBuffers() = default;
    /// Positions are stored relative to `origin`.
    VertexBuffers(const Mesh& mesh, const glm::vec3& origin);

    /// Uploads what the charts view needs, unless it is there. Returns whether it did.
    bool addChartColors(const Mesh& mesh);
    void attachTo(gpu::VertexArray& vertices) const;
    /// Takes a scale and an offset from the mesh's lightmap UVs, and gives those from the codes that stand for them.
    glm::vec4 rectForCodes(const glm::vec4& lightmapRect) const;

private:
    /// `pack` gives the attribute of each vertex that there is a value for.
    template <class Value, class Pack>
    void upload(const std::vector<Value>& values, AttributeLocation location, gpu::Component type, const Pack& pack);

    std::vector<std::pair<gpu::Buffer, gpu::Attribute>> buffers_;
    glm::vec2 firstLightmapUv_{0}, lightmapUvsPerCode_{1};
    bool hasChartColors_ = false;
};

}  // namespace sconce::render
