#include "bake/compress/color_blocks.hpp"

#include <cstring>

#define STB_DXT_STATIC
#define STB_DXT_IMPLEMENTATION
#include <stb_dxt.h>

#include "bake/compress/blocks.hpp"

namespace sconce {

Bytes encodeBc(const ByteImage& image, PixelFormat format) {
    return encodeEachBlock<4>(image, format, [&](std::array<BytePixel, 16>& texels, std::uint8_t* out) {
        if (format == PixelFormat::Bc1 || format == PixelFormat::Bc3) {
            stb_compress_dxt_block(out, &texels[0].r, format == PixelFormat::Bc3 ? 1 : 0, STB_DXT_HIGHQUAL);
            return;
        }
        for (int channel = 0; channel < (format == PixelFormat::Bc5 ? 2 : 1); ++channel) {
            std::array<std::uint8_t, 16> values;
            for (int i = 0; i < 16; ++i) values[i] = texels[i][channel];
            stb_compress_bc4_block(out + 8 * channel, values.data());
        }
    });
}

}  // namespace sconce
