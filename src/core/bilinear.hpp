#pragma once

#include <glm/common.hpp>
#include <glm/vec2.hpp>

#include "sconce/image.hpp"

namespace sconce {

/// The image at a place in pixels, whose centres lie at the halves, filtered and clamped as a GPU does.
template <class Pixel>
Pixel bilinear(const Image<Pixel>& image, const glm::vec2& place) {
    const glm::ivec2 last(image.width - 1, image.height - 1);
    const glm::vec2 inside = glm::clamp(place - 0.5f, glm::vec2(0), glm::vec2(last));
    const glm::ivec2 low(inside);
    const glm::ivec2 high = glm::min(low + 1, last);
    const glm::vec2 share = inside - glm::vec2(low);
    return glm::mix(glm::mix(image.at(low.x, low.y), image.at(high.x, low.y), share.x),
                    glm::mix(image.at(low.x, high.y), image.at(high.x, high.y), share.x), share.y);
}

}  // namespace sconce
