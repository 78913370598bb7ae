#include "sconce/scene.hpp"

namespace sconce {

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
        const Mesh& mesh = scene.meshes[instance.mesh];
        for (const std::uint32_t index : mesh.indices) {
            bounds.add(glm::vec3(instance.worldFromObject * glm::vec4(mesh.positions[index], 1)));
        }
    }
    return bounds;
}

std::size_t triangleCount(const Scene& scene) {
    std::size_t count = 0;
    if (scene.terrain)
        count = std::size_t{2} * (scene.terrain->heights.width - 1) * (scene.terrain->heights.height - 1);
    for (const Instance& instance : scene.instances) count += scene.meshes[instance.mesh].triangleCount();
    return count;
}

}  // namespace sconce
