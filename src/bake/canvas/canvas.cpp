#include "bake/canvas/canvas.hpp"

#include <algorithm>
#include <cassert>

#include <oneapi/tbb/parallel_invoke.h>

#include "bake/canvas/sun_mask.hpp"

namespace sconce::baking {
namespace {

// The mean direction is 2/3 long under an even glow, and 1 long under a single lamp.
glm::vec4 encodeDirection(const glm::vec3& mean) {
    return {normalizeOr(mean, glm::vec3(0, 1, 0)) / 2.0f + 0.5f, std::clamp(3 * glm::length(mean) - 2, 0.0f, 1.0f)};
}

// From lists by mip to one list of each page.
void dealOut(std::vector<PageImages> mips, std::vector<HdrImage> LightMips::*list, std::vector<LightMips>& pages) {
    for (PageImages& mip : mips) {
        for (std::size_t page = 0; page < mip.size(); ++page) {
            if (!mip[page].empty()) (pages[page].*list).push_back(std::move(mip[page]));
        }
    }
}

bool isBlack(const HdrImage& image) {
    return std::ranges::all_of(image.pixels, [](const glm::vec3& texel) { return texel == glm::vec3(0); });
}

void addLight(const Atlas& atlas, const Canvas& canvas, std::span<const SeamPoint> seams, LightPages& pages) {
    PageImages all = canvas.light;
    for (std::size_t page = 0; page < canvas.sun.size(); ++page) {
        for (std::size_t i = 0; i < all[page].pixels.size(); ++i)
            all[page].pixels[i] += glm::vec4(glm::vec3(canvas.sun[page].pixels[i]), 0);
    }
    pages.unstitchedSeamError = seamError(seams, all);
    std::vector<PageImages> mips = stitchedMips(atlas, std::move(all), 0, seams, StitchScale::Logarithmic);
    pages.seamError = seamError(seams, mips[0]);
    dealOut(std::move(mips), &LightMips::light, pages.mips);
}

void addDirection(const Atlas& atlas, const Canvas& canvas, std::span<const SeamPoint> seams, LightPages& pages) {
    if (canvas.flow.empty()) return;
    dealOut(stitchedMips(atlas, canvas.flow, 1, seams, StitchScale::Linear), &LightMips::direction, pages.mips);
    for (LightMips& page : pages.mips) {
        for (HdrImage& mip : page.direction) std::ranges::transform(mip.pixels, mip.pixels.begin(), encodeDirection);
    }
}

void addSunMasks(const Atlas& atlas, const Canvas& canvas, std::span<const SeamPoint> seams, const Light& sun,
                 LightPages& pages) {
    PageImages shares;
    for (std::size_t page = 0; page < atlas.pages.size(); ++page)
        shares.push_back(shareInSight(atlas.pages[page], canvas.sight[page]));
    dealOut(stitchedMips(atlas, std::move(shares), 0, seams, StitchScale::Linear), &LightMips::sunEdges, pages.mips);
    for (std::size_t index = 0; index < atlas.pages.size(); ++index) {
        LightMips& page = pages.mips[index];
        encodeSunEdges(atlas.pages[index], canvas.sight[index], page.sunEdges);
        page.sunTint =
            sunTints(atlas.pages[index], canvas.sun[index], canvas.sight[index], sun.color * (sun.intensity / kPi));
    }
}

}  // namespace

Canvas paintCanvas(const Geometry& geometry, const Atlas& atlas, const TexelSet& set, std::span<const Incoming> light,
                   std::span<const Sunlit> sunlit, std::span<const Incoming> directed) {
    assert(light.size() == set.texels.size());
    // The sun on a translucent face is shared with its other side, which no cosine tells, so it stays in the light.
    const auto maskedAt = [&](Index texel) {
        if (sunlit.empty() || sunlit[texel].facing == 0) return Sunlit();
        const Face& face = geometry.faces[set.texels[texel].sites[0].point().face];
        return geometry.materialOf(face).translucency > 0 ? Sunlit() : sunlit[texel];
    };
    const auto lightAt = [&](Index texel) { return glm::max(light[texel].color - maskedAt(texel).light, 0.0f); };
    const auto sunAt = [&](Index texel) { return maskedAt(texel).light; };
    const auto sightAt = [&](Index texel) {
        const Sunlit masked = maskedAt(texel);
        return glm::vec3(masked.open, masked.facing, masked.penumbra);
    };
    const auto flowAt = [&](Index texel) {
        const float total = brightness(directed[texel].color);
        return total > 0 ? directed[texel].flow / total : glm::vec3(0);
    };
    const auto paint = [&](bool wanted, const std::function<glm::vec3(Index)>& valueOf) {
        return wanted ? paintPages(atlas, set, valueOf) : PageImages();
    };
    Canvas canvas;
    tbb::parallel_invoke([&] { canvas.light = paint(true, lightAt); },
                         [&] { canvas.sun = paint(!sunlit.empty(), sunAt); },
                         [&] { canvas.sight = paint(!sunlit.empty(), sightAt); },
                         [&] { canvas.flow = paint(!directed.empty(), flowAt); });
    for (HdrImage& image : canvas.flow) image = halve(image);
    return canvas;
}

LightPages finishPages(const Atlas& atlas, const Canvas& canvas, std::span<const SeamPoint> seams,
                       std::span<const Light> lights, int sun) {
    LightPages pages;
    for (const Page& page : atlas.pages) pages.mips.push_back({.charts = page.owners, .cell = page.grid.cell});
    const bool masks = !std::ranges::all_of(canvas.sun, isBlack);
    tbb::parallel_invoke([&] { addLight(atlas, canvas, seams, pages); },
                         [&] { addDirection(atlas, canvas, seams, pages); },
                         [&] {
                             if (masks) addSunMasks(atlas, canvas, seams, lights[sun], pages);
                         },
                         [&] {
                             if (masks)
                                 dealOut(stitchedMips(atlas, canvas.light, 0, seams, StitchScale::Logarithmic),
                                         &LightMips::sunless, pages.mips);
                         });
    for (std::size_t index = 0; index < pages.mips.size() && masks; ++index) {
        LightMips& page = pages.mips[index];
        page.sun = isBlack(canvas.sun[index]) ? -1 : sun;
        if (page.sun < 0) page.sunless = page.sunEdges = page.sunTint = {};
    }
    return pages;
}

PageImages stitchedImages(const Atlas& atlas, const TexelSet& set, std::span<const SeamPoint> seams,
                          std::span<const Incoming> light) {
    PageImages images = paintPages(atlas, set, [&](Index texel) { return glm::max(light[texel].color, 0.0f); });
    stitch(seams, 0, StitchScale::Logarithmic, images);
    return images;
}

}  // namespace sconce::baking
