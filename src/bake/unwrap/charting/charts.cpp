#include "bake/unwrap/charting/charts.hpp"

#include <algorithm>
#include <cassert>
#include <set>
#include <utility>

#include <glm/mat2x2.hpp>

#include "bake/unwrap/charting/region.hpp"

namespace sconce::baking {
namespace {

constexpr float kOverlapTolerance = 0.01f;  // In texels.
constexpr float kFinestDetail = 1.5f;       // In texels.

// The model's own second UV set, scaled to metres. Empty where it has no area.
std::vector<glm::vec2> authoredUvs(const Geometry& geometry, const Region& region) {
    std::vector<glm::vec2> uvs;
    float area = 0;
    float uvArea = 0;
    for (const Index index : region.faces) {
        const Face& face = geometry.faces[index];
        for (const Index vertex : face.vertices) uvs.push_back(geometry.vertices.uvs[1][vertex]);
        const glm::vec2* corners = &uvs.back() - 2;
        uvArea += cross(corners[1] - corners[0], corners[2] - corners[0]) / 2;
        area += geometry.area(face);
    }
    if (!std::isnormal(uvArea)) return {};
    const float scale = std::sqrt(area / std::abs(uvArea));
    for (glm::vec2& uv : uvs) uv *= glm::vec2(std::copysign(scale, uvArea), scale);
    return uvs;
}

Chart chartFrom(Geometry& geometry, Region region, std::span<const glm::vec2> uvs) {
    for (Index corner = 0; corner < uvs.size(); ++corner)
        geometry.faces[region.faces[corner / 3]].uvs[corner % 3] = uvs[corner];
    Chart chart{.faces = std::move(region.faces)};
    squareUp(geometry, chart);
    return chart;
}

// Splits the region until every part lies flat. A single face always does.
std::vector<Chart> flattenOrSplit(Geometry& geometry, Region region, float tolerance) {
    const std::vector<glm::vec2> uvs = flatten(geometry, region);
    if (region.size() == 1 ||
        (!uvs.empty() && hasLittleStretch(geometry, region, uvs) && !overlapsItself(region, uvs, tolerance))) {
        return {chartFrom(geometry, std::move(region), uvs)};
    }
    std::vector<Region> parts = splitRegion(geometry, region);
    return parallelJoin(parts.size(),
                        [&](std::size_t i) { return flattenOrSplit(geometry, std::move(parts[i]), tolerance); });
}

// Drops the points inside the polygon of those that lie furthest in eight directions. Akl and Toussaint, 1978.
void dropInnerPoints(std::vector<glm::vec2>& points) {
    constexpr std::array<glm::vec2, 8> kWays{{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};
    std::vector<glm::vec2> corners;
    for (const glm::vec2& way : kWays) {
        const glm::vec2 corner =
            std::ranges::max(points, {}, [&](const glm::vec2& point) { return glm::dot(point, way); });
        if (corners.empty() || (corner != corners.back() && corner != corners.front())) corners.push_back(corner);
    }
    std::erase_if(points, [&](const glm::vec2& point) {
        const glm::vec2* from = &corners.back();
        return std::ranges::all_of(
            corners, [&](const glm::vec2& to) { return cross(to - point, *std::exchange(from, &to) - point) < 0; });
    });
}

// Andrew's monotone chain.
std::vector<glm::vec2> convexHull(std::vector<glm::vec2> points) {
    dropInnerPoints(points);
    std::ranges::sort(points, {}, [](const glm::vec2& point) { return std::pair(point.x, point.y); });
    std::vector<glm::vec2> hull;
    for (int half = 0; half < 2; ++half) {
        const std::size_t start = hull.size();
        for (const glm::vec2& point : points) {
            while (hull.size() >= start + 2 && cross(hull.back() - hull[hull.size() - 2], point - hull.back()) <= 0)
                hull.pop_back();
            hull.push_back(point);
        }
        hull.pop_back();
        std::ranges::reverse(points);
    }
    return hull;
}

Bounds turnedBounds(std::span<const glm::vec2> points, const glm::mat2& turn) {
    Bounds bounds;
    for (const glm::vec2& point : points) bounds.add(glm::vec3(turn * point, 0));
    return bounds;
}

}  // namespace

std::vector<Chart> makeCharts(Geometry& geometry, float texelSize, Workers& workers, const WarningSink& warn) {
    std::vector<Region> regions = connectedParts(joinSmoothFaces(geometry, kFinestDetail * texelSize));
    std::erase_if(regions, [&](const Region& region) { return geometry.keepsUvsOf(geometry.faces[region.faces[0]]); });
    const float tolerance = kOverlapTolerance * texelSize;
    std::vector<std::vector<Chart>> chartsOfRegion(regions.size());
    std::vector<Index> refusedInstance(regions.size(), kNone);
    workers.forEach(regions.size(), [&](std::size_t i) {
        const Face& first = geometry.faces[regions[i].faces[0]];
        if (geometry.instanceOf(first).keepLightmapUvs) {
            const std::vector<glm::vec2> uvs = authoredUvs(geometry, regions[i]);
            if (!uvs.empty() && !overlapsItself(regions[i], uvs, tolerance)) {
                chartsOfRegion[i] = {chartFrom(geometry, regions[i], uvs)};
                return;
            }
            refusedInstance[i] = first.instance;
        }
        chartsOfRegion[i] = flattenOrSplit(geometry, regions[i], tolerance);
    });

    for (const Index instance : std::set(refusedInstance.begin(), refusedInstance.end())) {
        if (instance == kNone) continue;
        warn(describe(*geometry.scene, instance) +
             ": its second UV set is missing, collapsed or folded, so new charts were made");
    }
    std::vector<Chart> charts;
    for (std::vector<Chart>& some : chartsOfRegion) {
        for (Chart& chart : some) {
            for (const Index face : chart.faces) geometry.faces[face].chart = static_cast<Index>(charts.size());
            charts.push_back(std::move(chart));
        }
    }
    return charts;
}

void squareUp(Geometry& geometry, Chart& chart) {
    assert(!chart.faces.empty());
    std::vector<glm::vec2> points;
    points.reserve(3 * chart.faces.size());
    chart.area = 0;
    for (const Index face : chart.faces) {
        points.insert(points.end(), geometry.faces[face].uvs.begin(), geometry.faces[face].uvs.end());
        chart.area += geometry.area(geometry.faces[face]);
    }

    // The smallest box lies along an edge of the hull. The perimeter counts too, since gutters follow it.
    constexpr std::size_t kMostTries = 64;
    const std::vector<glm::vec2> hull = convexHull(points);
    glm::mat2 best(1);
    float leastCost = std::numeric_limits<float>::infinity();
    for (std::size_t i = 0; i < hull.size(); i += 1 + hull.size() / kMostTries) {
        const glm::vec2 along = glm::normalize(hull[(i + 1) % hull.size()] - hull[i]);
        const glm::mat2 turn(along.x, -along.y, along.y, along.x);
        const glm::vec2 size = turnedBounds(hull, turn).size();
        const float cost = size.x * size.y + 0.02f * square(size.x + size.y);
        if (cost < leastCost) {
            leastCost = cost;
            best = size.x >= size.y ? turn : glm::mat2(0, 1, -1, 0) * turn;
        }
    }

    const Bounds bounds = turnedBounds(points, best);
    chart.size = bounds.size();
    for (const Index face : chart.faces) {
        for (glm::vec2& uv : geometry.faces[face].uvs) uv = best * uv - glm::vec2(bounds.min);
    }
}

}  // namespace sconce::baking
