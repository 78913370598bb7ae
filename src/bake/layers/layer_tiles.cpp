#include "bake/layers/layer_tiles.hpp"

#include <algorithm>
#include <cassert>

#include "bake/pages/pages.hpp"
#include "bake/run/workers.hpp"
#include "scene/layer_image.hpp"

namespace sconce::baking {
namespace {

constexpr int kTileSide = LayerTile::kSide;
constexpr float kLargestCode = 127;
constexpr float kUnseen = std::numeric_limits<float>::infinity();

// Errors, as shares of all the light that a texel is left with. Blur is a root mean square over a tile, which an edge
// exceeds and what noise the denoiser left does not.
constexpr float kMostRounding = 0.02f;
constexpr float kMostBlur = 0.025f;
constexpr float kMostBlurOfCorrection = 0.06f;  // It must not chase the blur of the layer that it corrects.

// A tile at the edge repeats the image's last texels.
HdrImage texelsUnder(const HdrImage& image, const glm::ivec2& place) {
    HdrImage texels(kTileSide, kTileSide);
    for (int i = 0; i < kTileSide * kTileSide; ++i) {
        const glm::ivec2 texel = place * kTileSide + glm::ivec2(i % kTileSide, i / kTileSide);
        texels.pixels[i] = image.at(std::min(texel.x, image.width - 1), std::min(texel.y, image.height - 1));
    }
    return texels;
}

float largestOf(const HdrImage& texels) {
    float largest = 0;
    for (const glm::vec4& texel : texels.pixels) largest = std::max(largest, maxComponent(glm::abs(texel)));
    return largest;
}

// `other` may be empty, for black.
HdrImage minus(HdrImage texels, float share, const HdrImage& other) {
    for (std::size_t i = 0; i < other.pixels.size(); ++i) texels.pixels[i] -= share * other.pixels[i];
    return texels;
}

void encode(const HdrImage& texels, float least, float factor, LayerTile& tile) {
    // Faint tiles use few codes, which pack well.
    const float step = std::max(largestOf(texels) / square(kLargestCode), least / 16);
    tile.scale = step * factor;
    for (std::size_t i = 0; i < tile.codes.size() && step > 0; ++i) {
        const glm::vec3 value = texels.pixels[i];
        tile.codes[i] = glm::round(glm::sign(value) * glm::sqrt(glm::abs(value) / step));
    }
}

// Chooses one page's tiles, from the last mip to the first. Each is judged against the tiles that are there already,
// as they are stored. So a correction takes the rounding and the blur of the layer that it corrects away with it.
class PageTiler {
public:
    PageTiler(const Page& page, int number, const Tiling& tiling)
        : page_(page),
          number_(number),
          lastMip_(page.grid.mips - 1),
          tiling_(tiling),
          otherLight_(page.side >> lastMip_, page.side >> lastMip_, kUnseen),
          corrected_(imageOf(tiling.corrected != nullptr ? tiling.corrected->tiles : tiles_)) {}

    // The texels of its chart around it count too, since filtering reads them.
    void addOtherLight(Index address, float brightness) {
        const auto pixel = static_cast<int>(address - page_.firstAddress);
        const glm::ivec2 texel(pixel % page_.side, pixel / page_.side);
        for (int i = 0; i < 9; ++i) {
            const glm::ivec2 near = (texel >> lastMip_) + glm::ivec2(i % 3 - 1, i / 3 - 1);
            if (otherLight_.contains(near.x, near.y) && brightness < otherLight_.at(near.x, near.y) &&
                page_.ownerOf(near << lastMip_) == page_.ownerOf(texel))
                otherLight_.at(near.x, near.y) = brightness;
        }
    }

    std::vector<LayerTile> cut(std::span<const PageImages> mips) {
        for (int mip = lastMip_; mip >= 0; --mip) {
            const HdrImage& image = mips[mip][number_];
            const LayerImage coarser = imageOf(tiles_);
            std::vector<std::vector<LayerTile>> rows((image.height + kTileSide - 1) / kTileSide);
            parallelFor(rows.size(), [&](std::size_t row) {
                for (glm::ivec2 place(0, row); place.x * kTileSide < image.width; ++place.x)
                    cutTile({.page = number_, .mip = mip, .place = place}, texelsUnder(image, place), coarser,
                            rows[row]);
            });
            for (const std::vector<LayerTile>& row : rows) tiles_.insert(tiles_.end(), row.begin(), row.end());
        }
        return std::move(tiles_);
    }

private:
    using Brightnesses = std::array<float, std::size_t{kTileSide} * kTileSide>;

    LayerImage imageOf(std::span<const LayerTile> tiles) const {
        return {tiles, number_, glm::ivec2(page_.side), page_.grid.mips};
    }

    // Gutters count only in the last mip, where they are wide enough to be seen.
    Brightnesses lightLeft(const LayerTile& tile, const HdrImage& wanted) const {
        Brightnesses left;
        left.fill(kUnseen);
        for (int i = 0; i < std::ssize(left); ++i) {
            if (tile.mip < lastMip_ && wanted.pixels[i].a == 0) continue;
            const glm::ivec2 texel = tile.place * kTileSide + glm::ivec2(i % kTileSide, i / kTileSide);
            const glm::ivec2 coarse = glm::min(texel >> (lastMip_ - tile.mip), otherLight_.width - 1);
            left[i] = std::max(otherLight_.at(coarse.x, coarse.y) + brightness(wanted.pixels[i]), 0.0f);
        }
        return left;
    }

    // What a GPU shows in a tile's place when it reads the next mip. No surface reads another chart's texels, though
    // the centre of a texel at its edge may lie outside the surface.
    HdrImage filteredNextMip(const LayerImage& layer, const LayerTile& tile) const {
        const glm::ivec2 corner = tile.place * (kTileSide / 2) - 1;
        const HdrImage next = layer.read(tile.mip + 1, corner, glm::ivec2(kTileSide / 2 + 2));
        if (next.empty()) return {};
        const auto chartAt = [&](const glm::ivec2& at) { return page_.ownerOf((corner + at) * (2 << tile.mip)); };
        HdrImage filtered(kTileSide, kTileSide);
        for (int i = 0; i < kTileSide * kTileSide; ++i) {
            const glm::ivec2 texel(i % kTileSide, i / kTileSide), own = texel / 2 + 1, towards = texel % 2 * 2 - 1;
            const auto tap = [&](int x, int y) {
                const glm::ivec2 at = own + towards * glm::ivec2(x, y);
                return tile.mip + 1 < lastMip_ || chartAt(at) == chartAt(own) ? next.at(at.x, at.y)
                                                                              : next.at(own.x, own.y);
            };
            filtered.pixels[i] = (9.0f * tap(0, 0) + 3.0f * (tap(1, 0) + tap(0, 1)) + tap(1, 1)) / 16.0f;
        }
        return filtered;
    }

    void cutTile(LayerTile tile, const HdrImage& wanted, const LayerImage& coarser,
                 std::vector<LayerTile>& kept) const {
        const Brightnesses left = lightLeft(tile, wanted);
        if (tile.mip < lastMip_ && std::ranges::min(left) == kUnseen) return;
        const auto excessAt = [&](std::size_t i, const HdrImage& error, float share) {
            const float amount = maxComponent(glm::abs(error.pixels[i]));
            return amount > 0 ? amount / (share * left[i] + tiling_.least) : 0;
        };
        const auto isCoarse = [&](const HdrImage& error) {
            for (std::size_t i = 0; i < left.size(); ++i) {
                if (excessAt(i, error, kMostRounding) > 1) return true;
            }
            return false;
        };
        const auto isBlurred = [&](const HdrImage& error) {
            float sum = 0;
            for (std::size_t i = 0; i < left.size(); ++i)
                sum += square(excessAt(i, error, tiling_.corrected != nullptr ? kMostBlurOfCorrection : kMostBlur));
            return sum > static_cast<float>(left.size() - std::ranges::count(left, kUnseen));
        };
        const float ownShare = 1 / tiling_.factor, correctedShare = tiling_.share / tiling_.factor;
        const glm::ivec2 corner = tile.place * kTileSide, size(kTileSide);
        HdrImage missing = minus(wanted, correctedShare, corrected_.read(tile.mip, corner, size));
        if (tile.mip == lastMip_) {
            if (tiling_.corrected != nullptr ? !isCoarse(missing) : largestOf(missing) <= tiling_.least) return;
        } else if (!isBlurred(minus(missing, ownShare, coarser.read(tile.mip, corner, size)))) {
            // That is what shows where another layer has a tile here. If none has, the GPU reads the next mip.
            const HdrImage own = filteredNextMip(coarser, tile);
            if (!isBlurred(minus(missing, ownShare, own)) ||
                !isBlurred(minus(minus(wanted, correctedShare, filteredNextMip(corrected_, tile)), ownShare, own)))
                return;
        }

        // Where the light is far brighter in part, or cancels most of the rest, a second tile holds the first's error.
        for (int count = 0; count == 0 || (count == 1 && isCoarse(missing)); ++count) {
            encode(missing, tiling_.least, tiling_.factor, tile);
            addTile(kept.emplace_back(tile), glm::vec3(-ownShare), missing, corner);
        }
    }

    const Page& page_;
    int number_;
    int lastMip_;
    const Tiling& tiling_;
    Image<float> otherLight_;  // The least in each texel of the last mip, or `kUnseen` far from all surfaces.
    std::vector<LayerTile> tiles_;
    LayerImage corrected_;
};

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

PatchRegion regionOf(const TexelSet& set, std::span<const Neighbors> neighbors, std::vector<Index> patches) {
    assert(std::ranges::is_sorted(patches));
    PatchRegion region{.patches = std::move(patches)};
    std::vector<Index> places(set.patches.size(), kNone);
    for (const Index patch : region.patches) {
        places[patch] = static_cast<Index>(region.set.patches.size());
        region.set.patches.emplace_back(set.patches[patch]).first = static_cast<Index>(region.set.texels.size());
        const std::span<const Texel> texels = set.texelsOf(set.patches[patch]);
        region.set.texels.insert(region.set.texels.end(), texels.begin(), texels.end());
    }
    if (neighbors.empty()) return region;
    for (const Index patch : region.patches) {
        Neighbors& kept = region.neighbors.emplace_back();
        for (const Index other : neighbors[patch]) {
            if (places[other] != kNone) kept.patches[kept.count++] = places[other];
        }
    }
    return region;
}

void cutIntoTiles(const HdrImage& image, int page, int mip, float least, float factor, std::vector<LayerTile>& tiles) {
    for (glm::ivec2 place(0); place.y * kTileSide < image.height; ++place.y) {
        for (place.x = 0; place.x * kTileSide < image.width; ++place.x) {
            const HdrImage texels = texelsUnder(image, place);
            if (largestOf(texels) > least)
                encode(texels, least, factor, tiles.emplace_back(LayerTile{.page = page, .mip = mip, .place = place}));
        }
    }
}

std::vector<LayerTile> tilesOf(const Atlas& atlas, const TexelSet& set, std::span<const SeamPoint> seams,
                               const TexelLight& light, const Tiling& tiling) {
    assert(tiling.otherLight.size() == set.patches.size() && tiling.factor > 0);
    std::vector<bool> charts(atlas.charts.size());
    for (const TexelLight* part : {&light, tiling.corrected}) {
        if (part == nullptr) continue;
        for (const Patch& patch : part->region.set.patches) {
            charts[patch.chart] = true;
            // A texel may lie in another chart's space, all of which would take its light for want of its own.
            const Page& page = atlas.pages[atlas.charts[patch.chart].page];
            for (const Texel& texel : part->region.set.texelsOf(patch)) {
                if (const Index owner = page.ownerAt(texel.address); owner != kNone) charts[owner] = true;
            }
        }
    }
    const PatchRegion whole = regionOfCharts(set, charts);
    std::vector<glm::vec3> values(whole.set.texels.size());
    addTexels(light, 1, whole, values);
    if (tiling.corrected != nullptr) addTexels(*tiling.corrected, tiling.share, whole, values);
    const std::vector<PageImages> mips =
        stitchedMips(atlas, paintPages(atlas, whole.set, [&](Index texel) { return values[texel]; }), 0,
                     seamsWithin(atlas, charts, seams), StitchScale::Logarithmic);

    std::vector<LayerTile> tiles;
    for (Index page = 0; page < atlas.pages.size(); ++page) {
        PageTiler tiler(atlas.pages[page], static_cast<int>(page), tiling);
        for (const Index patch : whole.patches) {
            if (atlas.charts[set.patches[patch].chart].page != page) continue;
            for (const Texel& texel : set.texelsOf(set.patches[patch])) {
                if (texel.burial != Burial::Covered) tiler.addOtherLight(texel.address, tiling.otherLight[patch]);
            }
        }
        std::ranges::move(tiler.cut(mips), std::back_inserter(tiles));
    }
    return tiles;
}

}  // namespace sconce::baking
