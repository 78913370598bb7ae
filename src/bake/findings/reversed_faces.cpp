// A single face is a fair wall, so a back in the open air is no fault in itself. A chart is reversed if its back looks
// into a room, or if its front looks only into its own solid, or down at nothing.

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "bake/findings/checks.hpp"
#include "bake/trace/sampling.hpp"

namespace sconce::baking {
namespace {

constexpr float kLeastReversedArea = 0.04f;  // In square metres.
constexpr float kRoomToLook = 0.3f;          // A back that is nearer than this to something is hidden by it.
constexpr float kRoomUnderneath = 1.2f;      // The same for one that looks down, as a table's does.
constexpr float kLeastRoomDepth = 1.3f;      // The mean length of a ray in a cube as high as a door.
constexpr int kPointsOnChart = 4, kRaysFromSide = 48;

// The shares of what the rays from one side of a chart meet.
struct Outlook {
    float fronts = 0;
    float backs = 0;
    float sky = 0;
    float ownObject = 0;
    float depth = 0;  // The mean length of those that meet something.
    std::vector<SurfacePoint> frontsMet;
};

Outlook outlookFrom(const Survey& survey, std::span<const SurfacePoint> points, Index instance) {
    const Geometry& geometry = survey.geometry;
    const float share = 1.0f / kRaysFromSide;
    Outlook outlook;
    for (int i = 0; i < kRaysFromSide; ++i) {
        const SurfacePoint& from = points[i % points.size()];
        const glm::vec3 way =
            frameAround(from.faceNormal) * sampleCosine(latticePoint(i, kRaysFromSide, {share / 2, 0}));
        const Hit hit = survey.sight.intersect({from.position, way});
        (!hit                                                  ? outlook.sky
         : meetsClosedSide(geometry, survey.atlas.charts, hit) ? outlook.backs
                                                               : outlook.fronts) += share;
        if (!hit) continue;
        outlook.ownObject += geometry.faces[hit.face].instance == instance ? share : 0;
        outlook.depth += hit.distance * share;
        if (!hit.back) outlook.frontsMet.push_back(surfaceAt(geometry, hit));
    }
    outlook.depth /= std::max(1 - outlook.sky, share);
    return outlook;
}

// The other side of a point, if that is bare and has room before it.
std::optional<SurfacePoint> bareBackOf(const Survey& survey, const SurfacePoint& front, const Face& face) {
    const glm::vec3 out = -front.faceNormal;
    const glm::vec3 start = front.position + out * std::max(4 * rayOffset(survey.geometry, face), 1e-4f);
    if (survey.sight.occluded({start, out, out.y < -0.7f ? kRoomUnderneath : kRoomToLook})) return std::nullopt;
    if (!survey.sight.intersect({start + out * kRoomToLook, -out}).back) return std::nullopt;
    return SurfacePoint{start, out, out};
}

bool isPointless(const Survey& survey, const Outlook& front, const SurfacePoint& point) {
    if (front.sky > 0.99f) return point.faceNormal.y < -0.7f;
    if (front.sky > 0 || front.ownObject < 0.6f) return false;
    return front.backs > 0.5f ||
           (front.depth < kLeastRoomDepth && !survey.light.at(survey.tracer, point.position, kPointsOnChart).any());
}

// The hollow of a wall or the loft above a vault has fronts in it too. But it is dark, and they look at many backs.
bool looksIntoRoom(const Survey& survey, const Outlook& back, const SurfacePoint& behind, const SurfacePoint& before) {
    constexpr int kPaths = 16;
    constexpr float kDim = 0.1f;
    if (back.fronts < 0.7f || back.depth < 2 * kRoomToLook || back.frontsMet.empty()) return false;
    if (outlookFrom(survey, back.frontsMet, kNone).backs < 0.25f) return true;
    const RoughLight::Brightness here = survey.light.at(survey.tracer, behind.position, kPaths);
    const RoughLight::Brightness there = survey.light.at(survey.tracer, before.position, kPaths);
    return here.daylight > kDim * there.daylight || here.lamplight > kDim * there.lamplight;
}

std::optional<Fault> faultOfChart(const Survey& survey, const Chart& chart) {
    const Face& face = survey.geometry.faces[chart.faces[0]];
    std::vector<SurfacePoint> fronts, backs;
    for (const SurfacePoint& point : survey.pointsOn(chart.faces, kPointsOnChart)) {
        if (const std::optional<SurfacePoint> back = bareBackOf(survey, point, face)) {
            fronts.push_back(point);
            backs.push_back(*back);
        }
    }
    if (2 * std::ssize(backs) < kPointsOnChart) return std::nullopt;
    const Outlook back = outlookFrom(survey, backs, face.instance);
    const bool looksDownAtNothing = back.sky > 0.9f && backs[0].faceNormal.y < -0.7f;
    if (back.backs > 0.3f || looksDownAtNothing) return std::nullopt;

    const Outlook front = outlookFrom(survey, fronts, face.instance);
    const bool glows = emits(survey.geometry.materialOf(face));
    const bool pointless = !glows && isPointless(survey, front, fronts[0]);
    // A sheet with as good a view from its front may be meant so, unless it is as large as a wall.
    const bool bothShow = !pointless && front.fronts > back.fronts - 0.2f && front.depth > 2 * kRoomToLook;
    if (bothShow && (chart.area < 4 || glows)) return std::nullopt;
    if (!pointless && !looksIntoRoom(survey, back, backs[0], fronts[0])) return std::nullopt;

    const float area = chart.area * static_cast<float>(backs.size()) / kPointsOnChart;
    const SurfacePoint& shown = backs[backs.size() / 2];
    return Fault{BakeReport::Finding::Kind::ReversedFaces,
                 survey.nameOf(face.instance),
                 shown.position,
                 shown.faceNormal,
                 std::sqrt(area),
                 area,
                 bothShow ? "make its material double-sided, or give it a thickness" : "flip them"};
}

}  // namespace

std::vector<Fault> findReversedFaces(const Survey& survey) {
    std::vector<const Chart*> charts;
    for (const Chart& chart : survey.atlas.charts) {
        if (chart.faces.empty() || chart.area < kLeastReversedArea) continue;
        const Face& face = survey.geometry.faces[chart.faces[0]];
        const Material& material = survey.geometry.materialOf(face);
        if (isOpaque(material) && !material.doubleSided && face.instance != survey.geometry.terrain)
            charts.push_back(&chart);
    }
    std::ranges::stable_sort(charts, std::greater(), &Chart::area);
    charts.resize(std::min(charts.size(), survey.budget / 16));
    std::vector<std::optional<Fault>> found(charts.size());
    parallelFor(charts.size(), [&](std::size_t i) { found[i] = faultOfChart(survey, *charts[i]); });

    // An object's largest chart stands for the rest.
    std::map<std::string, Fault> ofObject;
    for (const std::optional<Fault>& fault : found) {
        if (!fault) continue;
        if (const auto [entry, isNew] = ofObject.try_emplace(fault->object, *fault); !isNew)
            entry->second.weight += fault->weight;
    }
    std::vector<Fault> faults;
    for (auto& [name, fault] : ofObject) {
        const int decimals = fault.weight < 1 ? 2 : fault.weight < 10 ? 1 : 0;
        fault.advice = fmt::format("{:.{}f} square metres of its faces show their backs, which are not drawn; {}.",
                                   fault.weight, decimals, fault.advice);
        faults.push_back(std::move(fault));
    }
    return faults;
}

}  // namespace sconce::baking
