#include "bake/targets.hpp"

#include <algorithm>

#include "bake/assemble.hpp"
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

}  // namespace

std::vector<PackedTarget> packLightmaps(const Keyed<const std::vector<LightMips>&>& pages,
                                        std::span<const Target> wanted, Cache& cache, Workers& workers) {
    std::vector<PackedTarget> targets;
    for (const Target target : std::set(wanted.begin(), wanted.end()))
        targets.push_back(cache.call<packPages>(pages, target, workers).value);
    return targets;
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

BakedLevel levelFrom(Scene scene, AllLight light, std::vector<PackedTarget> targets, BakeReport report) {
    BakedLevel level{std::move(scene), std::move(light.pages.usual), {}, std::move(report), std::move(light.common)};
    for (PackedTarget& target : targets) level.targets.push_back(std::move(target.textures));
    if (level.light.empty()) {
        for (LightMips& page : light.pages.mips) level.light.push_back(std::move(page.light[0]));
    }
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
    for (const LightMips& page : makeLightPages(atlas, set, {}, light).mips) {
        baked->lightmaps.push_back(packLight(page, Target::Float).lightmap);
    }
    return scene;
}

}  // namespace sconce::baking
