#pragma once

#include <span>

#include "sconce/baked_level.hpp"

// Images as docs/interchange.md packs them for other engines: whole numbers, predicted, and then deflated.

namespace sconce {

/// Three numbers for each texel.
using CodePlanes = Image<glm::i16vec3>;

/// As a zlib stream.
Bytes deflated(std::span<const std::uint8_t> bytes);

/// Loses nothing. Each mip is half the size of the one before, rounded down.
PackedCodes packCodes(std::span<const CodePlanes> mips);

CodePlanes unpackFirstMip(const PackedCodes& packed);

/// Keeps each channel of the first mip to within 1.1%, and 0.4% on average. Black stays black. Light that is over 17
/// stops below the image's brightest quarter is kept only to the nearest half stop.
PackedCodes packLightCodes(std::span<const HdrImage> mips);

/// The mips are as `LightMips::direction`. There may be none. They are dropped where the page's `light` is that
/// faint, unless layers may add to it.
PackedCodes packDirectionCodes(std::span<const HdrImage> mips, const HdrImage& light, bool hasLayers);

}  // namespace sconce
