#pragma once

#include "arguments.hpp"
#include "sconce/renderer.hpp"

// What `view` and `render` make of the arguments that they share.

namespace sconce::app {

Api apiFrom(const DrawArguments& draw);
RenderOptions optionsFrom(const DrawArguments& draw);

/// Works the doors and lights, and lets the time pass.
void applySettings(World& world, const InputArguments& input, const DrawArguments& draw);

/// The scene's own camera, but for what the arguments say.
View viewFrom(const DrawArguments& draw, const Scene& scene);

}  // namespace sconce::app
