#include <span>
#include <utility>

#include <assimp/Importer.hpp>
#include <assimp/config.h>
#include <glm/gtc/matrix_transform.hpp>

#include "assets/animation/rest_pose.hpp"
#include "core/checks.hpp"
#include "core/containers.hpp"
#include "core/math.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "formats/common/files.hpp"
#include "formats/import/assimp/assimp.hpp"
#include "formats/import/assimp/parts.hpp"
#include "formats/model/blender_spot.hpp"
#include "formats/model/placer.hpp"
#include "formats/scene_file/node_extras.hpp"

namespace sconce {
namespace {

// A node of a program that has Z up keeps those axes, while custom properties mean the axes that glTF would give it.
glm::mat4 withYUp(const glm::mat4& modelFromNode) {
    if (std::abs(modelFromNode[2].y) <= std::abs(modelFromNode[1].y)) return modelFromNode;
    return {modelFromNode[0], modelFromNode[2], -modelFromNode[1], modelFromNode[3]};
}

class AssimpSceneReader {
public:
    AssimpSceneReader(const aiScene& source, const PreparedFile& file, const WarningSink& warn)
        : source_(source), file_(file), warn_(warn), extras_(model_, warn), scaled_(nodesScaledByClips(source)) {}

    Model read() && {
        readMeshes();
        addNode(*source_.mRootNode, -1);
        model_.rig.clips = readClips(source_, nodes_, model_.rig, file_);
        for (const auto& [source, node] : walk_) addParts(*source, node);
        const Bounds bounds = boundsOf(model_.scene);
        for (const auto& entry : walk_) addLampAndCamera(entry.second, bounds);
        extras_.finish(file_.where);
        if (file_.fromBlender())
            model_.units = model_.scene.lights.empty() ? LightUnits::BlenderWithoutLamps : LightUnits::BlenderWatts;
        return std::move(model_);
    }

private:
    void readMeshes() {
        finishes_ = readFinishes(source_, file_, model_.scene, warn_);
        model_.scene.meshes.resize(source_.mNumMeshes);
        bones_.resize(source_.mNumMeshes);
        runJobs(source_.mNumMeshes, [&](std::size_t i) {
            SkinnedMesh read = readMesh(*source_.mMeshes[i], finishes_[i], file_);
            model_.scene.meshes[i] = std::move(read.mesh);
            bones_[i] = std::move(read.bones);
        });
    }

    Extras extrasOf(const std::string& json, const std::string& name) const {
        return {json, json.empty() ? "" : file_.where + ": " + inQuotes(name)};
    }

    int addRigNode(Node node, const glm::dmat4& parentFromNode, const std::string& extras = {}) {
        exact_.push_back(node.parent < 0 ? parentFromNode : exact_[node.parent] * parentFromNode);
        modelFromNode_.emplace_back(exact_.back());
        const bool finite = isFinite(modelFromNode_.back()) && isFinite(matrixOf(node.rest));
        if (!finite) file_.fail("is damaged: the transform of " + inQuotes(node.name) + " is not finite");
        const int index = addTo(model_.rig.nodes, std::move(node));
        extras_.readNode(index, extrasOf(extras, model_.rig.nodes[index].name), withYUp(modelFromNode_.back()));
        return index;
    }

    // Whether a node needs another between itself and its parent, to take the parent's scale as it should.
    bool needsCarrier(const aiNode& source, const NodeNotes& notes, const glm::vec3& parentScale) const {
        if (notes.inheritance == ScaleInheritance::Whole || source.mParent == source_.mRootNode) return false;
        const bool ignores = notes.inheritance == ScaleInheritance::None;
        const glm::vec3 harmless(ignores ? 1 : parentScale.x);
        return glm::distance(parentScale, harmless) > 1e-4f * glm::length(harmless) ||
               (ignores && scaled_.contains(source.mParent->mName.C_Str()));
    }

    void addNode(const aiNode& source, int parent) {
        const auto found = file_.nodes.find(source.mName.C_Str());
        const NodeNotes& notes = parent >= 0 && found != file_.nodes.end() ? found->second : noNotes_;
        glm::dmat4 local = matrixOf(source.mTransformation);
        if (parent < 0) local = file_.modelFromFile * local;

        NodePose rest = poseOf(local);
        RigNode node{.notes = &notes, .mirrors = glm::sign(notes.pivots ? notes.scale : rest.scale)};
        const glm::vec3 parentScale = parent >= 0 ? model_.rig.nodes[parent].rest.scale : glm::vec3(1);
        const bool carried = needsCarrier(source, notes, parentScale);
        if (carried && notes.inheritance == ScaleInheritance::AlongOwnAxes) node.stretch = parentScale;
        rest = foldedPose(rest, node);
        if (carried) {
            const NodePose between{.translation = std::exchange(rest.translation, glm::vec3(0)),
                                   .scale = undoneScale(parentScale)};
            parent = node.carrier = addRigNode({.parent = parent, .rest = between}, matrixOf(between));
        }
        if (notes.pivots) local = matrixOf(rest);  // Any other keeps its shear, for as long as it stands still.
        node.node = addRigNode({notes.name, parent, rest}, local, notes.extras);
        nodes_.emplace(source.mName.C_Str(), node);
        walk_.emplace_back(&source, node);
        for (const aiNode* child : std::span(source.mChildren, source.mNumChildren)) addNode(*child, node.node);
    }

    void addParts(const aiNode& source, const RigNode& node) {
        const std::string name = node.notes->name.empty() ? utf8Of(file_.path.stem()) : node.notes->name;
        if (node.notes->hasFaces && source.mNumMeshes == 0) file_.fail("the mesh of " + inQuotes(name) + " is damaged");
        std::vector<Mesh>& meshes = model_.scene.meshes;
        for (const unsigned index : std::span(source.mMeshes, source.mNumMeshes)) {
            file_.requireSound(index < source_.mNumMeshes, "a node has a mesh that the file lacks");
            if (meshes[index].indices.empty()) continue;
            if (meshes[index].name.empty()) meshes[index].name = name;
            Prefab::Part part{.mesh = static_cast<int>(index), .material = finishes_[index].material};
            tally_.addPart(part.mesh);
            int restMesh = part.mesh;
            if (bones_[index].empty()) {
                part.node = node.node;
                part.nodeFromMesh = node.notes->nodeFromMesh;
            } else {
                addSkin(node, part);
                restMesh = addTo(meshes, restingMesh(meshes[part.mesh], part, model_.rig, modelFromNode_));
            }
            model_.rig.parts.push_back(part);
            model_.scene.instances.push_back({.name = name,
                                              .mesh = restMesh,
                                              .material = part.material,
                                              .worldFromObject = prefabFromMesh(part, modelFromNode_)});
            extras_.markLastPart(node.node);
        }
    }

    void addSkin(const RigNode& owner, Prefab::Part& part) {
        Skin skin;
        for (const aiBone* bone : bones_[part.mesh]) {
            const std::string name = bone != nullptr ? bone->mName.C_Str() : "";
            const auto joint = bone != nullptr ? nodes_.lower_bound(name) : nodes_.end();
            const bool known = joint != nodes_.end() && joint->first == name;
            const auto noted = owner.notes->boneFromMesh.find(name);
            skin.nodes.push_back(known ? joint->second.node : owner.node);
            skin.nodeFromMesh.push_back(!known                                     ? owner.notes->nodeFromMesh
                                        : noted != owner.notes->boneFromMesh.end() ? noted->second
                                                                                   : matrixOf(bone->mOffsetMatrix));
        }
        file_.requireSound(allFinite(skin.nodeFromMesh), "a bone's bind matrix is not finite");
        // Skinning never turns faces round, as a mirrored instance does.
        if (glm::determinant(glm::mat3(modelFromNode_[skin.nodes[0]] * skin.nodeFromMesh[0])) < 0) {
            const glm::mat4 mirror = glm::scale(glm::mat4(1), {-1, 1, 1});
            part.mesh = addTo(model_.scene.meshes, transformed(model_.scene.meshes[part.mesh], mirror));
            for (glm::mat4& nodeFromMesh : skin.nodeFromMesh) nodeFromMesh *= mirror;
        }
        part.skin = addTo(model_.rig.skins, std::move(skin));
    }

    void addLampAndCamera(const RigNode& node, const Bounds& bounds) {
        const NodeNotes& notes = *node.notes;
        Mount mount{modelFromNode_[node.node]};
        if (const auto target = nodes_.find(notes.target); !notes.target.empty() && target != nodes_.end())
            mount.target = modelFromNode_[target->second.node][3];
        if (const std::optional<Camera> camera = notes.camera ? placeCamera(*notes.camera, mount) : std::nullopt) {
            if (!model_.camera) model_.camera = camera;
            model_.scene.viewpoints.push_back({notes.name, *camera});
        }
        std::optional<Light> light = notes.lamp ? placeLamp(*notes.lamp, mount, bounds) : std::nullopt;
        if (!light) return;
        light->name = notes.name;
        if (light->type == LightType::Spot && file_.fromBlender()) matchBlenderFade(*light, file_.blenderVersion);
        extras_.markLight(node.node, extrasOf(notes.lamp->extras, notes.name), *light);
        model_.scene.lights.push_back(std::move(*light));
    }

    const aiScene& source_;
    const PreparedFile& file_;
    const WarningSink& warn_;
    Model model_;
    NodeExtras extras_;
    LevelTally tally_{model_.scene, file_.where};
    const NodeNotes noNotes_;
    const std::set<std::string> scaled_;

    std::vector<Finish> finishes_;  ///< For each of Assimp's meshes, as the next.
    std::vector<std::vector<const aiBone*>> bones_;
    RigNodes nodes_;
    std::vector<std::pair<const aiNode*, RigNode>> walk_;  ///< Parents first.
    std::vector<glm::dmat4> exact_;                        ///< For each of the rig's nodes, as the next.
    std::vector<glm::mat4> modelFromNode_;
};

using Preparer = void (*)(std::string_view content, PreparedFile& file, const WarningSink& warn);

Model readThroughAssimp(const std::filesystem::path& path, Preparer prepare, const char* extension,
                        const WarningSink& warn) {
    PreparedFile file{path, utf8Of(path)};
    prepare(textOf(readFile(path)), file, warn);

    // The extension alone chooses the importer. No post-processing is asked for: Sconce has its own of each step.
    Assimp::Importer importer;
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    const aiScene* scene = importer.ReadFileFromMemory(file.content.data(), file.content.size(), 0, extension);
    if (scene == nullptr || scene->mRootNode == nullptr) {
        file.fail("is damaged, or too large: Assimp says " + inQuotes(importer.GetErrorString()));
    }
    std::string().swap(file.content);
    return AssimpSceneReader(*scene, file, warn).read();
}

}  // namespace

Model readFbx(const std::filesystem::path& path, const WarningSink& warn) {
    return readThroughAssimp(path, prepareFbx, "fbx", warn);
}

Model readCollada(const std::filesystem::path& path, const WarningSink& warn) {
    return readThroughAssimp(path, prepareCollada, "dae", warn);
}

Model readPly(const std::filesystem::path& path, const WarningSink& warn) {
    return readThroughAssimp(path, preparePly, "ply", warn);
}

Model readStl(const std::filesystem::path& path, const WarningSink& warn) {
    return readThroughAssimp(path, prepareStl, "stl", warn);
}

}  // namespace sconce
