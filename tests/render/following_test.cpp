#include <cstring>

#include "assets/images/pixel_source.hpp"
#include "baked_scenes.hpp"

// What each change to a world costs on the GPU, told by the OpenGL calls that follow it.

namespace sconce::test {
namespace {

enum Call { kLink, kUploadImage, kMakeTexture, kDeleteTexture, kMakeBuffer, kDeleteBuffer, kMakeArray, kDeleteArray };
constexpr std::array kCallNames{"glLinkProgram", "glTexImage2D",    "glGenTextures",     "glDeleteTextures",
                                "glGenBuffers",  "glDeleteBuffers", "glGenVertexArrays", "glDeleteVertexArrays"};

// A loader is a plain function, so what it counts has nowhere else to go.
std::array<int, kCallNames.size()>& calls() {
    static std::array<int, kCallNames.size()> counts{};
    return counts;
}

template <Call Which, class... Arguments>
void counted(Arguments... arguments) {
    ++calls()[Which];
    callGl(kCallNames[Which], arguments...);
}

void* countingLoader(const char* name) {
    const std::array<void*, kCallNames.size()> functions{
        reinterpret_cast<void*>(counted<kLink, unsigned>),
        reinterpret_cast<void*>(counted<kUploadImage, unsigned, int, int, int, int, int, unsigned, unsigned, void*>),
        reinterpret_cast<void*>(counted<kMakeTexture, int, unsigned*>),
        reinterpret_cast<void*>(counted<kDeleteTexture, int, unsigned*>),
        reinterpret_cast<void*>(counted<kMakeBuffer, int, unsigned*>),
        reinterpret_cast<void*>(counted<kDeleteBuffer, int, unsigned*>),
        reinterpret_cast<void*>(counted<kMakeArray, int, unsigned*>),
        reinterpret_cast<void*>(counted<kDeleteArray, int, unsigned*>)};
    for (std::size_t i = 0; i < functions.size(); ++i) {
        if (std::strcmp(name, kCallNames[i]) == 0) return functions[i];
    }
    return HeadlessContext::loader()(name);
}

// The textures, buffers and vertex arrays that exist.
glm::ivec3 liveObjects() {
    return {calls()[kMakeTexture] - calls()[kDeleteTexture], calls()[kMakeBuffer] - calls()[kDeleteBuffer],
            calls()[kMakeArray] - calls()[kDeleteArray]};
}

struct Counted {
    struct Cost {
        int links;
        int uploads;
        std::size_t draws;
    };

    explicit Counted(Scene scene, const RenderOptions& options = {})
        : world(std::move(scene)),
          renderer(countingLoader, world, options),
          view{.camera = world.scene().camera, .size = {17, 17}, .exposure = 1} {}

    Cost frame() {
        calls()[kLink] = calls()[kUploadImage] = 0;
        const std::size_t draws = renderer.drawOffscreen(view).drawCalls;
        return {calls()[kLink], calls()[kUploadImage], draws};
    }
    HdrImage picture() { return renderer.captureLinear(view); }
    void edit(int index, const std::function<void(Material&)>& change) {
        Material material = world.scene().materials[index];
        change(material);
        world.setMaterial(index, material);
    }

    HeadlessContext context;
    World world;
    Renderer renderer;
    View view;
};

// As a loader gives it. `reads` counts how often its pixels are read again.
Map addLoadedMap(Scene& scene, const ByteImage& image, int& reads) {
    const Map map = addMap(scene, image);
    setSource(scene.textures.back(), "a file", [image, &reads] { return ++reads, image; });
    return map;
}

// A floor under a sun, and a masked roof that shades its middle from out of view.
Scene shadedFloor(int& reads) {
    Scene scene = floorScene();
    scene.materials[0].map(MapSlot::Color) = addLoadedMap(scene, ByteImage(4, 4, BytePixel(255)), reads);
    Material roof{.alphaMode = AlphaMode::Mask};
    roof.map(MapSlot::Color) = addLoadedMap(scene, ByteImage(4, 4, {255, 255, 255, 200}), reads);
    addObject(scene, floorMesh(0.5f), roof, placedAt({0, 2, 0}));
    scene.lights = {sunFrom({0, 1, 0})};
    return scene;
}

bool holdsPixels(const World& world) {
    const std::vector<Texture>& textures = world.scene().textures;
    return std::any_of(textures.begin(), textures.end(), [](const Texture& texture) { return !texture.image.empty(); });
}

TEST(Following, ANewColorCostsNoProgramUploadOrShadowMap) {
    int reads = 0;
    Counted stage(shadedFloor(reads));
    const std::size_t withShadows = stage.frame().draws, still = stage.frame().draws;
    ASSERT_GT(withShadows, still);
    for (const int material : {0, 1}) stage.edit(material, [](Material& edited) { edited.color = {1, 0.5f, 0}; });
    const Counted::Cost cost = stage.frame();
    EXPECT_EQ(cost.links + cost.uploads + reads, 0);
    EXPECT_EQ(cost.draws, still);
    EXPECT_TRUE(near(floorAt(stage.picture(), 0.8f, 0.8f), {1, 0.5f, 0}, 0.01f));
}

TEST(Following, AMaskThatOpensRedrawsItsShadowAndSeldomReadsItsFile) {
    int reads = 0;
    Counted stage(shadedFloor(reads), {.detail = Detail::Low});
    EXPECT_EQ(middleOf(stage.picture()).r, 0);
    for (int step = 0; step <= 8; ++step) {
        stage.edit(1, [&](Material& roof) { roof.alphaCutoff = 0.75f + 0.01f * static_cast<float>(step); });
        EXPECT_NEAR(middleOf(stage.picture()).r, step < 4 ? 0 : 1, 0.01f) << step;
    }
    EXPECT_EQ(reads, 1);
}

TEST(Following, TheNextLevelLinksNoProgramAndAnEmptyOneFreesTheLast) {
    int reads = 0;
    const auto levelOf = [&](float shade) {
        Scene scene = shadedFloor(reads);
        scene.fog = {glm::vec3(shade), shade};
        scene.sky = {.type = SkyType::Gradient, .zenith = glm::vec3(shade)};
        scene.water = Water{.level = -shade, .waves = {{.wavelength = 9 * shade}}};
        return scene;
    };
    Counted stage({}, {.detail = Detail::Low});
    Hud hud;
    hud.text("A", {0, 0});
    stage.view = {.camera = floorScene().camera, .size = {17, 17}, .hud = &hud, .exposure = 1};
    stage.frame();
    const glm::ivec3 empty = liveObjects();

    stage.world = World(levelOf(0.5f));
    EXPECT_GT(stage.frame().links, 0);
    stage.world = World(levelOf(0.25f));
    EXPECT_EQ(stage.frame().links, 0);
    stage.world = World();
    EXPECT_EQ(stage.frame().uploads, 0);
    EXPECT_EQ(liveObjects(), empty);
}

TEST(Following, ARemovedPrefabLeavesNothingOnTheGpu) {
    Scene level = bakedFloor({.light = halfTexels(1, {glm::vec3(1)})});
    editLight(level).probeGrid = evenGrid(glm::vec3(1));
    Counted stage(level);
    const HdrImage before = stage.picture();
    const glm::ivec3 objects = liveObjects();

    Scene model;
    Material veil{.alphaMode = AlphaMode::Blend};
    veil.map(MapSlot::Color) = addMap(model, {255, 0, 0, 255});
    addObject(model, makeGeosphere(0.3f, 1), veil);
    const int prefab = stage.world.addPrefab("ball", model);
    stage.world.spawn("ball", placedAt({0, 0.3f, 0}));
    EXPECT_TRUE(near(glm::vec3(middleOf(stage.picture())), {1, 0, 0}, 0.01f));
    EXPECT_GT(liveObjects().x, objects.x);

    stage.world.removePrefab(prefab);
    EXPECT_EQ(meanDifference(stage.picture(), before), 0);
    EXPECT_EQ(liveObjects(), objects);
}

TEST(Following, ATextureCanBeAddedAndRemoved) {
    Counted stage(floorScene({.shading = Shading::Unlit}));
    stage.picture();
    const glm::ivec3 objects = liveObjects();
    const int green = stage.world.addTexture({.image = ByteImage(2, 2, {0, 255, 0, 255})});
    stage.edit(0, [&](Material& floor) { floor.map(MapSlot::Color).texture = green; });
    EXPECT_TRUE(near(glm::vec3(middleOf(stage.picture())), {0, 1, 0}, 0.01f));
    stage.world.removeTexture(green);
    EXPECT_TRUE(near(glm::vec3(middleOf(stage.picture())), {1, 1, 1}, 0.01f));
    EXPECT_EQ(liveObjects(), objects);
}

// Its floor mirrors a room only because its roughness map says so. Its other maps are out of view, or not yet in use.
Scene levelOfLoadedTextures(int& reads) {
    const auto loaded = [](const BytePixel& color) { return ByteImage(4, 4, color); };
    Lightmap page{.light = halfTexels(1, {glm::vec3(1)})};
    setSource(page.light, "a page", [light = page.light, &reads] { return ++reads, light; });
    Scene scene = bakedFloor(page, {.shading = Shading::Pbr, .metallic = 1});
    scene.materials[0].map(MapSlot::Roughness) = addLoadedMap(scene, loaded(BytePixel(0)), reads);
    editLight(scene).cubemaps = {evenRoom({{-1, 0, -1}, {1, 2, 1}}, {0, 0, 1})};
    Material other;
    other.map(MapSlot::Normal) = addLoadedMap(scene, loaded(normalTexel({0, 0, 1})), reads);
    addObject(scene, floorMesh(), other, placedAt({0, 9, 0}));
    other.map(MapSlot::Color) = addLoadedMap(scene, loaded(BytePixel(9)), reads);
    addHingedStrip(scene, 2, other);
    return scene;
}

TEST(Following, PixelsLeaveMemoryAndASecondRendererReadsThemAgain) {
    for (const Detail detail : {Detail::High, Detail::Low}) {
        int reads = 0;
        Counted stage(levelOfLoadedTextures(reads), {.detail = detail});
        const HdrImage first = stage.picture();
        EXPECT_FALSE(holdsPixels(stage.world));
        EXPECT_TRUE(isReleased(bakedLightOf(stage.world.scene()).lightmaps[0].light));
        EXPECT_NEAR(middleOf(first).r, detail == Detail::High ? 0 : 1, 0.05f);

        stage.edit(0, [](Material&) {});
        EXPECT_EQ(meanDifference(stage.picture(), first), 0);
        EXPECT_EQ(reads, 0);

        stage.renderer = Renderer(countingLoader, stage.world, {.detail = detail});
        EXPECT_EQ(meanDifference(stage.picture(), first), 0);
        EXPECT_FALSE(holdsPixels(stage.world));
        EXPECT_EQ(reads, detail == Detail::High ? 4 : 2);
    }
}

TEST(Following, ATerrainTakesANewColorWithoutRedrawingItsLayers) {
    int reads = 0;
    Scene scene{.materials = {{}}, .terrain = Terrain{Image<float>(2, 2), {9, 9}, {{}}}, .camera = floorScene().camera};
    scene.materials[0].map(MapSlot::Color) = addLoadedMap(scene, ByteImage(4, 4, BytePixel(128)), reads);
    Counted stage(scene);
    stage.view.show = Show::Albedo;
    const glm::vec3 before = middleOf(stage.picture());
    stage.frame();
    EXPECT_FALSE(holdsPixels(stage.world));

    stage.edit(0, [](Material& ground) { ground.color = glm::vec3(0.5f); });
    const Counted::Cost cost = stage.frame();
    EXPECT_EQ(cost.links + cost.uploads + reads, 0);
    for (const float roughness : {0.9f, 0.8f, 0.7f}) {
        stage.edit(0, [&](Material& ground) { ground.roughness = roughness; });
        EXPECT_TRUE(within(middleOf(stage.picture()), before / 2.0f));
    }
    EXPECT_EQ(reads, 1);
}

}  // namespace
}  // namespace sconce::test
