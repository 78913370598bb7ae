#include "formats/scene_file/terrain_json.hpp"

#include "formats/scene_file/scene_json.hpp"

namespace sconce {
namespace {

Json bandJson(const Band& band) {
    return {{"from", band.from}, {"to", band.to}, {"fade", band.fade}};
}

Json cutsJson(const LightmapCuts& cuts) {
    const auto tileJson = [](const LightmapCuts::Tile& tile) -> Json {
        return {{"column", tile.place.x}, {"row", tile.place.y}, {"root", tile.root}};
    };
    const auto nodeJson = [](const LightmapCuts::Node& node) -> Json {
        if (node.behind == 0) return {{"shift", listOf(node.vector)}};
        return {{"normal", listOf(node.vector)}, {"distance", node.distance}, {"behind", node.behind}};
    };
    return {{"tiles", listOfEach(cuts.tiles, tileJson)}, {"nodes", listOfEach(cuts.nodes, nodeJson)}};
}

}  // namespace

Json waterJson(const Water& water) {
    Json waves = Json::array();
    for (const Wave& wave : water.waves) {
        waves.push_back({{"amplitude", wave.amplitude},
                         {"wavelength", wave.wavelength},
                         {"direction", listOf(wave.direction)},
                         {"speed", wave.speed}});
    }
    return {{"level", water.level},     {"color", listOf(water.color)}, {"clarity", water.clarity},
            {"ripples", water.ripples}, {"shelf", water.shelf},         {"waves", waves}};
}

Json terrainJson(const Scene& scene, FileList& files) {
    const Terrain& terrain = *scene.terrain;
    const auto heightBytes = [&heights = terrain.heights.pixels] {
        const auto* first = reinterpret_cast<const std::uint8_t*>(heights.data());
        return Bytes(first, first + heights.size() * sizeof(float));
    };
    Json json{{"heights", files.addBytes("terrain/heights.f32", heightBytes)},
              {"columns", terrain.heights.width},
              {"rows", terrain.heights.height},
              {"size", listOf(terrain.size)},
              {"lightmap", terrain.lightmap},
              {"lightmap_rect", listOf(terrain.lightmapRect)}};
    if (!terrain.lightmapCuts.tiles.empty()) json["lightmap_cuts"] = cutsJson(terrain.lightmapCuts);
    for (const TerrainLayer& layer : terrain.layers) {
        json["layers"].push_back({{"material", materialJson(scene.materials[layer.material])},
                                  {"tile_size", layer.tileSize},
                                  {"height", bandJson(layer.height)},
                                  {"slope", bandJson(layer.slope)}});
    }
    return json;
}

}  // namespace sconce
