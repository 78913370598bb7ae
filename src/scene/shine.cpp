#include "scene/shine.hpp"

#include <glm/common.hpp>

#include "assets/images/block_decode.hpp"
#include "core/pixel_format.hpp"

namespace sconce {
namespace {

constexpr float kLeastMeanShare = 0.01f;
constexpr int kSurveySide = 32;
using Survey = std::array<float, std::size_t{kSurveySide} * kSurveySide>;

// How much of a picture a surface shows. For the rest, the baked light serves. As in reflections.glsl.
float pictureShare(float roughness, float metallic) {
    return glm::clamp((glm::mix(0.55f, 0.9f, metallic) - roughness) / 0.2f, 0.0f, 1.0f);
}

Survey surveyOf(const std::uint8_t* texels, int width, int height, int channels, int channel) {
    Survey survey{};
    if (channel >= channels) return survey;
    for (std::size_t i = 0; i < survey.size(); ++i) {
        const std::size_t x = i % kSurveySide * width / kSurveySide, y = i / kSurveySide * height / kSurveySide;
        survey[i] = static_cast<float>(texels[(y * width + x) * channels + channel]) / 255;
    }
    return survey;
}

// A map's values on a coarse grid. One that holds floats is `unknown` all over.
Survey surveyOf(const Map& map, const std::vector<Texture>& textures, float unknown) {
    Survey even;
    even.fill(map ? unknown : 1);
    if (!map) return even;
    const Texture& texture = textures[map.texture];
    const PackedTexture& packed = texture.packed;
    if (packed.empty()) {
        const ByteImage& image = texture.image;
        return image.empty() ? even : surveyOf(&image.pixels[0].r, image.width, image.height, 4, map.channel);
    }
    const PixelFormat format = packed.format;
    if (format == PixelFormat::Rgba16F || format == PixelFormat::Rgb9E5) return even;

    int level = 0;
    while (level + 1 < static_cast<int>(packed.mips.size()) && mipExtent(packed.width, level) > kSurveySide) ++level;
    PackedTexture mip{.format = format,
                      .width = mipExtent(packed.width, level),
                      .height = mipExtent(packed.height, level),
                      .mips = {packed.mips[level]}};
    if (blockOf(format).side > 1) mip = decodeBlocks(mip);
    return surveyOf(mip.mips[0].data(), mip.width, mip.height, blockOf(mip.format).bytes, map.channel);
}

}  // namespace

bool mayMirror(const Material& material) {
    if (material.shading == Shading::Unlit) return false;
    if (material.shading != Shading::Pbr)
        return material.transmission > 0 || (material.reflectivity > 0 && material.shading != Shading::Gouraud);
    return material.map(MapSlot::Roughness) || pictureShare(material.roughness, material.metallic) > 0;
}

bool mirrors(const Material& material, const std::vector<Texture>& textures) {
    if (!mayMirror(material)) return false;
    if (material.shading != Shading::Pbr) return true;
    const Survey roughness = surveyOf(material.map(MapSlot::Roughness), textures, 0);
    const Survey metallic = surveyOf(material.map(MapSlot::Metallic), textures, 1);
    float shown = 0;
    for (std::size_t i = 0; i < roughness.size(); ++i)
        shown += pictureShare(material.roughness * roughness[i], material.metallic * metallic[i]);
    return shown > kLeastMeanShare * static_cast<float>(roughness.size());
}

}  // namespace sconce
