#include "scene/validation.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "core/pixel_format.hpp"
#include "sconce/error.hpp"

namespace sconce {
namespace {

std::string placeOf(const char* kind, int index, const std::string& name = {}) {
    return name.empty() ? fmt::format("{} {}", kind, index) : fmt::format("{} {} \"{}\"", kind, index, name);
}

template <glm::length_t Size>
bool isFinite(const glm::vec<Size, float>& vector) {
    return !glm::any(glm::isnan(vector)) && !glm::any(glm::isinf(vector));
}

void validateMesh(const Mesh& mesh, const std::string& where) {
    const std::size_t count = mesh.positions.size();
    if (mesh.normals.empty() && count > 0) throw Error(where, "it has no normals");
    forEachAttribute(
        [&](const auto& values) {
            if (values.empty() || values.size() == count) return;
            throw Error(where, fmt::format("an attribute has {} values for {} vertices", values.size(), count));
        },
        mesh);
    if (mesh.indices.size() % 3 != 0) throw Error(where, "its indices do not come in threes");
    for (const std::uint32_t index : mesh.indices) {
        if (index >= count) throw Error(where, fmt::format("index {} is beyond its {} vertices", index, count));
    }
    if (!std::all_of(mesh.positions.begin(), mesh.positions.end(), isFinite<3>)) {
        throw Error(where, "a position is not finite");
    }
}

template <class Pixel>
void validateImage(const Image<Pixel>& image, const std::string& where) {
    const bool matches = image.width > 0 && image.height > 0 &&
                         image.pixels.size() == static_cast<std::size_t>(image.width) * image.height;
    if (!image.empty() && !matches) throw Error(where, "its pixels do not match its size");
}

void validatePacked(const PackedTexture& texture, const std::string& where) {
    for (int level = 0; level < static_cast<int>(texture.mips.size()); ++level) {
        const bool exists = texture.width > 0 && texture.height > 0 && std::max(texture.width, texture.height) >> level;
        if (!exists || texture.mips[level].size() != byteCount(texture.format, mipExtent(texture.width, level),
                                                               mipExtent(texture.height, level))) {
            throw Error(where, fmt::format("mip {} does not match its size", level));
        }
    }
}

void validateLightmap(const Lightmap& page, const std::string& where) {
    if (page.light.empty()) throw Error(where, "it holds no light");
    for (const PackedTexture* texture : {&page.light, &page.chroma, &page.direction}) validatePacked(*texture, where);
}

void validateInstance(const Instance& instance, int index, const Scene& scene) {
    const std::string where = placeOf("instance", index, instance.name);
    validateIndex(instance.mesh, scene.meshes.size(), where, "mesh");
    validateIndex(instance.material, scene.materials.size(), where, "material");
    validate(instance.worldFromObject, index);
    if (instance.lightmap < 0) return;
    validateIndex(instance.lightmap, scene.lightmaps.size(), where, "lightmap");
    const Mesh& mesh = scene.meshes[instance.mesh];
    if (mesh.lightmapUvs.size() != mesh.positions.size()) throw Error(where, "its mesh has no lightmap UVs");
}

void validateTerrain(const Terrain& terrain, const Scene& scene) {
    const std::string where = "the terrain";
    const Image<float>& heights = terrain.heights;
    validateImage(heights, where);
    if (heights.empty() || std::min(heights.width, heights.height) < 2 ||
        std::max(heights.width, heights.height) > kMaxTerrainSide) {
        throw Error(where, fmt::format("its sides must be 2 to {} samples", kMaxTerrainSide));
    }
    if (!std::all_of(heights.pixels.begin(), heights.pixels.end(),
                     [](float height) { return std::isfinite(height); })) {
        throw Error(where, "a height is not finite");
    }
    if (!isFinite(terrain.size) || terrain.size.x <= 0 || terrain.size.y <= 0)
        throw Error(where, "its size must be positive");
    if (terrain.layers.empty() || terrain.layers.size() > kMaxTerrainLayers) {
        throw Error(where, fmt::format("it must have 1 to {} layers", kMaxTerrainLayers));
    }
    for (const TerrainLayer& layer : terrain.layers) {
        validateIndex(layer.material, scene.materials.size(), where, "material");
        if (!(layer.tileSize > 0)) throw Error(where, "a layer's tile size must be positive");
    }
    if (terrain.lightmap >= 0) validateIndex(terrain.lightmap, scene.lightmaps.size(), where, "lightmap");
}

void validateWater(const Water& water) {
    const std::string where = "the water";
    if (water.waves.size() > kMaxWaves) throw Error(where, fmt::format("it may have at most {} waves", kMaxWaves));
    if (!std::isfinite(water.level) || !(water.clarity > 0))
        throw Error(where, "its level must be finite, and its clarity positive");
    for (const Wave& wave : water.waves) {
        if (!(wave.wavelength > 0) || !isFinite(glm::vec4(wave.direction, wave.amplitude, wave.speed))) {
            throw Error(where, "a wave's length must be positive, and its other numbers finite");
        }
    }
}

}  // namespace

void validateIndex(int index, std::size_t count, const std::string& where, const char* what) {
    if (index >= 0 && static_cast<std::size_t>(index) < count) return;
    throw Error(where, fmt::format("there is no {} {}; the scene has {}", what, index, count));
}

void validate(const Material& material, int index, const Scene& scene) {
    for (const Map& map : material.maps) {
        if (!map) continue;
        const std::string where = placeOf("material", index, material.name);
        validateIndex(map.texture, scene.textures.size(), where, "texture");
        if (map.uvSet < 0 || map.uvSet > 1) throw Error(where, "a map's UV set must be 0 or 1");
        if (map.channel < 0 || map.channel > 3) throw Error(where, "a map's channel must be from 0 to 3");
    }
}

void validate(const Light& light, int index) {
    if (!isFinite(light.position) || !isFinite(light.direction) || !isFinite(light.color * light.intensity) ||
        !isFinite(glm::vec4(light.radius, light.range, light.innerCone, light.outerCone))) {
        throw Error(placeOf("light", index, light.name), "one of its numbers is not finite");
    }
    if (light.type != LightType::Point && light.direction == glm::vec3(0)) {
        throw Error(placeOf("light", index, light.name), "it has no direction");
    }
}

void validate(const glm::mat4& worldFromObject, int instance) {
    for (int column = 0; column < 4; ++column) {
        if (!isFinite(worldFromObject[column]))
            throw Error(placeOf("instance", instance), "its transform is not finite");
    }
}

void validate(const Scene& scene) {
    const auto forEach = [](const auto& list, const auto& check) {
        for (int i = 0; i < static_cast<int>(list.size()); ++i) check(list[i], i);
    };
    forEach(scene.meshes, [](const Mesh& mesh, int i) { validateMesh(mesh, placeOf("mesh", i, mesh.name)); });
    forEach(scene.textures, [](const Texture& texture, int i) {
        validateImage(texture.image, placeOf("texture", i, texture.name));
        validatePacked(texture.packed, placeOf("texture", i, texture.name));
    });
    forEach(scene.lightmaps, [](const Lightmap& page, int i) { validateLightmap(page, placeOf("lightmap", i)); });
    forEach(scene.materials, [&](const Material& material, int i) { validate(material, i, scene); });
    forEach(scene.lights, [](const Light& light, int i) { validate(light, i); });
    forEach(scene.instances, [&](const Instance& instance, int i) { validateInstance(instance, i, scene); });
    validateImage(scene.sky.image, "the sky");
    if (scene.terrain) validateTerrain(*scene.terrain, scene);
    if (scene.water) validateWater(*scene.water);
}

}  // namespace sconce
