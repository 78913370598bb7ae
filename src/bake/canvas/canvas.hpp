#pragma once

#include "bake/gather/sun.hpp"
#include "bake/pages/pages.hpp"

namespace sconce::baking {

/// The light on every page, gutters included, before it is stitched. All of a page's textures are made from this.
struct Canvas {
    PageImages light;  ///< Without the masked sun's. Alpha is 1 where a face touches.
    PageImages sun;    ///< That sun's. This and `sight` have no pages if there is none.
    PageImages sight;  ///< The `open`, `facing` and `penumbra` of `Sunlit`.
    PageImages flow;   ///< The mean direction of all the light, at half the size. No pages if none is kept.
};

/// `light` has the sun's in it. `directed` is the light whose direction is kept, and may be empty, as `sunlit` may.
Canvas paintCanvas(const Geometry& geometry, const Atlas& atlas, const TexelSet& set, std::span<const Incoming> light,
                   std::span<const Sunlit> sunlit, std::span<const Incoming> directed);

/// Each page's light and its direction, with as many mips as its gutters allow, stitched in every one.
/// `sun` is the one that the canvas has apart.
LightPages finishPages(const Atlas& atlas, const Canvas& canvas, std::span<const SeamPoint> seams,
                       std::span<const Light> lights, int sun);

/// The first mip of each page, stitched.
PageImages stitchedImages(const Atlas& atlas, const TexelSet& set, std::span<const SeamPoint> seams,
                          std::span<const Incoming> light);

}  // namespace sconce::baking
