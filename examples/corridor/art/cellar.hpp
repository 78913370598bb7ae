#pragma once

#include "workshop/palette.hpp"
#include "workshop/shapes.hpp"

namespace corridor {

using namespace workshop;

/// The cellar's vaults and lava in their places, and the things that stand in it, by name.
std::map<std::string, Model> buildCellar();

/// Adds brick, flagstones, iron and the noise of the lava's crust.
void addCellarFinishes(Palette& palette);

}  // namespace corridor
