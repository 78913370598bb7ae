#include "bake/pages/seams.hpp"

#include <algorithm>
#include <optional>

#include "bake/texels/texels.hpp"
#include "core/random.hpp"

namespace sconce::baking {
namespace {

// In texels.
constexpr float kPointSpacing = 0.6f;
constexpr float kOverstep = 0.06f;
constexpr float kWidestGap = 0.5f;  // Beyond this, the two sides are different places, each with its own light.
constexpr float kSearchDepth = 0.15f;
constexpr float kWallSearch = 0.2f;  // To each side of a seam.

constexpr float kContinuousNormals = 0.985f;  // 10 degrees. Beyond that, the light should differ.

// The barycentric weights of the point in a face's plane that is nearest to `position`.
glm::vec2 weightsNearest(const Geometry& geometry, const Face& face, const glm::vec3& position) {
    const glm::vec3 normal = geometry.normal(face) / (2 * geometry.area(face));
    const glm::vec3 offset = position - geometry.corner(face, 0);
    return {glm::dot(glm::cross(offset, geometry.corner(face, 2) - geometry.corner(face, 0)), normal),
            glm::dot(glm::cross(geometry.corner(face, 1) - geometry.corner(face, 0), offset), normal)};
}

// Whether a wall stands on the seam or over it, so that its two sides may be in different rooms.
bool isWalled(const Tracer& tracer, const Atlas& atlas, const Chart& chart, const SurfacePoint& point,
              const glm::vec3& outward, float gap) {
    const glm::vec3 above = point.position + point.normal * (kSearchDepth * chart.texelSize);
    const glm::vec3 step =
        normalizeOr(outward - point.normal * glm::dot(outward, point.normal), outward) * chart.texelSize;
    const auto parts = [&](const Divider& divider) {
        return divider.parts(point.position - step * kWallSearch, point.position + step * (kWallSearch + gap));
    };
    if (std::ranges::any_of(chart.dividers, parts)) return true;
    if (tracer.meetsWall(segment(above - step * kWallSearch, above + step * (kWallSearch + gap)))) return true;
    for (const float side : {-kWallSearch, kWallSearch + gap}) {
        const glm::vec3 beside = glm::mix(point.position, above, 0.2f) + step * side;
        if (tracer.occluded({beside, point.normal, kCoverHeight * chart.texelSize})) return true;
    }
    const float reach = 2 * atlas.pages[chart.page].grid.reach();
    const auto meetsBack = [&](const glm::vec3& way, float length) {
        return meetsClosedSide(tracer.geometry(), atlas.charts, tracer.intersect({above, way, length}));
    };
    // Inside a wall there is a back to both sides, or at a corner, one to the side and one along the seam.
    const bool before = meetsBack(step, reach), behind = meetsBack(-step, reach);
    const glm::vec3 along = glm::cross(point.normal, step);
    if ((before && behind) || (before != behind && (meetsBack(along, reach) || meetsBack(-along, reach)))) return true;
    // A cut along one wall runs on into the wall that it meets, which it crosses.
    constexpr float kAnyThickness = std::numeric_limits<float>::infinity();
    return (meetsBack(along, reach) && meetsBack(-along, kAnyThickness)) ||
           (meetsBack(-along, reach) && meetsBack(along, kAnyThickness));
}

// Where the way from a point inside a face to one outside it leaves the face.
glm::vec2 weightsAtEdge(const glm::vec2& inside, const glm::vec2& outside) {
    const glm::vec3 from(inside, 1 - inside.x - inside.y), to(outside, 1 - outside.x - outside.y);
    float share = 1;
    for (int k = 0; k < 3; ++k) {
        if (to[k] < 0 && from[k] > to[k]) share = std::min(share, std::max(from[k], 0.0f) / (from[k] - to[k]));
    }
    return glm::mix(inside, outside, share);
}

std::optional<SeamPoint> lookBeyond(const Tracer& tracer, const Atlas& atlas, const FacePoint& onEdge,
                                    const glm::vec3& outward) {
    const Geometry& geometry = tracer.geometry();
    const Face& face = geometry.faces[onEdge.face];
    const Chart& chart = atlas.charts[face.chart];
    const SurfacePoint point = surfaceAt(geometry, onEdge);
    const float depth = kSearchDepth * chart.texelSize + rayOffset(geometry, face);
    const auto lookDown = [&](float overstep) {
        const glm::vec3 beyond = point.position + outward * (overstep * chart.texelSize);
        return tracer.findFront({beyond + point.normal * depth, -point.normal, 2 * depth},
                                [&](const Face& other) { return &other != &face; });
    };
    Hit hit = lookDown(kOverstep);
    const float gap = hit ? 0 : kWidestGap;
    if (!hit) hit = lookDown(kWidestGap);
    if (!hit) return std::nullopt;

    const Face& other = geometry.faces[hit.face];
    const Chart& otherChart = atlas.charts[other.chart];
    const glm::vec2 nearest = weightsNearest(geometry, other, point.position);
    const glm::vec2 weights = gap > 0 ? weightsAtEdge(hit.weights, nearest) : glm::clamp(nearest, -0.05f, 1.05f);
    const glm::vec2 hitUv = uvAt(other, hit.weights);
    const float slack = 0.2f + gap;
    const SeamPoint seam{{uvAt(face, onEdge.weights), glm::clamp(uvAt(other, weights), hitUv - slack, hitUv + slack)},
                         {chart.page, otherChart.page}};
    const bool continues = other.chart == face.chart && glm::distance(seam.uvs[0], seam.uvs[1]) < 0.5f + gap;
    if (continues || !otherChart.frontSeen) return std::nullopt;
    if (geometry.materialOf(face).translucency != geometry.materialOf(other).translucency) return std::nullopt;
    if (glm::dot(surfaceAt(geometry, {hit.face, weights}).normal, point.normal) < kContinuousNormals)
        return std::nullopt;
    return isWalled(tracer, atlas, chart, point, outward, gap) ? std::nullopt : std::optional(seam);
}

std::vector<SeamPoint> seamsOfChart(const Tracer& tracer, const Atlas& atlas, const Chart& chart) {
    if (!chart.frontSeen) return {};
    const Geometry& geometry = tracer.geometry();
    // An edge is inside the chart if another face runs it backwards, at the same UV.
    using Edge = std::tuple<std::uint64_t, float, float>;
    const auto edgeKey = [&](const Face& face, int from, int to) {
        const glm::vec2 middle = glm::round((face.uvs[from] + face.uvs[to]) * 8.0f);
        return Edge(pairKey(geometry.weld(face, from), geometry.weld(face, to)), middle.x, middle.y);
    };
    std::vector<Edge> edges;
    for (const Index face : chart.faces) {
        for (int k = 0; k < 3; ++k) edges.push_back(edgeKey(geometry.faces[face], k, (k + 1) % 3));
    }
    std::ranges::sort(edges);

    constexpr std::array<glm::vec2, 3> kCornerWeights{{{0, 0}, {1, 0}, {0, 1}}};
    std::vector<SeamPoint> seams;
    for (const Index index : chart.faces) {
        const Face& face = geometry.faces[index];
        for (int k = 0; k < 3; ++k) {
            const int next = (k + 1) % 3;
            if (std::ranges::binary_search(edges, edgeKey(face, next, k))) continue;
            const glm::vec3 outward = normalizeOr(
                glm::cross(geometry.corner(face, next) - geometry.corner(face, k), geometry.normal(face)), {});
            // Rounding at random gives edges shorter than the spacing their due.
            const int count = static_cast<int>(glm::distance(face.uvs[k], face.uvs[next]) / kPointSpacing +
                                               unitFloat(hash(index, k)));
            for (int i = 0; i < count; ++i) {
                const float along = (static_cast<float>(i) + 0.25f) / static_cast<float>(count);
                const FacePoint onEdge{index, glm::mix(kCornerWeights[k], kCornerWeights[next], along)};
                if (const std::optional<SeamPoint> seam = lookBeyond(tracer, atlas, onEdge, outward))
                    seams.push_back(*seam);
            }
        }
    }
    return seams;
}

}  // namespace

std::vector<SeamPoint> findSeams(const Tracer& tracer, const Atlas& atlas) {
    return parallelJoin(atlas.charts.size(),
                        [&](std::size_t i) { return seamsOfChart(tracer, atlas, atlas.charts[i]); });
}

}  // namespace sconce::baking
