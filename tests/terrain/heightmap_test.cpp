#include "formats/import_fixture.hpp"
#include "formats/sample_level.hpp"

namespace sconce::test {
namespace {

std::string bigEndian(std::size_t value, int bytes) {
    std::string text;
    while (bytes-- > 0) text += static_cast<char>(value >> 8 * bytes);
    return text;
}

std::string rawSamples(const std::vector<int>& samples, bool big) {
    std::string file;
    for (const int sample : samples) file += bigEndian(big ? sample : (sample & 255) << 8 | sample >> 8, 2);
    return file;
}

// One block that is not compressed, and checksums of 0, which the decoder does not read.
std::string greyPng16(int width, int height, const std::vector<int>& samples) {
    std::string rows;
    for (std::size_t i = 0; i < samples.size(); ++i) rows += bigEndian(samples[i], i % width == 0 ? 3 : 2);
    const auto chunk = [](const char* type, const std::string& data) {
        return bigEndian(data.size(), 4) + type + data + bigEndian(0, 4);
    };
    const int length = static_cast<int>(rows.size());
    return "\x89PNG\r\n\x1a\n" + chunk("IHDR", bigEndian(width, 4) + bigEndian(height, 4) + "\x10" + bigEndian(0, 4)) +
           chunk("IDAT", "\x78\x01\x01" + rawSamples({length, 0xffff - length}, false) + rows + bigEndian(0, 4)) +
           chunk("IEND", "");
}

class Heightmaps : public ImportFixture {
protected:
    Scene sceneWith(const std::string& keys) { return importText("scene.json", R"({"version": 1, )" + keys + "}"); }

    Terrain terrainOf(const std::string& name, const std::string& keys) {
        return *sceneWith(R"("terrain": {"layers": [{"material": "snow"}], "heightmap": ")" + name + "\", " + keys +
                          "}")
                    .terrain;
    }
};

TEST_F(Heightmaps, EveryStepOfASixteenBitRampRises) {
    std::vector<int> ramp(512);
    for (int i = 0; i < 512; ++i) ramp[i] = i % 256;
    folder.write("ramp.png", greyPng16(256, 2, ramp));
    const Terrain terrain = terrainOf("ramp.png", R"("height": 65535)");
    for (int x = 0; x < 256; ++x) EXPECT_EQ(terrain.heights.at(x, 1), x);
}

TEST_F(Heightmaps, TheLastColumnOfTheFirstRowLiesAtPlusXAndMinusZ) {
    for (const glm::ivec2 size : {glm::ivec2(5, 3), glm::ivec2(3, 5), glm::ivec2(2, 2)}) {
        ByteImage image(size.x, size.y, {0, 0, 0, 255});
        image.at(size.x - 1, 0) = {255, 0, 0, 255};  // The mean of the channels is a third.
        writePng("corner.png", image);
        const Terrain terrain = terrainOf("corner.png", R"("size": [100, 60], "height": 30)");
        EXPECT_FLOAT_EQ(heightAt(terrain, {50, -30}), 10);
        for (const glm::vec2 other : {glm::vec2(50, 30), glm::vec2(-50, 30), glm::vec2(-50, -30)}) {
            EXPECT_EQ(heightAt(terrain, other), 0);
        }
    }
}

TEST_F(Heightmaps, RawFilesAreLittleEndianAndMayHaveAWidth) {
    folder.write("a.R16", rawSamples({1, 256, 65535, 0, 2, 3}, false));
    const Terrain terrain = terrainOf("a.R16", R"("height": 65535, "raw_width": 3)");
    EXPECT_EQ(terrain.heights.width, 3);
    EXPECT_EQ(terrain.heights.pixels, (std::vector<float>{1, 256, 65535, 0, 2, 3}));
}

TEST_F(Heightmaps, SrtmIsInMetresWithItsVoidsFilledAndItsSizeFromItsName) {
    constexpr int kVoid = -32768;
    folder.write("N59E010.hgt",
                 rawSamples({-9, 10, 20, 30, -9, kVoid, kVoid, 30, -9, 10, 20, 30, -9, 10, 20, 30}, true));
    const Terrain terrain = terrainOf("N59E010.hgt", R"("exaggeration": 2)");
    EXPECT_EQ(terrain.heights.at(0, 0), -18);
    EXPECT_NEAR(terrain.heights.at(1, 1), 2 * 7.6f, 0.01f);  // Each is the mean of its four neighbours.
    EXPECT_NEAR(terrain.heights.at(2, 1), 2 * 19.4f, 0.01f);
    EXPECT_TRUE(near(terrain.size, {56436, 111195}, 1));
    EXPECT_TRUE(mentions(errorOfText("b.hgt", rawSamples(std::vector(4, kVoid), true)), {"b.hgt", "void"}));
}

TEST_F(Heightmaps, TerrainRgbIsReadWhenAskedForAndSuggestedWhenNot) {
    writePng("rgb.png", ByteImage(2, 2, {1, 154, 200, 255}));
    EXPECT_FLOAT_EQ(terrainOf("rgb.png", R"("terrain_rgb": true)").heights.at(0, 0), 516);
    EXPECT_EQ(warnings, "");
    terrainOf("rgb.png", R"("height": 1)");
    EXPECT_TRUE(mentions(warnings, {"--terrain-rgb"}));
}

TEST_F(Heightmaps, SmoothingEvensTerracesButMovesNothingByMoreThanHalfALevel) {
    ByteImage steps(40, 8);
    for (int i = 0; i < 320; ++i) steps.pixels[i] = BytePixel(i % 40 / 3);
    steps.at(35, 7) = BytePixel(200);
    writePng("steps.png", steps);
    const Image<float> heights = terrainOf("steps.png", R"("height": 255, "smooth": true)").heights;
    for (int x = 4; x < 30; ++x) EXPECT_NEAR(heights.at(x + 1, 2) - heights.at(x, 2), 1 / 3.0f, 0.01f);
    EXPECT_EQ(heights.at(35, 7), 199.5f);
}

TEST_F(Heightmaps, AFileOfTheWrongLengthOrSizeIsAnError) {
    EXPECT_TRUE(mentions(errorOfText("one.png", greyPng16(1, 1, {7})), {"one.png", "1x1", "too small"}));
    EXPECT_TRUE(mentions(errorOfText("huge.png", greyPng16(8193, 2, {7})), {"huge.png", "too large", "8192"}));
    EXPECT_TRUE(mentions(errorOfText("cut.png", greyPng16(9, 9, {7})), {"cut.png", "cut off"}));
    EXPECT_TRUE(mentions(errorOfText("odd.r16", std::string(19, 'x')), {"odd.r16", "length", "19 bytes"}));
    EXPECT_TRUE(mentions(errorOfText("odd.hgt", std::string(20, 'x')), {"odd.hgt", "length"}));
    std::filesystem::resize_file(folder.write("huge.r16", ""), 2 * 8193 * 8193);
    EXPECT_TRUE(mentions(errorOf([&] { import(folder / "huge.r16"); }), {"huge.r16", "8192"}));
}

TEST_F(Heightmaps, ABareMapGetsLightAndItsSeaAndASceneGetsNeither) {
    std::vector<int> coast(1600);
    for (int i = 0; i < 1600; ++i) coast[i] = 100 + 50 * std::max(i % 40 - 10, 0);
    const Scene bare = importText("coast.r16", rawSamples(coast, false));
    ASSERT_TRUE(bare.water);
    EXPECT_GT(bare.water->level, bare.terrain->heights.at(10, 0));
    EXPECT_LT(bare.water->level, bare.terrain->heights.at(11, 0));
    EXPECT_EQ(bare.lights.size(), 1U);
    EXPECT_NEAR(boundsOf(bare).size().y, 0.2f * boundsOf(bare).size().x, 0.1f);
    EXPECT_EQ(triangleCount(bare), 2U * 39 * 39);

    const Scene placed = sceneWith(R"("terrain": {"heightmap": "coast.r16"})");
    EXPECT_TRUE(placed.lights.empty() && !placed.water && placed.sky.type == SkyType::Color);
    EXPECT_GE(placed.terrain->layers.size(), 3U);
}

TEST_F(Heightmaps, LayersKeepTheirMaterialsAndBadKeysAreNamed) {
    writePng("a.png", ByteImage(2, 2));
    const Scene scene = sceneWith(R"("materials": {"idle": {}, "mud": {"color_map": "a.png"}}, "terrain": {"heightmap":
        "a.png", "layers": [{"material": "mud", "tile_size": 9, "slope": {"from": 30, "fade": 4}}]})");
    const TerrainLayer& layer = scene.terrain->layers.at(0);
    EXPECT_EQ(scene.materials.at(layer.material).name, "mud");
    EXPECT_EQ(glm::vec3(layer.tileSize, layer.slope.from, layer.slope.fade), glm::vec3(9, 30, 4));

    const auto errorWith = [&](const std::string& keys) { return errorOf([&] { sceneWith(keys); }); };
    EXPECT_TRUE(mentions(errorWith(R"("terrain": {"heightmap": "a.png", "layers": [{"material": "mud"}]})"),
                         {"layers[0].material", "mud"}));
    EXPECT_TRUE(mentions(errorWith(R"("terrain": {"heightmap": "a.png", "size": [0, 1]})"), {"terrain.size"}));
    EXPECT_TRUE(mentions(errorWith(R"("terrain": {})"), {"terrain.heightmap"}));
    EXPECT_TRUE(mentions(errorWith(R"("water": {"waves": [{"wavelength": 0}]})"), {"waves[0].wavelength"}));
}

TEST_F(Heightmaps, ABakedFolderCarriesTheTerrainAndTheWaterOnEveryTarget) {
    for (const Target target : {Target::Float, Target::Desktop, Target::Mobile}) {
        BakedLevel level = sampleLevel({target});
        level.scene.instances.clear();
        Terrain terrain{
            Image<float>(3, 2), {7, 9}, {{.tileSize = 5, .height = {1, 2, 3}}}, 0, {0.5f, 0.25f, 0.1f, 0.2f}};
        terrain.heights.pixels = {0.1f, -2, 3e-7f, 4, 5, 8848.86f};
        level.scene.terrain = terrain;
        level.scene.water = Water{.level = 2, .waves = {{0.3f, 20, {3, 4}, 2}}, .clarity = 8};
        saveBakedLevel(level, folder / "out");

        const Scene scene = import(folder / "out");
        EXPECT_EQ(scene.terrain->heights.pixels, terrain.heights.pixels);
        EXPECT_EQ(scene.terrain->size, terrain.size);
        EXPECT_EQ(scene.terrain->lightmap, 0);
        EXPECT_EQ(scene.terrain->lightmapRect, terrain.lightmapRect);
        EXPECT_EQ(scene.terrain->layers.at(0).height.fade, 3);
        const Texture& color =
            scene.textures.at(scene.materials.at(scene.terrain->layers[0].material).map(MapSlot::Color).texture);
        EXPECT_EQ(target == Target::Float ? color.image.width : color.packed.width, target == Target::Float ? 2 : 12);
        EXPECT_EQ(heightAt(*scene.water, {1, 2}, 3), heightAt(*level.scene.water, {1, 2}, 3));
        EXPECT_EQ(scene.water->clarity, 8);
    }
}

TEST_F(Heightmaps, RealElevationDataHasItsKnownHeights) {
    SKIP_WITHOUT_SHARED_DATA();
    const std::filesystem::path maps = sharedFolder() / "data/terrain";
    const Scene nice = import(maps / "N43E007.hgt");
    EXPECT_EQ(glm::vec2(boundsOf(nice).min.y, boundsOf(nice).max.y), glm::vec2(-11, 2064));
    EXPECT_TRUE(nice.water);
    const Scene fuji = importScene(maps / "fuji_terrain_rgb.png", {.heightmap = {.terrainRgb = true}});
    EXPECT_NEAR(boundsOf(fuji).max.y, 3776, 60);
    EXPECT_FALSE(fuji.water);
}

}  // namespace
}  // namespace sconce::test
