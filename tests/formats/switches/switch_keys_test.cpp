#include "../gltf_fixture.hpp"
#include "../scene_fixture.hpp"

namespace sconce::test {
namespace {

constexpr const char* kGlowAndMirror = R"("materials": {"glow": {"emission": 2},
    "mirror": {"shading": "pbr", "metallic": 1, "roughness": 0}, "brushed": {"shading": "pbr", "metallic": 1, "roughness": 0.3}}, )";

// Empty if it has none.
std::string switchOf(const Scene& scene, int material) {
    const int light = scene.materials.at(material).emissionSwitch;
    if (light < 0) return "";
    EXPECT_TRUE(scene.lights.at(light).type == LightType::Emission &&
                scene.lights[light].mode == LightMode::Switchable);
    return scene.lights[light].name;
}

TEST_F(SceneFile, AnObjectAndTheSkyHaveSwitchesThatStartOn) {
    const Scene scene = read(kGlowAndMirror + std::string(R"("sky": {"color": 1, "mode": "switchable"},
        "prefabs": {"torch": {"model": "models/tri.obj", "material": "glow"}}, "objects": [
        {"model": "models/tri.obj", "material": "glow", "name": "sign", "mode": "switchable"},
        {"model": "models/tri.obj", "material": "glow", "name": "sign", "mode": "switchable"},
        {"model": "models/tri.obj", "material": "glow", "name": "fire"},
        {"prefab": "torch", "name": "left", "mode": "switchable", "level": 0.5}, {"prefab": "torch"}])"));
    EXPECT_EQ(warnings, "");
    ASSERT_EQ(scene.lights.size(), 3U);
    EXPECT_TRUE(scene.lights[0].type == LightType::Sky && scene.lights[0].name == "sky");
    EXPECT_TRUE(scene.lights[0].level == 1 && scene.lights[1].level == 1 && scene.lights[2].level == 0.5f);
    EXPECT_EQ(switchOf(scene, scene.instances[0].material), "sign");
    EXPECT_EQ(scene.instances[1].material, scene.instances[0].material);
    EXPECT_EQ(switchOf(scene, scene.instances[2].material), "");
    EXPECT_EQ(switchOf(scene, scene.prefabs[scene.actors[0].prefab].parts[0].material), "left");
    EXPECT_EQ(switchOf(scene, scene.prefabs[scene.actors[1].prefab].parts[0].material), "");
}

TEST_F(SceneFile, ASwitchNeedsANameAndSomethingThatShines) {
    const auto errorWith = [&](const std::string& keys) {
        return errorOfKeys(kGlowAndMirror + (R"("objects": [{"model": "models/tri.obj", )" + keys + "}]"));
    };
    EXPECT_TRUE(mentions(errorWith(R"("material": "glow", "mode": "switchable")"), {"objects[0].mode", "\"name\""}));
    EXPECT_TRUE(
        mentions(errorWith(R"("name": "box", "mode": "switchable")"), {"objects[0].mode", "nothing to switch"}));
    EXPECT_TRUE(mentions(errorWith(R"("material": "glow", "level": 0)"), {"objects[0].level", "switchable"}));
}

TEST_F(SceneFile, OnlyAFlatSmoothMetalThatIsNoFloorIsAPlanarMirrorUnasked) {
    const auto isPlanar = [&](const std::string& model, const std::string& keys) {
        folder.write("cube.obj", readText("tests/data/source/cube.obj"));
        const std::string object = R"("objects": [{"model": ")" + model + R"(", )" + keys + "}]";
        return read(kGlowAndMirror + object).instances.at(0).planarReflection;
    };
    EXPECT_TRUE(isPlanar("models/tri.obj", R"("material": "mirror")"));
    EXPECT_TRUE(isPlanar("models/tri.obj", R"("material": "mirror", "rotation": [-40, 70, 0], "scale": [-1, 1, 1])"));
    EXPECT_TRUE(isPlanar("cube.obj", R"("material": "mirror", "scale": [1, 2, 0.02])"));
    EXPECT_FALSE(isPlanar("cube.obj", R"("material": "mirror")"));
    EXPECT_FALSE(isPlanar("cube.obj", R"("material": "mirror", "scale": [2, 0.02, 2])"));
    EXPECT_FALSE(isPlanar("models/tri.obj", R"("material": "mirror", "rotation": [-90, 0, 0])"));
    EXPECT_FALSE(isPlanar("models/tri.obj", R"("material": "mirror", "scale": 0.1)"));
    EXPECT_FALSE(isPlanar("models/tri.obj", R"("material": "brushed")"));
    EXPECT_FALSE(isPlanar("models/tri.obj", R"("material": "mirror", "planar_reflection": false)"));
}

TEST_F(Gltf, ANodeSwitchesTheGlowBelowItAndAnObjectTheRest) {
    write(meshWith(R"("POSITION": 0)", R"(, "material": 0)") + R"(
        "materials": [{"emissiveFactor": [1, 1, 1], "pbrMetallicRoughness": {"roughnessFactor": 0}}],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point"}]}},
        "nodes": [{"name": "desk", "children": [1, 2], "extras": {"mode": "switchable", "level": 0.5}},
        {"mesh": 0, "extras": {"planar_reflection": false}}, {"extensions": {"KHR_lights_punctual": {"light": 0}}},
        {"mesh": 0}, {"extensions": {"KHR_lights_punctual": {"light": 0}}}])");
    const Scene scene = importText(
        "scene.json", R"({"version": 1, "objects": [{"model": "a.gltf", "name": "room", "mode": "switchable"}]})");
    EXPECT_EQ(switchOf(scene, scene.instances.at(0).material), "desk");
    EXPECT_EQ(switchOf(scene, scene.instances.at(1).material), "room");
    EXPECT_TRUE(!scene.instances[0].planarReflection && scene.instances[1].planarReflection);
    ASSERT_EQ(scene.lights.size(), 4U);
    for (const Light& light : scene.lights) {
        EXPECT_EQ(light.mode, LightMode::Switchable);
        EXPECT_EQ(light.level, light.name == "desk" ? 0.5f : 1);
    }
}

}  // namespace
}  // namespace sconce::test
