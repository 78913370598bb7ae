#include "bake/targets.hpp"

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
    const std::vector<TextureUse> uses = textureUses(scene);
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
    TexturePacker packer(target, hasty);
    job.share(
        missing.size(),
        [&](std::size_t i) { packed[missing[i]] = packer.pack(scene.textures[missing[i]], uses[missing[i]]); },
        [&](std::size_t i, Archive& archive) { archive(packed[missing[i]]); });
    for (const std::size_t i : missing) job.memory().keep(keys[i], [&](Archive& archive) { archive(packed[i]); });
    return packed;
}

}  // namespace

TargetTextures packTarget(const Scene& scene, std::span<const LightMips> pages, Target target, Job& job) {
    TargetTextures textures{.target = target};
    BakeReport::Compression cost{.target = target};
    for (const LightMips& page : pages) {
        job.checkCancelled();
        PackedLight packed = packLight(page, target);
        cost.lightError += packed.error / static_cast<float>(pages.size());
        cost.lightBytes +=
            bytesOf(packed.lightmap.light) + bytesOf(packed.lightmap.chroma) + bytesOf(packed.lightmap.direction);
        textures.lightmaps.push_back(std::move(packed.lightmap));
    }
    job.checkCancelled();
    if (target != Target::Float) textures.materials = packMaterials(scene, target, job);
    for (const PackedTexture& texture : textures.materials) cost.materialBytes += bytesOf(texture);
    job.stage().bytes += cost.lightBytes + cost.materialBytes;
    job.report().compression.push_back(cost);
    return textures;
}

}  // namespace sconce::baking
