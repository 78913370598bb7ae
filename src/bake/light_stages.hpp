#pragma once

#include "bake/cache/runner.hpp"
#include "bake/inputs.hpp"
#include "bake/targets.hpp"

namespace sconce::baking {

/// An unwrapped level. A `Geometry` leads to its whole scene, but a stage may read only the part that its key covers.
struct KeyedLevel {
    Keyed<const Scene&> scene;
    Keyed<const Geometry&> shape;
    Keyed<const Geometry&> colors;
    Keyed<const Atlas&> atlas;
};
SCONCE_FIELDS(KeyedLevel, scene, shape, colors, atlas);

/// The stages from the texels to the reflections. After a small edit, they light only what that has changed.
AllLight bakeLight(const KeyedLevel& level, const LightSettings& settings, Runner& run);

}  // namespace sconce::baking
