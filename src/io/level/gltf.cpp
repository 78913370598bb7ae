#include "io/level/gltf.hpp"

#include <tuple>

#include <fmt/core.h>
#include <glm/trigonometric.hpp>

#include "core/math.hpp"
#include "io/level/gltf_accessor.hpp"
#include "io/level/gltf_material.hpp"
#include "io/level/gltf_mesh.hpp"
#include "io/level/json_node.hpp"

namespace sconce {
namespace {

/// The nodes below `roots`, parents first. Throws where they do not form trees.
std::vector<int> walkNodes(const GltfFile& file, const std::vector<int>& roots) {
    std::vector<int> order;
    std::vector<bool> seen(file->nodes.size());
    std::vector<int> pending(roots.rbegin(), roots.rend());
    while (!pending.empty()) {
        const int index = pending.back();
        pending.pop_back();
        const std::vector<int>& children = file.at(file->nodes, index, "nodes").children;
        if (seen[index]) throw Error(file.where("nodes", index), "has two parents, or is its own ancestor");
        seen[index] = true;
        order.push_back(index);
        pending.insert(pending.end(), children.rbegin(), children.rend());
    }
    return order;
}

std::vector<int> parentlessNodes(const GltfFile& file) {
    std::vector<bool> isChild(file->nodes.size());
    for (const tinygltf::Node& node : file->nodes) {
        for (const int child : node.children) {
            file.at(file->nodes, child, "nodes");
            isChild[child] = true;
        }
    }
    std::vector<int> roots;
    for (std::size_t i = 0; i < isChild.size(); ++i) {
        if (!isChild[i]) roots.push_back(static_cast<int>(i));
    }
    return roots;
}

// For every node, since a skin's joints may lie outside the scene that is shown.
std::vector<glm::mat4> worldTransforms(const GltfFile& file) {
    std::vector<glm::dmat4> transforms(file->nodes.size(), glm::dmat4(1));
    for (const int index : walkNodes(file, parentlessNodes(file))) {
        transforms[index] *= localTransformOf(file, index);
        for (const int child : file->nodes[index].children) transforms[child] = transforms[index];
    }
    return {transforms.begin(), transforms.end()};
}

Light readPunctualLight(const GltfFile& file, int index, const glm::mat4& worldFromLight) {
    const tinygltf::Light& source = file.at(file->lights, index, "lights");
    const auto notNegative = [](double value) { return static_cast<float>(glm::clamp(value, 0.0, kNotNegative.most)); };
    Light light{.name = source.name,
                .intensity = notNegative(source.intensity),
                .position = worldFromLight[3],
                .direction = normalizeOr(-worldFromLight[2], {0, 0, -1}),
                .range = notNegative(source.range)};
    if (source.color.size() == 3)
        light.color = {notNegative(source.color[0]), notNegative(source.color[1]), notNegative(source.color[2])};
    if (source.type == "directional") {
        light.type = LightType::Directional;
    } else if (source.type == "spot") {
        light.type = LightType::Spot;
        light.outerCone = glm::min(glm::degrees(notNegative(source.spot.outerConeAngle)), 90.0f);
        light.innerCone = glm::min(glm::degrees(notNegative(source.spot.innerConeAngle)), light.outerCone);
    } else if (source.type != "point") {
        throw Error(file.where("lights", index), "its type must be directional, point or spot");
    }
    return light;
}

std::optional<Camera> readPerspectiveCamera(const GltfFile& file, int index, const glm::mat4& worldFromCamera) {
    const tinygltf::Camera& source = file.at(file->cameras, index, "cameras");
    const double fov = glm::degrees(source.perspective.yfov);
    if (source.type != "perspective" || fov < 0.01 || fov > 179) return std::nullopt;
    const glm::vec3 position = worldFromCamera[3];
    // Far from the origin, a step of one metre would round to another direction.
    const float reach = glm::max(glm::length(position), 1.0f);
    return Camera{.position = position,
                  .lookAt = position + normalizeOr(-worldFromCamera[2], {0, 0, -1}) * reach,
                  .up = normalizeOr(worldFromCamera[1], {0, 1, 0}),
                  .fov = static_cast<float>(fov)};
}

class GltfSceneReader {
public:
    GltfSceneReader(const GltfFile& file, const WarningSink& warn)
        : file_(file),
          warn_(warn),
          textures_(model_.scene, warn),
          materialReader_(file, textures_),
          worldFromNode_(worldTransforms(file)) {}

    Model read() && {
        const int shown = std::max(file_->defaultScene, 0);
        const auto roots =
            file_->scenes.empty() ? parentlessNodes(file_) : file_.at(file_->scenes, shown, "scenes").nodes;
        for (const int index : walkNodes(file_, roots)) addNode(index);
        textures_.decodeAll();
        return std::move(model_);
    }

private:
    struct UsedMaterial {
        int index;
        int secondUvs;
    };

    void addNode(int index) {
        const tinygltf::Node& node = file_->nodes[index];
        const glm::mat4& transform = worldFromNode_[index];
        if (transform * 0.0f != glm::mat4(0)) throw Error(file_.where("nodes", index), "its transform is not finite");
        if (node.mesh != -1) addInstances(index);
        if (node.camera != -1 && !model_.camera) model_.camera = readPerspectiveCamera(file_, node.camera, transform);
        JsonDocument extensions(node.extensions_json_string, file_.where("nodes", index));
        if (const JsonNode light = extensions.root()["KHR_lights_punctual"]) {
            model_.scene.lights.push_back(readPunctualLight(file_, light["light"].integer(0), transform));
        }
    }

    void addInstances(int nodeIndex) {
        const tinygltf::Node& node = file_->nodes[nodeIndex];
        const auto [entry, added] = parts_.try_emplace({node.mesh, node.skin, node.weights});
        if (added) entry->second = readParts(node);
        for (Instance instance : entry->second) {
            instance.name = node.name.empty() ? model_.scene.meshes[instance.mesh].name : node.name;
            // The joints alone place a skinned mesh: glTF has its node's transform ignored.
            if (node.skin == -1) instance.worldFromObject = worldFromNode_[nodeIndex];
            model_.scene.instances.push_back(std::move(instance));
        }
    }

    std::vector<Instance> readParts(const tinygltf::Node& node) {
        const tinygltf::Mesh& source = file_.at(file_->meshes, node.mesh, "meshes");
        const std::vector<glm::mat4> pose = node.skin == -1 ? std::vector<glm::mat4>() : restPose(node.skin);
        std::vector<Instance> parts;
        for (const tinygltf::Primitive& primitive : source.primitives) {
            const UsedMaterial material = use(primitive.material);
            Mesh mesh = readPrimitive(file_, node.mesh, primitive,
                                      {.secondUvs = material.secondUvs,
                                       .morphWeights = node.weights.empty() ? source.weights : node.weights,
                                       .worldFromBindPose = pose});
            if (mesh.indices.empty()) continue;
            if (mesh.name.empty()) mesh.name = node.name.empty() ? fmt::format("mesh {}", node.mesh) : node.name;
            parts.push_back({.mesh = static_cast<int>(model_.scene.meshes.size()), .material = material.index});
            model_.scene.meshes.push_back(std::move(mesh));
        }
        if (parts.size() < source.primitives.size()) {
            warn_(file_.where("meshes", node.mesh) +
                  ": a part that has no triangles, such as lines or points, is left out");
        }
        return parts;
    }

    std::vector<glm::mat4> restPose(int skinIndex) const {
        const tinygltf::Skin& skin = file_.at(file_->skins, skinIndex, "skins");
        std::vector<glm::mat4> pose(skin.joints.size(), glm::mat4(1));
        if (skin.inverseBindMatrices != -1) pose = readAccessor<glm::mat4>(file_, skin.inverseBindMatrices);
        if (pose.size() < skin.joints.size()) throw Error(file_.where("skins", skinIndex), "has too few bind matrices");
        pose.resize(skin.joints.size());
        for (std::size_t i = 0; i < pose.size(); ++i)
            pose[i] = file_.at(worldFromNode_, skin.joints[i], "nodes") * pose[i];
        return pose;
    }

    UsedMaterial use(int materialIndex) {
        const auto [entry, added] = materials_.try_emplace(materialIndex);
        if (added) {
            GltfMaterial read = materialReader_.read(materialIndex);
            entry->second = {static_cast<int>(model_.scene.materials.size()), read.secondUvs};
            model_.scene.materials.push_back(std::move(read.material));
        }
        return entry->second;
    }

    const GltfFile& file_;
    const WarningSink& warn_;
    Model model_;
    TextureLoader textures_;
    GltfMaterialReader materialReader_;
    std::vector<glm::mat4> worldFromNode_;
    std::map<int, UsedMaterial> materials_;
    std::map<std::tuple<int, int, std::vector<double>>, std::vector<Instance>> parts_;  ///< By mesh, skin and weights.
};

}  // namespace

Model readGltf(const std::filesystem::path& path, const WarningSink& warn) {
    const GltfFile file(path, warn);
    return GltfSceneReader(file, warn).read();
}

}  // namespace sconce
