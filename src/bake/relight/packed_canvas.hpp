#pragma once

#include "bake/cache/scene_fields.hpp"
#include "bake/canvas/canvas.hpp"

namespace sconce::baking {

/// A canvas in about two bytes a texel. Its light is kept to 0.3%. Packing what has been unpacked loses no more.
struct PackedCanvas {
    std::vector<PackedCodes> light, sun, sight, flow;
};
SCONCE_FIELDS(PackedCanvas, light, sun, sight, flow);

PackedCanvas packCanvas(const Canvas& canvas);
Canvas unpackCanvas(const PackedCanvas& packed);

}  // namespace sconce::baking
