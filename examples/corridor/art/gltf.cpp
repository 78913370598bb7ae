#include <nlohmann/json.hpp>

#include "character.hpp"
#include "workshop/files.hpp"

namespace corridor {
namespace {

using Json = nlohmann::json;

constexpr int kUnsignedShort = 5123, kUnsignedInt = 5125, kFloat = 5126;

Json listOf(const glm::vec3& vector) {
    return {vector.x, vector.y, vector.z};
}

struct GltfFile {
    Json json{{"asset", {{"version", "2.0"}}}};
    std::string buffer;

    /// Returns the index of their accessor.
    template <class Element>
    std::size_t add(const std::vector<Element>& values, const char* type, int component = kFloat) {
        const std::size_t bytes = values.size() * sizeof(Element), index = json["accessors"].size();
        json["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", bytes}});
        json["accessors"].push_back(
            {{"bufferView", index}, {"componentType", component}, {"type", type}, {"count", values.size()}});
        buffer.append(reinterpret_cast<const char*>(values.data()), bytes);
        return index;
    }

    void addPrimitive(const sconce::Mesh& mesh, const glm::vec3& emission) {
        const sconce::Bounds bounds = sconce::boundsOf(mesh);
        Json attributes{{"POSITION", add(mesh.positions, "VEC3")}};
        json["accessors"].back().update({{"min", listOf(bounds.min)}, {"max", listOf(bounds.max)}});
        attributes["NORMAL"] = add(mesh.normals, "VEC3");
        attributes["COLOR_0"] = add(mesh.colors, "VEC4");
        attributes["JOINTS_0"] = add(mesh.joints, "VEC4", kUnsignedShort);
        attributes["WEIGHTS_0"] = add(mesh.weights, "VEC4");
        const std::size_t indices = add(mesh.indices, "SCALAR", kUnsignedInt), material = json["materials"].size();
        json["materials"].push_back({{"pbrMetallicRoughness", {{"metallicFactor", 0}, {"roughnessFactor", 0.65}}},
                                     {"emissiveFactor", listOf(emission)}});
        json["meshes"][0]["primitives"].push_back(
            {{"attributes", attributes}, {"indices", indices}, {"material", material}});
    }

    void addSkeleton(const std::vector<sconce::Node>& nodes) {
        std::vector<glm::mat4> nodeFromMesh;
        for (const sconce::Node& node : nodes) {
            const std::size_t index = nodeFromMesh.size();
            json["nodes"].push_back({{"name", node.name}, {"translation", listOf(node.rest.translation)}});
            if (node.parent >= 0) json["nodes"][node.parent]["children"].push_back(index);
            json["skins"][0]["joints"].push_back(index);
            nodeFromMesh.push_back(workshop::at(-node.rest.translation) *
                                   (node.parent < 0 ? glm::mat4(1) : nodeFromMesh[node.parent]));
        }
        json["skins"][0]["inverseBindMatrices"] = add(nodeFromMesh, "MAT4");
        json["nodes"].push_back({{"mesh", 0}, {"skin", 0}});
        json["scenes"][0]["nodes"] = {0, nodes.size()};
    }

    void addClip(const sconce::Clip& clip) {
        Json animation{{"name", clip.name}};
        for (const sconce::Channel& channel : clip.channels) {
            const bool turns = channel.property == sconce::Channel::Property::Rotation;
            const std::size_t input = add(channel.times, "SCALAR");
            json["accessors"].back().update({{"min", {channel.times.front()}}, {"max", {channel.times.back()}}});
            const std::vector<glm::vec3> moves(channel.values.begin(), channel.values.end());
            const std::size_t output = turns ? add(channel.values, "VEC4") : add(moves, "VEC3");
            const Json target{{"node", channel.node}, {"path", turns ? "rotation" : "translation"}};
            animation["channels"].push_back({{"sampler", animation["samplers"].size()}, {"target", target}});
            animation["samplers"].push_back({{"input", input}, {"output", output}});
        }
        json["animations"].push_back(animation);
    }
};

}  // namespace

void writeGltf(const Character& character, const std::filesystem::path& path) {
    GltfFile file;
    file.addPrimitive(character.body, glm::vec3(0));
    file.addPrimitive(character.eyes, {1, 0.75f, 0.15f});
    file.addSkeleton(character.nodes);
    for (const sconce::Clip& clip : character.clips) file.addClip(clip);
    const std::filesystem::path bin = std::filesystem::path(path).replace_extension(".bin");
    file.json["buffers"].push_back({{"uri", bin.filename().string()}, {"byteLength", file.buffer.size()}});
    workshop::writeFile(bin, [&](std::ostream& out) { out << file.buffer; });
    workshop::writeFile(path, [&](std::ostream& out) { out << file.json; });
}

}  // namespace corridor
