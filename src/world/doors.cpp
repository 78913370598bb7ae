#include <fmt/core.h>

#include "world/checks.hpp"
#include "world/names.hpp"
#include "world/splinters.hpp"
#include "world/state.hpp"

namespace sconce {

int World::State::checkedDoor(int actor) const {
    if (!scene.actors[actor].door) throw Error(fmt::format("the actor \"{}\" is no door", scene.actors[actor].name));
    return actor;
}

void World::State::swing(int door, float openness) {
    if (bodies[door].openness == openness) return;
    bodies[door].openness = openness;
    ++revisions.doors;
    place(door);
}

int World::State::splinterMaterial(int material) {
    if (const auto known = splinterMaterials.find(material); known != splinterMaterials.end()) return known->second;
    Material splinter = scene.materials[material];
    splinter.name += " splinters";
    if (splinterMaterials.empty()) {
        splinter.map(MapSlot::Opacity) = {.texture = static_cast<int>(scene.textures.size())};
        scene.textures.push_back(world::splinterMask());
    } else {
        splinter.map(MapSlot::Opacity) = scene.materials[splinterMaterials.begin()->second].map(MapSlot::Opacity);
    }
    scene.materials.push_back(std::move(splinter));
    particles.setMaterialCount(scene.materials.size());
    ++revisions.contents;
    ++revisions.materials;
    return splinterMaterials[material] = static_cast<int>(scene.materials.size()) - 1;
}

ActorId World::findDoor(std::string_view name) const {
    const auto isDoor = [&](int i) { return scene().actors[i].door && !state_->bodies[i].slot.removed; };
    return state_->idOf(world::indexNamed(scene().actors, "door", name, isDoor));
}

Bounds World::doorway(ActorId door) const {
    return state_->bodies[state_->checkedDoor(indexOf(door))].doorway;
}

void World::openDoor(ActorId door) {
    if (!isBroken(door)) state_->bodies[door.index].targetOpenness = 1;
}

void World::shutDoor(ActorId door) {
    if (!isBroken(door)) state_->bodies[door.index].targetOpenness = 0;
}

void World::setOpenness(ActorId door, float openness) {
    world::requireShare(openness, "setOpenness");
    if (isBroken(door)) return;
    state_->bodies[door.index].targetOpenness = openness;
    state_->swing(door.index, openness);
}

void World::breakDoor(ActorId door, const BreakOptions& options) {
    if (isBroken(door)) return;
    world::require(options.splinters >= 0 && world::allFinite(options.push), "breakDoor",
                   "the push must be finite, and the number of splinters must not be negative");
    // The leaf is the largest part: the others are its handles and bands.
    int leaf = -1;
    float largest = -1;
    for (const Instance& part : state_->instancesOf(door.index)) {
        const glm::vec3 size = transformed(state_->meshBounds[part.mesh], part.worldFromObject).size();
        const float area = size.x * size.y + size.y * size.z + size.z * size.x;
        if (area > largest) leaf = part.material;
        largest = std::max(largest, area);
    }
    if (leaf >= 0 && options.splinters > 0 && !bounds(door).empty()) {
        state_->particles.burst(world::splintersOf(bounds(door), state_->splinterMaterial(leaf), options));
    }
    setOpenness(door, 1);
    state_->bodies[door.index].broken = true;
    state_->place(door.index);
}

bool World::isOpening(ActorId door) const {
    return state_->bodies[state_->checkedDoor(indexOf(door))].targetOpenness > 0;
}

bool World::isBroken(ActorId door) const {
    return state_->bodies[state_->checkedDoor(indexOf(door))].broken;
}

float World::openness(int actor) const {
    return state_->bodies.at(actor).openness;
}

bool World::hasLeaf(int actor) const {
    return !state_->bodies.at(actor).broken && !state_->bodies[actor].slot.removed;
}

}  // namespace sconce
