#include <fmt/core.h>

#include "scene_fixture.hpp"

namespace sconce::test {
namespace {

using Spelling = SceneFile;

const std::string kComposed = "b\u00E9ton", kDecomposed = "be\u0301ton", kCapitals = "B\u00C9TON";

TEST_F(Spelling, AFileIsFoundWithItsAccentsApartOrInCapitals) {
    for (const std::string& stored : {kComposed, kDecomposed}) {
        const TempFolder own;
        savePng(ByteImage(1, 1), own.write(fmt::format("{0}/{0}.png", stored), ""));
        for (const std::string& named : {kComposed, kDecomposed, kCapitals}) {
            own.write("a.mtl", fmt::format("newmtl {0}\nmap_Kd {1}/{1}.png\n", stored, named));
            const Scene scene = import(own.write("a.obj", "mtllib a.mtl\nusemtl " + named + "\n" + kTriangleObj));
            EXPECT_EQ(scene.textures.size(), 1U);
            EXPECT_EQ(warnings, "");
        }
    }
}

TEST_F(Spelling, ASceneFindsItsMaterialsAndPrefabsWithTheirAccentsApart) {
    const Scene scene = read(R"("materials": {")" + kComposed + R"(": {"gloss": 7}}, "prefabs": {")" + kComposed +
                             R"(": "models/tri.obj"}, "objects": [{"model": "models/tri.obj", "material": ")" +
                             kDecomposed + R"("}, {"prefab": ")" + kDecomposed + R"("}])");
    EXPECT_EQ(scene.materials.at(scene.instances.at(0).material).gloss, 7);
    EXPECT_EQ(scene.actors.size(), 1U);
}

TEST_F(Spelling, ALoneBackslashInJsonIsNamedAsTheCause) {
    for (const std::string path : {R"(art\table.obj)", R"(art\bed.obj)", R"(art\chair.obj)", R"(art\urn.obj)"}) {
        EXPECT_TRUE(
            mentions(errorOfKeys(R"("objects": [{"model": ")" + path + R"("}])"), {"scene.json", "backslash as /"}));
    }
    read(R"("materials": {"oak": {"color_map": "art\normal.png"}})");
    EXPECT_TRUE(mentions(warnings, {"color_map", R"(\n)", "backslash as /"}));
}

TEST_F(Spelling, ANameInAWindowsCodePageIsNamedAsTheCause) {
    folder.write("a.mtl", "newmtl a\nmap_Kd b\xE9ton.png\n");
    importText("a.obj", std::string("mtllib a.mtl\nusemtl a\n") + kTriangleObj);
    EXPECT_TRUE(mentions(warnings, {"a.mtl: line 2", "not UTF-8"}));
}

TEST_F(Spelling, ANoBreakSpaceIsASpace) {
    folder.write("a.mtl", "newmtl dark red\nKd\u00A00.5\u00A00 0\n");
    const Scene scene = importText("a.obj", std::string("mtllib a.mtl\nusemtl\u00A0dark\u00A0red\n") + kTriangleObj);
    EXPECT_TRUE(near(scene.materials.at(0).color, {0.5f, 0, 0}));
}

}  // namespace
}  // namespace sconce::test
