#include "sconce/world.hpp"

#include "core/checks.hpp"
#include "core/wording.hpp"
#include "scene/validation/validation.hpp"
#include "world/state.hpp"

namespace sconce {

World::World() : World(Scene()) {}
World::World(Scene scene) : state_(std::make_unique<world::State>(std::move(scene))) {}
World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

const Scene& World::scene() const {
    return state_->scene;
}

double World::time() const {
    return state_->time;
}

Particles& World::particles() {
    return state_->particles;
}

const Particles& World::particles() const {
    return state_->particles;
}

void World::advance(double seconds) {
    require(std::isfinite(seconds), "advance", "the time is not finite");
    const double before = std::exchange(state_->time, state_->time + seconds);
    state_->events.clear();
    for (int actor = 0; actor < static_cast<int>(state_->bodies.size()); ++actor) {
        const world::Body& body = state_->bodies[actor];
        if (body.slot.removed) continue;
        state_->animate(actor, before);
        if (body.openness != body.targetOpenness && seconds > 0) state_->moveDoor(actor, seconds);
    }
    std::stable_sort(state_->events.begin(), state_->events.end(),
                     [](const AnimationEvent& a, const AnimationEvent& b) { return a.time < b.time; });
    state_->particles.advance(seconds);
}

void World::set(std::string_view name, float value) {
    requireShare(value, "set");
    std::vector<std::string> names;
    for (const ActorId id : actors()) {
        if (!actor(id).door) continue;
        names.push_back(actor(id).name);
        if (names.back() == name) setOpenness(id, value);
    }
    for (int i = 0; i < static_cast<int>(scene().lights.size()); ++i) {
        if (scene().lights[i].mode == LightMode::Baked || state_->lightSlots[i].removed) continue;
        names.push_back(scene().lights[i].name);
        if (names.back() == name) setLightLevel(name, value);
    }
    if (std::find(names.begin(), names.end(), name) != names.end()) return;
    const auto isBaked = [&](const Light& light) { return light.name == name && light.mode == LightMode::Baked; };
    const bool baked = std::any_of(scene().lights.begin(), scene().lights.end(), isBaked);
    throw Error(noSuchName("door or switchable light", name, names) +
                (baked ? R"(; the light of that name needs "mode": "switchable")" : ""));
}

void World::setTransform(int instance, const glm::mat4& worldFromObject) {
    validateIndex(instance, scene().instances.size(), "setTransform", "instance");
    validate(worldFromObject, instance);
    Instance& moved = state_->scene.instances[instance];
    require(moved.actor < 0 && !moved.decalsOn, "setTransform",
            "the instance is part of an actor, and moves with that");
    require(moved.lightmap < 0, "setTransform", "the instance is baked; make its kind dynamic to move it");
    moved.worldFromObject = worldFromObject;
    world::Changes& changes = state_->changes;
    (moved.kind == ObjectKind::Dynamic ? changes.dynamicInstances : changes.staticInstances).mark(instance);
    if (moved.kind == ObjectKind::Dynamic) state_->updateSolid(instance);
    state_->moveDecalsOn(instance);
}

}  // namespace sconce
