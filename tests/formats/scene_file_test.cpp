#include "formats/import/exr/exr.hpp"
#include "scene_fixture.hpp"

namespace sconce::test {
namespace {

TEST_F(SceneFile, GetsNoLightThatItDoesNotGive) {
    const Scene scene = read(R"("objects": [{"model": "models/tri.obj", "position": [0, 0, 9]}])");
    EXPECT_TRUE(scene.lights.empty());
    EXPECT_EQ(scene.sky.type, SkyType::Color);
    EXPECT_TRUE(near(scene.sky.color, glm::vec3(0)));
    EXPECT_FALSE(scene.exposure);
    EXPECT_TRUE(near(scene.camera.lookAt, {0.5f, 0.5f, 9}));
    EXPECT_TRUE(importText("empty.json", R"({"version": 1})").instances.empty());
}

TEST_F(SceneFile, HasItsOwnViewpointsOrElseItsModelsNamedCameras) {
    folder.write("cameras.gltf", R"({"asset": {"version": "2.0"},
        "cameras": [{"type": "perspective", "perspective": {"yfov": 0.5235988, "znear": 1}},
                    {"name": "Lens", "type": "perspective", "perspective": {"yfov": 1, "znear": 1}}],
        "nodes": [{"camera": 0}, {"name": "Hall", "camera": 0, "translation": [0, 2, 0]}, {"camera": 1}]})");
    const std::string twice =
        R"("objects": [{"model": "cameras.gltf", "position": [5, 0, 0]}, {"model": "cameras.gltf"}])";
    const std::vector<NamedCamera> found = read(twice).viewpoints;
    ASSERT_EQ(found.size(), 2U);
    EXPECT_TRUE(found[0].name == "Hall" && near(found[0].camera.position, {5, 2, 0}) && found[1].name == "Lens");
    EXPECT_NEAR(found[0].camera.fov, 30, 1e-4);

    const std::string bay = R"({"name": "Bay", "position": [1, 2, 3], "look_at": [0, 0, 0]})";
    const std::vector<NamedCamera> own = read(twice + R"(, "viewpoints": [)" + bay + "]").viewpoints;
    EXPECT_TRUE(own.size() == 1 && own[0].name == "Bay" && near(own[0].camera.position, {1, 2, 3}));
    EXPECT_TRUE(read(twice + R"(, "viewpoints": [])").viewpoints.empty());
    EXPECT_TRUE(mentions(errorOfKeys(R"("viewpoints": [)" + bay + "," + bay + "]"), {"viewpoints[1].name", "Bay"}));
    EXPECT_TRUE(mentions(errorOfKeys(R"("viewpoints": [{"name": "Bay"}])"), {"viewpoints[0]", "a position"}));
}

TEST_F(SceneFile, ReadsTheEnvironment) {
    const Scene scene = read(R"("camera": {"position": [1, 2, 3], "look_at": [4, 5, 6], "fov": 40},
        "ambient": 0.25, "exposure": 2, "fog": {"density": 0.1}, "sky": {"zenith": [0, 0, 1], "sun": {"intensity": 8}},
        "lights": [{"name": "lamp", "type": "Spot", "direction": [0, -3, 4], "mode": "switchable", "inner_cone": 10, "range": 7}])");
    EXPECT_EQ(warnings, "");
    EXPECT_TRUE(near(scene.camera.lookAt, {4, 5, 6}));
    EXPECT_TRUE(near(scene.ambient, glm::vec3(0.25f)));
    EXPECT_EQ(scene.exposure, 2);
    EXPECT_EQ(scene.fog.density, 0.1f);
    EXPECT_EQ(scene.sky.type, SkyType::Gradient);
    ASSERT_EQ(scene.lights.size(), 2U);
    const Light &spot = scene.lights[0], &sun = scene.lights[1];
    EXPECT_TRUE(spot.type == LightType::Spot && spot.mode == LightMode::Switchable && spot.innerCone == 10 &&
                spot.range == 7);
    EXPECT_TRUE(near(spot.direction, {0, -0.6f, 0.8f}));
    EXPECT_TRUE(sun.type == LightType::Directional && sun.intensity == 8);
}

TEST_F(SceneFile, ASkyImageLosesItsNan) {
    saveExr(HdrImage(2, 1, {3, std::nanf(""), -1, 1}), folder / "sky.exr");
    const Scene scene = read(R"("sky": {"image": "sky.exr", "rotation": 90})");
    EXPECT_EQ(scene.sky.type, SkyType::Image);
    EXPECT_TRUE(near(scene.sky.image.at(1, 0), {3, 0, 0, 1}));
}

TEST_F(SceneFile, ObjectsAreScaledThenTurnedAboutZXYThenMoved) {
    const Scene scene = read(
        R"("objects": [{"model": "models/tri.obj", "position": [10, 0, 0], "rotation": [90, 90, 90], "scale": [2, 1, 1]}])");
    // About Z, X goes to Y. About X, Y goes to Z. About Y, Z goes to X.
    EXPECT_TRUE(near(scene.instances.at(0).worldFromObject * glm::vec4(1, 0, 0, 1), {12, 0, 0, 1}));
    EXPECT_TRUE(near(scene.instances[0].worldFromObject * glm::vec4(0, 1, 0, 0), {0, 0, 1, 0}));
}

TEST_F(SceneFile, AModelPlacedTwiceIsSharedUnlessItIsFlipped) {
    const Scene scene =
        read(R"("objects": [{"model": "models/tri.obj", "name": "one", "kind": "detail", "lightmap_scale": 2},
        {"model": "Models\\..\\models\\TRI.obj", "lightmap_uvs": "keep"}, {"model": "models/tri.obj", "flip": true}])");
    ASSERT_EQ(scene.instances.size(), 3U);
    EXPECT_EQ(scene.meshes.size(), 2U);
    EXPECT_EQ(scene.instances[0].mesh, scene.instances[1].mesh);
    EXPECT_TRUE(scene.instances[0].name == "one" && scene.instances[0].kind == ObjectKind::Detail);
    EXPECT_TRUE(scene.instances[0].lightmapScale == 2 && scene.instances[1].keepLightmapUvs);
    EXPECT_TRUE(near(scene.meshes[scene.instances[2].mesh].normals[0], {0, 0, -1}));
}

TEST_F(SceneFile, AMaterialReplacesTheModelsOwnAndBringsTangents) {
    writePng("n.png", ByteImage(1, 1, {128, 128, 255, 255}));
    EXPECT_TRUE(read(R"("objects": [{"model": "models/tri.obj"}])").meshes.at(0).tangents.empty());
    const Scene scene =
        read(R"("objects": [{"model": "models/tri.obj", "material": "floor"}], "materials": {"plain": {},
        "floor": {"shading": "phong", "normal_map": "n.png", "normal_y": "down", "uv_scale": [2, 4], "wrap": "mirror", "opacity": 0.5,
                  "gloss_map": {"image": "n.png", "channel": "b", "wrap_v": "clamp"}, "hide_tiling": true}})");
    EXPECT_EQ(warnings, "");
    ASSERT_EQ(scene.materials.size(), 1U);
    const Material& floor = scene.materials[0];
    const Map& gloss = floor.map(MapSlot::Gloss);
    EXPECT_TRUE(floor.shading == Shading::Phong && floor.normalYDown && floor.hideTiling &&
                floor.alphaMode == AlphaMode::Blend);
    EXPECT_TRUE(gloss.channel == 2 && gloss.wrapU == Wrap::Mirror && gloss.wrapV == Wrap::Clamp);
    EXPECT_TRUE(near(gloss.transform * glm::vec3(1), {2, 4}));
    EXPECT_EQ(scene.textures.size(), 1U);
    EXPECT_TRUE(near(scene.meshes[0].tangents.at(0), {1, 0, 0, 1}));
}

TEST_F(SceneFile, MayHoldCommentsAndAByteOrderMark) {
    EXPECT_EQ(
        importText("a.JSON", "\xEF\xBB\xBF// A level\r\n{\"version\": 1, /* bright */\t\"exposure\": 3}\r\n").exposure,
        3);
}

TEST_F(SceneFile, AnUnknownKeyIsAWarningWithTheNearestKnownOne) {
    read(R"("lights": [{}, {"intensty": 3}], "Camera": {})");
    EXPECT_TRUE(
        mentions(warnings, {"scene.json: lights[1]", "\"intensty\"", "\"intensity\"", "\"Camera\"", "\"camera\""}));
}

TEST_F(SceneFile, KeysThatDoNothingAloneAreWarnings) {
    read(R"("materials": {"tin": {"metallic": 1}}, "lights": [{"outer_cone": 50}], "emitters": [{"life": 2}])");
    EXPECT_TRUE(mentions(warnings, {"materials.tin", "\"pbr\"", "lights[0]", "\"spot\"", "emitters[0]", "a rate"}));
    read(R"("materials": {"tin": {"shading": "pbr", "metallic": 1, "transmission": 1}})");
    EXPECT_TRUE(mentions(warnings, {"materials.tin", "transmission does nothing"}));
}

TEST_F(SceneFile, ErrorsGiveTheLineOrTheKeyPath) {
    EXPECT_TRUE(mentions(errorOfKeys("\n\n\"ambient\": [1, 2,, 3]"), {"scene.json: line 3, column 18"}));
    EXPECT_TRUE(mentions(errorOfKeys("\"exposure\": 1,\n"), {"line 2", "comma"}));
    EXPECT_TRUE(mentions(errorOfKeys("\n\"exposure\": 1e999"), {"line 2"}));
    EXPECT_TRUE(mentions(errorOfKeys(R"("ambient": [0, 1e39, 0])"), {"ambient[1]", "finite"}));
    EXPECT_TRUE(mentions(errorOfKeys(R"("lights": [{"intensity": "5"}])"), {"lights[0].intensity", "number", "\"5\""}));
    EXPECT_TRUE(mentions(errorOfKeys(R"("lights": [{"direction": [0, 0, 0]}])"), {"lights[0].direction", "zero"}));
    EXPECT_TRUE(mentions(errorOfKeys(R"("lights": [{"type": "tube"}])"), {"lights[0].type", "\"spot\""}));
    EXPECT_TRUE(mentions(errorOfKeys(R"("lights": {})"), {"lights", "list"}));
    EXPECT_TRUE(mentions(errorOfKeys(R"("camera": {"position": [1, 2]})"), {"camera.position", "3 numbers"}));
    EXPECT_TRUE(mentions(errorOfKeys(R"("materials": {"m": {"roughness": 2}})"), {"materials.m.roughness", "0 to 1"}));
    EXPECT_TRUE(mentions(errorOfKeys(R"("objects": [{"model": "gone.obj"}])"), {"objects[0].model", "gone.obj"}));
    EXPECT_TRUE(mentions(errorOfKeys(R"("objects": [{"model": "scene.json"}])"), {"scene.json", "not a model"}));
    EXPECT_TRUE(mentions(errorOfKeys(R"("objects": [{"model": "models/tri.obj", "scale": 1e30}])"),
                         {"tri", "from the origin"}));
    EXPECT_TRUE(mentions(errorOfKeys(R"("materials": {"oak": {}, "tin": {}}, "objects": [{"material": "elm"}])"),
                         {"objects[0].material", "elm", "oak", "tin"}));
    EXPECT_TRUE(mentions(errorOfKeys(R"("lights": [], "lights": [])"), {"lights", "twice"}));
    EXPECT_TRUE(mentions(errorOfKeys("\"a\": " + std::string(100000, '[')), {"100 levels of nesting"}));
    EXPECT_TRUE(mentions(errorOfText("a.json", R"({"version": 2})"), {"version", "newer"}));
    EXPECT_TRUE(mentions(errorOfText("a.json", "{}"), {"version", "missing"}));
    EXPECT_TRUE(mentions(errorOfText("a.json", "[]"), {"a.json", "object"}));
}

}  // namespace
}  // namespace sconce::test
