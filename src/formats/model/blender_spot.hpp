#pragma once

#include "sconce/light.hpp"

namespace sconce {

/// Gives a spot that Blender exported the inner cone at which Sconce's fade sends out as much light as Cycles'.
/// `version` is Blender's major one.
void matchBlenderFade(Light& spot, int version);

}  // namespace sconce
