#include <algorithm>
#include <cmath>

#include <fmt/core.h>
#include <glm/trigonometric.hpp>

#include "core/parallel.hpp"
#include "formats/heightmaps/heightmap.hpp"
#include "formats/images/image_codec.hpp"

namespace sconce {
namespace {

namespace fs = std::filesystem;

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

}  // namespace

bool isHeightmapFile(const fs::path& path) {
    const std::string extension = extensionOf(path);
    return extension == ".png" || extension == ".jpg" || extension == ".jpeg" || extension == ".r16" ||
           extension == ".hgt";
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

}  // namespace sconce
