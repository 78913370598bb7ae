#include "formats/import/decoders/meshopt_khr.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

namespace sconce {
namespace {

constexpr std::size_t kGroupSize = 16, kLargestBlock = 256;

// Reads past the end give zeros, and are found out afterwards.
struct DeltaStream {
    ByteSpan bytes;
    std::size_t used = 0;

    std::uint8_t at(std::size_t place) const { return place < bytes.size() ? bytes[place] : 0; }
    std::uint8_t next() { return at(used++); }
    std::size_t skip(std::size_t count) { return std::exchange(used, used + count); }
    /// One of the pairs of bits that start at `first`, lowest first.
    int pair(std::size_t first, std::size_t index) const { return at(first + index / 4) >> (index % 4 * 2) & 3; }
};

// A delta with all of its bits set stands for a whole byte, which follows the group.
void readDeltaGroup(DeltaStream& in, int bits, std::uint8_t* deltas) {
    const std::size_t first = in.skip(kGroupSize * bits / 8);
    const int allSet = (1 << bits) - 1;
    for (int i = 0; i < static_cast<int>(kGroupSize); ++i) {
        const int shift = bits == 1 ? i % 8 : 8 - bits - i * bits % 8;
        const int delta = in.at(first + i * bits / 8) >> shift & allSet;
        deltas[i] = delta == allSet && bits > 0 && bits < 8 ? in.next() : delta;
    }
}

// The deltas of one byte of each of a block's elements.
std::array<std::uint8_t, kLargestBlock> readDeltas(DeltaStream& in, int control, std::size_t count) {
    constexpr int kZeros = 2, kLiterals = 3;
    std::array<std::uint8_t, kLargestBlock> deltas{};
    if (control == kLiterals) std::generate_n(deltas.begin(), count, [&] { return in.next(); });
    if (control >= kZeros) return deltas;

    constexpr std::array<int, 5> kBits{0, 1, 2, 4, 8};
    const std::size_t groups = (count + kGroupSize - 1) / kGroupSize, header = in.skip((groups + 3) / 4);
    for (std::size_t group = 0; group < groups; ++group)
        readDeltaGroup(in, kBits[control + in.pair(header, group)], &deltas[group * kGroupSize]);
    return deltas;
}

// Adds zigzag deltas to each field of `bits` bits in a word.
std::uint32_t addFields(std::uint32_t word, std::uint32_t deltas, int bits) {
    const std::uint32_t mask = (1U << bits) - 1;
    std::uint32_t sum = 0;
    for (int shift = 0; shift < 32; shift += bits) {
        const std::uint32_t code = deltas >> shift & mask, delta = (code & 1) != 0 ? ~(code >> 1) : code >> 1;
        sum |= (((word >> shift) + delta) & mask) << shift;
    }
    return sum;
}

// Each four bytes of an element are a channel: of bytes, of halves, or of one word whose changed bits are rotated.
bool undoDeltas(ByteSpan tail, std::size_t stride, Bytes& elements) {
    for (std::size_t offset = 0; offset < stride; offset += 4) {
        const int mode = tail[stride + offset / 4], turn = mode >> 4;
        if (mode > 1 && (mode & 15) != 2) return false;
        std::uint32_t word = 0, deltas = 0;
        std::memcpy(&word, &tail[offset], sizeof word);
        for (std::size_t place = offset; place < elements.size(); place += stride) {
            std::memcpy(&deltas, &elements[place], sizeof deltas);
            word = mode > 1 ? word ^ (deltas >> turn | deltas << (32 - turn) % 32) : addFields(word, deltas, 8 << mode);
            std::memcpy(&elements[place], &word, sizeof word);
        }
    }
    return true;
}

template <class Stored>
void rgbaFromYcocg(Bytes& elements) {
    constexpr float kFull = std::numeric_limits<Stored>::max();
    std::array<Stored, 4> color{};
    for (std::size_t place = 0; place < elements.size(); place += sizeof color) {
        std::memcpy(color.data(), &elements[place], sizeof color);
        int one = 1;  // The highest bit of the alpha marks the precision.
        while (one < color[3]) one = one * 2 + 1;
        const auto withSign = [](int code) { return code > kFull / 2 ? code - static_cast<int>(kFull) - 1 : code; };
        const int y = color[0], co = withSign(color[1]), cg = withSign(color[2]), alpha = color[3] & one >> 1;
        const std::array<int, 4> rgba{y + co - cg, y + cg, y - co - cg, alpha << 1 | (alpha & 1)};
        for (int i = 0; i < 4; ++i)
            color[i] =
                static_cast<Stored>(std::lround(std::clamp(rgba[i], 0, one) * (kFull / static_cast<float>(one))));
        std::memcpy(&elements[place], color.data(), sizeof color);
    }
}

}  // namespace

bool decodeMeshoptVersion1(ByteSpan stream, std::size_t stride, Bytes& elements) {
    // The tail holds the element before the first, and the mode of each channel.
    constexpr std::size_t kShortestTail = 24, kBlockBytes = 8192;
    const std::size_t tailSize = stride + stride / 4, padded = std::max(tailSize, kShortestTail);
    if (stream.size() <= padded) return false;
    DeltaStream in{stream.subspan(1, stream.size() - 1 - padded)};

    const std::size_t count = elements.size() / stride;
    const std::size_t blockSize = std::min(kBlockBytes / stride / kGroupSize * kGroupSize, kLargestBlock);
    for (std::size_t first = 0; first < count && in.used <= in.bytes.size(); first += blockSize) {
        const std::size_t inBlock = std::min(blockSize, count - first), controls = in.skip(stride / 4);
        for (std::size_t byte = 0; byte < stride; ++byte) {
            const auto deltas = readDeltas(in, in.pair(controls, byte), inBlock);
            for (std::size_t i = 0; i < inBlock; ++i) elements[(first + i) * stride + byte] = deltas[i];
        }
    }
    return in.used == in.bytes.size() && undoDeltas(stream.last(tailSize), stride, elements);
}

void undoMeshoptColorFilter(std::size_t stride, Bytes& elements) {
    (stride == 4 ? rgbaFromYcocg<std::uint8_t> : rgbaFromYcocg<std::uint16_t>)(elements);
}

}  // namespace sconce
