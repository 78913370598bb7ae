// The usual fit (van Waveren, "Real-Time DXT Compression", 2006; Brown's squish): a line along the block's principal
// axis, whose ends are then refined by least squares. It works on 16-bit columns, which compilers vectorise.

#include <cassert>
#include <cstring>
#include <utility>

#include <glm/mat3x3.hpp>

#define STB_DXT_STATIC
#define STB_DXT_IMPLEMENTATION
#include <stb_dxt.h>

#include "assets/images/block_decode.hpp"
#include "assets/images/block_encode.hpp"
#include "core/math.hpp"

namespace sconce {
namespace {

using BlockColumn = std::array<std::int16_t, 16>;  // A value for each texel of a block.
using BlockColors = std::array<BlockColumn, 3>;

inline int sumOf(const BlockColumn& column) {
    std::int16_t sum = 0;
    for (int i = 0; i < 16; ++i) sum += column[i];
    return sum;
}

inline int dotOf(const BlockColumn& a, const BlockColumn& b) {
    int sum = 0;
    for (int i = 0; i < 16; ++i) sum += a[i] * b[i];
    return sum;
}

inline std::pair<int, int> rangeOf(const BlockColumn& column) {
    std::int16_t least = column[0];
    std::int16_t most = column[0];
    for (int i = 0; i < 16; ++i) {
        least = column[i] < least ? column[i] : least;
        most = column[i] > most ? column[i] : most;
    }
    return {least, most};
}

inline BlockColumn channelOf(const std::array<BytePixel, 16>& texels, int channel) {
    std::array<std::uint32_t, 16> words;
    std::memcpy(words.data(), texels.data(), sizeof words);
    BlockColumn column;
    for (int i = 0; i < 16; ++i) column[i] = static_cast<std::int16_t>(words[i] >> (8 * channel) & 255);
    return column;
}

// Each texel's index has `Bits` bits, and the first texel's come first.
template <int Bits>
void writeIndices(const BlockColumn& indices, std::uint8_t* out) {
    constexpr BlockColumn kPlaces{1, 1 << Bits, 1 << 2 * Bits, 1 << 3 * Bits};
    std::uint64_t bits = 0;
    for (int row = 0; row < 4; ++row) {
        int ofRow = 0;
        for (int i = 0; i < 4; ++i) ofRow += indices[4 * row + i] * kPlaces[i];
        bits |= static_cast<std::uint64_t>(ofRow) << (4 * Bits * row);
    }
    std::memcpy(out, &bits, std::size_t{2} * Bits);
}

// The eight steps from the greatest value to the least.
void encodeChannel(const BlockColumn& values, std::uint8_t* out) {
    const auto [least, most] = rangeOf(values);
    // A value's step is its distance from the top times 7 / range, rounded. The factor has 11 bits of fraction.
    const auto factor = static_cast<std::int16_t>(most > least ? (7 * 2048 + (most - least) / 2) / (most - least) : 0);
    BlockColumn indices;
    for (int i = 0; i < 16; ++i) {
        const auto step =
            static_cast<std::int16_t>(static_cast<std::int16_t>((most - values[i]) * factor + 1024) >> 11);
        indices[i] = static_cast<std::int16_t>(step + (step > 0) - 7 * (step == 7));  // The two ends come first.
    }
    out[0] = static_cast<std::uint8_t>(most);
    out[1] = static_cast<std::uint8_t>(least);
    writeIndices<3>(indices, out + 2);
}

// A colour of 5, 6 and 5 bits.
struct Endpoint {
    explicit Endpoint(const glm::vec3& wanted) {
        const glm::ivec3 code = glm::clamp(wanted, 0.0f, 255.0f) * (glm::vec3(31, 63, 31) / 255.0f) + 0.5f;
        color = {code.r << 3 | code.r >> 2, code.g << 2 | code.g >> 4, code.b << 3 | code.b >> 2};
        bits = static_cast<std::uint16_t>(code.r << 11 | code.g << 5 | code.b);
    }

    glm::vec3 color;
    std::uint16_t bits;
};

glm::vec3 principalAxis(const BlockColors& colors, const glm::vec3& sums) {
    glm::mat3 covariance;
    for (int a = 0; a < 3; ++a) {
        for (int b = a; b < 3; ++b)
            covariance[a][b] = covariance[b][a] =
                static_cast<float>(dotOf(colors[a], colors[b])) - sums[a] * sums[b] / 16;
    }
    // The column of the widest channel is never square to the axis, as a fixed start would be for some blocks.
    const int wider = covariance[0][0] > covariance[1][1] ? 0 : 1;
    return covariance * (covariance * covariance[covariance[2][2] > covariance[wider][wider] ? 2 : wider]);
}

// Whole numbers along `axis`, small enough that a colour's product with them fits 16 bits.
inline glm::ivec3 shortAxis(const glm::vec3& axis) {
    const float length = std::abs(axis.x) + std::abs(axis.y) + std::abs(axis.z);
    return length > 0 ? glm::ivec3(axis * (127 / length)) : glm::ivec3(0);
}

inline BlockColumn placesAlong(const BlockColors& colors, const glm::ivec3& axis) {
    BlockColumn places;
    for (int i = 0; i < 16; ++i)
        places[i] = static_cast<std::int16_t>(colors[0][i] * axis.r + colors[1][i] * axis.g + colors[2][i] * axis.b);
    return places;
}

// For each place, the nearest of four even steps from `first` to `last`.
inline BlockColumn stepsOf(const BlockColumn& places, int first, int last) {
    const auto border = [&](int sixths) { return static_cast<std::int16_t>(first + (last - first) * sixths / 6); };
    const std::int16_t low = border(1);
    const std::int16_t middle = border(3);
    const std::int16_t high = border(5);
    BlockColumn steps;
    for (int i = 0; i < 16; ++i)
        steps[i] = static_cast<std::int16_t>((places[i] > low) + (places[i] > middle) + (places[i] > high));
    return steps;
}

// False for a block so flat that its texels all take one step.
bool encodeColors(const BlockColors& colors, std::uint8_t* out) {
    constexpr int kFits = 2;
    const glm::vec3 sums(sumOf(colors[0]), sumOf(colors[1]), sumOf(colors[2]));
    const BlockColumn places = placesAlong(colors, shortAxis(principalAxis(colors, sums)));
    const auto [least, most] = rangeOf(places);
    BlockColumn steps = stepsOf(places, least, most);

    std::array<std::uint16_t, 2> ends{};
    for (int fit = 0; fit < kFits; ++fit) {
        const auto meanStep = static_cast<float>(sumOf(steps)) / 16;
        const float spread = static_cast<float>(dotOf(steps, steps)) - 16 * square(meanStep);
        if (spread == 0) return false;
        const glm::vec3 products(dotOf(steps, colors[0]), dotOf(steps, colors[1]), dotOf(steps, colors[2]));
        const glm::vec3 slope = (products - sums * meanStep) * (1 / spread);
        const Endpoint first(sums / 16.0f - slope * meanStep);
        const Endpoint last(sums / 16.0f + slope * (3 - meanStep));
        const glm::ivec3 axis = shortAxis(last.color - first.color);
        const auto placeOf = [&](const Endpoint& end) {
            return static_cast<int>(glm::dot(end.color, glm::vec3(axis)));
        };
        steps = stepsOf(placesAlong(colors, axis), placeOf(first), placeOf(last));
        ends = {first.bits, last.bits};
    }
    if (ends[0] == ends[1]) return false;

    // The greater end must come first, or the block would have three colours. Steps 0 to 3 are indices 0, 2, 3 and 1.
    const std::int16_t turn = ends[0] < ends[1] ? 3 : 0;
    if (turn != 0) std::swap(ends[0], ends[1]);
    for (std::int16_t& step : steps) {
        const auto turned = static_cast<std::int16_t>(step ^ turn);
        step = static_cast<std::int16_t>(turned + (turned > 0) - 3 * (turned == 3));
    }
    std::memcpy(out, ends.data(), sizeof ends);
    writeIndices<2>(steps, out + sizeof ends);
    return true;
}

// stb_dxt has tables of the pair of ends whose blend comes nearest to any one colour.
void encodeFlatColor(const BlockColors& colors, std::uint8_t* out) {
    std::array<BytePixel, 16> texels{};
    texels.fill(BytePixel((sumOf(colors[0]) + 8) / 16, (sumOf(colors[1]) + 8) / 16, (sumOf(colors[2]) + 8) / 16, 255));
    stb_compress_dxt_block(out, reinterpret_cast<const std::uint8_t*>(texels.data()), 0, STB_DXT_NORMAL);
}

}  // namespace

void encodeBcBlock(const std::array<BytePixel, 16>& texels, PixelFormat format, std::uint8_t* out) {
    assert(isBc(format));
    if (format == PixelFormat::Bc4 || format == PixelFormat::Bc5) {
        encodeChannel(channelOf(texels, 0), out);
        if (format == PixelFormat::Bc5) encodeChannel(channelOf(texels, 1), out + 8);
        return;
    }
    if (format == PixelFormat::Bc3) encodeChannel(channelOf(texels, 3), std::exchange(out, out + 8));
    const BlockColors colors{channelOf(texels, 0), channelOf(texels, 1), channelOf(texels, 2)};
    if (!encodeColors(colors, out)) encodeFlatColor(colors, out);
}

PixelFormat bcFormatFor(const TextureUse& use) {
    if (use.channels.a) return PixelFormat::Bc3;
    if (use.srgb || use.channels.b) return PixelFormat::Bc1;
    return use.normal ? PixelFormat::Bc5 : use.channels.g ? PixelFormat::Bc1 : PixelFormat::Bc4;
}

}  // namespace sconce
