#include <gmock/gmock.h>

#include "support/contents.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace sconce::test {
namespace {

class OwnInputs : public testing::Test {
protected:
    OwnInputs() {
        std::filesystem::copy("tests/data/baked-v1/rooms", folder / "level", std::filesystem::copy_options::recursive);
        std::filesystem::create_directory(folder / "art");
        for (const char* name : {"art/brick.png", "sky.png", "hills.png"})
            std::filesystem::copy_file(folder / "level/layers/0-codes.png", folder / name);
        folder.write("wall.mtl", "newmtl brick\nmap_Kd ART\\Brick.png\n");
        folder.write("wall.obj", "mtllib wall.mtl\nusemtl brick\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    }

    void expectRefusal(const std::string& verb, const std::string& input, const std::string& output) const {
        const Contents before = contentsOf(folder.path());
        const Outcome outcome = runSconce({verb, folder / input, "-o", folder / output});
        EXPECT_EQ(outcome.status, 1) << output;
        EXPECT_THAT(outcome.err, testing::HasSubstr("is an input of this command")) << output;
        EXPECT_TRUE(contentsOf(folder.path()) == before) << output;
    }

    TempFolder folder;
};

TEST_F(OwnInputs, RenderKeepsThemUnderAnyName) {
    folder.write("scene.json", R"({"version": 1, "sky": {"image": "sky.png"}, "terrain": {"heightmap": "hills.png"},
        "objects": [{"model": "wall.obj"}]})");
    std::filesystem::create_symlink("art/brick.png", folder / "link.png");
    std::filesystem::create_hard_link(folder / "wall.mtl", folder / "twin.png");
    for (const char* output : {"art/../art/brick.png", "link.png", "twin.png", "sky.png", "hills.png"})
        expectRefusal("render", "scene.json", output);
    expectRefusal("render", "hills.png", "hills.png");
    expectRefusal("render", "level", "level/layers/0-codes.png");
    expectRefusal("render", "level/manifest.json", "level/lightmap-0.exr");
    for (int time = 0; time < 2; ++time)
        EXPECT_EQ(runSconce({"render", folder / "level", "-o", folder / "level/view.png", "--size", "8x8"}).status, 0);
}

TEST_F(OwnInputs, ABakeDoesNotReplaceTheFolderThatItReadsFrom) {
    expectRefusal("bake", "level/level.glb", "level");
    folder.write("scene.json",
                 R"({"version": 1, "sky": {"image": "level/lightmap-0.exr"}, "objects": [{"model": "wall.obj"}]})");
    expectRefusal("bake", "scene.json", "art/../level/");
}

TEST_F(OwnInputs, ExportKeepsThemUnderAnyName) {
    std::filesystem::create_symlink("level/prefabs.glb", folder / "link.glb");
    expectRefusal("export", "level", "link.glb");
}

}  // namespace
}  // namespace sconce::test
