#include "model_fixture.hpp"

namespace sconce::test {
namespace {

using Ply = ModelFixture;
using Stl = ModelFixture;
using namespace std::string_literals;

const std::string kPlyVertices = "element vertex 4\nproperty uchar x\nproperty uchar y\nproperty uchar z\n";

std::string binaryStl(std::string title, const std::string& colour) {
    const std::array<float, 12> facet{0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 3, 0};
    title.resize(80, ' ');
    return title + "\1\0\0\0"s + std::string(reinterpret_cast<const char*>(facet.data()), sizeof facet) + colour;
}

TEST_F(Ply, KeepsItsNumbersAndTakesItsColoursForSrgb) {
    const std::string text = editedSource("roof.ply");
    for (const std::string& saved : {text, asSavedOnWindows(text), text.substr(0, text.size() - 1)}) {
        const Scene scene = importText("ROOF.PLY", saved);
        EXPECT_EQ(triangleCount(scene), 4U);
        EXPECT_TRUE(spans(boundsOf(scene), {0, 0, -1}, {2, 1, 1}));
        EXPECT_TRUE(near(scene.meshes.at(0).colors.at(0), {0.2159f, 0, 1, 1}, 1e-3f));
        EXPECT_EQ(scene.materials.at(0).color, glm::vec3(1));
    }
}

TEST_F(Ply, WithoutNormalsItIsSmoothButForItsSharpEdges) {
    const Mesh sharp = importText("a.ply", editedSource("roof.ply")).meshes.at(0);
    EXPECT_EQ(sharp.positions.size(), 8U);
    const Mesh gentle =
        importText("a.ply", editedSource("roof.ply", {{"2 1 0", "2 0.3 0"}, {"0 1 0 128", "0 0.3 0 128"}}))
            .meshes.at(0);
    ASSERT_EQ(gentle.positions.size(), 6U);
    EXPECT_TRUE(near(gentle.normals[2], {0, 1, 0}));
}

TEST_F(Ply, ReadsBinaryStripsPastElementsThatItDoesNotKnow) {
    const Scene scene =
        importText("a.ply", "ply\nformat binary_big_endian 1.0\n" + kPlyVertices +
                                "element camera 1\nproperty short focus\n"
                                "element tristrips 1\nproperty list uchar short vertex_indices\nend_header\n" +
                                "\n\0\0\v\0\0\n\1\0\v\1\0"s + "\7\7" + "\5\0\0\0\1\0\2\0\3\xFF\xFF"s);
    EXPECT_TRUE(spans(boundsOf(scene), {10, 0, 0}, {11, 1, 0}));
    for (const int triangle : {0, 1}) EXPECT_TRUE(near(areaOfTriangle(scene.meshes.at(0), triangle), {0, 0, 0.5f}));
}

TEST_F(Ply, ATextureKeepsItsSeams) {
    writePng("my scan.png", ByteImage(1, 1, {9, 9, 9, 255}));
    const Scene scene =
        importText("a.ply", "ply\nformat ascii 1.0\ncomment TextureFile My Scan.png\n" + kPlyVertices +
                                "element face 2\nproperty list uchar int vertex_indices\n"
                                "property list uchar float texcoord\nend_header\n"
                                "0 0 0\n1 0 0\n0 1 0\n1 1 0\n3 0 1 2 6 0 0 0 0 0 0\n3 2 1 3 6 1 1 1 1 1 1\n");
    EXPECT_TRUE(scene.materials.at(0).map(MapSlot::Color));
    const Mesh& mesh = scene.meshes.at(0);
    for (int corner = 0; corner < 6; ++corner)
        EXPECT_EQ(mesh.uvs[0].at(mesh.indices.at(corner)), corner < 3 ? glm::vec2(0, 1) : glm::vec2(1, 0));
}

TEST_F(Ply, AFileThatIsCutOffOrClaimsTooMuchIsRefused) {
    const std::string text = editedSource("roof.ply");
    expectEveryCutRefused("cut.ply", text, text.size() - 2);
    const auto errorWith = [&](const std::string& old, const std::string& fresh) {
        return errorOfText("a.ply", editedSource("roof.ply", {{old, fresh}}));
    };
    EXPECT_TRUE(mentions(errorWith("vertex 6", "vertex 4000000000"), {"a.ply", "cut off"}));
    EXPECT_TRUE(mentions(errorWith("face 2", "face 4000000000"), {"a.ply", "100 million triangles"}));
    EXPECT_TRUE(mentions(errorWith("4 0 1 2 3", "4000000000 0 1 2 3"), {"cut off"}));
    EXPECT_TRUE(mentions(errorWith("4 0 1 2 3", "4 0 1 2 6"), {"vertex"}));
    EXPECT_TRUE(mentions(errorWith("2 1 0", "2 nan 0"), {"finite"}));
    EXPECT_TRUE(mentions(errorWith("face 2", "face 0"), {"cloud of points"}));
}

TEST_F(Stl, TextAndBinaryGiveTheSameFlatFaces) {
    const std::string text = editedSource("sail.stl");
    std::string shouted = asSavedOnWindows(text);
    for (char& letter : shouted)
        letter = letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
    for (const std::string& content :
         {text, shouted, binaryStl("solid part", "\0\0"s), binaryStl("", "\0\0padding"s)}) {
        const Scene scene = importText("sail.STL", content);
        EXPECT_EQ(scene.instances.at(0).name, "sail");
        EXPECT_TRUE(near(areaOfTriangle(scene.meshes.at(0), 0), {0, 0, 3}));
        EXPECT_EQ(scene.meshes.at(0).normals, std::vector(3, glm::vec3(0, 0, 1)));
        EXPECT_EQ(scene.materials.at(0).color, glm::vec3(0.8f));
    }
}

TEST_F(Stl, FacetsAreColouredInEitherConvention) {
    EXPECT_EQ(importText("a.stl", binaryStl("", "\x1F\x80")).meshes.at(0).colors.at(0), glm::vec4(0, 0, 1, 1));
    EXPECT_EQ(importText("a.stl", binaryStl("COLOR=", "\x1F\0"s)).meshes.at(0).colors.at(0), glm::vec4(1, 0, 0, 1));
}

TEST_F(Stl, AFileThatIsCutOffOrClaimsTooMuchIsRefused) {
    const std::string text = editedSource("sail.stl");
    std::string binary = binaryStl("solid", "\0\0"s);
    expectEveryCutRefused("text.stl", text, text.find("endsolid"));
    expectEveryCutRefused("binary.stl", binary, binary.size());
    EXPECT_TRUE(mentions(errorOfText("a.stl", binary.replace(80, 4, "\xFF\xFF\xFF\xFF")), {"a.stl", "cut off"}));
    EXPECT_TRUE(mentions(errorOfText("a.stl", editedSource("sail.stl", {{"vertex 2 0 0", ""}})), {"three vertices"}));
}

}  // namespace
}  // namespace sconce::test
