#pragma once

#include <map>
#include <mutex>
#include <set>

#include "assets/animation/rig.hpp"
#include "core/change_log.hpp"
#include "sconce/baked_light.hpp"
#include "sconce/particles.hpp"
#include "sconce/world.hpp"
#include "world/animator.hpp"
#include "world/collision/static_geometry.hpp"

namespace sconce::world {

/// What a `Handle` is checked against. No two things ever have one generation, even in different worlds.
struct Slot {
    Stamp generation = nextStamp();
    bool removed = false;

    bool holds(Stamp handleGeneration) const { return !removed && generation == handleGeneration; }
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

/// What has changed in each of the scene's lists, item by item. An item's arrival is its first change.
struct Changes {
    ChangeLog meshes;     ///< One changes only by being freed, which leaves it empty.
    ChangeLog textures;   ///< Freed, or given other pixels.
    ChangeLog lightmaps;  ///< Replaced by another copy. A page's arrival is not a change.
    ChangeLog materials, lights;
    ChangeLog staticInstances;   ///< Moved.
    ChangeLog dynamicInstances;  ///< Moved, posed, shown, hidden or given to another actor.
    ChangeLog doors;             ///< By actor: its openness.
};

/// Validates a scene, drops the instances that another `World` gave its actors, and makes the tangents that it lacks.
void prepare(Scene& scene);

/// All that a `World` holds. The engine's other layers read it here, and its methods trust their arguments.
struct State {
    explicit State(Scene level);
    static const State& of(const World& world) { return *world.state_; }

    const Stamp id = nextStamp();
    Scene scene;  ///< As it is now.
    Changes changes;
    std::vector<Light> firstLights;  ///< As the level began, which is how its cubemaps show them.
    double time = 0;
    Particles particles;

    std::vector<Bounds> meshBounds;
    std::vector<Rig> rigs;         ///< For each prefab.
    std::vector<Body> bodies;      ///< For each actor.
    std::vector<Slot> lightSlots;  ///< For each light.
    std::set<int> removedPrefabs;
    std::set<int> gameTextures;            ///< From `addTexture`, and so not freed with any prefab.
    std::map<int, int> splinterMaterials;  ///< By the material of the door.

    // In state.cpp.
    const BakedLight& baked() const { return *baked_; }
    /// What does not move, arranged for queries. It is built on first use, and again after a static instance moves.
    const StaticGeometry& geometry() const;
    static const std::vector<ParticleSystem>& systemsOf(const Particles& particles) { return particles.systems_; }
    /// These give a copy with its pixels, to upload, and let go of the world's own if they can be read again.
    Texture takeTexture(int index) const;
    Lightmap takeLightmap(int page) const;
    void setLightmap(int page, Lightmap lightmap);
    /// Catches up with the meshes, textures, materials and prefabs that have been added to the scene.
    void adoptNewItems();

    // In actors.cpp.
    /// Throws `Error` unless the actor exists.
    int indexOf(ActorId actor) const;
    bool exists(ActorId actor) const;
    ActorId idOf(int actor) const { return {actor, bodies[actor].slot.generation}; }
    const Prefab& prefabOf(int actor) const { return scene.prefabs[scene.actors[actor].prefab]; }
    std::span<Instance> instancesOf(int actor) {
        return std::span(scene.instances).subspan(bodies[actor].firstInstance, prefabOf(actor).parts.size());
    }
    void addBody();
    void start(int actor);
    void pose(int actor);
    void place(int actor);
    glm::mat4 worldFromPrefab(int actor) const;

    // In posing.cpp.
    /// Empty unless the instance is skinned. For each joint, `vec4(position, 1) * rows` is in the instance's space.
    std::span<const glm::mat3x4> jointRows(int instance) const;
    /// Empty unless the instance morphs. Otherwise one for each of its mesh's targets.
    std::span<const float> morphWeights(int instance) const;
    /// In the instance's own space, as it is posed.
    Bounds localBounds(int instance) const;
    /// Its mesh's vertices, likewise. They are bent at most once for each pose, and last until the world changes.
    std::span<const glm::vec3> localPositions(int instance) const;
    Bounds bounds(int actor) const;
    void play(int actor, int clip, const PlayOptions& options);

    // In doors.cpp.
    /// Throws `Error` unless it exists and is a door.
    int indexOfDoor(ActorId door) const;
    /// 0 for what is no door, and 1 for one that is broken or removed.
    float openness(int actor) const { return bodies[actor].openness; }
    /// Whether a door is still there to cast a shadow, and not broken or removed.
    bool hasLeaf(int actor) const { return !bodies[actor].broken && !bodies[actor].slot.removed; }
    void swing(int door, float openness);
    void breakDoor(int door);

private:
    // Letting go of pixels that can be read again changes nothing that a reader can tell, so a const state may do it.
    std::shared_ptr<BakedLight> baked_;
    std::vector<Texture>* textures_ = &scene.textures;

    std::vector<NodePose> poses_, fadingPoses_;
    NodeWeights fadingWeights_;
    mutable std::mutex geometryMutex_;
    mutable std::optional<StaticGeometry> geometry_;
    mutable Stamp geometryStamp_ = 0;
    struct BentMesh {
        Stamp pose = 0;
        std::vector<glm::vec3> positions;
    };
    mutable std::mutex bentMutex_;
    mutable std::map<int, BentMesh> bent_;  // By instance, for those that rays or walkers have come near.
};

}  // namespace sconce::world
