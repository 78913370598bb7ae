#include "displayed.hpp"
#include "gpu/target.hpp"
#include "support/gpu_bytes.hpp"

namespace sconce::test {
namespace {

RUN_ON_BOTH_APIS(PostStage);

constexpr float kCode = 0.008f;  // A little more than one of a display's, at middle grey.

TEST_P(PostStage, VignetteAndFadeWorkInLinearLightUnderTheHud) {
    Stage stage(flatScene(glm::vec3(0.5f)), shot());
    stage.world.setPost({.vignette = 0.8f});
    ByteImage picture = shown(stage);
    EXPECT_NEAR(lightOf(middleOf(picture)).r, 0.5f, kCode);
    EXPECT_NEAR(lightOf(picture.at(0, 32)).r, 0.5f * (1 - 0.8f * std::pow(32 / 33.0f, 3.0f)), kCode);

    Hud hud;
    hud.rectangle({{0, 0}, {4, 4}}, {0, 1, 0, 1});
    stage.view.hud = &hud;
    stage.view.post = Post{.fade = 0.5f, .fadeColor = {0.5f, 0, 0.1f}};
    picture = shown(stage);
    EXPECT_TRUE(near(lightOf(picture.at(0, 32)), {0.5f, 0.25f, 0.3f}, kCode));
    EXPECT_EQ(picture.at(1, 1), BytePixel(0, 255, 0, 255));
    EXPECT_TRUE(within(meanOf(stage.draw()), glm::vec3(0.5f)));
    EXPECT_THROW(stage.world.setPost({.fade = 2}), Error);
}

TEST_P(PostStage, GradingLooksColoursUpInItsTable) {
    Stage stage(flatScene({0.5f, 0.2f, 0.03f}), shot());
    const BytePixel plain = middleOf(shown(stage));
    for (const int side : {2, 16}) {
        const auto rotated = [&](int x, int y) {
            return BytePixel(glm::ivec3(y, x / side, x % side) * 255 / (side - 1), 255);
        };
        stage.world.setPost({.grading = std::make_shared<ByteImage>(paint(side * side, side, rotated))});
        EXPECT_TRUE(near(glm::vec3(middleOf(shown(stage))), glm::vec3(plain.g, plain.b, plain.r), 1));
    }
}

TEST_P(PostStage, BloomSpreadsItsShareOfWhatIsAboveTheThreshold) {
    Scene scene = flatScene(glm::vec3(0.1f));
    addObject(scene, floorMesh(0.125f), {.color = glm::vec3(0), .emission = {0, 4, 0}}, placedAt({0, 0.001f, 0}));
    scene.exposure = 0.5f;
    for (const int side : {64, 256}) {
        Stage stage(scene, {.size = {side, side}, .api = GetParam()});
        const ByteImage plain = shown(stage);
        stage.view.post = Post{.bloom = 1, .bloomThreshold = 3};
        EXPECT_TRUE(near(glm::vec4(middleOf(shown(stage))), glm::vec4(middleOf(plain)), 1));
        EXPECT_EQ(shown(stage).at(side * 3 / 8, side / 2), plain.at(side * 3 / 8, side / 2));

        stage.view.post = Post{.bloom = 0.5f};
        const ByteImage glowing = shown(stage);
        const auto glowAt = [&](int x, int y) { return lightOf(glowing.at(x, y)) - lightOf(plain.at(x, y)); };
        EXPECT_GT(glowAt(side * 13 / 32, side / 2).g, 0.005f);
        EXPECT_NEAR(glowAt(side * 13 / 32, side / 2).g, glowAt(side / 2, side - 1 - side * 13 / 32).g, 0.003f);
        EXPECT_NEAR(glowAt(side * 13 / 32, side / 2).r, 0, 0.002f);
        EXPECT_NEAR(glowAt(0, 0).g, 0, 0.002f);
    }

    // Where all is alike, the blur changes nothing.
    Stage even(flatScene(glm::vec3(0.3f)), shot());
    even.view.post = Post{.bloom = 0.5f, .bloomThreshold = 0.1f};
    EXPECT_NEAR(lightOf(middleOf(shown(even))).r, 0.3f + 0.5f * 0.2f, kCode);
}

TEST_P(PostStage, BloomDoesNotSpreadAPixelThatIsNoNumber) {
    Scene scene = flatScene(glm::vec3(0.3f));
    Material broken{.alphaMode = AlphaMode::Blend};
    broken.shader.source = "void surface(inout Pixel p) { p.color = vec3(1.0 / time); p.opacity = time; }";
    addObject(scene, floorMesh(0.1f), broken, placedAt({0, 0.01f, 0}));
    scene.post.bloom = 1;
    Stage stage(scene, shot());
    EXPECT_NEAR(lightOf(shown(stage).at(8, 16)).r, 0.3f, kCode);
}

TEST(PostStages, AFrameWithoutOnePaysNothing) {
    const HeadlessContext context;
    const World world(flatScene(glm::vec3(0.5f)));
    Renderer renderer(GpuBytes::loader, world, {.msaa = 1, .borrowDepth = true});
    const gpu::Target window({.size = {256, 256}, .format = gpu::TargetFormat::Rgba8});
    GpuBytes::allocated = 0;
    View view{.camera = world.scene().camera, .size = {256, 256}, .post = Post{.bloomThreshold = 2, .mostExposure = 9}};
    EXPECT_EQ(renderer.draw(view, {window.framebuffer()}).drawCalls, 1U);
    EXPECT_LT(GpuBytes::allocated, 256U * 256);
    view.post = Post{.vignette = 0.5f, .fade = 0.5f};
    EXPECT_EQ(renderer.draw(view, {window.framebuffer()}).drawCalls, 2U);
    view.post.reset();
    EXPECT_EQ(renderer.draw(view, {window.framebuffer()}).drawCalls, 1U);
}

TEST_P(PostStage, ExposureAdaptsAtItsOwnPaceWithinItsLimits) {
    Scene scene = floorScene({.color = glm::vec3(0.1f)});
    scene.ambient = glm::vec3(1);
    scene.post.adaptSeconds = 2;
    Stage stage(scene, shot());
    const gpu::Target window({.size = stage.view.size});
    const auto stopsAfter = [&](int frames) {
        ByteImage picture;
        for (int frame = 0; frame < frames; ++frame) {
            stage.world.advance(0.05);
            stage.renderer.draw(stage.view, {window.framebuffer()});
            window.read(picture);
        }
        return std::log2(lightOf(middleOf(picture)).r);
    };
    const float settled = stopsAfter(10);
    stage.world.setAmbient(glm::vec3(0.25f));
    EXPECT_NEAR(stopsAfter(1), settled - 2, 0.15f);
    const float behind = settled - stopsAfter(20);
    EXPECT_NEAR(settled - stopsAfter(40), behind / std::exp(1.0f), 0.1f);
    EXPECT_NEAR(stopsAfter(200), settled, 0.1f);

    stage.world.setPost({.adaptSeconds = 0, .mostExposure = 2});
    EXPECT_NEAR(stopsAfter(1), std::log2(0.1f * 0.25f * 2), 0.05f);
    stage.world.setPost({.adaptSeconds = 0, .leastExposure = 10});
    EXPECT_NEAR(stopsAfter(1), std::log2(0.1f * 0.25f * 10), 0.05f);
}

}  // namespace
}  // namespace sconce::test
