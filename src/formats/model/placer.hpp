#pragma once

#include <tuple>

#include "formats/common/limits.hpp"
#include "formats/model/emission_switches.hpp"

namespace sconce {

/// What one use changes of how a model looks.
struct Overrides {
    int material = -1;  ///< Replaces all of its own.
    bool flip = false;
};

/// One use of a model.
struct Placement {
    /// Its name if it has one, its transform, and how it takes part in a bake.
    Instance object;
    /// Its clip, its door and its shadow, should any of it move.
    Actor actor;
    Overrides overrides;
    std::optional<Light> lightSwitch;  ///< For those of its lamps and emitters that have none.
    bool reflectionChosen = false;     ///< Otherwise any wall mirror in it gets a planar reflection.
    std::string where;                 ///< Names its switch in messages.
};

/// A visitor chooses from a list of them.
inline constexpr std::size_t kMaxViewpoints = 256;

/// Counts what a level places, before it is placed: a small file can use a large model a great many times.
class LevelTally {
public:
    /// The meshes of whatever is added must be in `scene`.
    LevelTally(const Scene& scene, const std::string& where)
        : scene_(scene), triangles_(kTriangleLimit, where), parts_(kPartLimit, where) {}

    /// An instance, or a part of a prefab.
    void addPart(int mesh) {
        parts_.add(1);
        triangles_.add(scene_.meshes[mesh].triangleCount());
    }

    void add(const Prefab& prefab) {
        parts_.add(prefab.nodes.size());
        for (const Prefab::Part& part : prefab.parts) addPart(part.mesh);
    }

    void add(const Model& model) {
        parts_.add(model.scene.lights.size() + model.scene.spawnPoints.size() + model.scene.viewpoints.size());
        add(model.rig);
    }

private:
    const Scene& scene_;
    Tally triangles_;
    Tally parts_;
};

Camera movedCamera(const Camera& camera, const glm::mat4& transform);

/// Puts models into a scene: what stands still as instances, and what moves as actors, which share their prefabs.
/// The models' assets must be in the scene already, and the models must outlive this.
class Placer {
public:
    explicit Placer(Scene& scene) : scene_(scene) { scene.sources = sources_; }

    /// Adds all of the model as a prefab that nothing places yet.
    void addPrefab(const std::string& name, const Model& model, const Overrides& overrides,
                   const glm::mat4& prefabFromModel);

    void place(const Model& model, Placement placement);
    /// Places one that `addPrefab` has added, as an actor.
    Actor& placePrefab(int prefab, const Placement& placement);

    /// Makes the model's world the scene's sky, and gives the scene the model's exposure unless it has one.
    void placeWorld(const Model& model, const glm::mat4& worldFromModel);

    /// Once all is placed and the materials are settled, adds the switches of emitters. Then gives each actor and
    /// switchable light that has no name one that nothing else has. An actor's comes from its prefab.
    void finish();

private:
    void nameTheNameless();
    void placeViewpoints(const Model& model, const glm::mat4& worldFromModel);
    void placeLamps(const Model& model, const Placement& placement);
    void placeGeometry(const Model& model, const Placement& placement);
    void placeMover(const Model& model, const Mover& mover, const Placement& placement);
    void placeAsActor(const Model& model, const std::vector<int>& parts, const Placement& placement);
    void placeAsInstance(const Instance& part, const Placement& placement, bool reflectionChosen);
    int prefabOf(const Model& model, const std::vector<int>& parts, const Mover* mover, const Overrides& overrides);
    int addOverridden(Prefab prefab, const Overrides& overrides);
    int flippedMesh(int mesh);

    Scene& scene_;
    std::shared_ptr<Sources> sources_ = std::make_shared<Sources>();
    std::map<int, SourcePlacement> prefabSources_;
    UniqueNames prefabNames_;
    std::set<std::string> viewpointNames_;
    std::map<std::tuple<const Model*, std::vector<int>, const Mover*, int, bool>, int> prefabs_;
    std::map<int, int> flippedMeshes_;
    std::vector<SwitchedUse> switchedUses_;
};

// What a level gets where its files do not say.

/// Shines over the left shoulder of a framing camera, and suits the default gradient sky.
Light defaultSun();

/// A view of all of `bounds` from the front, a little above and to the right, in a picture at least as wide as tall.
Camera framingCamera(const Bounds& bounds, float fov);

/// The camera that a model brought, if it looks at anything in `bounds`, or else a framing one.
Camera chooseCamera(const std::optional<Camera>& own, const Bounds& bounds);

}  // namespace sconce
