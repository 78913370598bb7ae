// What needs no browser. tests/web validates an export, and draws it.

#include <gmock/gmock.h>

#include "support/files.hpp"
#include "support/process.hpp"

namespace sconce::test {
namespace {

using testing::HasSubstr;

TEST(Export, WritesOneGltfThatOpensAgain) {
    const TempFolder folder;
    for (const std::string level : {"rooms", "every-key"}) {
        const Outcome outcome = runSconce({"export", "tests/data/baked-v1/" + level, "-o", folder / "level.GLB"});
        ASSERT_EQ(outcome.status, 0) << outcome.err;
        EXPECT_THAT(readText(folder / "level.GLB"), testing::AllOf(HasSubstr("MOZ_lightmap"), HasSubstr("TEXCOORD_1")));
        EXPECT_EQ(runSconce({"info", folder / "level.GLB"}).status, 0);
    }
}

TEST(Export, IsWhatABakeIntoOneFileGives) {
    const TempFolder folder;
    const auto bakeInto = [&](const std::string& name) {
        return runSconce({"bake", "examples/first_game/level/scene.json", "-o", folder / name, "--atlas", "32",
                          "--quality", "draft", "--no-cache"});
    };
    const Outcome outcome = bakeInto("new/one.glb");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr("new/one.glb: glTF has no particles"));
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder / "new"), {}), 1);
    ASSERT_EQ(bakeInto("level").status, 0);
    ASSERT_EQ(runSconce({"export", folder / "level", "-o", folder / "two.glb"}).status, 0);
    EXPECT_TRUE(readText(folder / "new/one.glb") == readText(folder / "two.glb"));

    ASSERT_EQ(runSconce({"export", folder / "level", "-o", folder / "plain.glb", "--plain"}).status, 0);
    EXPECT_THAT(readText(folder / "plain.glb"), testing::Not(HasSubstr("extensionsRequired")));
    std::filesystem::remove(folder / "level/for-export.glb");
    EXPECT_THAT(runSconce({"export", folder / "level", "-o", folder / "two.glb"}).err, HasSubstr("bake it again"));
    folder.write("level/for-export.glb", R"({"asset": {"version": "2.0"}})");
    EXPECT_THAT(runSconce({"export", folder / "level", "-o", folder / "two.glb"}).err, HasSubstr("error: "));
    EXPECT_EQ(runSconce({"info", folder / "two.glb"}).status, 0);
}

TEST(Export, ABakeIntoOneFileRefusesItsInputAndAFolderBeforeAnyWork) {
    const TempFolder folder;
    const auto model = folder.write("a.glb", readText("tests/data/baked-v1/rooms/prefabs.glb"));
    EXPECT_THAT(runSconce({"bake", model, "-o", model}).err, HasSubstr("is an input of this command"));
    EXPECT_EQ(readText(model), readText("tests/data/baked-v1/rooms/prefabs.glb"));
    std::filesystem::create_directory(folder / "old.glb");
    EXPECT_THAT(runSconce({"bake", model, "-o", folder / "old.glb"}).err, testing::StartsWith("error: "));
    EXPECT_EQ(runSconce({"bake", model, "-o", folder / "a.gltf"}).status, 2);
    EXPECT_EQ(runSconce({"bake", model, "-o", folder / "level", "--plain"}).status, 2);
}

TEST(Export, PublishesNoFileThatIsNotAnImage) {
    const TempFolder folder;
    folder.write("notes.txt", "the combination is 1234");
    std::string gltf = readText("examples/first_game/level/hero.gltf");
    gltf.insert(gltf.find('{') + 1, R"("images": [{"uri": "notes.txt"}], "extras": {"place": 51.123456789012},)");
    const Outcome outcome = runSconce({"bake", folder.write("a.gltf", gltf), "-o", folder / "a.glb", "--atlas", "32"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(readText(folder / "a.glb"),
                testing::AllOf(testing::Not(HasSubstr("combination")), HasSubstr(R"("place":51.123456789012)")));
}

TEST(Export, MakesASpotOfADynamicAreaLight) {
    const TempFolder folder;
    folder.write("floor.obj", "v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n");
    const auto scene = folder.write("a.json", R"({"version": 1, "objects": [{"model": "floor.obj"}], "lights": [
        {"type": "area", "mode": "dynamic", "position": [0, 1, 0], "size": [2, 3], "intensity": 7}]})");
    ASSERT_EQ(runSconce({"bake", scene, "-o", folder / "level", "--atlas", "16"}).status, 0);
    const Outcome outcome = runSconce({"export", folder / "level", "-o", folder / "a.glb"});
    EXPECT_THAT(outcome.err, HasSubstr("no area lights"));
    EXPECT_THAT(readText(folder / "a.glb"),
                testing::AllOf(HasSubstr(R"("type":"spot")"), HasSubstr(R"("intensity":42)")));
}

TEST(Export, RefusesWhatIsNoBakeAndNeverOverwritesOne) {
    const TempFolder folder;
    std::filesystem::copy("tests/data/baked-v1/rooms", folder / "level", std::filesystem::copy_options::recursive);
    EXPECT_THAT(runSconce({"export", "tests/data/source", "-o", folder / "a.glb"}).err,
                HasSubstr("not a baked folder"));
    EXPECT_EQ(runSconce({"export", folder / "level", "-o", folder / "a.gltf"}).status, 2);
    EXPECT_EQ(runSconce({"export", folder / "level", "-o", folder / "level/level.glb"}).status, 1);
    EXPECT_EQ(readText(folder / "level/level.glb"), readText("tests/data/baked-v1/rooms/level.glb"));
}

}  // namespace
}  // namespace sconce::test
