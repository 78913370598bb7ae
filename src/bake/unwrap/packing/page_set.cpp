#include "bake/unwrap/packing/page_set.hpp"

#include <algorithm>
#include <cassert>

#include <fmt/core.h>

#include "bake/run/workers.hpp"

namespace sconce::baking {
namespace {

constexpr float kUnseenDensity = 1.0f / 16;
constexpr float kPackedShare = 0.9f;  // Of a page, that the packer can be expected to fill.

// The widest grid is taken whose gutters leave the charts this share of the space that they take.
// Cells of 4 keep BC blocks to one chart; 12 does so for ASTC's 6x6 too; 24 for the second mip as well.
struct GridChoice {
    Grid grid;
    float leastShare;
};
constexpr std::array kGridChoices{GridChoice{{24, 4}, 0.85f}, GridChoice{{12, 3}, 0.78f}, GridChoice{{4, 3}, 0.75f},
                                  GridChoice{{4, 2}, 0.72f},  GridChoice{{2, 2}, 0.45f},  GridChoice{{1, 1}, 0}};

float relativeDensity(const Geometry& geometry, const Chart& chart) {
    const float scale = geometry.instanceOf(geometry.faces[chart.faces[0]]).lightmapScale;
    return chart.frontSeen || chart.backSeen ? scale * chart.detail : scale * kUnseenDensity;
}

}  // namespace

bool PageSet::holds(const Geometry& geometry, const Chart& chart) const {
    const Face& face = geometry.faces[chart.faces[0]];
    if (face.instance == geometry.terrain || geometry.keepsUvsOf(face)) return false;
    return (geometry.instanceOf(face).kind == ObjectKind::Detail) == detail_;
}

std::vector<Index> PageSet::charts() const {
    std::vector<Index> held;
    for (Index i = 0; i < atlas_.charts.size(); ++i) {
        if (holds(geometry_, atlas_.charts[i])) held.push_back(i);
    }
    return held;
}

std::vector<Index> PageSet::ownCharts() const {
    std::vector<Index> own = charts();
    std::erase_if(own, [&](Index chart) { return atlas_.charts[chart].shared; });
    return own;
}

std::vector<SharedMesh*> PageSet::sharedMeshes() const {
    std::vector<SharedMesh*> held;
    for (SharedMesh& mesh : atlas_.sharedMeshes) {
        if (!mesh.placements.empty() && holds(mesh.geometry, mesh.charts[0])) held.push_back(&mesh);
    }
    return held;
}

void PageSet::plan(std::optional<float> density) {
    for (const GridChoice& choice : kGridChoices) {
        grid_ = choice.grid;
        density_ = density ? *density : densityToFill(grid_);
        const bool halvesEvenly = side_ % (1 << (grid_.mips - 1)) == 0 && side_ >= 4 * grid_.cell;
        if (halvesEvenly && paddedArea(density_, {0, 0}) >= choice.leastShare * paddedArea(density_, grid_)) break;
    }
    const float texels = paddedArea(density_, grid_);
    checkTexelLimit(texels, density_);
    if (const float pages = texels / (kPackedShare * square(static_cast<float>(side_))); pages >= kMostPages) {
        throw Error(
            fmt::format("{:g} texels per metre would take {:.0f} pages of {} texels a side; the limit is {} pages",
                        density_, pages, side_, kMostPages));
    }
    setDensity(layout_.plannedDensity = density_);
}

void PageSet::planAs(const SetLayout& earlier) {
    grid_ = earlier.grid;
    setDensity(layout_.plannedDensity = earlier.plannedDensity);
}

float PageSet::longestChart() const {
    return static_cast<float>(side_ - side_ % grid_.cell) - 2 * grid_.margin() - 0.01f;
}

void PageSet::sizeTexels(SharedMesh& mesh) const {
    for (Chart& chart : mesh.charts) chart.texelSize = 1 / (density_ * relativeDensity(mesh.geometry, chart));
}

// Strides away from the planned density, further each time, until one fits and one does not. Then it bisects.
void PageSet::fillOnePage(const WarningSink& warn) {
    constexpr float kFirstStride = 1.035f, kLongestStride = 1.5f;
    constexpr float kPrecision = 1.005f;
    constexpr float kLeastShare = 1.0f / 16;  // Of the planned density. By then the gutters are all that is left.
    if (charts().empty()) return;
    const float planned = density_;
    std::optional<Packing> best;
    float tooDense = std::numeric_limits<float>::infinity();
    float stride = kFirstStride;
    for (float density = planned; best || density > planned * kLeastShare;
         stride = std::min(square(stride), kLongestStride)) {
        if (std::optional<Packing> packing = tryPacking(density, side_, 1)) {
            best = std::move(packing);
        } else {
            tooDense = density;
        }
        if (best && tooDense < best->density * kPrecision) return commit(*best);
        density = best ? std::min(density * stride, std::sqrt(best->density * tooDense)) : density / stride;
    }
    warn(fmt::format(
        "{} charts cannot fit on one page of {} texels a side, so pages were added; a larger atlas would look better",
        charts().size(), side_));
    density_ = planned;
    packAtDensity(false);
}

void PageSet::packAtDensity(bool shrink) {
    if (charts().empty()) return;
    for (int side = 32; shrink && side < side_; side *= 2) {
        if (paddedArea(density_, grid_) > 1.5f * square(static_cast<float>(side))) continue;
        if (const std::optional<Packing> packing = tryPacking(density_, side, 1)) return commit(*packing);
    }
    const std::optional<Packing> packing = tryPacking(density_, side_, kMostPages);
    if (!packing) throw Error(fmt::format("the charts do not fit on {} pages of {} texels a side", kMostPages, side_));
    commit(*packing);
}

bool PageSet::packAround(const SetLayout& earlier, bool addPages) {
    constexpr float kLeastKeptShare = 0.7f;
    constexpr float kShrinking = 0.8f;
    constexpr int kMostShrinkings = 3;
    if (earlier.places.empty() || charts().empty()) return false;
    const std::vector<Index> own = ownCharts();
    const std::vector<Fingerprint> prints = fingerprints();
    std::vector<std::optional<Slot>> kept(prints.size());
    std::vector<float> wanted;
    std::vector<Chart*> added;
    std::size_t keptCount = 0;
    for (std::size_t i = 0; i < prints.size(); ++i) {
        const auto found = std::ranges::lower_bound(earlier.places, prints[i], {}, &SetLayout::Place::print);
        if (found != earlier.places.end() && found->print == prints[i]) {
            kept[i] = found->slot;
            ++keptCount;
        }
        if (i >= own.size()) continue;
        wanted.push_back(atlas_.charts[own[i]].detail);
        if (kept[i]) atlas_.charts[own[i]].detail = found->detail;
        if (!kept[i]) added.push_back(&atlas_.charts[own[i]]);
    }
    float addedArea = 0;
    for (const Chart* chart : added) addedArea += chart->area * square(relativeDensity(geometry_, *chart));
    const bool mostlyKept = keptCount > 0 && addedArea <= (1 - kLeastKeptShare) * paddedArea(1, {0, 0});
    for (int round = 0; mostlyKept && round <= kMostShrinkings; ++round) {
        const std::optional<Packing> packing =
            tryPacking(earlier.density, earlier.side, addPages ? kMostPages : earlier.pages, kept);
        if (packing) {
            commit(*packing);
            return true;
        }
        for (Chart* chart : added) chart->detail *= kShrinking;
    }
    for (std::size_t i = 0; i < own.size(); ++i) atlas_.charts[own[i]].detail = wanted[i];
    setDensity(layout_.plannedDensity);
    return false;
}

std::vector<Fingerprint> PageSet::fingerprints() const {
    const std::vector<Index> own = ownCharts();
    std::vector<Fingerprint> prints(own.size());
    parallelFor(own.size(), [&](std::size_t i) {
        const Chart& chart = atlas_.charts[own[i]];
        prints[i] = fingerprintOf(geometry_, chart) + (chart.frontSeen ? 1 : 0);
    });
    for (const SharedMesh* mesh : sharedMeshes()) {
        for (const Placement& placement : mesh->placements)
            prints.push_back(fingerprintOf(geometry_, atlas_.charts[placement.firstChart]));
    }
    return prints;
}

void PageSet::setDensity(float density) {
    density_ = density;
    for (const Index index : charts()) {
        Chart& chart = atlas_.charts[index];
        chart.texelSize = 1 / (density * relativeDensity(geometry_, chart));
    }
    for (SharedMesh* mesh : sharedMeshes()) sizeTexels(*mesh);
}

// An estimate of the texels that the charts take. A grid with no cells has no gutters either.
float PageSet::paddedArea(float density, const Grid& grid) const {
    const float padding = grid.cell == 0 ? 0 : 2 * grid.margin() + static_cast<float>(grid.cell) / 2;
    double texels = 0;
    for (const Index index : charts()) {
        const Chart& chart = atlas_.charts[index];
        const float scale = density * relativeDensity(geometry_, chart);
        const float sides = chart.frontSeen && chart.backSeen ? 2 : 1;
        texels +=
            sides * (chart.area * square(scale) + (chart.size.x + chart.size.y) * scale * padding + square(padding));
    }
    return static_cast<float>(texels);
}

float PageSet::densityToFill(const Grid& grid) const {
    // The padded area is a quadratic in the density, and a density with no gutters sets its scale.
    const float room = kPackedShare * square(static_cast<float>(side_));
    const float unit = std::sqrt(room / paddedArea(1, {0, 0}));
    const float constant = paddedArea(0, grid) / room;
    const float linear = paddedArea(unit, grid) / room - constant - 1;
    const float root = (std::sqrt(square(linear) + 4 * std::max(1 - constant, 0.0f)) - linear) / 2;
    return unit * std::max(root, 0.1f);
}

std::optional<PackedRectangle> PageSet::rectangleOf(const SharedMesh& mesh, int side) const {
    std::vector<Footprints> shapes(mesh.charts.size());
    parallelFor(shapes.size(), [&](std::size_t i) { shapes[i] = footprintsOf(mesh.geometry, mesh.charts[i], grid_); });
    return packRectangle(shapes, static_cast<int>(mesh.placements.size()), side / grid_.cell);
}

std::optional<PageSet::Packing> PageSet::tryPacking(float density, int side, std::size_t mostPages,
                                                    std::span<const std::optional<Slot>> kept) {
    assert(side >= grid_.cell);
    setDensity(density);
    const std::vector<Index> own = ownCharts();
    std::vector<Footprints> shapes(own.size());
    parallelFor(own.size(), [&](std::size_t i) { shapes[i] = footprintsOf(geometry_, atlas_.charts[own[i]], grid_); });
    std::vector<PackedRectangle> rectangles;
    for (const SharedMesh* mesh : sharedMeshes()) {
        std::optional<PackedRectangle> rectangle = rectangleOf(*mesh, side);
        if (!rectangle) return std::nullopt;
        shapes.insert(shapes.end(), mesh->placements.size(), rectangleFootprint(rectangle->size));
        rectangles.push_back(std::move(*rectangle));
    }
    // A page that is filled has a strip left over, for what the next bakes add.
    constexpr int kRowsPerSpareRow = 120;
    const int cells = side / grid_.cell, spare = mostPages == 1 && kept.empty() ? cells / kRowsPerSpareRow : 0;
    std::optional<std::vector<Slot>> slots = pack(shapes, {cells, cells - spare}, mostPages, kept);
    if (!slots) return std::nullopt;
    return Packing{density, side, std::move(rectangles), std::move(*slots)};
}

void PageSet::commit(const Packing& packing) {
    setDensity(packing.density);
    (detail_ ? atlas_.detailTexelsPerMetre : atlas_.texelsPerMetre) = density_;
    const auto firstPage = static_cast<Index>(atlas_.pages.size());
    const int cells = packing.side / grid_.cell;
    const Index lastPage = firstPage + std::ranges::max(packing.slots, {}, &Slot::page).page;
    while (atlas_.pages.size() <= lastPage)
        atlas_.pages.push_back(
            {packing.side, grid_, detail_, atlas_.addressCount(), Image<Index>(cells, cells, kNone)});

    const std::vector<Index> own = ownCharts();
    layout_ = {grid_, layout_.plannedDensity, density_, packing.side, lastPage + 1 - firstPage};
    for (const Fingerprint print : fingerprints()) {
        const std::size_t i = layout_.places.size();
        layout_.places.push_back({print, packing.slots[i], i < own.size() ? atlas_.charts[own[i]].detail : 1});
    }
    std::ranges::stable_sort(layout_.places, {}, &SetLayout::Place::print);

    parallelFor(own.size(), [&](std::size_t i) {
        Chart& chart = atlas_.charts[own[i]];
        chart.page = firstPage + packing.slots[i].page;
        moveToSlot(geometry_, chart, own[i], grid_, packing.slots[i], atlas_.pages[chart.page].owners);
    });
    auto slot = packing.slots.begin() + std::ssize(own);
    auto rectangle = packing.rectangles.begin();
    for (SharedMesh* mesh : sharedMeshes()) {
        mesh->owners = Image<Index>(rectangle->size.x, rectangle->size.y, kNone);
        for (Index i = 0; i < mesh->charts.size(); ++i)
            moveToSlot(mesh->geometry, mesh->charts[i], i, grid_, rectangle->slots[i], mesh->owners);
        ++rectangle;
        for (Placement& placement : mesh->placements) {
            placement.page = firstPage + slot->page;
            placement.corner = slot++->cell * grid_.cell;
        }
    }
}

void checkTexelLimit(float texels, float texelsPerMetre) {
    if (texels < kMostTexelsInPages) return;
    throw Error(
        fmt::format("{:g} texels per metre would take {:.0f} million texels or more; the limit is {:.0f} million",
                    texelsPerMetre, texels / 1e6f, kMostTexelsInPages / 1e6f));
}

}  // namespace sconce::baking
