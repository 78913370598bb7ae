#include "bake/layers/layer_tiles.hpp"

#include <algorithm>
#include <map>

#include "bake/pages/mips.hpp"
#include "bake/pages/pages.hpp"

namespace sconce::baking {
namespace {

constexpr float kLargestCode = 127;

constexpr float kPrecision = 0.02f;  // Of the light that is left, the error that a door's tiles may have.
constexpr int kTileTexels = LayerTile::kSide * LayerTile::kSide;

using TileValues = std::array<glm::vec3, kTileTexels>;

// Whole charts, since painting spreads a chart's last texels over whatever of it has none.
PatchRegion regionOfCharts(const TexelSet& set, const std::vector<bool>& charts) {
    std::vector<Index> patches;
    for (Index i = 0; i < set.patches.size(); ++i) {
        if (charts[set.patches[i].chart]) patches.push_back(i);
    }
    return regionOf(set, {}, std::move(patches));
}

void addTexels(const TexelLight& light, float share, const PatchRegion& whole, std::vector<glm::vec3>& values) {
    for (std::size_t i = 0, place = 0; i < light.region.patches.size(); ++i) {
        while (whole.patches[place] != light.region.patches[i]) ++place;
        Index texel = whole.set.patches[place].first;
        for (const Incoming& own : light.region.set.partOf(light.texels, i)) values[texel++] += share * own.color;
    }
}

std::vector<PageImages> paintedMips(const Atlas& atlas, const PatchRegion& whole, std::span<const glm::vec3> values,
                                    std::span<const SeamPoint> seams) {
    return stitchedMips(atlas, paintPages(atlas, whole.set, [&](Index texel) { return values[texel]; }), 0, seams,
                        StitchScale::Logarithmic);
}

// A tile at the edge repeats the image's last texels.
TileValues valuesUnder(const HdrImage& image, const glm::ivec2& place) {
    TileValues values;
    for (int i = 0; i < kTileTexels; ++i) {
        const glm::ivec2 texel = place * LayerTile::kSide + glm::ivec2(i % LayerTile::kSide, i / LayerTile::kSide);
        values[i] = image.at(std::min(texel.x, image.width - 1), std::min(texel.y, image.height - 1));
    }
    return values;
}

float largestOf(const TileValues& values) {
    float largest = 0;
    for (const glm::vec3& value : values) largest = std::max(largest, maxComponent(glm::abs(value)));
    return largest;
}

void encode(const TileValues& values, float least, float factor, LayerTile& tile) {
    // Faint tiles use few codes, which pack well.
    const float step = std::max(largestOf(values) / square(kLargestCode), least / 16);
    tile.scale = step * factor;
    for (int i = 0; i < kTileTexels; ++i)
        tile.codes[i] = glm::round(glm::sign(values[i]) * glm::sqrt(glm::abs(values[i]) / step));
}

void subtract(const LayerTile& tile, float share, TileValues& values) {
    for (int i = 0; i < kTileTexels; ++i) {
        const glm::vec3 code(tile.codes[i]);
        values[i] -= share * tile.scale * code * glm::abs(code);
    }
}

// The tiles of one mip of one page of a door's layer. A correction is measured from the tiles that it corrects, and
// not from their texels, so that it takes their rounding and their stitching away with them.
void cutDoorTiles(const HdrImage& image, const HdrImage& otherLight, int page, int mip, const Tiling& tiling,
                  std::vector<LayerTile>& tiles) {
    std::multimap<std::pair<int, int>, const LayerTile*> corrected;
    for (const LayerTile& tile :
         tiling.corrected != nullptr ? std::span(tiling.corrected->tiles) : std::span<const LayerTile>()) {
        if (tile.page == page && tile.mip == mip) corrected.emplace(std::pair(tile.place.x, tile.place.y), &tile);
    }
    for (int row = 0; row * LayerTile::kSide < image.height; ++row) {
        for (int column = 0; column * LayerTile::kSide < image.width; ++column) {
            const TileValues wanted = valuesUnder(image, {column, row});
            TileValues missing = wanted;
            const auto [first, last] = corrected.equal_range({column, row});
            for (auto known = first; known != last; ++known)
                subtract(*known->second, tiling.share / tiling.factor, missing);
            if (largestOf(missing) <= tiling.least) continue;

            const TileValues other = valuesUnder(otherLight, {column, row});
            const auto isSeen = [&] {
                for (int i = 0; i < kTileTexels; ++i) {
                    const float left = std::max(other[i].x + brightness(wanted[i]), 0.0f);
                    if (maxComponent(glm::abs(missing[i])) > kPrecision * left + tiling.least) return true;
                }
                return false;
            };
            for (int count = 0; count < 2 && ((count == 0 && tiling.corrected == nullptr) || isSeen()); ++count) {
                LayerTile& tile = tiles.emplace_back(LayerTile{.page = page, .mip = mip, .place = {column, row}});
                encode(missing, tiling.least, tiling.factor, tile);
                subtract(tile, 1 / tiling.factor, missing);
            }
        }
    }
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
    for (int row = 0; row * LayerTile::kSide < image.height; ++row) {
        for (int column = 0; column * LayerTile::kSide < image.width; ++column) {
            const TileValues values = valuesUnder(image, {column, row});
            if (largestOf(values) > least)
                encode(values, least, factor,
                       tiles.emplace_back(LayerTile{.page = page, .mip = mip, .place = {column, row}}));
        }
    }
}

std::vector<LayerTile> tilesOf(const Transport& transport, std::span<const SeamPoint> seams, const TexelLight& light,
                               const Tiling& tiling) {
    const Atlas& atlas = transport.atlas;
    std::vector<bool> charts(atlas.charts.size());
    for (const TexelLight* part : {&light, tiling.corrected}) {
        if (part == nullptr) continue;
        for (const Patch& patch : part->region.set.patches) charts[patch.chart] = true;
    }
    const PatchRegion whole = regionOfCharts(transport.set, charts);
    std::vector<glm::vec3> values(whole.set.texels.size());
    addTexels(light, 1, whole, values);
    if (tiling.corrected != nullptr) addTexels(*tiling.corrected, tiling.share, whole, values);
    const std::vector<PageImages> mips = paintedMips(atlas, whole, values, seamsWithin(atlas, charts, seams));

    std::vector<PageImages> otherLight;
    if (!tiling.otherLight.empty()) {
        for (std::size_t i = 0; i < whole.patches.size(); ++i)
            std::ranges::fill(whole.set.partOf(values, i), glm::vec3(tiling.otherLight[whole.patches[i]]));
        otherLight = paintedMips(atlas, whole, values, {});
    }
    std::vector<LayerTile> tiles;
    for (int page = 0; page < std::ssize(atlas.pages); ++page) {
        for (int mip = 0; mip < std::ssize(mips); ++mip) {
            if (otherLight.empty()) {
                cutIntoTiles(mips[mip][page], page, mip, tiling.least, tiling.factor, tiles);
            } else {
                cutDoorTiles(mips[mip][page], otherLight[mip][page], page, mip, tiling, tiles);
            }
        }
    }
    return tiles;
}

}  // namespace sconce::baking
