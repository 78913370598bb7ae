#pragma once

#include "render/common/viewpoint.hpp"
#include "sconce/renderer.hpp"

namespace sconce::render {

/// In pixels, at the view's scale.
glm::ivec2 drawnSizeOf(const View& view);

/// Throws `Error` for a view that is malformed.
Viewpoint viewpointOf(const View& view);

}  // namespace sconce::render
