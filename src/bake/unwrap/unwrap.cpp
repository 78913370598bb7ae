#include "bake/unwrap/unwrap.hpp"

#include <bit>

#include <fmt/core.h>
#include <oneapi/tbb/parallel_invoke.h>

#include "bake/inputs.hpp"
#include "bake/job/settings.hpp"
#include "bake/unwrap/charts.hpp"
#include "bake/unwrap/grooves.hpp"
#include "bake/unwrap/page_set.hpp"
#include "bake/unwrap/sides.hpp"
#include "bake/unwrap/terrain_page.hpp"
#include "bake/unwrap/visibility.hpp"
#include "bake/unwrap/walls.hpp"

namespace sconce::baking {

SCONCE_FIELDS(SealedSpace, bounds, lookouts, sides);
SCONCE_FIELDS(Visibility, seen, sealed);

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
    return std::min(static_cast<int>(std::bit_ceil(static_cast<unsigned>(side))), preset.largestPage);
}

int largestTerrainSide(const BakeOptions& options, const Terrain& terrain) {
    return pageSide(options, square(std::max(terrain.size.x, terrain.size.y)) * kUsualCoverage);
}

// The density that was asked for, as far as one page allows.
int terrainSide(const BakeOptions& options, const Terrain& terrain) {
    const float length = std::max(terrain.size.x, terrain.size.y);
    const int side = largestTerrainSide(options, terrain);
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

// Settles the densities, and finds the walls on each chart that are too thin for them.
std::vector<std::vector<Crossing>> planCharts(const Tracer& tracer, Atlas& atlas, std::span<PageSet> sets,
                                              const BakeOptions& options, int side) {
    // In texels. A small page can afford more rays, and whole rooms are only a few of its texels wide.
    const float spacing = std::clamp(static_cast<float>(side) / 128, 0.5f, 2.0f);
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
        parallelFor(charts.size(), [&](std::size_t i) {
            const Chart& chart = atlas.charts[charts[i]];
            const float texel = chart.texelSize;
            crossings[charts[i]] = findCrossings(tracer, atlas.charts, chart.faces,
                                                 {texel, thickestWall(set.grid()) * texel, spacing * texel});
        });
    }
    addGrooveCrossings(tracer, atlas.charts, crossings);
    return crossings;
}

void fillOnePage(PageSet& set, int side, Job& job) {
    if (set.fillOnePage(std::numeric_limits<float>::max())) return;
    job.warn(fmt::format(
        "{} charts cannot fit on one page of {} texels a side, so pages were added; a larger atlas would look better",
        set.charts().size(), side));
    set.packAtDensity(false);
}

void packCharts(PageSet& statics, PageSet& details, const BakeOptions& options, int side, Job& job) {
    if (!statics.charts().empty()) {
        if (options.texelsPerMetre) {
            statics.packAtDensity(!options.atlas);
        } else {
            fillOnePage(statics, side, job);
        }
    }
    if (!details.charts().empty()) details.packAtDensity(true);
}

// Works in two steps, which are remembered apart. The lamps and the camera bear only on the second, and only by the
// sealed spaces that they stand in, so moving them about a level unwraps nothing.
class Unwrapper {
public:
    Unwrapper(Geometry& geometry, const BakeOptions& options, Job& job)
        : geometry_(geometry),
          options_(options),
          job_(job),
          area_(weightedArea(geometry)),
          side_(pageSide(options, area_)),
          terrainSide_(geometry.terrain != kNone ? terrainSide(options, *geometry.scene->terrain) : 0),
          texelSize_(options.texelsPerMetre ? 1 / *options.texelsPerMetre
                                            : std::sqrt(area_ / kUsualCoverage) / static_cast<float>(side_)) {}

    Atlas run() {
        const glm::vec2 terrainSize = geometry_.terrain != kNone ? geometry_.scene->terrain->size : glm::vec2(0);
        const Key chartsKey = job_.key("charts", shapeKey(geometry_, job_), texelSize_, terrainSide_, terrainSize);
        job_.remember(
            chartsKey, [&] { chartAndSurvey(); }, geometry_.faces, atlas_, sight_);

        const std::vector<std::uint8_t> seen =
            seenSides(sight_, geometry_, [&](const Ray& ray) { return tracer().withAllDoorsOpen().occluded(ray); });
        const Key key = job_.key("unwrap", chartsKey, seen, side_, options_.atlas, options_.texelsPerMetre,
                                 options_.detailTexelsPerMetre);
        job_.remember(
            key, [&] { layOut(seen); }, geometry_.vertices, geometry_.welds, geometry_.faces, atlas_);
        if (tracer_) job_.stage().rays = tracer_->takeRayCount();
        return std::move(atlas_);
    }

private:
    const Tracer& tracer() {
        if (!tracer_) tracer_.emplace(geometry_, Tracer::Use::FewRays);
        return *tracer_;
    }

    void chartAndSurvey() {
        // The tree is built on one thread, and reads nothing that charting writes.
        tbb::parallel_invoke(
            [&] {
                if (area_ > 0) tracer();
            },
            [&] { atlas_.charts = makeCharts(geometry_, texelSize_, job_); });
        if (geometry_.terrain != kNone) chartTerrain(geometry_, terrainSide_, atlas_);
        if (area_ > 0) sight_ = surveySides(tracer().withAllDoorsOpen(), atlas_.charts, texelSize_);
    }

    void layOut(std::span<const std::uint8_t> seen) {
        for (std::size_t i = 0; i < seen.size() / 2; ++i) {
            atlas_.charts[i].frontSeen = seen[2 * i] != 0;
            atlas_.charts[i].backSeen = seen[2 * i + 1] != 0;
        }
        std::array sets{PageSet(geometry_, atlas_, false, side_), PageSet(geometry_, atlas_, true, side_)};
        std::optional<TerrainPage> terrain;
        if (geometry_.terrain != kNone) terrain.emplace(geometry_, atlas_);
        std::vector<std::vector<Crossing>> crossings;
        if (area_ > 0) crossings = planCharts(tracer(), atlas_, sets, options_, side_);
        if (area_ > 0 && terrain) terrain->findWalls(tracer(), texelSize_);

        Cutter cutter(geometry_, atlas_.charts);
        for (Index chart = 0; chart < crossings.size(); ++chart)
            cutAtWalls(cutter, geometry_, atlas_.charts, chart, std::move(crossings[chart]));
        for (const PageSet& set : sets) cutToFit(cutter, atlas_, set);
        if (terrain) terrain->cut(cutter, terrainSide_, largestTerrainSide(options_, *geometry_.scene->terrain));
        cutter.closeCracks();

        turnSeenBacks(geometry_, atlas_.charts);
        packCharts(sets[0], sets[1], options_, side_, job_);
        if (terrain) terrain->add();
    }

    Geometry& geometry_;
    const BakeOptions& options_;
    Job& job_;
    float area_;
    int side_;
    int terrainSide_;
    float texelSize_;  // Roughly.

    std::optional<Tracer> tracer_;  // Of the faces before any are cut.
    Atlas atlas_;
    Visibility sight_;
};

}  // namespace

Atlas unwrap(Geometry& geometry, const BakeOptions& options, Job& job) {
    return Unwrapper(geometry, options, job).run();
}

}  // namespace sconce::baking
