#pragma once

#include "bake/texels/texels.hpp"

namespace sconce::baking {

/// An image for each page, of a value for each texel. Alpha is 1 where a face touches. Gutters and covered texels
/// take the nearest values of their own chart, and space that no chart owns is black.
std::vector<HdrImage> paintPages(const Atlas& atlas, const TexelSet& set,
                                 const std::function<glm::vec3(Index texel)>& valueOf);

}  // namespace sconce::baking
