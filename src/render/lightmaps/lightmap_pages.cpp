#include "render/lightmaps/lightmap_pages.hpp"

#include "assets/images/sun_mask.hpp"
#include "core/containers.hpp"
#include "core/math.hpp"
#include "render/common/texture_upload.hpp"
#include "sconce/baked_light.hpp"

namespace sconce::render {

LightmapPages::LightmapPages(const Context& context) : context_(context), weights_(context.world) {
    const gpu::Capabilities& gpu = context.device.capabilities();
    const std::optional<LightPlane>& plane = context.world.baked().lightPlane;
    const glm::ivec2 planeSize = plane ? glm::ivec2(plane->light.width, plane->light.height) : glm::ivec2(0);
    pages_.push_back({.light = plane ? uploadFitted(plane->light, gpu) : gpu::Texture(),
                      .layers = LayerPool(context.world, {LayerTile::kLightPlane, planeSize}, gpu.maxTextureSide)});
    for (int index = 0; index < std::ssize(context.world.baked().lightmaps); ++index) {
        const Lightmap page = context.world.takeLightmap(index);
        const bool hasDirection = context.detail == Detail::High && !page.direction.empty();
        const LayerPool::Page shape{
            index, {page.light.width, page.light.height}, countOf(page.light.mips), hasDirection};
        const Light sun = page.sunMask.sun >= 0 ? context.world.scene.lights[page.sunMask.sun] : Light();
        pages_.push_back({.sunLight = sun.color * (sun.intensity / kPi),
                          .towardsSun = -normalizeOr(sun.direction, {0, -1, 0}),
                          .layers = LayerPool(context.world, shape, gpu.maxTextureSide)});
        upload(page, pages_.back());
    }
}

void LightmapPages::upload(const Lightmap& lightmap, Page& page) const {
    const auto fitted = [&](const PackedTexture& texture) {
        return texture.empty() ? gpu::Texture() : uploadFitted(texture, "a lightmap", context_.device.capabilities());
    };
    page.light = fitted(lightmap.light);
    page.chroma = fitted(lightmap.chroma);
    page.curves = fitted(lightmap.curves);
    if (context_.detail == Detail::High) page.direction = fitted(lightmap.direction);
    page.sunEdges = fitted(lightmap.sunMask.edges);
    page.sunTint = fitted(lightmap.sunMask.tint);
}

void LightmapPages::update() {
    for (const int page : context_.world.changes.lightmaps.catchUp(seen_))
        upload(context_.world.takeLightmap(page), pages_[page + 1]);
    const std::vector<std::size_t> changed = weights_.update();
    for (Page& page : pages_) page.layers.update(weights_, changed);
}

void LightmapPages::addFeatures(Features& features, int page) const {
    const Page& textures = pages_[page + 1];
    textures.layers.addFeatures(features);
    if (page == LayerTile::kLightPlane) return;
    const Lightmap& lightmap = context_.world.baked().lightmaps[page];
    const LightEncoding encoding = lightmap.encoding;
    features.add("LIGHT_TINTED", encoding == LightEncoding::Tinted)
        .add("GREENNESS_IN_ALPHA", encoding == LightEncoding::Tinted && lightmap.hasGreennessInAlpha())
        .add("LIGHT_LOG_RGB", encoding == LightEncoding::LogRgb)
        .add("LIGHT_LOG_BRIGHTNESS", encoding == LightEncoding::LogBrightness)
        .add("LIGHT_CHROMA", static_cast<bool>(textures.chroma))
        .add("LIGHT_DIRECTION", static_cast<bool>(textures.direction));
    if (!textures.sunEdges) return;
    features.add("SUN_MASK")
        .add("SUN_WIDTH_IN_ALPHA", hasSecondInAlpha(lightmap.sunMask.edges))
        .add("SUN_TINT", static_cast<bool>(textures.sunTint));
}

void LightmapPages::bind(const gpu::Program& program, int page) const {
    if (page != LayerTile::kLightPlane) {
        const Lightmap& lightmap = context_.world.baked().lightmaps[page];
        program.set("uLightDecoding", glm::vec3(lightmap.scale, lightmap.range, lightmap.bias));
        program.set("uHighestToe", lightmap.scale);
        program.set("uTintCenter", lightmap.tint.center);
        program.set("uTintDecoding", glm::vec4(lightmap.tint.range, lightmap.tint.bias));
    }
    // Never anisotropic: a long footprint would reach across the gutters between charts.
    const Page& textures = pages_[page + 1];
    program.set("uLightmap", textures.light, {.blendMips = context_.detail == Detail::High});
    program.set("uLightChroma", textures.chroma, {.blendMips = false});
    program.set("uLightCurves", textures.curves, {.nearest = true, .mips = false});
    program.set("uLightDirection", textures.direction, {.blendMips = false});
    if (textures.sunEdges) {
        program.set("uSunEdges", textures.sunEdges, {.blendMips = context_.detail == Detail::High});
        program.set("uSunTint", textures.sunTint, {.blendMips = false});
        program.set("uMaskedSun", textures.sunLight);
        program.set("uTowardsMaskedSun", textures.towardsSun);
    }
    textures.layers.bind(program);
}

}  // namespace sconce::render
