#include "gpu/target.hpp"
#include "render/scenes.hpp"

namespace sconce::test {
namespace {

RUN_ON_BOTH_APIS(Huds);

ByteImage pictureOf(const Hud& hud, const Shot& shot) {
    Scene scene;
    scene.exposure = 100;  // Which a HUD must not feel.
    Stage stage(scene, shot);
    stage.view.hud = &hud;
    EXPECT_EQ(meanOf(stage.draw()), glm::vec3(0));
    return stage.renderer.capture(stage.view);
}

Bounds inkOf(const Hud& hud) {
    const ByteImage image = pictureOf(hud, {.size = {300, 120}});
    Bounds ink;
    for (int i = 0; i < image.width * image.height; ++i) {
        if (image.pixels[i].r > 128) ink.add(glm::vec3(i % image.width, i / image.width, 0));
    }
    return ink;
}

std::vector<glm::vec2> glyphsOf(std::string_view text) {
    Hud hud;
    hud.text(text, {0, 0});
    std::vector<glm::vec2> glyphs;
    for (const Hud::Quad& quad : hud.quads()) glyphs.push_back(quad.part.corner);
    return glyphs;
}

TEST_P(Huds, RectanglesCoverTheirPixelsInOrderAndEscapeToneMapping) {
    Hud hud;
    hud.rectangle({{2, 4}, {10, 6}}, {1, 1, 1, 1});
    hud.rectangle({{8, 4}, {10, 6}}, {0, 0, 1, 0.5f});
    const ByteImage image = pictureOf(hud, shot());
    EXPECT_EQ(image.at(2, 4), BytePixel(255));
    EXPECT_EQ(image.at(1, 4).r + image.at(2, 3).r + image.at(2, 10).r, 0);
    EXPECT_TRUE(near(glm::vec4(image.at(9, 9)), {188, 188, 255, 255}, 1));
}

TEST_P(Huds, SpritesAreUprightAndCanBeCutFromASheet) {
    const auto sheet = std::make_shared<const ByteImage>(
        paint(2, 2, [](int x, int y) { return BytePixel(x * 200, y * 100, 50, 255); }));
    Hud hud;
    hud.sprite(sheet, {{0, 0}, {16, 16}}, {.nearest = true});
    hud.sprite(sheet, {{20, 0}, {8, 8}}, {.color = {1, 1, 0, 1}, .part = {{1, 1}, {1, 1}}, .nearest = true});
    const ByteImage image = pictureOf(hud, shot());
    EXPECT_EQ(image.at(8, 7), BytePixel(200, 0, 50, 255));
    EXPECT_EQ(image.at(7, 8), BytePixel(0, 100, 50, 255));
    EXPECT_EQ(image.at(20, 0), BytePixel(200, 100, 0, 255));
    EXPECT_THROW(hud.sprite(nullptr, {}), Error);
}

TEST_P(Huds, AMagnifiedSpriteTakesNothingFromItsNeighbourOnTheSheet) {
    const BytePixel red(255, 0, 0, 255);
    const auto sheet =
        std::make_shared<const ByteImage>(paint(8, 4, [&](int x, int) { return x < 4 ? red : BytePixel(255); }));
    Hud hud;
    hud.sprite(sheet, {{0, 0}, {16, 16}}, {.part = {{0, 0}, {4, 4}}});
    EXPECT_EQ(pictureOf(hud, shot()).at(15, 8), red);
}

TEST_P(Huds, AWindowShowsWhatACaptureDoes) {
    Hud hud;
    hud.text("Hi", {2, 2}, {.outline = {1, 0, 0, 1}});
    Stage stage(floorScene(), {.api = GetParam(), .options = {.msaa = 4}});
    stage.view.hud = &hud;
    const gpu::Target window({.size = stage.view.size, .format = gpu::TargetFormat::Rgba8});
    stage.renderer.draw(stage.view, {window.framebuffer()});
    ByteImage shown;
    window.read(shown);
    const ByteImage captured = stage.renderer.capture(stage.view);
    int red = 0;
    for (std::size_t i = 0; i < shown.pixels.size(); ++i) {
        ASSERT_TRUE(near(glm::vec4(shown.pixels[i]), glm::vec4(captured.pixels[i]), 1));
        red += shown.pixels[i].r > 200 && shown.pixels[i].g < 100;
    }
    EXPECT_GT(red, 30);
}

TEST(HudText, LiesWithinItsMeasureAtEachAlignment) {
    for (const Align align : {Align::Left, Align::Center, Align::Right}) {
        const TextStyle style{.size = 40, .align = align};
        const glm::vec2 size = Hud::measure("Été\nHungry", style);
        Hud hud;
        hud.text("Été\nHungry", {150, 10}, style);
        const Bounds ink = inkOf(hud);
        const glm::vec2 corner(150 - size.x * static_cast<float>(align) / 2, 10);
        EXPECT_TRUE(near(glm::vec2(ink.min), corner, 3));
        EXPECT_TRUE(near(glm::vec2(ink.max), corner + size, 4));
    }
}

TEST(HudText, HasEveryAsciiCharacterAndDigitsOfOneWidth) {
    const std::vector<glm::vec2> missing = glyphsOf("語");
    ASSERT_EQ(missing.size(), 1);
    for (char character = '!'; character <= '~'; ++character) EXPECT_NE(glyphsOf({&character, 1}), missing);
    for (char digit = '1'; digit <= '9'; ++digit) EXPECT_EQ(Hud::measure({&digit, 1}), Hud::measure("0"));
}

TEST(HudText, ReadsUtf8AsItIsReallySaved) {
    EXPECT_EQ(glyphsOf("e\u0301"), glyphsOf("é"));
    EXPECT_EQ(Hud::measure("\ufeffa\r\nb"), Hud::measure("a\nb"));
    EXPECT_EQ(glyphsOf("a\xff"
                       "b\xc3"),
              glyphsOf("a語b語"));
    EXPECT_EQ(Hud::measure("").x, 0);
}

}  // namespace
}  // namespace sconce::test
