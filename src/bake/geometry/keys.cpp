#include "bake/geometry/keys.hpp"

#include <set>

namespace sconce::baking {
namespace {

// A map by its pixels, since adding an object elsewhere renumbers the textures.
Key mapKey(const Scene& scene, Map map, std::vector<std::optional<Key>>& imageKeys, const Cache& cache) {
    if (!map) return {};
    std::optional<Key>& image = imageKeys[map.texture];
    if (!image) image = cache.key(scene.textures[map.texture].image);
    map.texture = 0;
    return cache.key(map, *image);
}

// A key for each instance that has faces.
template <class Describer>
std::vector<Key> instanceKeys(const Geometry& geometry, const Cache& cache, const Describer& describeInstance) {
    std::set<Index> instances;
    for (const Face& face : geometry.faces) instances.insert(instances.end(), face.instance);
    const Scene& scene = *geometry.scene;
    std::vector<std::optional<Key>> imageKeys(scene.textures.size());
    std::vector<Key> keys;
    for (const Index index : instances) {
        const Material& material = scene.materials[scene.instances[index].material];
        const auto keyOfMap = [&](MapSlot slot) { return mapKey(scene, material.map(slot), imageKeys, cache); };
        keys.push_back(describeInstance(index, material, keyOfMap));
    }
    return keys;
}

}  // namespace

Keyed<const Geometry&> keyedByShape(const Geometry& geometry, const Cache& cache) {
    const auto shapeOf = [&](Index index, const Material& material, const auto& keyOfMap) {
        const Instance& instance = geometry.scene->instances[index];
        const Key holes =
            isOpaque(material)
                ? Key()
                : cache.key(material.alphaMode, material.opacity, material.alphaCutoff, material.color,
                            material.transmission, material.shading, material.metallic, keyOfMap(MapSlot::Color),
                            keyOfMap(MapSlot::Opacity), keyOfMap(MapSlot::Transmission), keyOfMap(MapSlot::Metallic));
        return cache.key(describe(*geometry.scene, index), instance.worldFromObject, instance.kind,
                         instance.lightmapScale, instance.keepLightmapUvs, instance.actor, material.doubleSided,
                         emits(material), holes, instance.castsShadow, material.translucency > 0);
    };
    const glm::vec2 terrainSize = geometry.terrain != kNone ? geometry.scene->terrain->size : glm::vec2(0);
    return {cache.key(geometry.origin, geometry.vertices, geometry.welds, geometry.faces, geometry.terrain, terrainSize,
                      geometry.keptPages, instanceKeys(geometry, cache, shapeOf)),
            geometry};
}

Keyed<const Geometry&> keyedByColors(const Geometry& geometry, const Cache& cache) {
    const auto colorsOf = [&](Index /*instance*/, const Material& material, const auto& keyOfMap) {
        return cache.key(material.color, material.emission, keyOfMap(MapSlot::Color), keyOfMap(MapSlot::Emission),
                         material.translucency, material.translucentColor, material.emissionSwitch);
    };
    return {cache.key(instanceKeys(geometry, cache, colorsOf)), geometry};
}

}  // namespace sconce::baking
