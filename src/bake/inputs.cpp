#include "bake/inputs.hpp"

#include <set>

namespace sconce::baking {
namespace {

// A map by its pixels, since adding an object elsewhere renumbers the textures.
Key mapKey(const Scene& scene, Map map, std::vector<std::optional<Key>>& imageKeys, const Job& job) {
    if (!map) return {};
    std::optional<Key>& image = imageKeys[map.texture];
    if (!image) image = job.key("image", scene.textures[map.texture].image);
    map.texture = 0;
    return job.key("map", map, *image);
}

// A key for each instance that has faces.
template <class Describer>
std::vector<Key> instanceKeys(const Geometry& geometry, const Job& job, const Describer& describeInstance) {
    std::set<Index> instances;
    for (const Face& face : geometry.faces) instances.insert(instances.end(), face.instance);
    const Scene& scene = *geometry.scene;
    std::vector<std::optional<Key>> imageKeys(scene.textures.size());
    std::vector<Key> keys;
    for (const Index index : instances) {
        const Material& material = scene.materials[scene.instances[index].material];
        const auto keyOfMap = [&](MapSlot slot) { return mapKey(scene, material.map(slot), imageKeys, job); };
        keys.push_back(describeInstance(index, material, keyOfMap));
    }
    return keys;
}

}  // namespace

Key shapeKey(const Geometry& geometry, const Job& job) {
    const auto shapeOf = [&](Index index, const Material& material, const auto& keyOfMap) {
        const Instance& instance = geometry.scene->instances[index];
        const Key holes =
            isOpaque(material)
                ? Key()
                : job.key("holes", material.alphaMode, material.opacity, material.alphaCutoff, material.color,
                          material.transmission, material.shading, material.metallic, keyOfMap(MapSlot::Color),
                          keyOfMap(MapSlot::Opacity), keyOfMap(MapSlot::Transmission), keyOfMap(MapSlot::Metallic));
        return job.key("instance", describe(*geometry.scene, index), instance.kind, instance.lightmapScale,
                       instance.keepLightmapUvs, instance.actor, material.doubleSided, emits(material), holes);
    };
    return job.key("shape", geometry.origin, geometry.vertices, geometry.welds, geometry.faces, geometry.terrain,
                   instanceKeys(geometry, job, shapeOf));
}

Key paintKey(const Geometry& geometry, const Job& job) {
    const auto paintOf = [&](Index /*instance*/, const Material& material, const auto& keyOfMap) {
        return job.key("material", material.color, material.emission, keyOfMap(MapSlot::Color),
                       keyOfMap(MapSlot::Emission));
    };
    return job.key("paint", instanceKeys(geometry, job, paintOf));
}

}  // namespace sconce::baking
