#include "bake/geometry/keys.hpp"

#include <map>
#include <set>

#include "core/containers.hpp"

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

template <class MapKey>
Key shapeKey(const Instance& instance, const Material& material, const MapKey& keyOfMap, const Cache& cache) {
    const Key holes =
        isOpaque(material)
            ? Key()
            : cache.key(material.alphaMode, material.opacity, material.alphaCutoff, material.color,
                        material.transmission, material.shading, material.metallic, keyOfMap(MapSlot::Color),
                        keyOfMap(MapSlot::Opacity), keyOfMap(MapSlot::Transmission), keyOfMap(MapSlot::Metallic));
    return cache.key(instance.worldFromObject, instance.kind, instance.lightmapScale, instance.keepLightmapUvs,
                     instance.actor, material.doubleSided, emits(material), holes, instance.castsShadow,
                     material.translucency);
}

template <class MapKey>
Key colorKey(const Material& material, const MapKey& keyOfMap, const Cache& cache) {
    return cache.key(material.color, material.emission, keyOfMap(MapSlot::Color), keyOfMap(MapSlot::Emission),
                     material.translucency, material.translucentColor, material.emissionSwitch);
}

}  // namespace

Keyed<const Geometry&> keyedByShape(const Geometry& geometry, const Cache& cache) {
    const auto shapeOf = [&](Index index, const Material& material, const auto& keyOfMap) {
        return cache.key(describe(*geometry.scene, index),
                         shapeKey(geometry.scene->instances[index], material, keyOfMap, cache));
    };
    const glm::vec2 terrainSize = geometry.terrain != kNone ? geometry.scene->terrain->size : glm::vec2(0);
    return {cache.key(geometry.origin, geometry.vertices, geometry.welds, geometry.faces, geometry.terrain, terrainSize,
                      geometry.keptPages, instanceKeys(geometry, cache, shapeOf)),
            geometry};
}

Keyed<const Geometry&> keyedByColors(const Geometry& geometry, const Cache& cache) {
    const auto colorsOf = [&](Index /*instance*/, const Material& material, const auto& keyOfMap) {
        return colorKey(material, keyOfMap, cache);
    };
    return {cache.key(instanceKeys(geometry, cache, colorsOf)), geometry};
}

std::vector<ObjectPrint> objectPrintsOf(const Geometry& geometry, const Cache& cache) {
    const Scene& scene = *geometry.scene;
    std::vector<Bounds> bounds(scene.instances.size());
    for (const Face& face : geometry.faces) {
        for (int k = 0; k < 3; ++k) bounds[face.instance].add(geometry.corner(face, k));
    }
    std::map<int, Key> meshKeys;
    std::vector<ObjectPrint> prints;
    instanceKeys(geometry, cache, [&](Index index, const Material& material, const auto& keyOfMap) {
        const Instance& instance = scene.instances[index];
        const Key mesh = memoized(meshKeys, instance.mesh, [&] { return cache.key(scene.meshes[instance.mesh]); });
        const Key key =
            cache.key(mesh, shapeKey(instance, material, keyOfMap, cache), colorKey(material, keyOfMap, cache));
        prints.push_back({key, bounds[index], emits(material)});
        return key;
    });
    std::ranges::sort(prints, {}, &ObjectPrint::key);
    return prints;
}

}  // namespace sconce::baking
