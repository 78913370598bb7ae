#include "bake/layers/layer_tiles.hpp"

#include <algorithm>

#include "bake/lightmap/mips.hpp"
#include "bake/lightmap/pages.hpp"

namespace sconce::baking {
namespace {

constexpr float kLargestCode = 127;

// The light on whole charts, since painting spreads a chart's last texels over whatever of it has none.
PageImages paintRegion(const Atlas& atlas, const TexelSet& set, const std::vector<bool>& charts,
                       const PatchRegion& region, std::span<const Incoming> light) {
    std::vector<Index> patches;
    for (Index i = 0; i < set.patches.size(); ++i) {
        if (charts[set.patches[i].chart]) patches.push_back(i);
    }
    const PatchRegion whole = regionOf(set, {}, std::move(patches));
    std::vector<glm::vec3> values(whole.set.texels.size());
    for (std::size_t i = 0, place = 0; i < region.patches.size(); ++i) {
        while (whole.patches[place] != region.patches[i]) ++place;
        const Patch& patch = region.set.patches[i];
        for (Index t = 0; t < patch.count; ++t)
            values[whole.set.patches[place].first + t] = light[patch.first + t].color;
    }
    return paintPages(atlas, whole.set, [&](Index texel) { return values[texel]; });
}

std::vector<SeamPoint> seamsWithin(const Atlas& atlas, const std::vector<bool>& charts,
                                   std::span<const SeamPoint> seams) {
    std::vector<SeamPoint> within;
    std::ranges::copy_if(seams, std::back_inserter(within), [&](const SeamPoint& seam) {
        const auto isWithin = [&](int side) {
            const Index chart = atlas.pages[seam.pages[side]].ownerOf(seam.uvs[side]);
            return chart != kNone && charts[chart];
        };
        return isWithin(0) && isWithin(1);
    });
    return within;
}

}  // namespace

void cutIntoTiles(const HdrImage& image, int page, int mip, float least, float factor, std::vector<LayerTile>& tiles) {
    constexpr int kSide = LayerTile::kSide;
    for (int top = 0; top < image.height; top += kSide) {
        for (int left = 0; left < image.width; left += kSide) {
            const auto valueOf = [&](int i) {
                return glm::vec3(
                    image.at(std::min(left + i % kSide, image.width - 1), std::min(top + i / kSide, image.height - 1)));
            };
            float largest = 0;
            for (int i = 0; i < kSide * kSide; ++i) largest = std::max(largest, maxComponent(glm::abs(valueOf(i))));
            if (largest <= least) continue;
            // Faint tiles use few codes, which pack well.
            const float step = std::max(largest / square(kLargestCode), least / 16);
            LayerTile& tile = tiles.emplace_back();
            tile = {.page = page, .mip = mip, .place = glm::ivec2(left, top) / kSide, .scale = step * factor};
            for (int i = 0; i < kSide * kSide; ++i)
                tile.codes[i] = glm::round(glm::sign(valueOf(i)) * glm::sqrt(glm::abs(valueOf(i)) / step));
        }
    }
}

std::vector<LayerTile> tilesOfRegion(const Atlas& atlas, const TexelSet& set, std::span<const SeamPoint> seams,
                                     const PatchRegion& region, std::span<const Incoming> light, float least,
                                     float factor) {
    std::vector<bool> charts(atlas.charts.size());
    for (const Patch& patch : region.set.patches) charts[patch.chart] = true;
    const std::vector<PageImages> mips = stitchedMips(atlas, paintRegion(atlas, set, charts, region, light), 0,
                                                      seamsWithin(atlas, charts, seams), StitchScale::Logarithmic);
    std::vector<LayerTile> tiles;
    for (int page = 0; page < std::ssize(atlas.pages); ++page) {
        for (int mip = 0; mip < std::ssize(mips); ++mip) cutIntoTiles(mips[mip][page], page, mip, least, factor, tiles);
    }
    return tiles;
}

}  // namespace sconce::baking
