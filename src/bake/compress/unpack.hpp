#pragma once

#include "sconce/image.hpp"

namespace sconce {

/// The values that a mip stores, with no sRGB curve undone. Channels that its format lacks are 0, and alpha is 1.
HdrImage unpackTexture(const PackedTexture& texture, int mip);

}  // namespace sconce
