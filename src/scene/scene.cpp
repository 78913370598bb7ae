#include "sconce/scene.hpp"

#include "assets/animation/rest_pose.hpp"

namespace sconce {
namespace {

void addVertices(Bounds& bounds, const Mesh& mesh, const glm::mat4& worldFromMesh) {
    for (const std::uint32_t index : mesh.indices)
        bounds.add(glm::vec3(worldFromMesh * glm::vec4(mesh.positions[index], 1)));
}

}  // namespace

Instance& addObject(Scene& scene, Mesh mesh, Material material, const glm::mat4& worldFromObject) {
    scene.instances.push_back({.name = mesh.name,
                               .mesh = static_cast<int>(scene.meshes.size()),
                               .material = static_cast<int>(scene.materials.size()),
                               .worldFromObject = worldFromObject});
    scene.meshes.push_back(std::move(mesh));
    scene.materials.push_back(std::move(material));
    return scene.instances.back();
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
            if (part.skin >= 0) {
                addVertices(bounds, skinned(mesh, prefab.skins[part.skin], nodes), actor.worldFromPrefab);
            } else {
                addVertices(bounds, mesh, actor.worldFromPrefab * prefabFromMesh(part, nodes));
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

}  // namespace sconce
