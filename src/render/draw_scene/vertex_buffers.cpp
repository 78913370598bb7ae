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

// As in mesh.vert. A float holds both of a tangent's codes exactly.
constexpr int kNormalBits = 16, kLightmapUvBits = 16, kTangentBits = 11;

std::uint32_t wordOf(const glm::vec2& codes, int bits) {
    const glm::uvec2 whole(glm::round(codes));
    return whole.x | whole.y << bits;
}

// The axes are exact, and no code is 0.
std::uint32_t packOctahedral(const glm::vec3& direction, int bits) {
    const glm::vec3 unit = normalizeOr(direction, {0, 1, 0});
    glm::vec2 xy = glm::vec2(unit) / (std::abs(unit.x) + std::abs(unit.y) + std::abs(unit.z));
    if (unit.z < 0) xy = (1.0f - glm::abs(glm::vec2(xy.y, xy.x))) * glm::vec2(xy.x < 0 ? -1 : 1, xy.y < 0 ? -1 : 1);
    const float middle = std::ldexp(0.5f, bits);
    return wordOf(middle + xy * (middle - 1), bits);
}

template <class Value>
Value valueOr(const std::vector<Value>& values, std::size_t vertex, const Value& absent) {
    return values.empty() ? absent : values[vertex];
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
    using Packed = decltype(pack(0));
    std::vector<Packed> packed(values.size());
    for (std::size_t vertex = 0; vertex < packed.size(); ++vertex) packed[vertex] = pack(vertex);
    const gpu::Attribute attribute{.location = location, .components = Packed::length(), .type = type};
    buffers_.emplace_back(gpu::Buffer(gpu::BufferUse::Vertices), attribute).first.write(packed);
}

VertexBuffers::VertexBuffers(const Mesh& mesh, const glm::vec3& origin) {
    using gpu::Component;
    Bounds lightmapUvs;
    for (const glm::vec2& uv : mesh.lightmapUvs) lightmapUvs.add(glm::vec3(uv, 0));
    if (!lightmapUvs.empty()) {
        constexpr float kLeastSpan = 1e-9f;
        firstLightmapUv_ = lightmapUvs.min;
        lightmapUvsPerCode_ = glm::max(glm::vec2(lightmapUvs.size()), kLeastSpan) / float{(1 << kLightmapUvBits) - 1};
    }

    upload(mesh.positions, kPositionAndTangent, Component::Float, [&](std::size_t i) {
        const glm::vec4 tangent = valueOr(mesh.tangents, i, {1, 0, 0, 1});
        const auto codes = static_cast<float>(packOctahedral(tangent, kTangentBits));
        return glm::vec4(mesh.positions[i] - origin, tangent.w < 0 ? -codes : codes);
    });
    upload(mesh.positions, kUvsAndNormal, Component::Uint32, [&](std::size_t i) {
        const glm::vec2 lightmapUv = valueOr(mesh.lightmapUvs, i, firstLightmapUv_);
        return glm::uvec4(glm::floatBitsToUint(valueOr(mesh.uvs[0], i, {0, 0})),
                          wordOf((lightmapUv - firstLightmapUv_) / lightmapUvsPerCode_, kLightmapUvBits),
                          packOctahedral(valueOr(mesh.normals, i, {0, 1, 0}), kNormalBits));
    });
    upload(mesh.uvs[1], kUv1, Component::Float, [&](std::size_t i) { return mesh.uvs[1][i]; });
    upload(mesh.colors, kColor, Component::Half, [&](std::size_t i) { return glm::packHalf(mesh.colors[i]); });
    upload(mesh.joints, kJoints, Component::Unorm8, [&](std::size_t i) { return glm::u8vec4(mesh.joints[i]); });
    upload(mesh.weights, kWeights, Component::Unorm16,
           [&](std::size_t i) { return glm::packUnorm<std::uint16_t>(mesh.weights[i]); });
}

bool VertexBuffers::addChartColors(const Mesh& mesh) {
    if (mesh.lightmapUvs.empty() || std::exchange(hasChartColors_, true)) return false;
    const std::vector<BytePixel> colors = chartColors(mesh);
    upload(colors, kChartColor, gpu::Component::Unorm8, [&](std::size_t i) { return colors[i]; });
    return true;
}

glm::vec4 VertexBuffers::rectForCodes(const glm::vec4& lightmapRect) const {
    const glm::vec2 scale(lightmapRect), offset(lightmapRect.z, lightmapRect.w);
    return {scale * lightmapUvsPerCode_, scale * firstLightmapUv_ + offset};
}

void VertexBuffers::attachTo(gpu::VertexArray& vertices) const {
    for (const auto& [buffer, attribute] : buffers_) vertices.setAttribute(buffer, attribute);
}

}  // namespace sconce::render
