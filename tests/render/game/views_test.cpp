#include <glm/ext/matrix_clip_space.hpp>

#include "displayed.hpp"
#include "gpu/target.hpp"
#include "sconce/bake.hpp"

namespace sconce::test {
namespace {

RUN_ON_BOTH_APIS(GameViews);

ByteImage contentOf(const gpu::Target& target) {
    ByteImage image;
    target.read(image);
    return image;
}

TEST_P(GameViews, AnOrthographicOneShowsAllDepthsAtOneSize) {
    Scene scene;
    scene.lights = {sunFrom({1, 1, 0}, std::sqrt(2.0f))};
    addObject(scene, floorMesh(50), {.color = {0, 0, 1}});
    addObject(scene, floorMesh(1), {.color = {1, 0, 0}}, placedAt({2, 4, 0}));
    addObject(scene, floorMesh(1), {.color = {0, 1, 0}}, placedAt({0, 29.9f, -3}));
    addObject(scene, floorMesh(1), {}, placedAt({0, 31, 3}));
    scene.camera = {.position = {0, 30, 0}, .lookAt = {0, 0, 0}, .orthoHeight = 8};
    Stage stage(scene, {.size = {64, 32}, .api = GetParam()});
    const HdrImage picture = stage.draw();
    // Of the 128 square metres in view, each square covers 4, and so does the red one's shadow.
    EXPECT_TRUE(near(meanOf(picture) * 128.0f, {4, 4, 116}, 0.3f));
    EXPECT_EQ(glm::vec3(picture.at(24, 16)), glm::vec3(0));
    stage.view.show = Show::Depth;
    EXPECT_NEAR(stage.draw().at(40, 16).r, 26, 0.01f);

    for (const float height : {8.0f, 0.0f}) {
        stage.view.camera.orthoHeight = height;
        const glm::vec3 point(2.5f, 4, 0.5f);
        const glm::vec2 place = placeInView(stage.view, point).value();
        EXPECT_TRUE(near(stage.world.castRay(rayThrough(stage.view, place))->position, point, 1e-3f));
        EXPECT_EQ(near(place, {0.5f + 2.5f / 16, 0.5f + 0.5f / 8}), height > 0);
        EXPECT_FALSE(placeInView(stage.view, {0, 40, 0}));
    }
}

TEST_P(GameViews, EachOfASplitScreenHasItsOwnSizeAndExposure) {
    Scene scene = floorScene({.color = glm::vec3(0.3f)});
    addObject(scene, floorMesh(), {.color = glm::vec3(0.3f)}, placedAt({100, 0, 0}));
    scene.lights = {{.type = LightType::Spot, .intensity = 5000, .position = {100, 10, 0}, .innerCone = 30}};
    scene.ambient = glm::vec3(0.05f);
    Stage stage(scene, shot());
    std::array views{stage.view, stage.view};
    views[1] = {.camera = {.position = {100, 0.5f, 0}, .lookAt = {100, 0, 0}}, .size = {20, 33}, .id = 1};
    const gpu::Target window({.size = {53, 33}});
    for (int frame = 0; frame < 30; ++frame) {
        stage.world.advance(0.05);
        for (int i = 0; i < 2; ++i) stage.renderer.draw(views[i], {window.framebuffer(), {33 * i, 0}});
    }
    const ByteImage both = contentOf(window);
    for (int i = 0; i < 2; ++i) EXPECT_EQ(stage.renderer.pendingChange(views[i]), Change::None);
    EXPECT_NEAR(both.at(16, 16).r, middleOf(stage.renderer.capture(views[0])).r, 1);
    EXPECT_NEAR(both.at(43, 16).r, middleOf(stage.renderer.capture(views[1])).r, 1);
    EXPECT_NEAR(both.at(16, 16).r, both.at(43, 16).r, 20);
}

TEST_P(GameViews, OneIsShownUprightOnAScreenEvenIfItSeesThat) {
    Scene scene = flatScene(glm::vec3(1));
    scene.materials[0].map(MapSlot::Color) = addMap(scene, BytePixel(0, 0, 255, 255));
    addObject(scene, floorMesh(), unlit({0, 0.25f, 0}), placedAt({100, 0, 0}));
    addObject(scene, floorMesh(0.5f), unlit({0.5f, 0, 0}), placedAt({99.5f, 0.001f, -0.5f}));
    Stage stage(scene, shot());
    EXPECT_TRUE(near(meanOf(stage.draw()), {0, 0, 1}));
    Hud hud;
    hud.rectangle({{32, 32}, {32, 32}}, {0, 0, 0.5f, 1});
    View camera{
        .camera = {.position = {100, 1, 0}, .lookAt = {100, 0, 0}, .fov = 90}, .size = {64, 64}, .hud = &hud, .id = 1};
    const auto expectPicture = [&] {
        const HdrImage picture = stage.draw();
        EXPECT_TRUE(near(floorAt(picture, -0.5f, -0.5f), {0.5f, 0, 0}, 0.01f));
        EXPECT_TRUE(near(floorAt(picture, -0.5f, 0.5f), {0, 0.25f, 0}, 0.01f));
        EXPECT_TRUE(near(floorAt(picture, 0.5f, 0.5f), {0, 0, 0.5f}, 0.01f));
    };
    stage.renderer.drawToTexture(camera, 0);
    expectPicture();
    camera = {.camera = scene.camera, .size = {48, 48}, .id = 1};
    stage.renderer.drawToTexture(camera, 0);
    expectPicture();

    stage.world.setTexture(0, {.image = ByteImage(1, 1, BytePixel(255))});
    EXPECT_TRUE(near(meanOf(stage.draw()), {1, 1, 1}));
    EXPECT_THROW(stage.renderer.drawToTexture(camera, 1), Error);
}

TEST_P(GameViews, InStereoEachEyeGetsItsOwnPicture) {
    Scene scene = flatScene({0, 0, 0.5f});
    addObject(scene, floorMesh(0.05f), unlit({0.5f, 0, 0}), placedAt({0, 0.75f, 0}));
    scene.post.vignette = 0.5f;
    Stage stage(scene, {.size = {32, 32}, .api = GetParam()});
    const gpu::Target headset({.size = {64, 32}});
    std::array<Eye, 2> eyes;
    for (int i = 0; i < 2; ++i) {
        const glm::vec3 eye(i == 0 ? -0.125f : 0.125f, 1, 0);
        eyes[i] = {
            {glm::lookAt(eye, eye - glm::vec3(0, 1, 0), {0, 0, -1}), glm::perspective(kPi / 2, 1.0f, 0.1f, 9.0f)},
            {headset.framebuffer(), {32 * i, 0}}};
    }
    EXPECT_GT(stage.renderer.drawStereo(stage.view, eyes).triangles, 0U);
    const ByteImage both = contentOf(headset);
    EXPECT_GT(std::min(both.at(24, 16).r, both.at(32 + 8, 16).r), 150);
    for (int i = 0; i < 2; ++i) {
        stage.view.matrices = eyes[i].matrices;
        const ByteImage alone = shown(stage);
        for (int k = 0; k < 32 * 32; ++k)
            ASSERT_TRUE(near(glm::vec3(both.at(32 * i + k % 32, k / 32)), glm::vec3(alone.pixels[k]), 1));
    }
}

TEST_P(GameViews, AMinimisedWindowDrawsNothingAndComesBack) {
    Stage stage(flatScene(glm::vec3(0.5f)), shot());
    const ByteImage before = shown(stage);
    for (const glm::ivec2& size : {glm::ivec2(0, 0), glm::ivec2(9, 0), glm::ivec2(0, 9)}) {
        const View view{.size = size};
        stage.renderer.prepare(view);
        EXPECT_EQ(stage.renderer.draw(view).drawCalls, 0U);
        EXPECT_TRUE(stage.renderer.capture(view).empty());
        EXPECT_NO_THROW(stage.world.castRay(rayThrough(view, {0.5f, 0.5f})));
    }
    EXPECT_EQ(shown(stage).pixels, before.pixels);
}

TEST_P(GameViews, SkyFogAndAmbientChangedInPlayLookAsIfLoadedSo) {
    Scene scene = floorScene({.shading = Shading::Pbr, .metallic = 0.5f, .roughness = 0.3f});
    scene.camera = {.position = {0, 0.5f, 2}, .lookAt = {0, 0.4f, 0}};
    scene.water = Water{.level = -1, .ripples = 0};
    scene.terrain = Terrain{Image<float>(3, 3, -0.5f), {6, 6}, {{}}};
    const std::array<Sky, 4> skies{{{.color = {1, 0, 0}},
                                    {.type = SkyType::Gradient},
                                    {.type = SkyType::Image, .image = HdrImage(8, 4, {0, 1, 0, 1})},
                                    {.color = {0, 0, 1}}}};
    Stage stage(scene, shot());
    HdrImage last = stage.draw();
    for (int step = 0; step < 6; ++step) {
        if (step < 4) stage.world.setSky(scene.sky = skies[step]);
        if (step == 4) stage.world.setFog(scene.fog = {{1, 1, 0}, 0.3f});
        if (step == 5) stage.world.setAmbient(scene.ambient = glm::vec3(1));
        const World loaded(scene);
        const HdrImage fresh = Renderer(HeadlessContext::loader(), loaded, shot().options).captureLinear(stage.view);
        EXPECT_GT(meanDifference(fresh, last), 0.01f) << step;
        last = stage.draw();
        EXPECT_LT(meanDifference(fresh, last), 0.001f) << step;
    }
    EXPECT_THROW(stage.world.setFog({.density = -1}), Error);
}

TEST_P(GameViews, AHiddenRoofShowsTheBakedRoomInItsShade) {
    Scene scene = floorScene();
    scene.lights = {sunFrom({0, 1, 0})};
    addObject(scene, makeBox({-2, 2, -2}, {0, 2.2f, 2}), {.color = {1, 0, 0}}).name = "roof";
    scene.camera = {.position = {0, 9, 0}, .lookAt = {0, 0, 0}, .orthoHeight = 2};
    const BakeOptions options{
        .quality = Quality::Draft, .atlas = 128, .samples = 1, .bounces = 0, .targets = {Target::Float}};
    for (const Scene& level : {scene, sceneFor(bake(scene, options))}) {
        Stage stage(level, shot());
        stage.world.addDecal({.position = {-0.5f, 2.2f, 0.5f}, .size = {0.4f, 0.4f}});
        for (const bool visible : {true, false, true}) {
            stage.world.setVisible("roof", visible);
            const HdrImage picture = stage.draw();
            EXPECT_TRUE(near(floorAt(picture, -0.6f, 0), {visible ? 1 : 0, 0, 0}, 0.03f));
            EXPECT_TRUE(near(floorAt(picture, -0.5f, 0.5f), glm::vec3(visible ? 1 : 0), 0.03f));
            EXPECT_TRUE(near(floorAt(picture, 0.6f, 0), glm::vec3(1), 0.03f));
            EXPECT_NEAR(stage.world.castRay(rayThrough(stage.view, {0.2f, 0.5f}))->position.y, visible ? 2.2f : 0,
                        1e-4f);
            EXPECT_NEAR(stage.world.castRay({{-0.6f, 1, 0}, {0, 1, 0}})->distance, 1, 1e-4f);
        }
        EXPECT_THROW(stage.world.setVisible("attic", false), Error);
    }
}

TEST_P(GameViews, DebugLinesKeepTheirColourAndWidthAndHideBehindThings) {
    Scene scene = flatScene(glm::vec3(0));
    scene.exposure = 0.01f;
    scene.fog = {glm::vec3(0), 9};
    Stage stage(scene, shot());
    DebugLines lines;
    stage.view.lines = &lines;
    for (const float orthoHeight : {0.0f, 2.0f}) {
        stage.view.camera.orthoHeight = orthoHeight;
        for (const auto& [y, onTop, seen] :
             {std::tuple(0.0f, false, true), {0.9f, false, true}, {-30.0f, false, false}, {-30.0f, true, true}}) {
            lines.clear();
            lines.line({-99, y, 0}, {99, y, 0}, {.color = {0.5f, 0, 1, 1}, .onTop = onTop, .width = 3});
            const ByteImage picture = shown(stage);
            for (int row = 13; row <= 19; ++row) {
                const bool covered = seen && std::abs(row - 16) <= 1;
                EXPECT_TRUE(near(lightOf(picture.at(5, row)), covered ? glm::vec3(0.5f, 0, 1) : glm::vec3(0), 0.01f))
                    << orthoHeight << " " << y << " " << row;
            }
        }
    }
    stage.view.camera.orthoHeight = 0;
    lines.clear();
    lines.line({0.25f, 0, 0}, {0.25f, 5, 0}, {.width = 3});  // It passes the eye.
    EXPECT_EQ(shown(stage).at(30, 16), BytePixel(255));
    EXPECT_EQ(shown(stage).at(5, 16).r, 0);
    lines.clear();
    lines.line({-99, 0, 0}, {99, 0, 0}, {.width = 8});
    stage.view.scale = 0.5f;
    const ByteImage scaled = shown(stage);
    float width = 0;
    for (int row = 0; row < scaled.height; ++row) width += lightOf(scaled.at(5, row)).r;
    EXPECT_NEAR(width, 8, 0.5f);
    lines.box({glm::vec3(0), glm::vec3(1)});
    EXPECT_EQ(lines.lines().size(), 13U);
}

}  // namespace
}  // namespace sconce::test
