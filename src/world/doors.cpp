#include <cassert>

#include <fmt/core.h>

#include "core/checks.hpp"
#include "world/names.hpp"
#include "world/state.hpp"

namespace sconce {

int world::State::indexOfDoor(ActorId door) const {
    const Actor& actor = scene.actors[indexOf(door)];
    if (!actor.door) throw Error(fmt::format("the actor \"{}\" is no door", actor.name));
    return door.index;
}

void world::State::swing(int door, float openness) {
    assert(scene.actors[door].door && openness >= 0 && openness <= 1);
    if (bodies[door].openness == openness) return;
    bodies[door].openness = openness;
    changes.doors.mark(door);
    place(door);
}

void world::State::breakDoor(int door) {
    bodies[door].openness = bodies[door].targetOpenness = 1;
    bodies[door].broken = true;
    changes.doors.mark(door);
    place(door);
}

ActorId World::findDoor(std::string_view name) const {
    const auto isDoor = [&](int i) { return scene().actors[i].door && !state_->bodies[i].slot.removed; };
    return state_->idOf(world::indexNamed(scene().actors, "door", name, isDoor));
}

Bounds World::doorway(ActorId door) const {
    return state_->bodies[state_->indexOfDoor(door)].doorway;
}

void World::openDoor(ActorId door) {
    if (!isBroken(door)) state_->bodies[door.index].targetOpenness = 1;
}

void World::shutDoor(ActorId door) {
    if (!isBroken(door)) state_->bodies[door.index].targetOpenness = 0;
}

void World::setOpenness(ActorId door, float openness) {
    requireShare(openness, "setOpenness");
    if (isBroken(door)) return;
    state_->bodies[door.index].targetOpenness = openness;
    state_->swing(door.index, openness);
}

bool World::isOpening(ActorId door) const {
    return state_->bodies[state_->indexOfDoor(door)].targetOpenness > 0;
}

bool World::isBroken(ActorId door) const {
    return state_->bodies[state_->indexOfDoor(door)].broken;
}

DoorState World::doorState(ActorId door) const {
    const world::Body& body = state_->bodies[state_->indexOfDoor(door)];
    return {body.openness, body.targetOpenness, body.broken};
}

void World::setDoorState(ActorId door, const DoorState& state) {
    for (const float share : {state.openness, state.target}) requireShare(share, "setDoorState");
    if (isBroken(door)) return;
    if (state.broken) return state_->breakDoor(door.index);
    state_->bodies[door.index].targetOpenness = state.target;
    state_->swing(door.index, state.openness);
}

float World::openness(ActorId door) const {
    return state_->openness(state_->indexOf(door));
}

}  // namespace sconce
