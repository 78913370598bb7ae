#include "bake/targets.hpp"

#include <algorithm>

#include <oneapi/tbb/parallel_invoke.h>

#include "bake/assemble.hpp"
#include "bake/canvas/canvas.hpp"
#include "bake/compress/materials.hpp"
#include "bake/encode/portable.hpp"

namespace sconce::baking {

template <>
struct Fields<TexturePacker> {
    static void pass(Archive& archive, TexturePacker& packer) { archive(packer.target(), packer.hasty()); }
};

template <>
struct Fields<Texture> {  // Packing reads only its pixels.
    static void pass(Archive& archive, Texture& texture) { archive(texture.image); }
};

namespace {

PackedTarget packPages(const std::vector<LightMips>& pages, Target target, Workers& workers) {
    PackedTarget all{.textures = {target}};
    for (const LightMips& page : pages) {
        workers.checkCancelled();
        PackedLight packed = packLight(page, target);
        all.error.mean += packed.error.mean / static_cast<float>(pages.size());
        all.error.brightnessBanding = std::max(all.error.brightnessBanding, packed.error.brightnessBanding);
        all.error.colorBanding = std::max(all.error.colorBanding, packed.error.colorBanding);
        all.textures.lightmaps.push_back(std::move(packed.lightmap));
    }
    return all;
}

std::vector<PortablePage> packPortablePages(const std::vector<LightMips>& pages, bool hasLayers) {
    std::vector<PortablePage> packed(pages.size());
    parallelFor(2 * pages.size(), [&](std::size_t job) {
        const std::size_t page = job / 2;
        if (job % 2 == 0) {
            packed[page].light = packLightCodes(pages[page].light);
        } else {
            packed[page].direction = packDirectionCodes(pages[page].direction, pages[page].light[0], hasLayers);
        }
    });
    return packed;
}

}  // namespace

FinishedLight finishLight(AllLight light, std::span<const Target> wanted, bool keepsImages, Workers& workers) {
    std::vector<LightMips>& pages = light.pages.mips;
    FinishedLight finished{.figures = light.figures,
                           .unstitchedSeamError = light.pages.unstitchedSeamError,
                           .seamError = light.pages.seamError,
                           .findings = std::move(light.findings)};
    tbb::parallel_invoke([&] { finished.portablePages = packPortablePages(pages, !light.common.layers.empty()); },
                         [&] {
                             for (const Target target : std::set(wanted.begin(), wanted.end()))
                                 finished.targets.push_back(packPages(pages, target, workers));
                         });
    finished.common = std::move(light.common);
    if (!keepsImages) return finished;
    finished.images = std::move(light.pages.usual);
    for (std::size_t i = finished.images.size(); i < pages.size(); ++i)
        finished.images.push_back(std::move(pages[i].light[0]));
    return finished;
}

void packMaterials(const Scene& scene, Quality quality, std::span<PackedTarget> targets, Cache& cache,
                   Workers& workers) {
    const std::vector<TextureUse> uses = textureUses(scene.materials, scene.textures.size());
    std::vector<std::size_t> used;
    for (std::size_t i = 0; i < uses.size(); ++i) {
        if (uses[i].used()) used.push_back(i);
    }
    for (PackedTarget& each : targets) {
        const Target target = each.textures.target;
        if (target == Target::Float) continue;
        TexturePacker packer(target, target == Target::Mobile && quality == Quality::Draft);
        const auto argumentsOf = [&](std::size_t i) {
            return std::tie(packer, scene.textures[used[i]], uses[used[i]]);
        };
        std::vector<PackedTexture> packed = cache.callEach<&TexturePacker::pack>(used.size(), argumentsOf, workers);
        each.textures.materials.resize(uses.size());
        for (std::size_t i = 0; i < used.size(); ++i) each.textures.materials[used[i]] = std::move(packed[i]);
    }
}

BakedLevel levelFrom(Scene scene, FinishedLight light, BakeReport report) {
    BakedLevel level{std::move(scene),  std::move(light.images), {},
                     std::move(report), std::move(light.common), std::move(light.portablePages)};
    for (PackedTarget& target : light.targets) level.targets.push_back(std::move(target.textures));
    return level;
}

Scene previewOf(const Geometry& geometry, const Atlas& atlas, const TexelSet& set, std::span<const Incoming> light) {
    Scene scene = *geometry.scene;
    replaceWithUnwrapped(scene, geometry, atlas);
    const auto baked = std::make_shared<BakedLight>();
    scene.baked = baked;
    // Their layers come later, and until then they shine in real time.
    for (Light& lamp : scene.lights) {
        if (lamp.mode == LightMode::Switchable && isLamp(lamp)) lamp.mode = LightMode::Dynamic;
    }
    const Canvas canvas = paintCanvas(geometry, atlas, set, light, {}, {});
    for (const LightMips& page : finishPages(atlas, canvas, {}, {}, -1).mips) {
        baked->lightmaps.push_back(packLight(page, Target::Float).lightmap);
    }
    return scene;
}

}  // namespace sconce::baking
