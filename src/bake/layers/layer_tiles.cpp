#include "bake/layers/layer_tiles.hpp"

#include <algorithm>
#include <cassert>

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
    PageTiler(const Page& page, int number, const Tiling& tiling, Image<float>& otherLight)
        : page_(page),
          number_(number),
          lastMip_(page.grid.mips - 1),
          tiling_(tiling),
          otherLight_(otherLight),
          corrected_(imageOf(tiling.corrected != nullptr ? tiling.corrected->tiles : tiles_)) {}

    // The texels of its chart around it count too, since filtering reads them.
    void addOtherLight(const glm::ivec2& texel, float brightness) {
        for (int i = 0; i < 9; ++i) {
            const glm::ivec2 near = (texel >> lastMip_) + glm::ivec2(i % 3 - 1, i / 3 - 1);
            if (otherLight_.contains(near.x, near.y) && brightness < otherLight_.at(near.x, near.y) &&
                page_.ownerOf(near << lastMip_) == page_.ownerOf(texel))
                otherLight_.at(near.x, near.y) = brightness;
        }
    }

    std::vector<LayerTile> cut(const LayerCanvas& canvas) {
        for (int mip = lastMip_; mip >= 0; --mip) {
            const std::vector<glm::ivec2>& places = canvas.areas().at(number_).tiles[mip];
            const LayerImage coarser = imageOf(tiles_);
            const std::vector<LayerTile> added = parallelJoin(places.size(), [&](std::size_t i) {
                std::vector<LayerTile> kept;
                cutTile({.page = number_, .mip = mip, .place = places[i]},
                        texelsUnder(canvas.image(number_, mip), places[i]), coarser, kept);
                return kept;
            });
            tiles_.insert(tiles_.end(), added.begin(), added.end());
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
    Image<float>& otherLight_;  // The least in each texel of the last mip, or `kUnseen` far from all surfaces.
    std::vector<LayerTile> tiles_;
    LayerImage corrected_;
};

}  // namespace

PatchRegion regionOf(const TexelSet& set, std::span<const Neighbors> neighbors, std::vector<Index> patches) {
    assert(std::ranges::is_sorted(patches));
    PatchRegion region{.patches = std::move(patches)};
    for (const Index patch : region.patches) {
        region.set.patches.emplace_back(set.patches[patch]).first = static_cast<Index>(region.set.texels.size());
        const std::span<const Texel> texels = set.texelsOf(set.patches[patch]);
        region.set.texels.insert(region.set.texels.end(), texels.begin(), texels.end());
    }
    for (const Index patch : region.patches) {
        Neighbors& kept = region.neighbors.emplace_back();
        for (const Index other : neighbors[patch]) {
            if (const Index place = placeIn(region.patches, other); place != kNone) kept.patches[kept.count++] = place;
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

LayerTiler::LayerTiler(const Transport& transport, std::span<const SeamPoint> seams)
    : transport_(transport), canvas_(transport.atlas, transport.set, seams) {
    for (const Page& page : transport.atlas.pages) {
        const int side = page.side >> (page.grid.mips - 1);
        otherLight_.emplace_back(side, side, kUnseen);
    }
}

std::vector<LayerTile> LayerTiler::tilesOf(const TexelLight& light, const Tiling& tiling) {
    assert(tiling.otherLight != nullptr && tiling.factor > 0);
    canvas_.add(light.region.set, light.texels, 1);
    if (tiling.corrected != nullptr) canvas_.add(tiling.corrected->region.set, tiling.corrected->texels, tiling.share);
    canvas_.finish();

    std::vector<LayerTile> tiles;
    for (const auto& entry : canvas_.areas()) {
        const Index number = entry.first;
        const Page& page = transport_.atlas.pages[number];
        PageTiler tiler(page, static_cast<int>(number), tiling, otherLight_[number]);
        for (const glm::ivec2& cell : entry.second.cells) {
            forEachTexelOf(page, cell, [&](int x, int y) {
                if (!canvas_.isBare(number, x, y)) return;
                tiler.addOtherLight({x, y}, (*tiling.otherLight)[transport_.solver.patchAt(page.address({x, y}))]);
            });
        }
        std::ranges::move(tiler.cut(canvas_), std::back_inserter(tiles));
        for (const glm::ivec2& place : entry.second.tiles.back())
            forEachInTile(otherLight_[number], place, [](float& least, int, int) { least = kUnseen; });
    }
    canvas_.wipe();
    return tiles;
}

}  // namespace sconce::baking
