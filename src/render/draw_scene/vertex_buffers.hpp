#pragma once

#include <utility>
#include <vector>

#include "gpu/buffer.hpp"
#include "sconce/mesh.hpp"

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
    kInstanceRows,  ///< Three of them, and then the instance's rectangle of the lightmap.
};

/// A mesh's vertices on the GPU. Each attribute has a buffer of its own, so that a pass fetches only what it reads.
class VertexBuffers {
public:
    VertexBuffers() = default;
    /// Positions are stored relative to `origin`.
    VertexBuffers(const Mesh& mesh, const glm::vec3& origin);

    /// Uploads what the charts view needs, unless it is there. Returns whether it did.
    bool addChartColors(const Mesh& mesh);
    void attachTo(gpu::VertexArray& vertices) const;

private:
    template <class Value, class Pack>
    void upload(const std::vector<Value>& values, AttributeLocation location, gpu::Component type, const Pack& pack);

    std::vector<std::pair<gpu::Buffer, gpu::Attribute>> buffers_;
    bool hasChartColors_ = false;
};

}  // namespace sconce::render
