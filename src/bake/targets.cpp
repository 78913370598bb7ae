#include "bake/targets.hpp"

#include "bake/compress/materials.hpp"

namespace sconce::baking {
namespace {

std::uint64_t bytesOf(const PackedTexture& texture) {
    std::uint64_t bytes = 0;
    for (const Bytes& mip : texture.mips) bytes += mip.size();
    return bytes;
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
    if (target != Target::Float) textures.materials = packMaterialTextures(scene, target);
    for (const PackedTexture& texture : textures.materials) cost.materialBytes += bytesOf(texture);
    job.stage().bytes += cost.lightBytes + cost.materialBytes;
    job.report().compression.push_back(cost);
    return textures;
}

}  // namespace sconce::baking
