#include "formats/gltf/gltf.hpp"

#include <tuple>

#include <fmt/core.h>
#include <glm/trigonometric.hpp>

#include "assets/animation/rest_pose.hpp"
#include "core/math.hpp"
#include "formats/gltf/blender_light.hpp"
#include "formats/gltf/gltf_instancing.hpp"
#include "formats/gltf/gltf_marks.hpp"
#include "formats/gltf/gltf_material.hpp"
#include "formats/gltf/gltf_mesh.hpp"
#include "formats/gltf/gltf_rig.hpp"
#include "formats/json/json_node.hpp"
#include "formats/model/unique_names.hpp"
#include "scene/validation/checks.hpp"

namespace sconce {
namespace {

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
          marks_(file, model_, warn) {}

    Model read() && {
        model_.units = lightUnitsOf(file_);
        readNodes();
        readClips();
        const int shown = std::max(file_->defaultScene, 0);
        const auto roots =
            file_->scenes.empty() ? parentlessNodes(file_) : file_.at(file_->scenes, shown, "scenes").nodes;
        for (const int index : walkNodes(file_, roots)) addNode(index);
        marks_.finish();
        textures_.decodeAll(file_.name());
        return std::move(model_);
    }

private:
    struct UsedMaterial {
        int index;
        std::array<int, 2> uvSets;
    };

    struct Surface {
        Prefab::Part part;
        int restMesh;  ///< For where it is placed as static.
    };

    // All of them, since a skin's joints may lie outside the scene that is shown.
    void readNodes() {
        std::vector<int> parents(file_->nodes.size(), -1);
        std::vector<glm::dmat4> exact;
        numbers_ = parents;
        for (const int index : walkNodes(file_, parentlessNodes(file_))) {
            const int parent = parents[index];
            numbers_[index] = static_cast<int>(exact.size());
            for (const int child : file_->nodes[index].children) parents[child] = numbers_[index];
            exact.push_back((parent < 0 ? glm::dmat4(1) : exact[parent]) * localTransformOf(file_, index));
            modelFromNode_.emplace_back(exact.back());
            if (!isFinite(modelFromNode_.back()))
                throw Error(file_.where("nodes", index), "its transform is not finite");
            model_.rig.nodes.push_back({file_->nodes[index].name, parent, localPoseOf(file_, index)});
        }
    }

    void readClips() {
        UniqueNames names;
        bool morphs = false;
        for (int index = 0; index < static_cast<int>(file_->animations.size()); ++index) {
            for (const auto& channel : file_->animations[index].channels) morphs |= channel.target_path == "weights";
            Clip clip = readClip(file_, index, numbers_);
            if (clip.channels.empty()) continue;
            clip.name = names.take(clip.name.empty() ? "clip" : clip.name);
            model_.rig.clips.push_back(std::move(clip));
        }
        if (morphs) warn_(file_.name() + ": morph targets are not animated, and keep their default weights");
    }

    void addNode(int index) {
        const tinygltf::Node& node = file_->nodes[index];
        if (numbers_[index] < 0) throw Error(file_.where("nodes", index), "is below a node that is its own ancestor");
        const glm::mat4& transform = modelFromNode_[numbers_[index]];
        marks_.readNode(index, transform);
        if (node.mesh != -1) addParts(index);
        if (node.camera != -1 && !model_.camera) model_.camera = readPerspectiveCamera(file_, node.camera, transform);
        JsonDocument extensions(node.extensions_json_string, file_.where("nodes", index));
        if (const JsonNode lamp = extensions.root()["KHR_lights_punctual"]) {
            const int source = lamp["light"].integer(0);
            Light& light = model_.scene.lights.emplace_back(readPunctualLight(file_, source, transform));
            if (light.type == LightType::Spot) matchBlenderFade(file_, light);
            marks_.markLight(index, source, light);
        }
    }

    void addParts(int nodeIndex) {
        const tinygltf::Node& node = file_->nodes[nodeIndex];
        const auto [entry, added] = surfaces_.try_emplace({node.mesh, node.skin, node.weights});
        if (added) entry->second = readSurfaces(node);
        const std::vector<glm::mat4> copies = readCopies(file_, nodeIndex);
        for (Surface surface : entry->second) {
            // The joints alone place a skinned mesh: glTF has its node's transform ignored.
            if (surface.part.skin >= 0) {
                addPart(surface, nodeIndex);
                continue;
            }
            surface.part.node = numbers_[nodeIndex];
            for (const glm::mat4& nodeFromMesh : copies) {
                surface.part.nodeFromMesh = nodeFromMesh;
                addPart(surface, nodeIndex);
            }
        }
    }

    void addPart(const Surface& surface, int nodeIndex) {
        const std::string& name = file_->nodes[nodeIndex].name;
        model_.rig.parts.push_back(surface.part);
        model_.scene.instances.push_back({.name = name.empty() ? model_.scene.meshes[surface.restMesh].name : name,
                                          .mesh = surface.restMesh,
                                          .material = surface.part.material,
                                          .worldFromObject = prefabFromMesh(surface.part, modelFromNode_)});
        marks_.markLastPart(nodeIndex);
    }

    std::vector<Surface> readSurfaces(const tinygltf::Node& node) {
        const tinygltf::Mesh& source = file_.at(file_->meshes, node.mesh, "meshes");
        const int skin = node.skin == -1 ? -1 : useSkin(node.skin);
        std::vector<Surface> surfaces;
        for (const tinygltf::Primitive& primitive : source.primitives) {
            const UsedMaterial material = use(primitive.material);
            Mesh mesh = readPrimitive(file_, node.mesh, primitive,
                                      {.uvSets = material.uvSets,
                                       .morphWeights = node.weights.empty() ? source.weights : node.weights,
                                       .jointCount = skin < 0 ? 0 : model_.rig.skins[skin].nodes.size()});
            if (mesh.indices.empty()) continue;
            if (mesh.name.empty()) mesh.name = node.name.empty() ? fmt::format("mesh {}", node.mesh) : node.name;
            surfaces.push_back(addSurface(std::move(mesh), material.index, skin));
        }
        if (surfaces.size() < source.primitives.size()) {
            warn_(file_.where("meshes", node.mesh) +
                  ": a part that has no triangles, such as lines or points, is left out");
        }
        return surfaces;
    }

    Surface addSurface(Mesh mesh, int material, int skin) {
        std::vector<Mesh>& meshes = model_.scene.meshes;
        const Prefab::Part part{
            .mesh = static_cast<int>(meshes.size()), .material = material, .skin = mesh.joints.empty() ? -1 : skin};
        meshes.push_back(std::move(mesh));
        if (part.skin >= 0) meshes.push_back(skinned(meshes.back(), model_.rig.skins[skin], modelFromNode_));
        return {part, static_cast<int>(meshes.size()) - 1};
    }

    int useSkin(int index) {
        const auto [entry, added] = skins_.try_emplace(index, static_cast<int>(model_.rig.skins.size()));
        if (added) model_.rig.skins.push_back(readSkin(file_, index, numbers_));
        return entry->second;
    }

    UsedMaterial use(int materialIndex) {
        const auto [entry, added] = materials_.try_emplace(materialIndex);
        if (added) {
            GltfMaterial read = materialReader_.read(materialIndex);
            entry->second = {static_cast<int>(model_.scene.materials.size()), read.uvSets};
            if (read.hasTooManyUvSets)
                warn_(file_.where("materials", materialIndex) +
                      ": is over the limit of 2 UV sets, so some of its maps are misplaced");
            model_.scene.materials.push_back(std::move(read.material));
        }
        return entry->second;
    }

    const GltfFile& file_;
    const WarningSink& warn_;
    Model model_;
    TextureLoader textures_;
    GltfMaterialReader materialReader_;
    GltfMarks marks_;
    NodeNumbers numbers_;
    std::vector<glm::mat4> modelFromNode_;  ///< For each of the rig's nodes.
    std::map<int, int> skins_;
    std::map<int, UsedMaterial> materials_;
    std::map<std::tuple<int, int, std::vector<double>>, std::vector<Surface>> surfaces_;  ///< By mesh, skin, weights.
};

}  // namespace

Model readGltf(const std::filesystem::path& path, const WarningSink& warn) {
    const GltfFile file(readNamedFile(path), path.parent_path(), warn);
    return GltfSceneReader(file, warn).read();
}

}  // namespace sconce
