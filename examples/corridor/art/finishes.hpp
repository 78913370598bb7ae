#pragma once

#include "workshop/palette.hpp"

namespace corridor {

/// The workshop's materials, and those of the house: marble, panelling and wallpapers.
workshop::Palette housePalette();

}  // namespace corridor
