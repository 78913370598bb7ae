#include "bake/unwrap/page_set.hpp"

#include <fmt/core.h>

#include "bake/run/workers.hpp"

namespace sconce::baking {
namespace {

constexpr std::size_t kMostPages = 1024;
constexpr float kMostTexelsInPages = 1 << 26;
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
    return chart.frontSeen || chart.backSeen ? scale : scale * kUnseenDensity;
}

}  // namespace

std::vector<Index> PageSet::charts() const {
    std::vector<Index> own;
    for (Index i = 0; i < atlas_.charts.size(); ++i) {
        const Face& face = geometry_.faces[atlas_.charts[i].faces[0]];
        const bool isDetail = geometry_.instanceOf(face).kind == ObjectKind::Detail;
        if (face.instance != geometry_.terrain && isDetail == detail_) own.push_back(i);
    }
    return own;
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
    setDensity(density_);
}

float PageSet::longestChart() const {
    return static_cast<float>(side_ - side_ % grid_.cell) - 2 * grid_.margin() - 0.01f;
}

bool PageSet::fillOnePage(float mostDensity) {
    constexpr float kStride = 1.035f;
    constexpr float kPrecision = 1.02f;
    const float leastDensity = density_ / 16;
    std::optional<Packing> best;
    float tooDense = std::numeric_limits<float>::infinity();
    float stride = kStride;
    for (float density = std::min(density_, mostDensity); density > leastDensity || best;
         stride = std::min(square(stride), 1.5f)) {
        if (std::optional<Packing> packing = tryPacking(density, side_, 1)) {
            best = std::move(packing);
        } else {
            tooDense = density;
        }
        if (best && (best->density == mostDensity || tooDense < best->density * kPrecision)) break;
        if (!best) {
            density /= stride;
        } else {
            density = std::min({density * stride, std::sqrt(best->density * tooDense), mostDensity});
        }
    }
    if (best) commit(*best);
    if (!best) density_ = leastDensity * 16;
    return best.has_value();
}

void PageSet::packAtDensity(bool shrink) {
    for (int side = 32; shrink && side < side_; side *= 2) {
        if (paddedArea(density_, grid_) > 1.5f * square(static_cast<float>(side))) continue;
        if (const std::optional<Packing> packing = tryPacking(density_, side, 1)) return commit(*packing);
    }
    const std::optional<Packing> packing = tryPacking(density_, side_, kMostPages);
    if (!packing) throw Error(fmt::format("the charts do not fit on {} pages of {} texels a side", kMostPages, side_));
    commit(*packing);
}

void PageSet::setDensity(float density) {
    density_ = density;
    for (const Index index : charts()) {
        Chart& chart = atlas_.charts[index];
        chart.texelSize = 1 / (density * relativeDensity(geometry_, chart));
    }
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

std::vector<Footprints> PageSet::footprints() const {
    const std::vector<Index> own = charts();
    std::vector<Footprints> all(own.size());
    parallelFor(own.size(), [&](std::size_t i) { all[i] = footprintsOf(geometry_, atlas_.charts[own[i]], grid_); });
    return all;
}

std::optional<PageSet::Packing> PageSet::tryPacking(float density, int side, std::size_t mostPages) {
    setDensity(density);
    std::vector<Footprints> shapes = footprints();
    std::optional<std::vector<Placement>> placements = pack(shapes, side / grid_.cell, mostPages);
    if (!placements) return std::nullopt;
    return Packing{density, side, std::move(shapes), std::move(*placements)};
}

void PageSet::commit(const Packing& packing) {
    setDensity(packing.density);
    const std::vector<Index> own = charts();
    const auto firstPage = static_cast<Index>(atlas_.pages.size());
    for (std::size_t i = 0; i < own.size(); ++i) {
        const Placement& placement = packing.placements[i];
        Chart& chart = atlas_.charts[own[i]];
        chart.page = firstPage + placement.page;
        while (atlas_.pages.size() <= chart.page) {
            const Index firstAddress = atlas_.addressCount();
            const int cells = packing.side / grid_.cell;
            atlas_.pages.push_back({packing.side, grid_, detail_, firstAddress, Image<Index>(cells, cells, kNone)});
        }
        for (const Footprint::Run& run : packing.footprints[i][placement.turns].runs) {
            std::fill_n(&atlas_.pages[chart.page].owners.at(placement.cell.x + run.first, placement.cell.y + run.row),
                        run.length, own[i]);
        }
        const FootprintSpace space(chart, grid_);
        for (const Index face : chart.faces) {
            for (glm::vec2& uv : geometry_.faces[face].uvs) {
                uv = space.place(uv, placement.turns) + glm::vec2(placement.cell * grid_.cell);
            }
        }
    }
    (detail_ ? atlas_.detailTexelsPerMetre : atlas_.texelsPerMetre) = density_;
}

void checkTexelLimit(float texels, float texelsPerMetre) {
    if (texels < kMostTexelsInPages) return;
    throw Error(
        fmt::format("{:g} texels per metre would take {:.0f} million texels or more; the limit is {:.0f} million",
                    texelsPerMetre, texels / 1e6f, kMostTexelsInPages / 1e6f));
}

}  // namespace sconce::baking
