#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "formats/import/exr/exr.hpp"
#include "support/compare.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace sconce::test {
namespace {

using testing::HasSubstr;

class BakeCommand : public testing::Test {
protected:
    BakeCommand() {
        folder.write("floor.obj", "v -1 0 -1\nv -1 0 1\nv 1 0 1\nv 1 0 -1\nf 1 2 3 4\n");
        folder.write("scene.json", R"({"version": 1, "sky": {"color": [0.5, 1, 2]}, "ambient": [0.25, 0, 0],
            "camera": {"position": [0, 1, 0.1], "look_at": [0, 0, 0]}, "objects": [{"model": "floor.obj"}]})");
    }

    Outcome bake(std::vector<std::string> options, const std::string& input = "scene.json") const {
        options.insert(options.begin(), {"bake", folder / input, "-o", folder / "level"});
        return runSconce(options);
    }

    HdrImage lighting(const std::string& level, std::vector<std::string> options) const {
        options.insert(options.begin(), {"render", folder / level, "-o", folder / "light.exr", "--show", "lighting"});
        const Outcome outcome = runSconce(options);
        EXPECT_EQ(outcome.err, "");
        return loadExr(folder / "light.exr");
    }

    TempFolder folder;
};

TEST_F(BakeCommand, EveryTargetShowsTheSameLightFromAMovedFolder) {
    for (const std::string target : {"desktop", "mobile", "float"}) {
        const Outcome outcome = bake({"--atlas", "32", "--target", target});
        ASSERT_EQ(outcome.status, 0) << outcome.err;
        EXPECT_EQ(outcome.out, "");
        EXPECT_THAT(outcome.err,
                    testing::AllOf(HasSubstr("1 charts on 1 page of 32x32"), testing::Not(HasSubstr("warning"))));
        EXPECT_EQ(std::filesystem::exists(folder / "level/lightmap-0.exr"), target == "float");
        const auto report = nlohmann::json::parse(readText(folder / "level/report.json"));
        EXPECT_EQ(report["compression"][0]["target"], target);

        std::filesystem::rename(folder / "level", folder / target);
        for (const std::string api : {"gl", "gles"}) {
            const glm::vec4 light =
                lighting(target, {"--size", "3x3", "--api", api}).at(1, 1) / glm::vec4(0.75f, 1, 2, 1);
            for (int channel = 0; channel < 3; ++channel) EXPECT_NEAR(light[channel], 1, 0.02f) << target << " " << api;
        }
    }
}

// In a closed room, each channel has its own exact answer. Red is the walls' glow, green a lamp that they bounce, and
// blue the same lamp on black walls.
TEST_F(BakeCommand, AFinalBakeOfAClosedRoomGivesTheExactLight) {
    folder.write("room.obj",
                 "v -1 -1 -1\nv 1 -1 -1\nv -1 1 -1\nv 1 1 -1\nv -1 -1 1\nv 1 -1 1\nv -1 1 1\nv 1 1 1\n"
                 "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4\n");
    folder.write("room.json", R"({"version": 1, "materials": {"wall": {"color": [0.8, 0.8, 0], "emission": [1, 0, 0]}},
        "objects": [{"model": "room.obj", "material": "wall"}],
        "lights": [{"position": [0, 0, 0], "color": [0, 1, 1], "intensity": 6}]})");
    const Outcome outcome = bake({"--quality", "final", "--atlas", "48", "--target", "float"}, "room.json");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(nlohmann::json::parse(readText(folder / "level/report.json"))["samples"], 8 * 128);

    constexpr float kAllBounces = 1 / (1 - 0.8f);
    constexpr float kMeanDirect = 4 * 6 / 24.0f;  // The lamp's flux, 4 pi I, over the walls' area and pi.
    glm::vec4 sum(0);
    float worstGlow = 0;
    for (const glm::vec4& texel : loadExr(folder / "level/lightmap-0.exr").pixels) {
        sum += texel * texel.a;
        worstGlow = std::max(worstGlow, texel.a * std::abs(texel.r / kAllBounces - 1));
    }
    EXPECT_LT(worstGlow, 0.006f);
    EXPECT_NEAR(sum.g / sum.a / (kMeanDirect * kAllBounces), 1, 0.006f);
    EXPECT_NEAR(sum.b / sum.a / kMeanDirect, 1, 0.012f);
}

TEST_F(BakeCommand, TheUnlitBackOfADoubleSidedFaceIsDrawnDark) {
    folder.write("crate.obj", "v -1 -1 -1\nv 1 -1 -1\nv 0 -1 1\nv 0 1 0\nf 1 2 3\nf 1 4 2\nf 2 4 3\nf 3 4 1\n");
    folder.write("crate.json",
                 R"({"version": 1, "sky": {"color": [1, 1, 1]}, "materials": {"both": {"double_sided": true}},
        "objects": [{"model": "crate.obj", "material": "both"}]})");
    ASSERT_EQ(bake({"--atlas", "32", "--target", "float"}, "crate.json").status, 0);
    EXPECT_NEAR(lighting("level", {"--size", "3x3", "--eye", "0,-3,0", "--at", "0,0,0"}).at(1, 1).r, 1, 0.01f);
    EXPECT_EQ(lighting("level", {"--size", "3x3", "--eye", "0,0,0", "--at", "0,-3,0"}).at(1, 1), glm::vec4(0, 0, 0, 1));
}

TEST_F(BakeCommand, AFailureIsOneLineAndLeavesTheEarlierBake) {
    ASSERT_EQ(bake({"--atlas", "32"}).status, 0);
    const std::string before = readText(folder / "level/manifest.json");
    folder.write("empty.json", R"({"version": 1})");
    for (const auto& [outcome, cause] : {std::pair(bake({}, "empty.json"), "empty.json: there is nothing to bake"),
                                         std::pair(bake({"--texels-per-metre", "100000"}), "the limit is"),
                                         std::pair(bake({}, "level"), "already baked")}) {
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.err, HasSubstr(cause));
        EXPECT_EQ(std::count(outcome.err.begin(), outcome.err.end(), '\n'), 1);
    }
    EXPECT_EQ(readText(folder / "level/manifest.json"), before);
}

TEST_F(BakeCommand, BadUsageIsStatusTwo) {
    for (const char* option : {"--atlas=5000", "--samples=0", "--target=console", "--texels-per-metre=nan", "--fast"}) {
        EXPECT_EQ(bake({option}).status, 2) << option;
    }
}

TEST_F(BakeCommand, TheCornellBoxMatchesCycles) {
    SKIP_WITHOUT_SHARED_DATA();
    ASSERT_EQ(bake({"--atlas", "512"}, sharedFolder() / "cases/cornell.json").status, 0);
    const HdrImage reference = loadExr(sharedFolder() / "cases/cornell.exr");
    const std::string size = std::to_string(reference.width) + "x" + std::to_string(reference.height);
    const Difference difference = compare(lighting("level", {"--size", size}), reference);
    EXPECT_LT(difference.error, 0.02);
    EXPECT_NEAR(difference.light, 1, 0.01);
}

TEST_F(BakeCommand, ALoneAnimatedModelIsBakedStandingStill) {
    const Outcome outcome = bake({"--atlas", "32"}, std::filesystem::absolute("tests/data/source/walker.gltf"));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr("rest pose"));
}

}  // namespace
}  // namespace sconce::test
