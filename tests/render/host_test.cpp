#include <glm/ext/matrix_clip_space.hpp>

#include "baked_scenes.hpp"
#include "gpu/program.hpp"
#include "gpu/target.hpp"

// What a game does that has its own window, cameras and drawing.

namespace sconce::test {
namespace {

RUN_ON_BOTH_APIS(Host);

constexpr unsigned kDepthTest = 0x0b71, kRasterizerDiscard = 0x8c89, kUnpackSkipRows = 0x0cf3;
constexpr unsigned kVertexArrayBinding = 0x85b5, kSamplerBinding = 0x8919, kCurrentProgram = 0x8b8d;

// Something of each kind that depends on the shape of the view: a sky, water, a mirror and a shadow.
Scene yard() {
    Scene scene;
    scene.sky.type = SkyType::Gradient;
    scene.lights = {sunFrom({1, 2, 1})};
    scene.exposure = 1;
    scene.water = Water{.level = -1, .ripples = 0};
    addObject(scene, floorMesh(2), {.shading = Shading::Pbr, .metallic = 0.8f, .roughness = 0}).planarReflection = true;
    Material red{.color = {1, 0.1f, 0.1f}};
    red.map(MapSlot::Color) = addMap(scene, BytePixel(200));
    addObject(scene, makeQuad({0.2f, 0, -1}, {1, 0, 0}, {0, 1, 0}), red);
    scene.camera = {.position = {0, 1, 3}, .lookAt = {0, 0.5f, 0}, .fov = 90};
    return scene;
}

CameraMatrices matricesOf(const Camera& camera, const glm::vec2& least = {-1, -1}, const glm::vec2& most = {1, 1}) {
    return {glm::lookAt(camera.position, camera.lookAt, camera.up),
            glm::frustum(least.x / 2, most.x / 2, least.y / 2, most.y / 2, 0.5f, 50.0f)};
}

template <class Pixel>
Image<Pixel> cropped(const Image<Pixel>& image, const glm::ivec2& corner, int side) {
    Image<Pixel> part(side, side);
    for (int i = 0; i < side * side; ++i) part.pixels[i] = image.at(corner.x + i % side, corner.y + i / side);
    return part;
}

int largestDifference(const ByteImage& a, const ByteImage& b) {
    float largest = 0;
    for (std::size_t i = 0; i < a.pixels.size(); ++i)
        largest = std::max(largest, maxComponent(glm::abs(glm::vec3(a.pixels[i]) - glm::vec3(b.pixels[i]))));
    return static_cast<int>(largest);
}

TEST_P(Host, AnOffCentreProjectionShowsItsPartOfTheWholeView) {
    Stage stage(yard(), {.size = {64, 64}, .api = GetParam()});
    const HdrImage whole = stage.draw();
    stage.view.size = {32, 32};
    for (const glm::ivec2 quarter : {glm::ivec2(0, 0), glm::ivec2(1, 0), glm::ivec2(1, 1)}) {
        const glm::vec2 least(quarter.x - 1, -quarter.y);
        stage.view.matrices = matricesOf(stage.view.camera, least, least + 1.0f);
        EXPECT_LT(meanDifference(stage.draw(), cropped(whole, 32 * quarter, 32)), 0.003f) << quarter.x << quarter.y;
    }
}

TEST(HostMatrices, ThatCannotBeDrawnAreRefused) {
    Stage stage(floorScene());
    const CameraMatrices good = matricesOf(Camera());
    for (const CameraMatrices& bad : {CameraMatrices{good.viewFromWorld, glm::ortho(-1.0f, 1.0f, -1.0f, 1.0f)},
                                      {good.viewFromWorld, glm::scale(good.clipFromView, {1, -1, 1})},
                                      {good.viewFromWorld, glm::perspectiveLH(1.0f, 1.0f, 1.0f, 9.0f)},
                                      {glm::scale(good.viewFromWorld, {-1, 1, 1}), good.clipFromView},
                                      {glm::scale(good.viewFromWorld, {2, 1, 1}), good.clipFromView},
                                      {glm::mat4(0), good.clipFromView}}) {
        stage.view.matrices = bad;
        EXPECT_THROW(stage.draw(), Error);
    }
}

TEST_P(Host, TwoEyesShareAFramebufferWhateverItsEncoding) {
    Stage stage(yard(), {.size = {32, 32}, .api = GetParam()});
    std::array<View, 2> eyes{stage.view, stage.view};
    eyes[0].matrices = matricesOf({.position = {-0.3f, 1, 3}}, {-1.2f, -1}, {0.8f, 1});
    eyes[1].matrices = matricesOf({.position = {0.3f, 1, 3}}, {-0.8f, -1}, {1.2f, 1});
    for (const gpu::TargetFormat format : {gpu::TargetFormat::Rgba8, gpu::TargetFormat::Srgb8}) {
        const gpu::Target both({.size = {64, 40}, .format = format});
        for (int eye = 0; eye < 2; ++eye) stage.renderer.draw(eyes[eye], {both.framebuffer(), {32 * eye, 8}});
        ByteImage shown;
        both.read(shown);
        for (int eye = 0; eye < 2; ++eye)
            EXPECT_LE(largestDifference(cropped(shown, {32 * eye, 0}, 32), stage.renderer.capture(eyes[eye])), 1);
    }
}

TEST_P(Host, GetsDepthInItsOwnProjection) {
    Scene scene;
    addObject(scene, makeQuad({-1, -1, -4}, {2, 0, 0}, {0, 2, 0}));
    Stage stage(scene, {.api = GetParam(), .options = {.msaa = 4}});
    gpu::Target window({.size = stage.view.size});
    EXPECT_THROW(stage.renderer.draw(stage.view, {.framebuffer = window.framebuffer(), .depth = true}), Error);
    stage.view.matrices = {glm::scale(glm::mat4(1), glm::vec3(2)), glm::perspective(1.0f, 1.0f, 2.0f, 20.0f)};
    stage.renderer.draw(stage.view, {.framebuffer = window.framebuffer(), .depth = true});

    gpu::Device device(HeadlessContext::loader());
    const gpu::Program copy(
        device, "copy",
        "void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0, 1); }",
        "uniform sampler2D uDepth; out vec4 color;"
        "void main() { color = texelFetch(uDepth, ivec2(gl_FragCoord.xy), 0); }");
    const gpu::Texture& depth = window.copyDepth();
    const gpu::Target floats({.size = stage.view.size, .format = gpu::TargetFormat::Rgba32F});
    floats.bind();
    copy.use();
    copy.set("uDepth", depth, {.nearest = true, .mips = false});
    device.drawFullscreen({.depthTest = false, .depthWrite = false});
    HdrImage depths;
    floats.read(depths);
    EXPECT_NEAR(middleOf(depths).r, (1 / 2.0 - 1 / 8.0) / (1 / 2.0 - 1 / 20.0), 1e-5);
    EXPECT_EQ(depths.at(0, 0).r, 1);
}

TEST_P(Host, NeitherSideIsUpsetByTheOthersState) {
    Stage stage(yard(), shot());
    const HdrImage expected = stage.draw();
    Renderer second(HeadlessContext::loader(), stage.world, Shot().options);
    callGl("glEnable", kRasterizerDiscard);
    callGl("glClearDepthf", 0.0f);
    callGl("glPixelStorei", kUnpackSkipRows, 1);
    EXPECT_EQ(meanDifference(second.captureLinear(stage.view), expected), 0);

    for (const unsigned binding : {kVertexArrayBinding, kSamplerBinding, kCurrentProgram, kDepthTest}) {
        int name = -1;
        callGl("glGetIntegerv", binding, &name);
        EXPECT_EQ(name, 0) << binding;
    }
}

TEST_P(Host, TheRendererFollowsItsWorldToTheNextLevel) {
    const Scene next = floorScene({.emission = {0, 1, 0}});
    Stage stage(yard(), {.api = GetParam()});
    stage.draw();
    stage.world = World(next);
    stage.view.camera = next.camera;
    EXPECT_TRUE(near(glm::vec3(middleOf(stage.draw())), {0, 1, 0}, 0.01f));
}

TEST_P(Host, ALostContextIsRebuiltAndTheNextOnesNamesAreLeftAlone) {
    std::optional<HeadlessContext> context(GetParam());
    const World world(yard());
    Renderer renderer(HeadlessContext::loader(), world);
    const View view{.camera = world.scene().camera, .size = {32, 32}};
    const ByteImage before = renderer.capture(view);

    context.emplace(GetParam());
    const gpu::Target hosts({.size = view.size});  // It has the names that the renderer had first.
    renderer.forgetContext();
    EXPECT_NE(callGl<unsigned char>("glIsTexture", hosts.color().name()), 0);
    EXPECT_NE(callGl<unsigned char>("glIsFramebuffer", hosts.framebuffer()), 0);
    EXPECT_EQ(largestDifference(renderer.capture(view), before), 0);
}

}  // namespace
}  // namespace sconce::test
