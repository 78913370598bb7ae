#include "render/terrain/relief_map.hpp"

#include "assets/images/mipmaps.hpp"
#include "assets/terrain/terrain_grid.hpp"
#include "core/noise.hpp"
#include "core/parallel.hpp"
#include "core/pixel_format.hpp"

namespace sconce::render {
namespace {

std::uint8_t codeOf(float value) {
    return static_cast<std::uint8_t>(std::lrint(std::clamp(value, 0.0f, 255.0f)));
}

// The mean slope up to four samples that lie `reach` away: positive in a hollow, and 0 on any plane.
void addHollowness(const Image<float>& heights, const glm::vec2& cellSize, int z, int reach, std::vector<float>& sums) {
    const int dz = std::min({reach, z, heights.height - 1 - z});
    const float *row = &heights.at(0, z), *back = &heights.at(0, z - dz), *front = &heights.at(0, z + dz);
    const glm::vec2 scale = 0.25f / (cellSize * static_cast<float>(reach));
    for (int x = 0; x < heights.width; ++x) sums[x] += (back[x] + front[x] - 2 * row[x]) * scale.y;
    for (int x = reach; x < heights.width - reach; ++x) {
        const float inland = static_cast<float>(glm::min(x, heights.width - 1 - x) - reach) / static_cast<float>(reach);
        sums[x] += (row[x - reach] + row[x + reach] - 2 * row[x]) * scale.x * glm::min(inland, 1.0f);
    }
}

// The normals' X and Z for a row, as `gradientAt` gives them, in a loop that can be vectorised.
void normalsOfRow(const Image<float>& heights, const glm::vec2& cellSize, int z, std::vector<glm::vec2>& normals) {
    const int back = std::max(z - 1, 0), front = std::min(z + 1, heights.height - 1), last = heights.width - 1;
    const float *row = &heights.at(0, z), *before = &heights.at(0, back), *after = &heights.at(0, front);
    const glm::vec2 scale = 1.0f / (cellSize * glm::vec2(2, front - back));
    for (int x = 1; x < last; ++x) normals[x] = glm::vec2(row[x + 1] - row[x - 1], after[x] - before[x]) * scale;
    for (const int x : {0, last}) normals[x] = gradientAt(heights, cellSize, x, z);
    for (glm::vec2& normal : normals) normal *= -1 / std::sqrt(1 + glm::dot(normal, normal));
}

void writeRelief(const Terrain& terrain, const Image<std::uint8_t>& sunlight, int first, int end, std::uint8_t* out) {
    const Image<float>& heights = terrain.heights;
    const glm::vec2 cellSize = cellSizeOf(terrain);
    constexpr int kValleysAcrossMap = 80;
    const int valley = std::max(std::max(heights.width, heights.height) / kValleysAcrossMap, 2);
    std::vector<glm::vec2> normals(heights.width);
    std::vector<float> hollowness;
    for (int z = first; z < end; ++z) {
        normalsOfRow(heights, cellSize, z, normals);
        hollowness.assign(heights.width, 0);
        for (const int reach : {valley, (valley + 3) / 4}) addHollowness(heights, cellSize, z, reach, hollowness);
        // Bytes may alias anything, so the loop is vectorised only if it reads through plain pointers.
        const std::uint8_t* sun = &sunlight.at(0, z);
        const glm::vec2* normal = normals.data();
        const float* hollow = hollowness.data();
        for (int x = 0, width = heights.width; x < width; ++x, out += 4) {
            constexpr float kLeastOpenness = 0.5f;
            out[0] = static_cast<std::uint8_t>(128.5f + 127 * normal[x].x);
            out[1] = static_cast<std::uint8_t>(128.5f + 127 * normal[x].y);
            out[2] = sun[x];
            out[3] = static_cast<std::uint8_t>(255 * glm::clamp(1 - hollow[x], kLeastOpenness, 1.0f));
        }
    }
}

// Each texel is the plain mean of the four nearest its middle, which is several times quicker than `withMips`.
Bytes halvedMip(const Bytes& mip, int width, int height) {
    const int columns = mipExtent(width, 1), rows = mipExtent(height, 1);
    const auto firstOf = [](int index, int halved, int extent) {
        return ((2 * index + 1) * extent - halved) / (2 * halved);
    };
    std::vector<int> lefts(columns);
    for (int x = 0; x < columns; ++x) lefts[x] = 4 * firstOf(x, columns, width);
    const std::size_t right = width > 1 ? 4 : 0, below = height > 1 ? std::size_t{4} * width : 0;
    Bytes half(byteCount(PixelFormat::Rgba8, columns, rows));
    std::uint8_t* out = half.data();
    for (int y = 0; y < rows; ++y) {
        const std::uint8_t* row = &mip[std::size_t{4} * width * firstOf(y, rows, height)];
        for (const int left : lefts) {
            for (int i = left; i < left + 4; ++i)
                *out++ = (row[i] + row[i + right] + row[i + below] + row[i + below + right] + 2) / 4;
        }
    }
    return half;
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

PackedTexture reliefMap(const Terrain& terrain, const Image<std::uint8_t>& sunlight) {
    const Image<float>& heights = terrain.heights;
    PackedTexture map{.width = heights.width, .height = heights.height};
    Bytes& texels = map.mips.emplace_back(byteCount(map.format, map.width, map.height));
    runBands(map.height, [&](int first, int end) {
        writeRelief(terrain, sunlight, first, end, &texels[byteCount(map.format, map.width, first)]);
    });
    for (int mip = 0; std::max(map.width, map.height) >> mip > 1; ++mip) {
        map.mips.push_back(halvedMip(map.mips.back(), mipExtent(map.width, mip), mipExtent(map.height, mip)));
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
