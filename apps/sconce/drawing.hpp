#pragma once

#include "arguments.hpp"
#include "sconce/renderer.hpp"

// What `view` and `render` make of the arguments that they share.

namespace sconce::app {

Api apiFrom(const DrawArguments& draw);
RenderOptions optionsFrom(const DrawArguments& draw);

/// Loads the input with textures that the current context takes.
World loadWorld(const InputArguments& input, const DrawArguments& draw, GlLoader loader);

/// The scene's own camera, but for what the arguments say.
View viewFrom(const DrawArguments& draw, const Scene& scene);

}  // namespace sconce::app
