#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <set>

#include "assets/animation/rig.hpp"
#include "core/change_log.hpp"
#include "sconce/baked_light.hpp"
#include "sconce/particles.hpp"
#include "sconce/world.hpp"
#include "world/animation/animator.hpp"
#include "world/collision/mesh_tree.hpp"
#include "world/collision/static_geometry.hpp"

namespace sconce::world {

/// What a `Handle` is checked against. No two things ever have one generation, even in different worlds.
struct Slot {
    Stamp generation = nextStamp();
    bool removed = false;

    bool holds(Stamp handleGeneration) const { return !removed && generation == handleGeneration; }
};

/// How one actor differs from its materials.
struct Look {
    Tint tint;
    std::map<std::string, ShaderValue, std::less<>> uniforms;
};

/// What changes about an actor. It stands beside the `Actor` of the same index.
struct Body {
    Slot slot;
    int firstInstance = 0;  ///< One follows for each part of the prefab.
    bool visible = true;
    bool shown = true;   ///< It is there and visible, and so are all its parents.
    bool still = false;  ///< The posture is up to date, and stays so until something is played.
    std::vector<Animator> layers{Animator()};
    std::map<std::pair<int, int>, float> heldWeights;  ///< By node and morph target.
    Posture posture;
    glm::vec3 rootMotion{0};  ///< In the prefab's space.
    Look look;

    int parent = -1;
    int bone = -1;  ///< Of the parent.
    glm::mat4 boneFromPrefab{1};
    std::vector<int> children;

    Bounds doorway;
    float openness = 0;
    float targetOpenness = 0;
    bool broken = false;
};

/// A dynamic instance, as queries first meet it.
struct Solid {
    Bounds bounds;
    CollisionLayers layers = 0;  ///< None while it is hidden.
    int instance = 0;
};

/// A walker, as doors see it.
struct Occupant {
    Capsule capsule;
    CollisionLayers layers = 0;
};

/// The decals of a world. Those of one material on one carrier are drawn as one instance.
struct Decals {
    using Batch = std::pair<int, int>;  ///< The carrier, as in `Instance::decalsOn`, and the material.
    struct Placed {
        Stamp id = 0;
        std::map<Batch, Mesh> pieces;  ///< In their carriers' spaces.
    };

    std::deque<Placed> placed;  ///< From the oldest.
    std::map<Batch, int> instances;
    std::vector<int> spareInstances;
};

/// What has changed in each of the scene's lists, item by item. An item's arrival is its first change.
struct Changes {
    ChangeLog meshes;     ///< Freed, which leaves it empty, or given other decals.
    ChangeLog textures;   ///< Freed, or given other pixels.
    ChangeLog lightmaps;  ///< Replaced by another copy. A page's arrival is not a change.
    ChangeLog materials, lights;
    ChangeLog staticInstances;   ///< Moved.
    ChangeLog dynamicInstances;  ///< Moved, posed, shown, hidden or given to another actor.
    ChangeLog doors;             ///< By actor: its openness.
    Stamp sky = 0;
    Stamp surroundings = 0;  ///< The sky too, or the fog, ambient, exposure, post stage or what is cut away.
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
    std::vector<AnimationEvent> events;
    std::vector<Solid> solids;
    std::set<int> cutAway;   ///< The instances that `setVisible` hides from the eye alone.
    bool hasHadFog = false;  ///< It stays true, so that fog which lifts and returns changes no program.
    Decals decals;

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
    void place(int actor);
    glm::mat4 worldFromPrefab(int actor) const;
    /// A node of -1 is the prefab itself.
    glm::mat4 worldFromNode(int actor, int node) const;

    // In attachments.cpp.
    void detach(int actor);
    /// Whether the actor, which may be -1, is the other or is attached to it through any number of parents.
    bool isHeldBy(int actor, int holder) const;

    // In looks.cpp.
    /// Null unless the instance is part of an actor that differs from its materials.
    const Look* lookOf(int instance) const;

    // In decals.cpp.
    /// Brings the decals on an instance to where that is now.
    void moveDecalsOn(int instance);
    void removeDecalsOn(int instance);
    void rebuildDecals(const Decals::Batch& batch);
    bool isCutAway(int instance) const {
        return !cutAway.empty() && cutAway.contains(scene.instances[instance].decalsOn.value_or(instance));
    }

    // In solids.cpp.
    /// After a dynamic instance has been added, moved, posed or hidden.
    void updateSolid(int instance);
    /// Of an instance's mesh. It is built on first use.
    const MeshTree& treeOf(int instance) const;
    void forgetTree(int mesh);

    // In posing.cpp.
    void pose(int actor);
    /// Empty unless the instance is skinned. For each joint, `vec4(position, 1) * rows` is in the instance's space.
    std::span<const glm::mat3x4> jointRows(int instance) const;
    /// Empty unless the instance morphs. Otherwise one for each of its mesh's targets.
    std::span<const float> morphWeights(int instance) const;
    /// In the instance's own space, as it is posed.
    Bounds localBounds(int instance) const;
    /// Its mesh's vertices, likewise. They are bent at most once for each pose, and last until the world changes.
    std::span<const glm::vec3> localPositions(int instance) const;
    Bounds bounds(int actor) const;

    // In clips.cpp.
    void play(int actor, int clip, const PlayOptions& options);
    /// Gives the actor its events, root motion and pose for the step that has just been taken from an earlier time.
    void animate(int actor, double from);

    // In doors.cpp.
    /// Throws `Error` unless it exists and is a door.
    int indexOfDoor(ActorId door) const;
    /// 0 for what is no door, and 1 for one that is broken or removed.
    float openness(int actor) const { return bodies[actor].openness; }
    /// Whether a door is still there to cast a shadow, and not broken or removed.
    bool hasLeaf(int actor) const { return !bodies[actor].broken && !bodies[actor].slot.removed; }
    void swing(int door, float openness);
    void breakDoor(int door);

    // In door_travel.cpp.
    /// Takes it towards its target, as far as the time and the walkers allow.
    void moveDoor(int door, double seconds);
    /// Doors heed it for as long as it exists.
    void admit(const std::shared_ptr<const Occupant>& occupant) const;

private:
    // Letting go of pixels that can be read again changes nothing that a reader can tell, so a const state may do it.
    std::shared_ptr<BakedLight> baked_;
    std::vector<Texture>* textures_ = &scene.textures;

    std::vector<NodePose> poses_;
    Animator::Scratch<NodePose> poseScratch_;
    Animator::Scratch<std::vector<float>> weightScratch_;
    std::vector<int> solidOfInstance_;
    mutable std::mutex geometryMutex_;
    mutable std::optional<StaticGeometry> geometry_;
    mutable Stamp geometryStamp_ = 0;
    struct BentMesh {
        Stamp pose = 0;
        std::vector<glm::vec3> positions;
    };
    mutable std::mutex queryMutex_;         // For all that follows.
    mutable std::map<int, BentMesh> bent_;  // By instance, for those that rays or walkers have come near.
    mutable std::map<std::pair<int, bool>, MeshTree> trees_;  // By mesh, and whether it is skinned.
    mutable std::vector<std::weak_ptr<const Occupant>> occupants_;
};

}  // namespace sconce::world
