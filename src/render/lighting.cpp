#include "render/lighting.hpp"

#include <algorithm>

#include "core/color.hpp"
#include "core/math.hpp"
#include "render/emitter_lamps.hpp"
#include "render/material_textures.hpp"
#include "render/sky_cubes.hpp"

namespace sconce::render {
namespace {

// As in light_block.glsl, in the std140 layout.
struct LightBlock {
    glm::vec4 ambient{0};
    glm::vec4 skyColor{0};
    glm::vec4 towardsSun{0};
    glm::vec4 sunLight{0};
    SunShadowBlock sunShadows;
    std::array<glm::mat4, kMaxSpotShadows> spotMapFromRelative{};
};

bool isBrighter(const Light* a, const Light* b) {
    const float difference = brightness(a->color) * a->intensity - brightness(b->color) * b->intensity;
    return difference != 0 ? difference > 0 : a < b;
}

}  // namespace

Lighting::Lighting(const Context& context)
    : context_(context), sunShadows_(context.detail == Detail::High ? 2048 : 1024) {
    const auto upload = [&](const PackedTexture& texture) {
        return texture.empty() ? gpu::Texture() : uploadPacked(texture, "a lightmap", context.device.capabilities());
    };
    for (const Lightmap& page : context.world.scene().lightmaps) {
        pages_.push_back({upload(page.light), upload(page.chroma),
                          context.detail == Detail::High ? upload(page.direction) : gpu::Texture()});
    }
}

void Lighting::update(const Viewpoint& viewpoint, Passes& passes) {
    const SkyType skyType = context_.world.scene().sky.type;
    const bool anyUnbaked = passes.hasUnbakedSurfaces();
    if (!skyRadiance_ && (skyType == SkyType::Gradient || (skyType == SkyType::Image && anyUnbaked))) prepareSky();
    chooseLights(anyUnbaked);

    const World::Revisions& now = context_.world.revisions();
    const bool castersChanged = !shadowRevisions_ || shadowRevisions_->transforms != now.transforms ||
                                shadowRevisions_->materials != now.materials;
    shadowRevisions_ = now;
    if (castersChanged && anyUnbaked) emitterLamps_ = lampsForEmitters(context_.world.scene());
    if (sun_ != nullptr) {
        sunShadows_.update(sun_->direction, viewpoint, castersChanged || !onUnbaked_.sun, passes, *this);
    }
    spotShadows_.update(shadowedSpots_, castersChanged, passes, *this);

    listLamps(viewpoint.eye());
    writeBlock(viewpoint.eye());
}

void Lighting::prepareSky() {
    const SkyCubes cubes = filterSky(context_.world.scene().sky);
    skyRadiance_ = gpu::Texture(cubes.radiance);
    skyIrradiance_ = gpu::Texture(std::span(&cubes.irradiance, 1));
    skyHarmonics_ = cubes.harmonics;
    skyScale_ = cubes.scale;
}

void Lighting::chooseLights(bool anyUnbaked) {
    sun_ = nullptr;
    shadowedSpots_.clear();
    for (const Light& light : context_.world.scene().lights) {
        if (!anyUnbaked && light.mode != LightMode::Dynamic) continue;
        if (light.type == LightType::Spot) shadowedSpots_.push_back(&light);
        if (light.type == LightType::Directional && (sun_ == nullptr || isBrighter(&light, sun_))) sun_ = &light;
    }
    if (shadowedSpots_.size() > kMaxSpotShadows) {
        std::sort(shadowedSpots_.begin(), shadowedSpots_.end(), isBrighter);
        shadowedSpots_.resize(kMaxSpotShadows);
    }
}

void Lighting::listLamps(const glm::dvec3& eye) {
    allLamps_.reset(eye);
    dynamicLamps_.reset(eye);
    Kinds onUnbaked;
    Kinds onBaked;
    for (const Light& light : context_.world.scene().lights) {
        Lamps::Shadow shadow;
        if (const auto spot = std::find(shadowedSpots_.begin(), shadowedSpots_.end(), &light);
            spot != shadowedSpots_.end()) {
            shadow.layer = static_cast<int>(spot - shadowedSpots_.begin());
            shadow.texelWidth = spotShadows_.texelWidth(shadow.layer);
        }
        const auto addTo = [&](Lamps& lamps, Kinds& kinds) {
            (&light == sun_ ? kinds.sun : kinds.lamps) = true;
            kinds.spotShadows |= shadow.layer >= 0;
            if (&light != sun_) lamps.add(light, shadow);
        };
        addTo(allLamps_, onUnbaked);
        if (light.mode == LightMode::Dynamic) addTo(dynamicLamps_, onBaked);
    }
    for (const Light& light : emitterLamps_) allLamps_.add(light, {});
    onUnbaked.lamps |= !emitterLamps_.empty();
    if (onUnbaked != onUnbaked_ || onBaked != onBaked_) ++featureRevision_;
    onUnbaked_ = onUnbaked;
    onBaked_ = onBaked;
}

void Lighting::writeBlock(const glm::dvec3& eye) {
    const Scene& scene = context_.world.scene();
    const glm::vec3 skyColor =
        scene.sky.type == SkyType::Color ? scene.sky.color * scene.sky.intensity : glm::vec3(skyScale_);
    LightBlock block{.ambient = {scene.ambient, 0}, .skyColor = {skyColor, 0}, .sunShadows = sunShadows_.block()};
    if (sun_ != nullptr) {
        block.towardsSun = {-glm::normalize(sun_->direction), 0};
        block.sunLight = {sun_->color * sun_->intensity / kPi, 0};
    }
    for (int layer = 0; layer < static_cast<int>(shadowedSpots_.size()); ++layer) {
        block.spotMapFromRelative[layer] = spotShadows_.mapFromRelative(layer, eye);
    }
    block_.write(&block, sizeof block);
    block_.bindAsBlock(kLightBinding);
}

void Lighting::addFeatures(Features& features, int page) const {
    const Kinds& kinds = page >= 0 ? onBaked_ : onUnbaked_;
    features.add("SUN", kinds.sun).add("LAMPS", kinds.lamps).add("SPOT_SHADOWS", kinds.spotShadows);
    if (page < 0) {
        features.add("SKY_CUBES", static_cast<bool>(skyRadiance_));
        return;
    }
    const LightEncoding encoding = context_.world.scene().lightmaps[page].encoding;
    features.add("LIGHT_LOG_RGB", encoding == LightEncoding::LogRgb)
        .add("LIGHT_LOG_BRIGHTNESS", encoding == LightEncoding::LogBrightness)
        .add("LIGHT_CHROMA", static_cast<bool>(pages_[page].chroma))
        .add("LIGHT_DIRECTION", static_cast<bool>(pages_[page].direction));
}

void Lighting::addSkyHarmonics(Features& features) const {
    if (skyRadiance_) features.add("SKY_HARMONICS").constant("HARMONICS", skyHarmonics_);
}

void Lighting::bindTextures(const gpu::Program& program) const {
    constexpr gpu::Sampling kShadowSampling{.mips = false, .compare = true};
    if (const gpu::Texture* maps = sunShadows_.maps()) program.set("uSunShadows", *maps, kShadowSampling);
    if (const gpu::Texture* maps = spotShadows_.maps()) program.set("uSpotShadows", *maps, kShadowSampling);
    program.set("uSkyRadiance", skyRadiance_);
    program.set("uSkyIrradiance", skyIrradiance_, {.mips = false});
}

void Lighting::bindLightmap(const gpu::Program& program, int page) const {
    if (page < 0) return;
    const Lightmap& lightmap = context_.world.scene().lightmaps[page];
    program.set("uLightDecoding", glm::vec3(lightmap.scale, lightmap.range, lightmap.bias));
    // Never anisotropic: a long footprint would reach across the gutters between charts.
    program.set("uLightmap", pages_[page].light);
    program.set("uLightChroma", pages_[page].chroma);
    program.set("uLightDirection", pages_[page].direction);
}

}  // namespace sconce::render
