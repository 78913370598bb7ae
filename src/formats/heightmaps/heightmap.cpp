#include "formats/heightmaps/heightmap.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/core.h>
#include <glm/trigonometric.hpp>

#include "assets/terrain/terrain_survey.hpp"
#include "core/parallel.hpp"
#include "formats/common/files.hpp"
#include "formats/images/image_codec.hpp"
#include "sconce/landscape.hpp"

namespace sconce {
namespace {

namespace fs = std::filesystem;

/// The samples of a heightmap file, before they are given a scale.
struct Heightmap {
    Image<float> samples;
    std::optional<float> fullScale;  ///< The value of white. Absent where the samples are metres.
    float error = 0.5f;              ///< How far rounding and compression may have moved a sample.
    std::optional<glm::vec2> size;   ///< In metres, where the format tells.
};

// Replaces each sample that equals `missing` with a smooth surface that meets those around it, and returns whether
// there are any. The voids are filled from their rims inwards, and then relaxed towards the mean of their neighbours.
bool fillVoids(Image<float>& samples, float missing) {
    static constexpr std::array<glm::ivec2, 4> kNeighbors{{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}};
    const auto isKnown = [&](const glm::ivec2& at) {
        return samples.contains(at.x, at.y) && samples.at(at.x, at.y) != missing;
    };
    std::vector<glm::ivec2> filled;
    const auto relax = [&](const glm::ivec2& at) {
        glm::vec2 sum(0);
        for (const glm::ivec2& step : kNeighbors) {
            if (isKnown(at + step)) sum += glm::vec2(samples.at(at.x + step.x, at.y + step.y), 1);
        }
        samples.at(at.x, at.y) = sum.x / sum.y;
    };
    const auto fillAround = [&](glm::ivec2 known) {
        for (const glm::ivec2& step : kNeighbors) {
            const glm::ivec2 at = known + step;
            if (samples.contains(at.x, at.y) && !isKnown(at)) relax(filled.emplace_back(at));
        }
    };

    const Image<float> original = samples;
    for (int y = 0; y < samples.height; ++y) {
        for (int x = 0; x < samples.width; ++x) {
            if (original.at(x, y) != missing) fillAround({x, y});
        }
    }
    for (std::size_t next = 0; next < filled.size();) fillAround(filled[next++]);  // The list grows meanwhile.

    constexpr std::size_t kMostSweeps = 40, kMostSteps = 20'000'000;
    for (std::size_t sweep = 0; sweep < kMostSweeps && sweep * filled.size() < kMostSteps; ++sweep) {
        std::for_each(filled.begin(), filled.end(), relax);
    }
    return samples.pixels[0] != missing;
}

void checkHeightmapSize(std::uintmax_t width, std::uintmax_t height, const fs::path& path) {
    if (std::min(width, height) >= 2 && std::max(width, height) <= kMaxTerrainSide) return;
    throw Error(utf8Of(path),
                fmt::format("the heightmap is {}x{}, which is too {}: its sides must be 2 to {} samples", width, height,
                            std::min(width, height) < 2 ? "small" : "large", kMaxTerrainSide));
}

// A file of 16-bit samples with no header. Its length is checked before it is read.
template <class Decode>
Image<float> readRawSamples(const fs::path& path, std::optional<int> givenWidth, const Decode& decode) {
    std::error_code error;
    const std::uintmax_t bytes = fs::file_size(path, error);
    if (error) throw Error(utf8Of(path), "cannot be read: " + error.message());
    const std::uintmax_t width = givenWidth ? std::max(*givenWidth, 1) : std::llround(std::sqrt(bytes / 2));
    const std::uintmax_t height = givenWidth ? bytes / 2 / width : width;
    if (2 * width * height != bytes) {
        throw Error(utf8Of(path),
                    fmt::format("has the wrong length: {} bytes are not {} 16-bit samples ({}x{} would be {})", bytes,
                                givenWidth ? "whole rows of" : "a square of", width, height, 2 * width * height));
    }
    checkHeightmapSize(width, height, path);
    const Bytes file = readFile(path);
    if (file.size() != bytes) throw Error(utf8Of(path), "changed while it was being read");
    Image<float> samples(static_cast<int>(width), static_cast<int>(height));
    for (std::size_t i = 0; i < samples.pixels.size(); ++i) samples.pixels[i] = decode(file[2 * i], file[2 * i + 1]);
    return samples;
}

// A tile spans one degree each way, and its name begins with the latitude of its southern edge, as in N43E007.
glm::vec2 sizeOfSrtmTile(const fs::path& path) {
    constexpr float kMetresPerDegree = 111195;
    const std::string name = lowerCase(utf8Of(path.filename()));
    const auto isDigit = [&](int at) { return name[at] >= '0' && name[at] <= '9'; };
    if ((name[0] != 'n' && name[0] != 's') || !isDigit(1) || !isDigit(2)) return glm::vec2(kMetresPerDegree);
    const float latitude = std::stof(name.substr(1, 2)) + (name[0] == 'n' ? 0.5f : -0.5f);
    return {kMetresPerDegree * std::cos(glm::radians(std::min(latitude, 89.5f))), kMetresPerDegree};
}

Heightmap readSrtm(const fs::path& path) {
    constexpr float kVoid = -32768;
    Image<float> samples = readRawSamples(path, std::nullopt,
                                          [](int high, int low) { return static_cast<std::int16_t>(high << 8 | low); });
    if (!fillVoids(samples, kVoid)) throw Error(utf8Of(path), "has no heights: every sample is a void");
    return {.samples = std::move(samples), .size = sizeOfSrtmTile(path)};
}

// Every height from -3446 to 9660 metres has a red of 1 or 2, while the blue runs through all of its values.
bool looksLikeTerrainRgb(const ChannelImage& image) {
    bool brightBlue = false;
    for (std::size_t i = 0; i < image.pixelCount(); ++i) {
        if (image.at(i, 0) < 1 || image.at(i, 0) > 2) return false;
        brightBlue |= image.at(i, 2) > 127;
    }
    return brightBlue;
}

Heightmap readHeightImage(const fs::path& path, bool terrainRgb, const WarningSink& warn) {
    const Bytes file = readFile(path);
    const glm::ivec2 size = sizeOfImage(file, utf8Of(path));
    checkHeightmapSize(size.x, size.y, path);
    const ChannelImage image = decodeChannels(file, utf8Of(path));
    const bool colored = image.channels >= 3;
    Heightmap map{.samples = Image<float>(image.width, image.height)};
    const auto fill = [&](const auto& sampleAt) {
        runBands(image.height, [&](std::size_t first, std::size_t end) {
            for (std::size_t i = first * image.width; i < end * image.width; ++i)
                map.samples.pixels[i] = static_cast<float>(sampleAt(i));
        });
    };

    if (terrainRgb) {
        if (!colored || image.sixteenBit) throw Error(utf8Of(path), "is not Terrain-RGB, which is 8-bit colour");
        fill([&](std::size_t i) {
            return (image.at(i, 0) << 16 | image.at(i, 1) << 8 | image.at(i, 2)) / 10.0 - 10000;
        });
        map.error = 0.05f;
        return map;
    }
    if (colored) {
        fill([&](std::size_t i) { return static_cast<float>(image.at(i, 0) + image.at(i, 1) + image.at(i, 2)) / 3; });
    } else {
        fill([&](std::size_t i) { return image.at(i, 0); });
    }
    if (colored && looksLikeTerrainRgb(image)) {
        warn(utf8Of(path) + ": looks like Terrain-RGB; if so, give --terrain-rgb, or \"terrain_rgb\": true in a scene");
    }
    map.fullScale = image.sixteenBit ? 65535 : 255;
    if (extensionOf(path) != ".png") map.error = 1.5f;
    return map;
}

Heightmap readHeightmap(const fs::path& path, const HeightmapOptions& options, const WarningSink& warn) {
    if (!isHeightmapFile(path)) {
        throw Error(utf8Of(path), "is not a heightmap: its name must end in .png, .jpg, .r16 or .hgt");
    }
    const std::string extension = extensionOf(path);
    if (extension != ".hgt" && extension != ".r16") return readHeightImage(path, options.terrainRgb, warn);
    if (options.terrainRgb) throw Error(utf8Of(path), "is not Terrain-RGB, which is a colour image");
    if (extension == ".hgt") return readSrtm(path);
    return {.samples = readRawSamples(path, options.rawWidth, [](int low, int high) { return high << 8 | low; }),
            .fullScale = 65535};
}

constexpr float kUsualSpan = 4000;  // In metres, for a map that does not tell its size.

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

bool isHeightmapFile(const fs::path& path) {
    const std::string extension = extensionOf(path);
    return extension == ".png" || extension == ".jpg" || extension == ".jpeg" || extension == ".r16" ||
           extension == ".hgt";
}

Terrain readTerrain(const fs::path& path, const HeightmapOptions& options, const WarningSink& warn) {
    return scaled(readHeightmap(path, options, warn), options, utf8Of(path), warn).terrain;
}

Scene readBareHeightmap(const fs::path& path, const HeightmapOptions& options, const WarningSink& warn) {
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
