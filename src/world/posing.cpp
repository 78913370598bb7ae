#include "core/checks.hpp"
#include "world/names.hpp"
#include "world/state.hpp"

namespace sconce {

void World::play(ActorId actor, std::string_view clip, const PlayOptions& options) {
    const Prefab& prefab = state_->prefabOf(state_->indexOf(actor));
    require(options.fade >= 0 && isFinite(glm::vec3(options.fade, options.speed, options.skip)), "play",
            "its numbers must be finite, and the fade must not be negative");
    state_->play(actor.index, world::indexNamed(prefab.clips, "clip", clip), options);
}

void World::stop(ActorId actor, float fade) {
    const int index = state_->indexOf(actor);
    require(fade >= 0 && std::isfinite(fade), "stop", "the fade must be finite, and not negative");
    state_->play(index, world::Animator::kRest, {.fade = fade});
}

// A fade starts from the pose that there is, so only a cut shows before the next step.
void world::State::play(int actor, int clip, const PlayOptions& options) {
    bodies[actor].animator.play(prefabOf(actor), clip, options, time);
    bodies[actor].still = false;
    if (options.fade == 0) pose(actor);
}

std::string_view World::playing(ActorId actor) const {
    const int clip = state_->bodies[state_->indexOf(actor)].animator.clip();
    return clip == world::Animator::kRest ? std::string_view() : state_->prefabOf(actor.index).clips[clip].name;
}

bool World::hasEnded(ActorId actor) const {
    return state_->bodies[state_->indexOf(actor)].animator.hasEnded(time());
}

glm::mat4 World::worldFromNode(ActorId actor, std::string_view node) const {
    const int index = world::indexNamed(state_->prefabOf(state_->indexOf(actor)).nodes, "node", node);
    return state_->worldFromPrefab(actor.index) * matrixOf(state_->bodies[actor.index].posture.nodes[index]);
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
    const std::lock_guard lock(bentMutex_);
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
