#include "assets/images/block_decode.hpp"

#include <gtest/gtest.h>

#include "sconce/error.hpp"

namespace sconce {
namespace {

Bytes decodedBytes(PixelFormat format, int width, int height, const Bytes& blocks) {
    return decodeBlocks({format, false, width, height, {blocks}}).mips[0];
}

}  // namespace

// The indices of these blocks count up from 0: 0xE4 at two bits each, and 0xFAC688 at three.

TEST(BlockDecode, Bc1HasFourColorsOrThreeAndBlack) {
    EXPECT_EQ(decodedBytes(PixelFormat::Bc1, 4, 1, {0x00, 0xF8, 0x1F, 0x00, 0xE4, 0, 0, 0}),
              (Bytes{255, 0, 0, 255, 0, 0, 255, 255, 170, 0, 85, 255, 85, 0, 170, 255}));
    EXPECT_EQ(decodedBytes(PixelFormat::Bc1, 4, 1, {0x00, 0x00, 0x00, 0x04, 0xE4, 0, 0, 0}),
              (Bytes{0, 0, 0, 255, 0, 130, 0, 255, 0, 65, 0, 255, 0, 0, 0, 255}));
}

TEST(BlockDecode, Bc3AlwaysHasFourColors) {
    EXPECT_EQ(decodedBytes(PixelFormat::Bc3, 4, 1, {70, 0, 0x88, 0xC6, 0xFA, 0, 0, 0, 0, 0, 0xE0, 0x07, 0xE4, 0, 0, 0}),
              (Bytes{0, 0, 0, 70, 0, 255, 0, 0, 0, 85, 0, 60, 0, 170, 0, 50}));
}

TEST(BlockDecode, Bc4HasEightLevelsOrSixAndBothExtremes) {
    EXPECT_EQ(decodedBytes(PixelFormat::Bc4, 4, 2, {80, 10, 0x88, 0xC6, 0xFA, 0, 0, 0}),
              (Bytes{80, 10, 70, 60, 50, 40, 30, 20}));
    EXPECT_EQ(decodedBytes(PixelFormat::Bc4, 4, 2, {10, 60, 0x88, 0xC6, 0xFA, 0, 0, 0}),
              (Bytes{10, 60, 20, 30, 40, 50, 0, 255}));
}

TEST(BlockDecode, EveryMipIsCroppedToItsSize) {
    const Bytes first{1, 0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0};
    Bytes both = first;
    both.insert(both.end(), {3, 0, 0, 0, 0, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 0});
    const PackedTexture decoded = decodeBlocks({PixelFormat::Bc5, false, 5, 1, {both, first}});
    EXPECT_EQ(decoded.format, PixelFormat::Rg8);
    EXPECT_EQ(decoded.mips, (std::vector<Bytes>{{1, 2, 1, 2, 1, 2, 1, 2, 3, 4}, {1, 2, 1, 2}}));
}

TEST(BlockDecode, RefusesOtherFormatsAndMissingBlocks) {
    EXPECT_THROW(decodedBytes(PixelFormat::Rgba8, 2, 2, Bytes(16)), Error);
    EXPECT_THROW(decodedBytes(PixelFormat::Bc4, 8, 4, Bytes(8)), Error);
}

}  // namespace sconce
