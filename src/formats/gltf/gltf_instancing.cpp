#include "formats/gltf/gltf_instancing.hpp"

#include "assets/animation/rest_pose.hpp"
#include "formats/gltf/gltf_accessor.hpp"
#include "formats/json/json_node.hpp"
#include "scene/validation/checks.hpp"

namespace sconce {
namespace {

// The accessor of each attribute, by its name.
std::map<std::string, int> copyAttributesOf(const GltfFile& file, int node) {
    JsonDocument extensions(file->nodes[node].extensions_json_string, file.where("nodes", node));
    const JsonNode listed = extensions.root()["EXT_mesh_gpu_instancing"]["attributes"];
    std::map<std::string, int> accessors;
    for (const std::string& name : listed.keys()) accessors[name] = listed[name].integer(0);
    return accessors;
}

}  // namespace

std::size_t copyCountOf(const GltfFile& file, int node) {
    std::optional<std::size_t> count;
    for (const auto& attribute : copyAttributesOf(file, node)) {
        const std::size_t own = file.at(file->accessors, attribute.second, "accessors").count;
        require(own == count.value_or(own), file.where("nodes", node), "its instances' attributes differ in count");
        count = own;
    }
    return count.value_or(1);
}

std::vector<glm::mat4> readCopies(const GltfFile& file, int node) {
    const std::map<std::string, int> accessors = copyAttributesOf(file, node);
    const std::size_t count = copyCountOf(file, node);
    const auto read = [&](const char* name, auto otherwise) {
        const auto found = accessors.find(name);
        return found == accessors.end() ? std::vector(count, otherwise)
                                        : readAccessor<decltype(otherwise)>(file, found->second);
    };
    const std::vector<glm::vec3> translations = read("TRANSLATION", glm::vec3(0)), scales = read("SCALE", glm::vec3(1));
    const std::vector<glm::vec4> rotations = read("ROTATION", glm::vec4(0, 0, 0, 1));

    std::vector<glm::mat4> copies(count);
    for (std::size_t i = 0; i < count; ++i) {
        const glm::quat rotation(rotations[i].w, glm::vec3(rotations[i]));  // Quantised ones are not of unit length.
        copies[i] = matrixOf({translations[i], glm::normalize(rotation), scales[i]});
    }
    require(allFinite(copies), file.where("nodes", node), "an instance's transform is not finite");
    return copies;
}

}  // namespace sconce
