#pragma once

#include "formats/model/model.hpp"

// What a level gets where its files do not say.

namespace sconce {

/// Shines over the left shoulder of a framing camera, and suits the default gradient sky.
Light defaultSun();

/// A view of all of `bounds` from the front, a little above and to the right, in a picture at least as wide as tall.
Camera framingCamera(const Bounds& bounds, float fov);

/// The camera that a model brought, if it looks at anything in `bounds`, or else a framing one.
Camera chooseCamera(const std::optional<Camera>& own, const Bounds& bounds);

/// Adds a sun and a sky, unless the scene has lights or emitters.
void addDefaultLight(Scene& scene);

}  // namespace sconce
