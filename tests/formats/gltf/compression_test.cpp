// The files of tests/data/compressed are one model: three skinned sheets with colours, one of which also morphs.
// glTF Transform made draco.glb and gltfpack made meshopt.glb. meshopt-khr.glb is from meshoptimizer 1.2's encoder,
// with streams of version 1, and every mode and filter.

#include "assets/animation/rig.hpp"
#include "formats/gltf_fixture.hpp"
#include "formats/import/decoders/import_decoders.hpp"

namespace sconce::test {
namespace {

const std::filesystem::path kCompressed = "tests/data/compressed";

// Every part as it is half a second into the clip.
Mesh posedModel(const Scene& scene) {
    const Prefab& prefab = scene.prefabs.at(0);
    std::vector<NodePose> poses;
    Posture posture;
    for (const Node& node : prefab.nodes) {
        poses.push_back(node.rest);
        posture.weights.push_back(node.weights);
    }
    sampleClip(prefab.clips.at(0), 0.5f, poses);
    sampleWeights(prefab.clips[0], 0.5f, posture.weights);
    Rig(prefab, scene.meshes).pose(prefab, poses, posture);
    Mesh all;
    for (const Prefab::Part& part : prefab.parts) {
        Mesh mesh = scene.meshes[part.mesh];
        if (part.morphNode >= 0) mesh = morphed(mesh, posture.weights[part.morphNode]);
        append(all, skinned(mesh, posture.skins.at(part.skin)));
    }
    return all;
}

// Encoders reorder the triangles, and turn each.
Mesh middlesOfTriangles(const Mesh& mesh) {
    Mesh middles;
    for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
        const auto mean = [&](const auto& values) {
            return (values.at(mesh.indices[first]) + values.at(mesh.indices[first + 1]) +
                    values.at(mesh.indices[first + 2])) /
                   3.0f;
        };
        middles.positions.push_back(mean(mesh.positions));
        middles.normals.push_back(mean(mesh.normals));
        middles.colors.push_back(mean(mesh.colors));
    }
    return middles;
}

class CompressedGltf : public ImportFixture, public testing::WithParamInterface<const char*> {};

TEST_P(CompressedGltf, IsItsPlainTwin) {
    const Mesh plain = middlesOfTriangles(posedModel(import(kCompressed / "plain.glb")));
    const Mesh read = middlesOfTriangles(posedModel(import(kCompressed / GetParam())));
    EXPECT_EQ(warnings, "");
    ASSERT_EQ(plain.positions.size(), 96U);
    ASSERT_EQ(read.positions.size(), plain.positions.size());
    for (std::size_t i = 0; i < plain.positions.size(); ++i) {
        const auto nearer = [&](const glm::vec3& a, const glm::vec3& b) {
            return glm::distance(a, plain.positions[i]) < glm::distance(b, plain.positions[i]);
        };
        const auto twin =
            std::min_element(read.positions.begin(), read.positions.end(), nearer) - read.positions.begin();
        EXPECT_TRUE(near(read.positions[twin], plain.positions[i], 0.005f));
        EXPECT_TRUE(near(read.normals[twin], plain.normals[i], 0.02f));
        EXPECT_TRUE(near(read.colors[twin], plain.colors[i], 0.01f));
    }
}

TEST_P(CompressedGltf, IsRefusedByTheRuntimeWithWhatToDo) {
    EXPECT_TRUE(
        mentions(errorOf([&] { loadLevel(kCompressed / GetParam()); }), {GetParam(), "_compression", "sconce bake"}));
}

INSTANTIATE_TEST_SUITE_P(Each, CompressedGltf, testing::Values("draco.glb", "meshopt.glb", "meshopt-khr.glb"));

TEST_F(Gltf, DracoThatClaimsAHugeMeshIsRefusedAtOnce) {
    std::string file = readText(kCompressed / "draco.glb");
    file.replace(file.find("DRACO") + 11, 10, "\xff\xff\xff\xff\x01\xff\xff\xff\xff\x01");
    EXPECT_TRUE(mentions(errorOfText("a.glb", file), {"a.glb", "meshes[", "far more"}));
}

TEST(Meshopt, Version1RunsOnFromBlockToBlock) {
    // Of 257 elements, the first byte rises by one each time, as literals. The other three bytes have no deltas.
    Bytes bytes{0xa1};
    for (const int count : {256, 1}) {
        bytes.push_back(0b10'10'10'11);
        bytes.insert(bytes.end(), count, 2);
    }
    bytes.insert(bytes.end(), 19, 0);
    bytes.insert(bytes.end(), {10, 20, 30, 40, 0});
    const Bytes elements = decodeMeshopt({bytes, 257, 4}, "a");
    EXPECT_EQ(Bytes(elements.begin(), elements.begin() + 4), Bytes({11, 20, 30, 40}));
    EXPECT_EQ(Bytes(elements.end() - 8, elements.end()), Bytes({10, 20, 30, 40, 11, 20, 30, 40}));

    for (const std::size_t count : {256, 258, 2'000'000'000})
        EXPECT_TRUE(mentions(errorOf([&] { decodeMeshopt({bytes, count, 4}, "a"); }), {"damaged"}));
    EXPECT_TRUE(mentions(errorOf([&] { decodeMeshopt({bytes, 257, 6}, "a"); }), {"stride"}));
}

class Webp : public Gltf {
protected:
    Webp() { folder.write("a.webp", readText(kCompressed / "corners.webp")); }

    std::filesystem::path writeTextured(const std::string& texture, const std::string& images) {
        return write(
            meshWith(R"("POSITION": 0, "TEXCOORD_0": 1)", R"(, "material": 0)") + kOneNode +
                R"(, "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}], "textures": [)" +
                texture + R"(], "images": [)" + images + "]",
            R"(, {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC2"})");
    }

    const std::vector<BytePixel> corners{{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 128}, {10, 20, 30, 255}};
};

TEST_F(Webp, ComesBeforeItsFallbackExceptInTheRuntime) {
    writePng("a.png", ByteImage(1, 1, {1, 2, 3, 4}));
    const auto path = writeTextured(R"({"source": 1, "extensions": {"EXT_texture_webp": {"source": 0}}})",
                                    R"({"uri": "a.webp"}, {"uri": "a.png"})");
    const Texture texture = import(path).textures.at(0);
    EXPECT_EQ(texture.image.pixels, corners);
    EXPECT_TRUE(texture.file.empty()) << "a bake would pass it on to the runtime";
    EXPECT_EQ(loadLevel(path).textures.at(0).image.width, 1);
}

TEST_F(Webp, IsReadFromADataUri) {
    const Scene scene = import(writeTextured(
        R"({"extensions": {"EXT_texture_webp": {"source": 0}}})",
        R"({"uri": "data:image/webp;base64,UklGRjYAAABXRUJQVlA4TCkAAAAvAUAAEB8gECB48L9qQ0hAUP3/SyCQZLI/5QISwnNZLsYOvEqsQ0T/QwA="})"));
    EXPECT_EQ(scene.textures.at(0).image.pixels, corners);
}

TEST_F(Webp, ServesMtlFilesSceneMapsAndSkies) {
    folder.write("a.mtl", "newmtl a\nmap_Kd a.webp\n");
    EXPECT_EQ(importText("a.obj", std::string("mtllib a.mtl\nusemtl a\n") + kTriangleObj).textures.at(0).image.pixels,
              corners);
    const Scene scene = importText("a.json", R"({"version": 1, "sky": {"image": "a.webp"},
        "materials": {"m": {"color_map": "a.webp"}}, "objects": [{"model": "a.obj", "material": "m"}]})");
    EXPECT_EQ(scene.textures.at(0).image.pixels, corners);
    EXPECT_TRUE(near(scene.sky.image.at(1, 0), {0, 1, 0, 1}));
}

TEST_F(Webp, ThatIsCutOffIsAWarning) {
    folder.write("a.webp", readText(kCompressed / "corners.webp").substr(0, 30));
    EXPECT_TRUE(import(writeTextured(R"({"source": 0})", R"({"uri": "a.webp"})")).textures.empty());
    EXPECT_TRUE(mentions(warnings, {"a.webp", "left out"}));
}

TEST_F(Webp, BasisAndAvifAreRefusedOnlyWithoutAFallback) {
    for (const auto& [extension, command] :
         {std::pair{"KHR_texture_basisu", "ktxdecompress"}, {"EXT_texture_avif", "png --formats avif"}}) {
        const std::string keys = std::string(R"("extensions": {")") + extension + R"(": {"source": 1}}})";
        const std::string images = R"({"uri": "a.webp"}, {"uri": "other"})";
        EXPECT_TRUE(
            mentions(errorOfFile(writeTextured("{" + keys, images)), {"a.gltf", "@gltf-transform/cli", command}));
        EXPECT_EQ(import(writeTextured(R"({"source": 0, )" + keys, images)).textures.size(), 1U);
    }
}

}  // namespace
}  // namespace sconce::test
