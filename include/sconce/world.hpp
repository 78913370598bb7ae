#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sconce/scene.hpp"

namespace sconce {

class Particles;
struct Lightmap;

namespace world {
struct State;
}

/// Names one thing in a `World`. It never names another: once the thing has been removed the handle is refused, and
/// so it is by every other world.
template <class Thing>
struct Handle {
    int index = -1;  ///< Into the scene's list of such things.
    std::uint64_t generation = 0;

    explicit operator bool() const { return index >= 0; }
    bool operator==(const Handle&) const = default;
};

using ActorId = Handle<Actor>;
using LightId = Handle<Light>;

struct PlayOptions {
    float fade = 0.2f;     ///< The seconds over which it takes over from what was playing.
    float speed = 1;       ///< Negative plays it backwards, from its end.
    bool loop = true;      ///< Otherwise it holds its last pose.
    float skip = 0;        ///< Starts this many of the clip's seconds in, so that a crowd need not walk in step.
    bool restart = false;  ///< Otherwise a clip that is already playing goes on, at the new speed.
};

struct BreakOptions {
    glm::vec3 push{0};  ///< The mean velocity of the splinters. Without one they fly every way.
    int splinters = 160;
};

struct Ray {
    glm::vec3 origin{0};
    glm::vec3 direction{0, 0, -1};  ///< Of any length.
    float reach = std::numeric_limits<float>::infinity();
    ActorId ignore;          ///< Usually the one who looks or shoots.
    bool hitsActors = true;  ///< Otherwise only the level and its doors stop it.
};

struct RayHit {
    float distance = 0;
    glm::vec3 position{0};
    glm::vec3 normal{0, 1, 0};  ///< On the side that the ray came from.
    int instance = -1;          ///< Index into `Scene::instances`, or -1 for the terrain.
    ActorId actor;              ///< Empty for the level.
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
    void remove(ActorId actor);

    bool exists(ActorId actor) const;
    std::vector<ActorId> actors() const;
    /// The first of that name.
    ActorId findActor(std::string_view name) const;
    const Actor& actor(ActorId actor) const;

    /// Not for doors, which only open and shut.
    void setTransform(ActorId actor, const glm::mat4& worldFromPrefab);
    /// Rays and walkers pass through a hidden actor.
    void setVisible(ActorId actor, bool visible);
    /// In the world, as it is posed.
    Bounds bounds(ActorId actor) const;

    // Animation.

    void play(ActorId actor, std::string_view clip, const PlayOptions& options = {});
    /// Fades back to the rest pose.
    void stop(ActorId actor, float fade = 0.2f);
    /// The name of the clip last played, or nothing.
    std::string_view playing(ActorId actor) const;
    /// Whether a clip that does not loop has reached its last pose, or none is playing.
    bool hasEnded(ActorId actor) const;
    /// Where a node is now, for a game to put a weapon in a hand.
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

    // Lights. A name stands for every switchable or dynamic light that has it.

    void setLightLevel(std::string_view name, float level);
    void setLightColor(std::string_view name, const glm::vec3& color);
    float lightLevel(std::string_view name) const;

    /// It becomes dynamic, whatever its mode.
    LightId addLight(Light light);
    void setLight(LightId id, Light light);
    void removeLight(LightId id);

    // The scene's own lists, by index.

    /// Not for the parts of actors, nor for what has a lightmap, whose light a bake has fixed.
    void setTransform(int instance, const glm::mat4& worldFromObject);
    /// Baked light does not follow, except for the colour, intensity and level of a switchable light.
    void setLight(int index, const Light& light);
    int findMaterial(std::string_view name) const;
    int addMaterial(const Material& material);
    void setMaterial(int index, const Material& material);
    /// Returns its index, for a material's maps. It stays until it is removed.
    int addTexture(Texture texture);
    /// Gives it other pixels, of any size, as when a finer copy has arrived. Not for those of a terrain's layers.
    void setTexture(int index, Texture texture);
    /// Frees it. The materials that read it lose those maps.
    void removeTexture(int index);
    /// Replaces a page of baked light with a finer or coarser copy, which has the same textures in the same formats.
    /// In a level with doors, switches or a terrain, its `light` must keep its size.
    void setLightmap(int page, Lightmap lightmap);

    /// The nearest triangle, from either side: of the level, the terrain, a door, or a character as it is posed.
    std::optional<RayHit> castRay(const Ray& ray) const;

private:
    friend struct world::State;

    std::unique_ptr<world::State> state_;
};

/// Stands a model at `position` with its +Z along `forward`, and its +Y as near to up as that allows.
glm::mat4 placement(const glm::vec3& position, const glm::vec3& forward = {0, 0, 1});

}  // namespace sconce
