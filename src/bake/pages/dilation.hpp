#pragma once

#include <span>

#include "bake/geometry/atlas.hpp"

namespace sconce::baking {

enum class TexelState : std::uint8_t { Empty, Covered, Queued, Outside, Known };

/// Fills the gutters and the covered texels of some cells, each given by its first texel, from the known texels of
/// their own charts. It never spreads into a texel that is `Outside`.
void dilate(const Page& page, std::span<const glm::ivec2> cells, HdrImage& image, Image<TexelState>& states);

template <class Visitor>
void forEachTexelOf(const Page& page, const glm::ivec2& cell, const Visitor& visit) {
    const glm::ivec2 end = glm::min(cell + page.grid.cell, page.side);
    for (int y = cell.y; y < end.y; ++y) {
        for (int x = cell.x; x < end.x; ++x) visit(x, y);
    }
}

/// A texel of the next mip. Gutters count only where there is nothing else, and the grid keeps each 2x2 to one chart.
inline glm::vec4 halvedAt(const HdrImage& image, int x, int y) {
    constexpr float kGutterShare = 1e-3f;
    glm::vec4 sum(0);
    for (int i = 0; i < 4; ++i) {
        const glm::vec4& pixel = image.at(2 * x + i % 2, 2 * y + i / 2);
        sum += glm::vec4(glm::vec3(pixel), 1) * (pixel.a + kGutterShare);
    }
    return {glm::vec3(sum) / sum.w, sum.w > 1 ? 1 : 0};
}

}  // namespace sconce::baking
