// The source of a model that was not glTF.

#include "assets/animation/rest_pose.hpp"
#include "assets/animation/rig.hpp"
#include "core/containers.hpp"
#include "core/wording.hpp"
#include "formats/gltf/rig_writer.hpp"
#include "formats/interchange/source/source_model.hpp"
#include "formats/interchange/source/sources.hpp"

namespace sconce {
namespace {

class RigDocument {
public:
    RigDocument(const Prefab& prefab, const std::vector<std::string>& extras)
        : prefab_(prefab), source_{.name = prefab.name}, shapedBy_(prefab.nodes.size()) {
        for (std::size_t i = 0; i < prefab.nodes.size(); ++i) {
            const Node& node = prefab.nodes[i];
            Json json = poseJson(node);
            if (i < extras.size() && !extras[i].empty()) {
                if (Json own = Json::parse(extras[i], nullptr, false); own.is_object()) json["extras"] = std::move(own);
            }
            source_.nodes.push_back(addNode(std::move(json), node.parent, matrixOf(node.rest)));
        }
    }

    void addPart(const Prefab::Part& part, const std::string& name, const std::vector<Mesh>& meshes) {
        const int holder = part.skin >= 0 ? part.morphNode : part.node;
        const int node = memoized(groups_, {holder, holder < 0 ? name : "", part.skin, part.morphNode},
                                  [&] { return addGroup(holder, name, part); });
        source_.parts.push_back({.node = node, .nodeFromMesh = part.skin >= 0 ? glm::mat4(1) : part.nodeFromMesh});
        if (!bends(part) || prefab_.clips.empty()) return;
        source_.parts.back().bending =
            memoized(bending_, part.mesh, [&] { return std::make_shared<const Mesh>(meshes[part.mesh]); });
    }

    SourceModel finish() && {
        for (const Clip& clip : prefab_.clips) source_.clips[clip.name] = addClip(source_.document, clip, 0, shapedBy_);
        return std::move(source_);
    }

private:
    int addNode(Json json, int parent, const glm::dmat4& parentFromNode) {
        const int node = source_.document.add("nodes", std::move(json));
        source_.modelFromNode.push_back(parent < 0 ? parentFromNode : source_.modelFromNode[parent] * parentFromNode);
        if (parent < 0) source_.roots.push_back(node);
        if (parent >= 0) source_.document.json()["nodes"][parent]["children"].push_back(node);
        return node;
    }

    // A glTF node has one skin and one set of weights, so parts that differ in those go on children.
    int addGroup(int holder, const std::string& name, const Prefab::Part& part) {
        const bool isFirst = holder >= 0 && held_.insert(holder).second;
        const int node = isFirst ? holder : addNode({{"name", name}}, holder, glm::dmat4(1));
        if (part.skin >= 0) {
            const int skin =
                memoized(skins_, part.skin, [&] { return addSkin(source_.document, prefab_.skins[part.skin], 0); });
            source_.document.json()["nodes"][node]["skin"] = skin;
        }
        if (part.morphNode >= 0) {
            source_.document.json()["nodes"][node]["weights"] = prefab_.nodes[part.morphNode].weights;
            shapedBy_[part.morphNode].push_back(node);
        }
        return node;
    }

    const Prefab& prefab_;
    SourceModel source_;
    std::vector<std::vector<int>> shapedBy_;
    std::map<std::tuple<int, std::string, int, int>, int> groups_;
    std::set<int> held_;
    std::map<int, int> skins_;
    std::map<int, std::shared_ptr<const Mesh>> bending_;
};

}  // namespace

SourceModel sourceOfPrefab(const Prefab& prefab, const std::vector<Mesh>& meshes, const std::vector<std::string>& names,
                           const std::vector<std::string>& extras) {
    RigDocument document(prefab, extras);
    for (std::size_t i = 0; i < prefab.parts.size(); ++i)
        document.addPart(prefab.parts[i], names.empty() ? prefab.name : names[i], meshes);
    return std::move(document).finish();
}

std::shared_ptr<const SourceModel> sourceOfModel(const Model& model) {
    return std::make_shared<SourceModel>(
        sourceOfPrefab(model.rig, model.scene.meshes, namesOf(model.scene.instances), model.extras));
}

}  // namespace sconce
