#pragma once

#include <span>
#include <string>

#include "sconce/image.hpp"

namespace sconce {

/// The texture as a KTX 2.0 file, without supercompression.
Bytes encodeKtx2(const PackedTexture& texture);

/// Reads a 2D texture in one of the formats that `encodeKtx2` writes. Errors begin with `where`.
PackedTexture decodeKtx2(std::span<const std::uint8_t> file, const std::string& where);

}  // namespace sconce
