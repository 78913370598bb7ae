#include "formats/model/placer.hpp"

#include <algorithm>
#include <numeric>

#include <glm/gtc/matrix_inverse.hpp>

#include "assets/animation/prefab_tools.hpp"
#include "assets/animation/rest_pose.hpp"
#include "scene/contents.hpp"
#include "scene/winding.hpp"

namespace sconce {
namespace {

const Clip* findClip(const Prefab& prefab, const std::string& name) {
    const auto found =
        std::find_if(prefab.clips.begin(), prefab.clips.end(), [&](const Clip& clip) { return clip.name == name; });
    return found == prefab.clips.end() ? nullptr : &*found;
}

Door movedDoor(Door door, const glm::mat4& transform) {
    door.slide = glm::mat3(transform) * door.slide;
    door.hinge = movedPoint(door.hinge, transform);
    door.axis = movedDirection(door.axis, transform);
    if (glm::determinant(glm::mat3(transform)) < 0) door.angle = -door.angle;
    return door;
}

}  // namespace

void Placer::addPrefab(const std::string& name, const Model& model, const Finish& finish,
                       const glm::mat4& prefabFromModel) {
    Prefab prefab = model.rig;
    prefab.name = name;
    if (prefabFromModel != glm::mat4(1)) addRoot(prefab, poseOf(prefabFromModel));
    addFinished(std::move(prefab), finish);
}

void Placer::place(const Model& model, const Placement& placement) {
    placeGeometry(model, placement);
    const glm::mat4& transform = placement.object.worldFromObject;
    for (Light light : model.scene.lights) {
        light.position = movedPoint(light.position, transform);
        light.direction = movedDirection(light.direction, transform);
        scene_.lights.push_back(std::move(light));
    }
    for (const SpawnPoint& point : model.scene.spawnPoints) {
        scene_.spawnPoints.push_back(
            {point.name, movedPoint(point.position, transform), movedDirection(point.forward, transform)});
    }
}

void Placer::nameTheNameless() {
    UniqueNames names;  // Doors and lights are set by name alike.
    for (const Actor& actor : scene_.actors) names.reserve(actor.name);
    for (const Light& light : scene_.lights) names.reserve(light.name);
    for (Actor& actor : scene_.actors) {
        if (actor.name.empty()) actor.name = names.take(scene_.prefabs[actor.prefab].name);
    }
    for (Light& light : scene_.lights) {
        if (light.name.empty() && light.mode == LightMode::Switchable) light.name = names.take("light");
    }
}

void Placer::placeGeometry(const Model& model, const Placement& placement) {
    const std::vector<Instance>& instances = model.scene.instances;
    if (placement.actor.door || placement.object.kind == ObjectKind::Dynamic) {
        std::vector<int> all(instances.size());
        std::iota(all.begin(), all.end(), 0);
        return placeAsActor(model, all, placement);
    }

    std::vector<bool> marked(instances.size());
    for (const Mover& mover : model.movers) {
        for (const int part : mover.parts) marked[part] = true;
        placeMover(model, mover, placement);
    }
    // Only what the clip moves leaves the bake: a fan, and not the room around it.
    const Clip* clip = findClip(model.rig, placement.actor.animation);
    const std::vector<bool> moved = partsMovedBy(model.rig, clip != nullptr ? *clip : Clip());
    std::vector<int> animated;
    for (int part = 0; part < static_cast<int>(instances.size()); ++part) {
        if (marked[part]) continue;
        if (moved[part]) {
            animated.push_back(part);
        } else {
            placeAsInstance(instances[part], placement);
        }
    }
    placeAsActor(model, animated, placement);
}

void Placer::placeMover(const Model& model, const Mover& mover, const Placement& placement) {
    const glm::mat4& transform = placement.object.worldFromObject;
    Actor actor = mover.actor;
    actor.name = mover.parts.size() == model.rig.parts.size() ? placement.object.name : "";
    actor.prefab = prefabOf(model, mover.parts, &mover, placement.finish);
    actor.worldFromPrefab = transform * actor.worldFromPrefab;
    actor.dropShadow = actor.dropShadow && placement.actor.dropShadow;
    if (actor.door) {
        actor.door = movedDoor(*actor.door, transform);
    } else if (actor.animation.empty() &&
               findClip(scene_.prefabs[actor.prefab], placement.actor.animation) != nullptr) {
        actor.animation = placement.actor.animation;
    }
    scene_.actors.push_back(std::move(actor));
}

void Placer::placeAsActor(const Model& model, const std::vector<int>& parts, const Placement& placement) {
    if (parts.empty()) return;
    Actor& actor = scene_.actors.emplace_back(placement.actor);
    actor.name = placement.object.name;
    actor.prefab = prefabOf(model, parts, nullptr, placement.finish);
    actor.worldFromPrefab = placement.object.worldFromObject;
}

void Placer::placeAsInstance(const Instance& part, const Placement& placement) {
    const Instance& object = placement.object;
    Instance& instance = scene_.instances.emplace_back(part);
    if (!object.name.empty()) instance.name = object.name;
    if (placement.finish.material >= 0) instance.material = placement.finish.material;
    if (placement.finish.flip) instance.mesh = flippedMesh(part.mesh);
    instance.worldFromObject = object.worldFromObject * part.worldFromObject;
    if (object.kind == ObjectKind::Detail) instance.kind = ObjectKind::Detail;
    instance.lightmapScale =
        std::clamp<float>(part.lightmapScale * object.lightmapScale, kLeastLightmapScale, kMostLightmapScale);
    instance.keepLightmapUvs |= object.keepLightmapUvs;
    instance.planarReflection |= object.planarReflection;
}

int Placer::prefabOf(const Model& model, const std::vector<int>& parts, const Mover* mover, const Finish& finish) {
    const auto [entry, added] = prefabs_.try_emplace({&model, parts, mover, finish.material, finish.flip});
    if (!added) return entry->second;
    Prefab prefab = parts.size() == model.rig.parts.size() ? model.rig : subsetOf(model.rig, parts);
    if (mover != nullptr) {
        if (!mover->actor.name.empty()) prefab.name = mover->actor.name;
        addRoot(prefab, poseOf(glm::affineInverse(glm::dmat4(mover->actor.worldFromPrefab))));
    }
    return entry->second = addFinished(std::move(prefab), finish);
}

int Placer::addFinished(Prefab prefab, const Finish& finish) {
    prefab.name = prefabNames_.take(prefab.name);
    dropIdleNodes(prefab);
    for (Prefab::Part& part : prefab.parts) {
        if (finish.material >= 0) part.material = finish.material;
        if (finish.flip) part.mesh = flippedMesh(part.mesh);
    }
    scene_.prefabs.push_back(std::move(prefab));
    return static_cast<int>(scene_.prefabs.size()) - 1;
}

int Placer::flippedMesh(int mesh) {
    const auto [entry, added] = flippedMeshes_.try_emplace(mesh, static_cast<int>(scene_.meshes.size()));
    if (added) scene_.meshes.push_back(rewound(scene_.meshes[mesh]));
    return entry->second;
}

Scene placeAlone(Model model) {
    Scene scene;
    moveAssets(model.scene, model.rig, scene);
    Placement placement;
    if (!model.rig.clips.empty()) placement.actor.animation = model.rig.clips.front().name;
    Placer placer(scene);
    placer.place(model, placement);
    placer.nameTheNameless();
    return scene;
}

}  // namespace sconce
