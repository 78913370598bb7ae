#pragma once

#include "sconce/lightmap.hpp"

namespace sconce::app {

/// A page of light in sRGB, exposed so that its typical texel is grey.
ByteImage pictureOf(const Lightmap& page);

}  // namespace sconce::app
