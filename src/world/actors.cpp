#include <cassert>

#include "assets/animation/door_motion.hpp"
#include "core/checks.hpp"
#include "scene/validation/validation.hpp"
#include "world/names.hpp"
#include "world/state.hpp"

namespace sconce {

bool world::State::exists(ActorId actor) const {
    return actor && actor.index < std::ssize(bodies) && bodies[actor.index].slot.holds(actor.generation);
}

int world::State::indexOf(ActorId actor) const {
    if (!exists(actor))
        throw Error(actor ? "the actor has been removed, or is of another world" : "the handle names no actor");
    return actor.index;
}

// For the first actor that has none.
void world::State::addBody() {
    const int actor = static_cast<int>(bodies.size());
    assert(actor < std::ssize(scene.actors));
    bodies.push_back({.firstInstance = static_cast<int>(scene.instances.size())});
    for (const Prefab::Part& part : prefabOf(actor).parts) {
        scene.instances.push_back(
            {.mesh = part.mesh, .material = part.material, .kind = ObjectKind::Dynamic, .actor = actor});
    }
}

void world::State::start(int actor) {
    const Actor& description = scene.actors[actor];
    const Prefab::Part* part = prefabOf(actor).parts.data();
    for (Instance& instance : instancesOf(actor)) {
        instance.name = description.name;
        instance.material = part++->material;
        instance.castsShadow = description.castsShadow;
    }
    if (!description.animation.empty()) {
        const int clip = world::indexNamed(prefabOf(actor).clips, "clip", description.animation);
        bodies[actor].layers[0].play(prefabOf(actor), clip, {.fade = 0}, time);
    }
    pose(actor);
    if (description.door) bodies[actor].doorway = bounds(actor);
}

// Brings the actor's instances up to date, and those of all that it holds.
void world::State::place(int actor) {
    world::Body& body = bodies[actor];
    body.shown = body.visible && !body.broken && !body.slot.removed && (body.parent < 0 || bodies[body.parent].shown);
    if (body.parent >= 0)
        scene.actors[actor].worldFromPrefab = worldFromNode(body.parent, body.bone) * body.boneFromPrefab;
    const glm::mat4 root = worldFromPrefab(actor);
    int index = body.firstInstance;
    for (const Prefab::Part& part : prefabOf(actor).parts) {
        Instance& instance = scene.instances[index];
        instance.visible = body.shown;
        instance.worldFromObject = root;
        if (part.skin < 0 && part.node >= 0) instance.worldFromObject *= matrixOf(body.posture.nodes[part.node]);
        if (part.skin < 0) instance.worldFromObject *= part.nodeFromMesh;
        if (body.slot.removed) bent_.erase(index);
        updateSolid(index);
        body.slot.removed || body.broken ? removeDecalsOn(index) : moveDecalsOn(index);
        changes.dynamicInstances.mark(index++);
    }
    for (const int child : body.children) place(child);
}

glm::mat4 world::State::worldFromNode(int actor, int node) const {
    return node < 0 ? worldFromPrefab(actor) : worldFromPrefab(actor) * matrixOf(bodies[actor].posture.nodes[node]);
}

// With a door as far open as it is.
glm::mat4 world::State::worldFromPrefab(int actor) const {
    const Actor& description = scene.actors[actor];
    const float openness = bodies[actor].openness;
    if (openness == 0 || !description.door) return description.worldFromPrefab;
    return doorMotion(*description.door, openness) * description.worldFromPrefab;
}

const SpawnPoint& World::findSpawnPoint(std::string_view name) const {
    return scene().spawnPoints[world::indexNamed(scene().spawnPoints, "spawn point", name)];
}

ActorId World::spawn(Actor actor) {
    validate(actor, static_cast<int>(scene().actors.size()), scene());
    require(!state_->removedPrefabs.contains(actor.prefab), "spawn", "the prefab has been removed");

    // The baked light goes on reading the openness of a door that has gone, so a door's place is never given away.
    std::vector<Actor>& all = state_->scene.actors;
    const auto isFree = [&](int i) {
        return state_->bodies[i].slot.removed && all[i].prefab == actor.prefab && !all[i].door;
    };
    int index = 0;
    while (index < static_cast<int>(all.size()) && !isFree(index)) ++index;
    if (index == static_cast<int>(all.size())) {
        all.push_back(std::move(actor));
        state_->addBody();
    } else {
        all[index] = std::move(actor);
        world::Body& body = state_->bodies[index];
        body = {.firstInstance = body.firstInstance};
    }
    state_->start(index);
    return state_->idOf(index);
}

ActorId World::spawn(std::string_view prefab, const glm::mat4& worldFromPrefab) {
    return spawn({.name = std::string(prefab), .prefab = findPrefab(prefab), .worldFromPrefab = worldFromPrefab});
}

ActorId World::spawn(std::string_view prefab, const SpawnPoint& point) {
    return spawn(prefab, placement(point.position, point.forward));
}

void World::remove(ActorId actor) {
    const int index = state_->indexOf(actor);
    const std::vector<int>& children = state_->bodies[index].children;
    while (!children.empty()) remove(state_->idOf(children.back()));
    state_->detach(index);
    if (scene().actors[index].door) state_->swing(index, 1);
    state_->bodies[index].slot.removed = true;
    state_->place(index);
}

bool World::exists(ActorId actor) const {
    return state_->exists(actor);
}

std::vector<ActorId> World::actors() const {
    std::vector<ActorId> ids;
    for (int i = 0; i < static_cast<int>(state_->bodies.size()); ++i) {
        if (!state_->bodies[i].slot.removed) ids.push_back(state_->idOf(i));
    }
    return ids;
}

ActorId World::findActor(std::string_view name) const {
    const auto isThere = [&](int i) { return !state_->bodies[i].slot.removed; };
    return state_->idOf(world::indexNamed(scene().actors, "actor", name, isThere));
}

const Actor& World::actor(ActorId actor) const {
    return scene().actors[state_->indexOf(actor)];
}

void World::setTransform(ActorId actor, const glm::mat4& worldFromPrefab) {
    Actor& moved = state_->scene.actors[state_->indexOf(actor)];
    require(!moved.door, "setTransform", "a door moves only by opening and shutting");
    require(isFinite(worldFromPrefab), "setTransform", "the transform is not finite");
    if (world::Body& body = state_->bodies[actor.index]; body.parent >= 0) {
        const glm::mat4 held = glm::inverse(state_->worldFromNode(body.parent, body.bone)) * worldFromPrefab;
        require(isFinite(held), "setTransform", "the actor's parent has a scale of 0");
        body.boneFromPrefab = held;
    }
    moved.worldFromPrefab = worldFromPrefab;
    state_->place(actor.index);
}

void World::setVisible(ActorId actor, bool visible) {
    state_->bodies[state_->indexOf(actor)].visible = visible;
    state_->place(actor.index);
}

bool World::isVisible(ActorId actor) const {
    return state_->bodies[state_->indexOf(actor)].visible;
}

void World::setLayers(ActorId actor, CollisionLayers layers) {
    state_->scene.actors[state_->indexOf(actor)].layers = layers;
    state_->place(actor.index);
}

void World::setCastsShadow(ActorId actor, bool castsShadow) {
    state_->scene.actors[state_->indexOf(actor)].castsShadow = castsShadow;
    for (Instance& instance : state_->instancesOf(actor.index)) instance.castsShadow = castsShadow;
    state_->place(actor.index);
}

Bounds World::bounds(ActorId actor) const {
    return state_->bounds(state_->indexOf(actor));
}

glm::mat4 placement(const glm::vec3& position, const glm::vec3& forward) {
    const glm::vec3 z = normalizeOr(forward, {0, 0, 1}), x = normalizeOr({z.z, 0, -z.x}, {1, 0, 0});
    return {glm::vec4(x, 0), glm::vec4(glm::cross(z, x), 0), glm::vec4(z, 0), glm::vec4(position, 1)};
}

}  // namespace sconce
