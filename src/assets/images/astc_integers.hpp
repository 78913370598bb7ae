#pragma once

#include <cstdint>
#include <span>

// How ASTC packs integers whose range is no power of two: its "integer sequence encoding", and their unquantisation.

namespace sconce::astc {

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

    /// Weights are stored downwards from the top.
    Bits reversed() const;
};

/// A range is an index into the format's 21 counts of levels: 2, 3, 4, 5, 6, 8, 10, 12 and so on, up to 256.
inline constexpr int kLeastColorRange = 4;
inline constexpr int kMostColorRange = 20;

int sequenceLength(int range, int count);

/// Fills `values` from the sequence that starts at bit `first`, scaled to run from 0 to 255.
void readColors(const Bits& bits, int first, int range, std::span<std::uint8_t> values);

/// Fills `values` from the sequence at the top of the block, scaled to run from 0 to 64.
void readWeights(const Bits& bits, int range, std::span<std::uint8_t> values);

}  // namespace sconce::astc
