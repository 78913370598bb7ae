#include "baked_scenes.hpp"
#include "scene/layer_image.hpp"
#include "support/baked_light.hpp"
#include "support/gpu_bytes.hpp"

namespace sconce::test {
namespace {

RUN_ON_BOTH_APIS(Lightmaps);

PackedTexture oneBlock(PixelFormat format, int side, Bytes bytes) {
    return {.format = format, .width = side, .height = side, .mips = {std::move(bytes)}};
}

const glm::vec3 kBaked(0.5f, 2, 20);

Lightmap evenPage() {
    return {.light = halfTexels(1, {kBaked})};
}

Lightmap pageLitFrom(const glm::vec3& direction) {
    Lightmap page = evenPage();
    const BytePixel texel = normalTexel(direction);
    page.direction = oneBlock(PixelFormat::Rgba8, 1, {texel.r, texel.g, texel.b, 255});
    return page;
}

TEST_P(Lightmaps, ATintedPageTakesItsChartsCurveAndItsTint) {
    Lightmap page{.encoding = LightEncoding::Tinted,
                  .scale = 12,
                  .range = 1.25f,
                  .bias = -0.25f,
                  .light = oneBlock(PixelFormat::R8, 1, {153}),
                  .curves = oneBlock(PixelFormat::R8, 1, {8 * 28 + 1}),
                  .tint = {.center = {0.1f, -0.2f}, .range = {1, 2}, .bias = {-0.7f, -0.8f}}};
    const float level = 12.0f / 8 * 3;  // Halfway up a curve of four stops.
    EXPECT_TRUE(within(middleColor(bakedFloor(page), shot(Show::Lighting)), level * glm::vec3(1.2f, 0.8f, 1)));
    // Codes of 0.2 and 0.6 move the warmth by -0.35 and the greenness by 0.24.
    for (const PackedTexture& chroma :
         {oneBlock(PixelFormat::Rg8, 1, {51, 153}), oneBlock(PixelFormat::Rgba8, 1, {51, 51, 51, 153})}) {
        page.chroma = chroma;
        EXPECT_TRUE(
            within(middleColor(bakedFloor(page), shot(Show::Lighting)), level * glm::vec3(0.73f, 1.04f, 1.23f)));
    }
}

TEST_P(Lightmaps, EveryEncodingAndFormatDecodes) {
    const auto lightOf = [](LightEncoding encoding, const PackedTexture& light, const PackedTexture& chroma = {}) {
        const Lightmap page{
            .encoding = encoding, .scale = 3, .range = 5, .bias = -0.5f, .light = light, .chroma = chroma};
        return middleColor(bakedFloor(page), shot(Show::Lighting));
    };
    const auto decoded = [](const glm::vec3& t) { return 3.0f * glm::max(glm::exp2(5.0f * t - 0.5f) - 1.0f, 0.0f); };
    EXPECT_TRUE(within(lightOf(LightEncoding::Linear, evenPage().light), 3.0f * kBaked));

    // An ASTC void-extent block holds one 16-bit colour.
    const Bytes astc{0xfc, 0xfd, 255, 255, 255, 255, 255, 255, 0, 0, 102, 102, 204, 204, 255, 255};
    for (const PackedTexture& light :
         {oneBlock(PixelFormat::Rgba8, 1, {0, 102, 204, 255}), oneBlock(PixelFormat::Astc6x6, 6, astc)}) {
        EXPECT_TRUE(within(lightOf(LightEncoding::LogRgb, light), decoded({0, 0.4f, 0.8f})));
    }

    const PackedTexture bc4 = oneBlock(PixelFormat::Bc4, 4, {153, 0, 0, 0, 0, 0, 0, 0});
    const PackedTexture bc5 = oneBlock(PixelFormat::Bc5, 4, {51, 0, 0, 0, 0, 0, 0, 0, 153, 0, 0, 0, 0, 0, 0, 0});
    const glm::vec3 grey = decoded(glm::vec3(0.6f));
    const glm::vec3 tinted = grey * 3.0f * glm::vec3(0.2f, 0.2f, 0.6f);
    EXPECT_TRUE(within(lightOf(LightEncoding::LogBrightness, bc4), grey));
    EXPECT_TRUE(within(lightOf(LightEncoding::LogBrightness, bc4, bc5), tinted));
    EXPECT_TRUE(within(lightOf(LightEncoding::LogBrightness, oneBlock(PixelFormat::R8, 1, {153}),
                               oneBlock(PixelFormat::Rg8, 1, {51, 153})),
                       tinted));
}

TEST_P(Lightmaps, CompressedColorMapsDrawAsSrgb) {
    const Bytes halfRed{0x00, 0x80, 0, 0, 0, 0, 0, 0};  // 16 of 31 is 132 of 255.
    Bytes withAlpha{255, 0, 0, 0, 0, 0, 0, 0};
    withAlpha.insert(withAlpha.end(), halfRed.begin(), halfRed.end());
    for (PackedTexture packed : {oneBlock(PixelFormat::Bc1, 4, halfRed), oneBlock(PixelFormat::Bc3, 4, withAlpha)}) {
        packed.srgb = true;
        Scene scene = bakedFloor(evenPage());
        scene.textures = {{.packed = packed}};
        scene.materials[0].map(MapSlot::Color).texture = 0;
        EXPECT_TRUE(within(middleColor(scene, shot()), {0.2307f * kBaked.r, 0, 0}));
    }
}

TEST(Lightmap, TakesAmbientAndDynamicLightsButNoOthers) {
    Scene scene = bakedFloor(evenPage(), {.color = glm::vec3(0.5f)});
    scene.sky.color = glm::vec3(7);
    scene.ambient = glm::vec3(0.25f);
    scene.lights = {sunFrom({0, 1, 0}),
                    {.position = {0, 1, 0}},
                    {.mode = LightMode::Dynamic, .intensity = 4 * kPi, .position = {0, 2, 0}}};
    EXPECT_TRUE(within(middleColor(scene), (kBaked + 1.25f) * 0.5f));
}

TEST(Lightmap, TheLightingViewIgnoresTheMaterialAndTheFog) {
    Scene scene =
        bakedFloor(pageLitFrom({1, 1, 0}), {.shading = Shading::Unlit, .color = {0, 1, 0}, .emission = {5, 5, 5}});
    scene.materials[0].map(MapSlot::Normal) = scene.materials[0].map(MapSlot::Occlusion) =
        addMap(scene, {40, 90, 200, 255});
    scene.fog.density = 1;
    EXPECT_TRUE(within(middleColor(scene, {.show = Show::Lighting}), kBaked, 1e-4f));
}

TEST(Lightmap, IsUprightAndClamped) {
    const HdrImage picture = draw(bakedFloor({.light = halfTexels(2, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 1}})}));
    EXPECT_TRUE(near(picture.at(0, 0), {1, 0, 0, 1}));
    EXPECT_TRUE(near(picture.at(0, 32), {0, 0, 1, 1}));
}

TEST(Lightmap, DirectionRelightsANormalMapAsTheLampWould) {
    const glm::vec3 toLamp(0.6f, 0.8f, 0);
    for (const glm::vec3& tilt : {glm::vec3(0, 0, 1), glm::vec3(0.6f, 0, 0.8f), glm::vec3(-0.28f, 0, 0.96f)}) {
        Scene scene = bakedFloor(pageLitFrom(toLamp));
        scene.materials[0].map(MapSlot::Normal) = addMap(scene, normalTexel(tilt));
        EXPECT_TRUE(within(middleColor(scene), kBaked * glm::dot({tilt.x, tilt.z, 0}, toLamp) / toLamp.y, 0.015f));
    }
}

TEST(Lightmap, DirectionGivesGlossTheLampsHighlight) {
    Scene scene = bakedFloor(pageLitFrom({0.6f, 0.8f, 0}), {.color = glm::vec3(0), .specular = glm::vec3(1)});
    scene.camera.position = {-0.6f, 0.8f, 0};
    EXPECT_TRUE(within(middleColor(scene), kBaked / 0.8f));
    scene.camera.position.x = 0.6f;
    EXPECT_LT(middleColor(scene).b, 1e-3f);
}

TEST(Lightmap, MetalReflectsItAndNotTheSkyWhereNoRoomsWereLookedFor) {
    Scene scene = bakedFloor(evenPage(), {.shading = Shading::Pbr, .metallic = 1, .roughness = 0});
    scene.reflections.automatic = false;
    scene.sky.color = glm::vec3(100);
    EXPECT_TRUE(within(middleColor(scene), kBaked));
}

// A tile over the page's top right quarter.
LightLayer quarterLayer(int light, const glm::ivec3& code) {
    LayerTile tile{.place = {1, 0}, .scale = 0.01f};
    tile.codes.fill(code);
    return {.light = light, .tiles = {tile}};
}

TEST(Lightmap, ALampThatIsOffLeavesNoHighlightAndADimmedOneKeepsIt) {
    Lightmap page = pageLitFrom({0.6f, 0.8f, 0});
    page.light = halfTexels(8, std::vector(64, glm::vec3(0.1f)));
    Scene scene = bakedFloor(page, {.color = glm::vec3(0), .specular = glm::vec3(1)});
    scene.camera.position = {-0.6f, 0.8f, 0};
    scene.lights = {{.name = "lamp", .mode = LightMode::Switchable, .intensity = 10, .level = 0}};
    editLight(scene).layers = {quarterLayer(0, glm::ivec3(10))};
    editLight(scene).layers[0].tiles[0].place = {0, 0};
    Stage stage(scene);
    EXPECT_LT(middleOf(stage.draw()).g, 0.02f * 0.1f / 0.8f);
    stage.world.setLightColor("lamp", glm::vec3(0));  // The highlight cannot then be this lamp's.
    EXPECT_TRUE(within(glm::vec3(middleOf(stage.draw())), glm::vec3(0.1f / 0.8f)));
    stage.world.setLightColor("lamp", glm::vec3(1));
    stage.world.set("lamp", 0.3f);
    EXPECT_TRUE(within(glm::vec3(middleOf(stage.draw())), glm::vec3(3.1f / 0.8f)));
}

TEST_P(Lightmaps, LayersAddByTheirLightsAndNeverLeaveLessThanBlack) {
    Scene scene = bakedFloor({.light = halfTexels(16, std::vector(256, glm::vec3(1)))});
    scene.lights = {{.name = "lamp", .mode = LightMode::Switchable, .intensity = 2, .position = {0, 1, 0}}};
    editLight(scene).layers = {quarterLayer(0, {10, 0, -10})};
    Stage stage(scene, shot());
    EXPECT_TRUE(within(floorAt(stage.draw(), 0.5f, -0.5f), {3, 1, 0}));
    EXPECT_TRUE(within(floorAt(stage.draw(), 0.5f, 0.5f), {1, 1, 1}));
    stage.world.set("lamp", 0.25f);
    EXPECT_TRUE(within(floorAt(stage.draw(), 0.5f, -0.5f), {1.5f, 1, 0.5f}));
}

constexpr int kLayeredSide = 128, kLayeredMips = 3;

// A page of light 1 under a lamp's layer, which is smooth in the last mip and has stripes in a few sharper tiles.
Scene floorWithSparseLayer(const std::function<glm::vec3(int mip, const glm::ivec2& texel)>& added = {}) {
    Lightmap page;
    LightLayer layer{.light = 0};
    for (int mip = 0; mip < kLayeredMips; ++mip) {
        const int side = kLayeredSide >> mip, tiles = side / LayerTile::kSide;
        std::vector<glm::vec3> texels(side * side, glm::vec3(1));
        for (int i = 0; i < side * side && added; ++i) texels[i] += added(mip, {i % side, i / side});
        if (mip == 0) page.light = halfTexels(side, texels);
        if (mip > 0) page.light.mips.push_back(halfTexels(side, texels).mips[0]);
        for (int i = 0; i < tiles * tiles && !added; ++i) {
            LayerTile tile{.mip = mip, .place = {i % tiles, i / tiles}, .scale = 1e-3f};
            for (int k = 0; k < 64; ++k) {
                const glm::ivec2 texel = tile.place * 8 + glm::ivec2(k % 8, k / 8);
                const glm::ivec2 inLastMip = texel >> (2 - mip);
                const bool isStripe = mip < 2 && k % 8 == 3 + mip && k / 8 > 0 && k / 8 < 7;
                tile.codes[k] = isStripe ? glm::ivec3(-30, 60, 0) : glm::ivec3(inLastMip.x, -inLastMip.y / 2, 20);
            }
            if (mip == 2 || i % 7 == 0) layer.tiles.push_back(tile);
        }
    }
    Scene scene = bakedFloor(page);
    scene.camera = {.position = {0.1f, 0.3f, 1.2f}, .lookAt = {0, 0, 0.3f}};
    scene.lights = {{.name = "lamp", .mode = LightMode::Switchable}};
    editLight(scene).layers = {layer};
    return scene;
}

TEST_P(Lightmaps, ASparseLayerLooksLikeAWholePageInEveryMip) {
    const Scene sparse = floorWithSparseLayer();
    const LayerImage layer(sparse.baked->layers[0].tiles, 0, glm::ivec2(kLayeredSide), kLayeredMips);
    const Scene whole = floorWithSparseLayer([&](int mip, const glm::ivec2& texel) {
        return glm::vec3(layer.read(mip, texel, {1, 1}).pixels[0]);
    });
    // Half a percent of the light. The GPU enlarges the last mip bilinearly, and `read` in its own way.
    for (const int side : {33, 99, 200}) {
        const Shot slanted{.show = Show::Lighting, .size = {side, side}, .api = GetParam()};
        EXPECT_LT(meanDifference(draw(sparse, slanted), draw(whole, slanted)), 0.008f) << side;
    }
}

TEST(Lightmap, AnEnlargedLayerKeepsItsSlopesAndLeaksNothingIntoBlack) {
    LayerTile tile{.mip = 1, .scale = 1};
    for (int k = 0; k < 64; ++k) tile.codes[k] = glm::ivec3(k % 8 < 4 ? 0 : 100, k / 8, 0);
    const HdrImage sharp = LayerImage({&tile, 1}, 0, {16, 16}, 2).read(0, {0, 0}, {16, 16});
    for (int x = 0; x < 16; ++x) EXPECT_EQ(sharp.at(x, 5).r, x < 8 ? 0 : 10000) << x;
    EXPECT_EQ(glm::vec2(sharp.at(0, 6).g, sharp.at(0, 7).g), glm::vec2(9 - 1.5f, 9 + 1.5f));
}

TEST(Lightmap, ALayerTakesMemoryOnlyForItsTilesAndAChangeRewritesOnlyThose) {
    const auto bytesWith = [](const std::vector<LightLayer>& layers) {
        Scene scene = bakedFloor({.light = halfTexels(512, std::vector(512UL * 512, glm::vec3(1)))});
        scene.lights = {{.name = "small", .mode = LightMode::Switchable}, {.mode = LightMode::Switchable}};
        editLight(scene).layers = layers;
        const HeadlessContext context;
        World world(scene);
        Renderer renderer(GpuBytes::loader, world);
        renderer.drawOffscreen({.size = {4, 4}});
        const std::size_t allocated = GpuBytes::allocated;
        GpuBytes::rewritten = 0;
        world.set("small", 0.5f);
        renderer.drawOffscreen({.size = {4, 4}});
        return std::pair(allocated, GpuBytes::rewritten);
    };
    LightLayer large{.light = 1};
    for (int i = 0; i < 400; ++i) large.tiles.push_back({.place = {30 + i % 20, i / 20}});
    constexpr std::size_t kRootBytes = 64UL * 64 * 4, kSlotBytes = 440;
    const auto [allocated, rewritten] = bytesWith({quarterLayer(0, {10, 0, 0}), large});
    EXPECT_LT(allocated - bytesWith({}).first, 2 * kRootBytes + 420 * kSlotBytes);
    EXPECT_EQ(rewritten, kRootBytes + kSlotBytes);
}

TEST(Lightmap, TheTerrainsPageTakesLayersToo) {
    Scene scene = bakedFloor({.light = halfTexels(16, std::vector(256, glm::vec3(1)))});
    scene.instances.clear();
    scene.terrain = Terrain{Image<float>(2, 2, 0.0f), {2, 2}, {{}}};
    scene.terrain->lightmap = 0;
    scene.lights = {{.mode = LightMode::Switchable}};
    editLight(scene).layers = {quarterLayer(0, {10, 0, 0})};
    EXPECT_TRUE(within(floorAt(draw(scene, {.show = Show::Lighting}), 0.5f, -0.5f), {2, 1, 1}));
}

TEST(Lightmap, MultisampledEdgesStayInsideTheirChart) {
    Scene scene = bakedFloor({.light = halfTexels(4, {glm::vec3(0), glm::vec3(0), glm::vec3(0), glm::vec3(9)})});
    scene.meshes[0] = makeQuad({-0.04f, 0, 1}, {0.08f, 0, 0}, {0.3f, 0, -2});
    for (const glm::vec2& uv : scene.meshes[0].uvs[0]) scene.meshes[0].lightmapUvs.emplace_back(0.6f * uv.x, 0.5f);
    EXPECT_EQ(meanOf(draw(scene, {.options = {.msaa = 4}})), glm::vec3(0));
}

TEST(Lightmap, ChartsAndTexelsAreShown) {
    Scene scene = bakedFloor({.light = halfTexels(4, std::vector(16, kBaked))});
    const HdrImage texels = draw(scene, {.show = Show::Texels});
    EXPECT_GT(floorAt(texels, 0.25f, -0.25f).r, 10 * floorAt(texels, 0.25f, 0.25f).r);
    EXPECT_GT(floorAt(texels, -0.25f, 0.25f).r, 10 * floorAt(texels, -0.25f, -0.25f).r);

    // Two quads side by side are one chart while their lightmap UVs meet.
    Mesh& mesh = scene.meshes[0] = makeQuad({-1, 0, 1}, {1, 0, 0}, {0, 0, -2});
    append(mesh, makeQuad({0, 0, 1}, {1, 0, 0}, {0, 0, -2}));
    for (const glm::vec3& position : mesh.positions)
        mesh.lightmapUvs.push_back(glm::vec2(position.x, position.z) * 0.4f + 0.5f);
    const auto halvesMatch = [&] {
        const HdrImage charts = draw(scene, {.show = Show::Charts});
        return static_cast<bool>(within(floorAt(charts, -0.5f, 0), floorAt(charts, 0.5f, 0)));
    };
    EXPECT_TRUE(halvesMatch());
    for (int i = 4; i < 8; ++i) mesh.lightmapUvs[i].x += 0.05f;
    EXPECT_FALSE(halvesMatch());
}

}  // namespace
}  // namespace sconce::test
