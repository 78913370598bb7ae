#include "bake/unwrap/charting/region.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>
#include <queue>

#include <oneapi/tbb/parallel_sort.h>

#include "assets/meshes/weld.hpp"

namespace sconce::baking {
namespace {

// Cosines of the largest angles that a chart runs across.
constexpr float kCoplanar = 0.99999f;  // A quarter of a degree.
constexpr float kSameNormal = 0.985f;  // 10 degrees between vertex normals.
constexpr float kSmoothFold = -0.1f;   // 96 degrees between smooth-shaded faces.
constexpr float kTinyCrease = 0.5f;    // 60 degrees between faces too small to see apart.

float longestEdge(const Geometry& geometry, const Face& face) {
    const auto edge = [&](int k) {
        return glm::distance(geometry.corner(face, k), geometry.corner(face, (k + 1) % 3));
    };
    return std::max({edge(0), edge(1), edge(2)});
}

bool isContinuous(const Geometry& geometry, Index edge, Index opposite, float finestDetail) {
    const Face& a = geometry.faces[edge / 3];
    const Face& b = geometry.faces[opposite / 3];
    if (a.instance != b.instance) return false;

    const std::array<Index, 2> ownEnds{a.vertices[edge % 3], a.vertices[nextCorner(edge) % 3]};
    const std::array<Index, 2> otherEnds{b.vertices[nextCorner(opposite) % 3], b.vertices[opposite % 3]};
    if (geometry.instanceOf(a).keepLightmapUvs) {
        const std::vector<glm::vec2>& uvs = geometry.vertices.uvs[1];
        if (uvs[ownEnds[0]] != uvs[otherEnds[0]] || uvs[ownEnds[1]] != uvs[otherEnds[1]]) return false;
    }

    const std::vector<glm::vec3>& normals = geometry.vertices.normals;
    const float fold = glm::dot(geometry.normal(a), geometry.normal(b));
    if (glm::dot(normals[ownEnds[0]], normals[otherEnds[0]]) > kSameNormal &&
        glm::dot(normals[ownEnds[1]], normals[otherEnds[1]]) > kSameNormal) {
        return fold > kSmoothFold;
    }
    const float size = std::max(longestEdge(geometry, a), longestEdge(geometry, b));
    return fold > kTinyCrease && size * geometry.instanceOf(a).lightmapScale < finestDetail;
}

// The direction in which the normals differ most, by power iteration on their covariance.
glm::vec3 widestSpread(const Geometry& geometry, const Region& region, std::span<const glm::vec3> normals) {
    glm::vec3 sum(0);
    float area = 0;
    for (const Index face : region.faces) {
        sum += geometry.areaVector(geometry.faces[face]);
        area += geometry.area(geometry.faces[face]);
    }
    glm::mat3 covariance(0);
    for (Index i = 0; i < region.size(); ++i) {
        const glm::vec3 offset = normals[i] - sum / area;
        covariance += glm::outerProduct(offset, offset) * (geometry.area(geometry.faces[region.faces[i]]) / area);
    }
    glm::vec3 axis(0.8f, 0.5f, 0.33f);
    for (int i = 0; i < 16; ++i) axis = normalizeOr(covariance * axis, axis);
    return axis;
}

// Grows two groups from the faces with the most opposed normals. Each spreads fastest over faces that look its way.
std::vector<Index> groupByNormal(const Geometry& geometry, const Region& region) {
    std::vector<glm::vec3> normals;
    std::vector<glm::vec3> centroids;
    for (const Index face : region.faces) {
        normals.push_back(geometry.normal(geometry.faces[face]));
        centroids.push_back(geometry.centroid(geometry.faces[face]));
    }
    const glm::vec3 axis = widestSpread(geometry, region, normals);
    const auto [low, high] =
        std::ranges::minmax_element(normals, {}, [&](const glm::vec3& n) { return glm::dot(n, axis); });
    const std::array<Index, 2> seeds{static_cast<Index>(low - normals.begin()),
                                     static_cast<Index>(high - normals.begin())};

    using Step = std::tuple<float, Index, Index>;  // Cost, face, group.
    std::priority_queue<Step, std::vector<Step>, std::greater<>> queue;
    for (Index group = 0; group < 2; ++group) queue.emplace(0.0f, seeds[group], group);
    std::vector<Index> groups(region.size(), kNone);
    while (!queue.empty()) {
        const auto [cost, face, group] = queue.top();
        queue.pop();
        if (groups[face] != kNone) continue;
        groups[face] = group;
        for (Index edge = 3 * face; edge < 3 * face + 3; ++edge) {
            const Index next = region.opposites[edge] / 3;
            if (region.opposites[edge] == kNone || groups[next] != kNone) continue;
            const bool suits = glm::dot(normals[next], normals[seeds[group]] - normals[seeds[1 - group]]) >= 0;
            queue.emplace(cost + glm::distance(centroids[face], centroids[next]) * (suits ? 1.0f : 50.0f), next, group);
        }
    }
    return groups;
}

// Two groups of equal count, either side of a plane across the region's length.
std::vector<Index> groupByPosition(const Geometry& geometry, const Region& region) {
    Bounds bounds;
    for (const Index face : region.faces) bounds.add(geometry.centroid(geometry.faces[face]));
    const glm::vec3 axis = glm::step(glm::vec3(maxComponent(bounds.size())), bounds.size());

    std::vector<std::pair<float, Index>> order;
    for (Index i = 0; i < region.size(); ++i)
        order.emplace_back(glm::dot(geometry.centroid(geometry.faces[region.faces[i]]), axis), i);
    std::ranges::nth_element(order, order.begin() + region.size() / 2);
    std::vector<Index> groups(region.size(), 0);
    for (Index i = region.size() / 2; i < region.size(); ++i) groups[order[i].second] = 1;
    return groups;
}

// Moves each flat stretch of faces wholly into one group, so that no seam runs along a quad's diagonal.
std::vector<Index> keepFlatsWhole(const Geometry& geometry, const Region& region, std::vector<Index> groups) {
    const auto normalOf = [&](Index edge) { return geometry.normal(geometry.faces[region.faces[edge / 3]]); };
    UnionFind flats(region.size());
    for (Index edge = 0; edge < region.opposites.size(); ++edge) {
        const Index opposite = region.opposites[edge];
        if (opposite < edge && glm::dot(normalOf(edge), normalOf(opposite)) > kCoplanar)
            flats.join(edge / 3, opposite / 3);
    }
    for (Index i = 0; i < region.size(); ++i) groups[i] = groups[flats.find(i)];
    return groups;
}

// Peeling a few faces off at a time would take quadratic time and leave crumbs.
bool isBalanced(std::span<const Index> groups) {
    const auto second = static_cast<std::size_t>(std::ranges::count(groups, 1U));
    return std::min(second, groups.size() - second) * 16 >= groups.size();
}

}  // namespace

Region joinSmoothFaces(const Geometry& geometry, float finestDetail) {
    const auto first = geometry.faces.begin();
    const auto last = geometry.repeats.empty() ? geometry.faces.end() : first + geometry.repeats[0].copies[0].firstFace;
    const auto count = std::ranges::find(first, last, geometry.terrain, &Face::instance) - first;
    Region region{std::vector<Index>(count), std::vector<Index>(3 * count, kNone)};
    std::iota(region.faces.begin(), region.faces.end(), 0);

    const auto weldAt = [&](Index corner) { return geometry.welds[geometry.faces[corner / 3].vertices[corner % 3]]; };
    std::vector<std::pair<std::uint64_t, Index>> edges;
    for (Index edge = 0; edge < region.opposites.size(); ++edge) {
        const auto [low, high] = std::minmax({weldAt(edge), weldAt(nextCorner(edge))});
        edges.emplace_back(pairKey(low, high), edge);
    }
    tbb::parallel_sort(edges);

    // Of many faces around one edge, each tries only the next few, which keeps the worst meshes linear.
    constexpr std::size_t kMostPartners = 8;
    for (std::size_t i = 0; i < edges.size(); ++i) {
        const Index edge = edges[i].second;
        for (std::size_t j = i + 1; j < std::min(edges.size(), i + kMostPartners) && edges[j].first == edges[i].first;
             ++j) {
            const Index other = edges[j].second;
            if (region.opposites[edge] != kNone || region.opposites[other] != kNone) continue;
            if (weldAt(edge) == weldAt(other) || !isContinuous(geometry, edge, other, finestDetail)) continue;
            region.opposites[edge] = other;
            region.opposites[other] = edge;
        }
    }
    return region;
}

std::vector<Region> connectedParts(const Region& region, std::span<const Index> groups) {
    assert(groups.empty() || groups.size() == region.size());
    std::vector<Region> parts;
    std::vector<Index> placeInPart(region.size(), kNone);
    std::vector<Index> members;
    for (Index seed = 0; seed < region.size(); ++seed) {
        if (placeInPart[seed] != kNone) continue;
        Region& part = parts.emplace_back();
        members = {seed};
        placeInPart[seed] = 0;
        for (std::size_t i = 0; i < members.size(); ++i) {
            part.faces.push_back(region.faces[members[i]]);
            for (Index k = 0; k < 3; ++k) {
                const Index opposite = region.opposites[3 * members[i] + k];
                const Index next = opposite / 3;
                const bool joined = opposite != kNone && (groups.empty() || groups[next] == groups[seed]);
                if (joined && placeInPart[next] == kNone) {
                    placeInPart[next] = static_cast<Index>(members.size());
                    members.push_back(next);
                }
                part.opposites.push_back(joined ? 3 * placeInPart[next] + opposite % 3 : kNone);
            }
        }
    }
    return parts;
}

std::vector<Region> splitRegion(const Geometry& geometry, const Region& region) {
    assert(region.size() > 1);
    std::vector<Index> groups = keepFlatsWhole(geometry, region, groupByNormal(geometry, region));
    if (!isBalanced(groups)) groups = keepFlatsWhole(geometry, region, groupByPosition(geometry, region));
    if (!isBalanced(groups)) groups = groupByPosition(geometry, region);
    return connectedParts(region, groups);
}

}  // namespace sconce::baking
