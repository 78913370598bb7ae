#include "sconce/scene.hpp"

#include "assets/animation/rest_pose.hpp"
#include "assets/animation/rig.hpp"
#include "core/containers.hpp"
#include "sconce/baked_level.hpp"

namespace sconce {
namespace {

void addVertices(Bounds& bounds, const Mesh& mesh, const glm::mat4& worldFromMesh) {
    for (const std::uint32_t index : mesh.indices)
        bounds.add(glm::vec3(worldFromMesh * glm::vec4(mesh.positions[index], 1)));
}

}  // namespace

Instance& addObject(Scene& scene, Mesh mesh, Material material, const glm::mat4& worldFromObject) {
    Instance instance{.name = mesh.name, .worldFromObject = worldFromObject};
    instance.mesh = addTo(scene.meshes, std::move(mesh));
    instance.material = addTo(scene.materials, std::move(material));
    return scene.instances.emplace_back(std::move(instance));
}

Bounds boundsOf(const Scene& scene) {
    Bounds bounds = scene.terrain ? boundsOf(*scene.terrain) : Bounds();
    for (const Instance& instance : scene.instances) {
        if (instance.actor < 0) addVertices(bounds, scene.meshes[instance.mesh], instance.worldFromObject);
    }
    for (const Actor& actor : scene.actors) {
        const Prefab& prefab = scene.prefabs[actor.prefab];
        const std::vector<glm::mat4> nodes = restTransforms(prefab);
        for (const Prefab::Part& part : prefab.parts) {
            const Mesh& mesh = scene.meshes[part.mesh];
            const glm::mat4 worldFromMesh = actor.worldFromPrefab * prefabFromMesh(part, nodes);
            if (bends(part)) {
                addVertices(bounds, restingMesh(mesh, part, prefab, nodes), worldFromMesh);
            } else {
                addVertices(bounds, mesh, worldFromMesh);
            }
        }
    }
    return bounds;
}

std::size_t triangleCount(const Scene& scene) {
    std::size_t count = 0;
    if (scene.terrain)
        count = std::size_t{2} * (scene.terrain->heights.width - 1) * (scene.terrain->heights.height - 1);
    for (const Instance& instance : scene.instances) {
        if (instance.actor < 0) count += scene.meshes[instance.mesh].triangleCount();
    }
    for (const Actor& actor : scene.actors) {
        for (const Prefab::Part& part : scene.prefabs[actor.prefab].parts)
            count += scene.meshes[part.mesh].triangleCount();
    }
    return count;
}

const BakedLight& bakedLightOf(const Scene& scene) {
    static const BakedLight kNone;
    return scene.baked ? *scene.baked : kNone;
}

Scene sceneFor(BakedLevel level, std::size_t targetIndex) {
    TargetTextures& target = level.targets.at(targetIndex);
    Scene scene = std::move(level.scene);
    level.common.lightmaps = std::move(target.lightmaps);
    scene.baked = std::make_shared<BakedLight>(std::move(level.common));
    for (std::size_t i = 0; i < target.materials.size(); ++i) {
        scene.textures[i] = {.name = std::move(scene.textures[i].name), .packed = std::move(target.materials[i])};
    }
    return scene;
}

}  // namespace sconce
