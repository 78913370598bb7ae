#include "bake/pages/pages.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "bake/pages/dilation.hpp"

namespace sconce::baking {
namespace {

std::vector<glm::ivec2> cellsOfCharts(const Page& page, const std::vector<bool>& charts) {
    std::vector<glm::ivec2> cells;
    for (int y = 0; y < page.owners.height; ++y) {
        for (int x = 0; x < page.owners.width; ++x) {
            const Index owner = page.owners.at(x, y);
            if (owner != kNone && charts[owner]) cells.push_back(glm::ivec2(x, y) * page.grid.cell);
        }
    }
    return cells;
}

}  // namespace

HdrImage halve(const HdrImage& image) {
    HdrImage half(image.width / 2, image.height / 2);
    parallelFor(half.height, [&](std::size_t row) {
        const int y = static_cast<int>(row);
        for (int x = 0; x < half.width; ++x) half.at(x, y) = halvedAt(image, x, y);
    });
    return half;
}

PageImages paintPages(const Atlas& atlas, const TexelSet& set, const std::function<glm::vec3(Index texel)>& valueOf) {
    std::vector<HdrImage> images;
    std::vector<Image<TexelState>> states;
    for (const Page& page : atlas.pages) {
        images.emplace_back(page.side, page.side);
        states.emplace_back(page.side, page.side, TexelState::Empty);
    }
    parallelFor(set.patches.size(), [&](std::size_t index) {
        const Patch& patch = set.patches[index];
        const Index page = atlas.charts[patch.chart].page;
        for (Index i = patch.first; i < patch.first + patch.count; ++i) {
            const Index pixel = set.texels[i].address - atlas.pages[page].firstAddress;
            images[page].pixels[pixel] = glm::vec4(valueOf(i), 1);
            states[page].pixels[pixel] =
                set.texels[i].burial == Burial::Covered ? TexelState::Covered : TexelState::Known;
        }
    });
    std::vector<bool> painted(atlas.charts.size());
    for (const Patch& patch : set.patches) {
        // Its sites may have moved to another chart than its texels lie on.
        const Page& page = atlas.pages[atlas.charts[patch.chart].page];
        for (const Texel& texel : set.texelsOf(patch)) {
            if (const Index owner = page.ownerAt(texel.address); owner != kNone) painted[owner] = true;
        }
    }
    parallelFor(images.size(), [&](std::size_t page) {
        dilate(atlas.pages[page], cellsOfCharts(atlas.pages[page], painted), images[page], states[page]);
    });
    return images;
}

std::vector<PageImages> stitchedMips(const Atlas& atlas, PageImages images, int first, std::span<const SeamPoint> seams,
                                     StitchScale scale) {
    assert(images.size() == atlas.pages.size());
    std::vector<PageImages> mips;
    for (int mip = first; !std::ranges::all_of(images, &HdrImage::empty); ++mip) {
        PageImages next(images.size());
        for (std::size_t page = 0; page < images.size(); ++page) {
            if (mip + 1 < atlas.pages[page].grid.mips) next[page] = halve(images[page]);
        }
        mips.push_back(std::exchange(images, std::move(next)));
    }
    parallelFor(mips.size(), [&](std::size_t i) { stitch(seams, first + static_cast<int>(i), scale, mips[i]); });
    return mips;
}

void dropUndrawnPages(const Atlas& atlas, LightPages& pages, std::vector<LightLayer>& layers) {
    const auto drawn = static_cast<int>(atlas.drawnPages());
    pages.mips.resize(drawn);
    if (!pages.usual.empty()) pages.usual.resize(drawn);
    for (LightLayer& layer : layers)
        std::erase_if(layer.tiles, [&](const LayerTile& tile) { return tile.page >= drawn; });
}

}  // namespace sconce::baking
