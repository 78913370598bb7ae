#include "io/level/baked_light_files.hpp"

#include "io/level/baked_folder.hpp"
#include "io/level/ktx2.hpp"
#include "io/level/light_records.hpp"

namespace sconce {
namespace {

class BakedLightPlanner {
public:
    BakedLightPlanner(const std::filesystem::path& folder, std::vector<std::function<void()>>& jobs)
        : folder_(folder), jobs_(jobs) {}

    void planProbeGrid(const JsonNode& node, ProbeGrid& grid) {
        node["origin"].readPoint(grid.origin);
        grid.spacing = node["spacing"].number();
        if (!node["probes"]) return;
        planScaled(node["probes"], [&grid](const ScaledFile& file, const std::string& where) {
            grid.probes = decodeProbes(file, where);
        });
    }

    void planLightPlane(const JsonNode& node, LightPlane& plane) {
        node["min"].readPoint(plane.bounds.min);
        node["max"].readPoint(plane.bounds.max);
        planScaled(node["light"], [&plane](const ScaledFile& file, const std::string& where) {
            plane.light = decodeLightPlane(file, where);
        });
    }

    void planLayer(const JsonNode& node, LightLayer& layer) {
        if (node["light"]) layer.light = node["light"].integer(0);
        for (const JsonNode& door : node["doors"].items()) layer.doors.push_back(door.integer(0));
        if (node["probes"]) {
            planScaled(node["probes"], [&layer](const ScaledFile& file, const std::string& where) {
                decodeLayerProbes(file, where, layer);
            });
        }
        if (!node["tiles"]) return;
        jobs_.emplace_back([&layer, places = pathOf(node["tiles"]), codes = pathOf(node["codes"])] {
            layer.tiles = decodeTilePlaces(readFile(places), places.string());
            decodeTileCodes(readFile(codes), codes.string(), layer.tiles);
        });
    }

    void planFaces(const JsonNode& file, Cubemap& cubemap) {
        jobs_.emplace_back(
            [&cubemap, path = pathOf(file)] { cubemap.faces = decodeKtx2Cubemap(readFile(path), path.string()); });
    }

private:
    std::filesystem::path pathOf(const JsonNode& file) const { return folder_ / pathWithinBake(file); }

    void planScaled(const JsonNode& node, const std::function<void(const ScaledFile&, const std::string&)>& decode) {
        jobs_.emplace_back([decode, path = pathOf(node["file"]), scale = node["scale"].number(kNotNegative)] {
            decode({readFile(path), scale}, path.string());
        });
    }

    const std::filesystem::path& folder_;
    std::vector<std::function<void()>>& jobs_;
};

}  // namespace

void planBakedLight(const JsonNode& root, const std::filesystem::path& folder, Scene& scene,
                    std::vector<std::function<void()>>& jobs) {
    BakedLightPlanner planner(folder, jobs);
    if (const JsonNode grid = root["probe_grid"]) planner.planProbeGrid(grid, scene.probeGrid.emplace());
    if (const JsonNode plane = root["light_plane"]) planner.planLightPlane(plane, scene.lightPlane.emplace());
    const std::vector<JsonNode> layers = root["light_layers"].items();
    scene.lightLayers.resize(layers.size());
    for (std::size_t i = 0; i < layers.size(); ++i) planner.planLayer(layers[i], scene.lightLayers[i]);
    const std::vector<JsonNode> cubemaps = root["reflections"]["cubemaps"].items();
    for (std::size_t i = 0; i < cubemaps.size(); ++i) {
        if (const JsonNode file = cubemaps[i]["faces"]) planner.planFaces(file, scene.reflections.cubemaps[i]);
    }
}

}  // namespace sconce
