#include "scene/reflections.hpp"

#include <glm/common.hpp>

#include "assets/images/block_decode.hpp"
#include "core/color.hpp"
#include "core/pixel_format.hpp"

namespace sconce {
namespace {

constexpr int kThumbnailSide = 32;

// How much a surface shows of a cubemap. For the rest, the baked light serves. As in reflections.glsl.
float reflectionWeight(float roughness, float metallic) {
    constexpr float kRoughest = 0.55f, kRoughestMetal = 0.9f, kFade = 0.2f;
    return glm::clamp((glm::mix(kRoughest, kRoughestMetal, metallic) - roughness) / kFade, 0.0f, 1.0f);
}

// Its shader may then make any part of it a mirror.
bool setsOwnFinish(const Material& material) {
    const std::string& source = material.shader.source;
    return source.find(".roughness") != std::string::npos || source.find(".metallic") != std::string::npos;
}

// The channels that the texels lack are 0.
ByteImage sampledOnGrid(const std::uint8_t* texels, std::size_t width, std::size_t height, int channels) {
    ByteImage grid(kThumbnailSide, kThumbnailSide);
    for (std::size_t i = 0; i < grid.pixels.size(); ++i) {
        const std::size_t x = i % kThumbnailSide * width / kThumbnailSide;
        const std::size_t y = i / kThumbnailSide * height / kThumbnailSide;
        for (int c = 0; c < channels; ++c) grid.pixels[i][c] = texels[(y * width + x) * channels + c];
    }
    return grid;
}

}  // namespace

ByteImage thumbnailOf(const Texture& texture) {
    const PackedTexture& packed = texture.packed;
    const ByteImage& image = texture.image;
    if (packed.empty() && image.empty()) return {};
    if (packed.empty()) return sampledOnGrid(&image.pixels[0].r, image.width, image.height, 4);
    if (packed.format == PixelFormat::Rgba16F || packed.format == PixelFormat::Rgb9E5) return {};

    int mip = 0;
    while (mip + 1 < std::ssize(packed.mips) && mipExtent(packed.width, mip) > kThumbnailSide) ++mip;
    PackedTexture small{.format = packed.format,
                        .width = mipExtent(packed.width, mip),
                        .height = mipExtent(packed.height, mip),
                        .mips = {packed.mips[mip]}};
    if (blockOf(small.format).side > 1) small = decodeBlocks(small);
    return sampledOnGrid(small.mips[0].data(), small.width, small.height, blockOf(small.format).bytes);
}

glm::vec3 meanOfMap(const Material& material, MapSlot slot, const std::vector<Texture>& textures) {
    const Map& map = material.map(slot);
    const ByteImage thumbnail = map ? thumbnailOf(textures[map.texture]) : ByteImage();
    if (thumbnail.empty()) return glm::vec3(1);
    glm::vec3 sum(0);
    for (const BytePixel& pixel : thumbnail.pixels) {
        for (int i = 0; i < 3; ++i)
            sum[i] += holdsSrgb(slot) ? linearFromSrgb(pixel[i]) : static_cast<float>(pixel[map.channel]) / 255;
    }
    return sum / static_cast<float>(thumbnail.pixels.size());
}

bool mayMirror(const Material& material) {
    if (material.shading == Shading::Unlit) return false;
    if (material.shading != Shading::Pbr)
        return material.transmission > 0 || (material.reflectivity > 0 && material.shading != Shading::Gouraud);
    return material.map(MapSlot::Roughness) || setsOwnFinish(material) ||
           reflectionWeight(material.roughness, material.metallic) > 0;
}

Gloss glossOf(const Material& material, const ByteImage& roughnessThumbnail, const ByteImage& metallicThumbnail) {
    if (!mayMirror(material)) return {};
    if (material.shading != Shading::Pbr || setsOwnFinish(material)) return {.share = 1};
    constexpr float kPolished = 0.2f;
    constexpr int kTexels = kThumbnailSide * kThumbnailSide;
    Gloss gloss;
    for (int i = 0; i < kTexels; ++i) {
        const auto read = [&](MapSlot slot, const ByteImage& thumbnail, float unknown) {
            const Map& map = material.map(slot);
            return !map ? 1 : thumbnail.empty() ? unknown : static_cast<float>(thumbnail.pixels[i][map.channel]) / 255;
        };
        const float roughness = material.roughness * read(MapSlot::Roughness, roughnessThumbnail, 0);
        const float metallic = material.metallic * read(MapSlot::Metallic, metallicThumbnail, 1);
        const float share = reflectionWeight(roughness, metallic) / kTexels;
        gloss.share += share;
        gloss.roughness += share * roughness;
        if (roughness < kPolished) gloss.polishedMetal += metallic / kTexels;
    }
    if (gloss.share > 0) gloss.roughness /= gloss.share;
    return gloss;
}

bool mirrors(const Material& material, const std::vector<Texture>& textures) {
    const auto thumbnail = [&](const Map& map) { return map ? thumbnailOf(textures[map.texture]) : ByteImage(); };
    return mayMirror(material) &&
           glossOf(material, thumbnail(material.map(MapSlot::Roughness)), thumbnail(material.map(MapSlot::Metallic)))
               .mirrors();
}

}  // namespace sconce
