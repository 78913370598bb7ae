#include "bake/compress/materials.hpp"

#include "../baked.hpp"
#include "bake/compress/blocks.hpp"
#include "bake/compress/unpack.hpp"
#include "core/random.hpp"
#include "support/near.hpp"

namespace sconce {
namespace {

ByteImage ramps(int width, int height) {
    return generateImage(width, height, [](int x, int y) { return BytePixel(2 * x, 2 * y, 200 - x, 255 - 2 * y); });
}

PackedTexture packedAs(const ByteImage& image, MapSlot slot, Target target, Material material = {}) {
    material.map(slot).texture = 0;
    return TexturePacker(target, false).pack({.image = image}, useOf(material, slot));
}

}  // namespace

TEST(PackMaterials, EachUseGetsItsFormatWithTheChannelsItReadsInPlace) {
    struct Case {
        MapSlot slot;
        Material material;
        PixelFormat desktopFormat;
        glm::vec4 channels;
    };
    Material roughInGreen;
    roughInGreen.map(MapSlot::Roughness).channel = 1;
    const ByteImage image = ramps(64, 48);
    for (const Case& use : {Case{MapSlot::Color, {}, PixelFormat::Bc1, {1, 1, 1, 0}},
                            Case{MapSlot::Color, {.alphaMode = AlphaMode::Mask}, PixelFormat::Bc3, {1, 1, 1, 1}},
                            Case{MapSlot::Normal, {}, PixelFormat::Bc5, {1, 1, 0, 0}},
                            Case{MapSlot::Gloss, {}, PixelFormat::Bc4, {1, 0, 0, 0}},
                            Case{MapSlot::Roughness, roughInGreen, PixelFormat::Bc1, {0, 1, 0, 0}}}) {
        for (const Target target : {Target::Desktop, Target::Mobile}) {
            const PackedTexture texture = packedAs(image, use.slot, target, use.material);
            EXPECT_EQ(texture.format, target == Target::Desktop ? use.desktopFormat : PixelFormat::Astc6x6);
            EXPECT_EQ(texture.srgb, use.slot == MapSlot::Color);
            EXPECT_EQ(texture.mips.size(), 7);
            EXPECT_TRUE(test::near(unpackTexture(texture, 0).at(41, 13) * use.channels,
                                   glm::vec4(image.at(41, 13)) / 255.0f * use.channels, 0.025f));
        }
    }
}

TEST(PackMaterials, BcTexturesAreStretchedToWholeBlocks) {
    const PackedTexture texture = packedAs(ramps(61, 38), MapSlot::Color, Target::Desktop);
    EXPECT_EQ(glm::ivec2(texture.width, texture.height), glm::ivec2(64, 40));
    EXPECT_TRUE(test::near(unpackTexture(texture, 0).at(63, 39), glm::vec4(120, 74, 140, 255) / 255.0f, 0.025f));
}

TEST(PackMaterials, PalettesAndPixelArtKeepTheirExactColors) {
    const auto noise = [](int x, int y) { return BytePixel(hash(x, y), hash(y, x), x, 255); };
    const ByteImage palette = generateImage(16, 1, noise);
    const ByteImage sprites = generateImage(64, 64, noise);
    Material pixelArt;
    pixelArt.map(MapSlot::Color).nearest = true;
    for (const Target target : {Target::Desktop, Target::Mobile}) {
        EXPECT_EQ(packedAs(palette, MapSlot::Color, target).mips[0], bytesOf(palette));
        EXPECT_EQ(packedAs(sprites, MapSlot::Color, target, pixelArt).mips[0], bytesOf(sprites));
    }
}

TEST(PackMaterials, UnusedTexturesAndTheFloatTargetGetNothing) {
    Scene scene{.textures = {{.image = ramps(8, 8)}}};
    addObject(scene, test::makeFloor({0, 0}, {1, 1}));
    const BakedLevel level = bake(scene, test::quickly(16, {Target::Desktop, Target::Float}));
    EXPECT_TRUE(level.targets[0].materials.at(0).empty());
    EXPECT_TRUE(level.targets[1].materials.empty());
}

TEST(PackMaterials, AHastyAstcSearchStillFollowsARamp) {
    const ByteImage image = ramps(64, 48);
    const PackedTexture texture =
        TexturePacker(Target::Mobile, true).pack({.image = image}, {.channels = glm::bvec4(true)});
    EXPECT_TRUE(test::near(unpackTexture(texture, 0).at(41, 13), glm::vec4(image.at(41, 13)) / 255.0f, 0.04f));
}

// Any four colours that lie evenly between two of 16 bits, in any order, are a block that BC1 can hold exactly.
TEST(PackMaterials, Bc1FindsTheEndsOfALineOfColors) {
    const auto end = [](int block, int which) {
        const glm::uvec3 code(hash(block, which, 0) % 32, hash(block, which, 1) % 64, hash(block, which, 2) % 32);
        return glm::vec3(code.r << 3 | code.r >> 2, code.g << 2 | code.g >> 4, code.b << 3 | code.b >> 2);
    };
    const ByteImage image = generateImage(1024, 4, [&](int x, int y) {
        return BytePixel(glm::mix(end(x / 4, 0), end(x / 4, 1), static_cast<float>((x + y) % 4) / 3) + 0.5f, 255);
    });
    const HdrImage decoded = unpackTexture({PixelFormat::Bc1, false, 1024, 4, {encodeBc(image, PixelFormat::Bc1)}}, 0);
    for (std::size_t i = 0; i < image.pixels.size(); ++i)
        ASSERT_TRUE(test::near(decoded.pixels[i] * 255.0f, glm::vec4(image.pixels[i]), 1.01f)) << i;
}

TEST(PackMaterials, Bc4TakesTheNearestOfItsLevelsOverEveryRange) {
    const ByteImage image =
        generateImage(1024, 4, [](int x, int y) { return BytePixel(hash(x, y) % (x / 4 + 1), 0, 0, 255); });
    const HdrImage decoded = unpackTexture({PixelFormat::Bc4, false, 1024, 4, {encodeBc(image, PixelFormat::Bc4)}}, 0);
    for (std::size_t i = 0; i < image.pixels.size(); ++i) {
        const std::size_t range = i % 1024 / 4;
        ASSERT_NEAR(decoded.pixels[i].r * 255, image.pixels[i].r, static_cast<float>(range) / 13 + 1) << i;
    }
}

TEST(PackMaterials, ATextureReadAsColorAndAsDataBecomesTwo) {
    Material material;
    material.map(MapSlot::Color).texture = 0;
    material.map(MapSlot::Opacity) = {.texture = 0, .channel = 3};
    material.map(MapSlot::Gloss).texture = 0;
    Scene scene{.textures = {{.image = ramps(8, 8)}}, .materials = {material, material}};
    separateTextureUses(scene);

    const std::vector<TextureUse> uses = textureUses(scene.materials, scene.textures.size());
    ASSERT_EQ(uses.size(), 2);
    for (const Material& separated : scene.materials) {
        EXPECT_TRUE(uses[separated.map(MapSlot::Color).texture].srgb);
        EXPECT_FALSE(uses[separated.map(MapSlot::Gloss).texture].srgb);
        EXPECT_EQ(separated.map(MapSlot::Opacity).texture, 0);
    }
}

}  // namespace sconce
