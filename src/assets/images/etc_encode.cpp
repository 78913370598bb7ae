// A device runs this as it loads a level, so each mode is fitted in closed form and nothing is searched far.
// Ström and Akenine-Möller, "iPACKMAN", 2005; Ström and Pettersson, "ETC2: Texture Compression using Invalid
// Combinations", 2007.

#include <algorithm>
#include <cassert>
#include <limits>

#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

#include "assets/images/etc.hpp"
#include "core/pixel_format.hpp"

namespace sconce {
namespace etc {
namespace {

using Colors = std::array<glm::ivec3, 16>;

struct Encoding {
    std::uint64_t bits = 0;
    int error = std::numeric_limits<int>::max();  // The sum of squares.

    bool operator<(const Encoding& other) const { return error < other.error; }
};

constexpr std::uint64_t placed(int value, int lowestBit) {
    return static_cast<std::uint64_t>(value) << lowestBit;
}

constexpr std::uint64_t kDifferential = placed(1, 33);

int sumOf(const glm::ivec3& color) {
    return color.r + color.g + color.b;
}

std::uint64_t indexBits(int texel, bool high, bool low) {
    return placed(high, 16 + texel) | placed(low, texel);
}

std::uint64_t inTopBytes(const glm::ivec3& bytes) {
    return placed(bytes.r, 56) | placed(bytes.g, 48) | placed(bytes.b, 40);
}

// The mean of colours, in codes up to `most`. It is rounded so as to keep the hue, since the steps make up for
// brightness.
glm::ivec3 baseCode(const glm::ivec3& sum, int count, int most) {
    const glm::ivec3 exact = sum * most * 16 / (255 * count);  // In sixteenths of a code.
    const auto rounded = [&](int bias) { return glm::min((exact + bias) >> 4, most); };
    const auto missOf = [&](const glm::ivec3& code) {
        const glm::ivec3 miss = 16 * code - exact;
        return 4 * sumOf(miss * miss) - sumOf(miss) * sumOf(miss);
    };
    return std::min({rounded(8), rounded(3), rounded(13)},
                    [&](const glm::ivec3& a, const glm::ivec3& b) { return missOf(a) < missOf(b); });
}

// ETC1: each half of the block has a colour, which each texel makes lighter or darker.

constexpr int texelOf(bool flipped, int half, int i) {
    return flipped ? 4 * (i / 2) + 2 * half + i % 2 : 8 * half + i;
}

Encoding fitHalf(const Colors& colors, bool flipped, int half, const glm::ivec3& base) {
    std::array<int, 8> lighter{};  // By the sum of the channels.
    int spread = 0, farthest = 0;
    for (int i = 0; i < 8; ++i) {
        const glm::ivec3 offset = colors[texelOf(flipped, half, i)] - base;
        lighter[i] = sumOf(offset);
        spread += sumOf(offset * offset);
        farthest = std::max(farthest, std::abs(lighter[i]));
    }
    // The best table is the first that reaches the farthest texel, or one of the two before it.
    int reaching = 0;
    while (reaching < 7 && 3 * kColorSteps[reaching][1] < farthest) ++reaching;
    Encoding best;
    int bestTable = 0;
    for (int table = std::max(reaching - 2, 0); table <= reaching; ++table) {
        const auto [little, lot] = kColorSteps[table];
        int error = spread;
        for (const int sum : lighter)
            error += std::min(little * (3 * little - 2 * std::abs(sum)), lot * (3 * lot - 2 * std::abs(sum)));
        if (error >= best.error) continue;
        best.error = error;
        bestTable = table;
    }
    best.bits = placed(bestTable, half == 0 ? 37 : 34);
    const int between = 3 * (kColorSteps[bestTable][0] + kColorSteps[bestTable][1]);
    for (int i = 0; i < 8; ++i)
        best.bits |= indexBits(texelOf(flipped, half, i), lighter[i]<0, 2 * std::abs(lighter[i])> between);
    return best;
}

Encoding fitHalves(const Colors& colors, bool flipped) {
    std::array<glm::ivec3, 2> sums{};
    for (int i = 0; i < 8; ++i) {
        for (int half = 0; half < 2; ++half) sums[half] += colors[texelOf(flipped, half, i)];
    }
    std::array bases{baseCode(sums[0], 8, 31), baseCode(sums[1], 8, 31)};
    const glm::ivec3 change = bases[1] - bases[0];
    std::uint64_t bits = placed(flipped, 32);
    if (change == glm::clamp(change, -4, 3)) {
        bits |= kDifferential | inTopBytes(bases[0] << 3 | (change & 7));
        for (glm::ivec3& base : bases) base = widened(base, glm::ivec3(5));
    } else {
        bases = {baseCode(sums[0], 8, 15), baseCode(sums[1], 8, 15)};
        bits |= inTopBytes(bases[0] << 4 | bases[1]);
        for (glm::ivec3& base : bases) base *= 17;
    }
    const Encoding first = fitHalf(colors, flipped, 0, bases[0]), second = fitHalf(colors, flipped, 1, bases[1]);
    return {bits | first.bits | second.bits, first.error + second.error};
}

// ETC2's modes. Each is marked by the first of the top three bytes whose colour and change overflow as ETC1.

std::uint64_t markedBy(int channel, std::uint64_t bits) {
    for (int before = 0; before < channel; ++before) {
        const auto byte = static_cast<int>(bits >> (56 - 8 * before) & 255);
        if ((byte >> 3) + ((byte & 7) ^ 4) - 4 < 0) bits |= placed(128, 56 - 8 * before);
    }
    const auto byte = static_cast<int>(bits >> (56 - 8 * channel) & 255);
    return bits | kDifferential | placed((byte >> 3 & 3) + (byte & 3) < 4 ? 0b100 : 0b1110'0000, 56 - 8 * channel);
}

// A plane through the colours by least squares, for gradients.
Encoding fitPlanar(const Colors& colors) {
    glm::ivec3 sum(0), byColumn(0), byRow(0);
    for (int i = 0; i < 16; ++i) {
        sum += colors[i];
        byColumn += (2 * (i / 4) - 3) * colors[i];
        byRow += (2 * (i % 4) - 3) * colors[i];
    }
    const glm::ivec3 bits(6, 7, 6), most(63, 127, 63);
    const auto codeAt = [&](int x, int y) {
        const glm::ivec3 eightieths = 5 * sum + (2 * x - 3) * byColumn + (2 * y - 3) * byRow;
        return glm::clamp((eightieths * most + 255 * 40) / (255 * 80), glm::ivec3(0), most);
    };
    const glm::ivec3 o = codeAt(0, 0), h = codeAt(4, 0), v = codeAt(0, 4);
    const glm::ivec3 origin = widened(o, bits), across = widened(h, bits) - origin, down = widened(v, bits) - origin;
    int error = 0;
    for (int i = 0; i < 16; ++i) {
        const glm::ivec3 miss = ((4 * origin + i / 4 * across + i % 4 * down + 2) >> 2) - colors[i];
        error += sumOf(miss * miss);
    }
    return {
        markedBy(2, placed(o.r, 57) | placed(o.g >> 6, 56) | placed(o.g & 63, 49) | placed(o.b >> 5, 48) |
                        placed(o.b >> 3 & 3, 43) | placed(o.b & 7, 39) | placed(h.r >> 1, 34) | placed(h.r & 1, 32) |
                        placed(h.g, 25) | placed(h.b, 19) | placed(v.r, 13) | placed(v.g, 6) | placed(v.b, 0)),
        error};
}

// Which side of the mean each texel is on, along the way to the one that is farthest from it.
std::array<int, 16> splitInTwo(const Colors& colors) {
    glm::ivec3 mean(0), axis(0);
    for (const glm::ivec3& color : colors) mean += color;
    mean /= 16;
    for (const glm::ivec3& color : colors) {
        if (sumOf((color - mean) * (color - mean)) > sumOf(axis * axis)) axis = color - mean;
    }
    std::array<int, 16> sides{};
    for (int i = 0; i < 16; ++i) sides[i] = sumOf((colors[i] - mean) * axis) > 0 ? 1 : 0;
    return sides;
}

// The H mode: two colours in any pattern, each made lighter or darker by one distance.
Encoding fitTwoColors(const Colors& colors) {
    const std::array<int, 16> sides = splitInTwo(colors);
    std::array<glm::ivec3, 2> bases{};
    std::array<int, 2> counts{}, codes{};
    for (int i = 0; i < 16; ++i) {
        bases[sides[i]] += colors[i];
        ++counts[sides[i]];
    }
    for (int side = 0; side < 2; ++side) {
        const glm::ivec3 code = baseCode(bases[side], std::max(counts[side], 1), 15);
        codes[side] = code.r << 8 | code.g << 4 | code.b;
        bases[side] = 17 * code;
    }
    if (codes[0] == codes[1]) return {};

    int spread = 0, lighter = 0;
    for (int i = 0; i < 16; ++i) {
        const glm::ivec3 offset = colors[i] - bases[sides[i]];
        spread += sumOf(offset * offset);
        lighter += std::abs(sumOf(offset));
    }
    const auto errorWith = [&](int distance) { return spread + distance * (3 * 16 * distance - 2 * lighter); };
    int table = 0;
    while (table < 7 && errorWith(kDistances[table + 1]) < errorWith(kDistances[table])) ++table;

    const int first = (codes[0] > codes[1]) == (table % 2 == 1) ? 0 : 1;  // Their order is the table's lowest bit.
    std::uint64_t bits = placed(codes[first] >> 5, 56) | placed(codes[first] >> 3 & 3, 51) |
                         placed(codes[first] & 7, 47) | placed(codes[1 - first], 35) | placed(table >> 2, 34) |
                         placed(table >> 1 & 1, 32);
    for (int i = 0; i < 16; ++i) bits |= indexBits(i, sides[i] != first, sumOf(colors[i] - bases[sides[i]]) < 0);
    return {markedBy(1, bits), errorWith(kDistances[table])};
}

std::uint64_t encodeColors(const Texels& texels) {
    constexpr int kExact = 48 * 2 * 2, kPoor = 48 * 5 * 5;  // By the usual miss of a channel.
    Colors colors;
    std::copy(texels.begin(), texels.end(), colors.begin());
    Encoding best = fitPlanar(colors);
    if (best.error > kExact) best = std::min({best, fitHalves(colors, false), fitHalves(colors, true)});
    if (best.error > kPoor) best = std::min(best, fitTwoColors(colors));
    return best.bits;
}

// EAC: eight values about a base, as one of sixteen tables spaces them and a multiplier stretches them.

struct Ladder {
    int table = 0;
    int multiplier = 0;
};
using Ladders = std::array<Ladder, 4>;

// For each range that a block may span, in codes, those that would best serve values spread evenly over it.
std::array<Ladders, 256> rankLadders(bool alpha) {
    std::array<Ladders, 256> best{};
    for (int range = 0; range < 256; ++range) {
        std::vector<std::pair<int, Ladder>> all;
        for (int table = 0; table < 16; ++table) {
            const int span = eacStep(table, 7) - eacStep(table, 3);
            for (int multiplier = range / span; multiplier <= std::min(range / span + 1, 15); ++multiplier) {
                if (multiplier == 0 && alpha) continue;
                int error = 0;
                for (int i = 0; i < 16; ++i) {
                    const int fromMiddle = 8 * ((range * i + 7) / 15 - (range + 1) / 2);
                    int least = kLargestEac;
                    for (int index = 0; index < 8; ++index)
                        least =
                            std::min(least, std::abs(eacStep(table, index) * std::max(8 * multiplier, 1) - fromMiddle));
                    error += least * least;
                }
                all.push_back({error, {table, multiplier}});
            }
        }
        std::stable_sort(all.begin(), all.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
        for (std::size_t i = 0; i < best[range].size(); ++i) best[range][i] = all[i].second;
    }
    return best;
}

// Each value is in 11 bits, and may not come out above its ceiling.
struct Channel {
    std::array<std::int16_t, 16> values;
    std::array<std::int16_t, 16> ceilings;
};

// The loops over the texels vectorise.
Encoding fitLadder(const Channel& channel, int base, const Ladder& ladder, bool alpha, int toBeat) {
    constexpr std::int16_t kRefused = 4095;
    std::array<std::int16_t, 16> nearest;  // Eight times the miss, plus the index.
    nearest.fill(std::numeric_limits<std::int16_t>::max());
    for (std::int16_t index = 0; index < 8; ++index) {
        const auto rung =
            static_cast<std::int16_t>(eacValue(base, ladder.multiplier, eacStep(ladder.table, index), alpha));
        for (int i = 0; i < 16; ++i) {
            const auto above = static_cast<std::int16_t>(rung - channel.values[i]);
            const std::int16_t miss = rung > channel.ceilings[i]
                                          ? kRefused
                                          : std::max<std::int16_t>(above, static_cast<std::int16_t>(-above));
            nearest[i] = std::min(nearest[i], static_cast<std::int16_t>(8 * miss + index));
        }
    }
    Encoding fitted{placed(base, 56) | placed(ladder.multiplier, 52) | placed(ladder.table, 48), 0};
    for (const std::int16_t entry : nearest) fitted.error += (entry >> 3) * (entry >> 3);
    if (fitted.error >= toBeat) return {};
    for (int i = 0; i < 16; ++i) fitted.bits |= placed(nearest[i] & 7, 45 - 3 * i);
    return fitted;
}

std::uint64_t encodeEac(const Texels& texels, int which) {
    constexpr int kLastDarkCode = 11;  // Above those that mean black in a lightmap, or shade in a sun's mask.
    static const std::array kLadders{rankLadders(false), rankLadders(true)};
    const bool alpha = which == 3;
    const auto valueOf = [&](int code) { return alpha ? 8 * code : (code * kLargestEac + 127) / 255; };
    Channel channel{};
    int least = 255, most = 0;
    for (int i = 0; i < 16; ++i) {
        const int code = texels[i][which];
        channel.values[i] = static_cast<std::int16_t>(valueOf(code));
        channel.ceilings[i] = static_cast<std::int16_t>(code <= kLastDarkCode ? valueOf(code) : kLargestEac);
        least = std::min(least, code);
        most = std::max(most, code);
    }
    Encoding best;
    for (const Ladder& ladder : kLadders[alpha][most - least]) {
        // A ladder's middle is half a step below its base.
        const int middle = (valueOf(least) + valueOf(most) + std::max(8 * ladder.multiplier, 1)) / 2;
        int base = std::min((middle + (alpha ? 4 : 0)) / 8, 255);
        const auto lowestRung = [&] { return eacValue(base, ladder.multiplier, eacStep(ladder.table, 3), alpha); };
        while (least <= kLastDarkCode && base > 0 && lowestRung() > valueOf(least)) --base;
        best = std::min(best, fitLadder(channel, base, ladder, alpha, best.error));
        if (best.error <= 16) break;  // An eighth of a code.
    }
    return best.bits;
}

// The image's last row and column fill what lies beyond it.
Texels blockAt(const ByteImage& image, int left, int top) {
    Texels texels;
    for (int i = 0; i < 16; ++i)
        texels[i] = image.at(std::min(left + i / 4, image.width - 1), std::min(top + i % 4, image.height - 1));
    return texels;
}

}  // namespace
}  // namespace etc

Bytes encodeEtc(const ByteImage& image, PixelFormat format) {
    using enum PixelFormat;
    assert(isEtc(format));
    Bytes blocks(byteCount(format, image.width, image.height));
    std::uint8_t* next = blocks.data();
    const auto append = [&](std::uint64_t word) {
        for (int shift = 56; shift >= 0; shift -= 8) *next++ = static_cast<std::uint8_t>(word >> shift);
    };
    for (int top = 0; top < image.height; top += 4) {
        for (int left = 0; left < image.width; left += 4) {
            const etc::Texels texels = etc::blockAt(image, left, top);
            if (format != Etc2Rgb) append(etc::encodeEac(texels, format == Etc2Rgba ? 3 : 0));
            if (format != EacR11) append(format == EacRg11 ? etc::encodeEac(texels, 1) : etc::encodeColors(texels));
        }
    }
    return blocks;
}

}  // namespace sconce
