#pragma once

#include "sconce/baked_level.hpp"

namespace sconce {

/// `SunMask::edges`, from its `d` and `w` in each mip. The alpha of `light` says which texels show.
PackedTexture packSunEdges(const std::vector<HdrImage>& mips, const std::vector<HdrImage>& light, Target target);

}  // namespace sconce
