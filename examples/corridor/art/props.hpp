#pragma once

#include "workshop/shapes.hpp"

namespace corridor {

using namespace workshop;

/// What the level places, by name. A piece stands on the origin and faces +Z; what belongs against a wall has its back
/// at Z = 0, and what hangs from a ceiling has its top at Y = 0.
std::map<std::string, Model> buildProps();

}  // namespace corridor
