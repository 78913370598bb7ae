#include "../baked_scenes.hpp"
#include "frames.hpp"

namespace sconce::test {
namespace {

struct Watched : Stage {
    explicit Watched(Scene scene) : Stage(std::move(scene)) { show(); }

    ByteImage show() {
        renderer.draw(view, {window.framebuffer()});
        return contentsOf(window);
    }
    Change change() const { return renderer.pendingChange(view); }

    /// Lets time pass, and draws only what is asked for. Returns how many frames that was.
    int run(float seconds) {
        int frames = 0;
        for (int turn = 0; static_cast<float>(turn) < 20 * seconds; ++turn) {
            world.advance(0.05);
            if (change() == Change::None) continue;
            show();
            ++frames;
        }
        return frames;
    }

    gpu::Target window{{.size = view.size}};
};

TEST(Changes, EachThingThatShowsAsksForOneFrame) {
    Scene scene = solidScene();
    scene.lights.push_back({.name = "lamp", .mode = LightMode::Dynamic, .position = {0, 1, 0}});
    Watched stage(scene);
    Hud hud;
    const std::vector<std::function<void()>> changes{[&] { stage.view.camera.position.x += 1e-3f; },
                                                     [&] { stage.view.camera.fov = 50; },
                                                     [&] {
                                                         stage.view.size = {32, 32};
                                                     },
                                                     [&] { stage.view.exposure = 2; },
                                                     [&] { stage.view.show = Show::Albedo; },
                                                     [&] {
                                                         stage.view.hud = &hud, hud.text("A", {0, 0});
                                                     },
                                                     [&] {
                                                         hud.clear(), hud.text("B", {0, 0});
                                                     },
                                                     [&] { stage.world.set("lamp", 0.5f); },
                                                     [&] { stage.world.setMaterial(0, {}); },
                                                     [&] {
                                                         stage.world.setTransform(0, placement({0, 1, 0}));
                                                     },
                                                     [&] { stage.renderer.capture(stage.view); },
                                                     [&] { stage.world = World(scene); }};
    for (const auto& change : changes) {
        SCOPED_TRACE(&change - changes.data());
        EXPECT_EQ(stage.run(1), 0);
        change();
        EXPECT_EQ(stage.change(), Change::Moving);
        EXPECT_EQ(stage.run(1), 1);
    }
    hud.clear();
    hud.text("B", {0, 0});
    stage.view.scale = 0.5f;
    EXPECT_EQ(stage.change(), Change::None);
    stage.renderer.forgetContext();
    EXPECT_EQ(stage.change(), Change::Moving);
}

TEST(Changes, ATextureThatArrivesOnlySettles) {
    Scene scene = solidScene();
    scene.materials[0].map(MapSlot::Color) = addMap(scene, BytePixel(100));
    Watched stage(scene);
    stage.world.setTexture(0, {.image = ByteImage(2, 2, BytePixel(200))});
    EXPECT_EQ(stage.change(), Change::Settling);
    EXPECT_EQ(stage.run(1), 1);
}

TEST(Changes, DoorsAndParticlesAskUntilTheyEnd) {
    Scene scene = solidScene();
    scene.actors = {
        {.name = "gate", .prefab = addHingedStrip(scene, 2, {}), .door = Door{.slide = {0, 1, 0}, .seconds = 1}}};
    Watched stage(scene);
    EXPECT_EQ(stage.run(1), 0);
    stage.world.openDoor(stage.world.findDoor("gate"));
    EXPECT_NEAR(stage.run(2), 20, 1);

    const ByteImage before = stage.show();
    stage.world.particles().burst({.burst = 3, .life = {0.5f, 0.5f}});
    EXPECT_NEAR(stage.run(2), 10, 2);
    EXPECT_EQ(mostCodesApart(contentsOf(stage.window), before), 0) << "the last frame shows them gone";
}

TEST(Changes, WaterMovesOnlyInViewAndWithTime) {
    Scene scene = solidScene();
    scene.water = Water{.level = -1};
    Watched stage(scene);
    EXPECT_EQ(stage.change(), Change::None);
    EXPECT_EQ(stage.run(0.25f), 5);
    stage.view.camera.lookAt = {0, 9, 2};
    EXPECT_EQ(stage.run(1), 1);
}

TEST(Changes, ExposureAdaptsAfterALongRestAndThenStops) {
    Scene scene = floorScene({.color = glm::vec3(0.5f)});
    scene.lights = {sunFrom({0, 1, 0}, 1)};
    Watched stage(scene);
    EXPECT_EQ(stage.run(10), 0);
    const int settled = middleOf(stage.show()).r;
    stage.world.advance(10);
    stage.world.setLight(0, sunFrom({0, 1, 0}, 0.1f));
    EXPECT_LT(middleOf(stage.show()).r, settled / 2) << "the rest does not count as time to adapt in";
    EXPECT_EQ(stage.change(), Change::None) << "while the world is paused";
    stage.world.advance(0.05);
    EXPECT_EQ(stage.change(), Change::Settling);
    stage.run(5);
    EXPECT_EQ(stage.run(2), 0);
    EXPECT_EQ(middleOf(contentsOf(stage.window)).r, middleOf(stage.renderer.capture(stage.view)).r);
}

TEST(Changes, AMoveJustAfterAReadingIsStillMetered) {
    Scene scene = floorScene({.color = glm::vec3(0.5f)});
    scene.lights = {sunFrom({0, 1, 0}, 1)};
    Watched stage(scene);
    const int settled = middleOf(stage.show()).r;
    stage.world.setLight(0, sunFrom({0, 1, 0}, 0.5f));
    stage.run(5);
    EXPECT_NEAR(middleOf(contentsOf(stage.window)).r, settled, 2);
}

}  // namespace
}  // namespace sconce::test
