#include "render/lightmap_pages.hpp"

#include "core/block_decode.hpp"
#include "render/material_textures.hpp"

namespace sconce::render {

LightmapPages::LightmapPages(const Context& context) : context_(context), layerSum_(context.world) {
    const Scene& scene = context.world.scene();
    const auto upload = [&](const PackedTexture& texture) {
        if (texture.empty()) return gpu::Texture();
        // A software driver would decode a block for every texel that it reads, and a page is small.
        const gpu::Capabilities& gpu = context.device.capabilities();
        return uploadPacked(gpu.software && isBc(texture.format) ? decodeBlocks(texture) : texture, "a lightmap", gpu);
    };
    pages_.push_back({.light = scene.lightPlane ? gpu::Texture(scene.lightPlane->light) : gpu::Texture()});
    for (const Lightmap& page : scene.lightmaps) {
        pages_.push_back({.light = upload(page.light),
                          .chroma = upload(page.chroma),
                          .direction = context.detail == Detail::High ? upload(page.direction) : gpu::Texture()});
    }
    for (int page = LayerTile::kLightPlane; page < static_cast<int>(scene.lightmaps.size()); ++page) {
        const auto mips = layerSum_.mipsOf(page);
        if (mips.empty()) continue;
        pages_[page + 1].layers = gpu::Texture::forHalves({mips[0].image.width, mips[0].image.height}, mips.size());
    }
}

void LightmapPages::update() {
    if (!layerSum_.update()) return;
    for (int page = LayerTile::kLightPlane; page + 1 < static_cast<int>(pages_.size()); ++page) {
        int level = 0;
        for (const world::LayerSum::Mip& mip : layerSum_.mipsOf(page)) {
            for (const world::LayerSum::Rectangle& changed : mip.changed)
                pages_[page + 1].layers.writeRectangle(level, mip.image, changed.corner, changed.size);
            ++level;
        }
    }
}

void LightmapPages::addFeatures(Features& features, int page) const {
    const Page& textures = pages_[page + 1];
    features.add("LIGHT_LAYERS", static_cast<bool>(textures.layers));
    if (page == LayerTile::kLightPlane) return;
    const LightEncoding encoding = context_.world.scene().lightmaps[page].encoding;
    features.add("LIGHT_LOG_RGB", encoding == LightEncoding::LogRgb)
        .add("LIGHT_LOG_BRIGHTNESS", encoding == LightEncoding::LogBrightness)
        .add("LIGHT_CHROMA", static_cast<bool>(textures.chroma))
        .add("LIGHT_DIRECTION", static_cast<bool>(textures.direction));
}

void LightmapPages::bind(const gpu::Program& program, int page) const {
    if (page != LayerTile::kLightPlane) {
        const Lightmap& lightmap = context_.world.scene().lightmaps[page];
        program.set("uLightDecoding", glm::vec3(lightmap.scale, lightmap.range, lightmap.bias));
    }
    // Never anisotropic: a long footprint would reach across the gutters between charts.
    const Page& textures = pages_[page + 1];
    const gpu::Sampling light{.blendMips = context_.detail == Detail::High && !context_.device.capabilities().software};
    program.set("uLightmap", textures.light, light);
    program.set("uLightChroma", textures.chroma, {.blendMips = false});
    program.set("uLightDirection", textures.direction, {.blendMips = false});
    program.set("uLightLayers", textures.layers, light);
}

}  // namespace sconce::render
