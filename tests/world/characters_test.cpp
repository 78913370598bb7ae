#include <random>

#include <glm/ext/matrix_transform.hpp>

#include "props.hpp"
#include "world/collision/triangle.hpp"

namespace sconce::test {
namespace {

using testing::ElementsAre;

// The post of props.hpp. In a second, "stride" takes its foot 2 m along Z and 1 m up, and "swell" goes from 0 to 1.
Scene troupe() {
    Scene scene = floorScene();
    addPost(scene);
    Mesh& mesh = scene.meshes.back();
    mesh.targets = {{.name = "taller", .positions = std::vector(mesh.positions.size(), glm::vec3(0, 1, 0))}};
    Prefab& post = scene.prefabs[0];
    post.parts[0].morphNode = 0;
    post.nodes[0].weights = {0};
    post.clips.push_back({"stride", 1, {{.times = {0, 1}, .values = {glm::vec4(0), {0, 1, 2, 0}}}}});
    post.clips.push_back({"swell", 1, {{.property = Channel::Property::Weights, .times = {0, 1}, .weights = {0, 1}}}});
    addPrefabOf(scene, "hat", makeBox(glm::vec3(-0.05f), glm::vec3(0.05f)));
    return scene;
}

class Characters : public testing::Test {
protected:
    glm::vec3 placeOf(ActorId actor) const { return world.actor(actor).worldFromPrefab[3]; }
    glm::vec3 bone(const char* name) const { return world.worldFromNode(post, name)[3]; }

    std::vector<std::string> eventsOver(double seconds) {
        world.advance(seconds);
        std::vector<std::string> names;
        for (const AnimationEvent& event : world.events()) names.push_back(event.name);
        return names;
    }

    World world{troupe()};
    ActorId post = world.spawn("post", glm::mat4(1));
    ActorId hat = world.spawn("hat", placement({9, 0, 0}));
};

TEST_F(Characters, WhatIsAttachedFollowsItsBoneAndItsParents) {
    const ActorId feather = world.spawn("hat", glm::mat4(1));
    world.attach(feather, {hat, "", placement({0, 0.5f, 0})});
    world.attach(hat, {post, "neck", placement({0, 1, 0})});
    EXPECT_TRUE(near(placeOf(feather), {0, 2.5f, 0}));
    world.play(post, "bow", {.fade = 0, .loop = false});
    world.advance(1);
    world.setTransform(post, placement({5, 0, 0}, {1, 0, 0}));
    EXPECT_TRUE(near(placeOf(hat), {6, 1, 0}));
    EXPECT_TRUE(near(world.bounds(feather).center(), {6.5f, 1, 0}));
    EXPECT_TRUE(world.attachment(hat).parent == post && world.attachment(hat).bone == "neck");

    world.setTransform(hat, placement({5, 3, 0}));
    world.setTransform(post, placement({4, 0, 0}, {1, 0, 0}));
    EXPECT_TRUE(near(placeOf(hat), {4, 3, 0}));
    world.detach(hat);
    world.setTransform(post, glm::mat4(1));
    EXPECT_TRUE(near(placeOf(hat), {4, 3, 0}));
    EXPECT_FALSE(world.attachment(hat).parent);
}

TEST_F(Characters, WhatIsAttachedIsHiddenIgnoredAndRemovedWithItsParent) {
    world.attach(hat, {post, "neck", placement({0, 1.5f, 0})});
    Ray down{.origin = {0, 5, 0}, .direction = {0, -1, 0}};
    EXPECT_EQ(world.castRay(down)->actor, hat);
    world.setVisible(post, false);
    EXPECT_FALSE(world.castRay(down)->actor);
    world.setVisible(post, true);
    down.ignore = post;
    EXPECT_FALSE(world.castRay(down)->actor);

    EXPECT_THAT([&] { world.attach(post, {hat}); }, throwsWith("what it holds"));
    EXPECT_THAT(([&] { world.attach(hat, {post, "nose"}); }), throwsWith("neck"));
    EXPECT_EQ(world.attachment(hat).parent, post);
    world.remove(post);
    EXPECT_FALSE(world.exists(hat));
    EXPECT_FALSE(world.attachment(world.spawn("hat", glm::mat4(1))).parent);
}

TEST_F(Characters, AnUpperLayerMovesOnlyItsMaskByItsWeight) {
    world.play(post, "stride", {.fade = 0});
    world.play(post, "grow", {.fade = 0, .layer = 1, .mask = "neck", .weight = 0.5f});
    world.play(post, "stride", {.fade = 0, .speed = 0, .layer = 2, .mask = "neck"});
    world.advance(0.5);
    EXPECT_TRUE(near(bone("foot"), {0, 0.5f, 1}));
    EXPECT_TRUE(near(bone("neck") - bone("foot"), {0, 1.25f, 0}));
    EXPECT_EQ(world.playing(post, 1), "grow");

    world.stop(post, 0.5f, 1);
    world.advance(0.25);
    EXPECT_TRUE(near(bone("neck") - bone("foot"), {0, 1 + 0.75f * 0.5f * 0.5f, 0}));
    world.advance(0.25);
    EXPECT_TRUE(near(bone("neck") - bone("foot"), {0, 1, 0}));
    EXPECT_THAT([&] { world.play(post, "bow", {.mask = "arm"}); }, throwsWith("neck"));
    EXPECT_THAT([&] { world.play(post, "bow", {.layer = kAnimationLayers}); }, throwsWith("layer"));
}

TEST_F(Characters, AClipFadesInOverOneThatGoesOnPlaying) {
    world.play(post, "grow", {.fade = 0});
    world.advance(0.25);
    world.play(post, "stride", {.fade = 1});
    world.advance(0.25);
    EXPECT_TRUE(near(bone("foot"), 0.25f * glm::vec3(0, 0.25f, 0.5f)));
    EXPECT_TRUE(near(bone("neck") - bone("foot"), {0, 1 + 0.75f * 0.5f, 0}));
}

TEST_F(Characters, AFinishedClipPlaysAgain) {
    for (int round = 0; round < 2; ++round) {
        world.play(post, "grow", {.fade = 0, .loop = false});
        world.advance(0.25);
        EXPECT_FLOAT_EQ(world.clipTime(post), 0.25f);
        EXPECT_FALSE(world.hasEnded(post));
        world.advance(2);
        EXPECT_TRUE(world.hasEnded(post));
        EXPECT_FLOAT_EQ(bone("neck").y, 2);
    }
}

TEST_F(Characters, EventsFireOnceALapInTheirOrder) {
    for (const Clip::Event& event : {Clip::Event{"end", 1}, {"start", 0}, {"middle", 0.5f}})
        world.addEvent(0, "grow", event);
    world.play(post, "grow", {.loop = false});
    EXPECT_THAT(eventsOver(0.25), ElementsAre("start"));
    EXPECT_THAT(eventsOver(5), ElementsAre("middle", "end"));
    EXPECT_DOUBLE_EQ(world.events()[0].time, 0.5);
    EXPECT_TRUE(world.events()[0].actor == post && world.events()[0].clip == "grow");
    EXPECT_THAT(eventsOver(5), ElementsAre());
    world.play(post, "grow", {.speed = -2, .loop = false});
    EXPECT_THAT(eventsOver(1), ElementsAre("end", "middle", "start"));
    world.play(post, "grow");
    EXPECT_EQ(eventsOver(2.75).size(), 8U);
    world.play(post, "bow", {.fade = 5});
    EXPECT_THAT(eventsOver(2), ElementsAre());
    EXPECT_THAT(([&] { world.addEvent(0, "grow", {"late", 1.5f}); }), throwsWith("within the clip"));
}

TEST_F(Characters, AskingForTheSameClipEachFrameLosesAndRepeatsNoEvent) {
    for (const float time : {0.1f, 0.25f, 0.5f, 1.0f}) world.addEvent(0, "grow", {"step", time});
    for (const int rate : {30, 60, 100, 144}) {
        world.stop(post, 0);
        std::size_t steps = 0;
        for (int frame = 0; frame <= 20 * rate; ++frame) {
            world.play(post, "grow");
            steps += eventsOver(1.0 / rate).size();
        }
        EXPECT_EQ(steps, 4U * 20) << rate;
    }
}

TEST_F(Characters, RootMotionIsTheTravelAlongTheGround) {
    world.setTransform(post, glm::scale(placement({0, 0, 0}, {1, 0, 0}), glm::vec3(3)));
    world.play(post, "stride", {.fade = 0, .rootMotion = true});
    world.advance(0.25);
    EXPECT_TRUE(near(world.rootMotion(post), {3 * 0.5f, 0, 0}));
    EXPECT_TRUE(near(bone("foot"), {0, 3 * 0.25f, 0}));
    world.advance(2.5);
    EXPECT_TRUE(near(world.rootMotion(post), {3 * 5, 0, 0}));
    world.stop(post, 0.5f);
    world.advance(0.5);
    EXPECT_TRUE(near(world.rootMotion(post), {3 * 0.5f, 0, 0}));
    world.advance(0.5);
    EXPECT_EQ(world.rootMotion(post), glm::vec3(0));
}

TEST_F(Characters, AHeldMorphWeightOverrulesTheClip) {
    const Ray down{.origin = {0, 5, 0}, .direction = {0, -1, 0}};
    world.play(post, "swell", {.fade = 0});
    world.setMorphWeight(post, "taller", 0.75f);
    world.advance(0.25);
    EXPECT_FLOAT_EQ(world.morphWeight(post, "taller"), 0.75f);
    EXPECT_NEAR(world.castRay(down)->position.y, 2.75f, 1e-5f);
    world.setMorphWeight(post, "taller", {});
    EXPECT_NEAR(world.castRay(down)->position.y, 2.25f, 1e-5f);
    EXPECT_THAT([&] { world.setMorphWeight(post, "wider", 1); }, throwsWith("taller"));
}

TEST(MorphTargets, OneWithoutANameGoesByItsNumber) {
    Scene scene = troupe();
    scene.meshes[scene.prefabs[0].parts[0].mesh].targets[0].name.clear();
    World world(scene);
    const ActorId post = world.spawn(Actor());
    world.setMorphWeight(post, "0", 0.5f);
    EXPECT_EQ(world.morphWeight(post, "0"), 0.5f);
}

TEST_F(Characters, ARayMeetsThePoseAndNamesTheBone) {
    world.play(post, "bow", {.fade = 0, .loop = false});
    world.advance(1);
    const RayHit top = world.castRay({.origin = {0, 5, 0.8f}, .direction = {0, -1, 0}}).value();
    EXPECT_TRUE(top.actor == post && top.bone == "neck");
    EXPECT_TRUE(near(top.position, {0, 1.1f, 0.8f}));
    EXPECT_EQ(world.castRay({.origin = {0, 0.5f, 5}})->bone, "foot");
    EXPECT_FALSE(world.castRay({.origin = {0, 1.8f, 5}}));
    EXPECT_EQ(world.castRay({.origin = {3, 5, 0}, .direction = {0, -1, 0}})->bone, "");
}

TEST(Crowd, RaysFindWhatTryingEveryTriangleDoes) {
    Scene scene;
    addPost(scene);
    Mesh& ball = scene.meshes[0] = transformed(makeGeosphere(1, 2), placement({0, 1, 0}));
    for (const glm::vec3& position : ball.positions) {
        const float upper = glm::clamp(position.y - 0.5f, 0.0f, 1.0f);
        ball.joints.emplace_back(0, 1, 0, 0);
        ball.weights.emplace_back(1 - upper, upper, 0, 0);
    }
    World world(scene);
    std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same crowd each time.
    const auto any = [&] { return std::uniform_real_distribution<float>(-1, 1)(random); };
    const auto anyVector = [&] { return glm::vec3{any(), any(), any()}; };
    std::vector<world::Triangle> triangles;
    for (int i = 0; i < 8; ++i) {
        const glm::mat4 turned = placement(3.0f * anyVector(), {any(), any(), 0.5f});
        const ActorId actor = world.spawn("post", glm::scale(turned, {i % 2 == 0 ? 1 : -0.5f, 1, 1.5f}));
        world.play(actor, "bow", {.fade = 0, .skip = std::abs(any())});
        const auto [points, indices] = world.collisionMesh(actor);
        for (std::size_t k = 0; k < indices.size(); k += 3)
            triangles.push_back({points[indices[k]], points[indices[k + 1]], points[indices[k + 2]]});
    }
    constexpr float kReach = 100;
    int hits = 0;
    for (int i = 0; i < 100; ++i) {
        const Ray ray{3.0f * anyVector(), glm::normalize(anyVector())};
        float nearest = kReach;
        for (const world::Triangle& triangle : triangles)
            nearest = world::crossing(triangle, ray.origin, ray.direction, nearest).value_or(nearest);
        EXPECT_NEAR(world.castRay(ray).value_or(RayHit{kReach}).distance, nearest, 1e-3f) << i;
        hits += nearest < kReach ? 1 : 0;
    }
    EXPECT_GT(hits, 20);
}

TEST_F(Characters, SavedClipsGoOnExactlyInAnotherWorld) {
    world.addEvent(0, "stride", {"step", 0.3f});
    world.play(post, "grow", {.speed = 0.7f});
    world.advance(3.3);
    world.play(post, "stride", {.fade = 2, .speed = 1.3f, .rootMotion = true});
    world.play(post, "bow", {.fade = 1, .loop = false, .layer = 3, .mask = "neck", .weight = 0.6f});
    world.advance(0.4);

    World loaded(world.scene());
    loaded.advance(77.7);
    const ActorId twin = loaded.findActor("post");
    loaded.setClips(twin, world.clips(post));
    for (int frame = 0; frame < 200; ++frame) {
        ASSERT_TRUE(loaded.worldFromNode(twin, "neck") == world.worldFromNode(post, "neck")) << frame;
        for (World* each : {&world, &loaded}) each->advance(1 / 60.0);
        ASSERT_EQ(loaded.rootMotion(twin), world.rootMotion(post));
        ASSERT_EQ(loaded.events().size(), world.events().size());
    }
    EXPECT_THAT([&] { loaded.setClips(twin, {{"fly"}}); }, throwsWith("stride"));
    EXPECT_EQ(loaded.playing(twin), "stride");
}

}  // namespace
}  // namespace sconce::test
