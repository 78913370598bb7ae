#include "bake/targets.hpp"

#include <algorithm>

#include "bake/compress/materials.hpp"
#include "bake/store/scene_fields.hpp"

namespace sconce::baking {
namespace {

std::uint64_t bytesOf(const PackedTexture& texture) {
    std::uint64_t bytes = 0;
    for (const Bytes& mip : texture.mips) bytes += mip.size();
    return bytes;
}

// Each texture is stored by itself, so that repainting one packs only that one again.
std::vector<PackedTexture> packMaterials(const Scene& scene, Target target, Job& job) {
    const std::vector<TextureUse> uses = textureUses(scene.materials, scene.textures.size());
    const bool hasty = target == Target::Mobile && job.options().quality == Quality::Draft;
    std::vector<Key> keys(uses.size());
    parallelFor(keys.size(),
                [&](std::size_t i) { keys[i] = job.key("texture", scene.textures[i].image, uses[i], target, hasty); });

    std::vector<PackedTexture> packed(uses.size());
    std::vector<std::size_t> missing;
    for (std::size_t i = 0; i < uses.size(); ++i) {
        if (uses[i].used() && !job.memory().recall(keys[i], [&](Archive& archive) { archive(packed[i]); }))
            missing.push_back(i);
    }
    if (!missing.empty()) job.stage().reused = false;
    TexturePacker packer(target, hasty);
    job.share(
        missing.size(),
        [&](std::size_t i) { packed[missing[i]] = packer.pack(scene.textures[missing[i]], uses[missing[i]]); },
        [&](std::size_t i, Archive& archive) { archive(packed[missing[i]]); });
    for (const std::size_t i : missing) job.memory().keep(keys[i], [&](Archive& archive) { archive(packed[i]); });
    return packed;
}

// The mean error is over all pages, and the banding is that of the worst.
std::vector<Lightmap> packPages(std::span<const LightMips> pages, BakeReport::Compression& cost, Job& job) {
    std::vector<Lightmap> lightmaps;
    for (const LightMips& page : pages) {
        job.checkCancelled();
        PackedLight packed = packLight(page, cost.target);
        cost.lightError += packed.error.mean / static_cast<float>(pages.size());
        cost.brightnessBanding = std::max(cost.brightnessBanding, packed.error.brightnessBanding);
        cost.colorBanding = std::max(cost.colorBanding, packed.error.colorBanding);
        lightmaps.push_back(std::move(packed.lightmap));
    }
    return lightmaps;
}

}  // namespace

std::vector<TargetTextures> packTargets(const Scene& scene, std::span<const LightMips> pages, const Key& lightKey,
                                        Job& job) {
    std::vector<TargetTextures> targets;
    for (const Target target : {Target::Desktop, Target::Mobile, Target::Float}) {
        if (std::ranges::count(job.options().targets, target) == 0) continue;
        std::vector<Lightmap>& lightmaps = targets.emplace_back(TargetTextures{.target = target}).lightmaps;
        BakeReport::Compression& cost = job.report().compression.emplace_back(BakeReport::Compression{target});
        job.remember(
            job.key("packed", lightKey, target), [&] { lightmaps = packPages(pages, cost, job); }, lightmaps,
            cost.lightError, cost.brightnessBanding, cost.colorBanding);
        for (const Lightmap& page : lightmaps)
            cost.lightBytes +=
                bytesOf(page.light) + bytesOf(page.chroma) + bytesOf(page.curves) + bytesOf(page.direction);
        job.stage().bytes += cost.lightBytes;
    }

    job.beginStage(Stage::Materials);
    job.stage().reused = true;
    for (std::size_t i = 0; i < targets.size(); ++i) {
        if (targets[i].target != Target::Float) targets[i].materials = packMaterials(scene, targets[i].target, job);
        std::uint64_t& bytes = job.report().compression[i].materialBytes;
        for (const PackedTexture& texture : targets[i].materials) bytes += bytesOf(texture);
        job.stage().bytes += bytes;
    }
    if (job.stage().bytes == 0) job.stage().reused = false;
    return targets;
}

}  // namespace sconce::baking
