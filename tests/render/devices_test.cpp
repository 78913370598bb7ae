#include <cstring>
#include <set>

#include "baked_scenes.hpp"
#include "core/pixel_format.hpp"
#include "support/baked_light.hpp"

// Mesa, made to offer no more than a phone or a Mac does.

namespace sconce::test {
namespace {

RUN_ON_BOTH_APIS(Devices);

constexpr int kLargestSide = 16;

// A loader is a plain function, so each kind of device is a list of the functions that it replaces.
void* loadWith(const char* name, std::initializer_list<std::pair<const char*, void*>> replacements) {
    for (const auto& [replaced, function] : replacements) {
        if (std::strcmp(name, replaced) == 0) return function;
    }
    return HeadlessContext::loader()(name);
}

void getSmallLimits(unsigned name, int* values) {
    constexpr unsigned kMaxTextureSize = 0x0d33;
    callGl("glGetIntegerv", name, values);
    if (name == kMaxTextureSize) *values = kLargestSide;
}

void* smallDevice(const char* name) {
    return loadWith(name, {{"glGetIntegerv", reinterpret_cast<void*>(getSmallLimits)}});
}

const char* getCoreExtension(unsigned name, unsigned index) {
    const char* extension = callGl<const char*>("glGetStringi", name, index);
    return std::strcmp(extension, "GL_EXT_texture_sRGB") == 0 ? "GL_APPLE_flush_render" : extension;
}

void* mac(const char* name) {
    return loadWith(name, {{"glGetStringi", reinterpret_cast<void*>(getCoreExtension)}});
}

constexpr unsigned kRgba32F = 0x8814;

void getSampleCounts(unsigned target, unsigned format, unsigned name, int size, int* values) {
    if (format != kRgba32F) callGl("glGetInternalformativ", target, format, name, size, values);
}

void storeSamples(unsigned target, int samples, unsigned format, int width, int height) {
    EXPECT_TRUE(format != kRgba32F || samples == 0);
    callGl("glRenderbufferStorageMultisample", target, samples, format, width, height);
}

void* phoneWithoutFloatSamples(const char* name) {
    return loadWith(name, {{"glGetInternalformativ", reinterpret_cast<void*>(getSampleCounts)},
                           {"glRenderbufferStorageMultisample", reinterpret_cast<void*>(storeSamples)}});
}

struct OnDevice {
    OnDevice(GlLoader device, Api api, Scene scene)
        : context(api),
          world(std::move(scene)),
          renderer(device, world, Shot().options),
          view{.camera = world.scene().camera, .size = glm::ivec2(kLargestSide - 1)} {}

    HdrImage draw() { return renderer.captureLinear(view); }

    HeadlessContext context;
    World world;
    Renderer renderer;
    View view;
};

// Red on the left and green on the right.
ByteImage twoHalves(int width, int height) {
    return paint(width, height,
                 [&](int x, int) { return 2 * x < width ? BytePixel(255, 0, 0, 255) : BytePixel(0, 255, 0, 255); });
}

TEST_P(Devices, PixelArtKeepsItsColorsUnderAnisotropy) {
    Scene scene = floorScene();
    scene.materials[0].map(MapSlot::Color) = addMap(scene, twoHalves(4, 4));
    scene.materials[0].map(MapSlot::Color).nearest = true;
    std::set<float> reds;
    const Shot even{.show = Show::Albedo, .size = {32, 32}, .api = GetParam()};
    for (const glm::vec4& pixel : draw(scene, even).pixels) reds.insert(std::round(255 * pixel.r));
    EXPECT_EQ(reds, (std::set<float>{0, 255}));
}

TEST(Device, AWeakOneCanAskForFewerOfATerrainsTriangles) {
    Scene scene{.materials = {{}}, .terrain = Terrain{Image<float>(257, 257), {256, 256}, {{}}}};
    for (int i = 0; i < 257 * 257; ++i) scene.terrain->heights.pixels[i] = static_cast<float>(i % 7);
    scene.camera = {.position = {0, 200, 0}, .lookAt = {0, 0, 0}};
    const auto trianglesAt = [&](float detail) {
        Stage stage(scene, {.show = Show::Depth, .size = {256, 256}, .options = {.msaa = 1, .terrainDetail = detail}});
        return stage.renderer.drawOffscreen(stage.view).triangles;
    };
    EXPECT_LT(2 * trianglesAt(0.02f), trianglesAt(1));
    EXPECT_THROW(trianglesAt(0), Error);
}

TEST(Device, AMacGetsSrgbBlocks) {
    const HeadlessContext context(Api::Gl);
    EXPECT_TRUE(queryTextureSupport(mac).s3tcSrgb);
}

TEST(Device, ALinearPictureTakesOnlyTheSamplesThatItsFormatHas) {
    Scene scene = floorScene();
    scene.ambient = glm::vec3(1e6f);
    EXPECT_TRUE(within(middleOf(OnDevice(phoneWithoutFloatSamples, Api::Gles, scene).draw()), scene.ambient));
}

TEST_P(Devices, AReflectionStaysClearOfTheLargestHalfFloat) {
    Scene scene = floorScene({.shading = Shading::Pbr, .metallic = 1, .roughness = 0});
    scene.instances[0].planarReflection = true;
    scene.sky.color = glm::vec3(1e6f);
    const float mirrored = middleColor(scene, shot()).r;
    EXPECT_GT(mirrored, 30000);
    EXPECT_LT(mirrored, 35000);
}

TEST_P(Devices, TooLargeAMapSkyOrSpriteIsShownSmaller) {
    Scene scene = floorScene({.shading = Shading::Unlit});
    scene.materials[0].map(MapSlot::Color) = addMap(scene, twoHalves(100, 30));
    scene.sky = {.type = SkyType::Image, .image = HdrImage(70, 35, {1, 2, 3, 1})};
    editLight(scene).lightmaps = {
        {.light = halfTexels(1, {glm::vec3(1)})}};  // So that the sky is not filtered into cubes.
    scene.meshes[0].lightmapUvs = scene.meshes[0].uvs[0];
    scene.instances[0].lightmap = 0;
    scene.reflections.automatic = false;
    OnDevice device(smallDevice, GetParam(), scene);
    EXPECT_TRUE(near(floorAt(device.draw(), -0.5f, 0), {1, 0, 0}, 0.01f));
    EXPECT_TRUE(near(floorAt(device.draw(), 0.5f, 0), {0, 1, 0}, 0.01f));
    device.view.camera.lookAt = {1, 2, 0};
    EXPECT_TRUE(within(middleOf(device.draw()), {1, 2, 3}));

    Hud hud;
    hud.sprite(std::make_shared<ByteImage>(twoHalves(64, 64)), {{0, 0}, {15, 15}}, {.part = {{0, 0}, {24, 24}}});
    device.view.hud = &hud;
    device.view.exposure = 1;
    EXPECT_EQ(middleOf(device.renderer.capture(device.view)), BytePixel(255, 0, 0, 255));
}

TEST_P(Devices, TheSunsShadowMapsAreNoLargerThanTheyMayBe) {
    Scene scene = floorScene();
    scene.lights = {sunFrom({0, 1, 0})};
    EXPECT_TRUE(within(middleOf(OnDevice(smallDevice, GetParam(), scene).draw()), glm::vec3(1)));
}

TEST_P(Devices, TooLargeABakedTextureStartsFromTheMipThatFits) {
    // Each mip is of red BC1 blocks, and the first that fits is no whole number of them.
    PackedTexture blocks{.format = PixelFormat::Bc1, .srgb = true, .width = 40, .height = 40};
    for (int side = 40; side > 0; side /= 2) {
        Bytes& mip = blocks.mips.emplace_back(byteCount(blocks.format, side, side));
        for (std::size_t i = 1; i < mip.size(); i += 8) mip[i] = 0xf8;
    }
    Scene scene = floorScene({.shading = Shading::Unlit});
    scene.textures = {{.packed = blocks}};
    scene.materials[0].map(MapSlot::Color).texture = 0;
    EXPECT_TRUE(near(glm::vec3(middleOf(OnDevice(smallDevice, GetParam(), scene).draw())), {1, 0, 0}, 0.01f));
}

TEST_P(Devices, TooLargeAPageKeepsItsLightAndItsLayers) {
    for (const int mipCount : {1, 2}) {
        // The right half is brighter, and a lamp adds to its top.
        Lightmap page;
        LightLayer layer{.light = 0};
        for (int mip = 0; mip < mipCount; ++mip) {
            const int side = 32 >> mip, tiles = side / LayerTile::kSide;
            std::vector<glm::vec3> texels(side * side);
            for (int i = 0; i < side * side; ++i) texels[i] = glm::vec3(2 * (i % side) < side ? 1 : 2);
            if (mip == 0) page.light = halfTexels(side, texels);
            if (mip > 0) page.light.mips.push_back(halfTexels(side, texels).mips[0]);
            for (int i = 0; i < tiles * tiles / 2; ++i) {
                LayerTile tile{.mip = mip, .place = {i % tiles, i / tiles}, .scale = 0.01f};
                tile.codes.fill(glm::ivec3(10));
                if (2 * tile.place.x >= tiles) layer.tiles.push_back(tile);
            }
        }
        Scene scene = bakedFloor(page);
        scene.lights = {{.name = "lamp", .mode = LightMode::Switchable}};
        editLight(scene).layers = {layer};
        OnDevice device(smallDevice, GetParam(), scene);
        EXPECT_TRUE(within(floorAt(device.draw(), -0.5f, -0.5f), glm::vec3(1))) << mipCount;
        EXPECT_TRUE(within(floorAt(device.draw(), 0.5f, -0.5f), glm::vec3(3))) << mipCount;
        device.world.set("lamp", 0.5f);
        EXPECT_TRUE(within(floorAt(device.draw(), 0.5f, -0.5f), glm::vec3(2.5f))) << mipCount;
        EXPECT_TRUE(within(floorAt(device.draw(), 0.5f, 0.5f), glm::vec3(2))) << mipCount;
    }
}

}  // namespace
}  // namespace sconce::test
