#include "formats/common/files.hpp"
#include "sample_level.hpp"
#include "scene_fixture.hpp"

namespace sconce::test {
namespace {

constexpr const char* kGlow =
    "\xef\xbb\xbfuniform vec3 tone;\r\nuniform sampler2D noise;\r\nuniform bool on;\r\n"
    "void surface(inout Pixel p) { p.emission = tone; }\r\n";
// It swaps red and blue.
constexpr const char* kCube =
    "\xef\xbb\xbfTITLE \"Swap\"\r\n# A note\r\nLUT_3D_SIZE 2\r\nDOMAIN_MAX 1 1 1\r\n\r\n"
    "0 0 0\r\n0 0 1\r\n0 1 0\r\n0 1 1\r\n1 0 0\r\n1 0 1\r\n1 1 0\r\n1.0 1e0 +1";

template <class Item>
const Item& named(const std::vector<Item>& items, std::string_view name) {
    return items.at(std::find_if(items.begin(), items.end(), [&](const Item& item) { return item.name == name; }) -
                    items.begin());
}

class GameKeys : public SceneFile {
protected:
    GameKeys() {
        folder.write("fx/glow.glsl", kGlow);
        folder.write("swap.cube", kCube);
        writePng("noise.png", ByteImage(4, 4, BytePixel(9)));
    }

    Scene readShaded(const std::string& shader) {
        return read(R"("materials": {"hot": {"shader": )" + shader +
                    R"(}}, "objects": [{"model": "models/tri.obj", "material": "hot"}])");
    }
};

TEST_F(GameKeys, AShaderHasItsValuesAndIsAmongTheWatchedFiles) {
    const FileLog log;
    const Scene scene = readShaded(R"({"file": "fx/glow.glsl", "reach": 2, "uniforms":
        {"tone": [1, 2, 3], "on": true, "noise": {"image": "noise.png", "srgb": false, "wrap": "clamp"}}})");
    EXPECT_EQ(warnings, "");
    const Shader& shader = scene.materials.at(0).shader;
    EXPECT_TRUE(shader.reach == 2 && shader.file.ends_with("glow.glsl"));
    EXPECT_EQ(std::count(shader.uniforms.begin(), shader.uniforms.end(), Shader::Uniform{"tone", glm::vec3(1, 2, 3)}),
              1);
    EXPECT_EQ(std::count(shader.uniforms.begin(), shader.uniforms.end(), Shader::Uniform{"on", 1}), 1);
    const Shader::Sampler& noise = shader.textures.at(0);
    EXPECT_TRUE(!noise.srgb && noise.map.wrapV == Wrap::Clamp);
    EXPECT_EQ(scene.textures.at(noise.map.texture).image.width, 4);
    EXPECT_TRUE(log.files.contains(folder / "fx/glow.glsl") && log.files.contains(folder / "noise.png"));
}

TEST_F(GameKeys, AShadersFaultsAreNamed) {
    const auto faultOf = [&](const char* shader) { return errorOf([&] { readShaded(shader); }); };
    folder.write("bad.glsl", "\r\n\r\nuniform mat4 turn;");
    EXPECT_TRUE(mentions(faultOf(R"("bad.glsl")"), {"bad.glsl:3: "}));
    EXPECT_TRUE(mentions(faultOf(R"("gone.glsl")"), {"materials.hot.shader", "gone.glsl"}));
    EXPECT_TRUE(mentions(faultOf("{}"), {"shader.file", "is missing"}));
    EXPECT_TRUE(mentions(faultOf(R"({"file": "fx/glow.glsl", "uniforms": {"tune": 1}})"), {"tune", "tone"}));
    EXPECT_TRUE(mentions(faultOf(R"({"file": "fx/glow.glsl", "uniforms": {"tone": [1]}})"), {"uniforms.tone"}));
    EXPECT_TRUE(mentions(errorOf([&] { loadShader(folder / "gone.glsl"); }), {"gone.glsl"}));
}

TEST_F(GameKeys, ShadersAreGivenToTheMaterialsOfModelsByName) {
    folder.write("leaf.mtl", "newmtl leaf\nKd 0 1 0\n");
    folder.write("leaf.obj", std::string("mtllib leaf.mtl\nusemtl leaf\n") + kTriangleObj);
    folder.write("wind.glsl", "void vertex(inout Vertex v) {}");
    const std::string objects = R"("objects": [{"model": "leaf.obj"}], )";
    EXPECT_TRUE(read(objects + R"("shaders": {"leaf": "wind.glsl"})").materials.at(0).shader);
    EXPECT_TRUE(mentions(errorOfKeys(objects + R"("shaders": {"bark": "wind.glsl"})"), {"shaders", "bark", "leaf"}));
}

TEST_F(GameKeys, TheSampleOfEveryKeyGivesThemTheirValues) {
    const Scene scene = import("tests/data/source/every-key.json");
    EXPECT_TRUE(scene.post.bloom == 0.25f && scene.post.grading && scene.post.mostExposure == 8);
    EXPECT_EQ(scene.viewpoints.at(0).camera.orthoHeight, 6);
    const Actor& hopper = named(scene.actors, "hopper");
    EXPECT_EQ(hopper.layers, collisionLayer(1) | collisionLayer(3));
    EXPECT_EQ(scene.prefabs[hopper.prefab].clips.at(1).events.size(), 3U);
    EXPECT_EQ(named(scene.lights, "spot").castsShadow, true);
}

TEST_F(GameKeys, ValuesThatMeanNothingAreRefused) {
    EXPECT_TRUE(mentions(errorOfKeys(R"("objects": [{"model": "models/tri.obj", "layers": 2}])"), {"dynamic"}));
    EXPECT_TRUE(mentions(errorOfKeys(R"("objects": [{"model": "models/tri.obj", "kind": "dynamic", "layers": [33]}])"),
                         {"layers[0]"}));
    EXPECT_TRUE(mentions(errorOfKeys(R"("post": {"least_exposure": 3, "most_exposure": 2})"), {"scene.json", "least"}));
}

TEST_F(GameKeys, ADynamicModelKeepsItsLayers) {
    const Scene scene = read(R"("objects": [{"model": "models/tri.obj", "kind": "dynamic", "layers": 2}])");
    EXPECT_EQ(scene.actors.at(0).layers, collisionLayer(2));
}

TEST_F(GameKeys, AllSurviveABakedFolder) {
    BakedLevel level = sampleLevelWithActors({});
    Scene& given = level.scene;
    Shader& shader = given.materials[given.instances[0].material].shader = loadShader(folder / "fx/glow.glsl");
    shader.uniforms = {{"on", 1}, {"tone", glm::vec3(0.1f, 2, 3)}};
    given.textures.push_back({.name = "noise", .image = ByteImage(4, 4, BytePixel(9))});
    const int noise = static_cast<int>(given.textures.size()) - 1;
    shader.textures = {{"noise", {.texture = noise, .wrapU = Wrap::Mirror, .nearest = true}, false}};
    given.post = {.bloom = 0.3f, .vignette = 0.2f, .fadeColor = {1, 0, 0}, .leastExposure = 0.5f};
    given.post.grading = std::make_shared<ByteImage>(loadColorTable(folder / "swap.cube"));
    given.camera.orthoHeight = 7;
    given.lights[0].castsShadow = false;
    given.actors[1].layers = collisionLayer(32);
    given.actors[1].castsShadow = false;
    given.prefabs[1].clips[0].events = {{"step", 0.5f}, {"step", 3}};
    level.targets = {sampleTextures(Target::Float)};
    saveBakedLevel(level, folder / "out");

    const Scene scene = import(folder / "out");
    EXPECT_EQ(warnings, "");
    shader.file = "glow.glsl";
    EXPECT_TRUE(scene.materials[scene.instances[0].material].shader == shader);
    EXPECT_EQ(scene.textures.at(noise).image.pixels, given.textures[noise].image.pixels);
    EXPECT_EQ(scene.post.grading->pixels, given.post.grading->pixels);
    given.post.grading = scene.post.grading;
    EXPECT_TRUE(scene.post == given.post);
    EXPECT_TRUE(scene.camera.orthoHeight == 7 && scene.lights[0].castsShadow == false);
    EXPECT_TRUE(scene.actors[1].layers == collisionLayer(32) && !scene.actors[1].castsShadow);
    EXPECT_EQ(scene.prefabs[1].clips[0].events.at(1).time, 3);
}

TEST_F(GameKeys, ACubeFileAndAStripGiveTheSameTable) {
    const ByteImage table = loadColorTable(folder / "swap.cube");
    ASSERT_EQ(glm::ivec2(table.width, table.height), glm::ivec2(4, 2));
    EXPECT_EQ(table.at(1, 0), BytePixel(0, 0, 255, 255));
    EXPECT_EQ(table.at(2, 1), BytePixel(255, 255, 0, 255));
    writePng("strip.png", table);
    EXPECT_EQ(loadColorTable(folder / "strip.png").pixels, table.pixels);

    const auto faultOf = [&](const char* text) {
        return errorOf([&] { loadColorTable(folder.write("a.cube", text)); });
    };
    EXPECT_TRUE(mentions(faultOf("LUT_3D_SIZE 2\r\n0 0\r\n"), {"a.cube:2: ", "3 numbers"}));
    EXPECT_TRUE(mentions(faultOf("LUT_3D_SIZE 2\n0 0 0\n"), {"after 1 of its 8"}));
    EXPECT_TRUE(mentions(faultOf("LUT_3D_SIZE 9999\n"), {"from 2 to 65"}));
    EXPECT_TRUE(mentions(faultOf("LUT_1D_SIZE 16\n"), {"only a 3D table"}));
    EXPECT_TRUE(mentions(faultOf("0 0 0\n"), {"must come first"}));
    EXPECT_TRUE(mentions(errorOf([&] { loadColorTable(folder / "noise.png"); }), {"noise.png", "4x4"}));
}

}  // namespace
}  // namespace sconce::test
