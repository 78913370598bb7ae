#pragma once

#include "bake/encode/light.hpp"

namespace sconce {

/// All of a lightmap but its direction, as `LightEncoding::Tinted`, for `desktop` or `mobile`.
Lightmap packTintedLight(const LightMips& page, Target target);

}  // namespace sconce
