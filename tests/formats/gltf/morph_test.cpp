#include "assets/animation/rig.hpp"
#include "formats/gltf_fixture.hpp"
#include "formats/sample_level.hpp"

namespace sconce::test {
namespace {

// A unit square in two primitives. The target "grow" doubles it, and "lift", which is sparse, moves its last corner 1 m
// along Z. The first node has the mesh's weights and the clip, and the second has its own.
class MorphedGltf : public Gltf {
protected:
    std::filesystem::path writeSquares(int weightCount = 4) {
        const std::string primitive =
            R"({"mode": 5, "attributes": {"POSITION": 0}, "targets": [{"POSITION": 0}, {"POSITION": 1}]})";
        return write(
            R"("meshes": [{"weights": [0.5, 0], "extras": {"targetNames": ["grow", "lift"]}, "primitives": [)" +
                primitive + "," + primitive + R"(]}], "nodes": [{"mesh": 0}, {"mesh": 0, "weights": [0, 2]}],
            "animations": [{"name": "go", "samplers": [{"input": 2, "output": 3}],
                            "channels": [{"sampler": 0, "target": {"node": 0, "path": "weights"}}]}])",
            R"(, {"componentType": 5126, "count": 4, "type": "VEC3", "sparse": {"count": 1,
                  "indices": {"bufferView": 1, "byteOffset": 20, "componentType": 5121}, "values": {"bufferView": 1}}},
                 {"bufferView": 1, "byteOffset": 12, "componentType": 5126, "count": 2, "type": "SCALAR"},
                 {"bufferView": 1, "byteOffset": 24, "componentType": 5121, "normalized": true, "type": "SCALAR", "count": )" +
                std::to_string(weightCount) + "}",
            packed<float>({0, 0, 1, 0, 2}) + packed<std::uint8_t>({3, 0, 0, 0, 0, 0, 255, 51}));
    }

    Scene importPlaced(const std::string& keys) {
        writeSquares();
        return importText("a.json", R"({"version": 1, "objects": [{"model": "a.gltf")" + keys + "}]}");
    }
};

TEST_F(MorphedGltf, AStaticObjectTakesItsStartingWeightsAndKeepsNoTargets) {
    const Scene scene = importPlaced("");
    ASSERT_EQ(scene.instances.size(), 4U);
    EXPECT_TRUE(near(boundsOf(scene.meshes[scene.instances[0].mesh]).max, {1.5f, 1.5f, 0}));
    EXPECT_TRUE(near(boundsOf(scene.meshes[scene.instances[2].mesh]).max, {1, 1, 2}));
    for (const Mesh& mesh : scene.meshes) EXPECT_TRUE(mesh.targets.empty());
}

TEST_F(MorphedGltf, OnlyWhatAClipReshapesBecomesAnActor) {
    const Scene scene = import(writeSquares());
    EXPECT_EQ(warnings, "");
    EXPECT_EQ(scene.instances.size(), 2U);
    EXPECT_TRUE(near(boundsOf(scene).max, {1.5f, 1.5f, 2}));
    const Prefab& prefab = scene.prefabs.at(scene.actors.at(0).prefab);
    ASSERT_EQ(prefab.parts.size(), 2U);
    EXPECT_EQ(prefab.nodes.at(prefab.parts[1].morphNode).weights, std::vector({0.5f, 0.0f}));
    EXPECT_EQ(prefab.clips.at(0).channels.at(0).weights, std::vector({0.0f, 0.0f, 1.0f, 0.2f}));
    EXPECT_EQ(scene.meshes[prefab.parts[0].mesh].targets.at(1).name, "lift");
}

TEST_F(MorphedGltf, FlatNormalsFollowTheTargetsAndSurviveAFlip) {
    for (const char* keys : {R"(, "kind": "dynamic")", R"(, "kind": "dynamic", "flip": true)"}) {
        const Scene scene = importPlaced(keys);
        const Mesh mesh = morphed(scene.meshes[scene.prefabs.at(0).parts[0].mesh], std::vector{0.0f, 1.0f});
        for (std::size_t corner = 0; corner < mesh.indices.size(); ++corner)
            EXPECT_TRUE(near(mesh.normals[mesh.indices[corner]], glm::normalize(areaOfTriangle(mesh, corner / 3))));
    }
}

TEST_F(MorphedGltf, AClipWithTooFewWeightsIsRefused) {
    EXPECT_TRUE(mentions(errorOfFile(writeSquares(3)), {"animations[0]", "3 weights"}));
}

TEST_F(MorphedGltf, TargetsWeightsAndClipsSurviveABakedFolder) {
    Scene model = importPlaced(R"(, "kind": "dynamic")");
    BakedLevel level = sampleLevelWithActors({});
    level.targets = {sampleTextures(Target::Float)};
    Prefab written = model.prefabs.at(0);
    const Mesh original = model.meshes[written.parts[0].mesh];
    for (Prefab::Part& part : written.parts) part.mesh = static_cast<int>(level.scene.meshes.size());
    level.scene.meshes.push_back(original);
    level.scene.materials.emplace_back();
    for (Prefab::Part& part : written.parts) part.material = static_cast<int>(level.scene.materials.size()) - 1;
    level.scene.prefabs.push_back(written);
    saveBakedLevel(level, folder / "out");

    const Scene scene = loadLevel(folder / "out");
    const Prefab& read = scene.prefabs.back();
    ASSERT_EQ(read.parts.size(), 4U);
    for (std::size_t i = 0; i < read.parts.size(); ++i) {
        ASSERT_EQ(read.parts[i].morphNode, written.parts[i].morphNode);
        EXPECT_EQ(read.nodes[read.parts[i].morphNode].weights, written.nodes[read.parts[i].morphNode].weights);
    }
    ASSERT_EQ(read.clips.at(0).channels.size(), 1U);
    EXPECT_EQ(read.clips[0].channels[0].node, written.clips[0].channels[0].node);
    EXPECT_EQ(read.clips[0].channels[0].weights, written.clips[0].channels[0].weights);
    const std::vector<MorphTarget>& targets = scene.meshes[read.parts[0].mesh].targets;
    ASSERT_EQ(targets.size(), 2U);
    for (int i = 0; i < 2; ++i) {
        const MorphTarget &a = targets[i], &b = original.targets[i];
        EXPECT_TRUE(std::tie(a.name, a.positions, a.normals) == std::tie(b.name, b.positions, b.normals));
    }
}

}  // namespace
}  // namespace sconce::test
