#include <gtest/gtest.h>

#include "assets/images/block_decode.hpp"
#include "bake/compress/blocks.hpp"
#include "core/math.hpp"
#include "core/random.hpp"

namespace sconce {
namespace {

Bytes bc4RoundTrip(const Bytes& values, int weightedCount = 16) {
    Bc4Texels texels;
    std::copy(values.begin(), values.end(), texels.values.begin());
    std::fill_n(texels.weights.begin(), weightedCount, 1.0f);
    Bytes block(8);
    encodeBc4Block(texels, block.data());
    return decodeBlocks({PixelFormat::Bc4, false, 4, 4, {block}}).mips[0];
}

}  // namespace

TEST(Bc4, SmoothBlocksAreExact) {
    for (const int low : {0, 100, 248}) {
        Bytes values(16);
        for (int i = 0; i < 16; ++i) values[i] = low + i / 2;
        EXPECT_EQ(bc4RoundTrip(values), values);
    }
}

TEST(Bc4, BlackCostsTheOtherTexelsNoPrecision) {
    const Bytes values{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 200, 202, 204, 206, 208, 210};
    EXPECT_EQ(bc4RoundTrip(values), values);
}

TEST(Bc4, TexelsWithoutWeightCostTheOthersNothing) {
    const Bytes decoded = bc4RoundTrip({90, 91, 92, 93, 94, 95, 96, 97, 3, 250, 3, 250, 3, 250, 3, 250}, 8);
    for (int i = 0; i < 8; ++i) EXPECT_EQ(decoded[i], 90 + i);
}

TEST(Bc4, BeatsEndpointsAtTheExtremesAndKeepsZero) {
    float searched = 0;
    float plain = 0;
    for (int block = 0; block < 200; ++block) {
        Bytes values(16);
        ByteImage image(4, 4);
        for (int i = 0; i < 16; ++i) image.pixels[i].r = values[i] = hash(block, i) % (20 + block);
        const Bytes ours = bc4RoundTrip(values);
        const Bytes stb = decodeBlocks({PixelFormat::Bc4, false, 4, 4, {encodeBc(image, PixelFormat::Bc4)}}).mips[0];
        for (int i = 0; i < 16; ++i) {
            searched += square(ours[i] - values[i]);
            plain += square(stb[i] - values[i]);
            EXPECT_TRUE(values[i] != 0 || ours[i] == 0);
        }
    }
    EXPECT_LT(searched, 0.85f * plain);
}

}  // namespace sconce
