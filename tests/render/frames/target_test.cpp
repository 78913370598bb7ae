#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "../baked_scenes.hpp"
#include "frames.hpp"
#include "gpu/program.hpp"
#include "render/common/device_class.hpp"

// Where a frame is drawn, and what that costs a tiled GPU.

namespace sconce::test {
namespace {

RUN_ON_BOTH_APIS(Targets);

constexpr unsigned kColor0 = 0x8ce0, kDepthAttachment = 0x8d00, kDepthBit = 0x100, kColorBit = 0x4000;

void addPane(Scene& scene) {
    addObject(scene, makeQuad({-1, 0, 0}, {2, 0, 0}, {0, 1, 0}),
              {.emission = glm::vec3(0.4f), .alphaMode = AlphaMode::Blend, .opacity = 0.5f});
}

Hud stripes() {
    Hud hud;
    for (const float x : {2.0f, 4.0f, 6.0f}) hud.rectangle({{x, 0}, {1, 32}}, {1, 1, 1, 1});
    hud.rectangle({{16, 0}, {16, 32}}, {0.8f, 0, 0.3f, 0.5f});
    return hud;
}

TEST_P(Targets, AScaledPictureKeepsItsHudSharp) {
    Scene scene = floorScene({.emission = {0.02f, 0.2f, 0.4f}});
    scene.exposure = 1;
    Stage stage(scene, {.size = {32, 32}, .api = GetParam()});
    const Hud hud = stripes();
    stage.view.hud = &hud;
    const ByteImage whole = stage.renderer.capture(stage.view);
    stage.view.scale = 0.3f;
    EXPECT_LE(mostCodesApart(stage.renderer.capture(stage.view), whole), 2);
    const gpu::Target window({.size = stage.view.size, .format = gpu::TargetFormat::Rgba8});
    stage.renderer.draw(stage.view, {window.framebuffer()});
    EXPECT_LE(mostCodesApart(contentsOf(window), whole), 2);
    for (const float bad : {0.0f, 1.1f, NAN}) {
        stage.view.scale = bad;
        EXPECT_THROW(stage.renderer.capture(stage.view), Error);
    }
}

TEST_P(Targets, AScaledPictureIsTheSmallOneStretched) {
    Stage stage(solidScene(), {.size = {11, 11}, .api = GetParam()});
    const ByteImage small = stage.renderer.capture(stage.view);
    stage.view.size = {33, 33};
    const HdrImage linear = stage.draw();
    stage.view.scale = 1.0f / 3;
    const ByteImage large = stage.renderer.capture(stage.view);
    EXPECT_LE(mostCodesApart(paint(11, 11, [&](int x, int y) { return large.at(3 * x + 1, 3 * y + 1); }), small), 1);
    EXPECT_EQ(meanDifference(stage.draw(), linear), 0);
}

TEST_P(Targets, AScaledPictureFillsItsRectangleAndItsDepth) {
    Scene scene;
    addObject(scene, makeQuad({-9, -9, -4}, {9, 0, 0}, {0, 18, 0}), {.emission = glm::vec3(1)});
    Stage stage(scene, {.size = {16, 16}, .api = GetParam()});
    stage.view.matrices = {glm::mat4(1), glm::perspective(1.0f, 1.0f, 2.0f, 20.0f)};
    stage.view.scale = 0.5f;
    gpu::Target window({.size = {32, 16}});
    window.bind();
    gpu::Device device(HeadlessContext::loader());
    device.clear();
    stage.renderer.draw(stage.view, {.framebuffer = window.framebuffer(), .corner = {16, 0}, .depth = true});

    const gpu::Program wall(
        device, "wall",
        "void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0.9, 1); }",
        "out vec4 color; void main() { color = vec4(0, 0, 1, 1); }");
    device.beginFrame();
    window.bind();
    wall.use();
    device.drawFullscreen({});
    const ByteImage shown = contentsOf(window);
    for (int x = 0; x < 32; ++x) EXPECT_EQ(shown.at(x, 8).r > 100, x >= 16 && x < 24) << x;
}

struct TwoWays {
    std::size_t copiesSaved = 0;
    int codesApart = 0;
};

// Into the middle of a framebuffer, with and without the loan of its depth.
TwoWays drawBothWays(const Scene& scene, Api api, const gpu::Target::Layout& host, int msaa, View view = {}) {
    const HeadlessContext context(api);
    World world(scene);
    world.advance(0.1);
    view.camera = scene.camera;
    view.size = {32, 32};
    std::array<ByteImage, 2> pictures;
    std::array<std::size_t, 2> calls{};
    for (const bool borrows : {false, true}) {
        Renderer renderer(HeadlessContext::loader(), world, {.msaa = msaa, .borrowDepth = borrows});
        const gpu::Target window({{40, 40}, host.format, host.samples, false, host.hasDepth});
        window.bind();
        gpu::Device(HeadlessContext::loader()).clearToWhite();
        calls[borrows] = renderer.draw(view, {window.framebuffer(), {3, 5}}).drawCalls;
        pictures[borrows] = contentsOf(window);
    }
    return {calls[0] - calls[1], mostCodesApart(pictures[0], pictures[1])};
}

TEST_P(Targets, APictureIsDrawnStraightIntoItsDestinationWhereItLooksTheSame) {
    const gpu::Target::Layout plain{.format = gpu::TargetFormat::Rgba8}, srgb;
    const Hud hud = stripes();
    Scene paned = solidScene(), smoky = solidScene();
    addPane(paned);
    smoky.emitters = {{.burst = 9}};
    Scene turnedAway = paned;
    turnedAway.camera.lookAt = {9, 1, 3};
    const auto expect = [&](const char* what, std::size_t saved, const TwoWays& ways) {
        EXPECT_EQ(ways.copiesSaved, saved) << what;
        EXPECT_LE(ways.codesApart, saved * 2) << what;
    };
    expect("solid", 1, drawBothWays(solidScene(), GetParam(), plain, 1));
    expect("normals", 1, drawBothWays(solidScene(), GetParam(), plain, 1, {.show = Show::Normal}));
    expect("a pane out of view", 1, drawBothWays(turnedAway, GetParam(), plain, 1));
    expect("blending in sRGB", 1, drawBothWays(paned, GetParam(), srgb, 1, {.hud = &hud}));
    expect("samples in sRGB", GetParam() == Api::Gles ? 1 : 0, drawBothWays(paned, GetParam(), {.samples = 4}, 4));
    expect("a pane", 0, drawBothWays(paned, GetParam(), plain, 1));
    expect("a HUD", 0, drawBothWays(solidScene(), GetParam(), plain, 1, {.hud = &hud}));
    expect("soft particles", 0, drawBothWays(smoky, GetParam(), srgb, 1));
    expect("too few samples", 0, drawBothWays(solidScene(), GetParam(), srgb, 4));
    expect("no depth", 0, drawBothWays(solidScene(), GetParam(), {.hasDepth = false}, 1));
}

// Mesa as a tiled GPU. What is invalidated turns to rubbish, and the samples on a tile are played by a single one.
struct Tiler {
    static inline int depthsDropped = 0, colorsDropped = 0, resolvesByBlit = 0, depthsCopiedFromTile = 0, reads = 0;
    static inline int framebufferOnTile = 0;

    static void reset() { depthsDropped = colorsDropped = resolvesByBlit = depthsCopiedFromTile = reads = 0; }
    static int bound(unsigned binding) {
        int name = 0;
        callGl("glGetIntegerv", binding, &name);
        return name;
    }

    static void invalidate(unsigned, int count, const unsigned* attachments) {
        constexpr unsigned kColor = 0x1800, kDepth = 0x1801;
        constexpr std::array<float, 4> kRubbish{0, 1, 1, 1};
        for (const unsigned attachment : std::span(attachments, count)) {
            ++(attachment == kDepthAttachment ? depthsDropped : colorsDropped);
            unsigned char writesDepth = 0;
            callGl("glGetBooleanv", 0x0b72U, &writesDepth);
            callGl("glDepthMask", std::uint8_t{1});
            callGl("glClearBufferfv", attachment == kColor0 ? kColor : kDepth, 0, kRubbish.data());
            callGl("glDepthMask", writesDepth);
        }
    }
    static void blit(int x0, int y0, int x1, int y1, int x2, int y2, int x3, int y3, unsigned buffers,
                     unsigned filter) {
        constexpr unsigned kReadBinding = 0x8caa;
        resolvesByBlit += buffers == kColorBit ? 1 : 0;
        depthsCopiedFromTile += buffers == kDepthBit && bound(kReadBinding) == framebufferOnTile ? 1 : 0;
        callGl("glBlitFramebuffer", x0, y0, x1, y1, x2, y2, x3, y3, buffers, filter);
    }
    static void read(int x, int y, int width, int height, unsigned format, unsigned type, void* pixels) {
        reads += pixels != nullptr ? 1 : 0;  // Otherwise they go to a buffer, and nothing waits.
        callGl("glReadPixels", x, y, width, height, format, type, pixels);
    }
    static void* loader(const char* name) {
        void* found = HeadlessContext::loader()(name);
        replace(found, name, "glInvalidateFramebuffer", invalidate);
        replace(found, name, "glBlitFramebuffer", blit);
        replace(found, name, "glReadPixels", read);
        return found;
    }

    static const char* extension(unsigned name, unsigned index) {
        return index == 0 ? "GL_EXT_multisampled_render_to_texture" : callGl<const char*>("glGetStringi", name, index);
    }
    static void storeOnTile(unsigned target, int, unsigned format, int width, int height) {
        callGl("glRenderbufferStorage", target, format, width, height);
    }
    static void attachOnTile(unsigned target, unsigned attachment, unsigned kind, unsigned texture, int mip,
                             int samples) {
        constexpr unsigned kDrawBinding = 0x8ca6;
        EXPECT_EQ(samples, 4);
        framebufferOnTile = bound(kDrawBinding);
        callGl("glFramebufferTexture2D", target, attachment, kind, texture, mip);
    }
    static void* loaderWithTileResolve(const char* name) {
        void* found = loader(name);
        replace(found, name, "glGetStringi", extension);
        replace(found, name, "glRenderbufferStorageMultisampleEXT", storeOnTile);
        replace(found, name, "glFramebufferTexture2DMultisampleEXT", attachOnTile);
        return found;
    }
    static void* loaderThatKeepsAll(const char* name) {
        void* found = HeadlessContext::loader()(name);
        replace(
            found, name, "glInvalidateFramebuffer", +[](unsigned, int, const unsigned*) {});
        return found;
    }
};

TEST(Tiles, NoDepthOrSamplesAreStoredAndNoneIsMissed) {
    Scene scene = solidScene();
    scene.exposure.reset();
    scene.water = Water{.level = 0.1f};
    scene.emitters = {{.burst = 9}};
    addObject(scene, makeQuad({-1, 0.2f, 2}, {2, 0, 0}, {0, 0, -2}),
              {.shading = Shading::Pbr, .metallic = 0.8f, .roughness = 0.1f})
        .planarReflection = true;
    const HeadlessContext context(Api::Gles);
    World world(scene);
    world.advance(0.1);
    const View view{.camera = scene.camera, .size = {48, 48}};
    const ByteImage expected = Renderer(Tiler::loaderThatKeepsAll, world).capture(view);
    Tiler::reset();
    EXPECT_EQ(mostCodesApart(Renderer(Tiler::loader, world).capture(view), expected), 0);
    EXPECT_GE(Tiler::depthsDropped, 5) << "the frame, the meter, the water's picture and the mirror's two";
    EXPECT_GE(Tiler::colorsDropped, Tiler::resolvesByBlit);
    EXPECT_EQ(Tiler::resolvesByBlit, 1);
}

TEST(Tiles, SamplesAreResolvedThereUnlessDepthIsCopied) {
    const HeadlessContext context(Api::Gles);
    World world(solidScene());
    Renderer renderer(Tiler::loaderWithTileResolve, world);
    const View view{.camera = world.scene().camera, .size = {32, 32}};
    Tiler::reset();
    EXPECT_GT(middleOf(renderer.capture(view)).r, 100);
    EXPECT_EQ(Tiler::resolvesByBlit, 0);
    EXPECT_EQ(Tiler::depthsDropped, 1);
    EXPECT_EQ(Tiler::colorsDropped, 0);

    world.particles().burst({.burst = 9});
    world.advance(0.1);
    renderer.capture(view);
    EXPECT_EQ(Tiler::resolvesByBlit, 1);
    EXPECT_EQ(Tiler::depthsCopiedFromTile, 0);
}

TEST(Tiles, OnlyTheMetersFirstReadingWaitsForTheGpu) {
    Scene scene = solidScene();
    scene.exposure.reset();
    const HeadlessContext context(Api::Gles);
    World world(scene);
    Renderer renderer(Tiler::loader, world);
    Tiler::reset();
    for (int frame = 0; frame < 4; ++frame) {
        renderer.drawOffscreen({.camera = scene.camera, .size = {8, 8}});
        world.advance(1);
    }
    EXPECT_EQ(Tiler::reads, 1);
}

int linkedPrograms = 0;

TEST(Preparing, LeavesNothingToLinkInPlay) {
    Scene scene = bakedFloor({.light = halfTexels(1, {glm::vec3(0.5f)})});
    editLight(scene).probeGrid = evenGrid(glm::vec3(0.5f));
    scene.lights = {
        sunFrom({1, 2, 0}),
        {.name = "torch", .type = LightType::Spot, .mode = LightMode::Dynamic, .level = 0, .position = {0, 1, 0}}};
    addPane(scene);
    addHingedStrip(scene, 2);
    scene.emitters = {{.rate = 20}};
    const HeadlessContext context(Api::Gles);
    World world(scene);
    Renderer renderer(
        [](const char* name) {
            void* found = HeadlessContext::loader()(name);
            replace(
                found, name, "glLinkProgram", +[](unsigned program) {
                    ++linkedPrograms;
                    callGl("glLinkProgram", program);
                });
            return found;
        },
        world);
    world.set("torch", 1);
    renderer.prepare({.camera = {.position = {0, 9, 0}, .lookAt = {0, 10, 1}}, .size = {8, 8}});
    EXPECT_GT(std::exchange(linkedPrograms, 0), 0);

    const Hud hud = stripes();
    const gpu::Target window({.size = {8, 8}, .format = gpu::TargetFormat::Rgba8});
    world.spawn("strip", glm::mat4(1));
    for (const float level : {1.0f, 0.0f}) {
        world.set("torch", level);
        world.advance(1);
        renderer.draw({.camera = scene.camera, .size = {8, 8}, .hud = &hud, .scale = 1 - level / 2},
                      {window.framebuffer()});
    }
    EXPECT_EQ(linkedPrograms, 0);
}

const char* nameOfAPhone(unsigned name) {
    constexpr unsigned kRenderer = 0x1f01;
    return name == kRenderer ? "Mali-G57 MC2" : callGl<const char*>("glGetString", name);
}

TEST(DeviceClasses, ChooseTheAnisotropyThatNobodyGave) {
    for (const char* name : {"Mali-T830", "Mali-G52 (Panfrost)", "Mali-G310", "Adreno (TM) 610", "PowerVR Rogue GE8320",
                             "V3D 4.2", "ANGLE (Qualcomm, Adreno (TM) 506, OpenGL ES 3.2)"})
        EXPECT_EQ(render::classOfGpu(name), DeviceClass::WeakPhone) << name;
    for (const char* name : {"Mali-G78", "Mali-G610 MC6", "Mali-G720-Immortalis", "Adreno (TM) 740", "Apple GPU"})
        EXPECT_EQ(render::classOfGpu(name), DeviceClass::Phone) << name;
    for (const char* name : {"NVIDIA GeForce RTX 3060", "Apple M2", "Mesa Intel(R) UHD Graphics 620", ""})
        EXPECT_EQ(render::classOfGpu(name), DeviceClass::Desktop) << name;

    const HeadlessContext context(Api::Gles);
    const World world;
    const GlLoader phone = [](const char* name) {
        void* found = HeadlessContext::loader()(name);
        replace(found, name, "glGetString", nameOfAPhone);
        return found;
    };
    EXPECT_EQ(queryDeviceClass(phone), DeviceClass::WeakPhone);
    EXPECT_EQ(Renderer(phone, world).options().anisotropy, 2);
    EXPECT_EQ(Renderer(phone, world, {.anisotropy = 8}).options().anisotropy, 8);
    EXPECT_EQ(Renderer(HeadlessContext::loader(), world).options().anisotropy, 8);
}

}  // namespace
}  // namespace sconce::test
