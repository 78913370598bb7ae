#include "render/lightmaps/lightmap_pages.hpp"

#include "core/pixel_format.hpp"
#include "render/common/texture_upload.hpp"
#include "sconce/baked_light.hpp"

namespace sconce::render {
namespace {

// For a page with no mip that fits the GPU.
gpu::Texture uploadWhole(const world::LayerSum::Mip& mip, const gpu::Capabilities& gpu) {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(mip.image.pixels.data());
    PackedTexture halves{.format = PixelFormat::Rgba16F, .width = mip.image.width, .height = mip.image.height};
    halves.mips.emplace_back(bytes, bytes + byteCount(halves.format, halves.width, halves.height));
    return uploadFitted(halves, "a lightmap's layers", gpu);
}

}  // namespace

LightmapPages::LightmapPages(const Context& context) : context_(context), layerSum_(context.world) {
    const Scene& scene = context.world.scene;
    const gpu::Capabilities& gpu = context.device.capabilities();
    const auto upload = [&](const PackedTexture& texture) {
        return texture.empty() ? gpu::Texture() : uploadFitted(texture, "a lightmap", gpu);
    };
    pages_.push_back({.light = bakedLightOf(scene).lightPlane ? uploadFitted(bakedLightOf(scene).lightPlane->light, gpu)
                                                              : gpu::Texture()});
    for (int index = 0; index < std::ssize(context.world.baked().lightmaps); ++index) {
        const Lightmap page = context.world.takeLightmap(index);
        pages_.push_back({.light = upload(page.light),
                          .chroma = upload(page.chroma),
                          .curves = upload(page.curves),
                          .direction = context.detail == Detail::High ? upload(page.direction) : gpu::Texture()});
    }
    for (int page = LayerTile::kLightPlane; page < static_cast<int>(bakedLightOf(scene).lightmaps.size()); ++page) {
        const auto mips = layerSum_.mipsOf(page);
        if (mips.empty()) continue;
        Page& textures = pages_[page + 1];
        const auto first = static_cast<std::size_t>(firstMipThatFits(mips[0].image.width, mips[0].image.height, gpu));
        textures.firstLayerMip = first;
        textures.layers =
            first < mips.size()
                ? gpu::Texture::forHalves({mips[first].image.width, mips[first].image.height}, mips.size() - first)
                : uploadWhole(mips.back(), gpu);
    }
}

void LightmapPages::update() {
    if (!layerSum_.update()) return;
    for (int page = LayerTile::kLightPlane; page + 1 < static_cast<int>(pages_.size()); ++page) {
        Page& textures = pages_[page + 1];
        const auto mips = layerSum_.mipsOf(page);
        for (std::size_t i = textures.firstLayerMip; i < mips.size(); ++i) {
            const auto level = static_cast<int>(i - textures.firstLayerMip);
            for (const world::LayerSum::Rectangle& changed : mips[i].changed)
                textures.layers.writeRectangle(level, mips[i].image, changed.corner, changed.size);
        }
        if (!mips.empty() && textures.firstLayerMip >= mips.size() && !mips.back().changed.empty())
            textures.layers = uploadWhole(mips.back(), context_.device.capabilities());
    }
}

void LightmapPages::addFeatures(Features& features, int page) const {
    const Page& textures = pages_[page + 1];
    features.add("LIGHT_LAYERS", static_cast<bool>(textures.layers));
    if (page == LayerTile::kLightPlane) return;
    const Lightmap& lightmap = context_.world.baked().lightmaps[page];
    const LightEncoding encoding = lightmap.encoding;
    features.add("LIGHT_TINTED", encoding == LightEncoding::Tinted)
        .add("GREENNESS_IN_ALPHA", encoding == LightEncoding::Tinted && lightmap.hasGreennessInAlpha())
        .add("LIGHT_LOG_RGB", encoding == LightEncoding::LogRgb)
        .add("LIGHT_LOG_BRIGHTNESS", encoding == LightEncoding::LogBrightness)
        .add("LIGHT_CHROMA", static_cast<bool>(textures.chroma))
        .add("LIGHT_DIRECTION", static_cast<bool>(textures.direction));
}

void LightmapPages::bind(const gpu::Program& program, int page) const {
    if (page != LayerTile::kLightPlane) {
        const Lightmap& lightmap = context_.world.baked().lightmaps[page];
        program.set("uLightDecoding", glm::vec3(lightmap.scale, lightmap.range, lightmap.bias));
        program.set("uTintCenter", lightmap.tint.center);
        program.set("uTintDecoding", glm::vec4(lightmap.tint.range, lightmap.tint.bias));
    }
    // Never anisotropic: a long footprint would reach across the gutters between charts.
    const Page& textures = pages_[page + 1];
    const gpu::Sampling light{.blendMips = context_.detail == Detail::High};
    program.set("uLightmap", textures.light, light);
    program.set("uLightChroma", textures.chroma, {.blendMips = false});
    program.set("uLightCurves", textures.curves, {.nearest = true, .mips = false});
    program.set("uLightDirection", textures.direction, {.blendMips = false});
    program.set("uLightLayers", textures.layers, light);
}

}  // namespace sconce::render
