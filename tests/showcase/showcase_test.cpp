#include <gtest/gtest.h>

#include "sconce/import.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace sconce {

TEST(Showcase, WritesASceneThatLoadsWithoutWarnings) {
    const test::TempFolder folder;
    ASSERT_EQ(test::runProgram({SHOWCASE_PROGRAM, folder / "a room"}).status, 0);
    const Scene scene =
        importScene(folder / "a room/scene.json", {.warn = [](const std::string& line) { ADD_FAILURE() << line; }});
    EXPECT_GT(triangleCount(scene), 10000);
    EXPECT_EQ(scene.lights.at(0).type, LightType::Directional);
    EXPECT_EQ(scene.sky.type, SkyType::Image);
}

TEST(Showcase, NamesAFolderThatItCannotMake) {
    const test::TempFolder folder;
    const test::Outcome outcome = test::runProgram({SHOWCASE_PROGRAM, folder.write("taken", "a file")});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_NE(outcome.err.find("taken"), std::string::npos);
    EXPECT_EQ(test::runProgram({SHOWCASE_PROGRAM}).status, 2);
}

}  // namespace sconce
