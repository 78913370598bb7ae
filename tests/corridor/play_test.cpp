// Plays the corridor game with keys and a mouse alone. Set SCONCE_PICTURES to a folder to keep what the player saw.

#include <gtest/gtest.h>

#include "game.hpp"
#include "sconce/bake.hpp"
#include "sconce/image_file.hpp"
#include "sconce/import.hpp"
#include "sconce/particles.hpp"
#include "sconce/window.hpp"
#include "support/files.hpp"
#include "support/golden.hpp"
#include "support/process.hpp"

namespace sconce::test {
namespace {

constexpr float kFrame = 1 / 30.0f;

Scene bakeCorridor() {
    const TempFolder folder;
    for (const std::string name : {"level.json", "plan.json"})
        folder.write(name, readText("examples/corridor/level/" + name));
    EXPECT_EQ(runProgram({CORRIDOR_ART_PROGRAM, folder / "."}).status, 0);
    Scene scene = importScene(folder / "level.json", {.warn = [](const std::string& line) { ADD_FAILURE() << line; }});
    scene.reflections.size = 16;
    return sceneFor(bake(std::move(scene), {.quality = Quality::Draft, .atlas = 400, .samples = 4}));
}

// The bake is most of these tests' time.
const Scene& bakedCorridor() {
    static const Scene level = bakeCorridor();
    return level;
}

// What `corridor --picture` writes.
TEST(Golden, Corridor) {
    corridor::Game game(bakedCorridor());
    while (game.world().time() < 5.5) game.update({.seconds = kFrame});
    // The bake is coarse: another seed and atlas gave 3.3, 19 and 2.1. A tenth less light is a bias of 4.
    expectGolden("corridor", {.block = 20, .mean = 5, .worst = 30, .bias = 3.2f}, [&](Api api) {
        const HeadlessContext context(api);
        Renderer renderer(HeadlessContext::loader(), game.world(), {.msaa = 4, .anisotropy = 8});
        return renderer.capture(game.view(kGoldenSize));
    });
}

class Corridor : public testing::Test {
protected:
    void wait(float seconds) {
        for (; seconds > 0; seconds -= kFrame) game.update({.seconds = kFrame});
    }

    void press(Key key) {
        Input input{.seconds = kFrame};
        input.wentDown = input.held.set(static_cast<std::size_t>(key));
        game.update(input);
    }

    void lookAt(const glm::vec3& point) {
        const auto anglesOf = [](const glm::vec3& way) {
            return glm::vec2(std::atan2(way.x, way.z), std::asin(way.y));
        };
        const glm::vec2 turn =
            anglesOf(game.player().forward()) - anglesOf(glm::normalize(point - game.player().eye()));
        game.update({.look = turn / corridor::Player::kRadiansPerPoint});
    }

    glm::vec3 chestOf(const corridor::Zombie& zombie) const {
        return glm::vec3(world.actor(zombie.actor()).worldFromPrefab[3]) + glm::vec3(0, 1.25f, 0);
    }

    void shoot(const glm::vec3& point) {
        lookAt(point);
        press(Key::MouseLeft);
    }

    void shootZombiesNearby() {
        for (const corridor::Zombie& zombie : game.zombies()) {
            Ray ray = game.player().gaze();
            ray.direction = chestOf(zombie) - ray.origin;
            ray.reach = 6;
            if (const auto hit = world.castRay(ray); hit && hit->actor == zombie.actor()) return shoot(chestOf(zombie));
        }
    }

    void walkTowards(float x, float z) {
        for (int frame = 0; frame < 200; ++frame) {
            shootZombiesNearby();
            const glm::vec3 goal(x, game.player().eye().y, z);
            if (glm::distance(goal, game.player().eye()) < 0.1f) break;
            lookAt(goal);
            press(Key::W);
        }
    }

    /// The mean colour near the sights, in codes.
    glm::vec3 see(const std::string& name) {
        const char* pictures = std::getenv("SCONCE_PICTURES");
        View view = game.view(pictures != nullptr ? glm::ivec2(960, 540) : glm::ivec2(160, 90));
        if (pictures != nullptr) savePng(renderer.capture(view), std::filesystem::path(pictures) / (name + ".png"));
        view.hud = nullptr;
        view.size = {160, 90};
        const ByteImage picture = renderer.capture(view);
        glm::vec3 sum(0);
        for (int i = 0; i < 9; ++i) sum += glm::vec3(picture.at(79 + i % 3, 44 + i / 3));
        return sum / 9.0f;
    }

    HeadlessContext context;
    corridor::Game game{bakedCorridor()};
    const World& world = game.world();
    Renderer renderer{HeadlessContext::loader(), world, {.msaa = 4, .anisotropy = 8}};
};

bool isRed(const glm::vec3& color) {
    return color.r > 60 && color.r > 2 * color.g;
}

TEST_F(Corridor, CanBePlayedThrough) {
    const float farAway = chestOf(game.zombies().front()).z;
    wait(5);
    const glm::vec3 chest = chestOf(game.zombies().front());
    EXPECT_GT(chest.z, farAway + 3) << "the zombie gives chase";
    lookAt(chest);
    EXPECT_TRUE(isRed(see("1-zombie"))) << "its coat";
    const std::size_t embers = world.particles().count();
    shoot(chest);
    EXPECT_EQ(game.zombies().size(), 5U);
    wait(0.2f);
    EXPECT_GT(world.particles().count(), embers + 100);
    see("2-explosion");
    wait(4);
    EXPECT_FALSE(isRed(see("3-gone")));

    walkTowards(5, -1);
    EXPECT_LT(game.player().feet().x, 1.6f - 0.3f) << "the wall stops the player";

    walkTowards(0, -4);
    lookAt({-7.6f, 0.35f, -4});
    const glm::vec3 door = see("4-shut");
    press(Key::E);
    wait(1);
    EXPECT_EQ(world.openness(world.findDoor("lounge door")), 1);
    EXPECT_GT(see("5-open").r, door.r + 50) << "the fire shows through the doorway";

    walkTowards(0, -7.5f);
    wait(0.5f);
    lookAt({7, 2.6f, -8.8f});
    const glm::vec3 whole = see("6-whole");
    shoot({7, 2.6f, -8.8f});
    EXPECT_TRUE(world.isBroken(world.findDoor("library door")));
    wait(0.2f);
    see("7-splinters");
    wait(2);
    const glm::vec3 dark = see("8-dark");
    EXPECT_LT(dark.r, whole.r / 2) << "the library is unlit";

    walkTowards(3, -7.5f);
    lookAt(world.findSpawnPoint("library switch").position);
    press(Key::E);
    walkTowards(0, -7.5f);
    lookAt({7, 2.6f, -8.8f});
    EXPECT_GT(see("9-lit").g, dark.g + 30);

    walkTowards(0, -18);
    EXPECT_NEAR(game.player().feet().y, 1.4f, 0.05f) << "up the stairs";
    lookAt({0, 1, -10});
    see("10-upstairs");
    EXPECT_GT(game.player().health(), 0);
}

}  // namespace
}  // namespace sconce::test
