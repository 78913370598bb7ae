#include "assets/meshes/morph.hpp"

#include "render/baked_scenes.hpp"

namespace sconce::test {
namespace {

RUN_ON_BOTH_APIS(Morphs);

// The hinged strip, with the targets "slide", which moves it 1 m along -X, and "rise", which lifts it 1 m and tilts its
// normals. The clip "change" takes both weights from 0 to 1 in a second.
Prefab& addMorphingStrip(Scene& scene, bool skinned) {
    Prefab& prefab = scene.prefabs[addHingedStrip(scene, 2)];
    const auto all = [](const glm::vec3& offset) { return std::vector(4, offset); };
    scene.meshes.back().targets = {{"slide", all({-1, 0, 0})}, {"rise", all({0, 1, 0}), all({0.6f, -0.2f, 0})}};
    prefab.parts[0].skin = skinned ? 0 : -1;
    prefab.parts[0].morphNode = 0;
    prefab.nodes[0].weights = {0, 0};
    prefab.clips.push_back(
        {"change", 2, {{.property = Channel::Property::Weights, .times = {0, 1}, .weights = {0, 0, 1, 1}}}});
    return prefab;
}

float leftEdgeOf(const World& world) {
    return world.bounds(world.actors().at(0)).min.x;
}

TEST(MorphWeights, FollowEachKindOfKey) {
    using enum Channel::Interpolation;
    for (const auto& [interpolation, weight] : {std::pair{Step, 0.0f}, {Linear, 0.25f}, {CubicSpline, 0.4375f}}) {
        Scene scene;
        Channel& channel = addMorphingStrip(scene, false).clips[1].channels[0];
        channel.interpolation = interpolation;
        if (interpolation == CubicSpline) channel.weights = {9, 9, 0, 0, 2, 0, 0, 0, 1, 1, 9, 9};  // It is 2t - t^2.
        scene.actors = {{.animation = "change"}};
        World world(scene);
        world.advance(0.25);
        EXPECT_NEAR(leftEdgeOf(world), -0.5f - weight, 1e-5f);
    }
}

TEST(MorphWeights, StartAtRestFadeAndAreMetByRays) {
    Scene model;
    addMorphingStrip(model, false).nodes[0].weights = {-2, 0};
    model.actors = {{}};
    World world{Scene()};
    world.addPrefab("strip", model);
    const ActorId actor = world.spawn("strip", glm::mat4(1));
    EXPECT_NEAR(leftEdgeOf(world), 1.5f, 1e-5f);
    world.play(actor, "change", {.fade = 2});
    world.advance(1);
    EXPECT_NEAR(leftEdgeOf(world), 0, 1e-5f);
    const std::optional<RayHit> hit = world.castRay({.origin = {0.9f, 5, 0}, .direction = {0, -1, 0}});
    EXPECT_NEAR(hit.value_or(RayHit()).distance, 4.4f, 1e-5f);
}

TEST(MorphWeights, ThatDoNotMatchTheTargetsAreRefused) {
    Scene scene;
    addMorphingStrip(scene, false).nodes[0].weights = {0};
    EXPECT_THROW(World{scene}, Error);
}

TEST_P(Morphs, MovePositionsAndNormalsBeforeTheSkinDoes) {
    Scene scene;
    Prefab& prefab = addMorphingStrip(scene, true);
    prefab.nodes[0].weights = {0, 1};
    scene.actors = {{.animation = "turn"}};
    scene.camera = {.position = {-3, 0, 0}, .lookAt = {0, 0, 0}, .fov = 5};
    Stage stage(scene, shot(Show::Normal));
    stage.world.advance(1.5);
    EXPECT_NEAR(leftEdgeOf(stage.world), -0.1f, 1e-5f);
    EXPECT_TRUE(near(glm::vec3(middleOf(stage.draw())), {-0.8f, 0.6f, 0}, 0.01f));
    stage.view.show = Show::Depth;
    EXPECT_NEAR(middleOf(stage.draw()).r, 2.9f, 1e-3f);
}

TEST_P(Morphs, CastTheShadowOfTheirShape) {
    Scene scene = floorScene();
    scene.lights = {sunFrom({0, 1, 0})};
    addMorphingStrip(scene, false);
    scene.actors = {{.worldFromPrefab = placedAt({0.5f, 2, 0}), .animation = "change"}};
    Stage stage(scene, shot());
    EXPECT_EQ(floorAt(stage.draw(), 0.5f, 0).r, 0);
    EXPECT_NEAR(floorAt(stage.draw(), -0.5f, 0).r, 1, 0.01f);
    stage.world.advance(1);
    EXPECT_NEAR(floorAt(stage.draw(), 0.5f, 0).r, 1, 0.01f);
    EXPECT_EQ(floorAt(stage.draw(), -0.5f, 0).r, 0);
}

// So many that they fill the block and several rows of the table. Each moves its own few vertices.
TEST_P(Morphs, AreDrawnAsTheProcessorBlendsThem) {
    Mesh mesh;
    for (int i = 0; i < 8; ++i) append(mesh, makeQuad({0.25f * i - 1, 0, 1}, {0.25f, 0, 0}, {0, 0, -2}));
    std::vector<float> weights;
    for (std::size_t i = 0; i < kMostMorphTargets; ++i) {
        std::vector<glm::vec3>& offsets = mesh.targets.emplace_back().positions;
        offsets.resize(mesh.positions.size());
        std::fill_n(&offsets[i % 8 * 4], 4, glm::vec3(0, -1e-3f * (1 + i % 8), 0));
        weights.push_back(i % 5 * 0.25f);
    }
    Scene scene = floorScene();
    scene.meshes[0] = morphed(mesh, weights);
    const HdrImage expected = draw(scene, shot(Show::Depth));
    scene.meshes[0] = mesh;
    scene.instances.clear();
    scene.prefabs = {{.parts = {{.morphNode = 0}}, .nodes = {{.weights = weights}}}};
    scene.actors = {{}};
    EXPECT_GT(meanOf(expected).r, 0.1f);
    EXPECT_LT(meanDifference(expected, draw(scene, shot(Show::Depth))), 1e-3f);
}

}  // namespace
}  // namespace sconce::test
