#include "sconce/world.hpp"

#include "scene/validation.hpp"
#include "sconce/mesh_tools.hpp"

namespace sconce {

World::World(Scene scene) : scene_(std::move(scene)) {
    validate(scene_);
    for (const Instance& instance : scene_.instances) {
        const Map& normalMap = scene_.materials[instance.material].map(MapSlot::Normal);
        Mesh& mesh = scene_.meshes[instance.mesh];
        if (normalMap && mesh.tangents.empty() && !mesh.uvs[normalMap.uvSet].empty()) {
            makeTangents(mesh, normalMap.uvSet);
        }
    }
}

void World::setTransform(int instance, const glm::mat4& worldFromObject) {
    validateIndex(instance, scene_.instances.size(), "setTransform", "instance");
    validate(worldFromObject, instance);
    scene_.instances[instance].worldFromObject = worldFromObject;
    ++revisions_.transforms;
}

void World::setMaterial(int index, const Material& material) {
    validateIndex(index, scene_.materials.size(), "setMaterial", "material");
    validate(material, index, scene_);
    scene_.materials[index] = material;
    ++revisions_.materials;
}

void World::setLight(int index, const Light& light) {
    validateIndex(index, scene_.lights.size(), "setLight", "light");
    validate(light, index);
    scene_.lights[index] = light;
    ++revisions_.lights;
}

}  // namespace sconce
