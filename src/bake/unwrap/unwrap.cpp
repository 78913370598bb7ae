#include "bake/unwrap/unwrap.hpp"

#include <bit>

#include <fmt/core.h>

#include "bake/settings.hpp"
#include "bake/unwrap/charts.hpp"
#include "bake/unwrap/page_set.hpp"
#include "bake/unwrap/sides.hpp"
#include "bake/unwrap/terrain_page.hpp"
#include "bake/unwrap/visibility.hpp"
#include "bake/unwrap/walls.hpp"

namespace sconce::baking {
namespace {

constexpr float kUsualCoverage = 0.6f;  // The share of a page that triangles cover.
constexpr float kDetailDensity = 2;     // Relative to the static objects'.

float weightedArea(const Geometry& geometry) {
    double area = 0;
    for (const Face& face : geometry.faces) {
        if (face.instance != geometry.terrain)
            area += geometry.area(face) * square(geometry.instanceOf(face).lightmapScale);
    }
    return static_cast<float>(area);
}

int pageSide(const BakeOptions& options, float area) {
    const QualityPreset preset = presetFor(options.quality);
    if (options.atlas) return *options.atlas;
    if (options.texelsPerMetre) return std::max(preset.largestPage, 2048);
    const float wanted = std::sqrt(area / kUsualCoverage) * preset.texelsPerMetre;
    const float side =
        std::clamp(wanted, static_cast<float>(preset.largestPage) / 4, static_cast<float>(preset.largestPage));
    return static_cast<int>(std::bit_ceil(static_cast<unsigned>(side)));
}

// The density that was asked for, as far as one page allows.
int terrainSide(const BakeOptions& options, const Terrain& terrain) {
    const float length = std::max(terrain.size.x, terrain.size.y);
    const int side = pageSide(options, square(length) * kUsualCoverage);
    if (!options.texelsPerMetre) return side;
    return static_cast<int>(std::clamp(length * *options.texelsPerMetre + 7, 16.0f, static_cast<float>(side)));
}

// Halves the charts that are too long for a page, and the large ones that are mostly holes.
// A cut squares a chart up again, so its length is always along U.
void cutToFit(Cutter& cutter, Atlas& atlas, const PageSet& set) {
    std::vector<Index> waiting = set.charts();
    while (!waiting.empty()) {
        const Chart& chart = atlas.charts[waiting.back()];
        const float middle = chart.size.x / 2;
        const auto pastMiddle = [&](const Face& face, int corner) { return face.uvs[corner].x - middle; };
        const float length = chart.size.x / chart.texelSize / set.longestChart();
        const bool sprawls =
            length > 0.4f && chart.size.y > chart.size.x / 4 && chart.area < 0.4f * chart.size.x * chart.size.y;
        const bool fits = length <= 1 && !sprawls;
        if (const std::optional<Index> other =
                fits ? std::nullopt : cutter.cut(waiting.back(), pastMiddle, middle * 1e-4f)) {
            waiting.push_back(*other);
        } else {
            waiting.pop_back();
        }
    }
}

// Finds what is seen, settles the densities, and cuts the charts to suit them.
void prepareCharts(Geometry& geometry, Atlas& atlas, std::span<PageSet> sets, const BakeOptions& options,
                   float texelSize, Job& job) {
    Tracer tracer(geometry, Tracer::Use::FewRays);
    findSeenSides(tracer, atlas.charts, texelSize);

    std::vector<std::vector<Crossing>> crossings(atlas.charts.size());
    for (PageSet& set : sets) {
        const std::vector<Index> charts = set.charts();
        if (charts.empty()) continue;
        const bool detail = &set == &sets[1];
        set.plan(detail && options.detailTexelsPerMetre ? options.detailTexelsPerMetre : options.texelsPerMetre);
        if (detail && !options.detailTexelsPerMetre && sets[0].density() > 0) {
            const float doubled = kDetailDensity * sets[0].density();
            set.plan(options.texelsPerMetre ? doubled : std::min(doubled, set.density()));
        }
        // Each side of a wall may claim its half of what lies beneath.
        const float thickness = 2 * set.grid().reach() + 1;
        parallelFor(charts.size(), [&](std::size_t i) {
            crossings[charts[i]] =
                findCrossings(tracer, atlas.charts, charts[i], thickness * atlas.charts[charts[i]].texelSize);
        });
    }
    job.stage().rays = tracer.takeRayCount();

    Cutter cutter(geometry, atlas.charts);
    for (Index chart = 0; chart < crossings.size(); ++chart) {
        cutAtWalls(cutter, geometry, atlas.charts, chart, std::move(crossings[chart]));
    }
    for (const PageSet& set : sets) cutToFit(cutter, atlas, set);
    cutter.closeCracks();
}

void fillOnePage(PageSet& set, int side, Job& job) {
    if (set.fillOnePage(std::numeric_limits<float>::max())) return;
    job.warn(fmt::format(
        "{} charts cannot fit on one page of {} texels a side, so pages were added; a larger atlas would look better",
        set.charts().size(), side));
    set.packAtDensity(false);
}

}  // namespace

Atlas unwrap(Geometry& geometry, const BakeOptions& options, Job& job) {
    const float area = weightedArea(geometry);
    const int side = pageSide(options, area);
    const float texelSize = options.texelsPerMetre ? 1 / *options.texelsPerMetre
                                                   : std::sqrt(area / kUsualCoverage) / static_cast<float>(side);

    Atlas atlas{.charts = makeCharts(geometry, texelSize, job)};
    std::optional<Page> terrainPage;
    if (geometry.terrain != kNone)
        terrainPage = chartTerrain(geometry, terrainSide(options, *geometry.scene->terrain), atlas);
    std::array sets{PageSet(geometry, atlas, false, side), PageSet(geometry, atlas, true, side)};
    if (area > 0) prepareCharts(geometry, atlas, sets, options, texelSize, job);
    turnSeenBacks(geometry, atlas.charts);

    auto& [statics, details] = sets;
    if (!statics.charts().empty()) {
        if (options.texelsPerMetre) {
            statics.packAtDensity(!options.atlas);
        } else {
            fillOnePage(statics, side, job);
        }
    }
    if (!details.charts().empty()) details.packAtDensity(true);
    if (terrainPage) addTerrainPage(std::move(*terrainPage), atlas);
    return atlas;
}

}  // namespace sconce::baking
