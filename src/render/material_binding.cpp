#include "render/material_binding.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "render/lighting.hpp"

namespace sconce::render {
namespace {

struct SlotNames {
    const char* macro;
    const char* sampler;
};

constexpr std::array<SlotNames, kMapSlotCount> kSlotNames{{{"COLOR_MAP", "uColorMap"},
                                                           {"EMISSION_MAP", "uEmissionMap"},
                                                           {"SPECULAR_MAP", "uSpecularMap"},
                                                           {"NORMAL_MAP", "uNormalMap"},
                                                           {"GLOSS_MAP", "uGlossMap"},
                                                           {"SHININESS_MAP", "uShininessMap"},
                                                           {"ROUGHNESS_MAP", "uRoughnessMap"},
                                                           {"METALLIC_MAP", "uMetallicMap"},
                                                           {"OCCLUSION_MAP", "uOcclusionMap"},
                                                           {"OPACITY_MAP", "uOpacityMap"}}};

bool hasHighlight(const Material& material) {
    return material.shading == Shading::Phong || material.shading == Shading::BlinnPhong;
}

// The cheapest model that gives the same picture.
Shading shadingIn(Mode mode, Detail detail, const Material& material, bool baked) {
    if (mode != Mode::Final && mode != Mode::Meter) return Shading::Lambert;
    if (material.shading == Shading::Unlit) return Shading::Unlit;
    if (mode == Mode::Meter) return Shading::Lambert;
    if (material.shading == Shading::Gouraud) return baked ? Shading::Lambert : Shading::Gouraud;
    const bool matte = hasHighlight(material) && material.specular * material.gloss == glm::vec3(0);
    return detail == Detail::Low || matte ? Shading::Lambert : material.shading;
}

// Outside the final picture, a blended surface is either there or not.
void maskInsteadOfBlending(Material& material, Mode mode) {
    if (material.alphaMode != AlphaMode::Blend || mode == Mode::Final) return;
    constexpr float kFaintest = 0.02f;
    material.alphaMode = AlphaMode::Mask;
    material.alphaCutoff = mode == Mode::DepthOnly ? 0.5f : kFaintest;
}

// The material without all that makes no difference in a mode.
Material reduced(const Material& original, const VertexTraits& traits, int page, Mode mode, const Context& context) {
    Material material = original;
    material.shading = shadingIn(mode, context.detail, original, page >= 0);
    const bool shaded = mode == Mode::Final || mode == Mode::Meter;
    const bool detailed = mode == Mode::Final && context.detail == Detail::High && original.shading != Shading::Unlit;
    const bool pbr = material.shading == Shading::Pbr;
    const bool cut = material.alphaMode != AlphaMode::Opaque;
    const bool perPixel = original.shading != Shading::Gouraud;
    if (!detailed || pbr || !perPixel) material.reflectivity = 0;

    const Scene& scene = context.world.scene();
    const auto keepIf = [&](MapSlot slot, bool shows) {
        Map& map = material.map(slot);
        if (!map) return;
        const Texture& texture = scene.textures[map.texture];
        if (!shows || (texture.image.empty() && texture.packed.empty())) map = {};
    };
    keepIf(MapSlot::Color, shaded || cut || mode == Mode::Albedo);
    keepIf(MapSlot::Opacity, cut);
    keepIf(MapSlot::Emission, shaded && material.emission != glm::vec3(0));
    keepIf(MapSlot::Normal,
           traits.tangents && ((detailed && perPixel) || (mode == Mode::Normal && context.detail == Detail::High)));
    for (const MapSlot slot : {MapSlot::Specular, MapSlot::Gloss, MapSlot::Shininess}) {
        keepIf(slot, hasHighlight(material));
    }
    keepIf(MapSlot::Roughness, pbr || hasHighlight(material));
    keepIf(MapSlot::Metallic, pbr && material.metallic != 0);
    keepIf(MapSlot::Occlusion, detailed && page < 0);  // A lightmap holds the occlusion already.
    return material;
}

std::string readOf(MapSlot slot, const Map& map, const char* sampler, const std::string& uv) {
    if (slot == MapSlot::Normal) return fmt::format("readNormalMap({}, {}, uGreenUp)", sampler, uv);
    if (holdsSrgb(slot)) return fmt::format("readMap({}, {})", sampler, uv);
    return fmt::format("readMap({}, {})[{}]", sampler, uv, map.channel);
}

gpu::Edge edgeOf(Wrap wrap) {
    return wrap == Wrap::Repeat ? gpu::Edge::Repeat : wrap == Wrap::Mirror ? gpu::Edge::Mirror : gpu::Edge::Clamp;
}

}  // namespace

MaterialBinding::MaterialBinding(const Material& material, const VertexTraits& traits, int page, const Frame& frame,
                                 const Context& context, MaterialTextures& textures)
    : material_(reduced(material, traits, page, frame.mode, context)) {
    Features features = featuresFor(frame.mode, context);
    addMaps(features, traits, context, textures);
    maskInsteadOfBlending(material_, frame.mode);

    const bool cut = material_.alphaMode != AlphaMode::Opaque;
    const bool depthOnly = frame.mode == Mode::DepthOnly;
    constexpr std::array<const char*, 6> kModels{"UNLIT", "GOURAUD", "LAMBERT", "PHONG", "BLINN_PHONG", "PBR"};
    features.add(kModels[static_cast<int>(material_.shading)])
        .add("REFLECTIVE", material_.reflectivity > 0)
        .add("MASKED", material_.alphaMode == AlphaMode::Mask)
        .add("BLENDED", material_.alphaMode == AlphaMode::Blend)
        .add("VERTEX_COLORS", traits.colors && (cut || !depthOnly))
        .add("DOUBLE_SIDED", material_.doubleSided && !depthOnly)
        .add("BAKED", page >= 0 && !depthOnly);
    if (isLit(frame.mode) && material_.shading != Shading::Unlit) frame.lighting.addFeatures(features, page);
    program_ = &context.shaders.program("mesh.vert", "mesh.frag", features);
}

// Each map becomes a macro that reads it. Maps that share a texel spell the same read, which the compiler does once.
void MaterialBinding::addMaps(Features& features, const VertexTraits& traits, const Context& context,
                              MaterialTextures& textures) {
    const auto uvsOf = [&](const Map& map) { return map.uvSet == 1 && traits.secondUvs ? "zw" : "xy"; };
    const Map* first = nullptr;
    for (int index = 0; index < kMapSlotCount; ++index) {
        const auto slot = static_cast<MapSlot>(index);
        const Map& map = material_.map(slot);
        if (!map) continue;
        if (first == nullptr) {
            first = &map;
            uvTransforms_.back() = map.transform;
            features.define("COMMON_UVS", uvsOf(map)).add("HIDE_TILING", material_.hideTiling);
        }
        uvTransforms_[index] = map.transform;
        const bool common = map.uvSet == first->uvSet && map.transform == first->transform;
        const std::string uv = common ? "vUv" : fmt::format("mapUv({}, vUvSets.{})", index, uvsOf(map));

        const BoundMap wanted{kSlotNames[index].sampler,
                              &textures.get(material_, slot),
                              {.edgeU = edgeOf(map.wrapU),
                               .edgeV = edgeOf(map.wrapV),
                               .nearest = map.nearest,
                               .anisotropy = context.anisotropy}};
        auto bound = std::find_if(maps_.begin(), maps_.end(), [&](const BoundMap& other) {
            return other.texture == wanted.texture && other.sampling == wanted.sampling;
        });
        if (bound == maps_.end()) bound = maps_.insert(bound, wanted);

        features.define(kSlotNames[index].macro, readOf(slot, map, bound->sampler, uv));
    }
}

void MaterialBinding::bind() const {
    const gpu::Program& program = *program_;
    const Material& material = material_;
    program.set("uColor", glm::vec4(material.color, material.opacity));
    program.set("uAlphaCutoff", material.alphaCutoff);
    program.set("uEmission", material.emission);
    program.set("uSpecular", glm::vec4(material.specular * material.gloss, material.shininess));
    program.set("uFinish",
                glm::vec4(material.metallic, material.roughness, material.reflectivity, material.occlusionStrength));
    program.set("uNormalScale", material.normalScale);
    program.set("uGreenUp", material.normalYDown ? -1.0f : 1.0f);
    if (!maps_.empty()) program.set("uUvTransforms", uvTransforms_);
    for (const BoundMap& map : maps_) program.set(map.sampler, *map.texture, map.sampling);
}

}  // namespace sconce::render
