#include "sconce/world.hpp"

#include <atomic>

#include "scene/validation/validation.hpp"
#include "world/checks.hpp"
#include "world/names.hpp"
#include "world/prefab.hpp"
#include "world/state.hpp"

namespace sconce {

World::World(Scene scene) : state_(std::make_unique<State>()) {
    static std::atomic<std::uint64_t> made = 0;
    world::prepare(scene);
    state_->serial = ++made;
    state_->firstLights = scene.lights;
    state_->particles = Particles(scene.emitters, scene.materials.size());
    state_->lightSlots.resize(scene.lights.size());
    state_->scene = std::move(scene);
    state_->surveyModels();
    for (int actor = 0; actor < static_cast<int>(state_->scene.actors.size()); ++actor) {
        state_->addBody();
        state_->start(actor);
    }
    state_->revisions = {};
}

World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

const Scene& World::scene() const {
    return state_->scene;
}

const World::Revisions& World::revisions() const {
    return state_->revisions;
}

std::uint64_t World::serial() const {
    return state_->serial;
}

std::span<const Light> World::firstLights() const {
    return state_->firstLights;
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
    world::require(std::isfinite(seconds), "advance", "the time is not finite");
    state_->time += seconds;
    for (int actor = 0; actor < static_cast<int>(state_->bodies.size()); ++actor) {
        world::Body& body = state_->bodies[actor];
        if (body.slot.removed) continue;
        if (!body.still) state_->pose(actor);
        if (body.openness != body.targetOpenness && seconds > 0) {
            const auto most = static_cast<float>(seconds / state_->scene.actors[actor].door->seconds);
            state_->swing(actor, std::clamp(body.targetOpenness, body.openness - most, body.openness + most));
        }
    }
    state_->particles.advance(seconds);
}

void World::set(std::string_view name, float value) {
    world::requireShare(value, "set");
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
    world::require(moved.actor < 0, "setTransform", "the instance is part of an actor, and moves with that");
    world::require(moved.lightmap < 0, "setTransform", "the instance is baked; make its kind dynamic to move it");
    moved.worldFromObject = worldFromObject;
    ++state_->revisions.transforms;
    if (moved.kind == ObjectKind::Dynamic) return;
    ++state_->revisions.staticTransforms;
    state_->level.reset();
}

int World::findMaterial(std::string_view name) const {
    return world::indexNamed(scene().materials, "material", name);
}

int World::addMaterial(const Material& material) {
    const int index = static_cast<int>(scene().materials.size());
    validate(material, index, scene());
    state_->scene.materials.push_back(material);
    state_->particles.setMaterialCount(scene().materials.size());
    ++state_->revisions.contents;
    ++state_->revisions.materials;
    return index;
}

void World::setMaterial(int index, const Material& material) {
    validateIndex(index, scene().materials.size(), "setMaterial", "material");
    validate(material, index, scene());
    state_->scene.materials[index] = material;
    ++state_->revisions.materials;
}

const world::Level& World::level() const {
    const std::lock_guard lock(state_->levelMutex);
    if (!state_->level) state_->level.emplace(state_->scene);
    return *state_->level;
}

}  // namespace sconce
