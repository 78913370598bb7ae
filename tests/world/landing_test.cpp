// The fly camera on foot, which the viewer and the web player share.

#include "props.hpp"
#include "sconce/fly_camera.hpp"

namespace sconce::test {
namespace {

constexpr float kEyeHeight = 1.7f;
constexpr float kFootSlack = 0.01f;

Input tapOf(Key key) {
    Input input{.seconds = 0.05f};
    input.wentDown.set(static_cast<std::size_t>(key));
    return input;
}

/// 4 m square, with its top at a height of 1.
Scene platformScene() {
    Scene scene;
    addBlock(scene, {-2, 0.8f, -2}, {2, 1, 2});
    return scene;
}

/// Looking along +X.
FlyCamera landedFrom(const glm::vec3& eye, const World& world) {
    FlyCamera fly({.position = eye, .lookAt = eye + glm::vec3(1, 0, 0)}, 1);
    fly.update(tapOf(Key::F), world);
    return fly;
}

glm::vec3 feetOf(const FlyCamera& fly) {
    return fly.camera().position - glm::vec3(0, kEyeHeight, 0);
}

/// Returns the last notice.
std::string pushStick(FlyCamera& fly, const World& world, const glm::vec2& stick, float seconds, float rate = 20) {
    std::string notice;
    for (int frame = 0; frame < static_cast<int>(seconds * rate); ++frame) {
        fly.update({.seconds = 1 / rate, .leftStick = stick}, world);
        if (!fly.notice().empty()) notice = fly.notice();
    }
    return notice;
}

TEST(Landing, IsStraightDownWhereThereIsAFloorBelow) {
    const FlyCamera fly = landedFrom({0, 9, 0}, World(platformScene()));
    EXPECT_TRUE(fly.walking());
    EXPECT_TRUE(near(feetOf(fly), {0, 1, 0}, kFootSlack));
}

TEST(Landing, AtAChosenPlaceKeepsTheGazeAndThenStandsQuiteStill) {
    const World world(platformScene());
    FlyCamera fly({.position = {9, 9, 9}, .lookAt = {10, 8, 9}}, 1);
    EXPECT_FALSE(fly.standAt({1, 2, 1}, World()));
    ASSERT_TRUE(fly.standAt({1, 2, 1}, world) && fly.walking());
    EXPECT_TRUE(near(feetOf(fly), {1, 1, 1}, kFootSlack));
    EXPECT_TRUE(near(glm::normalize(fly.camera().lookAt - fly.camera().position), {0.7071f, -0.7071f, 0}, 1e-3f));

    // The least tremor would keep a still picture from resting.
    for (const float seconds : {0.016f, 0.25f, 0.007f}) {
        pushStick(fly, world, {0.3f, 0.4f}, 0.2f);
        pushStick(fly, world, {0, 0}, 0.5f);
        const glm::vec3 eye = fly.camera().position;
        for (int frame = 0; frame < 20; ++frame) {
            fly.update({.seconds = seconds}, world);
            ASSERT_EQ(fly.camera().position, eye);
        }
    }
}

TEST(Landing, IsOnTheNearestFloorFromBesideBelowOrWithinIt) {
    Scene scene = platformScene();
    addBlock(scene, {20, 0, -2}, {24, 1, 2});
    const World world(std::move(scene));
    for (const auto& [eye, nearest] : std::vector<std::pair<glm::vec3, glm::vec3>>{{{5, 3, 1}, {1.6f, 1, 1}},
                                                                                   {{15, 3, 1}, {20.4f, 1, 1}},
                                                                                   {{1, -5, 1}, {1, 1, 1}},
                                                                                   {{1, 0.9f, 1}, {1, 1, 1}}}) {
        const FlyCamera fly = landedFrom(eye, world);
        EXPECT_TRUE(fly.walking());
        EXPECT_TRUE(near(feetOf(fly), nearest, 0.3f));
        EXPECT_NEAR(feetOf(fly).y, 1, kFootSlack);
    }
}

TEST(Landing, PassesOverTheTopsOfWallsAndTheBacksOfCeilings) {
    Scene scene = platformScene();
    addBlock(scene, {3, 0, -2}, {3.2f, 3, 2});
    addObject(scene, makeQuad({-2, 3.5f, -2}, {4, 0, 0}, {0, 0, 4}));
    for (const float mirror : {1.0f, -1.0f}) {
        for (Instance& instance : scene.instances) instance.worldFromObject[2][2] = mirror;
        EXPECT_TRUE(near(feetOf(landedFrom({5, 5, 0}, World(scene))), {1.6f, 1, 0}, 0.3f)) << mirror;
    }
}

TEST(Landing, IsNotInsideAThickWallThatTheFloorRunsUnder) {
    Scene scene = platformScene();
    addBlock(scene, {0, 0.9f, -2}, {2, 12, 2});
    scene.camera.position = {5, 3, 0};
    EXPECT_TRUE(near(feetOf(landedFrom({5, 3, 0}, World(std::move(scene)))), {-0.4f, 1, 0}, 0.3f));
}

TEST(Landing, SaysSoWhereThereIsNoFloor) {
    Scene scene;
    addObject(scene, makeQuad({0, 0, 0}, {4, 0, 0}, {0, 4, 0}));
    const World world(std::move(scene));
    FlyCamera fly = landedFrom({0, 2, 3}, world);
    EXPECT_FALSE(fly.walking());
    EXPECT_THAT(std::string(fly.notice()), testing::HasSubstr("no floor"));
    EXPECT_EQ(pushStick(fly, world, {}, 0.1f), "");
}

TEST(OnFoot, SlidesAlongTheLevelsEdgeAndStopsInItsCorner) {
    const World world(platformScene());
    for (const float rate : {4.0f, 60.0f}) {
        FlyCamera fly = landedFrom({0, 3, -1.5f}, world);
        EXPECT_EQ(pushStick(fly, world, {0.7f, -0.7f}, 4, rate), "");
        EXPECT_TRUE(fly.walking());
        EXPECT_TRUE(near(feetOf(fly), {2, 1, 2}, rate < 10 ? 0.6f : 0.1f)) << rate;
        EXPECT_NEAR(feetOf(fly).y, 1, kFootSlack);
    }
}

TEST(OnFoot, CrossesACrackAndDropsToALowerFloor) {
    Scene scene = platformScene();
    addBlock(scene, {2.1f, 0.8f, -2}, {4, 1, 2});
    addBlock(scene, {4, -6, -2}, {20, -5, 2});
    const World world(std::move(scene));
    FlyCamera fly = landedFrom({0, 3, 0}, world);
    EXPECT_EQ(pushStick(fly, world, {0, -1}, 4, 60), "");
    EXPECT_NEAR(feetOf(fly).y, -5, kFootSlack);
}

TEST(OnFoot, JumpsAGapButComesBackFromAJumpIntoNothing) {
    Scene scene = platformScene();
    addBlock(scene, {3, 0.8f, -2}, {6, 1, 2});
    const World world(std::move(scene));
    FlyCamera fly = landedFrom({0, 3, 0}, world);
    pushStick(fly, world, {0, -1}, 1);
    for (const bool reachesFloor : {true, false}) {
        fly.update(tapOf(Key::Space), world);
        EXPECT_EQ(pushStick(fly, world, {0, -1}, 3).empty(), reachesFloor);
        EXPECT_TRUE(fly.walking());
        EXPECT_TRUE(near(feetOf(fly), {6, 1, 0}, 0.2f));
    }
}

}  // namespace
}  // namespace sconce::test
