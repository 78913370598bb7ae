// The runtime's own ASTC decoder, against astcenc's.

#include "assets/images/astc_decode.hpp"

#include <bit>
#include <random>

#include <gtest/gtest.h>

#include "assets/images/block_decode.hpp"
#include "bake/compress/astc.hpp"

namespace sconce::test {
namespace {

// astcenc gives what a GPU does: a half float, rounded down, which keeps the top 11 bits.
glm::vec4 asHalfFloats(const glm::ivec4& texel) {
    glm::vec4 halves;
    for (int i = 0; i < 4; ++i) {
        const int dropped = std::max(static_cast<int>(std::bit_width(static_cast<unsigned>(texel[i]))) - 11, 0);
        halves[i] = texel[i] == 0xFFFF ? 1 : static_cast<float>(texel[i] >> dropped << dropped) / 65536;
    }
    return halves;
}

TEST(AstcDecode, RandomBlocksGiveTheBitsThatAstcencDoes) {
    for (const bool srgb : {false, true}) {
        AstcCodec reference(srgb ? AstcContent::SrgbColor : AstcContent::Data);
        std::mt19937_64 random(srgb ? 1 : 2);
        int valid = 0;
        for (std::uint64_t trial = 0; trial < 40'000; ++trial) {
            constexpr std::uint64_t kModeBits = 0x7FF;
            const auto block = std::bit_cast<AstcCodec::Block>(
                std::array{(random() & ~kModeBits) | (trial & kModeBits), std::uint64_t{random()}});
            const AstcCodec::Texels expected = reference.decode(block.data());
            const astc::Texels texels = astc::decodeBlock(block.data(), srgb);
            if (std::isnan(expected[0].r)) {
                ASSERT_EQ(glm::ivec4(texels[0]), glm::ivec4(0xFFFF, 0, 0xFFFF, 0xFFFF)) << trial;
                continue;
            }
            ++valid;
            for (std::size_t i = 0; i < texels.size(); ++i) {
                // For a partition in an HDR mode, astcenc's magenta is a shade darker than the specification's.
                const bool isHdr = expected[i] == glm::vec4(1, 0, 1, 1) * (255 / 256.0f);
                ASSERT_EQ(asHalfFloats(texels[i]), isHdr ? glm::vec4(1, 0, 1, 1) : expected[i]) << trial;
            }
        }
        EXPECT_GT(valid, 2000);
    }
}

TEST(AstcDecode, APictureComesBackAsAstcencHasIt) {
    ByteImage image(20, 15, {90, 200, 7, 255});  // Its top is left plain, for blocks of one colour.
    for (int y = 6; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x)
            image.at(x, y) = BytePixel(12 * x, x > y ? 40 : 220, 16 * y, 255 - x * y / 2);
    }
    for (const bool srgb : {false, true}) {
        AstcCodec codec(srgb ? AstcContent::SrgbColor : AstcContent::Data);
        const Bytes blocks = codec.encode(image);
        const HdrImage expected = codec.decode(blocks, image.width, image.height);
        const PackedTexture decoded = decodeBlocks({PixelFormat::Astc6x6, srgb, image.width, image.height, {blocks}});
        ASSERT_EQ(decoded.mips.at(0).size(), 4 * expected.pixels.size());
        for (std::size_t i = 0; i < decoded.mips[0].size(); ++i) {
            // Half a code for the rounding to a byte, and an eighth for that to a half float.
            ASSERT_NEAR(decoded.mips[0][i], 255 * expected.pixels[i / 4][i % 4], 0.625f) << i;
        }
    }
}

}  // namespace
}  // namespace sconce::test
