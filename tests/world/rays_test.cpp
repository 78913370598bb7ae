#include <random>

#include "props.hpp"
#include "world/state.hpp"

namespace sconce::test {
namespace {

TEST(StaticGeometry, FindsWhatTestingEveryTriangleFinds) {
    std::mt19937 random(7);
    const auto anywhere = [&](float reach) {
        std::uniform_real_distribution<float> any(-reach, reach);
        return glm::vec3{any(random), any(random), any(random)};
    };
    Scene scene;
    std::vector<world::Triangle> triangles;
    for (int i = 0; i < 400; ++i) {
        // A few are huge, and many lie exactly on one another.
        const float size = i % 50 == 0 ? 9 : 1;
        addObject(scene, i % 5 == 1 ? makeQuad({}, {1, 0, 0}, {0, 1, 0})
                                    : makeQuad(anywhere(5), anywhere(size), anywhere(size)));
        const Mesh& mesh = scene.meshes.back();
        const auto corner = [&](int k) { return mesh.positions[mesh.indices[k]]; };
        for (const int k : {0, 3}) triangles.push_back({corner(k), corner(k + 1), corner(k + 2)});
    }
    const world::StaticGeometry level(scene);
    int blocked = 0;
    for (int i = 0; i < 200; ++i) {
        const glm::vec3 from = anywhere(6), to = from + anywhere(4) * glm::vec3(i % 2, 1, i % 3);
        float nearest = 2;
        int inBox = 0, visited = 0;
        const Bounds box{from, from + 1.5f};
        for (const world::Triangle& triangle : triangles) {
            nearest = std::min(nearest, world::crossing(triangle, from, to - from, 1).value_or(2));
            inBox += world::overlap(world::boundsAround(triangle), box);
        }
        level.forEachTriangle(box, [&](const world::Triangle&, int) { ++visited; });
        ASSERT_EQ(visited, inBox);
        ASSERT_EQ(level.blocks(from, to), nearest <= 1);
        ASSERT_NEAR(level.firstHit(from, to).value_or(world::StaticGeometry::Hit{2}).share, nearest, 1e-5f);
        blocked += nearest <= 1;
    }
    EXPECT_GT(blocked, 40);
    EXPECT_LT(blocked, 160);
}

TEST(StaticGeometry, HasNoGapsAlongEdgesOrAtCorners) {
    Scene scene;
    addObject(scene, makeGeosphere(2, 2));
    addBlock(scene, glm::vec3(9), glm::vec3(11));
    const world::StaticGeometry level(scene);
    for (const glm::vec3& vertex : scene.meshes[0].positions) EXPECT_TRUE(level.blocks({}, 2.0f * vertex));
    for (int i = 0; i < 27; ++i) {
        const glm::vec3 way(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1);
        EXPECT_EQ(level.blocks(glm::vec3(10), 10.0f + 2.0f * way), way != glm::vec3(0));
    }
}

TEST(Rays, MeetTheLevelFromEitherSideAndFollowItWhenItMoves) {
    World world(floorScene());
    const std::optional<RayHit> hit = world.castRay({.origin = {0, -4, 0}, .direction = {30, 40, 0}});
    ASSERT_TRUE(hit);
    EXPECT_FLOAT_EQ(hit->distance, 5);
    EXPECT_TRUE(near(hit->position, {3, 0, 0}));
    EXPECT_TRUE(near(hit->normal, {0, -1, 0}));
    EXPECT_FALSE(hit->actor);
    EXPECT_FALSE(world.castRay({.origin = {0, -4, 0}, .direction = {3, 4, 0}, .reach = 4.9f}));
    world.setTransform(0, placement({0, 4, 0}));
    EXPECT_FLOAT_EQ(world.castRay({.origin = {0, -4, 0}, .direction = {3, 4, 0}})->distance, 10);
    EXPECT_THAT([&] { world.castRay({.direction = {0, 0, 0}}); }, throwsWith("a direction"));
    EXPECT_FALSE(World(Scene()).castRay({}));
}

TEST(Rays, MeetTheTerrainWhereItIsNearer) {
    Scene scene = floorScene();
    scene.terrain = Terrain{.heights = Image<float>(3, 3, 2.0f), .size = {10, 10}, .layers = {{}}};
    const World world(std::move(scene));
    EXPECT_FLOAT_EQ(world.castRay({.origin = {1, 5, 1}, .direction = {0, -2, 0}})->distance, 3);
    EXPECT_EQ(world.castRay({.origin = {1, 5, 1}, .direction = {0, -1, 0}})->instance, -1);
    EXPECT_EQ(world.castRay({.origin = {8, 5, 1}, .direction = {0, -1, 0}})->instance, 0);
}

TEST(Rays, MeetACharacterAsItIsPosed) {
    Scene scene = floorScene();
    addPost(scene);
    World world(std::move(scene));
    const ActorId post = world.spawn("post", placement({5, 0, 0}));
    const Ray atHead{.origin = {0, 1.8f, 0}, .direction = {1, 0, 0}};
    Ray inFront{.origin = {5, 3, 0.8f}, .direction = {0, -1, 0}};
    EXPECT_FLOAT_EQ(world.castRay(atHead)->distance, 4.9f);
    EXPECT_FALSE(world.castRay(inFront)->actor);

    world.play(post, "bow", {.loop = false});
    world.advance(2);
    EXPECT_FALSE(world.castRay(atHead));
    EXPECT_EQ(world.castRay(inFront)->actor, post);
    EXPECT_NEAR(world.castRay(inFront)->distance, 1.9f, 1e-5f);
    EXPECT_FALSE(world.castRay({.origin = {0, 0.5f, 0.5f}, .direction = {1, 0, 0}}));  // Within its box.
    inFront.ignore = post;
    EXPECT_FLOAT_EQ(world.castRay(inFront)->distance, 3);
}

TEST(Rays, ShareOneSkinningOfEachPose) {
    Scene scene = floorScene();
    addPost(scene);
    World world(std::move(scene));
    const ActorId post = world.spawn("post", placement({5, 0, 0}));
    const world::State& state = world::State::of(world);
    const int instance = state.bodies[post.index].firstInstance;
    const glm::vec3* const skinned = state.localPositions(instance).data();
    ASSERT_EQ(world.castRay({.origin = {0, 1.8f, 0}, .direction = {1, 0, 0}})->actor, post);
    EXPECT_EQ(state.localPositions(instance).data(), skinned);
}

}  // namespace
}  // namespace sconce::test
