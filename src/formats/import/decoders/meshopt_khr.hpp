#pragma once

#include "formats/common/files.hpp"

// What KHR_meshopt_compression adds to EXT_meshopt_compression, from its appendices A and B. Debian's meshoptimizer is
// older than either.

namespace sconce {

inline constexpr std::uint8_t kMeshoptVersion1 = 0xa1;  ///< The first byte of such a stream of attributes.

/// Fills `elements`, and returns whether the stream was sound. `stride` is a multiple of 4, up to 256.
bool decodeMeshoptVersion1(ByteSpan stream, std::size_t stride, Bytes& elements);

/// Turns YCoCg and alpha of any precision into RGBA. `stride` is 4 or 8.
void undoMeshoptColorFilter(std::size_t stride, Bytes& elements);

}  // namespace sconce
