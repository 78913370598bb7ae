#include "core/containers.hpp"
#include "core/math.hpp"
#include "formats/gltf/glb_writer.hpp"
#include "formats/images/image_codec.hpp"
#include "formats/images/png_writer.hpp"
#include "formats/scene_file/scene_keys_writer.hpp"

namespace sconce {
namespace {

constexpr const char* kWebpType = "image/webp";

// glTF forbids the extension beside that for unlit materials.
bool takesTransmission(const Material& material) {
    return material.transmission > 0 && material.shading != Shading::Unlit;
}

Json samplerJson(const Map& map) {
    // OpenGL's numbers, as glTF uses them.
    constexpr std::array<int, 3> kWraps{10497, 33648, 33071};
    constexpr int kNearest = 9728, kLinear = 9729, kTrilinear = 9987;
    return {{"magFilter", map.nearest ? kNearest : kLinear},
            {"minFilter", kTrilinear},
            {"wrapS", kWraps[static_cast<int>(map.wrapU)]},
            {"wrapT", kWraps[static_cast<int>(map.wrapV)]}};
}

// The extension has no shear, which only `uv_matrix` can give.
Json textureTransformJson(const glm::mat3x2& transform) {
    const float rotation = std::atan2(-transform[0].y, transform[0].x);
    const glm::vec2 scale(glm::length(transform[0]),
                          glm::dot(transform[1], glm::vec2(std::sin(rotation), std::cos(rotation))));
    return {{"offset", listOf(transform[2])}, {"rotation", rotation}, {"scale", listOf(scale)}};
}

// The GGX roughness whose highlight is as wide as a Phong exponent's.
// Walter et al., "Microfacet Models for Refraction through Rough Surfaces", 2007.
float roughnessOf(const Material& material) {
    if (material.shading == Shading::Pbr) return material.roughness;
    const bool shines = material.shading == Shading::Phong || material.shading == Shading::BlinnPhong;
    if (shines && maxComponent(material.specular) > 0) return std::pow(2 / (material.shininess + 2), 0.25f);
    return material.transmission > 0 ? 0 : 1;  // Rough glass would be frosted.
}

}  // namespace

void markAsWebp(GlbBuilder& glb, Json& texture) {
    constexpr const char* kExtension = "EXT_texture_webp";
    const Json source = texture["source"];
    texture.erase("source");
    texture["extensions"][kExtension]["source"] = source;
    glb.require(kExtension);
}

ByteImage mergedMaps(const Scene& scene, const Map& first, const Map& second,
                     const std::function<BytePixel(BytePixel, BytePixel)>& merge) {
    const ByteImage white(1, 1, BytePixel(255));
    const ByteImage& a = first ? scene.textures[first.texture].image : white;
    const ByteImage& b = second ? scene.textures[second.texture].image : white;
    ByteImage merged(std::max(a.width, b.width), std::max(a.height, b.height));
    for (int y = 0; y < merged.height; ++y) {
        for (int x = 0; x < merged.width; ++x) {
            const auto sample = [&](const ByteImage& image) {
                return image.at(x * image.width / merged.width, y * image.height / merged.height);
            };
            merged.at(x, y) = merge(sample(a), sample(b));
        }
    }
    return merged;
}

int GlbWriter::useMaterial(int material) {
    return memoized(materials_, material, [&] {
        Json json = standardFields(scene_.materials[material]);
        if (layout_.withImages) addTextures(scene_.materials[material], json);
        addTranslucency(scene_.materials[material], json);
        if (layout_.withExtras) json["extras"]["sconce"] = numberedMaterialJson(scene_, material);
        return add("materials", std::move(json));
    });
}

Json GlbWriter::standardFields(const Material& material) {
    Json json{{"name", material.name}, {"doubleSided", material.doubleSided}};
    json["pbrMetallicRoughness"] = {
        {"baseColorFactor", listOf(glm::clamp(glm::vec4(material.color, material.opacity), 0.0f, 1.0f))},
        {"metallicFactor", material.shading == Shading::Pbr ? material.metallic : 0},
        {"roughnessFactor", roughnessOf(material)}};
    if (material.alphaMode == AlphaMode::Blend) json["alphaMode"] = "BLEND";
    if (material.alphaMode == AlphaMode::Mask)
        json.update({{"alphaMode", "MASK"}, {"alphaCutoff", material.alphaCutoff}});

    const float strength = maxComponent(material.emission);
    if (strength > 0) json["emissiveFactor"] = listOf(material.emission / std::max(strength, 1.0f));
    if (strength > 1) addExtension(json, "KHR_materials_emissive_strength", {{"emissiveStrength", strength}});
    if (material.shading == Shading::Unlit) addExtension(json, "KHR_materials_unlit", Json::object());
    if (takesTransmission(material))
        addExtension(json, kTransmissionExtension, {{"transmissionFactor", material.transmission}});
    return json;
}

void GlbWriter::addTranslucency(const Material& material, Json& json) {
    if (material.translucency == 0 || material.shading == Shading::Unlit) return;
    const glm::vec3 color = glm::clamp(material.translucentColor.value_or(material.color), 0.0f, 1.0f);
    Json keys{{"diffuseTransmissionFactor", material.translucency}, {"diffuseTransmissionColorFactor", listOf(color)}};
    const Json base = json.value("pbrMetallicRoughness", Json::object());
    if (!material.translucentColor && base.contains("baseColorTexture"))
        keys["diffuseTransmissionColorTexture"] = base.at("baseColorTexture");
    addExtension(json, kTranslucencyExtension, std::move(keys));
}

void GlbWriter::addTextures(const Material& material, Json& json) {
    for (const Map& map : material.maps) {
        if (map && layout_.withExtras) useImage(map.texture);
    }
    const auto infoOf = [&](const Map& map) { return textureInfo(map, useImage(map.texture)); };

    const Map &color = material.map(MapSlot::Color), &opacity = material.map(MapSlot::Opacity);
    if (opacity && material.alphaMode != AlphaMode::Opaque) {
        const auto withOpacity = [&](BytePixel pixel,
                                     BytePixel mask) {  // glTF has no map for it, only the colour's alpha.
            return BytePixel(pixel.r, pixel.g, pixel.b, pixel.a * mask[opacity.channel] / 255);
        };
        const Texture merged{material.name, mergedMaps(scene_, color, opacity, withOpacity)};
        json["pbrMetallicRoughness"]["baseColorTexture"] = textureInfo(color ? color : opacity, addImage(merged, {}));
    } else if (color) {
        json["pbrMetallicRoughness"]["baseColorTexture"] = infoOf(color);
    }
    if (const Map& emission = material.map(MapSlot::Emission)) json["emissiveTexture"] = infoOf(emission);

    // The rest are given only where they are already laid out as glTF has them.
    const Map &roughness = material.map(MapSlot::Roughness), &metallic = material.map(MapSlot::Metallic);
    if (roughness && roughness.texture == metallic.texture && roughness.channel == 1 && metallic.channel == 2) {
        json["pbrMetallicRoughness"]["metallicRoughnessTexture"] = infoOf(roughness);
    }
    if (const Map& normal = material.map(MapSlot::Normal); normal && !material.normalYDown) {
        (json["normalTexture"] = infoOf(normal))["scale"] = material.normalScale;
    }
    if (const Map& occlusion = material.map(MapSlot::Occlusion); occlusion && occlusion.channel == 0) {
        (json["occlusionTexture"] = infoOf(occlusion))["strength"] = material.occlusionStrength;
    }
    if (const Map& glass = material.map(MapSlot::Transmission);
        glass && glass.channel == 0 && takesTransmission(material)) {
        json["extensions"][kTransmissionExtension]["transmissionTexture"] = infoOf(glass);
    }
}

Json GlbWriter::textureInfo(const Map& map, int image) {
    Json texture{{"source", image}, {"sampler", addOnce("samplers", samplerJson(map))}};
    if (json()["images"][image]["mimeType"] == kWebpType) markAsWebp(*this, texture);
    Json info{{"index", addOnce("textures", texture)}};
    if (map.uvSet != 0) info["texCoord"] = layout_.secondUvs();
    if (map.transform != glm::mat3x2(1))
        addExtension(info, "KHR_texture_transform", textureTransformJson(map.transform));
    return info;
}

int GlbWriter::useImage(int texture) {
    return memoized(images_, texture, [&] {
        Json json;
        if (layout_.withExtras) json["extras"]["sconce"]["texture"] = texture;
        return addImage(scene_.textures[texture], std::move(json));
    });
}

int GlbWriter::addImage(const Texture& texture, Json json) {
    const char* type = !layout_.withExtras && isWebp(texture.file) ? kWebpType : gltfMimeType(texture.file);
    if (type == nullptr && texture.image.empty()) throw Error(texture.name, "the texture has no image to write");
    json["name"] = texture.name;
    json["mimeType"] = type != nullptr ? type : "image/png";
    json["bufferView"] = type != nullptr ? addBufferView(texture.file) : addBufferView(encodeSmallPng(texture.image));
    return add("images", std::move(json));
}

}  // namespace sconce
