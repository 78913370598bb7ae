#include "import_fixture.hpp"
#include "sconce/mesh_tools.hpp"

namespace sconce::test {
namespace {

class SharedData : public ImportFixture {
protected:
    void SetUp() override { SKIP_WITHOUT_SHARED_DATA(); }

    Scene importShared(const std::string& name) { return import(sharedFolder() / "data" / name); }
};

float degreesBetween(const glm::vec3& a, const glm::vec3& b) {
    return std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b)) * 57.29578f;
}

TEST_F(SharedData, EveryModelLoadsWithNoFalseAlarmAboutWinding) {
    int count = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(sharedFolder() / "data")) {
        const std::string extension = entry.path().extension();
        if (extension != ".obj" && extension != ".gltf" && extension != ".glb") continue;
        SCOPED_TRACE(entry.path());
        EXPECT_GT(triangleCount(import(entry.path())), 0U);
        EXPECT_FALSE(mentions(warnings, {"clockwise"})) << warnings;
        ++count;
    }
    EXPECT_GT(count, 60);
}

TEST_F(SharedData, TangentsAreWithinADegreeOfThoseInTheMirrorTest) {
    const Mesh given =
        importShared("gltf/NormalTangentMirrorTest/glTF-Binary/NormalTangentMirrorTest.glb").meshes.at(0);
    Mesh made = given;
    made.tangents.clear();
    makeTangents(made);
    for (std::size_t corner = 0; corner < given.indices.size(); ++corner) {
        const glm::vec4 expected = given.tangents[given.indices[corner]], tangent = made.tangents[made.indices[corner]];
        ASSERT_LT(degreesBetween(expected, tangent), 1) << corner;
        ASSERT_EQ(expected.w, tangent.w) << corner;
    }
}

TEST_F(SharedData, SponzaIsTheSameAsObjAndAsGltf) {
    const Scene obj = importShared("scenes/sponza/sponza.obj"), gltf = importShared("scenes/sponza/sponza.gltf");
    ASSERT_EQ(obj.instances.size(), gltf.instances.size());
    std::size_t unlikeTangents = 0;
    for (std::size_t i = 0; i < obj.instances.size(); ++i) {
        const Material &objMaterial = obj.materials[obj.instances[i].material],
                       &gltfMaterial = gltf.materials[gltf.instances[i].material];
        SCOPED_TRACE(objMaterial.name);
        ASSERT_TRUE(near(objMaterial.color, gltfMaterial.color));
        ASSERT_EQ(objMaterial.alphaMode, gltfMaterial.alphaMode);
        for (const MapSlot slot : {MapSlot::Color, MapSlot::Normal, MapSlot::Opacity}) {
            const Map &objMap = objMaterial.map(slot), &gltfMap = gltfMaterial.map(slot);
            ASSERT_EQ(objMap ? obj.textures[objMap.texture].name : "",
                      gltfMap ? gltf.textures[gltfMap.texture].name : "");
        }
        const Mesh &a = obj.meshes[obj.instances[i].mesh], &b = gltf.meshes[gltf.instances[i].mesh];
        ASSERT_EQ(a.indices.size(), b.indices.size());
        for (std::size_t corner = 0; corner < a.indices.size(); corner += 7) {
            const std::uint32_t inA = a.indices[corner], inB = b.indices[corner];
            ASSERT_TRUE(near(a.uvs[0][inA], b.uvs[0][inB], 1e-3f));
            ASSERT_LT(degreesBetween(a.normals[inA], b.normals[inB]), 0.2f);
            if (!a.tangents.empty() && degreesBetween(a.tangents[inA], b.tangents[inB]) > 1) ++unlikeTangents;
        }
    }
    // The OBJ rounds its numbers, which turns the tangents of triangles that have almost no area in the image.
    EXPECT_LT(unlikeTangents, triangleCount(obj) * 3 / 7 / 1000);
}

TEST_F(SharedData, EachCharacterPlaysItsFirstClipAndRestsAsItsStaticTwin) {
    const std::vector<std::tuple<std::string, std::string, std::size_t>> characters{
        {"Fox/glTF/Fox.gltf", "Survey", 24},
        {"CesiumMan/glTF-Binary/CesiumMan.glb", "clip", 19},
        {"Zombie/Zombie.glb", "ZombieBite", 48}};
    for (const auto& [file, clip, joints] : characters) {
        const Scene alone = importShared("characters/" + file);
        EXPECT_EQ(warnings.empty(), !file.starts_with("Zombie")) << warnings;  // It has material extensions.
        EXPECT_TRUE(alone.instances.empty());
        EXPECT_EQ(alone.actors.at(0).animation, clip);
        EXPECT_EQ(alone.prefabs.at(0).skins.at(0).nodes.size(), joints);

        const std::string path = std::filesystem::absolute(sharedFolder() / "data/characters" / file);
        const Scene twin = importText("a.json", R"({"version": 1, "objects": [{"model": ")" + path + "\"}]}");
        const Bounds bounds = boundsOf(twin);
        EXPECT_TRUE(twin.actors.empty() && twin.meshes.at(0).joints.empty());
        EXPECT_TRUE(near(boundsOf(alone).max, bounds.max, 1e-4f * bounds.size().y));
        EXPECT_NEAR(bounds.min.y, 0, 0.03f * bounds.size().y) << file << " stands on the ground";
    }
}

TEST_F(SharedData, HalfAJpegIsAnError) {
    const std::string whole = readText(sharedFolder() / "data/obj/meshlab-fuze/fuze uv.jpg");
    EXPECT_TRUE(
        mentions(errorOf([&] { loadImage(folder.write("a.jpg", whole.substr(0, whole.size() / 2))); }), {"cut off"}));
}

TEST_F(SharedData, SimpleInstancingHasAllOfItsCubes) {
    EXPECT_EQ(triangleCount(importShared("../formats/gltf/SimpleInstancing/glTF-Binary/SimpleInstancing.glb")),
              125U * 12);
    EXPECT_EQ(warnings, "");
}

TEST_F(SharedData, TheZbrushSampleHasItsPaint) {
    const Mesh mesh = importShared("../formats/zbrush/zbrush_vertex_color.obj").meshes.at(0);
    EXPECT_EQ(mesh.triangleCount(), 8U);
    const auto top = std::ranges::max_element(mesh.positions, {}, [](const glm::vec3& position) { return position.y; });
    EXPECT_TRUE(near(mesh.colors.at(top - mesh.positions.begin()), {0, 1, 0, 1}));
}

}  // namespace
}  // namespace sconce::test
