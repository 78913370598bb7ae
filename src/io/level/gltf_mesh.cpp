#include "io/level/gltf_mesh.hpp"

#include <numeric>

#include <fmt/core.h>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "core/math.hpp"
#include "io/level/gltf_accessor.hpp"
#include "sconce/mesh_tools.hpp"

namespace sconce {
namespace {

using Attributes = std::map<std::string, int>;

template <class Vector>
bool allFinite(const std::vector<Vector>& vectors) {
    return std::all_of(vectors.begin(), vectors.end(),
                       [](const Vector& vector) { return vector * 0.0f == Vector(0); });  // NaN otherwise.
}

// Empty if the attribute is absent.
template <class Value>
std::vector<Value> readAttribute(const GltfFile& file, const Attributes& attributes, const std::string& name,
                                 const Mesh& mesh) {
    const auto found = attributes.find(name);
    if (found == attributes.end()) return {};
    std::vector<Value> values = readAccessor<Value>(file, found->second);
    if (!mesh.positions.empty() && values.size() != mesh.positions.size()) {
        throw Error(file.where("accessors", found->second),
                    fmt::format("has {} values of {} for {} vertices", values.size(), name, mesh.positions.size()));
    }
    return values;
}

std::vector<std::uint32_t> triangleList(std::vector<std::uint32_t> indices, int mode) {
    if (mode == TINYGLTF_MODE_TRIANGLES) {
        indices.resize(indices.size() / 3 * 3);
        return indices;
    }
    std::vector<std::uint32_t> list;
    for (std::size_t i = 0; i + 2 < indices.size(); ++i) {
        const bool fan = mode == TINYGLTF_MODE_TRIANGLE_FAN;
        const std::size_t swap = fan ? 0 : i % 2;
        const std::uint32_t a = indices[fan ? 0 : i], b = indices[i + 1 + swap], c = indices[i + 2 - swap];
        if (a != b && b != c && c != a) list.insert(list.end(), {a, b, c});  // The others only join strips.
    }
    return list;
}

void applyMorphs(const GltfFile& file, const tinygltf::Primitive& primitive, std::span<const double> weights,
                 Mesh& mesh) {
    for (std::size_t target = 0; target < std::min(weights.size(), primitive.targets.size()); ++target) {
        if (weights[target] == 0) continue;
        const auto displace = [&](std::vector<glm::vec3>& values, const std::string& name) {
            const auto offsets = readAttribute<glm::vec3>(file, primitive.targets[target], name, mesh);
            for (std::size_t i = 0; i < std::min(values.size(), offsets.size()); ++i) {
                values[i] += offsets[i] * static_cast<float>(weights[target]);
            }
        };
        displace(mesh.positions, "POSITION");
        displace(mesh.normals, "NORMAL");
    }
}

void applySkin(const GltfFile& file, const Attributes& attributes, std::span<const glm::mat4> worldFromBindPose,
               const std::string& where, Mesh& mesh) {
    std::vector<glm::mat4> blends(mesh.positions.size(), glm::mat4(0));
    for (int set = 0;; ++set) {
        const auto joints = readAttribute<glm::vec4>(file, attributes, fmt::format("JOINTS_{}", set), mesh);
        const auto weights = readAttribute<glm::vec4>(file, attributes, fmt::format("WEIGHTS_{}", set), mesh);
        if (joints.empty() || weights.empty()) break;
        for (std::size_t i = 0; i < 4 * blends.size(); ++i) {
            const float joint = joints[i / 4][i % 4], weight = weights[i / 4][i % 4];
            if (weight == 0) continue;
            if (!(joint >= 0 && joint < worldFromBindPose.size()))
                throw Error(where, "uses a joint that its skin lacks");
            blends[i / 4] += worldFromBindPose[static_cast<std::size_t>(joint)] * weight;
        }
    }
    for (std::size_t i = 0; i < blends.size(); ++i) {
        const float totalWeight = blends[i][3][3];
        if (totalWeight == 0) continue;
        const glm::mat3 linear(blends[i] / totalWeight);
        mesh.positions[i] = blends[i] * glm::vec4(mesh.positions[i], 1) / totalWeight;
        if (!mesh.normals.empty()) mesh.normals[i] = mesh.normals[i] * glm::inverse(linear);
        if (!mesh.tangents.empty()) mesh.tangents[i] = {linear * glm::vec3(mesh.tangents[i]), mesh.tangents[i].w};
    }
}

// Quantised frames are not of unit length, and exporters leave zeros or NaN on degenerate faces.
void repairFrames(Mesh& mesh) {
    if (mesh.normals.empty()) {
        mesh.tangents.clear();
        makeFlatNormals(mesh);
    }
    Mesh smooth;
    for (std::size_t i = 0; i < mesh.normals.size(); ++i) {
        glm::vec3& normal = mesh.normals[i];
        normal = normalizeOr(normal, glm::vec3(0));
        if (normal == glm::vec3(0)) {
            if (smooth.normals.empty()) makeSmoothNormals(smooth = mesh);
            normal = smooth.normals[i];
        }
        if (mesh.tangents.empty()) continue;
        glm::vec4& tangent = mesh.tangents[i];
        tangent = glm::vec4(normalizeOr(tangent, frameAround(normal)[0]), tangent.w < 0 ? -1 : 1);
    }
}

}  // namespace

Mesh readPrimitive(const GltfFile& file, int meshIndex, const tinygltf::Primitive& primitive,
                   const PrimitiveOptions& options) {
    if (primitive.mode < TINYGLTF_MODE_TRIANGLES || primitive.mode > TINYGLTF_MODE_TRIANGLE_FAN) return {};
    const std::string where = file.where("meshes", meshIndex);
    const Attributes& attributes = primitive.attributes;
    Mesh mesh;
    mesh.name = file->meshes[meshIndex].name;
    mesh.positions = readAttribute<glm::vec3>(file, attributes, "POSITION", mesh);
    if (mesh.positions.empty()) return {};

    const auto readUvs = [&](int set) {
        return readAttribute<glm::vec2>(file, attributes, fmt::format("TEXCOORD_{}", set), mesh);
    };
    mesh.normals = readAttribute<glm::vec3>(file, attributes, "NORMAL", mesh);
    mesh.tangents = readAttribute<glm::vec4>(file, attributes, "TANGENT", mesh);
    mesh.colors = readAttribute<glm::vec4>(file, attributes, "COLOR_0", mesh);
    mesh.uvs = {readUvs(0), readUvs(options.secondUvs)};
    mesh.lightmapUvs = readUvs(options.lightmapUvs);

    if (primitive.indices != -1) {
        mesh.indices = readIndices(file, primitive.indices, mesh.positions.size());
    } else {
        mesh.indices.resize(mesh.positions.size());
        std::iota(mesh.indices.begin(), mesh.indices.end(), 0U);
    }
    mesh.indices = triangleList(std::move(mesh.indices), primitive.mode);

    applyMorphs(file, primitive, options.morphWeights, mesh);
    if (!options.worldFromBindPose.empty()) applySkin(file, attributes, options.worldFromBindPose, where, mesh);
    if (!allFinite(mesh.positions) || !allFinite(mesh.uvs[0]) || !allFinite(mesh.uvs[1]) ||
        !allFinite(mesh.lightmapUvs) || !allFinite(mesh.colors)) {
        throw Error(where, "has a position, UV or colour that is not a finite number");
    }
    repairFrames(mesh);
    return mesh;
}

glm::dmat4 localTransformOf(const GltfFile& file, int nodeIndex) {
    const tinygltf::Node& node = file.at(file->nodes, nodeIndex, "nodes");
    const auto has = [&](const std::vector<double>& numbers, std::size_t size, const char* key) {
        if (numbers.empty() || numbers.size() == size) return !numbers.empty();
        throw Error(file.where("nodes", nodeIndex), fmt::format("its {} must have {} numbers", key, size));
    };
    if (has(node.matrix, 16, "matrix")) return glm::make_mat4(node.matrix.data());
    glm::dmat4 transform(1);
    if (has(node.translation, 3, "translation"))
        transform = glm::translate(transform, glm::make_vec3(node.translation.data()));
    if (has(node.rotation, 4, "rotation")) {
        const std::vector<double>& xyzw = node.rotation;
        transform *= glm::mat4_cast(glm::normalize(glm::dquat(xyzw[3], xyzw[0], xyzw[1], xyzw[2])));
    }
    return has(node.scale, 3, "scale") ? glm::scale(transform, glm::make_vec3(node.scale.data())) : transform;
}

}  // namespace sconce
