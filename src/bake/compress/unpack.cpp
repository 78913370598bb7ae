#include "bake/compress/unpack.hpp"

#include <cstring>

#include <glm/packing.hpp>

#include "assets/images/block_decode.hpp"
#include "bake/compress/astc.hpp"
#include "bake/compress/blocks.hpp"

namespace sconce {
namespace {

glm::vec4 unpackTexel(PixelFormat format, const std::uint8_t* bytes, int count) {
    if (format == PixelFormat::Rgba16F) {
        std::array<std::uint32_t, 2> halves{};
        std::memcpy(halves.data(), bytes, sizeof halves);
        return {glm::unpackHalf2x16(halves[0]), glm::unpackHalf2x16(halves[1])};
    }
    glm::vec4 texel(0, 0, 0, 1);
    for (int channel = 0; channel < count; ++channel) texel[channel] = bytes[channel] / 255.0f;
    return texel;
}

}  // namespace

HdrImage unpackTexture(const PackedTexture& texture, int mip) {
    const int width = mipExtent(texture.width, mip);
    const int height = mipExtent(texture.height, mip);
    const Bytes& bytes = texture.mips.at(mip);
    if (texture.format == PixelFormat::Astc6x6) {
        return AstcCodec(texture.srgb ? AstcContent::SrgbColor : AstcContent::Data).decode(bytes, width, height);
    }
    const PixelBlock block = blockOf(texture.format);
    if (block.side > 1) return unpackTexture(decodeBlocks({texture.format, false, width, height, {bytes}}), 0);
    return generateImage(width, height, [&](int x, int y) {
        return unpackTexel(texture.format, &bytes[(static_cast<std::size_t>(y) * width + x) * block.bytes],
                           block.bytes);
    });
}

}  // namespace sconce
