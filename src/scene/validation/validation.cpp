#include "scene/validation/validation.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "assets/images/pixel_source.hpp"
#include "core/pixel_format.hpp"
#include "core/wording.hpp"
#include "scene/light_shape.hpp"
#include "sconce/baked_light.hpp"

namespace sconce {
namespace {

void validateLightmap(const Lightmap& page, const Scene& scene, const std::string& where) {
    if (page.light.empty()) throw Error(where, "it holds no light");
    for (const PackedTexture* texture :
         {&page.light, &page.chroma, &page.direction, &page.curves, &page.sunMask.edges, &page.sunMask.tint})
        validatePacked(*texture, where);
    if (page.sunMask.sun >= 0) {
        validateIndex(page.sunMask.sun, scene.lights.size(), where, "light");
        require(!page.sunMask.edges.empty(), where, "its sun has no mask");
    }
    if (page.encoding == LightEncoding::Tinted)
        require(!page.curves.empty() && page.curves.format == PixelFormat::R8, where,
                "its curves must be an R8 texture");
}

void validateLightmapCuts(const LightmapCuts& cuts, int pageSide, const std::string& where) {
    const auto lastTile = static_cast<unsigned>(pageSide / LightmapCuts::kTileTexels);
    for (const LightmapCuts::Tile& tile : cuts.tiles) {
        require(std::max<unsigned>(tile.place.x, tile.place.y) <= lastTile, where, "a cut tile is off its lightmap");
        validateIndex(tile.root, cuts.nodes.size(), where, "cut");
    }
    // A shader walks the trees, so they must end.
    const auto count = static_cast<int>(cuts.nodes.size());
    for (int i = 0; i < count; ++i) {
        const int behind = cuts.nodes[i].behind;
        require(behind == 0 || (behind > i && behind < count - 1), where, "a cut must lead to two later ones");
    }
}

void validateInstance(const Instance& instance, int index, const Scene& scene) {
    const std::string where = placeOf("instance", index, instance.name);
    validateIndex(instance.mesh, scene.meshes.size(), where, "mesh");
    validateIndex(instance.material, scene.materials.size(), where, "material");
    validate(instance.worldFromObject, index);
    if (instance.actor != -1) validateIndex(instance.actor, scene.actors.size(), where, "actor");
    if (instance.lightmap < 0) return;
    require(isFinite(instance.lightmapRect), where, "its lightmap rectangle is not finite");
    validateIndex(instance.lightmap, bakedLightOf(scene).lightmaps.size(), where, "lightmap");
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
    require(allFinite(heights.pixels), where, "a height is not finite");
    require(isFinite(terrain.size) && terrain.size.x > 0 && terrain.size.y > 0, where, "its size must be positive");
    if (terrain.layers.empty() || terrain.layers.size() > kMaxTerrainLayers) {
        throw Error(where, fmt::format("it must have 1 to {} layers", kMaxTerrainLayers));
    }
    for (const TerrainLayer& layer : terrain.layers) {
        validateIndex(layer.material, scene.materials.size(), where, "material");
        if (!(layer.tileSize > 0)) throw Error(where, "a layer's tile size must be positive");
    }
    if (terrain.lightmap < 0) return;
    validateIndex(terrain.lightmap, bakedLightOf(scene).lightmaps.size(), where, "lightmap");
    validateLightmapCuts(terrain.lightmapCuts, bakedLightOf(scene).lightmaps[terrain.lightmap].light.width, where);
}

void validateWater(const Water& water) {
    const std::string where = "the water";
    if (water.waves.size() > kMaxWaves) throw Error(where, fmt::format("it may have at most {} waves", kMaxWaves));
    if (!std::isfinite(water.level) || !(water.clarity > 0))
        throw Error(where, "its level must be finite, and its clarity positive");
    for (const Wave& wave : water.waves) {
        require(wave.wavelength > 0 && isFinite(glm::vec4(wave.direction, wave.amplitude, wave.speed)), where,
                "a wave's length must be positive, and its other numbers finite");
    }
}

}  // namespace

std::string placeOf(const char* kind, int index, const std::string& name) {
    return name.empty() ? fmt::format("{} {}", kind, index) : fmt::format("{} {} {}", kind, index, inQuotes(name));
}

void validatePacked(const PackedTexture& texture, const std::string& where) {
    if (isReleased(texture)) return;
    for (int mip = 0; mip < static_cast<int>(texture.mips.size()); ++mip) {
        const bool exists = texture.width > 0 && texture.height > 0 && std::max(texture.width, texture.height) >> mip;
        if (!exists || texture.mips[mip].size() !=
                           byteCount(texture.format, mipExtent(texture.width, mip), mipExtent(texture.height, mip))) {
            throw Error(where, fmt::format("mip {} does not match its size", mip));
        }
    }
}

void validateIndex(int index, std::size_t count, const std::string& where, const char* what) {
    if (index >= 0 && static_cast<std::size_t>(index) < count) return;
    throw Error(where, fmt::format("there is no {} {}; there are {}", what, index, count));
}

void validate(const Mesh& mesh, int index) {
    const std::string where = placeOf("mesh", index, mesh.name);
    const std::size_t count = mesh.positions.size();
    if (mesh.normals.empty() && count > 0) throw Error(where, "it has no normals");
    forEachAttribute(
        [&](const auto& values) {
            if (values.empty() || values.size() == count) return;
            throw Error(where, fmt::format("an attribute has {} values for {} vertices", values.size(), count));
        },
        mesh);
    if (mesh.indices.size() % 3 != 0) throw Error(where, "its indices do not come in threes");
    for (const std::uint32_t vertex : mesh.indices) {
        if (vertex >= count) throw Error(where, fmt::format("index {} is beyond its {} vertices", vertex, count));
    }
    require(allFinite(mesh.positions), where, "a position is not finite");
    require(mesh.weights.size() == mesh.joints.size() && allFinite(mesh.weights), where,
            "its joints need finite weights");
}

void validate(const Texture& texture, int index) {
    const std::string where = placeOf("texture", index, texture.name);
    validateImage(texture.image, where);
    validatePacked(texture.packed, where);
}

void validate(const Material& material, int index, const Scene& scene) {
    const std::string where = placeOf("material", index, material.name);
    require(isWithin(material.transmission, 0, 1), where, "its transmission must be from 0 to 1");
    require(isWithin(material.translucency, 0, 1), where, "its translucency must be from 0 to 1");
    const glm::vec3 passed = material.translucentColor.value_or(glm::vec3(1));
    require(isWithin(passed.r, 0, 1) && isWithin(passed.g, 0, 1) && isWithin(passed.b, 0, 1), where,
            "its translucent colour must be from 0 to 1");
    if (material.emissionSwitch != -1) {
        validateIndex(material.emissionSwitch, scene.lights.size(), where, "light");
        require(scene.lights[material.emissionSwitch].type == LightType::Emission, where,
                "its emission switch must be a light of the type Emission");
    }
    if (material.shader) validate(material.shader, where);
    forEachMap(material, [&](const Map& map) {
        validateIndex(map.texture, scene.textures.size(), where, "texture");
        if (map.uvSet < 0 || map.uvSet > 1) throw Error(where, "a map's UV set must be 0 or 1");
        if (map.channel < 0 || map.channel > 3) throw Error(where, "a map's channel must be from 0 to 3");
    });
}

void validate(const Light& light, int index) {
    const std::string where = placeOf("light", index, light.name);
    const glm::vec4 shape(light.radius, light.range, light.innerCone, light.outerCone);
    require(isFinite(light.position) && isFinite(light.direction) && isFinite(light.color * light.intensity) &&
                isFinite(shape) && isFinite(light.tangent) && isFinite(light.size),
            where, "one of its numbers is not finite");
    require(isWithin(light.level, 0, 1), where, "its level must be from 0 to 1");
    require(isLamp(light) || light.mode == LightMode::Switchable, where,
            "the switch of an emission or the sky must have the mode Switchable");
    require(light.type == LightType::Point || light.direction != glm::vec3(0), where, "it has no direction");
    const auto isSide = [](float side) { return isWithin(side, kLeastLightSide, kMostLightSide); };
    if (light.type == LightType::Area && !(isSide(light.size.x) && isSide(light.size.y)))
        throw Error(where, fmt::format("its sides must be from {} to {} metres", kLeastLightSide, kMostLightSide));
    validateImage(light.profile, where);
    if (std::max(light.profile.width, light.profile.height) > kMostProfileSide)
        throw Error(where, fmt::format("its profile may have at most {} samples each way", kMostProfileSide));
    const std::vector<float>& samples = light.profile.pixels;
    require(std::all_of(samples.begin(), samples.end(), [](float sample) { return isWithin(sample, 0); }), where,
            "its profile must be finite, and not negative");
}

void validate(const glm::mat4& worldFromObject, int instance) {
    if (!isFinite(worldFromObject)) throw Error(placeOf("instance", instance), "its transform is not finite");
}

void validate(const Scene& scene) {
    const auto alone = [](const auto& item, int i) { validate(item, i); };
    const auto inScene = [&](const auto& item, int i) { validate(item, i, scene); };
    checkEach(scene.meshes, alone);
    checkEach(scene.textures, alone);
    checkEach(scene.lights, alone);
    const auto switchesSky = [](const Light& light) { return light.type == LightType::Sky; };
    require(std::count_if(scene.lights.begin(), scene.lights.end(), switchesSky) <= 1, "the sky",
            "it has two switches");
    checkEach(scene.materials, inScene);
    checkEach(scene.prefabs, inScene);
    checkEach(scene.actors, inScene);
    checkEach(bakedLightOf(scene).lightmaps,
              [&](const Lightmap& page, int i) { validateLightmap(page, scene, placeOf("lightmap", i)); });
    checkEach(scene.instances, [&](const Instance& instance, int i) { validateInstance(instance, i, scene); });
    checkEach(scene.spawnPoints, [](const SpawnPoint& point, int i) {
        require(isFinite(point.position) && isFinite(point.forward) && point.forward != glm::vec3(0),
                placeOf("spawn point", i, point.name), "it needs a finite position and a direction");
    });
    double particles = 0;
    checkEach(scene.emitters, [&](const ParticleEmitter& emitter, int i) {
        validate(emitter, placeOf("emitter", i, emitter.name), scene.materials.size(), particles);
        particles += peakCount(emitter);
    });
    validateBakedLight(scene);
    validateImage(scene.sky.image, "the sky");
    validate(scene.post);
    if (scene.terrain) validateTerrain(*scene.terrain, scene);
    if (scene.water) validateWater(*scene.water);
}

}  // namespace sconce
