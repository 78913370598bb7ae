#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "formats/common/json_node.hpp"
#include "formats/gltf/gltf_extensions.hpp"
#include "formats/gltf/gltf_parts.hpp"

namespace sconce {
namespace {

float clampToUnit(double value) {
    return static_cast<float>(std::clamp(value, 0.0, 1.0));
}

Wrap wrapOf(int mode) {
    if (mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return Wrap::Clamp;
    return mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::Mirror : Wrap::Repeat;
}

void readTextureTransform(const JsonNode& node, Map& map) {
    glm::vec2 offset(0), scale(1);
    float rotation = 0;
    node["offset"].read({&offset.x, 2});
    node["scale"].read({&scale.x, 2});
    node["rotation"].read(rotation);
    if (node["texCoord"]) map.uvSet = node["texCoord"].integer(0);
    // Anticlockwise on the image, whose V runs down.
    const float cosine = std::cos(rotation), sine = std::sin(rotation);
    map.transform = {glm::vec2(cosine, -sine) * scale.x, glm::vec2(sine, cosine) * scale.y, offset};
}

// A mesh has two UV sets, which stand for the first two of the file's that the material uses. Set 0 keeps its place.
GltfMaterial withTwoUvSets(Material material) {
    std::vector<int> others;
    bool usesZero = false;
    for (const Map& map : material.maps) {
        usesZero |= map && map.uvSet == 0;
        if (map.uvSet != 0 && std::count(others.begin(), others.end(), map.uvSet) == 0) others.push_back(map.uvSet);
    }
    const int first = !usesZero && others.size() > 1 ? others[1] : 0, second = others.empty() ? 1 : others[0];
    for (Map& map : material.maps) map.uvSet = map && map.uvSet != first ? 1 : 0;
    return {std::move(material), {first, second}, others.size() > (usesZero ? 1U : 2U)};
}

// -1 if it has none. An extension's image comes before the plain one, where it can be read.
int imageOfTexture(const GltfFile& file, int index) {
    const tinygltf::Texture& texture = file->textures[index];
    const std::string where = file.where("textures", index);
    JsonDocument extensions(texture.extensions_json_string, where);
    const JsonNode webp = extensions.root()[kWebpExtension]["source"];
    if (webp && (file.decoders().webp.decode != nullptr || texture.source == -1)) return webp.integer(0);
    if (texture.source != -1) return texture.source;

    const auto refuse = [&](const char* kind, const char* command, const char* more) {
        throw Error(where, fmt::format("has only {} image, which Sconce does not read; convert the file with "
                                       "`npx @gltf-transform/cli {} \"{}\" plain.glb`{}",
                                       kind, command, file.name(), more));
    };
    if (extensions.root()["KHR_texture_basisu"])
        refuse("a Basis", "ktxdecompress", ", which needs KTX-Software 4.4 or later");
    if (extensions.root()["EXT_texture_avif"]) refuse("an AVIF", "png --formats avif", "");
    return -1;
}

Map mapOf(const GltfFile& file, int textureIndex, int uvSet, const JsonNode& extensions,
          const std::function<int(int)>& textureOf) {
    const tinygltf::Texture& texture = file.at(file->textures, textureIndex, "textures");
    const int image = imageOfTexture(file, textureIndex);
    if (image == -1) return {};
    Map map{.texture = textureOf(image), .uvSet = uvSet};
    if (texture.sampler != -1) {
        const tinygltf::Sampler& sampler = file.at(file->samplers, texture.sampler, "samplers");
        map.wrapU = wrapOf(sampler.wrapS);
        map.wrapV = wrapOf(sampler.wrapT);
        map.nearest = sampler.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST;
    }
    if (const JsonNode transform = extensions["KHR_texture_transform"]) readTextureTransform(transform, map);
    return map;
}

// tinygltf leaves an extension as JSON.
Map mapInExtension(const GltfFile& file, const JsonNode& info, const std::function<int(int)>& textureOf) {
    if (!info) return {};
    const int uvSet = info["texCoord"] ? info["texCoord"].integer(0) : 0;
    return mapOf(file, info["index"].integer(0), uvSet, info["extensions"], textureOf);
}

void readSpecularGlossiness(const GltfFile& file, const JsonNode& keys, const std::function<int(int)>& textureOf,
                            Material& material) {
    glm::vec4 diffuse(1), finish(1);
    keys["diffuseFactor"].read(diffuse);
    keys["specularFactor"].read({&finish.x, 3});
    keys["glossinessFactor"].read(finish.w);
    material.color = glm::clamp(diffuse, 0.0f, 1.0f);
    material.opacity = clampToUnit(diffuse.a);
    material.specular = glm::clamp(finish, 0.0f, 1.0f);
    material.gloss = clampToUnit(finish.w);
    material.map(MapSlot::Color) = mapInExtension(file, keys["diffuseTexture"], textureOf);
    material.map(MapSlot::Specular) = mapInExtension(file, keys["specularGlossinessTexture"], textureOf);
}

void readDiffuseTransmission(const GltfFile& file, const JsonNode& keys, const std::function<int(int)>& textureOf,
                             GltfMaterial& read) {
    Material& material = read.material;
    if (const JsonNode factor = keys["diffuseTransmissionFactor"]) material.translucency = clampToUnit(factor.number());
    if (material.translucency == 0) return;
    material.doubleSided = true;
    read.translucencyMap = mapInExtension(file, keys["diffuseTransmissionTexture"], textureOf);
    read.translucencyMap.channel = 3;
    glm::vec3 color(1);
    keys["diffuseTransmissionColorFactor"].read(color);
    read.translucentColorMap = mapInExtension(file, keys["diffuseTransmissionColorTexture"], textureOf);
    // The surface's own colour keeps its pattern.
    if (color != material.color || read.translucentColorMap.texture != material.map(MapSlot::Color).texture)
        material.translucentColor = glm::clamp(color, 0.0f, 1.0f);
}

}  // namespace

GltfMaterial readGltfMaterial(const GltfFile& file, int index, const std::function<int(int)>& textureOf) {
    Material material{.name = "default", .shading = Shading::Pbr, .metallic = 1};
    if (index == -1) return {material};
    const tinygltf::Material& source = file.at(file->materials, index, "materials");
    const tinygltf::PbrMetallicRoughness& pbr = source.pbrMetallicRoughness;
    const std::string where = file.where("materials", index);
    JsonDocument extensions(source.extensions_json_string, where);
    const auto readMap = [&](const auto& info, int channel = 0) {
        if (info.index == -1) return Map();
        JsonDocument own(info.extensions_json_string, where);
        Map map = mapOf(file, info.index, info.texCoord, own.root(), textureOf);
        map.channel = channel;
        return map;
    };

    material.name = source.name.empty() ? fmt::format("material {}", index) : source.name;
    for (int channel = 0; channel < 3; ++channel)
        material.color[channel] = clampToUnit(pbr.baseColorFactor.at(channel));
    material.opacity = clampToUnit(pbr.baseColorFactor.at(3));
    const bool unlit = static_cast<bool>(extensions.root()["KHR_materials_unlit"]);
    const JsonNode specularKeys = extensions.root()[kSpecularGlossinessExtension];
    const bool specular = specularKeys && !unlit;
    if (specular) {
        readSpecularGlossiness(file, specularKeys, textureOf, material);
    } else {
        material.map(MapSlot::Color) = readMap(pbr.baseColorTexture);
    }
    if (source.alphaMode == "MASK") material.alphaMode = AlphaMode::Mask;
    if (source.alphaMode == "BLEND") material.alphaMode = AlphaMode::Blend;
    material.alphaCutoff = static_cast<float>(std::clamp(source.alphaCutoff, 0.0, 2.0));  // All is cut above 1.
    material.doubleSided = source.doubleSided;

    if (unlit) {
        material.shading = Shading::Unlit;
    } else {
        float strength = 1;
        extensions.root()["KHR_materials_emissive_strength"]["emissiveStrength"].read(strength, kNotNegative);
        for (std::size_t channel = 0; channel < std::min<std::size_t>(source.emissiveFactor.size(), 3); ++channel) {
            material.emission[channel] =
                static_cast<float>(std::clamp(source.emissiveFactor[channel] * strength, 0.0, kNotNegative.most));
        }
        material.metallic = clampToUnit(pbr.metallicFactor);
        material.roughness = clampToUnit(pbr.roughnessFactor);
        material.normalScale = static_cast<float>(source.normalTexture.scale);
        material.occlusionStrength = clampToUnit(source.occlusionTexture.strength);
        material.map(MapSlot::Emission) = readMap(source.emissiveTexture);
        material.map(MapSlot::Normal) = readMap(source.normalTexture);
        material.map(MapSlot::Occlusion) = readMap(source.occlusionTexture);
        if (!specular) {
            material.map(MapSlot::Roughness) = readMap(pbr.metallicRoughnessTexture, 1);
            material.map(MapSlot::Metallic) = readMap(pbr.metallicRoughnessTexture, 2);
        }
        const JsonNode glass = extensions.root()["KHR_materials_transmission"];
        if (const JsonNode factor = glass["transmissionFactor"]) material.transmission = clampToUnit(factor.number());
        material.map(MapSlot::Transmission) = mapInExtension(file, glass["transmissionTexture"], textureOf);
    }
    GltfMaterial read = withTwoUvSets(std::move(material));
    read.isSpecularGlossiness = specular;
    if (!unlit) readDiffuseTransmission(file, extensions.root()["KHR_materials_diffuse_transmission"], textureOf, read);
    return read;
}

}  // namespace sconce
