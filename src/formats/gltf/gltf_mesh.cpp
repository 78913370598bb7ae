#include <numeric>
#include <tuple>
#include <utility>

#include <fmt/core.h>

#include "assets/meshes/morph.hpp"
#include "assets/meshes/weld.hpp"
#include "core/checks.hpp"
#include "formats/common/json_node.hpp"
#include "formats/gltf/gltf_parts.hpp"

namespace sconce {
namespace {

using Attributes = std::map<std::string, int>;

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

// glTF gives targets no names, but exporters agree on where to put them.
void nameTargets(const GltfFile& file, int meshIndex, std::vector<MorphTarget>& targets) {
    JsonDocument extras(file->meshes[meshIndex].extras_json_string, file.where("meshes", meshIndex));
    if (!extras.root().isObject() || !extras.root()["targetNames"].isList()) return;
    const std::vector<JsonNode> names = extras.root()["targetNames"].items();
    for (std::size_t i = 0; i < std::min(names.size(), targets.size()); ++i) {
        if (names[i].isText()) targets[i].name = names[i].text();
    }
}

void readTargets(const GltfFile& file, int meshIndex, const tinygltf::Primitive& primitive, Mesh& mesh) {
    for (const Attributes& attributes : primitive.targets) {
        MorphTarget& target = mesh.targets.emplace_back();
        target.positions = readAttribute<glm::vec3>(file, attributes, "POSITION", mesh);
        require(allFinite(target.positions), file.where("meshes", meshIndex), "has a morph target that is not finite");
        target.normals = readAttribute<glm::vec3>(file, attributes, "NORMAL", mesh);
        for (glm::vec3& offset : target.normals) {
            if (!isFinite(offset)) offset = glm::vec3(0);
        }
    }
    mesh.targets.resize(targetCountOf(file->meshes[meshIndex]));
    nameTargets(file, meshIndex, mesh.targets);
}

struct Influence {
    float joint = 0;
    float weight = 0;
};

// Leaves the four heaviest, with weights that sum to 1. A joint that is listed twice counts with both of its weights.
void keepHeaviest(std::vector<Influence>& influences) {
    std::sort(influences.begin(), influences.end(), [](Influence a, Influence b) { return a.joint < b.joint; });
    for (std::size_t i = 1; i < influences.size(); ++i) {
        if (influences[i].joint == influences[i - 1].joint)
            influences[i].weight += std::exchange(influences[i - 1].weight, 0.0f);
    }
    std::sort(influences.begin(), influences.end(),
              [](Influence a, Influence b) { return std::tie(b.weight, a.joint) < std::tie(a.weight, b.joint); });
    influences.resize(4);
    float sum = 0;
    for (const Influence& influence : influences) sum += influence.weight;
    if (sum == 0 || !std::isfinite(sum)) {
        influences = {{influences[0].joint, 1}, {}, {}, {}};
    } else {
        for (Influence& influence : influences) influence.weight /= sum;
    }
}

void readInfluences(const GltfFile& file, const Attributes& attributes, std::size_t jointCount,
                    const std::string& where, Mesh& mesh) {
    constexpr std::string_view kJoints = "JOINTS_";
    std::vector<std::pair<std::vector<glm::vec4>, std::vector<glm::vec4>>> sets;
    for (const auto& attribute : attributes) {
        const std::string& name = attribute.first;
        if (!name.starts_with(kJoints)) continue;
        auto weights = readAttribute<glm::vec4>(file, attributes, "WEIGHTS_" + name.substr(kJoints.size()), mesh);
        require(allFinite(weights), where, "has a weight that is not a finite number");
        if (!weights.empty())
            sets.emplace_back(readAttribute<glm::vec4>(file, attributes, name, mesh), std::move(weights));
    }
    if (sets.empty()) return;

    const auto limit = static_cast<float>(std::min<std::size_t>(jointCount, 1 << 16));
    std::vector<Influence> influences;
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        influences.clear();
        for (const auto& [joints, weights] : sets) {
            for (int i = 0; i < 4; ++i) {
                const Influence influence{joints[vertex][i], weights[vertex][i]};
                if (influence.weight <= 0) continue;
                require(influence.joint >= 0 && influence.joint < limit, where, "uses a joint that its skin lacks");
                influences.push_back(influence);
            }
        }
        keepHeaviest(influences);
        mesh.joints.emplace_back(influences[0].joint, influences[1].joint, influences[2].joint, influences[3].joint);
        mesh.weights.emplace_back(influences[0].weight, influences[1].weight, influences[2].weight,
                                  influences[3].weight);
    }
}

// Some exporters give every primitive all the vertices of the level.
void keepUsedVertices(Mesh& mesh) {
    std::vector<std::uint32_t> used = mesh.indices;
    std::sort(used.begin(), used.end());
    used.erase(std::unique(used.begin(), used.end()), used.end());
    for (std::uint32_t& index : mesh.indices) index = std::lower_bound(used.begin(), used.end(), index) - used.begin();
    selectVertices(mesh, used);
}

}  // namespace

std::size_t targetCountOf(const tinygltf::Mesh& mesh) {
    std::size_t count = 0;
    for (const tinygltf::Primitive& primitive : mesh.primitives) count = std::max(count, primitive.targets.size());
    return count;
}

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
    mesh.uvs = {readUvs(options.uvSets[0]), readUvs(options.uvSets[1])};
    mesh.lightmapUvs = readUvs(options.lightmapUvs);
    // The script that reads a .blend file numbers the sets as their material uses them.
    if (mesh.lightmapUvs.empty()) mesh.lightmapUvs = readAttribute<glm::vec2>(file, attributes, "_SECOND_UV_MAP", mesh);

    if (primitive.indices != -1) {
        mesh.indices = readIndices(file, primitive.indices, mesh.positions.size());
    } else {
        mesh.indices.resize(mesh.positions.size());
        std::iota(mesh.indices.begin(), mesh.indices.end(), 0U);
    }
    mesh.indices = triangleList(std::move(mesh.indices), primitive.mode);

    if (!primitive.targets.empty()) readTargets(file, meshIndex, primitive, mesh);
    if (options.jointCount > 0) readInfluences(file, attributes, options.jointCount, where, mesh);
    if (!allFinite(mesh.positions) || !allFinite(mesh.uvs[0]) || !allFinite(mesh.uvs[1]) ||
        !allFinite(mesh.lightmapUvs) || !allFinite(mesh.colors)) {
        throw Error(where, "has a position, UV or colour that is not a finite number");
    }
    if (mesh.indices.size() < mesh.positions.size()) keepUsedVertices(mesh);
    if (mesh.normals.empty() && !mesh.targets.empty()) makeFlatMorphNormals(mesh);
    repairFrames(mesh);  // Exporters leave zeros or NaN on degenerate faces.
    return mesh;
}

}  // namespace sconce
