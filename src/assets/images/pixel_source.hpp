#pragma once

#include <functional>

#include "sconce/material.hpp"

// Pixels that can be read again need not stay in memory. A texture that has let go of them keeps its size and format,
// and a packed one the number of its mips.

namespace sconce {

template <class Pixels>
struct PixelSource {
    std::function<Pixels()> read;
    std::string where;
    std::size_t checksum = 0;
};

/// Notes that `read` gives the pixels which the texture has now. `where` names their file in a message.
void setSource(PackedTexture& texture, std::string where, std::function<PackedTexture()> read);
void setSource(Texture& texture, std::string where, std::function<ByteImage()> read);

/// Lets go of the pixels, unless they have no source or differ from it.
void releasePixels(PackedTexture& texture);
void releasePixels(Texture& texture);

/// Reads them again if they have been let go. Throws `Error` if their file has gone or changed.
void restorePixels(PackedTexture& texture);
void restorePixels(Texture& texture);

inline bool isReleased(const PackedTexture& texture) {
    return texture.source && !texture.empty() && texture.mips[0].empty();
}

/// Whether it has pixels, in memory or not.
inline bool hasPixels(const Texture& texture) {
    return !texture.packed.empty() || !texture.image.empty() || (texture.source && texture.image.width > 0);
}

}  // namespace sconce
