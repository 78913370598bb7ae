#include "bake/layers/layer_canvas.hpp"

#include <algorithm>
#include <utility>

namespace sconce::baking {
namespace {

// Stitching may write one texel beyond the cells.
std::vector<glm::ivec2> tilesNear(const Page& page, std::span<const glm::ivec2> cells, int mip) {
    std::vector<glm::ivec2> places;
    for (const glm::ivec2& cell : cells) {
        const auto tileOf = [&](const glm::ivec2& texel) {
            return glm::clamp(texel, 0, (page.side >> mip) - 1) / LayerTile::kSide;
        };
        const glm::ivec2 first = tileOf((cell >> mip) - 1), last = tileOf(((cell + page.grid.cell - 1) >> mip) + 1);
        for (int y = first.y; y <= last.y; ++y) {
            for (int x = first.x; x <= last.x; ++x) {
                if (places.empty() || places.back() != glm::ivec2(x, y)) places.emplace_back(x, y);
            }
        }
    }
    std::ranges::sort(places, {}, [](const glm::ivec2& place) { return pairKey(place.y, place.x); });
    places.erase(std::unique(places.begin(), places.end()), places.end());
    return places;
}

glm::ivec2 texelAt(const Page& page, Index address) {
    const auto pixel = static_cast<int>(address - page.firstAddress);
    return {pixel % page.side, pixel / page.side};
}

}  // namespace

LayerCanvas::LayerCanvas(const Atlas& atlas, const TexelSet& set, std::span<const SeamPoint> seams)
    : atlas_(atlas), seams_(seams) {
    for (std::size_t i = 0; i < atlas.pages.size(); ++i) {
        const Page& page = atlas.pages[i];
        blanks_.emplace_back(page.side, page.side, TexelState::Empty);
        states_.emplace_back(page.side, page.side, TexelState::Outside);
        for (int mip = 0; mip < page.grid.mips; ++mip) {
            if (mip == std::ssize(mips_)) mips_.emplace_back(atlas.pages.size());
            mips_[mip][i] = {page.side >> mip, page.side >> mip};
        }
    }
    for (const Patch& patch : set.patches) {
        const Index page = atlas.charts[patch.chart].page;
        for (const Texel& texel : set.texelsOf(patch)) {
            blanks_[page].pixels[texel.address - atlas.pages[page].firstAddress] =
                texel.burial == Burial::Covered ? TexelState::Covered : TexelState::Known;
        }
    }
    for (Index i = 0; i < seams.size(); ++i)
        seamsByCell_.emplace_back(atlas.pages[seams[i].pages[0]].address(cellOf(seams[i], 0)), i);
    std::ranges::sort(seamsByCell_);
}

void LayerCanvas::add(const TexelSet& part, std::span<const Incoming> light, float share) {
    for (const Patch& patch : part.patches) {
        const Index number = atlas_.charts[patch.chart].page;
        const Page& page = atlas_.pages[number];
        Area& area = areas_[number];
        for (Index i = patch.first; i < patch.first + patch.count; ++i) {
            const glm::ivec2 texel = texelAt(page, part.texels[i].address);
            take(number, texel / page.grid.cell * page.grid.cell, area);
            mips_[0][number].at(texel.x, texel.y) += glm::vec4(share * light[i].color, 0);
        }
    }
}

void LayerCanvas::finish() {
    for (auto& entry : areas_) {
        const Index number = entry.first;
        Area& area = entry.second;
        const Page& page = atlas_.pages[number];
        surround(number, area);
        dilate(page, area.cells, mips_[0][number], states_[number]);
        area.tiles = {tilesNear(page, area.cells, 0)};
        for (int mip = 1; mip < page.grid.mips; ++mip) {
            const std::vector<glm::ivec2>& places = area.tiles.emplace_back(tilesNear(page, area.cells, mip));
            parallelFor(places.size(), [&](std::size_t i) {
                forEachInTile(mips_[mip][number], places[i],
                              [&](glm::vec4& pixel, int x, int y) { pixel = halvedAt(image(number, mip - 1), x, y); });
            });
        }
    }
    const std::vector<SeamPoint> seams = seamsWithin();
    parallelFor(mips_.size(),
                [&](std::size_t mip) { stitch(seams, static_cast<int>(mip), StitchScale::Logarithmic, mips_[mip]); });
}

void LayerCanvas::wipe() {
    for (const auto& [page, area] : std::exchange(areas_, {})) {
        Image<TexelState>& states = states_[page];
        for (const glm::ivec2& cell : area.cells)
            forEachTexelOf(atlas_.pages[page], cell, [&](int x, int y) { states.at(x, y) = TexelState::Outside; });
        for (std::size_t mip = 0; mip < area.tiles.size(); ++mip) {
            for (const glm::ivec2& place : area.tiles[mip])
                forEachInTile(mips_[mip][page], place, [](glm::vec4& pixel, int, int) { pixel = glm::vec4(0); });
        }
    }
}

void LayerCanvas::take(Index page, const glm::ivec2& cell, Area& area) {
    if (isTaken(page, cell)) return;
    area.cells.push_back(cell);
    forEachTexelOf(atlas_.pages[page], cell, [&](int x, int y) {
        states_[page].at(x, y) = blanks_[page].at(x, y);
        mips_[0][page].at(x, y).a = blanks_[page].at(x, y) == TexelState::Empty ? 0 : 1;
    });
}

// Takes in the gutters of the lit texels, and the black texels of their charts that filtering mixes with them.
void LayerCanvas::surround(Index page, Area& area) {
    const Page& layout = atlas_.pages[page];
    std::size_t next = 0;
    for (int reached = 0; static_cast<float>(reached) < 2 * layout.grid.reach(); reached += layout.grid.cell) {
        for (const std::size_t end = area.cells.size(); next < end; ++next) {
            const glm::ivec2 cell = area.cells[next];
            const Index owner = layout.ownerOf(cell);
            for (int i = 0; i < 9 && owner != kNone; ++i) {
                const glm::ivec2 other = cell + glm::ivec2(i % 3 - 1, i / 3 - 1) * layout.grid.cell;
                if (states_[page].contains(other.x, other.y) && layout.ownerOf(other) == owner) take(page, other, area);
            }
        }
    }
}

bool LayerCanvas::isTaken(Index page, const glm::ivec2& cell) const {
    return states_[page].at(cell.x, cell.y) != TexelState::Outside;
}

glm::ivec2 LayerCanvas::cellOf(const SeamPoint& seam, int side) const {
    const Page& page = atlas_.pages[seam.pages[side]];
    return glm::clamp(glm::ivec2(seam.uvs[side]), 0, page.side - 1) / page.grid.cell * page.grid.cell;
}

std::vector<SeamPoint> LayerCanvas::seamsWithin() const {
    std::vector<Index> found;
    for (const auto& [page, area] : areas_) {
        for (const glm::ivec2& cell : area.cells) {
            const Index address = atlas_.pages[page].address(cell);
            for (auto entry = std::ranges::lower_bound(seamsByCell_, std::pair(address, Index{0}));
                 entry != seamsByCell_.end() && entry->first == address; ++entry) {
                const SeamPoint& seam = seams_[entry->second];
                if (isTaken(seam.pages[1], cellOf(seam, 1))) found.push_back(entry->second);
            }
        }
    }
    std::ranges::sort(found);  // A small mip takes every so many, which must lie evenly along each seam.
    std::vector<SeamPoint> within(found.size());
    std::ranges::transform(found, within.begin(), [&](Index seam) { return seams_[seam]; });
    return within;
}

}  // namespace sconce::baking
