#include "render/draw_scene/vertex_buffers.hpp"

#include <algorithm>
#include <unordered_map>

#include <glm/gtc/packing.hpp>
#include <glm/packing.hpp>

#include "assets/meshes/weld.hpp"
#include "core/math.hpp"
#include "core/random.hpp"
#include "sconce/image.hpp"

namespace sconce::render {
namespace {

glm::i16vec4 packDirection(const glm::vec4& direction) {
    return glm::packSnorm<std::int16_t>(glm::vec4(normalizeOr(direction, {0, 1, 0}), direction.w));
}

// A colour for each vertex, which is the same across a lightmap chart and most likely differs from the next chart's.
std::vector<BytePixel> chartColors(const Mesh& mesh) {
    const std::vector<glm::vec2>& uvs = mesh.lightmapUvs;
    UnionFind charts(uvs.size());
    // A chart goes on across the seams of normals and textures, where two vertices share one place on the page.
    std::unordered_map<std::uint32_t, std::uint32_t> firstAt;
    for (std::uint32_t vertex = 0; vertex < uvs.size(); ++vertex)
        charts.join(vertex, firstAt.try_emplace(glm::packUnorm2x16(uvs[vertex]), vertex).first->second);
    for (std::size_t i = 0; i < mesh.indices.size(); ++i) charts.join(mesh.indices[i], mesh.indices[i - i % 3]);

    std::vector<BytePixel> colors;
    for (std::uint32_t vertex = 0; vertex < uvs.size(); ++vertex)
        colors.emplace_back(glm::unpackUnorm4x8(hash(glm::packUnorm2x16(uvs[charts.find(vertex)]), 1)) * 255.0f);
    return colors;
}

}  // namespace

template <class Value, class Pack>
void VertexBuffers::upload(const std::vector<Value>& values, AttributeLocation location, gpu::Component type,
                           const Pack& pack) {
    if (values.empty()) return;
    using Packed = decltype(pack(values[0]));
    std::vector<Packed> packed(values.size());
    std::transform(values.begin(), values.end(), packed.begin(), pack);
    const gpu::Attribute attribute{.location = location, .components = Packed::length(), .type = type};
    buffers_.emplace_back(gpu::Buffer(gpu::BufferUse::Vertices), attribute).first.write(packed);
}

VertexBuffers::VertexBuffers(const Mesh& mesh, const glm::vec3& origin) {
    using gpu::Component;
    const auto asItIs = [](const glm::vec2& uv) { return uv; };
    upload(mesh.positions, kPosition, Component::Float, [&](const glm::vec3& point) { return point - origin; });
    upload(mesh.normals, kNormal, Component::Snorm16, [](const glm::vec3& normal) {
        return packDirection({normal, 0});
    });
    upload(mesh.tangents, kTangent, Component::Snorm16, packDirection);
    upload(mesh.uvs[0], kUv0, Component::Float, asItIs);
    upload(mesh.uvs[1], kUv1, Component::Float, asItIs);
    upload(mesh.lightmapUvs, kLightmapUv, Component::Float, asItIs);
    upload(mesh.colors, kColor, Component::Half, [](const glm::vec4& color) { return glm::packHalf(color); });
    upload(mesh.joints, kJoints, Component::Unorm8, [](const glm::u16vec4& joints) { return glm::u8vec4(joints); });
    upload(mesh.weights, kWeights, Component::Unorm16,
           [](const glm::vec4& weights) { return glm::packUnorm<std::uint16_t>(weights); });
}

bool VertexBuffers::addChartColors(const Mesh& mesh) {
    if (mesh.lightmapUvs.empty() || std::exchange(hasChartColors_, true)) return false;
    upload(chartColors(mesh), kChartColor, gpu::Component::Unorm8, [](const BytePixel& color) { return color; });
    return true;
}

void VertexBuffers::attachTo(gpu::VertexArray& vertices) const {
    for (const auto& [buffer, attribute] : buffers_) vertices.setAttribute(buffer, attribute);
}

}  // namespace sconce::render
