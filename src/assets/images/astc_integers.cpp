// Khronos Data Format Specification 1.3, "Integer Sequence Encoding", "Endpoint Unquantization" and
// "Weight Unquantization".

#include "assets/images/astc_integers.hpp"

#include <algorithm>
#include <array>
#include <string_view>

namespace sconce::astc {
namespace {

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

// Scales a value to `width` bits.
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

void readSequence(const Bits& bits, int first, const Range& range, const ValueTable& scaled,
                  std::span<std::uint8_t> values) {
    // A group's digits are packed together, and this many of those bits follow each value's plain ones.
    constexpr Digits kTritShares{2, 2, 1, 2, 1}, kQuintShares{3, 2, 2};
    const Digits shares = range.base == 3 ? kTritShares : range.base == 5 ? kQuintShares : Digits{};
    const std::size_t groupSize = range.base == 5 ? 3 : 5;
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

}  // namespace

Bits Bits::reversed() const {
    return {reversedWord(high), reversedWord(low)};
}

int sequenceLength(int range, int count) {
    const int base = kRanges[range].base;
    return count * kRanges[range].bits + (base == 3 ? (8 * count + 4) / 5 : base == 5 ? (7 * count + 2) / 3 : 0);
}

void readColors(const Bits& bits, int first, int range, std::span<std::uint8_t> values) {
    static constexpr auto kColors = tabulate(colorOf);
    readSequence(bits, first, kRanges[range], kColors[range], values);
}

void readWeights(const Bits& bits, int range, std::span<std::uint8_t> values) {
    static constexpr auto kWeights = tabulate(weightOf);
    readSequence(bits.reversed(), 0, kRanges[range], kWeights[range], values);
}

}  // namespace sconce::astc
