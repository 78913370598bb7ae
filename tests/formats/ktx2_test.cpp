#include "formats/ktx2/ktx2.hpp"

#include <cstring>

#include <gtest/gtest.h>

#include "core/pixel_format.hpp"
#include "core/random.hpp"
#include "sconce/error.hpp"

namespace sconce {
namespace {

PackedTexture noiseTexture(PixelFormat format, bool srgb = false) {
    PackedTexture texture{format, srgb, 13, 7, {}};
    for (int level = 0; level < 4; ++level) {
        Bytes& mip = texture.mips.emplace_back(byteCount(format, mipExtent(13, level), mipExtent(7, level)));
        for (std::size_t i = 0; i < mip.size(); ++i) mip[i] = hash(level, i);
    }
    return texture;
}

std::vector<std::uint32_t> ktx2Words(const Bytes& file, std::size_t offset, std::size_t count) {
    std::vector<std::uint32_t> words(count);
    std::memcpy(words.data(), &file.at(offset), 4 * count);
    return words;
}

std::string errorWithWord(std::size_t offset, std::uint32_t word) {
    Bytes file = encodeKtx2(noiseTexture(PixelFormat::Bc4));
    std::memcpy(&file[offset], &word, sizeof word);
    try {
        decodeKtx2(file, "a.ktx2");
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

}  // namespace

TEST(Ktx2, EveryFormatSurvivesARoundTripWithItsMipsAlignedAndSmallestFirst) {
    using enum PixelFormat;
    for (const PackedTexture& texture :
         {noiseTexture(R8), noiseTexture(Rg8), noiseTexture(Rgba8), noiseTexture(Rgba8, true), noiseTexture(Rgba16F),
          noiseTexture(Rgb9E5), noiseTexture(Bc1), noiseTexture(Bc1, true), noiseTexture(Bc3), noiseTexture(Bc3, true),
          noiseTexture(Bc4), noiseTexture(Bc5), noiseTexture(Astc6x6), noiseTexture(Astc6x6, true)}) {
        const Bytes file = encodeKtx2(texture);
        const PackedTexture read = decodeKtx2(file, "a.ktx2");
        EXPECT_EQ(std::tie(read.format, read.srgb, read.width, read.height, read.mips),
                  std::tie(texture.format, texture.srgb, texture.width, texture.height, texture.mips));

        std::size_t end = file.size();
        for (int level = 0; level < 4; ++level) {
            const std::uint32_t offset = ktx2Words(file, 80 + 24 * level, 1)[0];
            EXPECT_EQ(offset % std::max(4, blockOf(texture.format).bytes), 0);
            EXPECT_LE(offset + texture.mips[level].size(), end);
            end = offset;
        }
    }
}

TEST(Ktx2, TheHeaderAndDescriptorAreAsSpecified) {
    const Bytes file = encodeKtx2(noiseTexture(PixelFormat::Bc3, true));
    EXPECT_EQ(ktx2Words(file, 0, 20),
              (std::vector<std::uint32_t>{0x58544BAB, 0xBB303220, 0x0A1A0A0D, 138, 1,   13, 7, 0, 0, 1,
                                          4,          0,          176,        60,  236, 24, 0, 0, 0, 0}));
    EXPECT_EQ(ktx2Words(file, 176, 15),
              (std::vector<std::uint32_t>{60, 0, 0x00380002, 0x00020182, 0x0303, 16, 0,  // BC3, BT.709, sRGB, 4x4.
                                          0x1F3F0000, 0, 0, 0xFFFFFFFF,                  // 64 bits of linear alpha.
                                          0x003F0040, 0, 0, 0xFFFFFFFF}));               // 64 bits of colour.
}

TEST(Ktx2, ACubemapKeepsItsFacesInOrderWithinEachMip) {
    CubeFaces faces;
    for (std::uint8_t face = 0; face < 6; ++face) {
        faces[face] = {PixelFormat::Rgb9E5, false, 2, 2, {Bytes(16, face), Bytes(4, 10 + face)}};
    }
    const Bytes file = encodeKtx2(faces);
    EXPECT_EQ(ktx2Words(file, 12, 8), (std::vector<std::uint32_t>{123, 4, 2, 2, 0, 0, 6, 2}));
    EXPECT_EQ(ktx2Words(file, 128 + 28 + 32, 8),  // Green's mantissa and exponent.
              (std::vector<std::uint32_t>{0x01080009, 0, 0, 8448, 0x2104001B, 0, 15, 31}));
    EXPECT_EQ(file.at(file.size() - 17), 4);
    const CubeFaces read = decodeKtx2Cubemap(file, "a.ktx2");
    for (int face = 0; face < 6; ++face) EXPECT_EQ(read[face].mips, faces[face].mips);
    EXPECT_THROW(decodeKtx2Cubemap(encodeKtx2(faces[0]), "a.ktx2"), Error);
}

TEST(Ktx2, AFileCutOffAnywhereIsRefused) {
    const Bytes file = encodeKtx2(noiseTexture(PixelFormat::Bc5));
    for (std::size_t size = 0; size < file.size(); ++size) {
        EXPECT_THROW(decodeKtx2(std::span(file).first(size), "a.ktx2"), Error) << size;
    }
}

TEST(Ktx2, ErrorsNameTheFileAndTheCause) {
    EXPECT_EQ(errorWithWord(0, 0), "a.ktx2: not a KTX2 file");
    EXPECT_EQ(errorWithWord(12, 145), "a.ktx2: KTX2 format 145 is not supported");
    EXPECT_EQ(errorWithWord(20, UINT32_MAX), "a.ktx2: the texture is 4294967295x7, but its sides must be 1 to 16384");
    EXPECT_EQ(errorWithWord(36, 6), "a.ktx2: the KTX2 file is not a single 2D texture");
    EXPECT_EQ(errorWithWord(40, 5), "a.ktx2: a 13x7 texture cannot have 5 mips");
    EXPECT_EQ(errorWithWord(44, 2), "a.ktx2: supercompressed KTX2 is not supported");
    EXPECT_EQ(errorWithWord(84, UINT32_MAX), "a.ktx2: the KTX2 file is cut off in mip 0");
    EXPECT_EQ(errorWithWord(88, 8), "a.ktx2: mip 0 has 8 bytes instead of 64");
}

}  // namespace sconce
