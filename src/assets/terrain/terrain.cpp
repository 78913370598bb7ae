#include "sconce/terrain.hpp"

#include <cmath>

#include "assets/terrain/terrain_grid.hpp"
#include "assets/terrain/terrain_survey.hpp"
#include "assets/terrain/waves.hpp"

namespace sconce {
namespace {

struct CellPoint {
    glm::ivec2 cell;
    glm::vec2 within;
};

glm::dvec2 samplesFromWorld(const Terrain& terrain, const glm::dvec2& xz) {
    return (xz / glm::dvec2(terrain.size) + 0.5) * glm::dvec2(lastSampleOf(terrain));
}

CellPoint cellAt(const Terrain& terrain, const glm::dvec2& sample) {
    const glm::ivec2 last = lastSampleOf(terrain);
    // Unlike a clamp, this also turns NaN into a number.
    const glm::dvec2 inside(std::fmin(std::fmax(sample.x, 0), last.x), std::fmin(std::fmax(sample.y, 0), last.y));
    const glm::ivec2 cell = glm::min(glm::ivec2(inside), last - 1);
    return {cell, inside - glm::dvec2(cell)};
}

float heightAtSample(const Terrain& terrain, const glm::dvec2& sample) {
    const CellPoint point = cellAt(terrain, sample);
    const auto at = [&](int x, int z) { return terrain.heights.at(point.cell.x + x, point.cell.y + z); };
    return heightInCell(at(0, 0), at(1, 0), at(0, 1), at(1, 1), point.within.x, point.within.y);
}

// The first distance beyond `distance` at which `start + rate * distance` is a whole number.
double nextCrossing(double start, double rate, double distance) {
    if (rate == 0) return std::numeric_limits<double>::infinity();
    constexpr double kPastRounding = 1e-6;
    const double sign = rate > 0 ? 1 : -1;
    return (sign * (std::floor(sign * (start + rate * distance) + kPastRounding) + 1) - start) / rate;
}

}  // namespace

Bounds boundsOf(const Terrain& terrain) {
    float lowest = std::numeric_limits<float>::infinity(), highest = -lowest;
    for (const float height : terrain.heights.pixels) {
        lowest = std::min(lowest, height);
        highest = std::max(highest, height);
    }
    const glm::vec2 half = terrain.size / 2.0f;
    return {{-half.x, lowest, -half.y}, {half.x, highest, half.y}};
}

bool covers(const Terrain& terrain, const glm::vec2& xz) {
    return std::abs(xz.x) <= terrain.size.x / 2 && std::abs(xz.y) <= terrain.size.y / 2;
}

float heightAt(const Terrain& terrain, const glm::vec2& xz) {
    return heightAtSample(terrain, samplesFromWorld(terrain, xz));
}

glm::vec3 normalAt(const Terrain& terrain, const glm::vec2& xz) {
    const CellPoint point = cellAt(terrain, samplesFromWorld(terrain, xz));
    const auto at = [&](int x, int z) {
        return normalFromGradient(gradientAt(terrain.heights, cellSizeOf(terrain), point.cell.x + x, point.cell.y + z));
    };
    return glm::normalize(glm::mix(glm::mix(at(0, 0), at(1, 0), point.within.x),
                                   glm::mix(at(0, 1), at(1, 1), point.within.x), point.within.y));
}

// Between the columns, rows and diagonals that a ray crosses, its height above the ground changes linearly.
std::optional<TerrainHit> castRay(const Terrain& terrain, const glm::vec3& origin, const glm::vec3& direction,
                                  float reach) {
    const glm::dvec3 way = glm::normalize(glm::dvec3(direction));
    if (!std::isfinite(glm::dot(way, glm::dvec3(origin)))) return std::nullopt;
    const glm::dvec2 last(lastSampleOf(terrain));
    const glm::dvec2 start = samplesFromWorld(terrain, {origin.x, origin.z});
    const glm::dvec2 rate = glm::dvec2(way.x, way.z) * last / glm::dvec2(terrain.size);

    double from = 0, end = std::min(reach, std::numeric_limits<float>::max());
    for (const int axis : {0, 1}) {
        if (rate[axis] == 0) {
            if (start[axis] < 0 || start[axis] > last[axis]) return std::nullopt;
            continue;
        }
        const double first = -start[axis] / rate[axis], second = (last[axis] - start[axis]) / rate[axis];
        from = std::max(from, std::min(first, second));
        end = std::min(end, std::max(first, second));
    }

    const auto clearance = [&](double distance) {
        return origin.y + way.y * distance - heightAtSample(terrain, start + rate * distance);
    };
    for (double before = clearance(from); from < end;) {
        const double to = std::min({end, nextCrossing(start.x, rate.x, from), nextCrossing(start.y, rate.y, from),
                                    nextCrossing(start.x - start.y, rate.x - rate.y, from)});
        if (to <= from) break;  // The origin is too far away for a double to tell one cell from the next.
        const double after = clearance(to);
        if (before * after <= 0) {
            const double distance = before == 0 ? from : from + (to - from) * before / (before - after);
            const glm::vec3 position = glm::dvec3(origin) + way * distance;
            return TerrainHit{static_cast<float>(distance), position, normalAt(terrain, {position.x, position.z})};
        }
        from = to;
        before = after;
    }
    return std::nullopt;
}

float heightAt(const Water& water, const glm::vec2& xz, double time) {
    double height = water.level;
    for (const Wave& wave : water.waves) height += wave.amplitude * std::sin(phaseOf(wave, xz, time));
    return static_cast<float>(height);
}

glm::vec3 normalAt(const Water& water, const glm::vec2& xz, double time) {
    glm::vec2 gradient(0);
    for (const Wave& wave : water.waves) {
        const double steepest = 2 * std::numbers::pi * wave.amplitude / wave.wavelength;
        gradient += wave.direction * static_cast<float>(steepest * std::cos(phaseOf(wave, xz, time)));
    }
    return normalFromGradient(gradient);
}

TerrainSurvey::TerrainSurvey(const Terrain& terrain, float floor) {
    constexpr int kPlaces = 128;     // Along each side.
    constexpr int kBaselines = 512;  // A slope is measured over at least this share of a side.
    const glm::ivec2 last = lastSampleOf(terrain);
    const int reach = std::max(std::max(last.x, last.y) / kBaselines, 1);
    for (int i = 0; i < kPlaces * kPlaces; ++i) {
        const glm::ivec2 sample = (glm::ivec2(i % kPlaces, i / kPlaces) * last + kPlaces / 2) / (kPlaces - 1);
        const glm::ivec2 inside = glm::min(sample, last);
        const float height = terrain.heights.at(inside.x, inside.y);
        if (height <= floor) continue;
        heights_.push_back(height);
        gradients_.push_back(glm::length(gradientAt(terrain.heights, cellSizeOf(terrain), inside.x, inside.y, reach)));
    }
    if (heights_.empty()) {
        heights_ = {floor};
        gradients_ = {0};
    }
    std::sort(heights_.begin(), heights_.end());
    std::sort(gradients_.begin(), gradients_.end());
}

}  // namespace sconce
