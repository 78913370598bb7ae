#include "core/checks.hpp"
#include "world/names.hpp"
#include "world/state.hpp"

namespace sconce {

bool world::State::isHeldBy(int actor, int holder) const {
    while (actor >= 0 && actor != holder) actor = bodies[actor].parent;
    return actor >= 0;
}

void world::State::detach(int actor) {
    const int parent = std::exchange(bodies[actor].parent, -1);
    if (parent >= 0) std::erase(bodies[parent].children, actor);
}

void World::attach(ActorId actor, const Attachment& attachment) {
    const int child = state_->indexOf(actor), parent = state_->indexOf(attachment.parent);
    require(!scene().actors[child].door, "attach", "a door moves only by opening and shutting");
    require(!state_->isHeldBy(parent, child), "attach", "an actor cannot be attached to itself, or to what it holds");
    require(isFinite(attachment.boneFromPrefab), "attach", "the transform is not finite");
    const int bone =
        attachment.bone.empty() ? -1 : world::indexNamed(state_->prefabOf(parent).nodes, "bone", attachment.bone);

    state_->detach(child);
    world::Body& body = state_->bodies[child];
    body.parent = parent;
    body.bone = bone;
    body.boneFromPrefab = attachment.boneFromPrefab;
    state_->bodies[parent].children.push_back(child);
    state_->place(child);
}

void World::detach(ActorId actor) {
    state_->detach(state_->indexOf(actor));
    state_->place(actor.index);
}

Attachment World::attachment(ActorId actor) const {
    const world::Body& body = state_->bodies[state_->indexOf(actor)];
    if (body.parent < 0) return {};
    return {state_->idOf(body.parent), body.bone < 0 ? "" : state_->prefabOf(body.parent).nodes[body.bone].name,
            body.boneFromPrefab};
}

}  // namespace sconce
