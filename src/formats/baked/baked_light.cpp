#include "formats/baked/baked_folder.hpp"
#include "formats/baked/light_records.hpp"
#include "formats/ktx2/ktx2.hpp"
#include "sconce/error.hpp"

namespace sconce {
namespace {

void planScaled(const JsonNode& node, BakedFileReader& files, const std::function<void(const ScaledFile&)>& decode) {
    files.plan(node["file"], [decode, scale = node["scale"].number(kNotNegative)](NamedFile file) {
        decode({std::move(file.bytes), scale, file.where});
    });
}

void planProbeGrid(const JsonNode& node, BakedFileReader& files, ProbeGrid& grid) {
    node["origin"].read(grid.origin);
    grid.spacing = node["spacing"].number();
    if (!node["probes"]) return;
    planScaled(node["probes"], files, [&grid](const ScaledFile& file) { grid.probes = decodeProbes(file); });
}

void planLightPlane(const JsonNode& node, BakedFileReader& files, LightPlane& plane) {
    node["min"].read(plane.bounds.min);
    node["max"].read(plane.bounds.max);
    planScaled(node["light"], files, [&plane](const ScaledFile& file) { plane.light = decodeLightPlane(file); });
}

// Version 1 gives the actor alone, whose openness multiplies the layer.
DoorCurve readDoorCurve(const JsonNode& node) {
    if (node.isNumber()) return {node.integer(0)};
    DoorCurve curve{node["actor"].integer(0)};
    node["weights"].read(curve.weights);
    return curve;
}

void planLayer(const JsonNode& node, BakedFileReader& files, LightLayer& layer) {
    if (node["light"]) layer.light = node["light"].integer(0);
    if (node["relay"]) layer.relay = node["relay"].integer(0);
    for (const JsonNode& door : node["doors"].items()) layer.doors.push_back(readDoorCurve(door));
    for (const JsonNode& feed : node["feeds"].items()) {
        layer.feeds.push_back({feed["relay"].integer(0)});
        feed["light"].read(layer.feeds.back().light);
    }
    if (node["probes"]) {
        planScaled(node["probes"], files, [&layer](const ScaledFile& file) { decodeLayerProbes(file, layer); });
    }
    if (!node["tiles"]) return;
    files.plan(node["codes"], [&layer, places = files.read(node["tiles"])](const NamedFile& codes) {
        layer.tiles = decodeTiles(places, codes);
    });
}

void planCubemapLayers(const JsonNode& node, BakedFileReader& files, std::vector<CubemapLayer>& layers) {
    std::vector<std::size_t> counts;
    for (const JsonNode& entry : node["layers"].items()) {
        CubemapLayer& layer = layers.emplace_back();
        if (entry["layer"]) layer.layer = entry["layer"].integer(0);
        if (entry["door"]) layer.door = entry["door"].integer(0);
        layer.firstMip = entry["first_mip"].integer(0);
        counts.push_back(entry["tile_count"].integer(0));
    }
    if (layers.empty()) return;
    files.plan(node["codes"], [&layers, counts, places = files.read(node["tiles"])](const NamedFile& codes) {
        const std::vector<LayerTile> tiles = decodeTiles(places, codes);
        std::span<const LayerTile> rest = tiles;
        for (std::size_t i = 0; i < layers.size(); ++i) {
            if (counts[i] > rest.size()) throw Error(places.where, "has fewer tiles than the manifest lists");
            const std::span<const LayerTile> own = rest.first(counts[i]);
            layers[i].tiles.assign(own.begin(), own.end());
            rest = rest.subspan(counts[i]);
        }
    });
}

}  // namespace

void planBakedLight(const JsonNode& root, BakedFileReader& files, const std::vector<Cubemap>& places,
                    BakedLight& baked) {
    if (const JsonNode grid = root["probe_grid"]) planProbeGrid(grid, files, baked.probeGrid.emplace());
    if (const JsonNode plane = root["light_plane"]) planLightPlane(plane, files, baked.lightPlane.emplace());
    const std::vector<JsonNode> layers = root["light_layers"].items();
    baked.layers.resize(layers.size());
    for (std::size_t i = 0; i < layers.size(); ++i) planLayer(layers[i], files, baked.layers[i]);
    const std::vector<JsonNode> cubemaps = root["reflections"]["cubemaps"].items();
    baked.cubemaps.reserve(cubemaps.size());
    for (std::size_t i = 0; i < cubemaps.size(); ++i) {
        if (!cubemaps[i]["faces"]) continue;
        BakedCubemap& cubemap = baked.cubemaps.emplace_back(
            BakedCubemap{.position = places[i].position, .box = places[i].box, .turn = places[i].turn});
        files.plan(cubemaps[i]["faces"],
                   [&cubemap](const NamedFile& file) { cubemap.faces = decodeKtx2Cubemap(file.bytes, file.where); });
        if (cubemaps[i]["layers"]) planCubemapLayers(cubemaps[i], files, cubemap.layers.emplace());
    }
}

}  // namespace sconce
