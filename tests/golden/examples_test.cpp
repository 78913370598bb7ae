// The picture of each example. The corridor's is checked in tests/corridor, which has its bake at hand.

#include "nightfall/hours.hpp"
#include "nightfall/square.hpp"
#include "sconce/bake.hpp"
#include "sconce/import.hpp"
#include "support/draw.hpp"
#include "support/files.hpp"
#include "support/golden.hpp"
#include "support/process.hpp"

namespace sconce::test {
namespace {

// Only rounding may differ, as it does between processors.
constexpr Tolerance kUnbaked{.block = 2, .mean = 0.05f, .worst = 4, .bias = 0.03f};

// `setting` goes in the program's environment, as NAME=VALUE.
void expectGoldenWindow(const std::string& example, const std::string& setting = "KEY=") {
    expectGolden(example, kUnbaked, [&](Api api) {
        const TempFolder folder;
        const Outcome outcome =
            runProgram({"env", "PICTURE=" + (folder / "picture.png").string(), api == Api::Gl ? "API=gl" : "API=gles",
                        setting, WINDOWLESS_PROGRAMS "/windowless_" + example});
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return loadImage(folder / "picture.png");
    });
}

TEST(Golden, Flyover) {
    expectGoldenWindow("flyover");
}

TEST(Golden, Shapes) {
    expectGoldenWindow("shapes", "KEY=" + std::to_string(static_cast<int>(Key::Digit5)));
}

TEST(Golden, Tiles) {
    expectGoldenWindow("tiles");
}

// The levels reach the renderer as they reach a game's: through the files of a baked folder.
TEST(Golden, FirstGame) {
    const TempFolder folder;
    saveBakedLevel(bake(importScene("examples/first_game/level/scene.json"), {.atlas = 192, .samples = 16}),
                   folder / "level");
    // Other seeds and atlases come within 0.35, 7.5 and 0.2.
    expectGolden("first_game", {.block = 5, .mean = 0.7f, .worst = 15, .bias = 0.5f}, [&](Api api) {
        Stage stage(loadLevel(folder / "level"), {.size = kGoldenSize, .api = api});
        stage.world.set("gate", 0.7f);
        stage.world.advance(1.2f);
        return stage.renderer.capture(stage.view);
    });
}

// At dusk all of its switches show but one.
TEST(Golden, Nightfall) {
    const TempFolder folder;
    saveBakedLevel(bake(nightfall::buildSquare(), {.quality = Quality::Draft, .atlas = 192, .samples = 8}),
                   folder / "level");
    // Other seeds and atlases come within 0.6, 3.6 and 0.2.
    expectGolden("nightfall", {.block = 20, .mean = 1.3f, .worst = 9, .bias = 0.8f}, [&](Api api) {
        Stage stage(loadLevel(folder / "level"), {.size = kGoldenSize, .api = api});
        nightfall::setHour(stage.world, 0.5f);
        stage.view.exposure = nightfall::exposureAt(0.5f);
        return stage.renderer.capture(stage.view);
    });
}

TEST(Golden, Showcase) {
    const TempFolder folder;
    ASSERT_EQ(runProgram({SHOWCASE_PROGRAM, folder.path()}).status, 0);
    saveBakedLevel(bake(importScene(folder / "scene.json"), {.quality = Quality::Draft, .atlas = 320, .samples = 8}),
                   folder / "level");
    // Other seeds and atlases come within 2.2, 17 and 0.9. A tenth less light is a bias of 4.6.
    expectGolden("showcase", {.block = 20, .mean = 3.2f, .worst = 26, .bias = 2}, [&](Api api) {
        Stage stage(loadLevel(folder / "level"), {.size = kGoldenSize, .api = api});
        stage.view.exposure = 1.8f;  // The automatic one would make up for lost light.
        return stage.renderer.capture(stage.view);
    });
}

}  // namespace
}  // namespace sconce::test
