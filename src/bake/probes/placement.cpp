#include "bake/probes/placement.hpp"

#include <algorithm>
#include <cassert>
#include <set>

#include "bake/run/workers.hpp"
#include "bake/texels/sites.hpp"
#include "bake/trace/sampling.hpp"
#include "scene/probe_light.hpp"

namespace sconce::baking {
namespace {

// For each square of surface as wide as a cell: three deep, and the coarser tiers.
constexpr float kProbesPerSquare = 4;
constexpr float kUsualSpacing = 0.5f;  // In metres, where there are probes to spare.
constexpr float kVastArea = 400;  // In square metres: a chart this large is open ground, with no need of fine probes.
constexpr int kCoarsestTier = 20;

// In cells.
constexpr float kWayOut = 0.8f;
constexpr float kWallClearance = 0.1f;

using Cell = std::array<int, 3>;

float probeBudget(Quality quality) {
    return quality == Quality::Draft ? 4000 : quality == Quality::Final ? 48000 : 16000;
}

// The finest spacing, and the tier at which vast charts join in.
struct Spacing {
    float finest = 0;
    int vastTier = 0;
};

bool isVast(const Geometry& geometry, const Chart& chart) {
    return chart.area > kVastArea || geometry.faces[chart.faces[0]].instance == geometry.terrain;
}

Spacing chooseSpacing(const Geometry& geometry, const Atlas& atlas, float texelSize, Quality quality) {
    if (const std::optional<float> asked = geometry.scene->probeSettings.spacing) return {*asked, 0};
    glm::vec2 areas(0);
    for (const Chart& chart : atlas.charts) {
        if (chart.frontSeen && !chart.faces.empty()) areas[isVast(geometry, chart) ? 1 : 0] += chart.area;
    }

    // Probes much closer than the texels would show only the texels' own errors.
    const float least =
        std::max(std::min(kUsualSpacing, maxComponent(geometry.bounds.size()) / 8), areas[1] > 0 ? 0 : 2 * texelSize);
    const float budget = probeBudget(quality);
    const float even = std::max(probeSpacingFor(areas[0] + areas[1], budget), least);
    if (even <= 2 * kUsualSpacing || areas[0] == 0 || areas[1] == 0) return {even, 0};
    const float finest = std::max(probeSpacingFor(areas[0], budget / 2), least);
    const float tier = std::ceil(std::log2(probeSpacingFor(areas[1], budget / 2) / finest));
    return {finest, std::clamp(static_cast<int>(tier), 0, kCoarsestTier)};
}

// A cell that a surface passes through, and the step to the cell in front of it.
using SurfaceCell = std::pair<Cell, Cell>;

// The corners are in cells.
void markTriangle(std::array<glm::vec3, 3> corners, const Cell& step, std::set<SurfaceCell>& marks) {
    const auto edge = [&](int k) { return lengthSquared(corners[(k + 1) % 3] - corners[k]); };
    const int longest = edge(0) >= std::max(edge(1), edge(2)) ? 0 : edge(1) >= edge(2) ? 1 : 2;
    if (edge(longest) < 0.5f) {
        const glm::ivec3 cell = glm::floor((corners[0] + corners[1] + corners[2]) / 3.0f);
        marks.insert({{cell.x, cell.y, cell.z}, step});
        return;
    }
    std::rotate(corners.begin(), corners.begin() + longest, corners.end());
    const glm::vec3 middle = (corners[0] + corners[1]) / 2.0f;
    markTriangle({corners[0], middle, corners[2]}, step, marks);
    markTriangle({middle, corners[1], corners[2]}, step, marks);
}

void markCharts(const Geometry& geometry, const Atlas& atlas, bool vast, const glm::vec3& origin, float cellSize,
                std::set<SurfaceCell>& marks) {
    for (const Chart& chart : atlas.charts) {
        if (!chart.frontSeen || chart.faces.empty() || isVast(geometry, chart) != vast) continue;
        for (const Index index : chart.faces) {
            const Face& face = geometry.faces[index];
            const auto inCells = [&](int k) { return (geometry.corner(face, k) - origin) / cellSize; };
            const glm::ivec3 step = glm::round(geometry.normal(face));
            markTriangle({inCells(0), inCells(1), inCells(2)}, {step.x, step.y, step.z}, marks);
        }
    }
}

void addCorners(const glm::ivec3& least, const glm::ivec3& most, std::set<Cell>& corners) {
    for (int z = least.z; z <= most.z; ++z) {
        for (int y = least.y; y <= most.y; ++y) {
            for (int x = least.x; x <= most.x; ++x) corners.insert({x, y, z});
        }
    }
}

// What a few rays from a point meet.
struct Enclosure {
    float fronts = 0;
    float backs = 0;
    Ray toFront{};  // To the nearest of each.
    Ray toBack{};
    bool inEarth = false;  // Under the terrain, and in no cellar: the sky shows from beneath.

    // Behind a lone sheet, half of the view is its back, and there is a level to see in the rest.
    bool isBuried() const { return inEarth || backs > 0.55f || (backs > 0.25f && fronts < 0.15f); }
};

Enclosure enclosureOf(const Tracer& tracer, const Atlas& atlas, const glm::vec3& point) {
    constexpr int kRays = 32;
    constexpr float kEnclosed = 0.95f;
    Enclosure enclosure;
    for (int i = 0; i < kRays; ++i) {
        const Ray ray{point, sampleSphere(latticePoint(i, kRays, {0.5f / kRays, 0.1f}))};
        const Hit hit = tracer.intersect(ray);
        if (!hit) continue;
        const bool closed = meetsClosedSide(tracer.geometry(), atlas.charts, hit);
        (closed ? enclosure.backs : enclosure.fronts) += 1.0f / kRays;
        Ray& nearest = closed ? enclosure.toBack : enclosure.toFront;
        if (hit.distance < nearest.length) nearest = {point, ray.direction, hit.distance};
    }
    enclosure.inEarth = enclosure.fronts + enclosure.backs < kEnclosed && depthInGround(tracer, point) > 0.0f;
    return enclosure;
}

// The way to a place in the open nearby, if there is one.
std::optional<glm::vec3> clearingOffset(const Tracer& tracer, const Atlas& atlas, const glm::vec3& point,
                                        float cellSize) {
    const float clearance = kWallClearance * cellSize;
    const Enclosure enclosure = enclosureOf(tracer, atlas, point);
    if (!enclosure.isBuried()) {
        const Ray& nearest = enclosure.toFront.length < enclosure.toBack.length ? enclosure.toFront : enclosure.toBack;
        if (nearest.length > clearance) return glm::vec3(0);
        const glm::vec3 offset = nearest.direction * (nearest.length - clearance);
        return tracer.occluded(segment(point, point + offset)) ? glm::vec3(0) : offset;
    }
    if (enclosure.toBack.length > kWayOut * cellSize) return std::nullopt;
    const glm::vec3 offset = enclosure.toBack.direction * (enclosure.toBack.length + clearance);
    return enclosureOf(tracer, atlas, point + offset).isBuried() ? std::nullopt : std::optional(offset);
}

void clearWalls(const Tracer& tracer, const Atlas& atlas, ProbeGrid& grid) {
    std::vector<std::optional<glm::vec3>> offsets(grid.probes.size());
    parallelFor(offsets.size(), [&](std::size_t i) {
        offsets[i] =
            clearingOffset(tracer, atlas, positionOf(grid, grid.probes[i]), cellSizeOf(grid, grid.probes[i].level));
    });
    std::size_t kept = 0;
    for (std::size_t i = 0; i < offsets.size(); ++i) {
        if (offsets[i]) (grid.probes[kept++] = grid.probes[i]).offset = *offsets[i];
    }
    grid.probes.resize(kept);
}

}  // namespace

float probeSpacingFor(float area, float probes) {
    assert(area >= 0 && probes > 0);
    return std::sqrt(kProbesPerSquare * area / probes);
}

bool isBuried(const Tracer& tracer, const Atlas& atlas, const glm::vec3& point) {
    return enclosureOf(tracer, atlas, point).isBuried();
}

ProbeGrid placeProbes(const Tracer& tracer, const Atlas& atlas, float texelSize, Quality quality) {
    const Bounds bounds = tracer.geometry().bounds;
    const Spacing spacing = chooseSpacing(tracer.geometry(), atlas, texelSize, quality);
    // The lowest floor gets probes a quarter of a cell above it, and round numbers do not put any in its walls.
    ProbeGrid grid{.origin = bounds.min - 0.73f * spacing.finest, .spacing = spacing.finest};

    std::set<SurfaceCell> marks;
    markCharts(tracer.geometry(), atlas, false, grid.origin, grid.spacing, marks);
    for (int tier = 0;; ++tier) {
        const float cellSize = cellSizeOf(grid, tier);
        if (tier == spacing.vastTier) markCharts(tracer.geometry(), atlas, true, grid.origin, cellSize, marks);
        std::set<Cell> corners;
        std::set<SurfaceCell> coarser;
        for (const auto& [cell, step] : marks) {
            const glm::ivec3 own(cell[0], cell[1], cell[2]);
            const glm::ivec3 front = own + glm::ivec3(step[0], step[1], step[2]);
            addCorners(glm::min(own, front), glm::max(own, front) + 1, corners);
            coarser.insert({{own.x >> 1, own.y >> 1, own.z >> 1}, step});
        }
        marks = std::move(coarser);

        // The last tier fills the level's box and a cell beyond.
        const bool isLast = cellSize * 2 >= maxComponent(bounds.size());
        if (isLast) addCorners(glm::ivec3(-1), glm::ivec3((bounds.max - grid.origin) / cellSize) + 2, corners);
        for (const Cell& corner : corners) grid.probes.push_back({{corner[0], corner[1], corner[2]}, tier});
        if (isLast) break;
    }
    clearWalls(tracer, atlas, grid);
    return grid;
}

}  // namespace sconce::baking
