#pragma once

#include <cstdint>

// Random numbers are hashes of what they are for, never a thread's state, so that results repeat exactly.

namespace sconce {

/// Wellons' "lowbias32" integer hash.
inline std::uint32_t hash(std::uint32_t x) {
    x = (x ^ (x >> 16)) * 0x7feb352dU;
    x = (x ^ (x >> 15)) * 0x846ca68bU;
    return x ^ (x >> 16);
}

template <class... Rest>
std::uint32_t hash(std::uint32_t first, Rest... rest) {
    return hash(first + 0x9e3779b9U + hash(static_cast<std::uint32_t>(rest)...));
}

/// The top 24 bits as a number in [0, 1).
inline float unitFloat(std::uint32_t bits) {
    return static_cast<float>(static_cast<std::int32_t>(bits >> 8)) * 0x1p-24f;
}

}  // namespace sconce
