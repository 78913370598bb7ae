#include "render/shadows/cascades.hpp"

#include <algorithm>

#include "core/math.hpp"

namespace sconce::render {
namespace {

constexpr float kDepthRatio = 4;     // Between the ends of neighbouring slices, where there are enough of them.
constexpr float kWidestSpan = 1000;  // From the first slice's start to the last one's end.
constexpr double kSlack = 1.1;       // Room for the camera to move in.
constexpr double kUsable = 0.98;     // The rest is a border for the filter, as in shadows.glsl.
constexpr double kLoosest = 2;       // A square this many times too large wastes too many texels to keep.

// Around the slice's bounding sphere, whose size does not change as the camera turns.
Square squareAroundSlice(const Viewpoint& viewpoint, float start, float end, const glm::dmat3& sunFromWorld) {
    const float spread = lengthSquared(viewpoint.reach());
    if (viewpoint.isOrthographic()) {
        return {.center = sunFromWorld * (viewpoint.eye() + glm::dvec3(viewpoint.forward() * (start + end) / 2.0f)),
                .halfSide = std::sqrt(square((end - start) / 2) + spread)};
    }
    const float middle = std::min((start + end) / 2 * (1 + spread), end);
    return {.center = sunFromWorld * (viewpoint.eye() + glm::dvec3(viewpoint.forward() * middle)),
            .halfSide = std::sqrt(square(end - middle) + square(end) * spread)};
}

Square squareAroundBox(const Box& box, const glm::dmat3& sunFromWorld) {
    const glm::dmat3 reach(glm::abs(sunFromWorld[0]), glm::abs(sunFromWorld[1]), glm::abs(sunFromWorld[2]));
    const glm::dvec3 halfSize = reach * glm::dvec3(box.halfSize);
    constexpr double kLeastHalfSide = 1e-9;
    return {.center = sunFromWorld * box.center, .halfSide = std::max({halfSize.x, halfSize.y, kLeastHalfSide})};
}

bool serves(const Square& square, const Square& needed) {
    const glm::dvec2 offset = glm::abs(square.center - needed.center);
    return std::max(offset.x, offset.y) + needed.halfSide <= square.halfSide * kUsable &&
           square.halfSide <= needed.halfSide * kLoosest;
}

Square stabilized(const Square& needed, int side) {
    constexpr double kSizesPerDoubling = 3;
    const double halfSide =
        std::exp2(std::ceil(std::log2(needed.halfSide * kSlack) * kSizesPerDoubling) / kSizesPerDoubling);
    const double texel = 2 * halfSide / side;
    return {.center = glm::round(needed.center / texel) * texel, .halfSide = halfSide};
}

bool encloses(const Box& outer, const Box& inner) {
    const glm::vec3 reach = glm::abs(glm::vec3(inner.center - outer.center)) + inner.halfSize;
    return glm::all(glm::lessThanEqual(reach, outer.halfSize));
}

}  // namespace

Cascades fitCascades(const Viewpoint& viewpoint, const Box& casters, const glm::mat3& worldFromSun, int side,
                     const Cascades& previous) {
    const glm::dmat3 sunFromWorld = glm::transpose(worldFromSun);
    const Square whole = squareAroundBox(casters, sunFromWorld);
    const DepthRange& depth = viewpoint.depthRange();
    // Unlike the farthest depth in view, this stays the same as the camera turns.
    const float reach = glm::length(glm::abs(glm::vec3(viewpoint.eye() - casters.center)) + casters.halfSize);
    const float span = std::clamp(depth.nearest > 0 ? reach / depth.nearest : kWidestSpan, kDepthRatio, kWidestSpan);
    // The nearest depth changes with every step, and the slices must not.
    const int steps = static_cast<int>(std::ceil(std::log(span) / std::log(kDepthRatio)));
    const int slices = std::min(steps, kMaxCascades);
    const float ratio = std::pow(kDepthRatio, static_cast<float>(steps) / static_cast<float>(slices));

    Cascades cascades;
    float start = 0;
    for (bool last = false; !last; ++cascades.count) {
        const int index = cascades.count;
        // An orthographic view shows all depths alike, so its slices are even.
        const float end = viewpoint.isOrthographic()
                              ? reach * static_cast<float>(index + 1) / static_cast<float>(slices - 1)
                              : reach / std::pow(ratio, static_cast<float>(slices - 1 - index));
        Square needed = squareAroundSlice(viewpoint, start, end, sunFromWorld);
        last = index == slices - 1 || needed.halfSide >= whole.halfSide;
        if (last) needed = whole;

        const auto kept = previous.squares.begin() + index;
        cascades.squares[index] = index < previous.count && serves(*kept, needed) ? *kept : stabilized(needed, side);
        start = end;
    }
    return cascades;
}

bool refit(std::optional<Box>& covered, const Box& casters, bool roomToMove, bool stale) {
    constexpr float kRoomToMove = 0.05f;
    const float radius = glm::length(casters.halfSize);
    if (!stale && covered && encloses(*covered, casters) && glm::length(covered->halfSize) <= 2 * radius) return false;
    covered = Box{casters.center, casters.halfSize + (roomToMove ? kRoomToMove * radius : 0)};
    return true;
}

Viewpoint viewpointOfCascade(const Square& square, const glm::mat3& worldFromSun, const Box& bounds) {
    const glm::dmat3 sunFromWorld = glm::transpose(worldFromSun);
    // Rounding leaves the frame not quite orthogonal, which would show far from the origin.
    const glm::dvec3 center = glm::inverse(sunFromWorld) * glm::dvec3(square.center, (sunFromWorld * bounds.center).z);
    Viewpoint sun = Viewpoint::orthographic(center, worldFromSun, static_cast<float>(square.halfSide));
    constexpr float kMargin = 1.01f;
    const float halfDepth = kMargin * glm::length(bounds.halfSize) + std::numeric_limits<float>::min();
    sun.fitDepth({-halfDepth, halfDepth});
    return sun;
}

}  // namespace sconce::render
