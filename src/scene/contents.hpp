#pragma once

#include <set>

#include "sconce/scene.hpp"

// What loaders, worlds and bakes all ask of a scene's lists.

namespace sconce {

/// Calls `visit` with each instance, and each part of a prefab. Both have a `mesh` and a `material`.
template <class AnyScene, class Visitor>
void forEachSurface(AnyScene& scene, const Visitor& visit) {
    for (auto& instance : scene.instances) visit(instance);
    for (auto& prefab : scene.prefabs) {
        for (auto& part : prefab.parts) visit(part);
    }
}

inline bool isDoor(const Scene& scene, const Instance& instance) {
    return instance.actor >= 0 && scene.actors[instance.actor].door.has_value();
}

/// What multiplies the emission or the sky that has this switch, as it stands. One of -1 is always on.
inline glm::vec3 gainOfSwitch(int light, const Scene& scene) {
    if (light < 0) return glm::vec3(1);
    return scene.lights[light].color * (scene.lights[light].intensity * scene.lights[light].level);
}

/// Its index in `Scene::lights`, or -1 if the sky has none.
int switchOfSky(const Scene& scene);

inline glm::vec3 gainOfSky(const Scene& scene) {
    return gainOfSwitch(switchOfSky(scene), scene);
}

/// A dynamic instance for each part of each actor. The mesh of one that bends is left unbent.
std::vector<Instance> instancesOfActors(const Scene& scene);

/// Moves the meshes, materials and textures of `from` to the end of those of `to`, and renumbers the instances of
/// `from` and the parts of `prefab` to match.
void moveAssets(Scene& from, Prefab& prefab, Scene& to);

/// Those that its layers read.
std::set<int> texturesOfTerrain(const Scene& scene);

/// Gives tangents to each mesh that has none and is drawn with a normal map.
void addMissingTangents(Scene& scene);

}  // namespace sconce
