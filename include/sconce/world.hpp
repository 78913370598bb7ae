#pragma once

#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sconce/animation.hpp"
#include "sconce/collision.hpp"
#include "sconce/decal.hpp"
#include "sconce/scene.hpp"

namespace sconce {

class Particles;
struct Lightmap;

namespace world {
struct State;
}

struct BreakOptions {
    glm::vec3 push{0};  ///< The mean velocity of the splinters. Without one they fly every way.
    int splinters = 160;
};

/// All that changes about a door, for a saved game.
struct DoorState {
    float openness = 0;
    float target = 0;  ///< The openness that it is on its way to.
    bool broken = false;
};

/// Where an actor is held.
struct Attachment {
    ActorId parent;
    std::string bone;             ///< A node of the parent. If empty, the parent as a whole.
    glm::mat4 boneFromPrefab{1};  ///< The bone's own scale applies on top of this.
};

/// Changes how one actor looks, whatever its materials.
struct Tint {
    glm::vec3 color{1};  ///< Multiplies their colour.
    glm::vec3 glow{0};   ///< Is added to their emission.

    bool operator==(const Tint&) const = default;
};

/// A scene that changes with time. Whatever would make it malformed throws `Error`, and changes nothing.
/// So does a name that nothing has, with a list of the names that there are.
class World {
public:
    /// An empty one. Assign it to a world to unload that world's level and all that was added to it.
    World();
    explicit World(Scene scene);
    World(World&&) noexcept;
    World& operator=(World&&) noexcept;
    ~World();

    /// With a dynamic instance for each part of each actor. Its lists may grow, so keep indices and not pointers.
    /// What is removed stays in its list, hidden or dark, until its place is needed.
    /// A texture that was loaded from a file has no pixels here once it is on the GPU.
    const Scene& scene() const;

    /// Seconds since the level began.
    double time() const;
    /// Plays the clips, swings the doors and moves the particles. One long step poses as many short ones do.
    /// A door that is shutting waits while a `Walker` that it cannot push aside is in its way.
    void advance(double seconds);

    Particles& particles();
    const Particles& particles() const;

    /// Gives the doors of that name their openness, or the lights their level: from 0 to 1, at once.
    void set(std::string_view name, float value);

    // Actors.

    /// Makes a prefab of all that a loaded model draws, with its clips. Returns its index in `Scene::prefabs`.
    /// A name that is taken is refused.
    int addPrefab(std::string name, Scene model);
    /// Removes its actors, and frees the meshes, materials and textures that nothing else uses.
    /// Its name is free again, but no index is ever given to anything else.
    void removePrefab(int index);
    int findPrefab(std::string_view name) const;
    const SpawnPoint& findSpawnPoint(std::string_view name) const;

    ActorId spawn(Actor actor);
    ActorId spawn(std::string_view prefab, const glm::mat4& worldFromPrefab);
    /// With its +Z, which is the front of a glTF model, along the point's `forward`.
    ActorId spawn(std::string_view prefab, const SpawnPoint& point);
    /// With all that is attached to it.
    void remove(ActorId actor);

    bool exists(ActorId actor) const;
    std::vector<ActorId> actors() const;
    /// The first of that name.
    ActorId findActor(std::string_view name) const;
    const Actor& actor(ActorId actor) const;

    /// Not for doors, which only open and shut. An attached actor is held in its new place from then on.
    void setTransform(ActorId actor, const glm::mat4& worldFromPrefab);
    /// Rays and walkers pass through a hidden actor. What is attached to it is hidden too.
    void setVisible(ActorId actor, bool visible);
    /// What `setVisible` last gave this actor itself, whatever its parents have.
    bool isVisible(ActorId actor) const;
    void setLayers(ActorId actor, CollisionLayers layers);
    void setCastsShadow(ActorId actor, bool castsShadow);
    /// In the world, as it is posed.
    Bounds bounds(ActorId actor) const;

    /// From now on it moves with its parent. A door can be a parent, but can have none.
    void attach(ActorId actor, const Attachment& attachment);
    /// Leaves it where it is.
    void detach(ActorId actor);
    /// Its `parent` is empty if there is none.
    Attachment attachment(ActorId actor) const;

    void setTint(ActorId actor, const Tint& tint);
    Tint tint(ActorId actor) const;
    /// Gives this actor alone another material: in all its parts, or in those whose prefab has the one `replaced`.
    void setMaterial(ActorId actor, int material, std::optional<int> replaced = {});
    /// Gives it its prefab's materials again, with their own uniforms.
    void resetMaterials(ActorId actor);
    /// Of the shaders of its materials, for this actor alone.
    void setUniform(ActorId actor, std::string_view name, const ShaderValue& value);

    // Animation.

    /// A clip that has ended starts again.
    void play(ActorId actor, std::string_view clip, const PlayOptions& options = {});
    /// Fades back to the lower layers, or to the rest pose.
    void stop(ActorId actor, float fade = 0.2f, int layer = 0);
    /// The name of the clip last played, or nothing.
    std::string_view playing(ActorId actor, int layer = 0) const;
    /// How far that clip has come, from 0 to its duration.
    float clipTime(ActorId actor, int layer = 0) const;
    /// Whether a clip that does not loop has reached its last pose, or none is playing.
    bool hasEnded(ActorId actor, int layer = 0) const;
    /// All that poses it, fades included. Given to `setClips`, in any world, it goes on exactly as it would have.
    std::vector<PlayingClip> clips(ActorId actor) const;
    void setClips(ActorId actor, const std::vector<PlayingClip>& clips);

    void addEvent(int prefab, std::string_view clip, Clip::Event event);
    /// Those of the last `advance`, in their order. A clip that is fading out fires none.
    const std::vector<AnimationEvent>& events() const;
    /// How far its clips would have taken it in the last `advance`, in world space. See `PlayOptions::rootMotion`.
    glm::vec3 rootMotion(ActorId actor) const;

    /// Holds every morph target of that name at a weight. Without one, it is left to the clips again.
    void setMorphWeight(ActorId actor, std::string_view target, std::optional<float> weight);
    float morphWeight(ActorId actor, std::string_view target) const;

    /// Where a node is now.
    glm::mat4 worldFromNode(ActorId actor, std::string_view node) const;

    // Doors. A broken one stays open, whatever is asked of it.

    ActorId findDoor(std::string_view name) const;
    /// The door that someone looking along the ray would work: the first whose leaf or empty doorway it meets.
    ActorId doorAlong(const Ray& ray) const;
    /// The box that it fills when it is shut.
    Bounds doorway(ActorId door) const;
    /// These two set it moving.
    void openDoor(ActorId door);
    void shutDoor(ActorId door);
    /// Puts it there at once, and leaves it there: 0 is shut and 1 is open.
    void setOpenness(ActorId door, float openness);
    /// The leaf vanishes into splinters of its own material, and lets the light through.
    void breakDoor(ActorId door, const BreakOptions& options = {});
    float openness(ActorId door) const;
    /// Whether it is on its way open, or has come to rest anywhere but shut.
    bool isOpening(ActorId door) const;
    bool isBroken(ActorId door) const;
    DoorState doorState(ActorId door) const;
    /// At once, and with no splinters.
    void setDoorState(ActorId door, const DoorState& state);

    // Lights. A name stands for every switchable or dynamic light that has it.

    void setLightLevel(std::string_view name, float level);
    void setLightColor(std::string_view name, const glm::vec3& color);
    float lightLevel(std::string_view name) const;

    /// It becomes dynamic, whatever its mode.
    LightId addLight(Light light);
    void setLight(LightId id, Light light);
    void removeLight(LightId id);

    // The surroundings. Baked light does not follow these, unless it has a switch.

    void setSky(Sky sky);
    void setFog(const Fog& fog);
    void setAmbient(const glm::vec3& ambient);
    /// Without one, it is automatic.
    void setExposure(std::optional<float> exposure);
    void setPost(const Post& post);
    /// Hides the level's objects of that name from the eye alone, as a roof is for a view from above. They still cast
    /// their shadows, and stop walkers.
    void setVisible(std::string_view object, bool visible);

    // Decals.

    /// It lies on the level, the terrain, doors and rigid actors, and moves with those. Later ones cover earlier ones
    /// of the same material.
    DecalId addDecal(const Decal& decal);
    /// Does nothing if it has gone already.
    void removeDecal(DecalId decal);

    // The scene's own lists, by index.

    /// Not for the parts of actors, nor for what has a lightmap, whose light a bake has fixed.
    void setTransform(int instance, const glm::mat4& worldFromObject);
    /// Baked light does not follow, except for the colour, intensity and level of a switchable light.
    void setLight(int index, const Light& light);
    int findMaterial(std::string_view name) const;
    int addMaterial(const Material& material);
    /// One without a name takes that of the material which it replaces.
    void setMaterial(int index, const Material& material);
    /// Of its shader.
    void setUniform(int material, std::string_view name, const ShaderValue& value);
    /// Returns its index, for a material's maps. It stays until it is removed.
    int addTexture(Texture texture);
    /// Gives it other pixels, of any size, as when a finer copy has arrived. Not for those of a terrain's layers.
    void setTexture(int index, Texture texture);
    /// Frees it. The materials that read it lose those maps.
    void removeTexture(int index);
    /// Replaces a page of baked light with a finer or coarser copy, which has the same textures in the same formats.
    /// In a level with doors, switches or a terrain, its `light` must keep its size.
    void setLightmap(int page, Lightmap lightmap);

    // Collision.

    /// The nearest triangle, from either side: of the level, the terrain, a door, or a character as it is posed.
    std::optional<RayHit> castRay(const Ray& ray) const;
    /// The actors on those layers of which a part's box, as it is turned, reaches into the shape.
    std::vector<ActorId> overlapping(const Capsule& capsule, CollisionLayers layers = kAllLayers) const;
    std::vector<ActorId> overlapping(const Bounds& box, CollisionLayers layers = kAllLayers) const;

    /// The triangles that never move: the level's and the terrain's. With a region, only those that touch it.
    CollisionMesh collisionMesh(const std::optional<Bounds>& region = {}) const;
    /// An actor's, as it stands and is posed.
    CollisionMesh collisionMesh(ActorId actor) const;

private:
    friend struct world::State;

    std::unique_ptr<world::State> state_;
};

/// Stands a model at `position` with its +Z along `forward`, and its +Y as near to up as that allows.
glm::mat4 placement(const glm::vec3& position, const glm::vec3& forward = {0, 0, 1});

}  // namespace sconce
