#include "bake/unwrap/unwrap.hpp"

#include <bit>
#include <numeric>

#include <oneapi/tbb/parallel_invoke.h>

#include "bake/geometry/keys.hpp"
#include "bake/unwrap/charting/charts.hpp"
#include "bake/unwrap/cutting/terrain_page.hpp"
#include "bake/unwrap/cutting/walls.hpp"
#include "bake/unwrap/density/details.hpp"
#include "bake/unwrap/density/survey.hpp"
#include "bake/unwrap/kept/checks.hpp"
#include "bake/unwrap/kept/islands.hpp"
#include "bake/unwrap/packing/page_set.hpp"
#include "bake/unwrap/shared_meshes.hpp"
#include "bake/unwrap/visibility.hpp"

namespace sconce::baking {

// Each step takes what it has changed out of the geometry and returns it, so that the cache can store it.
struct Charted {
    std::vector<Face> faces;
    Atlas atlas;
    Visibility visibility;
};

using SetLayouts = std::array<SetLayout, 2>;  // The static objects', and the detail objects'.

// What one bake leaves for the next.
struct Layout {
    float texelSize = 0;
    int side = 0;
    Details details;
    SetLayouts sets;
    Key madeFrom{}, startedFrom{};  // The charts, and the sets before.
};

struct LaidOut {
    Mesh vertices;
    std::vector<Index> welds;
    std::vector<Face> faces;
    Atlas atlas;
    SetLayouts sets;
};

// Traces the faces before any are cut. It is built when first needed, so a reused unwrap seldom pays for it.
struct UncutTracer {
    const Geometry& geometry;
    RayCounter& rays;
    std::optional<Tracer> built;

    const Tracer& get() { return built ? *built : built.emplace(geometry, Tracer::Use::FewRays, rays); }
};

SCONCE_NOT_IN_KEYS(UncutTracer);
SCONCE_FIELDS(UnwrapSettings, atlas, texelsPerMetre, detailTexelsPerMetre, usualTexelsPerMetre, largestPage);
SCONCE_FIELDS(Charted, faces, atlas, visibility);
SCONCE_FIELDS(LaidOut, vertices, welds, faces, atlas, sets);
SCONCE_FIELDS(Layout, texelSize, side, details, sets, madeFrom, startedFrom);
SCONCE_FIELDS(SealedSpace, bounds, samples, sides);
SCONCE_FIELDS(Visibility, seen, sealed);

namespace {

constexpr float kUsualCoverage = 0.6f;  // The share of a page that triangles cover.
constexpr float kDetailDensity = 2;     // Relative to the static objects'.

// Of the objects of one kind, or else of all but the terrain.
float weightedArea(const Geometry& geometry, std::optional<ObjectKind> kind = {}) {
    double area = 0;
    for (const Face& face : geometry.faces) {
        const Instance& instance = geometry.instanceOf(face);
        if (face.instance != geometry.terrain && (!kind || instance.kind == kind))
            area += geometry.area(face) * square(instance.lightmapScale);
    }
    return static_cast<float>(area);
}

int pageSide(const UnwrapSettings& settings, float area) {
    if (settings.atlas) return *settings.atlas;
    if (settings.texelsPerMetre) return std::max(settings.largestPage, 2048);
    const float wanted = std::sqrt(area / kUsualCoverage) * settings.usualTexelsPerMetre;
    const float side =
        std::clamp(wanted, static_cast<float>(settings.largestPage) / 4, static_cast<float>(settings.largestPage));
    return std::min(static_cast<int>(std::bit_ceil(static_cast<unsigned>(side))), settings.largestPage);
}

std::vector<int> keptSides(const Geometry& geometry, const UnwrapSettings& settings) {
    return sidesOfKeptPages(geometry, [&](float area) { return pageSide(settings, area * kUsualCoverage); });
}

float roughTexelSize(const Geometry& geometry, const UnwrapSettings& settings) {
    if (settings.texelsPerMetre) return 1 / *settings.texelsPerMetre;
    if (const float kept = usualKeptTexelSize(geometry, keptSides(geometry, settings)); kept > 0) return kept;
    const float area = weightedArea(geometry);
    return std::sqrt(area / kUsualCoverage) / static_cast<float>(pageSide(settings, area));
}

int largestTerrainSide(const UnwrapSettings& settings, const Terrain& terrain) {
    return pageSide(settings, square(std::max(terrain.size.x, terrain.size.y)) * kUsualCoverage);
}

// The density that was asked for, as far as one page allows.
int terrainSide(const UnwrapSettings& settings, const Terrain& terrain) {
    const float length = std::max(terrain.size.x, terrain.size.y);
    const int side = largestTerrainSide(settings, terrain);
    if (!settings.texelsPerMetre) return side;
    return static_cast<int>(std::clamp(length * *settings.texelsPerMetre + 7, 16.0f, static_cast<float>(side)));
}

// Halves the charts that are too long for a page, and the large ones that are mostly holes.
// A cut squares a chart up again, so its length is always along U.
void cutToFit(Cutter& cutter, const std::vector<Chart>& charts, std::vector<Index> waiting, float longestChart) {
    while (!waiting.empty()) {
        const Chart& chart = charts[waiting.back()];
        const float middle = chart.size.x / 2;
        const auto pastMiddle = [&](const Face& face, int corner) { return face.uvs[corner].x - middle; };
        const float length = chart.size.x / chart.texelSize / longestChart;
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
CrossingsByChart planCharts(const Tracer& tracer, Atlas& atlas, std::span<PageSet> sets, const UnwrapSettings& settings,
                            int side, const SetLayouts& earlier) {
    // In texels. A small page can afford more rays, and whole rooms are only a few of its texels wide.
    const float spacing = std::clamp(static_cast<float>(side) / 128, 0.5f, 2.0f);
    CrossingsByChart crossings(atlas.charts.size());
    for (PageSet& set : sets) {
        const std::vector<Index> charts = set.charts();
        if (charts.empty()) continue;
        const bool detail = &set == &sets[1];
        set.plan(detail && settings.detailTexelsPerMetre ? settings.detailTexelsPerMetre : settings.texelsPerMetre);
        if (detail && !settings.detailTexelsPerMetre && sets[0].density() > 0) {
            const float doubled = kDetailDensity * sets[0].density();
            set.plan(settings.texelsPerMetre ? doubled : std::min(doubled, set.density()));
        }
        if (const SetLayout& before = earlier[detail ? 1 : 0]; !before.places.empty()) set.planAs(before);
        parallelFor(charts.size(), [&](std::size_t i) {
            const Chart& chart = atlas.charts[charts[i]];
            const float texel = chart.texelSize;
            crossings[charts[i]] = findCrossings(tracer, atlas.charts, chart.faces,
                                                 {texel, thickestWall(set.grid()) * texel, spacing * texel});
        });
    }
    dropStoutProps(tracer.geometry(), crossings);
    addGrooveCrossings(tracer, atlas.charts, crossings);
    return crossings;
}

// Cuts and turns the shared mesh for all the placements that can go on sharing it. The others stay ordinary objects.
void prepareSharedMesh(SharedMesh& mesh, const Tracer& tracer, std::vector<Chart>& charts, const PageSet& set,
                       const CrossingsByChart& crossings) {
    CrossingsByChart common = sortOutWalls(tracer, mesh, charts, crossings);
    uniteSeenSides(mesh, charts);
    set.sizeTexels(mesh);
    Cutter cutter(mesh.geometry, mesh.charts);
    cutAtWalls(cutter, mesh.geometry, mesh.charts, std::move(common));
    std::vector<Index> all(mesh.charts.size());
    std::iota(all.begin(), all.end(), 0);
    cutToFit(cutter, mesh.charts, std::move(all), set.longestChart());
    cutter.closeCracks();
    turnSeenBacks(mesh.geometry, mesh.charts);

    if (!set.fitsOnPage(mesh)) mesh.placements.clear();
    for (const Placement& placement : mesh.placements) {
        for (Chart& chart : std::span(charts).subspan(placement.firstChart, mesh.uncut.charts)) chart.shared = true;
    }
}

// Before any work. Surfaces that turn out to be hidden cost next to nothing, so what is only just over passes here.
void checkDensities(const Geometry& geometry, const UnwrapSettings& settings) {
    const auto check = [&](ObjectKind kind, const std::optional<float>& density) {
        if (density) checkTexelLimit(weightedArea(geometry, kind) * kLeastSeenShare * square(*density), *density);
    };
    check(ObjectKind::Static, settings.texelsPerMetre);
    check(ObjectKind::Detail, settings.detailTexelsPerMetre ? settings.detailTexelsPerMetre : settings.texelsPerMetre);
}

// `texelSize` need only be roughly right.
Charted chartAndFindVisibility(Geometry& geometry, std::vector<SharedMesh> shared, float texelSize, int mapSide,
                               UncutTracer& tracer, Workers& workers, const WarningSink& warn) {
    const std::vector<Index> islands = findIslands(geometry);
    checkKeptFaces(geometry, islands, warn);
    const bool hasObjects = weightedArea(geometry) > 0;
    Charted charted;
    // The tree is built on one thread, and reads nothing that charting writes.
    tbb::parallel_invoke(
        [&] {
            if (hasObjects) tracer.get();
        },
        [&] {
            charted.atlas.charts = makeCharts(geometry, texelSize, workers, warn);
            addIslands(geometry, islands, charted.atlas.charts);
            for (SharedMesh& mesh : shared) {
                mesh.charts = makeCharts(mesh.geometry, texelSize, workers, warn);
                copyCharts(mesh, geometry, charted.atlas.charts);
            }
        });
    charted.atlas.sharedMeshes = std::move(shared);
    if (geometry.terrain != kNone) chartTerrain(geometry, mapSide, charted.atlas);
    if (hasObjects)
        charted.visibility = findVisibility(tracer.get().withAllDoorsOpen(), charted.atlas.charts, texelSize);
    charted.faces = std::move(geometry.faces);
    return charted;
}

void cutTerrain(TerrainPage& page, Cutter& cutter, const UnwrapSettings& settings, const Terrain& terrain) {
    page.cut(cutter, terrainSide(settings, terrain), largestTerrainSide(settings, terrain));
}

SetLayouts cutAndPack(Geometry& geometry, Atlas& atlas, float texelSize, int side, const UnwrapSettings& settings,
                      const SetLayouts& earlier, UncutTracer& tracer, const WarningSink& warn) {
    const float area = weightedArea(geometry);
    for (SharedMesh& mesh : atlas.sharedMeshes) mesh.geometry.scene = geometry.scene;  // No cache can store it.
    std::array sets{PageSet(geometry, atlas, false, side), PageSet(geometry, atlas, true, side)};
    auto& [statics, details] = sets;
    std::optional<TerrainPage> terrain;
    if (geometry.terrain != kNone) terrain.emplace(geometry, atlas);
    CrossingsByChart crossings;
    if (area > 0) crossings = planCharts(tracer.get(), atlas, sets, settings, side, earlier);
    if (area > 0 && terrain) terrain->findWalls(tracer.get(), texelSize);

    for (const PageSet& set : sets) {
        for (SharedMesh* mesh : set.sharedMeshes())
            prepareSharedMesh(*mesh, tracer.get(), atlas.charts, set, crossings);
    }
    std::erase_if(atlas.sharedMeshes, [](const SharedMesh& mesh) { return mesh.placements.empty(); });

    Cutter cutter(geometry, atlas.charts);
    cutAtWalls(cutter, geometry, atlas.charts, std::move(crossings));
    for (const PageSet& set : sets) cutToFit(cutter, atlas.charts, set.ownCharts(), set.longestChart());
    if (terrain) cutTerrain(*terrain, cutter, settings, *geometry.scene->terrain);
    cutter.closeCracks();

    turnSeenBacks(geometry, atlas.charts);
    if (!statics.packAround(earlier[0], settings.texelsPerMetre && earlier[0].side == side))
        settings.texelsPerMetre ? statics.packAtDensity(!settings.atlas) : statics.fillOnePage(warn);
    if (!details.packAround(earlier[1], earlier[1].side == side)) details.packAtDensity(true);
    if (terrain) terrain->add();
    for (const SharedMesh& mesh : atlas.sharedMeshes) fillRectangles(mesh, geometry, atlas);
    return {statics.layout(), details.layout()};
}

// Door leaves and the backs of two-sided islands have no place on the models' pages, yet light bounces off them.
void packAroundIslands(Geometry& geometry, Atlas& atlas, float texelSize, const UnwrapSettings& settings,
                       UncutTracer& tracer, const WarningSink& warn) {
    addKeptPages(geometry, keptSides(geometry, settings), atlas, warn);
    const float area = weightedArea(geometry);
    std::optional<TerrainPage> terrain;
    if (geometry.terrain != kNone) terrain.emplace(geometry, atlas);
    if (area > 0 && terrain) terrain->findWalls(tracer.get(), texelSize);

    Cutter cutter(geometry, atlas.charts);
    PageSet leaves(geometry, atlas, false, pageSide(settings, area));
    if (!leaves.charts().empty()) {
        leaves.plan({});
        leaves.plan(std::min(leaves.density(), 1 / texelSize));
        cutToFit(cutter, atlas.charts, leaves.charts(), leaves.longestChart());
    }
    if (terrain) cutTerrain(*terrain, cutter, settings, *geometry.scene->terrain);
    cutter.closeCracks();

    turnSeenBacks(geometry, atlas.charts);
    if (terrain) terrain->add();
    const std::size_t drawnPages = atlas.pages.size();
    addPagesForBacks(geometry, atlas);
    leaves.packAtDensity(true);
    atlas.undrawnPages = static_cast<Index>(atlas.pages.size() - drawnPages);
    atlas.texelsPerMetre = area > 0 ? 1 / texelSize : 0;
}

LaidOut layOut(Geometry& geometry, Atlas atlas, float texelSize, int side, const UnwrapSettings& settings,
               const SetLayouts& earlier, UncutTracer& tracer, const WarningSink& warn) {
    SetLayouts sets;
    if (geometry.keptPages) {
        packAroundIslands(geometry, atlas, texelSize, settings, tracer, warn);
    } else {
        sets = cutAndPack(geometry, atlas, texelSize, side, settings, earlier, tracer, warn);
    }
    return {std::move(geometry.vertices), std::move(geometry.welds), std::move(geometry.faces), std::move(atlas),
            std::move(sets)};
}

std::vector<float> survey(const Geometry& /*keyed*/, const std::vector<Chart>& charts,
                          const std::vector<std::uint8_t>& seen, const std::vector<Light>& lights, float texelSize,
                          UncutTracer& tracer) {
    return surveyCharts(tracer.get().withAllDoorsOpen(), charts, seen, lights, texelSize);
}

// That of the last bake, if the level is still about as large. Otherwise it has only its sizes.
Layout layoutToStartFrom(const Geometry& geometry, const UnwrapSettings& settings, const Key& key, Cache& cache) {
    constexpr float kMostGrowth = 0.1f;
    const Layout fresh{roughTexelSize(geometry, settings), pageSide(settings, weightedArea(geometry))};
    std::optional<Layout> earlier = cache.recall<Layout>(key);
    const bool suits = earlier && std::abs(earlier->texelSize - fresh.texelSize) <= kMostGrowth * fresh.texelSize;
    return suits ? std::move(*earlier) : Layout(fresh);
}

}  // namespace

// Its steps are stored apart. The camera bears only on the last, and only by the sealed space that it stands in.
Atlas unwrap(Geometry& geometry, const UnwrapSettings& settings, Runner& run) {
    auto& [rays, progress, workers, cache, warn, onPreview] = run;
    checkDensities(geometry, settings);
    const Key layoutKey = cache.key(settings, geometry.keptPages.has_value());
    Layout layout = layoutToStartFrom(geometry, settings, layoutKey, cache);
    const float texelSize = layout.texelSize;
    const int mapSide = geometry.terrain != kNone ? terrainSide(settings, *geometry.scene->terrain) : 0;
    UncutTracer tracer{geometry, rays};

    const Keyed<Geometry&> shape{keyedByShape(geometry, cache).key, geometry};
    Keyed charted = cache.call<chartAndFindVisibility>(shape, makeSharedMeshes(geometry), texelSize, mapSide, tracer,
                                                       workers, warn);
    geometry.faces = std::move(charted.value.faces);

    const std::vector<std::uint8_t> seen =
        seenSides(charted->visibility, geometry, charted->atlas.charts,
                  [&](const Ray& ray) { return tracer.get().withAllDoorsOpen().occluded(ray); });
    progress.begin("pack");
    const Keyed<Geometry&> chartedShape{charted.key, geometry};
    Atlas& atlas = charted.value.atlas;
    for (std::size_t i = 0; i < seen.size() / 2; ++i) {
        atlas.charts[i].frontSeen = seen[2 * i] != 0;
        atlas.charts[i].backSeen = seen[2 * i + 1] != 0;
    }
    if (!settings.texelsPerMetre && !geometry.keptPages && !seen.empty()) {
        std::vector<float> errors =
            cache.call<survey>(chartedShape, atlas.charts, seen, geometry.scene->lights, texelSize, tracer).value;
        for (std::size_t i = 0; i < errors.size() && settings.detailTexelsPerMetre; ++i) {
            if (geometry.instanceOf(geometry.faces[atlas.charts[i].faces[0]]).kind == ObjectKind::Detail) errors[i] = 0;
        }
        Details details = chooseDetails(geometry, errors, texelSize, layout.details, atlas);
        if (layout.details.charts.empty()) layout.sets = {};
        layout.details = std::move(details);
    }
    // The same charts would keep the same places, so that call is the last bake's over again.
    if (const Key charts = cache.key(chartedShape, atlas); std::exchange(layout.madeFrom, charts) != charts)
        layout.startedFrom = cache.key(layout.sets);
    const Keyed<const SetLayouts&> earlier{layout.startedFrom, layout.sets};
    LaidOut laidOut =
        cache.call<layOut>(chartedShape, atlas, texelSize, layout.side, settings, earlier, tracer, warn).value;
    layout.sets = std::move(laidOut.sets);
    cache.remember(layoutKey, layout);
    geometry.vertices = std::move(laidOut.vertices);
    geometry.welds = std::move(laidOut.welds);
    geometry.faces = std::move(laidOut.faces);
    return std::move(laidOut.atlas);
}

}  // namespace sconce::baking
