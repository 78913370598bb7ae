#include "formats/scene_file/node_extras.hpp"

#include "assets/animation/prefab_tools.hpp"
#include "assets/animation/rest_pose.hpp"
#include "core/containers.hpp"
#include "core/wording.hpp"
#include "formats/scene_file/scene_keys.hpp"

namespace sconce {

void NodeExtras::readNode(int node, Extras extras, const glm::mat4& modelFromNode) {
    const Node& source = model_.rig.nodes[node];
    marks_.resize(model_.rig.nodes.size());
    extras_.resize(model_.rig.nodes.size());
    Marks& marks = marks_[node];
    if (source.parent >= 0) marks = marks_[source.parent];
    withExtras(extras, [&](const JsonNode& keys) { readBakeKeys(keys, marks.keys); });
    withExtras(extras, [&](const JsonNode& keys) { readMover(keys, node, modelFromNode); });
    withExtras(extras, [&](const JsonNode& keys) {
        if (keys["mode"]) marks.lightSwitch = node;
        if (keys["planar_reflection"]) marks.reflectionChosen = true;
        const JsonNode spawn = keys["spawn"];
        bool spawns = spawn.isText();
        if (!spawns) spawn.read(spawns);
        if (!spawns) return;
        model_.scene.spawnPoints.push_back({spawn.isText() ? spawn.text() : source.name, modelFromNode[3],
                                            movedDirection(SpawnPoint().forward, modelFromNode)});
    });
    extras_[node] = std::move(extras);
}

void NodeExtras::markLastPart(int node) {
    const Marks& marks = marks_[node];
    Instance& instance = model_.scene.instances.back();
    instance.kind = marks.keys.kind;
    instance.lightmapScale = marks.keys.lightmapScale;
    instance.keepLightmapUvs = marks.keys.keepLightmapUvs;
    instance.planarReflection = marks.keys.planarReflection;
    instance.castsShadow = marks.keys.castsShadow;
    const int part = countOf(model_.rig.parts) - 1;
    if (marks.reflectionChosen) model_.reflectionChosen.insert(part);
    if (marks.lightSwitch >= 0) {
        Light light{.name = model_.rig.nodes[marks.lightSwitch].name, .type = LightType::Emission};
        withExtras(extras_[marks.lightSwitch], [&](const JsonNode& keys) { readSwitchAndSize(keys, light); });
        if (light.mode == LightMode::Switchable) model_.switches[part] = std::move(light);
    }
    if (marks.mover < 0) return;
    Mover& mover = model_.movers[marks.mover];
    mover.parts.push_back(part);
    if (!instance.castsShadow) warn_(extras_[node].where + ": " + kMoversCastShadows);
}

void NodeExtras::markLight(int node, const Extras& own, Light& light) const {
    const auto readKeys = [&](const JsonNode& keys) { readSwitchAndSize(keys, light); };
    withExtras(own, readKeys);
    if (const int lightSwitch = marks_[node].lightSwitch; lightSwitch >= 0) {
        if (const std::string& name = model_.rig.nodes[lightSwitch].name; !name.empty()) light.name = name;
        if (lightSwitch != node) withExtras(extras_[lightSwitch], readKeys);
    }
    withExtras(extras_[node], readKeys);
}

void NodeExtras::finish(const std::string& where) {
    for (Extras& extras : extras_) model_.extras.push_back(std::move(extras.json));
    std::erase_if(model_.movers, [](const Mover& mover) { return mover.parts.empty(); });
    for (const Mover& mover : model_.movers) {
        if (mover.actor.animation.empty()) continue;
        indexOfName(namesOf(subsetOf(model_.rig, mover.parts).clips), mover.actor.animation,
                    where + ": " + inQuotes(mover.actor.name), "clip");
    }
}

void NodeExtras::withExtras(const Extras& extras, const std::function<void(const JsonNode&)>& read) const {
    JsonDocument document(extras.json, extras.where + ": extras");
    try {
        if (document.root().isObject()) read(document.root());
    } catch (const Error& error) {
        warn_(std::string(error.what()) + "; it is ignored");
    }
}

void NodeExtras::readMover(const JsonNode& extras, int node, const glm::mat4& modelFromNode) {
    Marks& marks = marks_[node];
    // Its scale stays within its prefab, so that a game can move and turn it without knowing that.
    NodePose pose = poseOf(modelFromNode);
    pose.scale = glm::vec3(1);
    Actor actor{.name = model_.rig.nodes[node].name, .worldFromPrefab = matrixOf(pose), .origin = {.node = node}};
    readActorKeys(extras, pose.translation, actor);
    extras["animation"].read(actor.animation);
    const bool dynamic = extras["kind"] && marks.keys.kind == ObjectKind::Dynamic;
    if (!dynamic && !actor.door && actor.animation.empty()) return;
    marks.mover = addTo(model_.movers, {std::move(actor)});
}

}  // namespace sconce
