#include "bake/compress/materials.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <map>

#define STB_IMAGE_RESIZE_STATIC
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#include <stb_image_resize.h>

#include "assets/images/mipmaps.hpp"
#include "bake/compress/blocks.hpp"
#include "sconce/error.hpp"

namespace sconce {
namespace {

// An image this small is most likely a palette, whose neighbouring texels have nothing in common.
constexpr std::size_t kLargestPalette = std::size_t{32} * 32;

enum class Content { Color, Normal, Data };

Content contentOf(MapSlot slot, const Map& map) {
    if (slot == MapSlot::Normal) return Content::Normal;
    // Alpha is linear even in an sRGB texture, so what is kept there can stay with a colour.
    return holdsSrgb(slot) || map.channel == 3 ? Content::Color : Content::Data;
}

/// Makes the channels that nothing reads as cheap as can be, so that a block's bits go to the others.
ByteImage withoutUnreadChannels(ByteImage image, const TextureUse& use) {
    const glm::bvec4 read = use.channels;
    const bool single = read.r + read.g + read.b == 1;  // Grey needs fewer bits than any colour.
    const int greySource = read.r ? 0 : read.g ? 1 : 2;
    // A texel is taken as one word, which is several times sooner than by its bytes.
    const auto wordOf = [](const BytePixel& texel) { return std::bit_cast<std::uint32_t>(texel); };
    const std::uint32_t kept = wordOf(BytePixel(read) * std::uint8_t{255});
    const std::uint32_t greyed = wordOf({single, single, single, 0}) & ~kept;
    const std::uint32_t opaque = wordOf({0, 0, 0, 255}) & ~kept;
    for (BytePixel& texel : image.pixels)
        texel = std::bit_cast<BytePixel>((wordOf(texel) & kept) | texel[greySource] * greyed | opaque);
    return image;
}

PixelFormat bcFormatFor(const ByteImage& image, const TextureUse& use) {
    if (use.channels.a && std::ranges::all_of(image.pixels, [](BytePixel texel) { return texel.a == 255; }))
        return PixelFormat::Bc1;
    return sconce::bcFormatFor(use);
}

/// WebGL takes BC textures only in whole blocks.
ByteImage stretchedToWholeBlocks(ByteImage image, const TextureUse& use) {
    if (image.width % 4 == 0 && image.height % 4 == 0) return image;
    ByteImage stretched((image.width + 3) / 4 * 4, (image.height + 3) / 4 * 4);
    const int flags = use.alphaIsOpacity ? 0 : STBIR_FLAG_ALPHA_PREMULTIPLIED;  // The flag turns weighting off.
    if (stbir_resize_uint8_generic(&image.pixels[0].r, image.width, image.height, 0, &stretched.pixels[0].r,
                                   stretched.width, stretched.height, 0, 4, 3, flags, STBIR_EDGE_CLAMP,
                                   STBIR_FILTER_CATMULLROM, use.srgb ? STBIR_COLORSPACE_SRGB : STBIR_COLORSPACE_LINEAR,
                                   nullptr) == 0) {
        throw Error("there is not enough memory to resize a texture");
    }
    return stretched;
}

}  // namespace

void separateTextureUses(Scene& scene) {
    std::vector<std::map<Content, int>> copies(scene.textures.size());
    const auto separate = [&](Map& map, Content content) {
        if (!map) return;
        std::map<Content, int>& byContent = copies[map.texture];
        const int unused = static_cast<int>(scene.textures.size());
        const int index = byContent.try_emplace(content, byContent.empty() ? map.texture : unused).first->second;
        if (index == unused) scene.textures.push_back(scene.textures[map.texture]);
        map.texture = index;
    };
    for (Material& material : scene.materials) {
        for (int slot = 0; slot < kMapSlotCount; ++slot)
            separate(material.maps[slot], contentOf(static_cast<MapSlot>(slot), material.maps[slot]));
        for (Shader::Sampler& sampler : material.shader.textures)
            separate(sampler.map, sampler.srgb ? Content::Color : Content::Data);
    }
}

TexturePacker::TexturePacker(Target target, bool hasty)
    : target_(target), hasty_(hasty), colorAstc_(AstcContent::SrgbColor, hasty), dataAstc_(AstcContent::Data, hasty) {}

PackedTexture TexturePacker::pack(const Texture& texture, const TextureUse& use) {
    assert(target_ != Target::Float);
    if (texture.image.empty()) throw Error(texture.name, "the texture has no pixels to compress");
    if (use.nearest || texture.image.pixels.size() <= kLargestPalette) return withMips(texture.image, use);

    ByteImage image = withoutUnreadChannels(texture.image, use);
    const PixelFormat format = target_ == Target::Mobile ? PixelFormat::Astc6x6 : bcFormatFor(image, use);
    if (target_ == Target::Desktop) image = stretchedToWholeBlocks(std::move(image), use);
    const auto encode = [&](const ByteImage& mip) {
        return target_ == Target::Mobile ? (use.srgb ? colorAstc_ : dataAstc_).encode(mip) : encodeBc(mip, format);
    };
    PackedTexture packed{format, use.srgb, image.width, image.height, {encode(image)}};
    for (const ByteImage& mip : smallerMips(image, use)) packed.mips.push_back(encode(mip));
    return packed;
}

}  // namespace sconce
