#include "assets/images/transcode.hpp"

#include <algorithm>

#include "assets/images/block_decode.hpp"
#include "assets/images/etc.hpp"
#include "assets/images/sun_mask.hpp"
#include "core/pixel_format.hpp"

namespace sconce {
namespace {

// As a shader would read it.
ByteImage decodedMip(const PackedTexture& texture, int mip) {
    ByteImage image(mipExtent(texture.width, mip), mipExtent(texture.height, mip), {0, 0, 0, 255});
    const PackedTexture plain =
        decodeBlocks({texture.format, texture.srgb, image.width, image.height, {texture.mips[mip]}});
    const int channels = blockOf(plain.format).bytes;
    const std::uint8_t* next = plain.mips[0].data();
    for (BytePixel& pixel : image.pixels) {
        for (int k = 0; k < channels; ++k) pixel[k] = *next++;
    }
    return image;
}

// EAC keeps its channels apart, where ETC2 mostly varies their brightness, so it takes whatever has no blue.
PixelFormat etcFormatFor(const ByteImage& image, bool srgb, Held held) {
    if (held != Held::Colors) return held == Held::OneCode ? PixelFormat::EacR11 : PixelFormat::EacRg11;
    const auto varies = [&](int channel, int unread) {
        return std::any_of(image.pixels.begin(), image.pixels.end(),
                           [&](const BytePixel& pixel) { return pixel[channel] != unread; });
    };
    if (varies(3, 255)) return PixelFormat::Etc2Rgba;
    if (srgb || varies(2, 0)) return PixelFormat::Etc2Rgb;
    return varies(1, 0) ? PixelFormat::EacRg11 : PixelFormat::EacR11;
}

}  // namespace

PackedTexture transcodeToEtc(const PackedTexture& texture, Held held) {
    PackedTexture etc{.srgb = texture.srgb, .width = texture.width, .height = texture.height};
    for (int mip = 0; mip < static_cast<int>(texture.mips.size()); ++mip) {
        ByteImage image = decodedMip(texture, mip);
        if (mip == 0) etc.format = etcFormatFor(image, texture.srgb, held);
        if (held == Held::TwoCodes && hasSecondInAlpha(texture)) {
            for (BytePixel& pixel : image.pixels) pixel.g = pixel.a;
        }
        etc.mips.push_back(encodeEtc(image, etc.format));
    }
    return etc;
}

}  // namespace sconce
