#include "formats/gltf/gltf_marks.hpp"

#include "assets/animation/prefab_tools.hpp"
#include "assets/animation/rest_pose.hpp"
#include "core/wording.hpp"
#include "formats/scene_file/actor_keys.hpp"

namespace sconce {

void GltfMarks::withExtras(const std::string& json, const std::string& where,
                           const std::function<void(const JsonNode&)>& read) const {
    JsonDocument extras(json, where + ": extras");
    try {
        if (extras.root().isObject()) read(extras.root());
    } catch (const Error& error) {
        warn_(std::string(error.what()) + "; it is ignored");
    }
}

void GltfMarks::readNode(int node, const glm::mat4& modelFromNode) {
    const tinygltf::Node& source = file_->nodes[node];
    const std::string where = file_.where("nodes", node) + " " + inQuotes(source.name);
    const auto read = [&](const auto& keys) { withExtras(source.extras_json_string, where, keys); };
    Marks& marks = marks_[node];
    read([&](const JsonNode& extras) { readBakeKeys(extras, marks.keys); });
    read([&](const JsonNode& extras) { readMover(extras, node, modelFromNode); });
    read([&](const JsonNode& extras) {
        if (extras["mode"]) marks.lightSwitch = node;
        const JsonNode spawn = extras["spawn"];
        bool spawns = spawn.isText();
        if (!spawns) spawn.read(spawns);
        if (!spawns) return;
        model_.scene.spawnPoints.push_back({spawn.isText() ? spawn.text() : source.name, modelFromNode[3],
                                            movedDirection(SpawnPoint().forward, modelFromNode)});
    });
    for (const int child : source.children) marks_[child] = marks;
}

void GltfMarks::readMover(const JsonNode& extras, int node, const glm::mat4& modelFromNode) {
    Marks& marks = marks_[node];
    // Its scale stays within its prefab, so that a game can move and turn it without knowing that.
    NodePose pose = poseOf(modelFromNode);
    pose.scale = glm::vec3(1);
    Actor actor{.name = file_->nodes[node].name, .worldFromPrefab = matrixOf(pose)};
    readActorKeys(extras, pose.translation, actor);
    extras["animation"].read(actor.animation);
    const bool dynamic = extras["kind"] && marks.keys.kind == ObjectKind::Dynamic;
    if (!dynamic && !actor.door && actor.animation.empty()) return;
    marks.mover = static_cast<int>(model_.movers.size());
    model_.movers.push_back({std::move(actor)});
}

void GltfMarks::markLastPart(int node) {
    const Marks& marks = marks_[node];
    Instance& instance = model_.scene.instances.back();
    instance.kind = marks.keys.kind;
    instance.lightmapScale = marks.keys.lightmapScale;
    instance.keepLightmapUvs = marks.keys.keepLightmapUvs;
    instance.planarReflection = marks.keys.planarReflection;
    if (marks.mover >= 0) model_.movers[marks.mover].parts.push_back(static_cast<int>(model_.rig.parts.size()) - 1);
}

void GltfMarks::markLight(int node, int index, Light& light) const {
    const auto readKeys = [&](const JsonNode& extras) { readSwitchAndSize(extras, light); };
    const auto readFromNode = [&](int marked) {
        withExtras(file_->nodes[marked].extras_json_string, file_.where("nodes", marked), readKeys);
    };
    withExtras(file_->lights[index].extras_json_string, file_.where("lights", index), readKeys);
    const int lightSwitch = marks_[node].lightSwitch;
    if (lightSwitch >= 0 && !file_->nodes[lightSwitch].name.empty()) light.name = file_->nodes[lightSwitch].name;
    if (lightSwitch >= 0 && lightSwitch != node) readFromNode(lightSwitch);
    readFromNode(node);
}

void GltfMarks::finish() {
    std::erase_if(model_.movers, [](const Mover& mover) { return mover.parts.empty(); });
    for (const Mover& mover : model_.movers) {
        if (mover.actor.animation.empty()) continue;
        indexOfName(namesOf(subsetOf(model_.rig, mover.parts).clips), mover.actor.animation,
                    file_.name() + ": " + inQuotes(mover.actor.name), "clip");
    }
}

}  // namespace sconce
