#include "formats/heightmaps/heightmap.hpp"

#include <algorithm>
#include <numeric>

#include "assets/terrain/terrain_survey.hpp"
#include "formats/files/files.hpp"
#include "formats/heightmaps/height_filters.hpp"
#include "formats/heightmaps/heightmap_file.hpp"
#include "sconce/landscape.hpp"

namespace sconce {
namespace {

constexpr float kUsualSpan = 4000;

// The metres for each unit of height, per metre of the longer side, at which the terrain looks like mountains:
// a tenth of it is steeper than 35 degrees, unless that would make it tower.
float naturalProportion(const Terrain& terrain, const Bounds& bounds) {
    constexpr float kSteepGradient = 0.7f, kTallest = 0.2f;
    const float span = std::max(terrain.size.x, terrain.size.y);
    const float relief = bounds.size().y > 0 ? bounds.size().y : std::max(std::abs(bounds.max.y), 1.0f);
    const float gradient = TerrainSurvey(terrain, bounds.min.y).gradient(0.9f);
    return 1 / std::max(gradient * span / kSteepGradient, relief / kTallest);
}

// A sea is recorded as a wide flat: at 0 in a map of metres, and otherwise at the lowest value.
std::optional<float> seaIn(const Heightmap& map) {
    constexpr double kLeastShare = 0.03, kMostShare = 0.98;
    const std::vector<float>& samples = map.samples.pixels;
    constexpr std::size_t kFewestSamples = 1000;
    if (samples.size() < kFewestSamples) return std::nullopt;
    const float level = map.fullScale ? std::reduce(samples.begin(), samples.end(), samples[0],
                                                    [](float a, float b) { return std::min(a, b); })
                                      : 0;
    const auto count = std::count_if(samples.begin(), samples.end(), [&](float sample) { return sample <= level; });
    const double share = static_cast<double>(count) / static_cast<double>(samples.size());
    return share > kLeastShare && share < kMostShare ? std::optional(level) : std::nullopt;
}

struct ScaledTerrain {
    Terrain terrain;
    float metresPerUnit = 1;
};

ScaledTerrain scaled(Heightmap map, const HeightmapOptions& options, const std::string& where,
                     const WarningSink& warn) {
    if (options.height && !map.fullScale) {
        warn(where + ": holds metres, so the height given for it is not used; an exaggeration would scale it");
    }
    if (options.smooth.value_or(false)) smoothTerraces(map.samples, map.error);
    const glm::vec2 cells(map.samples.width - 1, map.samples.height - 1);
    const glm::vec2 shape = map.size.value_or(cells * (kUsualSpan / std::max(cells.x, cells.y)));
    Terrain terrain{.heights = std::move(map.samples), .size = shape};
    if (options.size) {
        const auto [x, z] = *options.size;
        terrain.size = {x, z > 0 ? z : x * shape.y / shape.x};
    }

    float metresPerUnit = 1;
    if (map.fullScale && options.height) {
        metresPerUnit = *options.height / *map.fullScale;
    } else if (map.fullScale) {
        metresPerUnit = naturalProportion(terrain, boundsOf(terrain)) * std::max(terrain.size.x, terrain.size.y);
    } else if (!options.size && !map.size) {
        constexpr float kLeastSpan = 100;
        terrain.size *= std::max(1 / naturalProportion(terrain, boundsOf(terrain)), kLeastSpan) / kUsualSpan;
    }
    metresPerUnit *= options.exaggeration;
    for (float& height : terrain.heights.pixels) height *= metresPerUnit;
    return {std::move(terrain), metresPerUnit};
}

}  // namespace

Terrain readTerrain(const std::filesystem::path& path, const HeightmapOptions& options, const WarningSink& warn) {
    return scaled(readHeightmap(path, options, warn), options, utf8Of(path), warn).terrain;
}

Scene readBareHeightmap(const std::filesystem::path& path, const HeightmapOptions& options, const WarningSink& warn) {
    Heightmap map = readHeightmap(path, options, warn);
    const std::optional<float> sea = seaIn(map);
    HeightmapOptions chosen = options;
    chosen.smooth = options.smooth.value_or(map.fullScale == 255);
    ScaledTerrain land = scaled(std::move(map), chosen, utf8Of(path), warn);

    std::optional<Water> water;
    if (!options.dry && (options.waterLevel || sea)) {
        // The level is clear of the sea's own samples, so that they do not show in the troughs.
        const float waveHeight = std::min(0.4f, land.terrain.size.x / kUsualSpan);
        constexpr float kShelf = 0.05f;
        water = Water{.level = options.waterLevel.value_or(sea.value_or(0) * land.metresPerUnit + 2 * waveHeight),
                      .waves = breezeWaves(waveHeight),
                      .shelf = sea ? kShelf : 0};
    }
    return landscapeOf(std::move(land.terrain), std::move(water));
}

}  // namespace sconce
