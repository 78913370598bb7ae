#include "formats/ies/candela_table.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include <glm/common.hpp>
#include <glm/trigonometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "core/containers.hpp"

namespace sconce {
namespace {

constexpr double kAngleSlack = 0.006;  // In degrees. Files round their angles to two decimals.

bool isAngle(double angle, double wanted) {
    return std::abs(angle - wanted) <= kAngleSlack;
}

// A place between two of a table's angles.
struct Between {
    int low = 0, high = 0;
    double share = 0;
};

// Nothing outside them: no light goes where none was measured.
std::optional<Between> placeAmong(const std::vector<double>& angles, double angle) {
    if (angle < angles.front() - kAngleSlack || angle > angles.back() + kAngleSlack) return std::nullopt;
    const auto high = static_cast<int>(std::upper_bound(angles.begin(), angles.end(), angle) - angles.begin());
    if (high == 0) return Between{};
    if (high == countOf(angles)) return Between{high - 1, high - 1};
    return Between{high - 1, high, (angle - angles[high - 1]) / (angles[high] - angles[high - 1])};
}

// Type C's planes cover a quarter turn or a half, which is then mirrored, or else they go all the way round.
std::optional<Between> placeAmongPlanes(const std::vector<double>& planes, double angle) {
    const double first = planes.front(), span = planes.back() - first;
    double turn = glm::mod(angle - first, 360.0);
    if (isAngle(span, 90) || isAngle(span, 180)) turn = span - std::abs(glm::mod(turn, 2 * span) - span);
    if (turn > span) return Between{countOf(planes) - 1, 0, (turn - span) / (360 - span)};
    return placeAmong(planes, first + turn);
}

// Angles of types A and B that start at 0 are mirrored.
std::optional<Between> placeAcrossBeam(const std::vector<double>& angles, double radians) {
    return placeAmong(angles, glm::degrees(isAngle(angles.front(), 0) ? std::abs(radians) : radians));
}

double valueAt(const CandelaTable& table, std::optional<Between> horizontal, std::optional<Between> vertical) {
    if (!horizontal || !vertical) return 0;
    const auto inPlane = [&](int plane) {
        const double* values = &table.values[plane * table.vertical.size()];
        return glm::mix(values[vertical->low], values[vertical->high], vertical->share);
    };
    return glm::mix(inPlane(horizontal->low), inPlane(horizontal->high), horizontal->share);
}

// At these degrees from the light's direction, and round from its tangent.
double valueTowards(const CandelaTable& table, double down, double round) {
    if (table.type == CandelaTable::Type::C)
        return valueAt(table, placeAmongPlanes(table.horizontal, round), placeAmong(table.vertical, down));
    const glm::dvec2 angles = glm::radians(glm::dvec2(down, round));
    const glm::dvec3 way(std::sin(angles.x) * glm::dvec2(std::cos(angles.y), std::sin(angles.y)), std::cos(angles.x));
    const bool levelPole = table.type == CandelaTable::Type::B;
    return valueAt(table, placeAcrossBeam(table.horizontal, levelPole ? std::asin(way.x) : std::atan2(way.x, way.z)),
                   placeAcrossBeam(table.vertical, levelPole ? std::atan2(way.y, way.z) : std::asin(way.y)));
}

// How many even steps a side of the grid may have over its span.
struct GridSide {
    double span;
    int least, most;

    // Four for the finest step between the angles.
    int stepsToResolve(const std::vector<double>& angles) const {
        double finest = span;
        for (std::size_t i = 1; i < angles.size(); ++i) {
            if (!isAngle(angles[i], angles[i - 1])) finest = std::min(finest, angles[i] - angles[i - 1]);
        }
        return std::clamp(4 * static_cast<int>(std::ceil(span / finest)), least, most);
    }

    // The fewest that meet every angle. They come in fours, so that they meet each one's mirror images too.
    int stepsToMeet(const std::vector<double>& angles) const {
        for (int steps = least; steps <= most; steps += 4) {
            const auto isMet = [&](double angle) { return isAngle(std::remainder(angle, span / steps), 0); };
            if (std::all_of(angles.begin(), angles.end(), isMet)) return steps;
        }
        return stepsToResolve(angles);
    }
};

// The numbers of columns and of rows.
glm::ivec2 gridFor(const CandelaTable& table) {
    constexpr GridSide kRound{360, 4, 360}, kDown{180, 180, 1800};
    if (table.type == CandelaTable::Type::C)
        return {table.horizontal.size() == 1 ? 1 : kRound.stepsToMeet(table.horizontal),
                kDown.stepsToMeet(table.vertical) + 1};
    // Their lines cross those of the grid, so no step meets them.
    const int steps = std::max(kDown.stepsToResolve(table.horizontal), kDown.stepsToResolve(table.vertical));
    return {std::min(steps, kRound.most), steps + 1};
}

}  // namespace

Image<float> profileOf(const CandelaTable& table) {
    const glm::ivec2 size = gridFor(table);
    Image<float> profile(size.x, size.y);
    for (int row = 0; row < size.y; ++row) {
        for (int column = 0; column < size.x; ++column)
            profile.at(column, row) =
                static_cast<float>(valueTowards(table, 180.0 * row / (size.y - 1), 360.0 * column / size.x));
    }
    return profile;
}

}  // namespace sconce
