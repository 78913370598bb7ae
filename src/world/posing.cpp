#include "core/checks.hpp"
#include "world/names.hpp"
#include "world/state.hpp"

namespace sconce {

namespace {

// As a node, and an index into its weights. Never empty.
std::vector<std::pair<int, int>> morphsNamed(std::string_view name, const Prefab& prefab, const Scene& scene) {
    std::vector<std::pair<int, int>> found;
    std::vector<std::string> names;
    for (const Prefab::Part& part : prefab.parts) {
        const std::vector<MorphTarget>& targets = scene.meshes[part.mesh].targets;
        for (int i = 0; part.morphNode >= 0 && i < std::ssize(targets); ++i) {
            names.push_back(targets[i].name.empty() ? std::to_string(i) : targets[i].name);
            if (names.back() == name) found.emplace_back(part.morphNode, i);
        }
    }
    if (found.empty()) throw Error(noSuchName("morph target", name, names));
    return found;
}

}  // namespace

void world::State::pose(int actor) {
    Body& body = bodies[actor];
    const Prefab& prefab = prefabOf(actor);
    const Rig& rig = rigs[scene.actors[actor].prefab];
    NodeWeights& weights = body.posture.weights;
    poses_.resize(prefab.nodes.size());
    weights.resize(rig.morphs() ? prefab.nodes.size() : 0);
    for (std::size_t node = 0; node < poses_.size(); ++node) poses_[node] = prefab.nodes[node].rest;
    for (std::size_t node = 0; node < weights.size(); ++node) weights[node] = prefab.nodes[node].weights;

    body.still = true;
    for (Animator& layer : body.layers) {
        layer.forgetFaded(time);
        layer.pose(prefab, time, poses_, poseScratch_);
        if (rig.morphs()) layer.weigh(prefab, time, weights, weightScratch_);
        body.still &= layer.isStill(time);
    }
    for (const auto& [morph, weight] : body.heldWeights) weights[morph.first][morph.second] = weight;
    rig.pose(prefab, poses_, body.posture);
    place(actor);
}

void World::setMorphWeight(ActorId actor, std::string_view target, std::optional<float> weight) {
    world::Body& body = state_->bodies[state_->indexOf(actor)];
    require(std::isfinite(weight.value_or(0)), "setMorphWeight", "the weight is not finite");
    for (const std::pair<int, int>& morph : morphsNamed(target, state_->prefabOf(actor.index), scene())) {
        body.heldWeights.erase(morph);
        if (weight) body.heldWeights[morph] = *weight;
    }
    state_->pose(actor.index);
}

float World::morphWeight(ActorId actor, std::string_view target) const {
    const auto [node, index] = morphsNamed(target, state_->prefabOf(state_->indexOf(actor)), scene()).front();
    return state_->bodies[actor.index].posture.weights[node][index];
}

glm::mat4 World::worldFromNode(ActorId actor, std::string_view node) const {
    const int index = state_->indexOf(actor);
    return state_->worldFromNode(index, world::indexNamed(state_->prefabOf(index).nodes, "node", node));
}

std::span<const glm::mat3x4> world::State::jointRows(int instance) const {
    const int actor = scene.instances[instance].actor;
    if (actor < 0) return {};
    const world::Body& body = bodies[actor];
    const int skin = prefabOf(actor).parts[instance - body.firstInstance].skin;
    if (skin < 0) return {};
    return body.posture.skins[skin];
}

std::span<const float> world::State::morphWeights(int instance) const {
    const int actor = scene.instances[instance].actor;
    if (actor < 0) return {};
    const world::Body& body = bodies[actor];
    const int node = prefabOf(actor).parts[instance - body.firstInstance].morphNode;
    if (node < 0) return {};
    return body.posture.weights[node];
}

Bounds world::State::localBounds(int instance) const {
    const int actor = scene.instances[instance].actor, part = actor < 0 ? 0 : instance - bodies[actor].firstInstance;
    const bool bent = actor >= 0 && bends(prefabOf(actor).parts[part]);
    return bent ? bodies[actor].posture.parts[part] : meshBounds[scene.instances[instance].mesh];
}

std::span<const glm::vec3> world::State::localPositions(int instance) const {
    const Mesh& mesh = scene.meshes[scene.instances[instance].mesh];
    if (jointRows(instance).empty() && morphWeights(instance).empty()) return mesh.positions;
    const std::lock_guard lock(queryMutex_);
    BentMesh& bent = bent_[instance];
    if (const Stamp pose = changes.dynamicInstances.stampOf(instance); bent.pose != pose)
        bent = {pose, posedPositions(mesh, morphWeights(instance), jointRows(instance))};
    return bent.positions;
}

Bounds world::State::bounds(int actor) const {
    Bounds bounds;
    const int first = bodies[actor].firstInstance;
    for (int i = first; i < first + static_cast<int>(prefabOf(actor).parts.size()); ++i) {
        bounds.add(transformed(localBounds(i), scene.instances[i].worldFromObject));
    }
    return bounds;
}

}  // namespace sconce
