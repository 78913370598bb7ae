#pragma once

#include <map>
#include <mutex>

#include "assets/animation/rig.hpp"
#include "sconce/particles.hpp"
#include "sconce/world.hpp"
#include "world/animation/animator.hpp"
#include "world/collision/static_geometry.hpp"

namespace sconce {
namespace world {

/// What a `Handle` is checked against.
struct Slot {
    std::uint32_t generation = 0;
    bool removed = false;

    bool holds(std::uint32_t handleGeneration) const { return !removed && generation == handleGeneration; }
};

/// What changes about an actor. It stands beside the `Actor` of the same index.
struct Body {
    Slot slot;
    int firstInstance = 0;  ///< One follows for each part of the prefab.
    bool visible = true;
    bool still = false;  ///< The posture is up to date, and stays so until something is played.
    Animator animator;
    Posture posture;

    Bounds doorway;
    float openness = 0;
    float targetOpenness = 0;
    bool broken = false;
};

}  // namespace world

/// The scene and all that `World` keeps beside it. Its methods trust their arguments.
struct World::State {
    Scene scene;
    std::uint64_t serial = 0;
    std::vector<Light> firstLights;
    Revisions revisions;
    double time = 0;
    Particles particles;

    std::vector<Bounds> meshBounds;
    std::vector<world::Rig> rigs;          ///< For each prefab.
    std::vector<world::Body> bodies;       ///< For each actor.
    std::vector<world::Slot> lightSlots;   ///< For each light.
    std::map<int, int> splinterMaterials;  ///< By the material of the door.
    std::vector<NodePose> poses, fadingPoses;

    std::mutex levelMutex;
    std::optional<world::Level> level;

    ActorId idOf(int actor) const { return {actor, bodies[actor].slot.generation}; }
    const Prefab& prefabOf(int actor) const { return scene.prefabs[scene.actors[actor].prefab]; }
    std::span<Instance> instancesOf(int actor) {
        return std::span(scene.instances).subspan(bodies[actor].firstInstance, prefabOf(actor).parts.size());
    }

    // In actors.cpp.
    void surveyModels();
    void addBody();
    void start(int actor);
    void pose(int actor);
    void place(int actor);
    glm::mat4 worldFromPrefab(int actor) const;

    // In posing.cpp.
    Bounds localBounds(int instance) const;
    Bounds bounds(int actor) const;
    void playChanged(int actor, float fade);

    // In doors.cpp.
    int checkedDoor(int actor) const;
    void swing(int door, float openness);
    int splinterMaterial(int material);
};

}  // namespace sconce
