#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include <glm/common.hpp>

#include "core/math.hpp"
#include "core/random.hpp"

namespace sconce::baking {

inline constexpr double kGoldenTurn = 0.6180339887498949;

/// Hashed with the bake's seed, so that no two stages draw the same random numbers.
enum RandomStream : std::uint32_t { kLampsStream = 1, kLinksStream, kGatherStream, kSunStream };

inline glm::vec2 randomPair(std::uint32_t key) {
    return {unitFloat(hash(key, 0)), unitFloat(hash(key, 1))};
}

/// Point `i` of `count` that cover the unit square evenly: a golden-ratio lattice, moved by `shift`.
/// Marques et al., "Spherical Fibonacci Point Sets for Illumination Integrals", 2013.
inline glm::vec2 latticePoint(int i, int count, const glm::vec2& shift) {
    const glm::vec2 point(static_cast<float>(i) / static_cast<float>(count), glm::fract(i * kGoldenTurn));
    return glm::fract(point + shift);
}

/// The lattice's points in an order in which each lies beside the last, so that their rays meet the same part of a
/// tree. A Fibonacci number of steps turns by almost nothing, so the tour runs out and back along its spirals.
inline std::vector<int> latticeTour(int count) {
    int stride = 1, before = 1;
    while (stride * stride < count) stride += std::exchange(before, stride);
    std::vector<int> tour;
    tour.reserve(count);
    for (int spiral = 0; spiral < stride; ++spiral) {
        const auto start = std::ssize(tour);
        for (int i = spiral * before % stride; i < count; i += stride) tour.push_back(i);
        if (spiral % 2 != 0) std::reverse(tour.begin() + start, tour.end());
    }
    return tour;
}

inline glm::vec2 onCircle(float turns) {
    return {std::cos(2 * kPi * turns), std::sin(2 * kPi * turns)};
}

/// The lattice on the unit disc. A point and a shift each cost a sine and a cosine, but combining them costs neither.
struct DiscPoint {
    DiscPoint() = default;
    explicit DiscPoint(const glm::vec2& u) : radiusSquared(u.x), turn(onCircle(u.y)) {}

    DiscPoint shifted(const DiscPoint& shift) const {
        DiscPoint sum;
        sum.radiusSquared = radiusSquared + shift.radiusSquared;
        sum.radiusSquared -= static_cast<float>(static_cast<int>(sum.radiusSquared));
        sum.turn = turn * shift.turn.x + glm::vec2(-turn.y, turn.x) * shift.turn.y;
        return sum;
    }

    glm::vec2 position() const { return std::sqrt(radiusSquared) * turn; }
    /// Raised onto the hemisphere around +Z, where it has density cos / pi.
    glm::vec3 raised() const { return {position(), std::sqrt(1 - radiusSquared)}; }

    float radiusSquared = 0;
    glm::vec2 turn{1, 0};
};

// Each of these maps the unit square onto a shape.

/// Around +Z, with density cos / pi.
inline glm::vec3 sampleCosine(const glm::vec2& u) {
    return DiscPoint(u).raised();
}

inline glm::vec3 sampleSphere(const glm::vec2& u) {
    const float z = 1 - 2 * u.x;
    return {std::sqrt(1 - z * z) * onCircle(u.y), z};
}

/// Barycentric weights of the second and third corners.
inline glm::vec2 sampleTriangle(const glm::vec2& u) {
    return std::sqrt(u.x) * glm::vec2(1 - u.y, u.y);
}

/// The share of a sample that goes to the technique which takes `own` samples per steradian there.
/// The power heuristic of Veach and Guibas, "Optimally Combining Sampling Techniques", 1995.
inline float misWeight(float own, float other) {
    return other > 0 ? 1 / (1 + square(other / own)) : 1;
}

/// The directions within some angle of an axis.
class Cone {
public:
    Cone(const glm::vec3& axis, float cosine) : frame_(frameAround(axis)), depth_(1 - cosine) {}

    static Cone sphere() { return {{0, 1, 0}, -1}; }
    static Cone hemisphere(const glm::vec3& normal) { return {normal, 0}; }

    float solidAngle() const { return 2 * kPi * depth_; }

    /// Spreads the unit square evenly over it.
    glm::vec3 sample(const glm::vec2& u) const {
        const float drop = u.x * depth_;
        return frame_ * glm::vec3(std::sqrt(std::max(drop * (2 - drop), 0.0f)) * onCircle(u.y), 1 - drop);
    }

    /// Of `count` such samples, per steradian.
    float density(const glm::vec3& direction, int count) const {
        return 1 - glm::dot(direction, frame_[2]) <= depth_ ? static_cast<float>(count) / solidAngle() : 0;
    }

private:
    glm::mat3 frame_;
    float depth_;
};

}  // namespace sconce::baking
