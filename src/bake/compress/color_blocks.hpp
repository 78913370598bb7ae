#pragma once

#include "sconce/image.hpp"

namespace sconce {

/// One mip of ordinary 8-bit texels in BC1 (RGB), BC3 (RGBA), BC4 (R) or BC5 (RG).
Bytes encodeBc(const ByteImage& image, PixelFormat format);

}  // namespace sconce
