#include "formats/model/placer.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>

#include <glm/gtc/matrix_inverse.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/trigonometric.hpp>

#include "assets/animation/prefab_tools.hpp"
#include "assets/animation/rest_pose.hpp"
#include "core/checks.hpp"
#include "core/containers.hpp"
#include "core/math.hpp"
#include "formats/model/wall_mirror.hpp"
#include "scene/light_shape.hpp"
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

constexpr float kFramingFov = 45;

glm::vec3 offsetOfCorner(const Bounds& bounds, int corner) {
    return bounds.size() * (glm::vec3(corner & 1, corner >> 1 & 1, corner >> 2) - 0.5f);
}

// Whether the camera is within the sphere around the bounds, or some of that sphere is in its view.
bool sees(const Camera& camera, const Bounds& bounds) {
    const glm::vec3 toCenter = bounds.center() - camera.position;
    const float radius = glm::length(bounds.size()) / 2, distance = glm::length(toCenter);
    if (distance <= radius) return true;
    const float cosine = glm::dot(glm::normalize(camera.lookAt - camera.position), toCenter / distance);
    return std::acos(std::clamp(cosine, -1.0f, 1.0f)) < glm::radians(camera.fov) / 2 + std::asin(radius / distance);
}

}  // namespace

void Placer::addPrefab(const std::string& name, const Model& model, const Overrides& overrides,
                       const glm::mat4& prefabFromModel) {
    Prefab prefab = model.rig;
    prefab.name = name;
    if (prefabFromModel != glm::mat4(1)) addRoot(prefab, poseOf(prefabFromModel));
    prefabSources_[addOverridden(std::move(prefab), overrides)] = {.model = model.source,
                                                                   .prefabFromModel = prefabFromModel};
}

Actor& Placer::placePrefab(int prefab, const Placement& placement) {
    SourcePlacement source = prefabSources_.at(prefab);
    Actor& actor = scene_.actors.emplace_back(placement.actor);
    actor.name = source.name = placement.object.name;
    actor.prefab = prefab;
    actor.worldFromPrefab = source.worldFromPrefab = placement.object.worldFromObject;
    actor.origin.placement = addTo(sources_->placements, std::move(source));
    if (placement.lightSwitch)
        switchedUses_.push_back({placement.lightSwitch, {}, actor.origin.placement, false, placement.where});
    return actor;
}

void Placer::place(const Model& model, Placement placement) {
    assert(model.rig.parts.size() == model.scene.instances.size());
    const glm::mat4& transform = placement.object.worldFromObject;
    placement.actor.origin.placement = addTo(sources_->placements, {model.source, placement.object.name, transform});
    placeGeometry(model, placement);
    placeLamps(model, placement);
    placeViewpoints(model, transform);
    if (placement.lightSwitch || !model.switches.empty()) {
        switchedUses_.push_back({placement.lightSwitch, model.switches, placement.actor.origin.placement,
                                 !model.scene.lights.empty(), placement.where});
    }
    for (const SpawnPoint& point : model.scene.spawnPoints) {
        scene_.spawnPoints.push_back(
            {point.name, movedPoint(point.position, transform), movedDirection(point.forward, transform)});
    }
}

void Placer::placeWorld(const Model& model, const glm::mat4& worldFromModel) {
    if (!scene_.exposure) scene_.exposure = model.scene.exposure;
    if (!model.world) return;
    const float turn = std::atan2(-worldFromModel[0].z, worldFromModel[0].x);  // A sky turns only about Y.
    scene_.sky = model.world->sky;
    scene_.sky.rotation += glm::degrees(turn);
    for (const Light& sun : model.world->suns)
        scene_.lights.push_back(transformed(sun, glm::rotate(glm::mat4(1), turn, {0, 1, 0})));
}

// A model that is placed many times would fill the list with one name, so only the first of each counts.
void Placer::placeViewpoints(const Model& model, const glm::mat4& worldFromModel) {
    for (const auto& [name, own] : model.scene.viewpoints) {
        const Camera camera = movedCamera(own, worldFromModel);
        const bool aimed =
            isFinite(camera.lookAt - camera.position) && camera.lookAt != camera.position && glm::length(camera.up) > 0;
        if (aimed && !name.empty() && scene_.viewpoints.size() < kMaxViewpoints && viewpointNames_.insert(name).second)
            scene_.viewpoints.push_back({name, camera});
    }
}

void Placer::placeLamps(const Model& model, const Placement& placement) {
    for (const Light& light : model.scene.lights) {
        Light& lamp = scene_.lights.emplace_back(transformed(light, placement.object.worldFromObject));
        if (!placement.lightSwitch || lamp.mode != LightMode::Baked) continue;
        lamp.name = placement.lightSwitch->name;
        lamp.mode = LightMode::Switchable;
        lamp.level = placement.lightSwitch->level;
    }
}

void Placer::finish() {
    addEmissionSwitches(switchedUses_, prefabNames_, scene_);
    nameTheNameless();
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
    for (int part = 0; part < countOf(instances); ++part) {
        if (marked[part]) continue;
        if (moved[part]) {
            animated.push_back(part);
        } else {
            placeAsInstance(instances[part], placement,
                            placement.reflectionChosen || model.reflectionChosen.contains(part));
        }
    }
    placeAsActor(model, animated, placement);
}

void Placer::placeMover(const Model& model, const Mover& mover, const Placement& placement) {
    const glm::mat4& transform = placement.object.worldFromObject;
    Actor actor = mover.actor;
    actor.name = mover.parts.size() == model.rig.parts.size() ? placement.object.name : "";
    actor.prefab = prefabOf(model, mover.parts, &mover, placement.overrides);
    actor.worldFromPrefab = transform * actor.worldFromPrefab;
    actor.origin.placement = placement.actor.origin.placement;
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
    actor.prefab = prefabOf(model, parts, nullptr, placement.overrides);
    actor.worldFromPrefab = placement.object.worldFromObject;
}

void Placer::placeAsInstance(const Instance& part, const Placement& placement, bool reflectionChosen) {
    const Instance& object = placement.object;
    Instance& instance = scene_.instances.emplace_back(part);
    instance.origin.placement = placement.actor.origin.placement;
    if (!object.name.empty()) instance.name = object.name;
    if (placement.overrides.material >= 0) instance.material = placement.overrides.material;
    if (placement.overrides.flip) instance.mesh = flippedMesh(part.mesh);
    instance.worldFromObject = object.worldFromObject * part.worldFromObject;
    if (object.kind == ObjectKind::Detail) instance.kind = ObjectKind::Detail;
    instance.lightmapScale =
        std::clamp<float>(part.lightmapScale * object.lightmapScale, kLeastLightmapScale, kMostLightmapScale);
    instance.keepLightmapUvs |= object.keepLightmapUvs;
    instance.planarReflection |= object.planarReflection || (!reflectionChosen && isWallMirror(instance, scene_));
    instance.castsShadow &= object.castsShadow;
}

int Placer::prefabOf(const Model& model, const std::vector<int>& parts, const Mover* mover,
                     const Overrides& overrides) {
    return memoized(prefabs_, {&model, parts, mover, overrides.material, overrides.flip}, [&] {
        Prefab prefab = parts.size() == model.rig.parts.size() ? model.rig : subsetOf(model.rig, parts);
        if (mover != nullptr) {
            if (!mover->actor.name.empty()) prefab.name = mover->actor.name;
            addRoot(prefab, poseOf(glm::affineInverse(glm::dmat4(mover->actor.worldFromPrefab))));
        }
        return addOverridden(std::move(prefab), overrides);
    });
}

int Placer::addOverridden(Prefab prefab, const Overrides& overrides) {
    prefab.name = prefabNames_.take(prefab.name);
    dropIdleNodes(prefab);
    for (Prefab::Part& part : prefab.parts) {
        if (overrides.material >= 0) part.material = overrides.material;
        if (overrides.flip) part.mesh = flippedMesh(part.mesh);
    }
    return addTo(scene_.prefabs, std::move(prefab));
}

int Placer::flippedMesh(int mesh) {
    return memoized(flippedMeshes_, mesh, [&] { return addTo(scene_.meshes, rewound(scene_.meshes[mesh])); });
}

Light defaultSun() {
    return {.name = "sun",
            .type = LightType::Directional,
            .color = {1, 0.96f, 0.9f},
            .intensity = 5,
            .direction = glm::normalize(glm::vec3(0.4f, -0.8f, -0.55f)),
            .angle = 0.53f};  // As the real sun.
}

Camera movedCamera(const Camera& camera, const glm::mat4& transform) {
    return {movedPoint(camera.position, transform), movedPoint(camera.lookAt, transform),
            movedDirection(camera.up, transform), camera.fov, camera.orthoHeight};
}

Camera framingCamera(const Bounds& bounds, float fov) {
    if (bounds.empty()) return {.fov = fov};
    const glm::vec3 back = glm::normalize(glm::vec3(0.35f, 0.4f, 1));
    const glm::vec3 right = glm::normalize(glm::cross(glm::vec3(0, 1, 0), back));
    const glm::vec3 up = glm::cross(back, right);
    constexpr float kMargin = 1.08f;
    const float slope = std::tan(glm::radians(fov) / 2) / kMargin;

    // At least far enough that rounding keeps the camera apart from its target.
    float distance = std::max(1e-5f * maxComponent(glm::abs(bounds.center())), 1e-6f);
    for (int corner = 0; corner < 8; ++corner) {
        const glm::vec3 offset = offsetOfCorner(bounds, corner);
        const float sideways = std::max(std::abs(glm::dot(offset, right)), std::abs(glm::dot(offset, up)));
        distance = std::max(distance, glm::dot(offset, back) + sideways / slope);
    }
    return {.position = bounds.center() + back * distance, .lookAt = bounds.center(), .fov = fov};
}

Camera chooseCamera(const std::optional<Camera>& own, const Bounds& bounds) {
    return own && (bounds.empty() || sees(*own, bounds)) ? *own : framingCamera(bounds, kFramingFov);
}

}  // namespace sconce
