#include "import_fixture.hpp"

namespace sconce::test {
namespace {

using Zbrush = ImportFixture;
using namespace std::string_literals;

const std::string kThreeVertices = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

TEST_F(Zbrush, AnObjEndsInAZeroByteAndPaintsTheVerticesBeforeEachBlock) {
    const Scene scene = importText("a.obj", kThreeVertices + "g bare\nf 1 2 3\n" + kThreeVertices +
                                                "#MRGB ffff000000008000\n#MRGB ff0000FF\n# End of MRGB block\n"
                                                "g painted\nf 4 5 6\n\n\0\n"s);
    EXPECT_EQ(warnings, "");
    EXPECT_EQ(scene.meshes.at(0).colors, std::vector(3, glm::vec4(1)));
    const std::vector<glm::vec4>& colors = scene.meshes.at(1).colors;
    EXPECT_TRUE(near(colors.at(0), {1, 0, 0, 1}));
    EXPECT_TRUE(near(colors.at(1), {0, 0.2159f, 0, 1}, 1e-3f));
    EXPECT_TRUE(near(colors.at(2), {0, 0, 1, 1}));
}

TEST_F(Zbrush, PaintThatIsAlsoInATextureCountsOnce) {
    writePng("a.png", ByteImage(1, 1, {128, 0, 0, 255}));
    folder.write("a.mtl", "newmtl defaultMat\nmap_Kd a.png\n");
    const Scene scene =
        importText("a.obj", "mtllib a.mtl\nusemtl defaultMat\n"s + kTriangleObj + "#MRGB ff800000ff800000ff800000\n");
    EXPECT_TRUE(scene.meshes.at(0).colors.empty());
}

TEST_F(Zbrush, DamagedPaintIsAWarningAndAZeroWithinTheTextAnError) {
    for (const char* digits : {"ffff0000ff00", "ffff00zz", "ff000000ff000000ff000000ff000000"}) {
        EXPECT_TRUE(
            importText("a.obj", kThreeVertices + "#MRGB " + digits + "\nf 1 2 3\n").meshes.at(0).colors.empty());
        EXPECT_TRUE(mentions(warnings, {"a.obj: line 4", "#MRGB"}));
    }
    EXPECT_TRUE(mentions(errorOfText("a.obj", kThreeVertices + "\0f 1 2 3\n"s), {"UTF-16"}));
}

}  // namespace
}  // namespace sconce::test
