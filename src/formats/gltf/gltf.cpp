#include "formats/gltf/gltf.hpp"

#include <charconv>

#include <fmt/core.h>
#include <glm/trigonometric.hpp>

#include "assets/animation/rest_pose.hpp"
#include "assets/animation/rig.hpp"
#include "core/checks.hpp"
#include "core/containers.hpp"
#include "core/math.hpp"
#include "core/wording.hpp"
#include "formats/gltf/gltf_parts.hpp"
#include "formats/model/textures.hpp"
#include "formats/model/translucency.hpp"
#include "formats/scene_file/node_extras.hpp"

namespace sconce {
namespace {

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
        : file_(file), warn_(warn), textures_(model_.scene, warn, file.decoders().webp), extras_(model_, warn) {}

    Model read(SourceKeeper keeper) && {
        model_.units = lightUnitsOf(file_);
        readNodes();
        readClips();
        const int shown = std::max(file_->defaultScene, 0);
        const auto roots =
            file_->scenes.empty() ? parentlessNodes(file_) : file_.at(file_->scenes, shown, "scenes").nodes;
        hidden_.resize(file_->nodes.size());
        for (const int index : walkNodes(file_, roots)) addNode(index);
        extras_.finish(file_.name());
        textures_.decodeAll(file_.name());
        convertSpecularGlossiness(model_.scene, specularMaterials_, file_.name());
        settleTranslucency();
        if (keeper != nullptr) model_.source = keeper(file_, outline_, model_, warn_);
        return std::move(model_);
    }

private:
    using PartsByPrimitive = std::map<int, Prefab::Part>;

    struct UsedMaterial {
        int index;
        std::array<int, 2> uvSets;
        Map translucencyMap, translucentColorMap;
    };

    // All of them, since a skin's joints may lie outside the scene that is shown.
    void readNodes() {
        std::vector<int> parents(file_->nodes.size(), -1);
        std::vector<glm::dmat4> exact;
        numbers_ = parents;
        for (const int index : walkNodes(file_, parentlessNodes(file_))) {
            const int parent = parents[index];
            numbers_[index] = addTo(outline_.nodes, index);
            for (const int child : file_->nodes[index].children) parents[child] = numbers_[index];
            exact.push_back((parent < 0 ? glm::dmat4(1) : exact[parent]) * localTransformOf(file_, index));
            modelFromNode_.emplace_back(exact.back());
            require(isFinite(modelFromNode_.back()), file_.where("nodes", index), "its transform is not finite");
            model_.rig.nodes.push_back(
                {file_->nodes[index].name, parent, localPoseOf(file_, index), startingWeightsOf(file_, index)});
        }
    }

    void readClips() {
        UniqueNames names;
        bool points = false;
        for (int index = 0; index < countOf(file_->animations); ++index) {
            for (const auto& channel : file_->animations[index].channels) points |= channel.target_path == "pointer";
            Clip clip = readClip(file_, index, numbers_);
            if (clip.channels.empty()) continue;
            clip.name = names.take(clip.name.empty() ? "clip" : clip.name);
            outline_.clips[clip.name] = index;
            model_.rig.clips.push_back(std::move(clip));
        }
        if (points)
            warn_(file_.name() +
                  ": its clips animate more than transforms and morph weights, and only those are played");
    }

    void addNode(int index) {
        const tinygltf::Node& node = file_->nodes[index];
        if (numbers_[index] < 0) throw Error(file_.where("nodes", index), "is below a node that is its own ancestor");
        const glm::mat4& transform = modelFromNode_[numbers_[index]];
        extras_.readNode(numbers_[index],
                         {node.extras_json_string, file_.where("nodes", index) + " " + inQuotes(node.name)}, transform);
        if (node.camera != -1) addCamera(node, transform);
        JsonDocument extensions(node.extensions_json_string, file_.where("nodes", index));
        bool visible = true;
        extensions.root()["KHR_node_visibility"]["visible"].read(visible);
        if (!visible || hidden_[index]) {
            for (const int child : node.children) hidden_[child] = true;
            return;
        }
        if (node.mesh != -1) addParts(index);
        if (const JsonNode lamp = extensions.root()["KHR_lights_punctual"]) {
            const int source = lamp["light"].integer(0);
            Light& light = model_.scene.lights.emplace_back(readPunctualLight(file_, source, transform));
            extras_.markLight(numbers_[index],
                              {file_->lights[source].extras_json_string, file_.where("lights", source)}, light);
        }
    }

    void addCamera(const tinygltf::Node& node, const glm::mat4& transform) {
        const std::optional<Camera> camera = readPerspectiveCamera(file_, node.camera, transform);
        if (!camera) return;
        if (!model_.camera) model_.camera = camera;
        model_.scene.viewpoints.push_back({node.name.empty() ? file_->cameras[node.camera].name : node.name, *camera});
    }

    void addParts(int nodeIndex) {
        const tinygltf::Node& node = file_->nodes[nodeIndex];
        const auto& parts = memoized(parts_, {node.mesh, node.skin}, [&] { return readParts(node); });
        const std::vector<glm::mat4> copies = readCopies(file_, nodeIndex);
        for (auto [primitive, part] : parts) {
            if (!model_.scene.meshes[part.mesh].targets.empty()) part.morphNode = numbers_[nodeIndex];
            const int restMesh = restMeshOf(part);
            // The joints alone place a skinned mesh: glTF has its node's transform ignored.
            if (part.skin >= 0) {
                addPart(part, restMesh, {nodeIndex, primitive});
                continue;
            }
            part.node = numbers_[nodeIndex];
            for (int copy = 0; copy < countOf(copies); ++copy) {
                part.nodeFromMesh = copies[copy];
                addPart(part, restMesh, {nodeIndex, primitive, copy});
            }
        }
    }

    void addPart(const Prefab::Part& part, int restMesh, const GltfOutline::Part& place) {
        const std::string& name = file_->nodes[place.node].name;
        outline_.parts.push_back(place);
        model_.rig.parts.push_back(part);
        model_.scene.instances.push_back({.name = name.empty() ? model_.scene.meshes[restMesh].name : name,
                                          .mesh = restMesh,
                                          .material = part.material,
                                          .worldFromObject = prefabFromMesh(part, modelFromNode_)});
        extras_.markLastPart(numbers_[place.node]);
    }

    PartsByPrimitive readParts(const tinygltf::Node& node) {
        const tinygltf::Mesh& source = file_.at(file_->meshes, node.mesh, "meshes");
        const int skin = node.skin == -1 ? -1 : useSkin(node.skin);
        PartsByPrimitive parts;
        for (int index = 0; index < countOf(source.primitives); ++index) {
            const tinygltf::Primitive& primitive = source.primitives[index];
            const UsedMaterial material = useMaterial(primitive.material);
            Mesh mesh = readPrimitive(file_, node.mesh, primitive,
                                      {.uvSets = material.uvSets,
                                       .lightmapUvs = material.uvSets[1] == 1 ? -1 : 1,
                                       .jointCount = skin < 0 ? 0 : model_.rig.skins[skin].nodes.size()});
            if (mesh.indices.empty()) continue;
            if (mesh.name.empty()) mesh.name = node.name.empty() ? fmt::format("mesh {}", node.mesh) : node.name;
            parts[index] = {.material = material.index, .skin = mesh.joints.empty() ? -1 : skin};
            parts[index].mesh = addTo(model_.scene.meshes, std::move(mesh));
        }
        if (parts.size() < source.primitives.size()) {
            warn_(file_.where("meshes", node.mesh) +
                  ": a part that has no triangles, such as lines or points, is left out");
        }
        return parts;
    }

    // For where the part is placed as static.
    int restMeshOf(const Prefab::Part& part) {
        if (!bends(part)) return part.mesh;
        std::vector<Mesh>& meshes = model_.scene.meshes;
        const std::vector<float> weights =
            part.morphNode < 0 ? std::vector<float>() : model_.rig.nodes[part.morphNode].weights;
        return memoized(restMeshes_, {part.mesh, weights}, [&] {
            return addTo(meshes, restingMesh(meshes[part.mesh], part, model_.rig, modelFromNode_));
        });
    }

    // Skins, materials and images are read as they are needed, so that an image that nothing shows is never decoded.
    int useSkin(int index) {
        return memoized(skins_, index, [&] { return addTo(model_.rig.skins, readSkin(file_, index, numbers_)); });
    }

    UsedMaterial useMaterial(int index) {
        return memoized(materials_, index, [&] {
            GltfMaterial read = readGltfMaterial(file_, index, [this](int image) { return useImage(image); });
            if (read.hasTooManyUvSets)
                warn_(file_.where("materials", index) +
                      ": is over the limit of 2 UV sets, so some of its maps are misplaced");
            if (read.isSpecularGlossiness) specularMaterials_.push_back(countOf(model_.scene.materials));
            return UsedMaterial{addTo(model_.scene.materials, std::move(read.material)), read.uvSets,
                                read.translucencyMap, read.translucentColorMap};
        });
    }

    void settleTranslucency() {
        Scene& scene = model_.scene;
        for (const auto& [own, used] : materials_) {
            Material& material = scene.materials[used.index];
            applyTranslucencyMaps(material, used.translucencyMap, used.translucentColorMap, scene.textures);
            frostRoughGlass(material, scene.textures);
        }
    }

    int useImage(int index) {
        return memoized(images_, index, [&] {
            const tinygltf::Image& image = file_.at(file_->images, index, "images");
            const std::string where = file_.where("images", index);
            if (!image.uri.empty()) return textures_.addFile(file_.folder().value(), decodeUri(image.uri), where);
            const ByteSpan bytes = file_.embeddedImage(index);
            return textures_.add({.name = image.name, .file = {bytes.begin(), bytes.end()}}, where);
        });
    }

    const GltfFile& file_;
    const WarningSink& warn_;
    Model model_;
    GltfOutline outline_;
    TextureLoader textures_;
    NodeExtras extras_;
    NodeNumbers numbers_;
    std::vector<glm::mat4> modelFromNode_;  ///< For each of the rig's nodes.
    std::map<int, int> skins_, images_;
    std::map<int, UsedMaterial> materials_;
    std::vector<int> specularMaterials_;
    std::vector<bool> hidden_;                               ///< For each of the file's nodes, whether one above it is.
    std::map<std::pair<int, int>, PartsByPrimitive> parts_;  ///< By the file's mesh and skin.
    std::map<std::pair<int, std::vector<float>>, int> restMeshes_;  ///< By the model's mesh, and its weights.
};

}  // namespace

std::string decodeUri(std::string_view uri) {
    std::string text;
    for (std::size_t i = 0; i < uri.size(); ++i) {
        const char* digits = uri.data() + i + 1;
        unsigned code = 0;
        const bool escaped =
            uri[i] == '%' && i + 2 < uri.size() && std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
        text += escaped ? static_cast<char>(code) : uri[i];
        if (escaped) i += 2;
    }
    return text;
}

Model readGltf(const std::filesystem::path& path, const WarningSink& warn, const Decoders& decoders,
               SourceKeeper keeper) {
    const GltfFile file({readFile(path), utf8Of(path)}, path.parent_path(), warn, decoders);
    return GltfSceneReader(file, warn).read(keeper);
}

}  // namespace sconce
