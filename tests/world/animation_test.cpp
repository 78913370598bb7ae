#include "props.hpp"

namespace sconce::test {
namespace {

using Interpolation = Channel::Interpolation;

struct Puppet {
    explicit Puppet(std::optional<Channel> channel = {}) : world(sceneWith(std::move(channel))) {
        actor = world.spawn("post", glm::mat4(1));
    }

    static Scene sceneWith(std::optional<Channel> channel) {
        Scene scene;
        addPost(scene);
        if (channel) scene.prefabs[0].clips.push_back({"test", channel->times.back(), {*channel}});
        return scene;
    }

    glm::mat4 neckAfter(double seconds) {
        world.advance(seconds);
        return world.worldFromNode(actor, "neck");
    }

    glm::mat4 neckAt(float time) {
        world.play(actor, "test", {.fade = 0, .loop = false, .skip = time, .restart = true});
        return neckAfter(0);
    }

    World world;
    ActorId actor;
};

glm::vec4 turnAboutY(float degrees) {
    return {0, std::sin(glm::radians(degrees) / 2), 0, std::cos(glm::radians(degrees) / 2)};
}

float degreesAboutY(const glm::mat4& transform) {
    return glm::degrees(std::atan2(transform[2].x, transform[2].z));
}

TEST(Animation, StepsHoldEachKeyAndBothEnds) {
    Puppet puppet(Channel{.node = 1,
                          .interpolation = Interpolation::Step,
                          .times = {1, 1.1f, 5},
                          .values = {glm::vec4(3), glm::vec4(4), glm::vec4(5)}});
    for (const glm::vec2 key : {glm::vec2(0, 3), {1.09f, 3}, {1.1f, 4}, {4.99f, 4}, {5, 5}, {9, 5}}) {
        EXPECT_EQ(puppet.neckAt(key.x)[3].x, key.y) << key.x;
    }
}

TEST(Animation, RotationsTurnEvenlyAndTheShortWay) {
    for (const float degrees : {0.0f, 1.0f, 22.0f, 24.0f, 170.0f}) {
        for (const float sign : {1.0f, -1.0f}) {
            Puppet puppet(Channel{.node = 1,
                                  .property = Channel::Property::Rotation,
                                  .times = {0, 2},
                                  .values = {turnAboutY(5), sign * turnAboutY(5 + degrees)}});
            EXPECT_NEAR(degreesAboutY(puppet.neckAt(0.5f)), 5 + degrees / 4, 1e-4f) << degrees;
            EXPECT_NEAR(glm::length(puppet.neckAt(0.5f)[0]), 1, 1e-6f) << degrees;
        }
    }
}

TEST(Animation, ASplineThroughACubicIsThatCubic) {
    Channel channel{.node = 1, .interpolation = Interpolation::CubicSpline, .times = {0, 0.5f, 3}};
    for (const float t : channel.times) {
        const glm::vec4 slope(3 * t * t - 2);
        channel.values.insert(channel.values.end(), {slope, glm::vec4(t * t * t - 2 * t), slope});
    }
    channel.values.front() = channel.values.back() = glm::vec4(99);  // These two have no effect.
    Puppet puppet(channel);
    for (const float t : {0.0f, 0.2f, 1.7f, 3.0f}) EXPECT_NEAR(puppet.neckAt(t)[3].x, t * t * t - 2 * t, 1e-5f);
}

TEST(Animation, LoopsOrHoldsAtAnySpeed) {
    Puppet puppet;
    puppet.world.play(puppet.actor, "grow", {.fade = 0, .speed = 2});
    EXPECT_NEAR(puppet.neckAfter(1e6 + 0.125)[3].y, 1.25f, 1e-5f);
    EXPECT_FALSE(puppet.world.hasEnded(puppet.actor));
    puppet.world.play(puppet.actor, "grow", {.speed = 0.5f, .loop = false});  // It goes on from where it is.
    EXPECT_NEAR(puppet.neckAfter(1)[3].y, 1.75f, 1e-5f);
    EXPECT_FALSE(puppet.world.hasEnded(puppet.actor));
    EXPECT_EQ(puppet.neckAfter(1)[3].y, 2);
    EXPECT_TRUE(puppet.world.hasEnded(puppet.actor));

    const Stamp before = lastChangeOf(puppet.world);
    puppet.world.advance(1);
    EXPECT_EQ(lastChangeOf(puppet.world), before);
    puppet.world.play(puppet.actor, "grow", {.speed = -1, .loop = false});
    EXPECT_NEAR(puppet.neckAfter(0.25)[3].y, 1.75f, 1e-5f);
}

TEST(Animation, FadesWithoutAJumpEvenInTheMiddleOfAFade) {
    Puppet puppet;
    puppet.world.play(puppet.actor, "grow", {.fade = 0, .loop = false, .skip = 1});
    puppet.world.play(puppet.actor, "bow", {.fade = 2, .loop = false});
    EXPECT_EQ(puppet.neckAfter(0)[3].y, 2);
    const glm::mat4 halfWay = puppet.neckAfter(1);
    EXPECT_NEAR(halfWay[3].y, 1.5f, 1e-5f);
    EXPECT_TRUE(near(glm::vec3(halfWay[1]), {0, std::sqrt(0.5f), std::sqrt(0.5f)}));
    puppet.world.stop(puppet.actor, 1);
    EXPECT_TRUE(near(puppet.neckAfter(1e-4)[1], halfWay[1], 1e-3f));
    EXPECT_EQ(puppet.neckAfter(1), placement({0, 1, 0}));
}

TEST(Animation, OneLongStepPosesAsManyShortOnesDo) {
    Puppet leaping, stepping;
    for (Puppet* puppet : {&leaping, &stepping}) puppet->world.play(puppet->actor, "bow", {.fade = 9, .speed = 1.3f});
    for (int frame = 0; frame < 7 * 64; ++frame) stepping.world.advance(1.0 / 64);
    EXPECT_EQ(leaping.neckAfter(7), stepping.neckAfter(0));
}

TEST(Animation, RigidPartsRideOnTheirNodes) {
    Scene scene;
    addPost(scene);
    const int hat = addPrefabOf(scene, "hat", makeBox(glm::vec3(0), glm::vec3(1)));
    scene.prefabs[0].parts.push_back({.mesh = hat, .node = 1, .nodeFromMesh = placement({0, 1, 0})});
    scene.actors = {{.worldFromPrefab = placement({7, 0, 0}), .animation = "bow"}};
    World world(std::move(scene));
    world.advance(1 + 1 / 3.0);
    EXPECT_TRUE(world::State::of(world).jointRows(1).empty());
    EXPECT_TRUE(near(world.scene().instances[1].worldFromObject[3], {7, 1 + std::sqrt(0.75f), 0.5f, 1}));
}

TEST(Animation, ASkinWithMoreJointsThanAVertexCanNameIsRefused) {
    Scene scene = Puppet::sceneWith({});
    Skin& skin = scene.prefabs[0].skins[0];
    skin.nodes.resize(257);
    skin.nodeFromMesh.resize(257, glm::mat4(1));
    EXPECT_THAT([&] { World{scene}; }, throwsWith("256 joints"));
}

}  // namespace
}  // namespace sconce::test
