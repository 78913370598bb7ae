#include "formats/interchange/assembly/material_table.hpp"

#include "core/containers.hpp"
#include "core/math.hpp"
#include "formats/interchange/source/document.hpp"
#include "scene/reflections.hpp"

namespace sconce {
namespace {

// Not if the scene file has replaced it, or one of its images could not be read.
bool differsOnlyInFactors(const Material& a, const Material& b) {
    const auto sameUse = [](const Map& x, const Map& y) { return bool(x) == bool(y); };
    return a.name == b.name && a.shading == b.shading && a.alphaMode == b.alphaMode &&
           std::equal(a.maps.begin(), a.maps.end(), b.maps.begin(), sameUse);
}

auto factorsOf(const Material& material) {
    return std::tie(material.color, material.opacity, material.emission, material.metallic, material.roughness,
                    material.transmission, material.alphaCutoff);
}

// The lightmap takes `TEXCOORD_1`. Returns whether any map reads the material's second set, which follows that.
bool renumberUvs(Json& material, int firstUvs) {
    bool anySecond = false;
    forEachTextureInfo(material, [&](Json& info) {
        Json* transform = extensionOf(info, "KHR_texture_transform");
        const bool overridden = transform != nullptr && transform->contains("texCoord");
        const Json set = itemsOf(overridden ? *transform : info, "texCoord");
        if (overridden) transform->erase("texCoord");
        info.erase("texCoord");
        if (set.is_null() ? firstUvs == 0 : set == firstUvs) return;
        info["texCoord"] = 2;
        anySecond = true;
    });
    return anySecond;
}

}  // namespace

MaterialTable::Entry MaterialTable::use(int material, const SourceModel& model, int own) {
    const Entry entry = entryFor(material, model, own);
    if (const int light = scene_.materials[material].emissionSwitch; light >= 0)
        glb_.json()["materials"][entry.index]["extensions"][kLightExtension]["emissionSwitch"] = light;
    return entry;
}

MaterialTable::Entry MaterialTable::entryFor(int material, const SourceModel& model, int own) {
    const Material& drawn = scene_.materials[material];
    const auto read = model.materials.find(own);
    if (read != model.materials.end() && differsOnlyInFactors(read->second.material, drawn))
        return memoized(entries_, {material, &model, own}, [&] { return passOn(drawn, model, own); });
    if (own >= 0 && model.document.json().at("materials").at(own).value("name", "") == drawn.name)
        return memoized(entries_, {material, &model, own}, [&] { return replace(drawn, model, own); });
    return memoized(entries_, {material, nullptr, -1}, [&] { return write(drawn); });
}

// The author's material, as Sconce has converted it. It keeps its extras, and its place.
MaterialTable::Entry MaterialTable::replace(const Material& material, const SourceModel& model, int own) {
    const int place = merger_.addAssets(model).materials + own;
    const Entry entry = write(material);
    Json& all = glb_.json()["materials"];
    const auto [original, isFirst] = originals_.try_emplace(place, all[place]);
    if (original->second.contains("extras")) all[entry.index]["extras"] = original->second["extras"];
    if (!isFirst || entry.readsSecondUvs) return entry;
    all[place] = std::move(all.back());
    all.erase(all.size() - 1);
    return {place};
}

MaterialTable::Entry MaterialTable::passOn(const Material& material, const SourceModel& model, int own) {
    const auto& [read, firstUvs] = model.materials.at(own);
    const int place = merger_.addAssets(model).materials + own;
    const auto [original, isFirst] = originals_.try_emplace(place, glb_.json()["materials"][place]);
    Json json = original->second;
    const bool anySecond = renumberUvs(json, firstUvs);
    if (material.doubleSided != read.doubleSided) json["doubleSided"] = material.doubleSided;
    if (factorsOf(material) != factorsOf(read)) {
        json.erase("emissiveFactor");
        removeExtension(json, "KHR_materials_emissive_strength");
        Json factors = glb_.standardFields(material);
        factors.erase("name");
        json.merge_patch(factors);
    }
    // The lightmap holds the glow of frosted glass, and an engine that drew it as glass would dim that.
    const bool frosted = material.transmission == 0 && read.transmission > 0;
    if (frosted) removeExtension(json, kTransmissionExtension);
    if (frosted || material.translucency != read.translucency || material.translucentColor != read.translucentColor) {
        removeExtension(json, kTranslucencyExtension);
        glb_.addTranslucency(material, json);
    }
    // Primitives that Sconce does not draw may use it too, and they keep their UV sets as they were.
    if (!isFirst || anySecond || firstUvs != 0) return {glb_.add("materials", std::move(json)), anySecond};
    glb_.json()["materials"][place] = std::move(json);
    return {place};
}

// Highlights of the models that glTF lacks. Their maps are taken at their means.
Json MaterialTable::classicKeysOf(const Material& material) const {
    if (material.shading != Shading::Phong && material.shading != Shading::BlinnPhong)
        return {{"shading", "lambert"}, {"reflectivity", material.reflectivity}};
    const auto mean = [&](MapSlot slot) { return meanOfMap(material, slot, scene_.textures); };
    glm::vec3 specular = material.specular * material.gloss * mean(MapSlot::Specular) * mean(MapSlot::Gloss);
    if (material.map(MapSlot::Roughness)) specular *= 1.0f - mean(MapSlot::Roughness);
    return {{"shading", material.shading == Shading::Phong ? "phong" : "blinn-phong"},
            {"reflectivity", material.reflectivity},
            {"specular", listOf(specular)},
            {"shininess", material.shininess * mean(MapSlot::Shininess).x}};
}

MaterialTable::Entry MaterialTable::write(const Material& material) {
    Material plain = material;
    // glTF's unlit materials show no emission, and its colours cannot pass 1.
    if (plain.shading == Shading::Unlit && maxComponent(plain.emission) > 0) {
        if (!plain.map(MapSlot::Emission)) plain.map(MapSlot::Emission) = plain.map(MapSlot::Color);
        plain.emission += std::exchange(plain.color, glm::vec3(0));
        plain.shading = Shading::Lambert;
    }
    const bool classic = plain.shading != Shading::Pbr && plain.shading != Shading::Unlit && plain.transmission == 0;
    Json keys = classic ? classicKeysOf(plain) : Json();
    for (Map& map : plain.maps) {
        if (!map) continue;
        map.texture =
            memoized(textures_, map.texture, [&] { return addTo(palette_.textures, scene_.textures[map.texture]); });
    }
    rewriter_.rewrite(plain);
    const Entry entry{glb_.useMaterial(addTo(palette_.materials, plain)), readsSecondUvs(plain)};
    if (classic) glb_.addExtension(glb_.json()["materials"][entry.index], kLightExtension, std::move(keys));
    return entry;
}

}  // namespace sconce
