#include "render/draw_scene/gpu_mesh.hpp"

#include <algorithm>

#include <glm/gtc/packing.hpp>

#include "core/math.hpp"
#include "render/draw_scene/chart_colors.hpp"

namespace sconce::render {
namespace {

// Smaller pieces cull and sort better, and larger ones need fewer draw calls.
constexpr std::size_t kTrianglesPerPiece = 2048;

// Only a distant mesh is moved, and by a round number, so that the vertices which meshes share stay equal.
glm::vec3 originFor(const Bounds& bounds) {
    if (bounds.empty()) return glm::vec3(0);
    const float grid = std::exp2(std::ceil(std::log2(std::max(maxComponent(bounds.size()), 256.0f))));
    return glm::trunc(bounds.center() / grid) * grid;
}

glm::i16vec4 packDirection(const glm::vec4& direction) {
    return glm::packSnorm<std::int16_t>(glm::vec4(normalizeOr(direction, {0, 1, 0}), direction.w));
}

}  // namespace

template <class Value, class Pack>
void GpuMesh::upload(const std::vector<Value>& values, AttributeLocation location, gpu::Component type,
                     const Pack& pack) {
    if (values.empty()) return;
    using Packed = decltype(pack(values[0]));
    std::vector<Packed> packed(values.size());
    std::transform(values.begin(), values.end(), packed.begin(), pack);
    const gpu::Attribute attribute{.location = location, .components = Packed::length(), .type = type};
    gpu::Buffer& buffer = buffers_.emplace_back(gpu::Buffer(gpu::BufferUse::Vertices), attribute).first;
    buffer.write(packed);
    vertices_.setAttribute(buffer, attribute);
}

GpuMesh::GpuMesh(const std::vector<Mesh>& meshes, std::size_t index) : meshes_(&meshes), index_(index) {
    using gpu::Component;
    const Mesh& mesh = source();
    const bool bends = !mesh.joints.empty();  // Then there is no knowing where a piece will be.
    pieced_ = splitIntoPieces(mesh, bends ? mesh.triangleCount() : kTrianglesPerPiece);
    if (!bends) origin_ = originFor(boundsOf(mesh));

    const auto asItIs = [](const glm::vec2& uv) { return uv; };
    vertices_.setIndices(pieced_.indices);
    upload(mesh.positions, kPosition, Component::Float, [&](const glm::vec3& point) { return point - origin_; });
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

gpu::VertexArray GpuMesh::verticesWithoutIndices() const {
    gpu::VertexArray vertices;
    for (const auto& [buffer, attribute] : buffers_) vertices.setAttribute(buffer, attribute);
    return vertices;
}

void GpuMesh::addChartColors() {
    if (source().lightmapUvs.empty() || std::exchange(hasChartColors_, true)) return;
    upload(chartColors(source()), kChartColor, gpu::Component::Unorm8, [](const BytePixel& color) { return color; });
}

float GpuMesh::clearance(const MeshPiece& piece, const glm::dmat4& transform) const {
    const std::vector<glm::vec3>& positions = source().positions;
    const glm::mat3 linear(transform);
    const glm::vec3 offset = transform * glm::dvec4(origin_, 1);
    float leastSquared = std::numeric_limits<float>::infinity();
    for (std::size_t i = piece.range.first; i < piece.range.first + piece.range.count; i += 3) {
        const auto corner = [&](int k) { return linear * (positions[pieced_.indices[i + k]] - origin_) + offset; };
        const glm::vec3 a = corner(0), b = corner(1), c = corner(2);
        // A triangle is no nearer than its box, nor than its plane.
        const glm::vec3 nearestInBox =
            glm::clamp(glm::vec3(0), glm::min(a, glm::min(b, c)), glm::max(a, glm::max(b, c)));
        const float toBox = lengthSquared(nearestInBox);
        if (toBox >= leastSquared) continue;
        const glm::vec3 normal = normalizeOr(glm::cross(b - a, c - a), glm::vec3(0));
        if (normal != glm::vec3(0)) leastSquared = std::min(leastSquared, std::max(toBox, square(glm::dot(normal, a))));
    }
    return std::sqrt(leastSquared);
}

}  // namespace sconce::render
