#include "io/import/terrain_json.hpp"

#include <set>

#include "io/import/scene_json.hpp"
#include "io/level/image_codec.hpp"
#include "sconce/image_file.hpp"

namespace sconce {
namespace {

Json bandJson(const Band& band) {
    return {{"from", band.from}, {"to", band.to}, {"fade", band.fade}};
}

Json addLayerImages(const Scene& scene, const AddFile& addFile) {
    std::set<int> used;
    for (const TerrainLayer& layer : scene.terrain->layers) {
        for (const Map& map : scene.materials[layer.material].maps) {
            if (map) used.insert(map.texture);
        }
    }
    Json images = Json::array();
    for (const int index : used) {
        const Texture& texture = scene.textures[index];
        const char* type = gltfMimeType(texture.file);
        const bool jpeg = type != nullptr && std::string_view(type) == "image/jpeg";
        const std::string name = "terrain/texture-" + std::to_string(index) + (jpeg ? ".jpg" : ".png");
        const auto content = [&texture, type] { return type != nullptr ? texture.file : encodePng(texture.image); };
        images.push_back({{"texture", index}, {"file", addFile(name, content)}});
    }
    return images;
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

Json terrainJson(const Scene& scene, bool withImages, const AddFile& addFile) {
    const Terrain& terrain = *scene.terrain;
    const auto heightBytes = [&heights = terrain.heights.pixels] {
        const auto* first = reinterpret_cast<const std::uint8_t*>(heights.data());
        return Bytes(first, first + heights.size() * sizeof(float));
    };
    Json json{{"heights", addFile("terrain/heights.f32", heightBytes)},
              {"columns", terrain.heights.width},
              {"rows", terrain.heights.height},
              {"size", listOf(terrain.size)},
              {"lightmap", terrain.lightmap},
              {"lightmap_rect", listOf(terrain.lightmapRect)}};
    for (const TerrainLayer& layer : terrain.layers) {
        json["layers"].push_back({{"material", materialJson(scene.materials[layer.material])},
                                  {"tile_size", layer.tileSize},
                                  {"height", bandJson(layer.height)},
                                  {"slope", bandJson(layer.slope)}});
    }
    if (withImages) json["images"] = addLayerImages(scene, addFile);
    return json;
}

}  // namespace sconce
