#include "bake/unwrap/packer.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <unordered_map>

namespace sconce::baking {
namespace {

// The taken cells of a page, a bit each.
class Occupancy {
public:
    explicit Occupancy(int side) : side_(side), bits_(side / 64 + 1, side), longestGap_(side, side) {}

    // The topmost place for a footprint whose last row is above `bottom`.
    std::optional<glm::ivec2> findPlace(const Footprint& footprint, int bottom) {
        // A page only fills, so the search resumes where it ended for the last footprint of this size.
        int& y = firstRowBySize_[pairKey(footprint.size.x, footprint.size.y)];
        for (; y + footprint.size.y <= bottom; ++y) {
            if (const std::optional<int> x = findPlaceInRow(footprint, y)) return glm::ivec2(*x, y);
        }
        return std::nullopt;
    }

    void take(const Footprint& footprint, const glm::ivec2& place) {
        for (const Footprint::Run& run : footprint.runs) {
            const int y = place.y + run.row;
            for (int x = place.x + run.first; x < place.x + run.first + run.length; ++x)
                bits_.at(x / 64, y) |= 1ULL << (x % 64);
            longestGap_[y] = 0;
            for (int start = next(false, 0, y); start < side_;) {
                const int end = next(true, start, y);
                longestGap_[y] = std::max(longestGap_[y], end - start);
                start = next(false, end, y);
            }
        }
    }

private:
    // The first cell from `x` on that is `taken` or not, or else the page's side.
    int next(bool taken, int x, int y) const {
        for (; x < side_; x = (x | 63) + 1) {
            const std::uint64_t word = (taken ? bits_.at(x / 64, y) : ~bits_.at(x / 64, y)) >> (x % 64);
            if (word != 0) return std::min(x + std::countr_zero(word), side_);
        }
        return side_;
    }

    // The start of the first gap of `length` cells from `x` on, or else the page's side.
    int nextGap(int x, int y, int length) const {
        for (x = next(false, x, y); x < side_;) {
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
            if (pushed + footprint.size.x > side_ || pushed + run.first == side_) return std::nullopt;
            fitting = pushed == x ? fitting + 1 : 1;
            x = pushed;
        }
        return x;
    }

    int side_;
    Image<std::uint64_t> bits_;
    std::vector<int> longestGap_;
    std::unordered_map<std::uint64_t, int> firstRowBySize_;
};

std::optional<Placement> placeOnPage(Occupancy& page, const Footprints& footprints, int cells) {
    std::optional<Placement> best;
    int bottom = cells;
    for (int turns = 0; turns < std::ssize(footprints); ++turns) {
        if (const std::optional<glm::ivec2> place = page.findPlace(footprints[turns], bottom)) {
            best = {.cell = *place, .turns = turns};
            bottom = place->y + footprints[turns].size.y - 1;
        }
    }
    if (best) page.take(footprints[best->turns], best->cell);
    return best;
}

}  // namespace

std::optional<std::vector<Placement>> pack(std::span<const Footprints> charts, int cells, std::size_t mostPages) {
    std::vector<Index> order(charts.size());
    std::iota(order.begin(), order.end(), 0);
    // Long charts count as large, since no gap is left for them later.
    std::ranges::stable_sort(order, std::greater(), [&](Index chart) {
        const Footprint& footprint = charts[chart][0];
        return footprint.size.x * (footprint.size.y + 2) + footprint.cells;
    });

    std::vector<Occupancy> pages;
    std::vector<Placement> placements(charts.size());
    for (const Index chart : order) {
        for (Index page = 0;; ++page) {
            if (page == mostPages) return std::nullopt;
            const bool isNew = page == pages.size();
            if (isNew) pages.emplace_back(cells);
            if (const std::optional<Placement> placement = placeOnPage(pages[page], charts[chart], cells)) {
                placements[chart] = {page, placement->cell, placement->turns};
                break;
            }
            if (isNew) return std::nullopt;
        }
    }
    return placements;
}

}  // namespace sconce::baking
