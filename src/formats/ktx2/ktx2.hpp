#pragma once

#include <array>

#include "formats/common/files.hpp"

namespace sconce {

using CubeFaces = std::array<PackedTexture, 6>;

/// The texture as a KTX 2.0 file, without supercompression.
Bytes encodeKtx2(const PackedTexture& texture);
Bytes encodeKtx2(const CubeFaces& faces);

/// Each reads a file in one of the formats that `encodeKtx2` writes. Errors begin with `where`.
PackedTexture decodeKtx2(ByteSpan file, const std::string& where);
CubeFaces decodeKtx2Cubemap(ByteSpan file, const std::string& where);

}  // namespace sconce
