#pragma once

#include "render/common/viewpoint.hpp"

namespace sconce::render {

inline constexpr int kMaxCascades = 4;

/// The square that a shadow map covers, on the X and Y axes of the sun's frame.
struct Square {
    glm::dvec2 center{0};
    double halfSide = 0;

    bool operator==(const Square&) const = default;
};

/// A sun's shadow maps, each for one slice of the view, nearest first.
struct Cascades {
    int count = 0;
    std::array<Square, kMaxCascades> squares{};
};

/// Covers what `viewpoint` sees of `casters` with maps of `side` texels. A square of `previous` that still serves
/// is kept, so that its map need not be drawn again. A new one lies on whole texels and has one of a few sizes,
/// so that edges do not crawl: Valient, "Stable Rendering of Cascaded Shadow Maps", ShaderX6.
Cascades fitCascades(const Viewpoint& viewpoint, const Box& casters, const glm::mat3& worldFromSun, int side,
                     const Cascades& previous);

/// Keeps `covered` around the casters, with `roomToMove` if any of them may. Returns whether maps of it must be drawn
/// again, as they must if the casters are `stale`.
bool refit(std::optional<Box>& covered, const Box& casters, bool roomToMove, bool stale);

/// The sun's view of one cascade, as deep as `bounds`.
Viewpoint viewpointOfCascade(const Square& square, const glm::mat3& worldFromSun, const Box& bounds);

}  // namespace sconce::render
