#include "formats/heightmaps/heightmap.hpp"

#include <algorithm>
#include <numeric>

#include "assets/terrain/terrain_survey.hpp"
#include "core/parallel.hpp"
#include "formats/common/files.hpp"
#include "sconce/landscape.hpp"

namespace sconce {
namespace {

constexpr float kUsualSpan = 4000;

// Sets rows of `to` to the mean over a square of `from`, but within `error` of `held`, which may be `to` itself.
// Beyond an edge, the samples along it repeat.
void blurRows(const Image<float>& from, const Image<float>& held, Image<float>& to, int radius, float error, int first,
              int end) {
    const auto row = [&](int y) { return &from.at(0, std::clamp(y, 0, from.height - 1)); };
    std::vector<double> padded(from.width + 2 * radius + 1);
    double* columns = &padded[radius];  // Running sums.
    for (int y = first - radius - 1; y < first + radius; ++y) {
        for (int x = 0; x < from.width; ++x) columns[x] += row(y)[x];
    }
    const double perSample = 1.0 / ((2 * radius + 1) * (2 * radius + 1));
    for (int y = first; y < end; ++y) {
        const float *entering = row(y + radius), *leaving = row(y - radius - 1), *original = &held.at(0, y);
        for (int x = 0; x < from.width; ++x) columns[x] += double{entering[x]} - leaving[x];
        std::fill_n(padded.begin(), radius, columns[0]);
        std::fill_n(columns + from.width, radius, columns[from.width - 1]);
        double sum = std::accumulate(columns - radius, columns + radius + 1, 0.0);
        float* out = &to.at(0, y);
        for (int x = 0; x < from.width; ++x) {
            out[x] = glm::clamp(static_cast<float>(sum * perSample), original[x] - error, original[x] + error);
            sum += columns[x + radius + 1] - columns[x - radius];
        }
    }
}

// Rounds off the steps that too few bits leave, but moves no sample by more than `error`, so that peaks and cliffs
// stay.
void smoothTerraces(Image<float>& samples, float error) {
    // A terrace is as many samples wide as the map is fine.
    constexpr int kSamplesPerRadius = 700;
    const int radius = 1 + std::max(samples.width, samples.height) / kSamplesPerRadius;
    Image<float> once(samples.width, samples.height);
    runBands(samples.height, [&](int first, int end) { blurRows(samples, samples, once, radius, error, first, end); });
    runBands(samples.height, [&](int first, int end) { blurRows(once, samples, samples, radius, error, first, end); });
}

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
    const float sea = map.fullScale ? std::reduce(samples.begin(), samples.end(), samples[0],
                                                  [](float a, float b) { return std::min(a, b); })
                                    : 0;
    const auto count = std::count_if(samples.begin(), samples.end(), [&](float sample) { return sample <= sea; });
    const double share = static_cast<double>(count) / static_cast<double>(samples.size());
    return share > kLeastShare && share < kMostShare ? std::optional(sea) : std::nullopt;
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
        // The surface is clear of the sea's own samples, so that they do not show in the troughs.
        const float waveHeight = std::min(0.4f, land.terrain.size.x / kUsualSpan);
        constexpr float kShelf = 0.05f;
        water = Water{.level = options.waterLevel.value_or(sea.value_or(0) * land.metresPerUnit + 2 * waveHeight),
                      .waves = breezeWaves(waveHeight),
                      .shelf = sea ? kShelf : 0};
    }
    return landscapeOf(std::move(land.terrain), std::move(water));
}

}  // namespace sconce
