#include "core/wording.hpp"
#include "scene_fixture.hpp"

namespace sconce::test {
namespace {

TEST_F(SceneFile, DoorsAndDynamicObjectsAreActorsThatSharePrefabs) {
    const Scene scene = read(R"("materials": {"oak": {}}, "objects": [
        {"model": "models/tri.obj", "door": {"slide": [0, 2.2, 0]}, "rotation": [90, 0, 0]},
        {"model": "models/tri.obj", "door": {"angle": -80, "seconds": 2}, "position": [1, 2, 3], "name": "tri"},
        {"model": "models/tri.obj", "kind": "dynamic", "material": "oak", "drop_shadow": false, "name": "plank"},
        {"model": "models/tri.obj", "door": false, "planar_reflection": true}])");
    EXPECT_EQ(warnings, "");
    ASSERT_EQ(namesOf(scene.actors), (std::vector<std::string>{"tri-2", "tri", "plank"}));
    const Door &sliding = scene.actors[0].door.value(), &hinged = scene.actors[1].door.value();
    EXPECT_TRUE(near(glm::vec4(sliding.slide, sliding.angle), {0, 2.2f, 0, 0})) << "in world space";
    EXPECT_TRUE(near(glm::vec4(hinged.hinge, hinged.angle), {1, 2, 3, -80}) && hinged.seconds == 2);
    EXPECT_EQ(scene.actors[0].prefab, scene.actors[1].prefab);
    EXPECT_EQ(scene.materials.at(scene.prefabs.at(scene.actors[2].prefab).parts.at(0).material).name, "oak");
    EXPECT_FALSE(scene.actors[2].dropShadow);
    EXPECT_TRUE(scene.instances.size() == 1 && scene.instances[0].planarReflection);
    EXPECT_EQ(scene.meshes.size(), 1U);
    EXPECT_EQ(triangleCount(scene), 4U);
}

TEST_F(SceneFile, APrefabIsDrawnOnlyWhereItIsPlaced) {
    const std::string prefabs =
        R"("prefabs": {"big": {"model": "models/tri.obj", "scale": 3}, "plain": "models/tri.obj"})";
    EXPECT_EQ(triangleCount(read(prefabs)), 0U);
    const Scene scene = read(prefabs + R"(, "objects": [{"prefab": "big", "position": [1, 0, 0]}])");
    EXPECT_EQ(namesOf(scene.prefabs), (std::vector<std::string>{"big", "plain"}));
    EXPECT_TRUE(near(boundsOf(scene).max, {4, 3, 0}));
    EXPECT_TRUE(mentions(errorOfKeys(prefabs + R"(, "objects": [{"prefab": "small"}])"),
                         {"objects[0].prefab", R"("small"; choose "big" or "plain")"}));
}

TEST_F(SceneFile, EmittersTakeOneValueOrSeveral) {
    const Scene scene = read(R"("materials": {"ash": {}, "smoke": {}}, "emitters": [
        {"rate": 5, "speed": 2, "size": 0.5, "color": [1, 0.5, 0], "material": "smoke", "blend": "additive"},
        {"burst": 9, "speed": [3, 1], "size": [0, 1], "color": [[1, 1, 1, 0.5], [0, 0, 0]], "floor": 0}])");
    EXPECT_EQ(warnings, "");
    const ParticleEmitter &steady = scene.emitters.at(0), &burst = scene.emitters.at(1);
    EXPECT_TRUE(steady.speed.least == 2 && steady.speed.most == 2 && steady.sizes == std::vector{0.5f} &&
                !steady.floor);
    EXPECT_EQ(steady.colors, (std::vector{glm::vec4(1, 0.5f, 0, 1)}));
    EXPECT_EQ(scene.materials.at(steady.material).name, "smoke");
    EXPECT_TRUE(burst.speed.least == 1 && burst.speed.most == 3 && burst.sizes.size() == 2 && burst.floor == 0);
    EXPECT_EQ(burst.colors, (std::vector{glm::vec4(1, 1, 1, 0.5f), glm::vec4(0, 0, 0, 1)}));
    EXPECT_NE(steady.seed, burst.seed);
}

TEST_F(SceneFile, ReadsHowMovingThingsAreLit) {
    const Scene scene = read(R"("probes": {"type": "plane", "height": 1, "blur": 0.5},
        "lights": [{"mode": "switchable", "level": 0.25}, {"mode": "switchable"}],
        "reflections": {"automatic": false, "size": 64, "cubemaps": [{"position": [1, 2, 3]}, {"box": [[4, 0, 0], [0, 2, 2]]}]})");
    EXPECT_EQ(warnings, "");
    EXPECT_TRUE(scene.probeSettings.type == ProbeType::Plane && scene.probeSettings.blur == 0.5f &&
                !scene.probeSettings.spacing);
    EXPECT_TRUE(scene.lights.at(0).level == 0.25f && scene.lights[0].name == "light" &&
                scene.lights.at(1).name == "light-2");
    const Reflections& reflections = scene.reflections;
    EXPECT_TRUE(!reflections.automatic && reflections.size == 64 && reflections.cubemaps.at(0).box.empty());
    EXPECT_TRUE(near(reflections.cubemaps.at(1).position, {2, 1, 1}));
}

TEST_F(SceneFile, ErrorsInWhatMovesGiveTheKeyPath) {
    const std::string object = R"("objects": [{"model": "models/tri.obj", )";
    EXPECT_TRUE(mentions(errorOfKeys(object + R"("animation": "Walk"}])"), {"objects[0].animation", "none at all"}));
    EXPECT_TRUE(mentions(errorOfKeys(object + R"("door": {"axis": [0, 0, 0]}}])"), {"objects[0].door.axis", "zero"}));
    EXPECT_TRUE(mentions(errorOfKeys(object + R"("prefab": "a"}])"), {"objects[0].model", "prefab"}));
    EXPECT_TRUE(mentions(errorOfKeys(R"("emitters": [{"rate": 1e9}])"), {"emitters[0]", "limit"}));
    EXPECT_TRUE(mentions(errorOfKeys(R"("reflections": {"size": 100})"), {"reflections.size", "power of two"}));
    EXPECT_TRUE(mentions(errorOfKeys(R"("reflections": {"cubemaps": [{}]})"), {"cubemaps[0].position"}));
    EXPECT_TRUE(mentions(errorOfKeys(R"("lights": [{"level": 0.5}])"), {"lights[0].level", "switchable"}));
}

}  // namespace
}  // namespace sconce::test
