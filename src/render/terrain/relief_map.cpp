#include "render/terrain/relief_map.hpp"

#include "core/noise.hpp"
#include "scene/mipmaps.hpp"
#include "scene/terrain_grid.hpp"

namespace sconce::render {
namespace {

std::uint8_t codeOf(float value) {
    return static_cast<std::uint8_t>(std::clamp(value, 0.0f, 255.0f) + 0.5f);
}

// The mean slope up to four samples that lie `reach` away: positive in a hollow, and 0 on any plane.
float hollownessAt(const Image<float>& heights, const glm::vec2& perCell, int x, int z, int reach) {
    const int dx = std::min({reach, x, heights.width - 1 - x}), dz = std::min({reach, z, heights.height - 1 - z});
    const float twice = 2 * heights.at(x, z);
    return ((heights.at(x - dx, z) + heights.at(x + dx, z) - twice) * perCell.x +
            (heights.at(x, z - dz) + heights.at(x, z + dz) - twice) * perCell.y) /
           static_cast<float>(4 * reach);
}

}  // namespace

// One sweep in the direction of the light. The top of the shadow over a sample is that over the samples just before
// it, or the ground there if that is higher, less what the light drops on the way.
Image<std::uint8_t> sunlightOver(const Terrain& terrain, const glm::vec3& sunDirection, float floor) {
    const Image<float>& heights = terrain.heights;
    Image<std::uint8_t> sunlight(heights.width, heights.height, 255);
    const glm::vec2 travel = glm::vec2(sunDirection.x, sunDirection.z) / cellSizeOf(terrain);
    const float longer = std::max(std::abs(travel.x), std::abs(travel.y));
    const float drop = -sunDirection.y / longer;
    if (!std::isfinite(drop)) return sunlight;
    const bool alongX = std::abs(travel.x) == longer;
    const float sideways = std::min(std::abs(travel.x), std::abs(travel.y)) / longer;
    const float perPenumbra = 1 / (0.8f * std::abs(drop) + 0.05f * cellSizeOf(terrain).x);

    std::vector<float> tops(heights.width), topsBefore(heights.width);
    for (int j = 0; j < heights.height; ++j) {
        const int z = travel.y >= 0 ? j : heights.height - 1 - j;
        for (int i = 0; i < heights.width; ++i) {
            const int x = travel.x >= 0 ? i : heights.width - 1 - i;
            const float ground = std::max(heights.at(x, z), floor);
            tops[i] = ground;
            if ((alongX ? i : j) == 0) continue;
            const float straight = alongX ? tops[i - 1] : topsBefore[i];
            const float shadow = glm::mix(straight, i > 0 && j > 0 ? topsBefore[i - 1] : straight, sideways) - drop;
            if (shadow <= ground) continue;
            tops[i] = shadow;
            sunlight.at(x, z) = codeOf(255 * (1 - (shadow - ground) * perPenumbra));
        }
        std::swap(tops, topsBefore);
    }
    return sunlight;
}

PackedTexture reliefMap(const Terrain& terrain, const Image<std::uint8_t>& sunlight, int mostSide) {
    const Image<float>& heights = terrain.heights;
    const glm::vec2 cellSize = cellSizeOf(terrain), perCell = 1.0f / cellSize;
    constexpr int kValleysAcrossMap = 80;
    const int valley = std::max(std::max(heights.width, heights.height) / kValleysAcrossMap, 2);
    ByteImage texels(heights.width, heights.height);
    for (int z = 0; z < heights.height; ++z) {
        for (int x = 0; x < heights.width; ++x) {
            const glm::vec3 normal = normalFromGradient(gradientAt(heights, cellSize, x, z));
            const float hollowness =
                hollownessAt(heights, perCell, x, z, valley) + hollownessAt(heights, perCell, x, z, (valley + 3) / 4);
            texels.at(x, z) = {codeOf(128 + 127 * normal.x), codeOf(128 + 127 * normal.z), sunlight.at(x, z),
                               codeOf(255 * std::max(1 - hollowness, 0.4f))};
        }
    }
    PackedTexture map = withMips(texels, {});
    for (; std::max(map.width, map.height) > mostSide; map.mips.erase(map.mips.begin())) {
        map.width = std::max(map.width / 2, 1);
        map.height = std::max(map.height / 2, 1);
    }
    return map;
}

PackedTexture variationMap() {
    constexpr int kSide = 256;
    constexpr float kCodesPerDeviation = 42;
    const Image<float> first = fractalNoise(kSide, {4, 128, 0.88f}, 11),
                       second = fractalNoise(kSide, {4, 128, 0.8f}, 12);
    const Image<float> bumps = fractalNoise(kSide, {8, 128, 0.52f}, 13);
    ByteImage texels(kSide, kSide);
    for (int y = 0; y < kSide; ++y) {
        for (int x = 0; x < kSide; ++x) {
            constexpr float kUsualRise = 0.22f;
            const glm::vec4 values(first.at(x, y), second.at(x, y), tiledGradient(bumps, x, y) / kUsualRise);
            for (int i = 0; i < 4; ++i) texels.at(x, y)[i] = codeOf(127.5f + kCodesPerDeviation * values[i]);
        }
    }
    return withMips(texels, {});
}

}  // namespace sconce::render
