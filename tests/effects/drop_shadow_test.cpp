#include <glm/ext/matrix_transform.hpp>

#include "render/baked_scenes.hpp"
#include "support/baked_light.hpp"

namespace sconce::test {
namespace {

RUN_ON_BOTH_APIS(DropShadows);

// Everything baked has a light of 1.
Scene evenlyBaked() {
    Scene scene;
    editLight(scene).lightmaps = {{.light = {.width = 1, .height = 1, .mips = {Bytes(4, 255)}}}};
    return scene;
}

Instance& addBaked(Scene& scene, Mesh mesh, const glm::mat4& transform = glm::mat4(1)) {
    mesh.lightmapUvs = mesh.uvs[0];
    Instance& instance = addObject(scene, std::move(mesh), {}, transform);
    instance.lightmap = 0;
    return instance;
}

Scene bakedSlab() {
    Scene scene = evenlyBaked();
    addBaked(scene, makeBox({-20, -0.1f, -20}, {20, 0, 20}));
    return scene;
}

// It cannot be seen, so that the floor under it can.
Instance& addGhost(Scene& scene, const glm::vec3& base, const glm::vec3& size = glm::vec3(1)) {
    const glm::vec3 half(size.x / 2, 0, size.z / 2);
    Instance& instance = addObject(scene, makeBox(-half, size - half), {.alphaMode = AlphaMode::Mask, .opacity = 0},
                                   glm::translate(glm::mat4(1), base));
    instance.kind = ObjectKind::Dynamic;
    return instance;
}

// The light on a surface, from close by.
float lightSeenAt(Stage& stage, const glm::vec3& point, const glm::vec3& normal = {0, 1, 0}) {
    stage.view.camera = {.position = point + 0.05f * normal, .lookAt = point, .fov = 10};
    return middleOf(stage.draw()).r;
}

constexpr float kUmbra = 0.3f;

TEST_P(DropShadows, AreSoftStayNearTheFootprintAndShowInEveryLitPicture) {
    Scene scene = bakedSlab();
    scene.exposure = 0.5f;
    addGhost(scene, {0, 0, 0});
    for (const Show show : {Show::Final, Show::Lighting}) {
        Stage stage(scene, shot(show));
        EXPECT_NEAR(lightSeenAt(stage, {0.85f, 0, 0}), 1, 1e-3);
        EXPECT_NEAR(lightSeenAt(stage, {0.5f, 0, 0}), (1 + kUmbra) / 2, 0.01);
        EXPECT_NEAR(lightSeenAt(stage, {0, 0, 0}), kUmbra, 0.01);
        EXPECT_NEAR(middleOf(stage.renderer.capture(stage.view)).r, 108, 1);  // Half of the umbra, in sRGB.
    }
}

TEST_P(DropShadows, DoNotFightWithTheFloorAtAGlanceOrFarFromTheOrigin) {
    const glm::vec3 far(4000, 300, -4000);
    Scene scene = evenlyBaked();
    addBaked(scene, floorMesh(500), glm::translate(glm::mat4(1), far));
    addGhost(scene, far, {2, 1, 40});
    scene.camera = {.position = far + glm::vec3(0, 0.3f, 15), .lookAt = far + glm::vec3(0, 0, 5), .fov = 1};
    for (const glm::vec4& pixel : draw(scene, shot()).pixels) ASSERT_NEAR(pixel.r, kUmbra, 0.01);
}

TEST(DropShadow, FollowsItsObjectAndFadesWithHeight) {
    Scene scene = bakedSlab();
    addGhost(scene, {0, 0, 0}, {0.3f, 1, 2});
    Stage stage(scene);
    EXPECT_EQ(lightSeenAt(stage, {5.7f, 0, 0}), 1);
    float before = 0;
    for (const float height : {0.0f, 0.5f, 1.0f, 1.5f, 2.1f}) {
        stage.world.setTransform(1, placement({5, height, 0}, {1, 0, 0}));
        const float light = lightSeenAt(stage, {5.7f, 0, 0});
        EXPECT_GT(light, before + 0.02f) << height;
        EXPECT_EQ(lightSeenAt(stage, {5, 0, 0.7f}), 1);
        before = light;
    }
    EXPECT_EQ(before, 1);
}

TEST(DropShadow, KeepsOffCeilingsWallsAndOtherStoreys) {
    Scene scene = bakedSlab();
    addBaked(scene, makeBox({-9, -0.6f, -9}, {9, -0.5f, 9}));
    addBaked(scene, makeBox({-9, 0.5f, -9}, {9, 0.55f, 9}));
    addBaked(scene, makeBox({-0.6f, 0, -9}, {-0.51f, 0.5f, 9}));
    addGhost(scene, {0, 0, 0}, {1, 0.45f, 1});
    Stage stage(scene);
    EXPECT_NEAR(lightSeenAt(stage, {0, 0, 0}), kUmbra, 0.01);
    EXPECT_EQ(lightSeenAt(stage, {0, -0.5f, 0}), 1);
    EXPECT_EQ(lightSeenAt(stage, {0, -0.1f, 0}, {0, -1, 0}), 1);
    EXPECT_EQ(lightSeenAt(stage, {0, 0.5f, 0}, {0, -1, 0}), 1);
    EXPECT_EQ(lightSeenAt(stage, {0, 0.55f, 0}), 1);
    EXPECT_EQ(lightSeenAt(stage, {-0.51f, 0.1f, 0}, {1, 0, 0}), 1);
}

TEST(DropShadow, EndsAtAThinWall) {
    Scene scene = bakedSlab();
    addBaked(scene, makeQuad({0.52f, 0, -9}, {0, 0, 18}, {0, 3, 0}));
    addGhost(scene, {0, 0, 0});
    Stage stage(scene);
    EXPECT_LT(lightSeenAt(stage, {0.505f, 0, 0.1f}), 0.7f);
    EXPECT_EQ(lightSeenAt(stage, {0.525f, 0, 0.1f}), 1);
}

TEST(DropShadow, FallsOnceOnARugAndOnEachStair) {
    Scene scene = bakedSlab();
    addBaked(scene, makeBox({4, 0, -1}, {6, 0.01f, 1}));
    addGhost(scene, {5, 0.01f, 0});
    for (const float step : {0.0f, 1.0f, 2.0f}) {
        addBaked(scene, makeBox({0.3f * step - 0.45f, 0, -2}, {2, 0.18f * (step + 1), 2}));
    }
    addGhost(scene, {0, 0.36f, 0});
    Stage stage(scene);
    for (const glm::vec3& tread : {glm::vec3(-0.2f, 0.18f, 0), {0, 0.36f, 0}, {0.2f, 0.54f, 0}}) {
        EXPECT_NEAR(lightSeenAt(stage, tread), kUmbra, 0.1) << tread.y;
    }
    stage.view.camera = {.position = {5, 30, 0}, .lookAt = {5, 0, 0}, .fov = 1};
    EXPECT_NEAR(middleOf(stage.draw()).r, kUmbra, 0.01);
}

TEST(DropShadow, FallsOnSlopingTerrainAndMirroredFloorsButNotOnUnbakedOnes) {
    Scene scene = evenlyBaked();
    scene.ambient = glm::vec3(1);
    scene.materials.resize(1);
    scene.terrain = Terrain{.heights = Image<float>(9, 9), .size = {8, 8}, .layers = {{}}, .lightmap = 0};
    for (int i = 0; i < 81; ++i) scene.terrain->heights.pixels[i] = 0.5f * static_cast<float>(i % 9 - 4);
    addBaked(scene, floorMesh(), glm::scale(glm::translate(glm::mat4(1), {10, 0, 0}), {-1, 1, 1}));
    addObject(scene, floorMesh(), {}, glm::translate(glm::mat4(1), {20, 0, 0}));
    for (const float x : {0.0f, 10.0f, 20.0f}) addGhost(scene, {x, 0, 0});
    Stage stage(scene, {.show = Show::Lighting});
    EXPECT_NEAR(lightSeenAt(stage, {0.2f, 0.3f, 0}), 2 * kUmbra, 0.02);
    EXPECT_NEAR(lightSeenAt(stage, {10, 0, 0}), 2 * kUmbra, 0.02);
    EXPECT_EQ(lightSeenAt(stage, {20, 0, 0}), 1);
}

TEST(DropShadow, IsOneForAModelOfManyPartsAndNoneForARoom) {
    Scene scene = bakedSlab();
    for (const float y : {0.0f, 0.3f, 0.6f}) addGhost(scene, {0, y, 0}).name = "robot";
    addGhost(scene, {0, 0.2f, 0}, {12, 0.2f, 12}).name = "lift";
    Stage stage(scene);
    EXPECT_NEAR(lightSeenAt(stage, {0, 0, 0}), kUmbra, 0.01);
    EXPECT_EQ(lightSeenAt(stage, {3, 0, 3}), 1);
}

TEST(DropShadow, BelongsToEachOfAHundredActorsThatAsksAndTheyShareADrawCall) {
    Scene scene = bakedSlab();
    scene.exposure = 1;
    addGhost(scene, {});
    scene.prefabs = {{.parts = {{.mesh = 1, .material = 1}}}};
    scene.instances.pop_back();
    scene.camera = {.position = {0, 50, 0}, .lookAt = {0, 0, 0}};
    Stage stage(scene);
    const auto placeOf = [](int i) { return glm::vec3(i % 10 * 3 - 15, 0, i / 10 * 3 - 15); };
    std::vector<ActorId> actors(100);
    for (int i = 0; i < 100; ++i) {
        actors[i] = stage.world.spawn({.worldFromPrefab = placement(placeOf(i)), .dropShadow = i != 7});
    }
    stage.world.remove(actors[8]);
    EXPECT_LT(stage.renderer.drawOffscreen(stage.view).drawCalls, 5);
    for (int i = 0; i < 100; ++i) EXPECT_NEAR(lightSeenAt(stage, placeOf(i)), i == 7 || i == 8 ? 1 : kUmbra, 0.01) << i;
}

TEST(DropShadow, FadesIntoFog) {
    Scene scene = bakedSlab();
    addGhost(scene, {0, 0, 0});
    scene.fog = {.color = glm::vec3(2), .density = std::log(2.0f) / 10};
    scene.camera = {.position = {0, 10, 0}, .lookAt = {0, 0, 0}, .fov = 1};
    EXPECT_NEAR(middleColor(scene).r, 1 + kUmbra / 2, 0.01);
}

TEST(DropShadow, InSunlightDarkensOnlyTheRestOfTheLight) {
    Scene scene = bakedSlab();
    addGhost(scene, {0, 0, 0});
    editLight(scene).probeGrid = evenGrid(glm::vec3(0.5f));
    scene.lights = {sunFrom({0, 1, 0}, 0.5f)};
    Stage stage(scene);
    EXPECT_NEAR(lightSeenAt(stage, {0, 0, 0}), (1 + kUmbra) / 2, 0.02f);
}

}  // namespace
}  // namespace sconce::test
