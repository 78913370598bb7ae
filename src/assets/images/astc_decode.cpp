// The ASTC chapter of the Khronos Data Format Specification 1.3, whose section titles the comments give.
// astcenc could do this, but the runtime must build from headers alone.

#include "assets/images/astc_decode.hpp"

#include <algorithm>
#include <cassert>
#include <optional>
#include <span>
#include <string_view>

#include <glm/common.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

namespace sconce::astc {
namespace {

/// The 128 bits of a block, from its first byte's lowest.
struct Bits {
    std::uint64_t low = 0;
    std::uint64_t high = 0;

    /// Up to 16 of them. Those past the end are zero.
    int at(int first, int count) const {
        if (first >= 128) return 0;
        const std::uint64_t word = first >= 64 ? high >> (first - 64) : low >> first | high << 1 << (63 - first);
        return static_cast<int>(word & ((1U << count) - 1));
    }

    /// Sets those from `first` on that are set in `value`.
    void put(int first, std::uint64_t value) {
        if (first < 64) low |= value << first;
        high |= first < 64 ? value >> 1 >> (63 - first) : value << (first - 64);
    }
};

// "Integer Sequence Encoding" packs integers whose range is no power of two.
// A range is an index into the format's 21 counts of values: 2, 3, 4, 5, 6, 8, 10, 12 and so on, up to 256.
constexpr int kLeastColorRange = 4;
constexpr int kMostColorRange = 20;

// The specification's C and B, which spread a digit and the bits below it evenly. In `pattern`, b is bit 1, c is
// bit 2...
struct Spread {
    int step = 0;
    std::string_view pattern;
};

// A value is one digit in base 1, 3 or 5, above some plain bits.
struct Range {
    int base;
    int bits;
    Spread color;
    Spread weight;
};

constexpr std::array<Range, kMostColorRange + 1> kRanges{{{1, 1},
                                                          {3, 0},
                                                          {1, 2},
                                                          {5, 0},
                                                          {3, 1, {204, ""}, {50, ""}},
                                                          {1, 3},
                                                          {5, 1, {113, ""}, {28, ""}},
                                                          {3, 2, {93, "b000b0bb0"}, {23, "b000b0b"}},
                                                          {1, 4},
                                                          {5, 2, {54, "b0000bb00"}, {13, "b0000b0"}},
                                                          {3, 3, {44, "cb000cbcb"}, {11, "cb000cb"}},
                                                          {1, 5},
                                                          {5, 3, {26, "cb0000cbc"}},
                                                          {3, 4, {22, "dcb000dcb"}},
                                                          {1, 6},
                                                          {5, 4, {13, "dcb0000dc"}},
                                                          {3, 5, {11, "edcb000ed"}},
                                                          {1, 7},
                                                          {5, 5, {6, "edcb0000e"}},
                                                          {3, 6, {5, "fedcb000f"}},
                                                          {1, 8}}};

constexpr int field(int value, int first, int count = 1) {
    return value >> first & ((1 << count) - 1);
}

// "Endpoint Unquantization" and "Weight Unquantization": scales a value to `width` bits.
constexpr int unquantized(int value, const Range& range, const Spread& spread, int width) {
    if (range.base == 1) {
        int repeated = 0, filled = 0;
        for (; filled < width; filled += range.bits) repeated = repeated << range.bits | value;
        return repeated >> (filled - width);
    }
    int spaced = 0;
    for (const char letter : spread.pattern) spaced = spaced << 1 | (letter == '0' ? 0 : field(value, letter - 'a'));
    const int mirror = field(value, 0) * ((2 << width) - 1);  // Odd values count down from the top.
    return (mirror & 1 << (width - 1)) | (((value >> range.bits) * spread.step + spaced) ^ mirror) >> 2;
}

constexpr int colorOf(int value, const Range& range) {
    return unquantized(value, range, range.color, 8);
}

constexpr int weightOf(int value, const Range& range) {
    if (range.bits == 0) return value * 64 / (range.base - 1);
    const int weight = unquantized(value, range, range.weight, 6);
    return weight > 32 ? weight + 1 : weight;
}

using ValueTable = std::array<std::uint8_t, 256>;

constexpr std::array<ValueTable, kRanges.size()> tabulate(int (*scaled)(int, const Range&)) {
    std::array<ValueTable, kRanges.size()> tables{};
    for (std::size_t i = 0; i < kRanges.size(); ++i) {
        for (int value = 0; value < kRanges[i].base << kRanges[i].bits; ++value)
            tables[i][value] = static_cast<std::uint8_t>(scaled(value, kRanges[i]));
    }
    return tables;
}

using Digits = std::array<int, 5>;

// Five digits in base 3, from 8 bits.
Digits tritsOf(int packed) {
    const bool topTwos = field(packed, 2, 3) == 7;
    const int rest = topTwos ? field(packed, 5, 3) << 2 | field(packed, 0, 2) : field(packed, 0, 5);
    Digits trits{field(rest, 0, 2), field(rest, 2, 2), field(rest, 4), field(packed, 5, 2), field(packed, 7)};
    if (trits[0] == 3) {
        trits = {std::min(trits[1], 2), trits[2], 2, trits[3], trits[4]};
    } else if (trits[1] == 3) {
        trits[1] = trits[2] = 2;
    }
    if (topTwos || trits[3] == 3) {
        trits[3] = topTwos ? 2 : trits[4];
        trits[4] = 2;
    }
    return trits;
}

// Three digits in base 5, from 7 bits.
Digits quintsOf(int packed) {
    const bool escaped = field(packed, 1, 2) == 3;
    const int top = field(packed, 5, 2), middle = field(packed, 3, 2);
    if (escaped && top == 0) return {4, 4, field(packed, 0) == 1 ? 4 : middle};
    const int bottom = escaped ? (3 - top) << 1 | field(packed, 0) : field(packed, 0, 3);
    const int last = escaped ? 4 : top;
    return bottom == 5 ? Digits{middle, 4, last} : Digits{bottom, middle, last};
}

// A group's digits are packed together, and this many of those bits follow each value's plain ones.
constexpr Digits sharesOf(const Range& range) {
    return range.base == 3 ? Digits{2, 2, 1, 2, 1} : range.base == 5 ? Digits{3, 2, 2} : Digits{};
}

constexpr int groupSizeOf(const Range& range) {
    return range.base == 5 ? 3 : 5;
}

void readSequence(const Bits& bits, int first, const Range& range, const ValueTable& scaled,
                  std::span<std::uint8_t> values) {
    const Digits shares = sharesOf(range);
    const std::size_t groupSize = groupSizeOf(range);
    for (std::size_t start = 0; start < values.size(); start += groupSize) {
        const std::size_t count = std::min(groupSize, values.size() - start);
        Digits plain{};
        int packed = 0, packedBits = 0;
        for (std::size_t i = 0; i < count; ++i) {
            const int both = bits.at(first, range.bits + shares[i]);
            plain[i] = field(both, 0, range.bits);
            packed |= both >> range.bits << packedBits;
            packedBits += shares[i];
            first += range.bits + shares[i];
        }
        const Digits digits = range.base == 3 ? tritsOf(packed) : range.base == 5 ? quintsOf(packed) : Digits{};
        for (std::size_t i = 0; i < count; ++i) values[start + i] = scaled[digits[i] << range.bits | plain[i]];
    }
}

std::uint64_t reversedWord(std::uint64_t word) {
    std::uint64_t mask = ~std::uint64_t{0};
    for (int shift = 32; shift > 0; shift /= 2) {  // Swaps the halves, then the halves of those, and so on.
        mask ^= mask << shift;
        word = (word >> shift & mask) | (word & mask) << shift;
    }
    return word;
}

int sequenceLength(int range, int count) {
    const int base = kRanges[range].base;
    return count * kRanges[range].bits + (base == 3 ? (8 * count + 4) / 5 : base == 5 ? (7 * count + 2) / 3 : 0);
}

constexpr auto kColors = tabulate(colorOf);

// Fills `values` from the sequence that starts at bit `first`, scaled to run from 0 to 255.
void readColors(const Bits& bits, int first, int range, std::span<std::uint8_t> values) {
    readSequence(bits, first, kRanges[range], kColors[range], values);
}

// The same from the top of the block, where weights are stored downwards, scaled to run from 0 to 64.
void readWeights(const Bits& bits, int range, std::span<std::uint8_t> values) {
    static constexpr auto kWeights = tabulate(weightOf);
    readSequence({reversedWord(bits.high), reversedWord(bits.low)}, 0, kRanges[range], kWeights[range], values);
}

constexpr int kMostPartitions = 4;
constexpr int kMostColorValues = 18;
constexpr int kMostWeights = 64;

Texels filledWith(const glm::ivec4& color) {
    Texels texels;
    texels.fill(color);
    return texels;
}

Texels errorTexels() {
    return filledWith({0xFFFF, 0, 0xFFFF, 0xFFFF});
}

// "Void-Extent Blocks": one colour, and a hint of how far it reaches.
Texels decodeVoidExtent(const Bits& bits, bool srgb) {
    const glm::ivec4 extent(bits.at(12, 13), bits.at(25, 13), bits.at(38, 13), bits.at(51, 13));
    const bool ordered = extent == glm::ivec4(0x1FFF) || (extent[0] < extent[1] && extent[2] < extent[3]);
    if (bits.at(9, 3) != 0b110 || !ordered) return errorTexels();
    const glm::ivec4 color(bits.at(64, 16), bits.at(80, 16), bits.at(96, 16), bits.at(112, 16));
    return filledWith(srgb ? (color >> 8) * 257 : color);
}

struct WeightGrid {
    glm::ivec2 size;
    int range;
    int planes;

    int count() const { return size.x * size.y * planes; }
    int length() const { return sequenceLength(range, count()); }
};

// "Block Mode", less the layouts that are wider than this block.
std::optional<WeightGrid> readWeightGrid(const Bits& bits) {
    const int a = bits.at(5, 2), b = bits.at(7, 2), layout = bits.at(2, 2);
    WeightGrid grid{.range = 2 * bits.at(0, 2) + bits.at(4, 1) - 2 + 6 * bits.at(9, 1), .planes = 1 + bits.at(10, 1)};
    if (bits.at(0, 2) == 0) {
        if (layout == 0 || b != 2) return std::nullopt;
        grid = {{a + 6, bits.at(9, 2) + 6}, 2 * layout + bits.at(4, 1) - 2, 1};
    } else if (layout == 0) {
        grid.size = {b + 4, a + 2};
    } else if (layout == 3) {
        grid.size = b >= 2 ? glm::ivec2(b, a + 2) : glm::ivec2(a + 2, b + 6);
    } else {
        return std::nullopt;
    }
    const bool fits = std::max(grid.size.x, grid.size.y) <= kSide && grid.count() <= kMostWeights;
    return fits && grid.length() >= 24 && grid.length() <= 96 ? std::optional(grid) : std::nullopt;
}

int valueCountOf(int endpointMode) {
    return 2 * (endpointMode / 4 + 1);
}

struct ColorLayout {
    int partitions = 1;
    std::array<int, kMostPartitions> modes{};
    int secondPlaneChannel = -1;
    int firstBit = 0;
    int count = 0;
    int range = kMostColorRange;
};

// "Color Endpoint Mode". What does not fit in the header lies just below the weights, and the colours get the rest.
std::optional<ColorLayout> readColorLayout(const Bits& bits, const WeightGrid& grid) {
    const int partitions = bits.at(11, 2) + 1;
    if (partitions == kMostPartitions && grid.planes == 2) return std::nullopt;
    ColorLayout layout{.partitions = partitions, .firstBit = partitions == 1 ? 17 : 29};
    int end = 128 - grid.length();
    layout.modes.fill(bits.at(layout.firstBit - 4, 4));
    if (const int selector = bits.at(23, 2); partitions > 1 && selector != 0) {
        const int overflow = 3 * partitions - 4;
        end -= overflow;
        const int fields = bits.at(25, 4) | bits.at(end, overflow) << 4;
        for (int i = 0; i < partitions; ++i)
            layout.modes[i] = 4 * (selector - 1 + (fields >> i & 1)) + (fields >> (partitions + 2 * i) & 3);
    }
    if (grid.planes == 2) layout.secondPlaneChannel = bits.at(end -= 2, 2);

    for (int i = 0; i < partitions; ++i) layout.count += valueCountOf(layout.modes[i]);
    if (layout.count > kMostColorValues) return std::nullopt;
    while (layout.firstBit + sequenceLength(layout.range, layout.count) > end) {
        if (--layout.range < kLeastColorRange) return std::nullopt;
    }
    return layout;
}

using Endpoints = std::array<glm::ivec4, 2>;

// A pair that is stored brighter first has red and green at twice the precision, as offsets from blue.
Endpoints withoutBlueContraction(const Endpoints& stored) {
    const glm::ivec4 rise = stored[1] - stored[0];
    if (rise.r + rise.g + rise.b >= 0) return stored;
    const auto contract = [](const glm::ivec4& c) { return glm::ivec4((c.r + c.b) >> 1, (c.g + c.b) >> 1, c.b, c.a); };
    return {contract(stored[1]), contract(stored[0])};
}

// The offset has six bits with a sign, and lends its top one to the base.
Endpoints fromBaseAndOffset(const Endpoints& stored) {
    const glm::ivec4 base = stored[0] >> 1 | (stored[1] & 0x80);
    return {base, base + ((stored[1] >> 1 & 0x3F) ^ 0x20) - 0x20};
}

// "LDR Endpoint Decoding". They may lie outside 0 to 255.
Endpoints decodeEndpoints(int mode, const std::uint8_t* v) {
    const auto grey = [](int value, int alpha = 255) { return glm::ivec4(value, value, value, alpha); };
    const auto color = [v](int i, int alpha) { return glm::ivec4(v[i], v[i + 2], v[i + 4], alpha); };
    const auto scaled = [v](int scale, int alpha) {
        return glm::ivec4(glm::ivec3(v[0], v[1], v[2]) * scale >> 8, alpha);
    };
    switch (mode) {
        case 0:
            return {grey(v[0]), grey(v[1])};
        case 1: {
            const int base = v[0] >> 2 | (v[1] & 0xC0);
            return {grey(base), grey(base + (v[1] & 0x3F))};
        }
        case 4:
            return {grey(v[0], v[2]), grey(v[1], v[3])};
        case 5:
            return fromBaseAndOffset({grey(v[0], v[2]), grey(v[1], v[3])});
        case 6:
            return {scaled(v[3], 255), scaled(256, 255)};
        case 8:
            return withoutBlueContraction({color(0, 255), color(1, 255)});
        case 9:
            return withoutBlueContraction(fromBaseAndOffset({color(0, 255), color(1, 0x80)}));  // Alpha stays at 255.
        case 10:
            return {scaled(v[3], v[4]), scaled(256, v[5])};
        case 12:
            return withoutBlueContraction({color(0, v[6]), color(1, v[7])});
        case 13:
            return withoutBlueContraction(fromBaseAndOffset({color(0, v[6]), color(1, v[7])}));
        default:  // The HDR modes.
            return {glm::ivec4(255, 0, 255, 255), glm::ivec4(255, 0, 255, 255)};
    }
}

// "Partition Pattern Generation": each partition has a sawtooth, and a texel goes to the highest.
class PartitionPattern {
public:
    PartitionPattern(int seed, int count) : count_(count) {
        if (count == 1) return;
        const std::uint32_t random = hash(seed + 1024 * (count - 1));
        const int bySeed = (seed & 2) != 0 ? 4 : 5, byCount = count == 3 ? 6 : 5;
        const glm::ivec2 shifts = (seed & 1) != 0 ? glm::ivec2(bySeed, byCount) : glm::ivec2(byCount, bySeed);
        for (int i = 0; i < count; ++i) {
            const glm::ivec2 nibbles(random >> 8 * i & 15, random >> (8 * i + 4) & 15);
            teeth_[i] = {nibbles * nibbles >> shifts, random >> (14 - 4 * i) & 63};
        }
    }

    int at(int x, int y) const {
        const auto height = [&](int i) { return (teeth_[i].x * x + teeth_[i].y * y + teeth_[i].z) & 63; };
        int highest = 0;
        for (int i = 1; i < count_; ++i) {
            if (height(i) > height(highest)) highest = i;
        }
        return highest;
    }

private:
    static std::uint32_t hash(std::uint32_t value) {
        value = (value ^ value >> 15) * 0xEEDE0891U;
        value = (value ^ value >> 5) * 0x10001U;
        value ^= value >> 7;
        value ^= value >> 3;
        value ^= value << 6;
        return value ^ value >> 17;
    }

    int count_;
    std::array<glm::ivec3, kMostPartitions> teeth_{};  ///< The slopes along X and Y, and the phase.
};

// With room for the row past the last, which is read with a share of zero.
using Weights = std::array<std::uint8_t, kMostWeights + 2 * (kSide + 1)>;

// "Weight Infill": bilinear, in sixteenths.
int weightAt(const Weights& weights, const WeightGrid& grid, int plane, const glm::ivec2& texel, int side) {
    const int texelStep = (1024 + side / 2) / (side - 1);
    const glm::ivec2 place = (texelStep * texel * (grid.size - 1) + 32) >> 6;
    const glm::ivec2 cell = place >> 4, share = place & 15;
    const auto corner = [&](int x, int y) {
        return weights[((cell.y + y) * grid.size.x + cell.x + x) * grid.planes + plane];
    };
    const int both = (share.x * share.y + 8) >> 4;
    return (corner(0, 0) * (16 - share.x - share.y + both) + corner(1, 0) * (share.x - both) +
            corner(0, 1) * (share.y - both) + corner(1, 1) * both + 8) >>
           4;
}

// "Weight Application". sRGB is blended at 8 bits, and the rest at 16.
glm::ivec4 blend(const Endpoints& ends, const glm::ivec4& weight, bool srgb) {
    const glm::ivec4 sum = ends[0] * (64 - weight) + ends[1] * weight;
    return srgb ? ((sum + 32) >> 6) * 257 : (sum * 257 + 32) >> 6;
}

}  // namespace

Texels decodeBlock(const std::uint8_t* block, bool srgb, int side) {
    Bits bits;
    for (int i = 0; i < 8; ++i) {
        bits.low |= std::uint64_t{block[i]} << 8 * i;
        bits.high |= std::uint64_t{block[8 + i]} << 8 * i;
    }
    constexpr int kVoidExtent = 0x1FC;
    if (bits.at(0, 9) == kVoidExtent) return decodeVoidExtent(bits, srgb);
    const std::optional<WeightGrid> grid = readWeightGrid(bits);
    if (!grid || std::max(grid->size.x, grid->size.y) > side) return errorTexels();
    const std::optional<ColorLayout> layout = readColorLayout(bits, *grid);
    if (!layout) return errorTexels();

    std::array<std::uint8_t, kMostColorValues> values{};
    readColors(bits, layout->firstBit, layout->range, std::span(values).first(layout->count));
    std::array<Endpoints, kMostPartitions> endpoints{};
    for (int i = 0, first = 0; i < layout->partitions; first += valueCountOf(layout->modes[i++])) {
        endpoints[i] = decodeEndpoints(layout->modes[i], &values[first]);
        for (glm::ivec4& end : endpoints[i]) end = glm::clamp(end, 0, 255);
    }
    Weights weights{};
    readWeights(bits, grid->range, std::span(weights).first(grid->count()));

    const PartitionPattern pattern(bits.at(13, 10), layout->partitions);
    const int spread = side * side < 31 ? 2 : 1;  // A small block takes every other texel of the pattern.
    Texels texels{};
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            glm::ivec4 weight(weightAt(weights, *grid, 0, {x, y}, side));
            if (grid->planes == 2) weight[layout->secondPlaneChannel] = weightAt(weights, *grid, 1, {x, y}, side);
            texels[y * side + x] = blend(endpoints[pattern.at(spread * x, spread * y)], weight, srgb);
        }
    }
    return texels;
}

// Its tables are the reader's, searched backwards.
BlockWriter::BlockWriter(const Kind& kind) : kind_(kind) {
    constexpr int kModeCount = 1 << 11, kEndpointModeAt = 13, kRgb = 8, kRgba = 12;
    for (int mode = 0; mode < kModeCount && header_ == 0; ++mode) {
        const Bits bits{static_cast<std::uint64_t>(mode | (kind.hasAlpha ? kRgba : kRgb) << kEndpointModeAt)};
        const std::optional<WeightGrid> grid = readWeightGrid(bits);
        if (!grid || grid->size != glm::ivec2(kind.gridSide) || grid->planes != kind.planes) continue;
        if (kRanges[grid->range].base != 1 || kRanges[grid->range].bits != kind.weightBits) continue;
        header_ = static_cast<int>(bits.low);
        colorRange_ = readColorLayout(bits, *grid).value_or(ColorLayout()).range;
    }
    assert(header_ != 0);
    const ValueTable& colors = kColors[colorRange_];
    for (int value = 0; value < 256; ++value) {
        const auto isNearer = [value](int a, int b) { return std::abs(a - value) < std::abs(b - value); };
        nearestCode_[value] =
            std::min_element(colors.begin(), colors.begin() + colorLevels(), isNearer) - colors.begin();
    }
    // The least of the codes that give some digits is the one that can be cut short, where the last of them are zero.
    const Range& range = kRanges[colorRange_];
    for (int packed = range.base == 3 ? 255 : range.base == 5 ? 127 : -1; packed >= 0; --packed) {
        const Digits digits = range.base == 3 ? tritsOf(packed) : quintsOf(packed);
        int number = 0;
        for (int i = groupSizeOf(range) - 1; i >= 0; --i) number = number * range.base + digits[i];
        packedDigits_[number] = static_cast<std::uint8_t>(packed);
    }
}

int BlockWriter::colorLevels() const {
    return kRanges[colorRange_].base << kRanges[colorRange_].bits;
}

void BlockWriter::write(const std::array<glm::ivec4, 2>& ends, const Weights& weights, int secondPlaneChannel,
                        std::uint8_t* block) const {
    // With the brighter end first, a reader would take them for blue-contracted.
    int rise = 0;
    for (int channel = 0; channel < 3; ++channel) {
        rise +=
            kColors[colorRange_][nearestCode_[ends[1][channel]]] - kColors[colorRange_][nearestCode_[ends[0][channel]]];
    }
    const int turned = rise < 0 ? 1 : 0;

    Bits fromTop;
    int length = 0;
    for (int i = 0; i < kind_.gridSide * kind_.gridSide; ++i) {
        for (int plane = 0; plane < kind_.planes; ++plane, length += kind_.weightBits)
            fromTop.put(length, weights[plane][i] ^ turned * ((1 << kind_.weightBits) - 1));
    }
    if (kind_.planes == 2) fromTop.put(length, field(secondPlaneChannel, 1) | field(secondPlaneChannel, 0) << 1);
    Bits bits{reversedWord(fromTop.high) | header_, reversedWord(fromTop.low)};

    const Range& range = kRanges[colorRange_];
    const Digits shares = sharesOf(range);
    const auto codeAt = [&](int i) { return nearestCode_[ends[i % 2 ^ turned][i / 2]]; };
    for (int start = 0, count = kind_.hasAlpha ? 8 : 6, first = 17; start < count; start += groupSizeOf(range)) {
        const int end = std::min(start + groupSizeOf(range), count);
        int number = 0;
        for (int i = end - 1; i >= start; --i) number = number * range.base + (codeAt(i) >> range.bits);
        for (int i = start, packed = packedDigits_[number]; i < end; ++i) {
            const int share = shares[i - start];
            bits.put(first, field(codeAt(i), 0, range.bits) | field(packed, 0, share) << range.bits);
            packed >>= share;
            first += range.bits + share;
        }
    }
    for (int i = 0; i < 8; ++i) {
        block[i] = static_cast<std::uint8_t>(bits.low >> 8 * i);
        block[8 + i] = static_cast<std::uint8_t>(bits.high >> 8 * i);
    }
}

}  // namespace sconce::astc
