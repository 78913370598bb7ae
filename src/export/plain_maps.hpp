#pragma once

#include "sconce/scene.hpp"

namespace sconce::exporting {

/// Gives every texture an image, and lays each material's maps out as glTF has them.
void makeMapsPlain(Scene& scene);

}  // namespace sconce::exporting
