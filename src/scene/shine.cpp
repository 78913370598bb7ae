#include "scene/shine.hpp"

#include <glm/common.hpp>

#include "core/block_decode.hpp"
#include "core/pixel_format.hpp"

namespace sconce {
namespace {

constexpr int kSurveySide = 32;
using Survey = std::array<float, std::size_t{kSurveySide} * kSurveySide>;

// Past this roughness the baked light serves as the reflection. As in reflections.glsl.
bool isSmoothEnough(float roughness, float metallic) {
    return roughness < glm::mix(0.55f, 0.9f, metallic);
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

// A map's values on a coarse grid. One in a format that only a GPU decodes is `unknown` all over.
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
    if (format == PixelFormat::Astc6x6 || format == PixelFormat::Rgba16F || format == PixelFormat::Rgb9E5) return even;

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
    if (material.shading == Shading::Unlit || material.shading == Shading::Gouraud) return false;
    if (material.shading != Shading::Pbr) return material.reflectivity > 0;
    return material.map(MapSlot::Roughness) || isSmoothEnough(material.roughness, material.metallic);
}

bool mirrors(const Material& material, const std::vector<Texture>& textures) {
    if (!mayMirror(material)) return false;
    if (material.shading != Shading::Pbr) return true;
    const Survey roughness = surveyOf(material.map(MapSlot::Roughness), textures, 0);
    const Survey metallic = surveyOf(material.map(MapSlot::Metallic), textures, 1);
    std::size_t smooth = 0;
    for (std::size_t i = 0; i < roughness.size(); ++i)
        smooth += isSmoothEnough(material.roughness * roughness[i], material.metallic * metallic[i]) ? 1 : 0;
    return smooth > roughness.size() / 100;
}

}  // namespace sconce
