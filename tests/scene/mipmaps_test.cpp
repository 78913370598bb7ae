#include "assets/images/mipmaps.hpp"

#include <algorithm>

#include "core/random.hpp"
#include "sconce/scene.hpp"
#include "support/near.hpp"

namespace sconce {
namespace {

ByteImage pairOf(const BytePixel& left, const BytePixel& right) {
    ByteImage image(2, 1, left);
    image.at(1, 0) = right;
    return image;
}

double shareReaching(const ByteImage& image, int channel, int cutoff) {
    const auto passes = [&](const BytePixel& texel) { return texel[channel] >= cutoff; };
    return static_cast<double>(std::count_if(image.pixels.begin(), image.pixels.end(), passes)) / image.pixels.size();
}

}  // namespace

TEST(Mipmaps, ColorIsAveragedInLinearLightAndDataAsItIs) {
    const ByteImage image = pairOf({0, 0, 0, 0}, {255, 255, 255, 254});
    EXPECT_EQ(smallerMips(image, {.srgb = true})[0].at(0, 0), BytePixel(188, 188, 188, 127));
    EXPECT_EQ(smallerMips(image, {})[0].at(0, 0), BytePixel(128, 128, 128, 127));
}

TEST(Mipmaps, TheColorOfClearTexelsDoesNotShow) {
    const ByteImage image = pairOf({255, 0, 0, 0}, {0, 200, 0, 254});
    EXPECT_EQ(smallerMips(image, {.srgb = true, .alphaIsOpacity = true})[0].at(0, 0), BytePixel(0, 200, 0, 127));
}

TEST(Mipmaps, OddSizesDropNoTexel) {
    ByteImage image(5, 3, BytePixel(0));
    image.at(4, 2) = BytePixel(240);
    const std::vector<ByteImage> mips = smallerMips(image, {});
    ASSERT_EQ(mips.size(), 2);
    EXPECT_EQ(mips[0].pixels, (std::vector{BytePixel(0), BytePixel(32)}));
    EXPECT_EQ(mips[1].pixels, std::vector{BytePixel(240 / 15)});
}

TEST(Mipmaps, AChainEndsAtOneTexel) {
    EXPECT_EQ(withMips(ByteImage(1, 1), {}).mips.size(), 1);
    const PackedTexture texture = withMips(ByteImage(1, 9), {.srgb = true});
    EXPECT_TRUE(texture.srgb);
    ASSERT_EQ(texture.mips.size(), 4);
    EXPECT_EQ(texture.mips[1].size(), 16);
}

TEST(Mipmaps, ASparseMaskKeepsItsCoverage) {
    ByteImage leaves(128, 128);
    for (std::size_t i = 0; i < leaves.pixels.size(); ++i) leaves.pixels[i] = BytePixel(hash(i) % 256);
    for (const int channel : {0, 3}) {
        const std::vector<ByteImage> mips = smallerMips(leaves, {.maskChannel = channel, .maskCutoff = 0.8f});
        for (int level = 0; level < 3; ++level) EXPECT_NEAR(shareReaching(mips[level], channel, 204), 0.2, 0.02);
        EXPECT_EQ(shareReaching(mips[2], 1, 204), 0);
    }
}

TEST(TextureUse, FollowsTheMaterials) {
    Scene scene;
    scene.textures.resize(4);
    Material leaf{.alphaMode = AlphaMode::Mask, .opacity = 0.8f, .alphaCutoff = 0.4f};
    leaf.map(MapSlot::Color).texture = 0;
    leaf.map(MapSlot::Normal).texture = 1;
    leaf.map(MapSlot::Roughness) = {.texture = 2, .channel = 1};
    leaf.map(MapSlot::Metallic) = {.texture = 2, .channel = 2};
    scene.materials = {leaf};

    const std::vector<TextureUse> uses = textureUses(scene.materials, scene.textures.size());
    EXPECT_TRUE(uses[0].srgb && uses[0].alphaIsOpacity);
    EXPECT_EQ(uses[0].maskChannel, 3);
    EXPECT_FLOAT_EQ(uses[0].maskCutoff, 0.5f);
    EXPECT_TRUE(uses[1].normal && !uses[1].srgb);
    EXPECT_EQ(uses[2].channels, glm::bvec4(false, true, true, false));
    EXPECT_FALSE(uses[3].used());

    // An opaque material shows the colour under clear texels.
    leaf.alphaMode = AlphaMode::Opaque;
    scene.materials.push_back(leaf);
    EXPECT_FALSE(textureUses(scene.materials, scene.textures.size())[0].alphaIsOpacity);
    EXPECT_EQ(textureUses(scene.materials, scene.textures.size())[0].maskChannel, 3);
}

}  // namespace sconce
