#include "assets/animation/rest_pose.hpp"
#include "core/wording.hpp"
#include "gltf_fixture.hpp"
#include "scene/contents.hpp"
#include "scene/validation/validation.hpp"

namespace sconce::test {
namespace {

using Names = std::vector<std::string>;

class GltfRig : public Gltf {
protected:
    // A wall, and a blade on a hub at x = 5. "Spin" turns the hub, and a nameless clip moves the wall.
    std::filesystem::path writeFan(const std::string& hubExtras = "{}", float lastTime = 2) {
        return write(kStripMesh + R"(, "nodes": [{"name": "blade", "mesh": 0}, {"name": "wall", "mesh": 0},
            {"name": "hub", "translation": [5, 0, 0], "children": [0], "extras": )" +
                         hubExtras + R"(}], "animations": [
            {"name": "Spin", "samplers": [{"input": 1, "output": 2, "interpolation": "STEP"}],
             "channels": [{"sampler": 0, "target": {"node": 2, "path": "rotation"}}]},
            {"samplers": [{"input": 1, "output": 3, "interpolation": "CUBICSPLINE"}],
             "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}]}])",
                     R"(, {"bufferView": 1, "componentType": 5126, "count": 2, "type": "SCALAR"},
            {"bufferView": 1, "byteOffset": 8, "componentType": 5120, "normalized": true, "count": 2, "type": "VEC4"},
            {"componentType": 5126, "count": 6, "type": "VEC3"})",
                     packed<float>({1, lastTime}) + packed<std::int8_t>({0, 0, 0, 127, 0, -90, 0, 90}));
    }

    Scene place(const std::string& keys) {
        Scene scene = importText("s.json", R"({"version": 1, "objects": [{"model": "a.gltf", )" + keys + "}]}");
        validate(scene);
        return scene;
    }
};

TEST_F(GltfRig, ADynamicObjectKeepsItsNodesParentsFirstAndAllItsClips) {
    writeFan();
    const Prefab prefab = place(R"("kind": "dynamic")").prefabs.at(0);
    EXPECT_EQ(namesOf(prefab.nodes), (Names{"wall", "hub", "blade"}));
    EXPECT_EQ(prefab.nodes[2].parent, 1);
    ASSERT_EQ(namesOf(prefab.clips), (Names{"Spin", "clip"}));
    const Channel &spin = prefab.clips[0].channels.at(0), &spline = prefab.clips[1].channels.at(0);
    EXPECT_TRUE(spin.node == 1 && spin.interpolation == Channel::Interpolation::Step && prefab.clips[0].duration == 2);
    EXPECT_TRUE(near(spin.values.at(1), {0, -std::sqrt(0.5f), 0, std::sqrt(0.5f)}));
    EXPECT_TRUE(spline.interpolation == Channel::Interpolation::CubicSpline && spline.values.size() == 6);
}

TEST_F(GltfRig, OnlyWhatAClipMovesLeavesTheBake) {
    for (const Scene& scene : {import(writeFan()), place(R"("animation": "Spin")"), place(R"("animation": 0)")}) {
        EXPECT_EQ(namesOf(scene.instances), Names{"wall"});
        EXPECT_EQ(scene.actors.at(0).animation, "Spin");
        EXPECT_EQ(namesOf(scene.prefabs.at(0).nodes), (Names{"hub", "blade"}));
        EXPECT_EQ(scene.prefabs[0].clips.at(0).channels.at(0).node, 0);
        EXPECT_TRUE(near(boundsOf(scene).max, {6, 1, 0}));
    }
    EXPECT_EQ(place(R"("kind": "static")").instances.size(), 2U);
}

TEST_F(GltfRig, AMissingClipListsThoseThatExist) {
    writeFan();
    EXPECT_TRUE(mentions(errorOf([&] { place(R"("animation": "Fly")"); }),
                         {"objects[0].animation", R"("Fly"; choose "Spin" or "clip")"}));
    EXPECT_TRUE(mentions(errorOfFile(writeFan(R"({"animation": "Fly"})")), {"a.gltf", "hub", "Fly", "Spin"}));
}

TEST_F(GltfRig, TwoKeysAtOneTimeAreAJumpAndFallingTimesAnError) {
    const Channel jump = import(writeFan("{}", 1)).prefabs.at(0).clips.at(0).channels.at(0);
    EXPECT_GT(jump.times[1], jump.times[0]);
    EXPECT_TRUE(mentions(errorOfFile(writeFan("{}", 0.5f)), {"accessors[1]", "rising"}));
}

TEST_F(GltfRig, AVertexKeepsItsFourStrongestJoints) {
    std::string joints, weights;
    for (int vertex = 0; vertex < 4; ++vertex) joints += packed<std::uint16_t>({4, 99, 99, 99});
    for (int vertex = 0; vertex < 4; ++vertex) joints += packed<std::uint8_t>({0, 1, 2, 3});
    for (int vertex = 0; vertex < 4; ++vertex) weights += packed<std::uint8_t>({80, 0, 0, 0});
    for (int vertex = 0; vertex < 4; ++vertex) weights += packed<std::uint16_t>({257 * 60, 257, 257 * 40, 257 * 20});
    const auto writeWithJoints = [&](const std::string& list) {
        return write(
            meshWith(R"("POSITION": 0, "JOINTS_0": 1, "JOINTS_1": 2, "WEIGHTS_0": 3, "WEIGHTS_1": 4)") +
                R"("nodes": [{"mesh": 0, "skin": 0}, {}, {}, {}, {}, {"translation": [0, 10, 0]}], "skins": [{"joints": )" +
                list + "}]",
            R"(, {"bufferView": 1, "componentType": 5123, "count": 4, "type": "VEC4"},
            {"bufferView": 1, "byteOffset": 32, "componentType": 5121, "count": 4, "type": "VEC4"},
            {"bufferView": 1, "byteOffset": 48, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC4"},
            {"bufferView": 1, "byteOffset": 64, "componentType": 5123, "normalized": true, "count": 4, "type": "VEC4"})",
            joints + weights);
    };
    writeWithJoints("[1, 2, 3, 4, 5]");
    const Scene scene = place(R"("kind": "dynamic")");
    std::array<float, 5> shares{};
    for (int i = 0; i < 4; ++i) shares.at(scene.meshes.at(0).joints.at(0)[i]) = scene.meshes[0].weights[0][i];
    EXPECT_TRUE(near(glm::vec4(shares[4], shares[0], shares[2], shares[3]), {0.4f, 0.3f, 0.2f, 0.1f}));
    EXPECT_TRUE(near(boundsOf(scene).min, {0, 4, 0}));
    EXPECT_TRUE(mentions(errorOfFile(writeWithJoints("[1, 2, 3, 4]")), {"meshes[0]", "joint"}));
}

// The properties are as Blender 3.4 exports them: true is 1, and vectors are left as they were typed.
TEST_F(GltfRig, ExtrasMakeOneExportAWholeLevel) {
    write(kStripMesh +
          R"(, "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point", "extras": {"level": 0.5}}]}},
        "nodes": [{"name": "gate", "translation": [2, 0, 0], "scale": [3, 3, 3], "mesh": 0, "children": [1], "extras": {"door": 1}},
        {"name": "handle", "mesh": 0, "translation": [1, 0, 0]},
        {"name": "hatch", "mesh": 0, "extras": {"door": {"slide": [0, 0, 2.0], "seconds": 3}}},
        {"name": "furniture", "children": [4], "extras": {"kind": "detail", "lightmap_scale": 2}}, {"name": "chair", "mesh": 0},
        {"name": "floor", "mesh": 0, "extras": {"planar_reflection": 1.0, "author": "me"}},
        {"name": "Empty", "translation": [0, 0, 1], "extras": {"spawn": "player"}},
        {"name": "hall", "children": [8], "extras": {"mode": "switchable"}}, {"extensions": {"KHR_lights_punctual": {"light": 0}}},
        {"name": "crate", "mesh": 0, "extras": {"kind": "dynamic", "drop_shadow": 0}}])");
    const Scene scene = place(R"("position": [0, 10, 0], "rotation": [0, 90, 0])");
    EXPECT_EQ(warnings, "");
    ASSERT_EQ(namesOf(scene.actors), (Names{"gate", "hatch", "crate"}));
    const Door &gate = scene.actors[0].door.value(), &hatch = scene.actors[1].door.value();
    EXPECT_TRUE(near(glm::vec4(gate.hinge, gate.angle), {0, 10, -2, 90}));
    EXPECT_TRUE(near(glm::vec4(hatch.slide, hatch.angle), {2, 0, 0, 0}));
    EXPECT_TRUE(near(instancesOfActors(scene).at(1).worldFromObject * glm::vec4(1, 0, 0, 1), {0, 10, -8, 1}));
    EXPECT_TRUE(!scene.actors[2].door && !scene.actors[2].dropShadow);

    ASSERT_EQ(namesOf(scene.instances), (Names{"chair", "floor"}));
    EXPECT_TRUE(scene.instances[0].kind == ObjectKind::Detail && scene.instances[0].lightmapScale == 2);
    EXPECT_TRUE(scene.instances[1].kind == ObjectKind::Static && scene.instances[1].planarReflection);
    const SpawnPoint& start = scene.spawnPoints.at(0);
    EXPECT_TRUE(start.name == "player" && near(start.position, {1, 10, 0}) && near(start.forward, {1, 0, 0}));
    const Light& lamp = scene.lights.at(0);
    EXPECT_TRUE(lamp.name == "hall" && lamp.mode == LightMode::Switchable && lamp.level == 0.5f);

    EXPECT_EQ(place(R"("scale": [-1, 1, 1])").actors.at(0).door.value().angle, -90);
    EXPECT_EQ(namesOf(place(R"("name": "east"}, {"model": "a.gltf")").actors),
              (Names{"gate", "hatch", "crate", "gate-2", "hatch-2", "crate-2"}));
}

TEST_F(GltfRig, AnotherProgramsExtrasAreAtMostAWarning) {
    const Scene scene =
        import(write(kStripMesh + R"(, "nodes": [{"name": "orc", "mesh": 0, "extras": {"kind": "enemy"}},
        {"mesh": 0, "extras": [1, 2]}, {"mesh": 0, "extras": "note"}])"));
    EXPECT_EQ(scene.instances.size(), 3U);
    EXPECT_TRUE(mentions(warnings, {"orc", "kind", "\"detail\"", "ignored"}));
}

}  // namespace
}  // namespace sconce::test
