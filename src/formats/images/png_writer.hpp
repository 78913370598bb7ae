#pragma once

#include "sconce/image.hpp"

namespace sconce {

/// As `encodePng`, but much smaller: with zlib, which the runtime lacks, and with no alpha unless the image uses it.
Bytes encodeSmallPng(const ByteImage& image);

}  // namespace sconce
