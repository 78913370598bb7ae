#include <regex>

#include "import_fixture.hpp"

namespace sconce::test {
namespace {

using Obj = ImportFixture;

const std::string kCubeCorners = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n";
const std::string kCubeFaces = "f 1 4 3 2\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n";
const std::string kClockwiseFaces = "f 2 3 4 1\nf 8 7 6 5\nf 5 6 2 1\nf 6 7 3 2\nf 7 8 4 3\nf 8 5 1 4\n";

TEST_F(Obj, ReadsEveryFormOfCorner) {
    const std::string head = "v 0 0 0\nv 1 0 0 1.0\nv 0 1 0\nvt 0.25 0.25 0\nvn 0 3 4\n";
    const Mesh bare = importText("a.obj", head + "f 1 2 3\n").meshes.at(0);
    EXPECT_TRUE(bare.uvs[0].empty());
    EXPECT_TRUE(near(bare.normals.at(0), {0, 0, 1}));
    EXPECT_TRUE(near(importText("a.obj", head + "f 1/1 2/1 3/1\n").meshes.at(0).uvs[0].at(0), {0.25f, 0.75f}));
    EXPECT_TRUE(near(importText("a.obj", head + "f 1//1 2//1 3//1\n").meshes.at(0).normals.at(0), {0, 0.6f, 0.8f}));
    const Mesh full = importText("a.obj", head + "f 1/1/1 2/1/1 3/1/1").meshes.at(0);
    EXPECT_TRUE(near(full.uvs[0].at(2), {0.25f, 0.75f}));
    EXPECT_TRUE(near(full.normals.at(2), {0, 0.6f, 0.8f}));
}

TEST_F(Obj, NegativeIndicesInSeveralBlocksGiveSeparateSolids) {
    const std::string faces = "f -4 -2 -3\nf -4 -3 -1\nf -4 -1 -2\nf -3 -2 -1\n";
    const Scene scene = importText("a.obj", "o near\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n" + faces +
                                                "o far\nv 5 0 0\nv 6 0 0\nv 5 1 0\nv 5 0 1\n" + faces);
    ASSERT_EQ(scene.meshes.size(), 2U);
    EXPECT_EQ(scene.instances[1].name, "far");
    EXPECT_TRUE(near(boundsOf(scene.meshes[0]).max, {1, 1, 1}));
    EXPECT_TRUE(near(boundsOf(scene.meshes[1]).min, {5, 0, 0}));
    EXPECT_EQ(warnings, "");
}

TEST_F(Obj, ConcavePolygonsKeepTheirAreaFromAnyFirstCorner) {
    struct Shape {
        std::vector<glm::vec2> corners;
        float area;
    };
    const std::vector<Shape> shapes{
        {{{0, 0}, {2, 1}, {4, 0}, {2, 3}}, 4},  // A dart.
        {{{0, 0}, {1, 0}, {3, 0}, {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}, {0, 1}},
         7},  // A U, with straight corners.
        {{{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}}, 8}};  // Bridged to a hole.
    for (const Shape& shape : shapes) {
        const std::size_t count = shape.corners.size();
        for (std::size_t first = 0; first < count; ++first) {
            std::string text, face = "f";
            for (std::size_t i = 0; i < count; ++i) {
                text += "v " + std::to_string(shape.corners[i].x) + " 0 " + std::to_string(shape.corners[i].y) + "\n";
                face += " " + std::to_string((first + i) % count + 1);
            }
            const Mesh mesh = importText("a.obj", text + face).meshes.at(0);
            ASSERT_EQ(mesh.triangleCount(), count - 2);
            float area = 0;
            for (std::size_t i = 0; i < count - 2; ++i) area += glm::length(areaOfTriangle(mesh, i));
            EXPECT_NEAR(area, shape.area, 1e-5) << face;
            EXPECT_TRUE(near(mesh.normals[0], {0, -1, 0}));
        }
    }
}

TEST_F(Obj, VerticesSplitOnlyWhereSmoothingGroupsDiffer) {
    EXPECT_EQ(importText("a.obj", kCubeCorners + kCubeFaces).meshes.at(0).positions.size(), 24U);
    const Mesh smooth = importText("a.obj", kCubeCorners + "s 1\n" + kCubeFaces).meshes.at(0);
    ASSERT_EQ(smooth.positions.size(), 8U);
    EXPECT_TRUE(near(smooth.normals[0], glm::normalize(glm::vec3(-1))));
    const std::string tube = "s off\nf 1 4 3 2\nf 5 6 7 8\ns 2\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n";
    EXPECT_EQ(importText("a.obj", kCubeCorners + tube).meshes.at(0).positions.size(), 16U);
}

TEST_F(Obj, UndefinedNormalsAreMadeAnew) {
    const Scene scene =
        importText("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nvn nan nan nan\nvn 0 0 0\nvn -1.#IND 0 0\nf 1//1 2//2 3//3\n");
    for (const glm::vec3& normal : scene.meshes.at(0).normals) EXPECT_TRUE(near(normal, {0, 0, 1}));
}

TEST_F(Obj, VertexColorsAreLinearUnlessTheyAreBytes) {
    const Scene scene = importText("a.obj", "v 0 0 0 1 0.5 0\nv 1 0 0\nv 0 1 0 0 0 1\nf 1 2 3\n");
    EXPECT_TRUE(near(scene.meshes.at(0).colors.at(0), {1, 0.5f, 0, 1}));
    EXPECT_TRUE(near(scene.meshes[0].colors.at(1), glm::vec4(1)));
    EXPECT_TRUE(near(scene.materials.at(0).color, glm::vec3(1)));
    const Scene bytes = importText("a.obj", "v 0 0 0 255 188 0\nv 1 0 0\nv 0 1 0 0 0 255\nf 1 2 3\n");
    EXPECT_TRUE(near(bytes.meshes.at(0).colors.at(0), {1, 0.5f, 0, 1}, 0.01f));
    EXPECT_TRUE(near(bytes.meshes[0].colors.at(1), glm::vec4(1)));
}

TEST_F(Obj, HowTheTextIsSavedChangesNothing) {
    const std::string clean = kCubeCorners + kCubeFaces;
    const auto with = [&](const char* from, const char* to) { return std::regex_replace(clean, std::regex(from), to); };
    const Mesh expected = importText("a.obj", clean).meshes.at(0);
    for (const std::string& text :
         {"\xEF\xBB\xBF" + clean, with("\n", "\r\n"), with("\n", "\r"), with(" ", "\t "), with("\n", " # note\n\n  "),
          with(" ", " \\\r\n"), with("v", "V"), "# from C:\\models\\\n" + clean}) {
        const Mesh mesh = importText("A.OBJ", text).meshes.at(0);
        EXPECT_EQ(mesh.positions, expected.positions) << text;
        EXPECT_EQ(mesh.indices, expected.indices) << text;
        EXPECT_EQ(warnings, "");
    }
}

TEST_F(Obj, ErrorsGiveTheLineAndTheCause) {
    EXPECT_TRUE(mentions(errorOfText("a.obj", kCubeCorners + "f 1 2 9\n"), {"a.obj: line 9", "vertex 9", "has 8"}));
    EXPECT_TRUE(mentions(errorOfText("a.obj", kCubeCorners + "f 0 1 2\n"), {"line 9", "start at 1"}));
    EXPECT_TRUE(mentions(errorOfText("a.obj", kCubeCorners + "f -9 1 2\n"), {"line 9", "-9"}));
    EXPECT_TRUE(mentions(errorOfText("a.obj", kCubeCorners + "f 1/1 2/1 3/1\n"), {"texture coordinate 1"}));
    EXPECT_TRUE(mentions(errorOfText("a.obj", "\nv 0,5 0 0\n"), {"line 2", "0,5", "decimal points"}));
    EXPECT_TRUE(mentions(errorOfText("a.obj", "v nan 0 0\n"), {"line 1", "finite"}));
    EXPECT_TRUE(mentions(errorOfText("a.obj", kCubeCorners + kCubeFaces + "f 1 2"), {"line 15", "cut off"}));
    EXPECT_TRUE(mentions(errorOfText("a.obj", kCubeCorners), {"no faces"}));
    EXPECT_TRUE(mentions(errorOfText("a.obj", std::string("\xFF\xFEv\0", 4)), {"UTF-16"}));
}

TEST_F(Obj, AClockwiseModelIsNamedWithItsRemedyAndCanBeFlipped) {
    importText("a.obj", "o crate\n" + kCubeCorners + kClockwiseFaces);
    EXPECT_TRUE(mentions(warnings, {"a.obj", "\"crate\"", "clockwise", "\"flip\": true"}));
    const Scene scene = importText("a.json", R"({"version": 1, "objects": [{"model": "a.obj", "flip": true}]})");
    EXPECT_EQ(warnings, "");
    EXPECT_TRUE(near(areaOfTriangle(scene.meshes.at(0), 0), {0, 0, -0.5f}));
    EXPECT_TRUE(near(scene.meshes[0].normals[0], {0, 0, -1}));
}

TEST_F(Obj, ABareModelThatOnlyGlowsIsToldWhyItIsDark) {
    std::filesystem::copy_file("tests/data/source/tile.png", folder / "label.png");
    folder.write("a.mtl", "newmtl label\nKe 1 1 1\nmap_Ke label.png\n");
    const Scene scene = importText("a.obj", "mtllib a.mtl\nusemtl label\n" + kCubeCorners + kCubeFaces);
    EXPECT_TRUE(scene.lights.empty());
    EXPECT_TRUE(mentions(warnings, {"label", "no sun or sky"}));
}

TEST_F(Obj, ABareModelIsFramedAndLit) {
    const Scene scene = importText("a.obj", kCubeCorners + kCubeFaces);
    ASSERT_EQ(scene.lights.size(), 1U);
    EXPECT_EQ(scene.sky.type, SkyType::Gradient);
    const glm::vec3 axis = glm::normalize(scene.camera.lookAt - scene.camera.position);
    float widest = 0;
    for (const glm::vec3& corner : scene.meshes[0].positions) {
        widest = std::max(widest, std::acos(glm::dot(axis, glm::normalize(corner - scene.camera.position))) * 57.3f);
    }
    EXPECT_GT(widest, scene.camera.fov * 0.3f);
    EXPECT_LT(widest, scene.camera.fov * 0.6f);
}

TEST_F(Obj, AShippedGameDoesNotReadIt) {
    EXPECT_TRUE(mentions(errorOf([&] { loadLevel(folder.write("a.obj", kTriangleObj)); }), {"a.obj", ".gltf"}));
}

}  // namespace
}  // namespace sconce::test
