// Plays the corridor game through its input alone. Set SCONCE_PICTURES to a folder to keep what the player saw.

#include <algorithm>
#include <set>

#include <gmock/gmock.h>

#include "autopilot.hpp"
#include "sconce/image_file.hpp"
#include "sconce/window.hpp"
#include "support/files.hpp"
#include "support/golden.hpp"
#include "support/process.hpp"

namespace sconce::test {
namespace {

using corridor::Screen;
using corridor::Sound;
using testing::ElementsAre;

constexpr float kFrame = 1 / 30.0f;
constexpr glm::ivec2 kScreen(1000, 500);

// The bakes are most of these tests' time. In a smaller atlas, the light of thin charts varies with their layout.
const std::filesystem::path& assets() {
    static const TempFolder folder;
    static const Outcome made =
        runProgram({"env", std::string("SCONCE_BUILD=") + BUILD_FOLDER, "examples/corridor/make-assets", folder.path(),
                    "--quality", "draft", "--atlas", "900", "--samples", "24", "--target", "float", "--no-cache"});
    EXPECT_EQ(made.status, 0) << made.err;
    return folder.path();
}

Input pressing(Key key) {
    Input input;
    input.wentDown = input.held.set(static_cast<std::size_t>(key));
    return input;
}

Input touching(const glm::vec2& start, const glm::vec2& place) {
    return {.touches = {{.start = start, .place = place, .began = true}}};
}

class Corridor : public testing::Test {
protected:
    void give(Input input, float seconds = kFrame) {
        input.seconds = kFrame;
        for (long frame = std::lround(seconds / kFrame); frame > 0; --frame) game.update(input, kScreen);
    }

    void wait(float seconds) { give({}, seconds); }
    void press(Key key) { give(pressing(key)); }
    void lookAt(const glm::vec3& point) { give({.look = corridor::lookTowards(player(), point)}); }

    void shoot(const glm::vec3& point) {
        lookAt(point);
        press(Key::MouseLeft);
    }

    void walkTo(float x, float z) {
        for (int frame = 0; frame < 150 && std::hypot(x - player().feet().x, z - player().feet().z) > 0.1f; ++frame) {
            Input input = pressing(Key::W);
            input.look = corridor::lookTowards(player(), {x, player().eye().y, z});
            give(input);
        }
    }

    template <class Condition>
    void flyUntil(const Condition& done) {
        for (int frame = 0; frame < 6000 && !done(); ++frame) corridor::playByItself(game, kFrame);
        ASSERT_TRUE(done()) << game.state() << " at " << player().feet().x << ", " << player().feet().z;
    }

    const corridor::Player& player() const { return game.level().player(); }
    const corridor::Zombie& zombie(std::size_t index) const { return game.level().zombies().at(index); }

    std::set<Sound> heard() {
        std::set<Sound> sounds;
        for (const corridor::Noise& noise : game.takeNoises()) sounds.insert(noise.sound);
        return sounds;
    }

    /// The mean colour around the sights, in codes.
    glm::vec3 see(const std::string& name) {
        if (const char* pictures = std::getenv("SCONCE_PICTURES"))
            savePng(renderer.capture(game.view({960, 540})), std::filesystem::path(pictures) / (name + ".png"));
        View view = game.view({160, 90});
        view.hud = nullptr;
        const ByteImage picture = renderer.capture(view);
        glm::vec3 sum(0);
        for (int i = 0; i < 9; ++i) sum += glm::vec3(picture.at(79 + i % 3, 44 + i / 3));
        return sum / 9.0f;
    }

    HeadlessContext context;
    corridor::Game game{{assets()}};
    const World& world = game.world();
    Renderer renderer{HeadlessContext::loader(), world, {.msaa = 4, .anisotropy = 8}};
};

TEST(Golden, Corridor) {
    corridor::Game game({assets()});
    game.update(pressing(Key::Enter), kScreen);
    while (game.world().time() < 4) game.update({.seconds = kFrame}, kScreen);
    // Other seeds and atlases give up to 1.1, 9.2 and 0.6. A tenth less light is a bias of 4.
    expectGolden("corridor", {.block = 20, .mean = 3, .worst = 30, .bias = 2}, [&](Api api) {
        const HeadlessContext context(api);
        Renderer renderer(HeadlessContext::loader(), game.world(), {.msaa = 4, .anisotropy = 8});
        return renderer.capture(game.view(kGoldenSize));
    });
}

TEST_F(Corridor, TheAutopilotWinsAndCanPlayAgain) {
    std::vector<std::string> states;
    flyUntil([&] {
        if (states.empty() || states.back() != game.state()) states.push_back(game.state());
        return game.screen() == Screen::Won || game.screen() == Screen::Lost;
    });
    EXPECT_THAT(states, ElementsAre("title", "house", "cellar", "won"));
    EXPECT_TRUE(game.level().zombies().empty());
    EXPECT_THAT(heard(), testing::IsSupersetOf({Sound::Shot, Sound::Step, Sound::Groan, Sound::Burn, Sound::Chime}));
    wait(1.5f);
    see("won");
    press(Key::Enter);
    wait(1);
    EXPECT_EQ(game.state(), "house");
    EXPECT_EQ(game.level().zombies().size(), 6U);
}

TEST_F(Corridor, OneWhoStandsStillLosesAndCanTryAgain) {
    wait(20);
    EXPECT_EQ(game.state(), "title");
    EXPECT_EQ(player().health(), 1);
    see("title");
    press(Key::Enter);
    wait(20);
    EXPECT_EQ(game.state(), "lost");
    EXPECT_TRUE(heard().contains(Sound::Bite));
    see("lost");
    press(Key::Enter);
    wait(1);
    EXPECT_EQ(game.state(), "house");
    EXPECT_EQ(player().health(), 1);
}

TEST_F(Corridor, AZombieThatHearsAShotComesThroughTheDoor) {
    press(Key::Enter);
    const ActorId door = world.findDoor("lounge door");
    ASSERT_LT(zombie(3).feet().x, -6) << "in the lounge, behind the table";
    wait(1);
    ASSERT_LT(zombie(3).feet().x, -6);
    shoot({0, 3, 2});
    for (int frame = 0; frame < 400 && zombie(3).feet().x < -1.3f; ++frame) wait(kFrame);
    EXPECT_GT(zombie(3).feet().x, -1.3f);
    EXPECT_TRUE(world.isBroken(door));
    EXPECT_THAT(heard(), testing::IsSupersetOf({Sound::Knock, Sound::Splinter}));
}

TEST_F(Corridor, TheChestTakesTwoShotsAndTheHeadOne) {
    press(Key::Enter);
    wait(4);
    const ActorId first = zombie(0).actor(), second = zombie(1).actor();
    shoot(zombie(0).feet() + glm::vec3(0, 1.2f, 0));
    EXPECT_TRUE(zombie(0).isAlive());
    EXPECT_FLOAT_EQ(world.tint(first).glow.r, 0.25f);
    EXPECT_EQ(world.tint(second), Tint());
    wait(0.7f);
    shoot(zombie(0).feet() + glm::vec3(0, 1.2f, 0));
    EXPECT_FALSE(zombie(0).isAlive());
    wait(0.6f);
    see("burning");
    wait(1);
    EXPECT_FALSE(world.exists(first));

    walkTo(0, -4);
    wait(2);
    ASSERT_EQ(zombie(0).actor(), second);
    shoot(world.worldFromNode(second, "head") * glm::vec4(0, 0.18f, 0, 1));
    EXPECT_FALSE(zombie(0).isAlive());
}

TEST_F(Corridor, AMedkitIsTakenOnlyByTheWounded) {
    press(Key::Enter);
    const ActorId medkit = world.findActor("medkit");
    const glm::vec3 place = world.bounds(medkit).center();
    walkTo(place.x, place.z);
    ASSERT_EQ(player().health(), 1);
    EXPECT_TRUE(world.exists(medkit));
    for (int frame = 0; frame < 150 && world.exists(medkit); ++frame) wait(kFrame);
    EXPECT_FALSE(world.exists(medkit));
    EXPECT_TRUE(heard().contains(Sound::Bite));
    EXPECT_EQ(player().health(), 1);
}

TEST_F(Corridor, TheTorchLightsTheCellarAndShotsMarkItsWall) {
    flyUntil([&] { return game.state() == "cellar"; });
    const glm::vec3 wall(0, 1.6f, 2);
    lookAt(wall);
    give(pressing(Key::S), 0.6f);
    wait(0.4f);
    const glm::vec3 lit = see("torch");
    press(Key::F);
    EXPECT_LT(see("no-torch").g, lit.g / 2);
    press(Key::F);
    shoot(wall);
    wait(1.2f);
    EXPECT_LT(see("pellets").g, lit.g - 15);
}

TEST_F(Corridor, DoorsAndTheSwitchCanBeUsed) {
    press(Key::Enter);
    const ActorId door = world.findDoor("lounge door");
    walkTo(0, -4);
    lookAt(world.bounds(door).center());
    press(Key::E);
    wait(1);
    EXPECT_EQ(world.openness(door), 1);

    const std::vector<corridor::Zombie>& zombies = game.level().zombies();
    flyUntil([&] { return std::none_of(zombies.begin(), zombies.end(), std::mem_fn(&corridor::Zombie::isAlive)); });
    wait(2);
    EXPECT_EQ(game.screen(), Screen::Playing) << "until the player is on the trapdoor";
    const glm::vec3 place = world.findSpawnPoint("library switch").position, near(3, 0, -8.3f);
    for (int leg = 0; leg < 20 && glm::distance(player().feet(), near) > 0.3f; ++leg) {
        const glm::vec3 corner = game.level().navigation().nextCorner(player().feet(), near);
        walkTo(corner.x, corner.z);
    }
    lookAt(place);
    press(Key::E);
    EXPECT_EQ(world.lightLevel("library"), 1);
}

struct Device {
    const char* name;
    Input start, walk, turn, fire;
};

TEST_F(Corridor, EachDeviceStartsWalksTurnsAndFires) {
    const Input drag{.touches = {{.start = {0.6f, 0.3f}, .place = {0.7f, 0.3f}, .motion = {8, 0}}}};
    const glm::vec2 fireButton(0.915f, 0.77f);
    for (const Device& device :
         {Device{"keys", pressing(Key::Enter), pressing(Key::W), pressing(Key::Right), pressing(Key::Control)},
          Device{"gamepad", pressing(Key::Space), {.leftStick = {0, -1}}, {.rightStick = {1, 0}}, {.triggers = 1}},
          Device{"touch", touching({0.6f, 0.5f}, {0.6f, 0.5f}), touching({0.2f, 0.7f}, {0.2f, 0.4f}), drag,
                 touching(fireButton, fireButton)}}) {
        SCOPED_TRACE(device.name);
        corridor::Game fresh({assets()});
        const auto hold = [&](Input input, int frames) {
            for (input.seconds = kFrame; frames > 0; --frames) fresh.update(input, kScreen);
        };
        const corridor::Player& own = fresh.level().player();
        hold(device.start, 1);
        EXPECT_EQ(fresh.state(), "house");
        hold(device.walk, 30);
        EXPECT_NEAR(own.feet().z, 0.2f - 3, 0.1f);
        hold(device.turn, 15);
        EXPECT_GT(own.forward().x, 0.5f);
        fresh.takeNoises();
        hold(device.fire, 1);
        EXPECT_THAT(fresh.takeNoises(), testing::Contains(testing::Field(&corridor::Noise::sound, Sound::Shot)));
    }
}

TEST(CorridorProgram, WritesAPictureAndRefusesBadArguments) {
    const TempFolder folder;
    const std::string file = folder / "picture.png";
    const Outcome outcome = runProgram(
        {CORRIDOR_PROGRAM, "--assets", assets(), "--picture", file, "--zombie", assets() / ".source/art/zombie.gltf"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(loadImage(file).width, 1280);
    EXPECT_EQ(runProgram({CORRIDOR_PROGRAM, "--what", "1"}).status, 2);
    EXPECT_THAT(runProgram({CORRIDOR_PROGRAM, "--demo", "fast"}).err, testing::HasSubstr("takes a number"));
    EXPECT_THAT(runProgram({CORRIDOR_PROGRAM, "--assets", folder.path(), "--picture", file}).err,
                testing::HasSubstr("font.ttf"));
}

}  // namespace
}  // namespace sconce::test
