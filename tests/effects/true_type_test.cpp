#include <gmock/gmock.h>

#include "core/color.hpp"
#include "render/scenes.hpp"
#include "support/files.hpp"

namespace sconce::test {
namespace {

constexpr const char* kDejaVu = "/usr/share/fonts/truetype/dejavu/";

class TrueType : public testing::Test {
protected:
    void SetUp() override {
        if (!std::filesystem::exists(kDejaVu)) GTEST_SKIP() << "fonts-dejavu-core is not installed";
        sans = loadFont(std::string(kDejaVu) + "DejaVuSans.ttf");
    }

    ByteImage pictureOf(const Hud& hud) { return stage.renderer.capture({.size = {512, 160}, .hud = &hud}); }

    /// In pixels.
    float inkIn(const Hud& hud) {
        float ink = 0;
        for (const BytePixel& pixel : pictureOf(hud).pixels) ink += linearFromSrgb(pixel.r);
        return ink;
    }

    Hud written(std::string_view text, float size) const {
        Hud hud;
        hud.text(text, {4, 4}, {.size = size, .font = sans});
        return hud;
    }

    Stage stage{Scene()};
    std::shared_ptr<const Font> sans;
};

// DejaVu Sans has 2384 units in a line. Its I is a bar of 202 by 1493 of them, and takes 604.
TEST_F(TrueType, AGlyphHasItsAreaAndASharpEdgeAtAnyDensity) {
    for (const float size : {12.0f, 24.0f, 72.0f, 144.0f}) {
        const float unit = size / 2384;
        EXPECT_NEAR(Hud::measure("III", {.size = size, .font = sans}).x, 3 * 604 * unit, 0.01f);
        EXPECT_NEAR(inkIn(written("III", size)) / (3 * 202 * 1493 * unit * unit), 1, 0.03f) << size;
        const ByteImage picture = pictureOf(written("I", size));
        int grey = 0;
        for (int x = 0; x < picture.width; ++x)
            grey += picture.at(x, 4 + static_cast<int>(size / 2)).r % 255 != 0 ? 1 : 0;
        EXPECT_LE(grey, 2) << size;
    }
}

TEST_F(TrueType, TextIsUtf8WithKerningAndAFallback) {
    const Hud hud = written("Жé→Ω", 20);
    std::set<int> glyphs;
    for (const Hud::Quad& quad : hud.quads()) glyphs.insert(quad.glyph);
    EXPECT_TRUE(glyphs.size() == 4 && !glyphs.contains(0));
    EXPECT_EQ(written("日", 20).quads().at(0).glyph, 0);
    EXPECT_GT(inkIn(written("日\xff\xc3", 20)), 10);
    const auto widthOf = [&](const char* text) { return Hud::measure(text, {.font = sans}).x; };
    EXPECT_LT(widthOf("AV"), widthOf("A") + widthOf("V") - 0.5f);
    EXPECT_EQ(Hud::measure("A\r\nA", {.font = sans}), glm::vec2(widthOf("A"), 48));

    const std::shared_ptr<const Font> serif = loadFont(std::string(kDejaVu) + "DejaVuSerif.ttf", sans);
    Hud mixed;
    mixed.text("Aא", {0, 0}, {.font = serif});
    EXPECT_TRUE(mixed.quads().at(0).font == serif && mixed.quads().at(1).font == sans);
}

TEST_F(TrueType, TextThatGrowsEachFrameStaysWhole) {
    const std::string text = "The quick brown fox JUMPS";
    const ByteImage before = pictureOf(written(text, 30));
    for (int size = 20; size < 300; size += 7) ASSERT_GT(inkIn(written(text, static_cast<float>(size))), 200);
    EXPECT_EQ(pictureOf(written(text, 30)).pixels, before.pixels);
}

TEST_F(TrueType, AnOutlineSurroundsTheLetters) {
    Hud hud;
    hud.text("I", {4, 4}, {.size = 100, .color = {0, 1, 0, 1}, .outline = {1, 0, 0, 1}, .font = sans});
    const float around = 2 * (202 + 1493) * 100 / 2384.0f;
    EXPECT_NEAR(inkIn(hud), 5 * around + kPi * 5 * 5, 40);
}

TEST_F(TrueType, WhatIsNoFontIsRefused) {
    const std::string file = readText(std::string(kDejaVu) + "DejaVuSans.ttf");
    for (const std::string& bad :
         {std::string(), std::string("<html></html>"), file.substr(0, 40), file.substr(0, file.size() / 2)})
        EXPECT_THROW(makeFont(Bytes(bad.begin(), bad.end())), Error);
    EXPECT_THAT([] { loadFont("nowhere.ttf"); }, testing::ThrowsMessage<Error>(testing::HasSubstr("nowhere.ttf")));
}

}  // namespace
}  // namespace sconce::test
