#include <regex>

#include "formats/import/exr/exr.hpp"
#include "scenes.hpp"
#include "sconce/image_file.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace sconce::test {
namespace {

class RenderCommand : public testing::Test {
protected:
    Outcome render(const std::string& output, std::vector<std::string> options) {
        options.insert(options.begin(), {"render", scene_, "-o", folder_ / output, "--size", "41x31"});
        return runSconce(options);
    }

    TempFolder folder_;
    std::string model_ = folder_.write("floor.obj", "v -1 0 1\nv 1 0 1\nv 1 0 -1\nv -1 0 -1\nf 1 2 3 4\n");
    std::string scene_ = folder_.write("scene.json", R"({"version": 1, "ambient": [2, 3, 4], "exposure": 0.108,
        "camera": {"position": [0, 3, 3], "look_at": [0, 0, 0]}, "objects": [{"model": "floor.obj"}]})");
};

TEST_F(RenderCommand, WritesWhatTheWindowShowsOrLinearValues) {
    ASSERT_EQ(render("a.PNG", {"--show", "lighting", "--msaa", "4", "--anisotropy", "8"}).status, 0);
    const ByteImage shown = loadImage(folder_ / "a.PNG");
    EXPECT_EQ(glm::ivec2(shown.width, shown.height), glm::ivec2(41, 31));
    EXPECT_NEAR(middleOf(shown).r, 128, 1);
    EXPECT_EQ(shown.at(0, 0), BytePixel(0, 0, 0, 255));

    ASSERT_EQ(render("a.EXR", {"--show", "lighting", "--api", "gles"}).status, 0);
    const HdrImage linear = loadExr(folder_ / "a.EXR");
    EXPECT_TRUE(near(middleOf(linear), {2, 3, 4, 1}));
    EXPECT_EQ(linear.at(0, 0), glm::vec4(0));
}

TEST_F(RenderCommand, TakesTheCameraExactly) {
    ASSERT_EQ(render("a.exr", {"--show", "depth", "--eye", "1,7,0", "--at", "1,0,0", "--fov", "10"}).status, 0);
    const HdrImage depth = loadExr(folder_ / "a.exr");
    EXPECT_NEAR(depth.at(0, 0).r, 7, 1e-4f);
    EXPECT_EQ(depth.at(19, 30).a, 1);
    EXPECT_EQ(depth.at(21, 30).a, 0);
}

TEST_F(RenderCommand, PrintsFrameTimesAsJson) {
    const std::regex line(R"(\{"frame_ms": \d+\.\d+, "triangles": 2, "draw_calls": 1\}\n)");
    const Outcome outcome = render("a.png", {"--frames", "3", "--msaa", "4", "--anisotropy", "8"});
    EXPECT_TRUE(std::regex_match(outcome.out, line)) << outcome.out;
}

TEST_F(RenderCommand, IsWhatViewSuggestsWithNoDisplay) {
    const auto viewWithNoDisplay = [](const std::string& input) {
        return runProgram({"env", "SDL_VIDEODRIVER=offscreen", sconceProgram(), "view", input});
    };
    const Outcome outcome = viewWithNoDisplay(scene_);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_TRUE(std::regex_match(outcome.err, std::regex("error: .*no display.*sconce render.*\n"))) << outcome.err;
    EXPECT_EQ(viewWithNoDisplay(folder_ / "missing.glb").err.find("display"), std::string::npos);
}

}  // namespace
}  // namespace sconce::test
