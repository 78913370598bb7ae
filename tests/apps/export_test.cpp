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
