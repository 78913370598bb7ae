#include "formats/scene_file/terrain_keys.hpp"

#include <algorithm>
#include <cstring>

#include <fmt/core.h>

#include "core/wording.hpp"
#include "formats/files/files.hpp"
#include "formats/heightmaps/heightmap.hpp"
#include "scene/ground_materials.hpp"
#include "sconce/baked_light.hpp"
#include "sconce/landscape.hpp"

namespace sconce {
namespace {

constexpr NumberRange kLengths{1e-3, 1e7};
constexpr NumberRange kLevels{-1e6, 1e6};
constexpr auto kGroundWords = wordsOf("sand", "grass", "rock", "snow");

std::vector<JsonNode> itemsUpTo(const JsonNode& list, std::size_t most) {
    std::vector<JsonNode> items = list.items();
    if (items.size() > most) list.fail(fmt::format("has {} entries, and the limit is {}", items.size(), most));
    return items;
}

void readBand(const JsonNode& node, Band& band) {
    node["from"].read(band.from);
    node["to"].read(band.to);
    node["fade"].read(band.fade, kNotNegative);
    if (band.from > band.to) node.fail("\"from\" must not be above \"to\"");
}

// `layerOf` is given the node that holds a layer's material.
void readLayers(const JsonNode& list, const std::function<TerrainLayer(const JsonNode&)>& layerOf, Terrain& terrain) {
    for (const JsonNode& node : itemsUpTo(list, kMaxTerrainLayers)) {
        TerrainLayer& layer = terrain.layers.emplace_back(layerOf(node["material"]));
        node["tile_size"].read(layer.tileSize, kLengths);
        readBand(node["height"], layer.height);
        readBand(node["slope"], layer.slope);
    }
}

HeightmapOptions readHeightmapOptions(const JsonNode& node) {
    HeightmapOptions options;
    if (node["size"]) node["size"].readOneOrAll(options.size.emplace(std::array{0.0f, 0.0f}), kLengths);
    if (node["height"]) options.height = node["height"].number({0, kLevels.most});
    if (node["raw_width"]) options.rawWidth = node["raw_width"].integer(2, kMaxTerrainSide);
    node["exaggeration"].read(options.exaggeration, {0, 1e3});
    node["terrain_rgb"].read(options.terrainRgb);
    node["smooth"].read(options.smooth.emplace(false));
    return options;
}

Image<float> readBakedHeights(const JsonNode& node, BakedFileReader& files) {
    const int columns = node["columns"].integer(2, kMaxTerrainSide), rows = node["rows"].integer(2, kMaxTerrainSide);
    const auto [file, where] = files.read(node["heights"]);
    if (file.size() != sizeof(float) * columns * rows) {
        throw Error(where, fmt::format("has the wrong length for {}x{} heights", columns, rows));
    }
    Image<float> heights(columns, rows);
    std::memcpy(heights.pixels.data(), file.data(), file.size());
    return heights;
}

LightmapCuts readLightmapCuts(const JsonNode& node) {
    LightmapCuts cuts;
    for (const JsonNode& tile : node["tiles"].items())
        cuts.tiles.push_back({{tile["column"].integer(0), tile["row"].integer(0)}, tile["root"].integer(0)});
    for (const JsonNode& entry : node["nodes"].items()) {
        LightmapCuts::Node& added = cuts.nodes.emplace_back();
        entry[entry["behind"] ? "normal" : "shift"].read({&added.vector.x, 2});
        entry["distance"].read(added.distance);
        if (entry["behind"]) added.behind = entry["behind"].integer(1);
    }
    return cuts;
}

}  // namespace

void readWater(const JsonNode& node, Scene& scene) {
    if (!node) return;
    Water& water = scene.water.emplace();
    node["level"].read(water.level, kLevels);
    node["color"].readColor(water.color, kZeroToOne);
    node["clarity"].read(water.clarity, kLengths);
    node["ripples"].read(water.ripples, {0, 10});
    node["shelf"].read(water.shelf, {0, 10});
    for (const JsonNode& entry : itemsUpTo(node["waves"], kMaxWaves)) {
        Wave& wave = water.waves.emplace_back();
        entry["amplitude"].read(wave.amplitude, kLevels);
        entry["wavelength"].read(wave.wavelength, kLengths);
        entry["direction"].read({&wave.direction.x, 2}, kLevels);
        entry["speed"].read(wave.speed, kLevels);
    }
}

void readSceneTerrain(const JsonNode& node, const std::function<std::filesystem::path(const JsonNode&)>& pathNamedBy,
                      const std::map<std::string, int>& materialsByName, Scene& scene, const WarningSink& warn) {
    if (!node) return;
    const HeightmapOptions options = readHeightmapOptions(node);
    scene.terrain = readTerrain(pathNamedBy(node["heightmap"]), options, warn);

    const auto layerOf = [&](const JsonNode& name) {
        const auto own = materialsByName.find(name.text());
        if (own != materialsByName.end()) return TerrainLayer{.material = own->second};
        const auto ground = std::find(kGroundWords.begin(), kGroundWords.end(), lowerCase(name.text()));
        if (ground == kGroundWords.end()) {
            std::vector<std::string> names(kGroundWords.begin(), kGroundWords.end());
            for (const auto& material : materialsByName) names.push_back(material.first);
            name.fail(noSuchName("material", name.text(), names));
        }
        return addGround(scene, static_cast<Ground>(ground - kGroundWords.begin()));
    };
    readLayers(node["layers"], layerOf, *scene.terrain);
    if (scene.terrain->layers.empty()) addDefaultLayers(scene);
}

void readBakedTerrain(const JsonNode& node, BakedFileReader& files, Scene& scene) {
    if (!node) return;
    Terrain& terrain = scene.terrain.emplace(Terrain{.heights = readBakedHeights(node, files)});
    node["size"].read({&terrain.size.x, 2}, kLengths);
    node["lightmap_rect"].read({&terrain.lightmapRect.x, 4});
    if (node["lightmap_cuts"]) terrain.lightmapCuts = readLightmapCuts(node["lightmap_cuts"]);
    terrain.lightmap = node["lightmap"].integer(-1, static_cast<int>(bakedLightOf(scene).lightmaps.size()) - 1);

    const auto textureOf = [&](const JsonNode& index) {
        return index.integer(0, static_cast<int>(scene.textures.size()) - 1);
    };
    const auto layerOf = [&](const JsonNode& material) {
        scene.materials.push_back(readMaterial(material, textureOf));
        return TerrainLayer{.material = static_cast<int>(scene.materials.size()) - 1};
    };
    readLayers(node["layers"], layerOf, terrain);
    if (terrain.layers.empty()) node["layers"].fail("lists none");
}

}  // namespace sconce
