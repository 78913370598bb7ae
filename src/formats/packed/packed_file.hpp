#pragma once

#include "assets/images/transcode.hpp"
#include "formats/packed/image_code.hpp"
#include "formats/packed/mesh_code.hpp"
#include "sconce/load.hpp"

// The form in which a site holds each file of a baked folder. docs/site-format.md specifies it.

namespace sconce::packed {

/// A packed file is these, one after another. Those of a texture are its header and then its mips, from the smallest.
using Pieces = std::vector<Bytes>;

/// Gives the file as a baked folder would have it. If it ends after an earlier piece, that is a smaller texture.
/// Any texture comes in a format that the GPU takes. Throws `Error`, which begins with `where`.
Bytes unpackFile(ByteSpan file, const TextureSupport& support, const std::string& where);

// In packed_file_writer.cpp.

/// A plain zlib stream, which a browser can unpack.
Bytes zlibOf(ByteSpan bytes);

/// These two lose nothing.
Pieces packBytes(ByteSpan file);
Pieces packMips(const PackedTexture& texture, Held held = Held::Colors);

struct ImagePrecision {
    StepOfMip stepOf;
    float largeBlockError = 0;  ///< The most codes, on average, for which ASTC's 6x6 blocks are still taken.
};

/// `mipCount` is how many it is to have once it is unpacked.
Pieces packImage(const ByteImage& image, const TextureUse& use, int mipCount, const ImagePrecision& precision);

struct ModelPacking {
    std::array<int, kUvSetCount> uvBits{};  ///< As `MeshArrays` has them.
    bool keepsImages = true;                ///< Otherwise they become zeros.
};

/// A baked folder's .glb file. Its meshes are rounded as `MeshCoder` does, and all else is kept.
Pieces packModel(const NamedFile& glb, const ModelPacking& packing);

}  // namespace sconce::packed
