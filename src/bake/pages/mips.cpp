#include "bake/pages/mips.hpp"

#include <algorithm>
#include <utility>

#include "bake/pages/pages.hpp"

namespace sconce::baking {
namespace {

// The mean direction is 2/3 long under an even glow, and 1 long under a single lamp.
glm::vec4 encodeDirection(const glm::vec3& mean) {
    return {normalizeOr(mean, glm::vec3(0, 1, 0)) / 2.0f + 0.5f, std::clamp(3 * glm::length(mean) - 2, 0.0f, 1.0f)};
}

}  // namespace

std::vector<PageImages> stitchedMips(const Atlas& atlas, PageImages images, int first, std::span<const SeamPoint> seams,
                                     StitchScale scale) {
    std::vector<PageImages> levels;
    for (int mip = first; !std::ranges::all_of(images, &HdrImage::empty); ++mip) {
        PageImages next(images.size());
        for (std::size_t page = 0; page < images.size(); ++page) {
            if (mip + 1 < atlas.pages[page].grid.mips) next[page] = halve(images[page]);
        }
        levels.push_back(std::exchange(images, std::move(next)));
    }
    parallelFor(levels.size(), [&](std::size_t i) { stitch(seams, first + static_cast<int>(i), scale, levels[i]); });
    return levels;
}

LightPages makeLightPages(const Atlas& atlas, const TexelSet& set, std::span<const SeamPoint> seams,
                          std::span<const Incoming> light, std::span<const Incoming> usual) {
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
    for (PageImages& level : stitchedMips(atlas, std::move(images), 1, seams, StitchScale::Linear)) {
        for (std::size_t page = 0; page < pages.size(); ++page) {
            for (glm::vec4& pixel : level[page].pixels) pixel = encodeDirection(pixel);
            if (!level[page].empty()) pages[page].direction.push_back(std::move(level[page]));
        }
    }
}

}  // namespace sconce::baking
