#pragma once

#include "formats/model/decoders.hpp"

namespace sconce {

double pixelsInWebp(ByteSpan file);
ByteImage decodeWebp(ByteSpan file, const std::string& where);
/// As linear light, for a sky.
HdrImage loadWebpSky(const std::filesystem::path& path);

Bytes decodeMeshopt(const MeshoptStream& stream, const std::string& where);
DracoMesh decodeDraco(ByteSpan stream, std::uint64_t most, const std::string& where);

inline constexpr ImageDecoder kWebpDecoder{pixelsInWebp, decodeWebp};
inline constexpr Decoders kImportDecoders{kWebpDecoder, decodeMeshopt, decodeDraco};

}  // namespace sconce
