#include "bake/pages/pages.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace sconce::baking {
namespace {

enum class State : std::uint8_t { Empty, Covered, Queued, Known };

// Spreads known texels outwards a ring at a time, each new one the mean of those beside it on its chart.
class Dilation {
public:
    Dilation(const Page& page, const std::vector<bool>& painted, HdrImage& image, Image<State>& states)
        : page_(page), painted_(painted), image_(image), states_(states) {}

    void spread(int rings) {
        std::vector<glm::ivec2> ring;
        for (int y = 0; y < page_.owners.height; ++y) {
            for (int x = 0; x < page_.owners.width; ++x) {
                const Index owner = page_.owners.at(x, y);
                if (owner != kNone && painted_[owner]) addBesideKnown(glm::ivec2(x, y) * page_.grid.cell, ring);
            }
        }
        for (int i = 0; i < rings && !ring.empty(); ++i) {
            for (const glm::ivec2& texel : ring) average(texel);
            for (const glm::ivec2& texel : ring) state(texel) = State::Known;
            if (i + 1 < rings) ring = ringAround(ring);
        }
    }

private:
    State& state(const glm::ivec2& texel) { return states_.at(texel.x, texel.y); }

    template <class Visitor>
    void forEachBeside(const glm::ivec2& texel, const Visitor& visit) const {
        const Index owner = page_.ownerOf(texel);
        for (int i = 0; i < 9 && owner != kNone; ++i) {
            const glm::ivec2 other = texel + glm::ivec2(i % 3 - 1, i / 3 - 1);
            // The odd ones share an edge with it. Corners count for less, so that a shadow keeps its line.
            if (image_.contains(other.x, other.y) && page_.ownerOf(other) == owner)
                visit(other, i % 2 == 1 ? 1.0f : 0.1f);
        }
    }

    void addBesideKnown(const glm::ivec2& cell, std::vector<glm::ivec2>& ring) {
        const glm::ivec2 end = glm::min(cell + page_.grid.cell, page_.side);
        for (int y = cell.y; y < end.y; ++y) {
            for (int x = cell.x; x < end.x; ++x) {
                if (states_.at(x, y) == State::Known) continue;
                bool touches = false;
                forEachBeside(
                    {x, y}, [&](const glm::ivec2& other, float) { touches = touches || state(other) == State::Known; });
                if (touches) ring.emplace_back(x, y);
            }
        }
    }

    void average(const glm::ivec2& texel) {
        glm::vec4 sum(0);
        forEachBeside(texel, [&](const glm::ivec2& other, float weight) {
            if (state(other) == State::Known) sum += glm::vec4(glm::vec3(image_.at(other.x, other.y)), 1) * weight;
        });
        glm::vec4& pixel = image_.at(texel.x, texel.y);
        pixel = glm::vec4(glm::vec3(sum) / sum.w, pixel.a);
    }

    std::vector<glm::ivec2> ringAround(const std::vector<glm::ivec2>& ring) {
        std::vector<glm::ivec2> next;
        for (const glm::ivec2& texel : ring) {
            forEachBeside(texel, [&](const glm::ivec2& other, float) {
                if (state(other) >= State::Queued) return;
                state(other) = State::Queued;
                next.push_back(other);
            });
        }
        return next;
    }

    const Page& page_;
    const std::vector<bool>& painted_;
    HdrImage& image_;
    Image<State>& states_;
};

// The next mip. Gutters count only where there is nothing else, and the grid keeps each 2x2 to one chart.
HdrImage halve(const HdrImage& image) {
    constexpr float kGutterShare = 1e-3f;
    HdrImage half(image.width / 2, image.height / 2);
    parallelFor(half.height, [&](std::size_t row) {
        const int y = static_cast<int>(row);
        for (int x = 0; x < half.width; ++x) {
            glm::vec4 sum(0);
            for (int i = 0; i < 4; ++i) {
                const glm::vec4& pixel = image.at(2 * x + i % 2, 2 * y + i / 2);
                sum += glm::vec4(glm::vec3(pixel), 1) * (pixel.a + kGutterShare);
            }
            half.at(x, y) = glm::vec4(glm::vec3(sum) / sum.w, sum.w > 1 ? 1 : 0);
        }
    });
    return half;
}

// The mean direction is 2/3 long under an even glow, and 1 long under a single lamp.
glm::vec4 encodeDirection(const glm::vec3& mean) {
    return {normalizeOr(mean, glm::vec3(0, 1, 0)) / 2.0f + 0.5f, std::clamp(3 * glm::length(mean) - 2, 0.0f, 1.0f)};
}

}  // namespace

PageImages paintPages(const Atlas& atlas, const TexelSet& set, const std::function<glm::vec3(Index texel)>& valueOf) {
    std::vector<HdrImage> images;
    std::vector<Image<State>> states;
    for (const Page& page : atlas.pages) {
        images.emplace_back(page.side, page.side);
        states.emplace_back(page.side, page.side, State::Empty);
    }
    parallelFor(set.patches.size(), [&](std::size_t index) {
        const Patch& patch = set.patches[index];
        const Index page = atlas.charts[patch.chart].page;
        for (Index i = patch.first; i < patch.first + patch.count; ++i) {
            const Index pixel = set.texels[i].address - atlas.pages[page].firstAddress;
            images[page].pixels[pixel] = glm::vec4(valueOf(i), 1);
            states[page].pixels[pixel] = set.texels[i].burial == Burial::Covered ? State::Covered : State::Known;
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
        Dilation dilation(atlas.pages[page], painted, images[page], states[page]);
        dilation.spread(static_cast<int>(std::ceil(atlas.pages[page].grid.reach())));
        // What is covered further in than filtering reaches keeps its own light.
        std::ranges::replace(states[page].pixels, State::Covered, State::Known);
        dilation.spread(atlas.pages[page].side);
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

LightPages makeLightPages(const Atlas& atlas, const TexelSet& set, std::span<const SeamPoint> seams,
                          std::span<const Incoming> light, std::span<const Incoming> usual) {
    assert(light.size() == set.texels.size() && (usual.empty() || usual.size() == light.size()));
    PageImages images = paintPages(atlas, set, [&](Index texel) { return light[texel].color; });
    LightPages pages{.unstitchedSeamError = seamError(seams, images)};
    std::vector<PageImages> mips = stitchedMips(atlas, std::move(images), 0, seams, StitchScale::Logarithmic);
    pages.seamError = seamError(seams, mips[0]);

    for (const Page& page : atlas.pages) pages.mips.push_back({.charts = page.owners, .cell = page.grid.cell});
    for (PageImages& mip : mips) {
        for (std::size_t page = 0; page < mip.size(); ++page) {
            if (!mip[page].empty()) pages.mips[page].light.push_back(std::move(mip[page]));
        }
    }
    if (usual.empty()) return pages;
    pages.usual = paintPages(atlas, set, [&](Index texel) { return glm::max(usual[texel].color, 0.0f); });
    stitch(seams, 0, StitchScale::Logarithmic, pages.usual);
    return pages;
}

void addDirectionMips(const Atlas& atlas, const TexelSet& set, std::span<const SeamPoint> seams,
                      std::span<const Incoming> light, std::vector<LightMips>& pages) {
    PageImages images = paintPages(atlas, set, [&](Index texel) {
        const float total = brightness(light[texel].color);
        return total > 0 ? light[texel].flow / total : glm::vec3(0);
    });
    for (HdrImage& image : images) image = halve(image);
    for (PageImages& mip : stitchedMips(atlas, std::move(images), 1, seams, StitchScale::Linear)) {
        for (std::size_t page = 0; page < pages.size(); ++page) {
            for (glm::vec4& pixel : mip[page].pixels) pixel = encodeDirection(pixel);
            if (!mip[page].empty()) pages[page].direction.push_back(std::move(mip[page]));
        }
    }
}

void dropUndrawnPages(const Atlas& atlas, LightPages& pages, std::vector<LightLayer>& layers) {
    const auto drawn = static_cast<int>(atlas.drawnPages());
    pages.mips.resize(drawn);
    if (!pages.usual.empty()) pages.usual.resize(drawn);
    for (LightLayer& layer : layers)
        std::erase_if(layer.tiles, [&](const LayerTile& tile) { return tile.page >= drawn; });
}

}  // namespace sconce::baking
