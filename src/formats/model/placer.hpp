#pragma once

#include <tuple>

#include "formats/model/model.hpp"
#include "formats/model/unique_names.hpp"

namespace sconce {

/// How a model is to look.
struct Finish {
    int material = -1;  ///< Replaces all of its own.
    bool flip = false;
};

/// One use of a model.
struct Placement {
    /// Its name if it has one, its transform, and how it takes part in a bake.
    Instance object;
    /// Its clip, its door and its shadow, should any of it move.
    Actor actor;
    Finish finish;
};

/// Puts models into a scene: what stands still as instances, and what moves as actors, which share their prefabs.
/// The models' assets must be in the scene already, and the models must outlive this.
class Placer {
public:
    explicit Placer(Scene& scene) : scene_(scene) {}

    /// Adds all of the model as a prefab that nothing places yet.
    void addPrefab(const std::string& name, const Model& model, const Finish& finish, const glm::mat4& prefabFromModel);

    void place(const Model& model, const Placement& placement);

    /// Once all is placed, gives each actor and switchable light that has no name one that nothing else has.
    /// An actor's comes from its prefab.
    void nameTheNameless();

private:
    void placeGeometry(const Model& model, const Placement& placement);
    void placeMover(const Model& model, const Mover& mover, const Placement& placement);
    void placeAsActor(const Model& model, const std::vector<int>& parts, const Placement& placement);
    void placeAsInstance(const Instance& part, const Placement& placement);
    int prefabOf(const Model& model, const std::vector<int>& parts, const Mover* mover, const Finish& finish);
    int addFinished(Prefab prefab, const Finish& finish);
    int flippedMesh(int mesh);

    Scene& scene_;
    UniqueNames prefabNames_;
    std::map<std::tuple<const Model*, std::vector<int>, const Mover*, int, bool>, int> prefabs_;
    std::map<int, int> flippedMeshes_;
};

/// Takes a model that is opened by itself into a scene, where it plays its first clip.
Scene placeAlone(Model model);

}  // namespace sconce
