#include "render/materials/gpu_material.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "assets/images/pixel_source.hpp"
#include "scene/contents.hpp"
#include "sconce/baked_light.hpp"

namespace sconce::render {
namespace {

bool hasHighlight(const Material& material) {
    return material.shading == Shading::Phong || material.shading == Shading::BlinnPhong;
}

// The cheapest model that gives the same picture.
Shading shadingIn(Mode mode, Detail detail, const Material& material, bool baked) {
    if (mode != Mode::Final && mode != Mode::Meter) return Shading::Lambert;
    if (material.shading == Shading::Unlit) return Shading::Unlit;
    if (mode == Mode::Meter) return Shading::Lambert;
    if (material.shading == Shading::Gouraud) return baked || isGlass(material) ? Shading::Lambert : Shading::Gouraud;
    const bool matte = hasHighlight(material) && material.specular * material.gloss == glm::vec3(0);
    return detail == Detail::Low || matte ? Shading::Lambert : material.shading;
}

bool passesLight(Mode mode) {
    return mode == Mode::Final || mode == Mode::Tint || mode == Mode::GlassShadow || mode == Mode::DepthOnly;
}

// In the views, a blended surface is either there or not.
void maskInsteadOfBlending(Material& material, Mode mode) {
    if (material.alphaMode != AlphaMode::Blend || passesLight(mode)) return;
    constexpr float kFaintest = 0.02f;
    material.alphaMode = AlphaMode::Mask;
    material.alphaCutoff = kFaintest;
}

// Only 16 samplers are certain, and every kind of light together takes the rest of them.
int mostMapsFor(const MaterialKey& key, const Scene& scene) {
    const BakedLight& baked = bakedLightOf(scene);
    if (key.source < 0) return key.source == kProbes && baked.lightPlane ? 7 : 8;
    return baked.lightmaps[key.source].sunMask.tint.empty() || baked.layers.empty() ? 5 : 4;
}

int mapCountOf(const Material& material) {
    const auto isUsed = [](const Map& map) { return map.texture >= 0; };
    return static_cast<int>(std::count_if(material.maps.begin(), material.maps.end(), isUsed) +
                            std::ssize(material.shader.textures));
}

bool isPlainGrey(const Material& material, const MaterialKey& key) {
    return material.color == glm::vec3(material.color.r) && !material.map(MapSlot::Color) && !key.colors &&
           !material.shader;
}

// The material without all that makes no difference in a mode.
Material reduced(const MaterialKey& key, Mode mode, const Context& context) {
    const Scene& scene = context.world.scene;
    const Material& original = scene.materials[key.material];
    Material material = original;
    material.shading = shadingIn(mode, context.detail, original, key.source != kRealTime);
    const bool shaded = mode == Mode::Final || mode == Mode::Meter;
    const bool detailed = mode == Mode::Final && context.detail == Detail::High && original.shading != Shading::Unlit;
    const bool pbr = material.shading == Shading::Pbr;
    const bool cut = material.alphaMode != AlphaMode::Opaque;
    const bool perPixel = original.shading != Shading::Gouraud;
    const bool glass = isGlass(original) && (passesLight(mode) || mode == Mode::Meter);
    if (!detailed || pbr || !perPixel) material.reflectivity = 0;
    if (!glass) material.transmission = 0;
    if (original.shading != Shading::Pbr) material.metallic = 0;

    const auto keepIf = [&](MapSlot slot, bool shows) {
        Map& map = material.map(slot);
        if (map && !(shows && hasPixels(scene.textures[map.texture]))) map = {};
    };
    keepIf(MapSlot::Color, shaded || cut || glass || mode == Mode::Albedo);
    keepIf(MapSlot::Opacity, cut);
    keepIf(MapSlot::Emission, shaded && material.emission != glm::vec3(0));
    keepIf(MapSlot::Normal,
           key.tangents && ((detailed && perPixel) || (mode == Mode::Normal && context.detail == Detail::High)));
    for (const MapSlot slot : {MapSlot::Specular, MapSlot::Gloss, MapSlot::Shininess}) {
        keepIf(slot, hasHighlight(material));
    }
    keepIf(MapSlot::Roughness, pbr || hasHighlight(material));
    keepIf(MapSlot::Metallic, (pbr || glass) && material.metallic != 0);
    keepIf(MapSlot::Transmission, glass);
    keepIf(MapSlot::Occlusion, detailed && key.source < 0);  // A lightmap holds the occlusion already.
    for (const MapSlot slot : {MapSlot::Roughness, MapSlot::Shininess, MapSlot::Gloss, MapSlot::Specular})
        keepIf(slot, mapCountOf(material) <= mostMapsFor(key, scene));
    return material;
}

// `centroidUv` is empty unless the map is to be read there.
std::string readOf(MapSlot slot, const Map& map, const char* sampler, const std::string& uv,
                   const std::string& centroidUv) {
    const std::string texel = centroidUv.empty() ? fmt::format("readMap({}, {})", sampler, uv)
                                                 : fmt::format("readAtCentroid({}, {}, {})", sampler, uv, centroidUv);
    if (slot != MapSlot::Normal) return holdsSrgb(slot) ? texel : fmt::format("{}[{}]", texel, map.channel);
    return centroidUv.empty() ? fmt::format("readNormalMap({}, {}, uGreenUp)", sampler, uv)
                              : fmt::format("normalFrom({})", texel);
}

// Leaving out the blend between mips halves the reads, and the step does not show in a surface's finish. Anisotropic
// filtering is defined only with the blend.
bool blendsMips(MapSlot slot, const Context& context) {
    if (context.anisotropy > 1) return true;
    if (context.detail == Detail::Low) return false;
    return slot == MapSlot::Color || slot == MapSlot::Emission || slot == MapSlot::Opacity || slot == MapSlot::Normal;
}

}  // namespace

Liveliness livelinessOf(const Material& material) {
    if (!material.shader) return {};
    const Snippet snippet = readSnippet(material.shader);
    const bool bends = !snippet.vertexSource.empty();
    return {bends ? material.shader.reach : 0, bends, bends || !isOpaque(material), snippet.readsTime};
}

bool castSameShadow(const Material& a, const Material& b) {
    if (a.shader != b.shader && (livelinessOf(a).shapesShadow || livelinessOf(b).shapesShadow)) return false;
    const auto sameMaps = [&](MapSlot one, MapSlot other) {
        return a.map(one) == b.map(one) && a.map(other) == b.map(other) && a.hideTiling == b.hideTiling;
    };
    // The sides tell a lamp's bulb from its reflector.
    if (a.alphaMode != b.alphaMode || isGlass(a) != isGlass(b) || a.doubleSided != b.doubleSided) return false;
    if (a.alphaMode == AlphaMode::Opaque && !isGlass(a)) return true;
    if (a.opacity != b.opacity || a.alphaCutoff != b.alphaCutoff || !sameMaps(MapSlot::Color, MapSlot::Opacity))
        return false;
    if (blends(a) && a.color != b.color) return false;
    return !isGlass(a) || (a.transmission == b.transmission && a.shading == b.shading && a.metallic == b.metallic &&
                           sameMaps(MapSlot::Transmission, MapSlot::Metallic));
}

GpuMaterial::GpuMaterial(const MaterialKey& key, Mode mode, const Context& context, GpuTextures& textures)
    : scene_(context.world.scene),
      material_(reduced(key, mode, context)),
      lit_(render::isLit(mode) && material_.shading != Shading::Unlit),
      readsVolume_(lit_ && key.source == kProbes && context.world.baked().probeGrid),
      gloss_(mode == Mode::Final && key.source != kRealTime
                 ? glossOf(material_, textures.thumbnail(material_.map(MapSlot::Roughness)),
                           textures.thumbnail(material_.map(MapSlot::Metallic)))
                 : Gloss()),
      tints_(mode == Mode::Final && material_.transmission > 0 && !isPlainGrey(material_, key)),
      full_(mapCountOf(material_) >= mostMapsFor(key, context.world.scene)),
      features_(featuresFor(mode, context)) {
    addMaps(key, context, textures);
    if (material_.shader && (mode != Mode::DepthOnly || livelinessOf(material_).shapesShadow))
        features_.insert(snippet_.emplace(material_.shader, context, textures).snippet(), fileOf(material_.shader));
    // What the final picture does without, as it does normal maps at low detail, need not stay in memory either.
    if (mode == Mode::Final)
        forEachMap(context.world.scene.materials[key.material], [&](const Map& map) { textures.release(map.texture); });
    maskInsteadOfBlending(material_, mode);

    const bool cut = material_.alphaMode != AlphaMode::Opaque;
    const bool glass = material_.transmission > 0;
    const bool depthOnly = mode == Mode::DepthOnly;
    constexpr std::array<const char*, 6> kModels{"UNLIT", "GOURAUD", "LAMBERT", "PHONG", "BLINN_PHONG", "PBR"};
    features_.add(kModels[static_cast<int>(material_.shading)])
        .add("REFLECTIVE", material_.reflectivity > 0)
        .add("GLASS", glass)
        .add("MASKED", material_.alphaMode == AlphaMode::Mask)
        .add("BLENDED", material_.alphaMode == AlphaMode::Blend)
        .add("VERTEX_COLORS", key.colors && (cut || glass || !depthOnly || snippet_))
        .add("DOUBLE_SIDED", (material_.doubleSided || glass) && !depthOnly)
        .add("BAKED", key.source >= 0 && !depthOnly);
    if (key.joints > 0) features_.define("JOINTS", key.joints);
    if (key.morphs > 0) features_.define("MORPHS", key.morphs);
}

// Each map becomes a macro that reads it. Maps that share a texel spell the same read, which the compiler does once.
void GpuMaterial::addMaps(const MaterialKey& key, const Context& context, GpuTextures& textures) {
    const auto uvsOf = [&](const Map& map) { return map.uvSet == 1 && key.secondUvs ? "zw" : "xy"; };
    const Map* first = nullptr;
    for (int index = 0; index < kMapSlotCount; ++index) {
        const auto slot = static_cast<MapSlot>(index);
        const Map& map = material_.map(slot);
        if (!map) continue;
        if (first == nullptr) {
            first = &map;
            uvTransforms_.back() = map.transform;
            features_.define("COMMON_UVS", uvsOf(map)).add("HIDE_TILING", material_.hideTiling);
        }
        uvTransforms_[index] = map.transform;
        const bool common = map.uvSet == first->uvSet && map.transform == first->transform;
        const std::string uv = common ? "vUv" : fmt::format("mapUv({}, vUvSets.{})", index, uvsOf(map));
        const std::string centroidUv =
            map.nearest && context.samples > 1 && !material_.hideTiling
                ? fmt::format("mapUv({}, AT_CENTROID(vCentroidUvSets.{}))", index, uvsOf(map))
                : "";

        const bool spansOnce = key.decal && map.transform == Map().transform;  // Or one edge would bleed into another.
        const BoundMap wanted{kSlotNames[index].sampler,
                              &textures.get(material_, slot),
                              {.edgeU = edgeOf(spansOnce ? Wrap::Clamp : map.wrapU),
                               .edgeV = edgeOf(spansOnce ? Wrap::Clamp : map.wrapV),
                               .nearest = map.nearest,
                               .blendMips = blendsMips(slot, context),
                               .anisotropy = context.anisotropy}};
        auto bound = std::find_if(maps_.begin(), maps_.end(), [&](const BoundMap& other) {
            return other.texture == wanted.texture && other.sampling == wanted.sampling;
        });
        if (bound == maps_.end()) bound = maps_.insert(bound, wanted);

        features_.define(kSlotNames[index].macro, readOf(slot, map, bound->sampler, uv, centroidUv));
    }
}

void GpuMaterial::bind(const gpu::Program& program, const world::Look* look) const {
    const Material& material = material_;
    const Tint tint = look != nullptr ? look->tint : Tint();
    const bool tintsLast = snippet_ && !snippet_->snippet().surfaceSource.empty();  // It may replace the colour.
    program.set("uColor", glm::vec4(tintsLast ? material.color : material.color * tint.color, material.opacity));
    if (tintsLast) program.set("uTint", tint.color);
    program.set("uAlphaCutoff", material.alphaCutoff);
    const glm::vec3 emission = material.emission * gainOfSwitch(material.emissionSwitch, scene_);
    program.set("uEmission", material.map(MapSlot::Emission) || tintsLast ? emission : emission + tint.glow);
    program.set("uGlow", tint.glow);
    program.set("uSpecular", glm::vec4(material.specular * material.gloss, material.shininess));
    program.set("uFinish",
                glm::vec4(material.metallic, material.roughness, material.reflectivity, material.occlusionStrength));
    program.set("uUsualRoughness", gloss_.roughness);
    program.set("uTransmission", material.transmission);
    program.set("uNormalScale", material.normalScale);
    program.set("uGreenUp", material.normalYDown ? -1.0f : 1.0f);
    if (!maps_.empty()) program.set("uUvTransforms", uvTransforms_);
    for (const BoundMap& map : maps_) program.set(map.sampler, *map.texture, map.sampling);
    if (snippet_) snippet_->bind(program, look);
}

}  // namespace sconce::render
