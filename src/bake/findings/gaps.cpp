// Rays at random seldom pass a slit, so this walks the edges of the walls, floors and ceilings instead. A slit is where
// a ray gets past the edge, and one a little further out meets another such surface. It leaks if there is room on both
// of its sides, no short way round from one to the other, and much more light on the far one.

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "bake/findings/checks.hpp"
#include "bake/trace/distribution.hpp"
#include "bake/trace/sampling.hpp"
#include "core/wording.hpp"

namespace sconce::baking {
namespace {

// In metres.
constexpr float kNarrowestSlit = 0.002f, kWidestSlit = 0.06f;
constexpr float kEdgeSpacing = 0.4f;
constexpr float kBeyondThickestWall = 0.7f;
constexpr float kRoomBesideSlit = 0.3f;
constexpr float kLeastWallArea = 2.4f, kLeastWallSide = 0.8f;  // More than a door's leaf, a slat or a rail has.

struct RimEdge {
    glm::vec3 from, to;
    glm::vec3 normal;  // Its face's.
};

// A place on a wall's edge.
struct RimPoint {
    glm::vec3 position;
    glm::vec3 normal;
    glm::vec3 outwards;  // In the wall's plane.

    glm::vec3 at(float out, float before) const { return position + outwards * out + normal * before; }
    glm::vec3 nearSide() const { return at(-kRoomBesideSlit, kRoomBesideSlit); }
    glm::vec3 farSide() const { return at(-kRoomBesideSlit, -kBeyondThickestWall); }
};

// Where one chart falls short of another.
struct Slit {
    Index instance = 0, otherInstance = 0;
    std::vector<RimPoint> points;
    float length = 0;
};

bool isWall(const Geometry& geometry, const Chart& chart) {
    if (chart.faces.empty() || chart.area < kLeastWallArea || std::min(chart.size.x, chart.size.y) < kLeastWallSide)
        return false;
    const Face& face = geometry.faces[chart.faces[0]];
    const Material& material = geometry.materialOf(face);
    return isOpaque(material) && material.translucency == 0 && geometry.instanceOf(face).castsShadow &&
           geometry.doorOf(face) < 0;
}

// None for a chart that is far from flat, as a curtain is.
std::vector<RimEdge> rimOf(const Geometry& geometry, const Chart& chart) {
    glm::vec3 areaVector(0);
    for (const Index face : chart.faces) areaVector += geometry.areaVector(geometry.faces[face]);
    if (glm::length(areaVector) < 0.85f * chart.area) return {};

    std::vector<std::uint64_t> edges;
    for (const Index index : chart.faces) {
        const Face& face = geometry.faces[index];
        for (int k = 0; k < 3; ++k) edges.push_back(pairKey(geometry.weld(face, k), geometry.weld(face, (k + 1) % 3)));
    }
    std::ranges::sort(edges);
    std::vector<RimEdge> rim;
    for (const Index index : chart.faces) {
        const Face& face = geometry.faces[index];
        for (int k = 0; k < 3; ++k) {
            const int next = (k + 1) % 3;
            if (!std::ranges::binary_search(edges, pairKey(geometry.weld(face, next), geometry.weld(face, k))))
                rim.push_back({geometry.corner(face, k), geometry.corner(face, next), geometry.normal(face)});
        }
    }
    return rim;
}

// What stops a ray that goes `out` past the edge, before the wall, and then through the wall's plane.
Hit obstacleAt(const Tracer& tracer, const RimPoint& point, float out) {
    const glm::vec3 turn = point.at(out, kWidestSlit);
    const Hit beside = tracer.findWall(segment(point.at(-kNarrowestSlit, kWidestSlit), turn));
    return beside ? beside : tracer.findWall(segment(turn, point.at(out, -kWidestSlit)));
}

// The face on the other side of a slit at this point, if there is one with room before and behind it.
Hit otherSideOfSlit(const Survey& survey, const RimPoint& point) {
    const Tracer& tracer = survey.tracer;
    if (obstacleAt(tracer, point, kNarrowestSlit)) return {};
    const Hit other = obstacleAt(tracer, point, kWidestSlit);
    if (!other || other.back || !isWall(survey.geometry, survey.atlas.charts[survey.geometry.faces[other.face].chart]))
        return {};
    const glm::vec3 entry = point.at(kNarrowestSlit, kWidestSlit);
    const glm::vec3 exit = point.at(kNarrowestSlit, -kBeyondThickestWall);
    const bool blocked = tracer.meetsWall(segment(entry, exit)) || tracer.meetsWall(segment(exit, point.farSide())) ||
                         tracer.meetsWall(segment(entry, point.nearSide()));
    return blocked ? Hit() : other;
}

std::vector<Slit> slitsAround(const Survey& survey, const Chart& chart, float spacing) {
    const Geometry& geometry = survey.geometry;
    const std::vector<RimEdge> rim = rimOf(geometry, chart);
    Distribution lengths;
    for (const RimEdge& edge : rim) lengths.add(glm::distance(edge.from, edge.to));
    constexpr double kMostPoints = 512;
    const int count = static_cast<int>(std::min(std::ceil(lengths.total() / spacing), kMostPoints));

    std::map<Index, Slit> ofOtherChart;
    for (int i = 0; i < count; ++i) {
        const auto [item, along] = lengths.pick((static_cast<float>(i) + 0.5f) / static_cast<float>(count));
        const auto& [from, to, normal] = rim[item];
        const RimPoint point{glm::mix(from, to, along), normal, normalizeOr(glm::cross(to - from, normal), normal)};
        const Hit other = otherSideOfSlit(survey, point);
        if (!other) continue;
        Slit& slit = ofOtherChart[geometry.faces[other.face].chart];
        slit.instance = geometry.faces[chart.faces[0]].instance;
        slit.otherInstance = geometry.faces[other.face].instance;
        slit.points.push_back(point);
        slit.length += static_cast<float>(lengths.total() / count);
    }
    std::vector<Slit> slits;
    for (auto& [other, slit] : ofOtherChart) {
        if (slit.points.size() > 1) slits.push_back(std::move(slit));
    }
    return slits;
}

// As there is for a screen or a cupboard: places in sight of one side are often in sight of those of the other.
bool hasWayRound(const Tracer& tracer, const RimPoint& point) {
    constexpr int kPairs = 64, kFew = 6;
    constexpr float kStroll = 4;
    const auto placeSeenFrom = [&](const glm::vec3& from, int i) {
        const Ray ray{from, sampleSphere(latticePoint(i, kPairs, {0.01f, 0})), kStroll};
        const Hit hit = tracer.findWall(ray);
        return ray.at(0.9f * (hit ? hit.distance : kStroll));
    };
    int ways = 0;
    for (int i = 0; i < kPairs; ++i)
        ways +=
            tracer.meetsWall(segment(placeSeenFrom(point.nearSide(), i), placeSeenFrom(point.farSide(), i))) ? 0 : 1;
    return ways > kFew;
}

float widthOfSlit(const Tracer& tracer, const RimPoint& point) {
    float open = kNarrowestSlit, shut = kWidestSlit;
    for (int i = 0; i < 8; ++i) {
        const float middle = (open + shut) / 2;
        (obstacleAt(tracer, point, middle) ? shut : open) = middle;
    }
    return (open + shut) / 2;
}

std::optional<Fault> faultOfSlit(const Survey& survey, const Slit& slit) {
    constexpr int kPaths = 32;
    constexpr float kMuchMore = 3;
    const RimPoint& point = slit.points[slit.points.size() / 2];
    if (hasWayRound(survey.tracer, point)) return std::nullopt;
    const RoughLight::Brightness here = survey.light.at(survey.tracer, point.nearSide(), kPaths);
    const RoughLight::Brightness beyond = survey.light.at(survey.tracer, point.farSide(), kPaths);
    // They are judged apart, since a streak of sun shows in a room however many lamps it has.
    if (beyond.daylight <= kMuchMore * here.daylight && beyond.lamplight <= kMuchMore * here.lamplight)
        return std::nullopt;

    const float width = widthOfSlit(survey.tracer, point);
    const float there = beyond.daylight + beyond.lamplight;
    const float contrast = there / (here.daylight + here.lamplight + 0.01f * there);
    const std::string name = survey.nameOf(slit.instance), other = survey.nameOf(slit.otherInstance);
    return Fault{BakeReport::Finding::Kind::Gap,
                 name,
                 point.at(width / 2, 0),
                 glm::normalize(point.normal - point.outwards / 2.0f),
                 std::min(slit.length, 2.0f),
                 width * slit.length * contrast,
                 fmt::format("Light leaks through a gap of {:.0f} mm between {}; make them meet or overlap.",
                             1000 * width, other == name ? "two of its surfaces" : "it and " + inQuotes(other))};
}

}  // namespace

std::vector<Fault> findGaps(const Survey& survey) {
    const Geometry& geometry = survey.geometry;
    std::vector<const Chart*> walls;
    float perimeter = 0;
    for (const Chart& chart : survey.atlas.charts) {
        if (!chart.frontSeen || !isWall(geometry, chart) || geometry.faces[chart.faces[0]].instance == geometry.terrain)
            continue;
        walls.push_back(&chart);
        perimeter += 2 * (chart.size.x + chart.size.y);
    }
    const float spacing = std::max(kEdgeSpacing, perimeter / static_cast<float>(survey.budget));
    std::vector<Slit> slits =
        parallelJoin(walls.size(), [&](std::size_t i) { return slitsAround(survey, *walls[i], spacing); });
    std::ranges::stable_sort(slits, std::greater(), &Slit::length);
    slits.resize(std::min(slits.size(), 16 + survey.budget / 1024));
    std::vector<std::optional<Fault>> found(slits.size());
    parallelFor(slits.size(), [&](std::size_t i) { found[i] = faultOfSlit(survey, slits[i]); });

    // A gap is found from each of its sides, and from each chart along it. The longest stands for them all.
    std::vector<Fault> faults;
    for (std::optional<Fault>& fault : found) {
        const auto isSame = [&](const Fault& other) {
            const glm::vec3 step = fault->position - other.position;
            const bool inLine = glm::dot(fault->towardsEye, other.towardsEye) > 0.99f &&
                                std::abs(glm::dot(step, other.towardsEye)) < kWidestSlit;
            return glm::length(step) < 1 || (inLine && fault->object == other.object);
        };
        if (fault && std::ranges::none_of(faults, isSame)) faults.push_back(std::move(*fault));
    }
    return faults;
}

}  // namespace sconce::baking
