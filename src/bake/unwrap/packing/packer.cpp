#include "bake/unwrap/packing/packer.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <unordered_map>

#include "bake/geometry/raster.hpp"

namespace sconce::baking {
namespace {

using Mask = Image<std::uint8_t>;

glm::ivec2 cellsAcross(const Chart& chart, const Grid& grid) {
    const glm::vec2 texels = chart.size / chart.texelSize + 2 * grid.margin();
    return glm::ivec2(glm::ceil(texels / static_cast<float>(grid.cell)));
}

// Along each axis. What a chart leaves of its cells is lost, so it may as well use that. A leaf or the width of a cable
// gains most: where it had one light, it gets its own at each corner.
glm::vec2 densitiesIn(const glm::vec2& box, const Chart& chart, const Grid& grid) {
    constexpr float kMostGain = 2;  // In texels.
    if (!chart.fillsCells) return glm::vec2(1 / chart.texelSize);
    // Wide cells are taken only where little is lost to them anyway.
    const glm::vec2 texels = glm::max(chart.size / chart.texelSize, 0.01f);
    const glm::vec2 most = grid.cell <= 4 ? texels + kMostGain : glm::vec2(kMostGain);
    const glm::vec2 span = glm::min(box - 2 * grid.margin() - 0.002f, most);
    return glm::max(span / texels, 1.0f) / chart.texelSize;
}

// A function from a chart's UVs to texels, in its footprint of so many quarter turns.
auto footprintMapping(const Chart& chart, const Grid& grid, int turns) {
    const glm::vec2 middle = chart.size / 2.0f, box = cellsAcross(chart, grid) * grid.cell;
    const glm::vec2 density = densitiesIn(box, chart, grid);
    return [=](const glm::vec2& uv) {
        glm::vec2 point = (uv - middle) * density + box / 2.0f;
        for (int i = 0; i < turns; ++i) point = {box[1 - i % 2] - point.y, point.x};
        return point;
    };
}

// Most faces of a fine mesh lie in cells that others have taken, which their boxes show far sooner than their rows.
bool isTakenAround(const Mask& mask, const Triangle& triangle, float margin) {
    const glm::ivec2 first = glm::max(glm::min(glm::min(triangle[0], triangle[1]), triangle[2]) - margin, 0.0f);
    const glm::ivec2 last = glm::max(glm::max(triangle[0], triangle[1]), triangle[2]) + margin;
    for (int y = first.y; y <= std::min(last.y, mask.height - 1); ++y) {
        for (int x = first.x; x <= std::min(last.x, mask.width - 1); ++x) {
            if (mask.at(x, y) == 0) return false;
        }
    }
    return true;
}

Mask rasterize(const Geometry& geometry, const Chart& chart, const Grid& grid) {
    const glm::ivec2 size = cellsAcross(chart, grid);
    if (size.y == 1) return {size.x, size.y, 1};

    Mask mask(size.x, size.y);
    const auto cell = static_cast<float>(grid.cell);
    const float margin = grid.margin() / cell;
    const auto place = footprintMapping(chart, grid, 0);
    for (const Index index : chart.faces) {
        const Triangle& shape = geometry.faces[index].uvs;
        const Triangle triangle{place(shape[0]) / cell, place(shape[1]) / cell, place(shape[2]) / cell};
        if (isTakenAround(mask, triangle, margin)) continue;
        forEachRow(triangle, margin, {0, 0}, size,
                   [&](int y, int first, int last) { std::fill_n(&mask.at(first, y), last - first + 1, 1); });
    }
    return mask;
}

Mask quarterTurn(const Mask& mask) {
    Mask turned(mask.height, mask.width);
    for (int y = 0; y < mask.height; ++y) {
        for (int x = 0; x < mask.width; ++x) turned.at(mask.height - 1 - y, x) = mask.at(x, y);
    }
    return turned;
}

Footprint runsOf(const Mask& mask) {
    Footprint footprint{.size = {mask.width, mask.height}};
    for (int y = 0; y < mask.height; ++y) {
        for (int x = 0; x < mask.width; ++x) {
            if (mask.at(x, y) == 0) continue;
            if (x == 0 || mask.at(x - 1, y) == 0) footprint.runs.push_back({y, x, 0});
            ++footprint.runs.back().length;
            ++footprint.cells;
        }
    }
    std::ranges::stable_sort(footprint.runs, std::greater(), &Footprint::Run::length);
    return footprint;
}

// The taken cells of a page, a bit each.
class Occupancy {
public:
    explicit Occupancy(const glm::ivec2& size)
        : width_(size.x), bits_(size.x / 64 + 1, size.y), longestGap_(size.y, size.x) {}

    // The topmost place for a footprint whose last row is above `bottom`.
    std::optional<glm::ivec2> findPlace(const Footprint& footprint, int bottom) {
        // A page only fills, so the search resumes where it ended for the last footprint of this size.
        int& y = firstRowBySize_[pairKey(footprint.size.x, footprint.size.y)];
        for (; y + footprint.size.y <= bottom; ++y) {
            if (const std::optional<int> x = findPlaceInRow(footprint, y)) return glm::ivec2(*x, y);
        }
        return std::nullopt;
    }

    bool isFree(const Footprint& footprint, const glm::ivec2& place) const {
        if (place.x + footprint.size.x > width_ || place.y + footprint.size.y > bits_.height) return false;
        return std::ranges::all_of(footprint.runs, [&](const Footprint::Run& run) {
            return next(true, place.x + run.first, place.y + run.row) >= place.x + run.first + run.length;
        });
    }

    void take(const Footprint& footprint, const glm::ivec2& place) {
        for (const Footprint::Run& run : footprint.runs) {
            const int y = place.y + run.row;
            for (int x = place.x + run.first; x < place.x + run.first + run.length; ++x)
                bits_.at(x / 64, y) |= 1ULL << (x % 64);
            longestGap_[y] = 0;
            for (int start = next(false, 0, y); start < width_;) {
                const int end = next(true, start, y);
                longestGap_[y] = std::max(longestGap_[y], end - start);
                start = next(false, end, y);
            }
        }
    }

private:
    // The first cell from `x` on that is `taken` or not, or else the page's width.
    int next(bool taken, int x, int y) const {
        for (; x < width_; x = (x | 63) + 1) {
            const std::uint64_t word = (taken ? bits_.at(x / 64, y) : ~bits_.at(x / 64, y)) >> (x % 64);
            if (word != 0) return std::min(x + std::countr_zero(word), width_);
        }
        return width_;
    }

    // The start of the first gap of `length` cells from `x` on, or else the page's width.
    int nextGap(int x, int y, int length) const {
        for (x = next(false, x, y); x < width_;) {
            const int end = next(true, x, y);
            if (end - x >= length) break;
            x = next(false, end, y);
        }
        return x;
    }

    std::optional<int> findPlaceInRow(const Footprint& footprint, int y) const {
        for (const Footprint::Run& run : footprint.runs) {
            if (longestGap_[y + run.row] < run.length) return std::nullopt;
        }
        // Each run in turn pushes the footprint right until it fits, until all fit at once.
        int x = 0;
        for (std::size_t i = 0, fitting = 0; fitting < footprint.runs.size(); i = (i + 1) % footprint.runs.size()) {
            const Footprint::Run& run = footprint.runs[i];
            const int pushed = nextGap(x + run.first, y + run.row, run.length) - run.first;
            if (pushed + footprint.size.x > width_ || pushed + run.first == width_) return std::nullopt;
            fitting = pushed == x ? fitting + 1 : 1;
            x = pushed;
        }
        return x;
    }

    int width_;
    Image<std::uint64_t> bits_;
    std::vector<int> longestGap_;
    std::unordered_map<std::uint64_t, int> firstRowBySize_;
};

std::optional<Slot> placeOnPage(Occupancy& page, const Footprints& footprints, int bottom) {
    std::optional<Slot> best;
    for (int turns = 0; turns < std::ssize(footprints); ++turns) {
        if (const std::optional<glm::ivec2> place = page.findPlace(footprints[turns], bottom)) {
            best = {.cell = *place, .turns = turns};
            bottom = place->y + footprints[turns].size.y - 1;
        }
    }
    if (best) page.take(footprints[best->turns], best->cell);
    return best;
}

// In pages. What the copies leave over at the ends of their rows is wasted as far as they fill a page by themselves.
float roomTaken(const glm::ivec2& size, int copies, int cells) {
    const glm::vec2 share = glm::vec2(size) / static_cast<float>(cells), inPage = cells / size;
    const float covered = static_cast<float>(copies) * share.x * share.y;
    const float rows = std::ceil(static_cast<float>(copies) / inPage.x);
    return glm::mix(covered, rows > inPage.y ? rows / inPage.y : rows * share.y, std::min(covered, 1.0f));
}

}  // namespace

std::optional<std::vector<Slot>> pack(std::span<const Footprints> charts, const glm::ivec2& cells,
                                      std::size_t mostPages, std::span<const std::optional<Slot>> kept) {
    std::vector<Occupancy> pages;
    std::vector<Slot> slots(charts.size());
    std::vector<Index> order;
    for (Index chart = 0; chart < charts.size(); ++chart) {
        const std::optional<Slot> slot = kept.empty() ? std::nullopt : kept[chart];
        if (slot && slot->page >= pages.size()) pages.resize(slot->page + 1, Occupancy(cells));
        if (slot && slot->turns < std::ssize(charts[chart]) &&
            pages[slot->page].isFree(charts[chart][slot->turns], slot->cell)) {
            pages[slot->page].take(charts[chart][slot->turns], slot->cell);
            slots[chart] = *slot;
        } else {
            order.push_back(chart);
        }
    }
    // Long charts count as large, since no gap is left for them later.
    std::ranges::stable_sort(order, std::greater(), [&](Index chart) {
        const Footprint& footprint = charts[chart][0];
        return footprint.size.x * (footprint.size.y + 2) + footprint.cells;
    });

    for (const Index chart : order) {
        for (Index page = 0;; ++page) {
            if (page == mostPages) return std::nullopt;
            const bool isNew = page == pages.size();
            if (isNew) pages.emplace_back(cells);
            if (const std::optional<Slot> slot = placeOnPage(pages[page], charts[chart], cells.y)) {
                slots[chart] = {page, slot->cell, slot->turns};
                break;
            }
            if (isNew) return std::nullopt;
        }
    }
    return slots;
}

Footprints footprintsOf(const Geometry& geometry, const Chart& chart, const Grid& grid) {
    assert(chart.texelSize > 0);
    Mask mask = rasterize(geometry, chart, grid);
    Footprints footprints{runsOf(mask)};
    const bool isRectangle = footprints[0].cells == mask.width * mask.height;
    const std::size_t turns = !isRectangle ? 4 : mask.width != mask.height ? 2 : 1;
    while (footprints.size() < turns) {
        mask = quarterTurn(mask);
        footprints.push_back(runsOf(mask));
    }
    return footprints;
}

Footprints rectangleFootprint(const glm::ivec2& size) {
    return {runsOf(Mask(size.x, size.y, 1))};
}

std::optional<PackedRectangle> packRectangle(std::span<const Footprints> charts, int copies, int cells) {
    assert(!charts.empty() && copies > 0);
    // The widths that are tried, relative to a square's. Many charts fill any rectangle well, and are slow to pack.
    constexpr float kNarrowest = 0.45f, kWidest = 2.2f;
    constexpr std::size_t kManyCharts = 256;
    const float step = charts.size() < kManyCharts ? 1.12f : 1.5f;
    float area = 0;
    for (const Footprints& chart : charts) area += static_cast<float>(chart[0].cells);

    std::optional<PackedRectangle> best;
    for (int width = 0; width < cells && (!best || static_cast<float>(width) < kWidest * std::sqrt(area));) {
        const auto wider = static_cast<int>(std::max(static_cast<float>(width) * step, kNarrowest * std::sqrt(area)));
        width = cells / (cells / std::clamp(wider, width + 1, cells));  // As wide as leaves so many in a page's row.
        std::optional<std::vector<Slot>> slots = pack(charts, {width, cells}, 1);
        if (!slots) continue;
        glm::ivec2 size(0);
        for (std::size_t i = 0; i < charts.size(); ++i)
            size = glm::max(size, (*slots)[i].cell + charts[i][(*slots)[i].turns].size);
        if (!best || roomTaken(size, copies, cells) < roomTaken(best->size, copies, cells))
            best = {size, std::move(*slots)};
    }
    return best;
}

void moveToSlot(Geometry& geometry, const Chart& chart, Index number, const Grid& grid, const Slot& slot,
                Image<Index>& owners) {
    Mask mask = rasterize(geometry, chart, grid);
    for (int turn = 0; turn < slot.turns; ++turn) mask = quarterTurn(mask);
    for (const Footprint::Run& run : runsOf(mask).runs)
        std::fill_n(&owners.at(slot.cell.x + run.first, slot.cell.y + run.row), run.length, number);
    const auto place = footprintMapping(chart, grid, slot.turns);
    for (const Index face : chart.faces) {
        for (glm::vec2& uv : geometry.faces[face].uvs) uv = place(uv) + glm::vec2(slot.cell * grid.cell);
    }
}

}  // namespace sconce::baking
