#include <cstring>

#include "baked_scenes.hpp"
#include "support/baked_light.hpp"

namespace sconce::test {
namespace {

RUN_ON_BOTH_APIS(Moving);

Scene modelOf(const glm::u8vec3& color) {
    Scene model;
    addObject(model, floorMesh(0.2f), {.shading = Shading::Unlit});
    model.materials[0].map(MapSlot::Color) = addMap(model, {color, 255});
    return model;
}

TEST_P(Moving, ActorsAppearVanishAndGiveUpTheirPlaces) {
    Stage stage(floorScene(), shot());
    EXPECT_EQ(meanOf(stage.draw()), glm::vec3(0));
    stage.world.addPrefab("red", modelOf({255, 0, 0}));
    const ActorId red = stage.world.spawn("red", placedAt({0, 0.1f, 0}));
    EXPECT_EQ(floorAt(stage.draw(), 0, 0), glm::vec3(1, 0, 0));
    stage.world.remove(red);
    EXPECT_EQ(meanOf(stage.draw()), glm::vec3(0));

    stage.world.addPrefab("green", modelOf({0, 255, 0}));
    const ActorId green = stage.world.spawn("green", placedAt({0.5f, 0.1f, 0}));
    EXPECT_EQ(floorAt(stage.draw(), 0.55f, 0), glm::vec3(0, 1, 0));
    EXPECT_EQ(floorAt(stage.draw(), 0, 0), glm::vec3(0));
    stage.world.setVisible(green, false);
    EXPECT_EQ(meanOf(stage.draw()), glm::vec3(0));
}

TEST_P(Moving, AJointCarriesPositionsNormalsAndTangents) {
    for (const int joints : {2, 256}) {
        Scene scene;
        Material material;
        material.map(MapSlot::Normal) = addMap(scene, normalTexel({0.6f, 0, 0.8f}));
        scene.actors = {{.prefab = addHingedStrip(scene, joints, material), .animation = "turn"}};
        scene.camera = {.position = {-1, 0, 0}, .lookAt = {0, 0, 0}};
        Stage stage(scene, shot(Show::Normal));
        stage.world.advance(1.5);
        EXPECT_TRUE(near(glm::vec3(middleOf(stage.draw())), {-0.8f, 0.6f, 0}, 0.01f));
        stage.view.show = Show::Depth;
        EXPECT_NEAR(middleOf(stage.draw()).r, 1.9f, 1e-3f);
    }
}

TEST(Skin, CastsTheShadowOfItsPose) {
    Scene scene = floorScene();
    scene.lights = {sunFrom({0, 1, 0})};
    scene.actors = {{.prefab = addHingedStrip(scene, 2), .worldFromPrefab = placedAt({0, 2, 0}), .animation = "turn"}};
    Stage stage(scene);
    EXPECT_EQ(floorAt(stage.draw(), 0, 0).r, 0);
    EXPECT_NEAR(floorAt(stage.draw(), 0.65f, 0).r, 1, 0.01f);
    stage.world.advance(0.5);
    EXPECT_NEAR(floorAt(stage.draw(), -0.2f, 0).r, 1, 0.01f);
    EXPECT_EQ(floorAt(stage.draw(), 0.65f, 0).r, 0);
}

TEST(Dimmer, ScalesEveryLightThatIsNotBaked) {
    for (const LightMode mode : {LightMode::Baked, LightMode::Switchable, LightMode::Dynamic}) {
        for (Light light : {sunFrom({0, 1, 0}), Light{.intensity = 4 * kPi, .position = {0, 2, 0}}}) {
            light.mode = mode;
            light.level = 0.25f;
            Scene scene = floorScene();
            scene.lights = {light};
            EXPECT_TRUE(within(middleColor(scene), glm::vec3(mode == LightMode::Baked ? 1 : 0.25f)));
        }
    }
}

// A loader is a plain function, so its count has nowhere else to go.
int& programsLinked() {
    static int count = 0;
    return count;
}

void countLink(unsigned program) {
    ++programsLinked();
    reinterpret_cast<decltype(&countLink)>(HeadlessContext::loader()("glLinkProgram"))(program);
}

void* linkCountingLoader(const char* name) {
    return std::strcmp(name, "glLinkProgram") == 0 ? reinterpret_cast<void*>(countLink)
                                                   : HeadlessContext::loader()(name);
}

TEST(Flash, MakesProgramsOnlyTheFirstTime) {
    const HeadlessContext context;
    World world(bakedFloor({.light = halfTexels(1, {glm::vec3(1)})}));
    Renderer renderer(linkCountingLoader, world);
    const auto middle = [&] { return middleOf(renderer.captureLinear({world.scene().camera, {33, 33}})).r; };
    int afterFirst = 0;
    for (int flash = 0; flash < 3; ++flash) {
        const LightId light = world.addLight({.intensity = kPi, .position = {0, 1, 0}});
        EXPECT_NEAR(middle(), 2, 0.01f);
        world.removeLight(light);
        EXPECT_NEAR(middle(), 1, 0.01f);
        if (flash == 0) afterFirst = programsLinked();
    }
    EXPECT_EQ(programsLinked(), afterFirst);
}

constexpr float kShade = 0.2f;

// A roof keeps the sun from the left half of the floor, whose lightmap blurs the edge. Instance 2 is a moving strip
// that lies across both halves.
Scene sunlitBakedFloor() {
    std::vector<glm::vec3> row(16, glm::vec3(kShade));
    std::fill(row.begin() + 8, row.end(), glm::vec3(kShade + 3));
    std::vector<glm::vec3> texels;
    for (int y = 0; y < 16; ++y) texels.insert(texels.end(), row.begin(), row.end());
    Scene scene = bakedFloor({.light = halfTexels(16, texels)});
    Mesh roof = makeQuad({-2, 3, 2}, {2, 0, 0}, {0, 0, -4});
    roof.lightmapUvs = roof.uvs[0];
    addObject(scene, roof).lightmap = 0;
    addMover(scene, makeQuad({-2, 2, 0.3f}, {4, 0, 0}, {0, 0, -0.6f}));
    scene.lights = {sunFrom({0, 1, 0}, 3)};
    editLight(scene).probeGrid = evenGrid(glm::vec3(kShade));
    return scene;
}

TEST_P(Moving, ShadowsTakeFromALightmapOnlyTheSunThatItHas) {
    Shot wide = shot();
    wide.size = {129, 129};
    Stage stage(sunlitBakedFloor(), wide);
    const HdrImage picture = stage.draw();
    for (int x = 0; x < picture.width; ++x) EXPECT_NEAR(picture.at(x, 64).r, kShade, 0.01f) << x;
    EXPECT_NEAR(floorAt(picture, 0.5f, 0.6f).r, kShade + 3, 0.01f);

    stage.world.setTransform(2, placedAt({0, 0, 0.6f}));
    EXPECT_NEAR(floorAt(stage.draw(), 0.5f, 0).r, kShade + 3, 0.01f);
    EXPECT_NEAR(floorAt(stage.draw(), 0.5f, 0.6f).r, kShade, 0.01f);
}

TEST_P(Moving, ShadowsBehindGlassTakeOnlyTheSunThatItPasses) {
    const Material pane{.color = {0.9f, 0.4f, 0.1f}, .transmission = 1};
    const glm::vec3 shade(0.5f), lit = shade + 3 * 0.96f * pane.color;
    Scene scene = bakedFloor({.light = halfTexels(16, std::vector(256, lit))});
    Mesh roof = makeQuad({-3, 3, 3}, {6, 0, 0}, {0, 0, -6});
    roof.lightmapUvs = roof.uvs[0];
    addObject(scene, roof, pane).lightmap = 0;
    addMover(scene, makeQuad({-2, 2, 0.3f}, {4, 0, 0}, {0, 0, -0.6f}));
    scene.lights = {sunFrom({0, 1, 0}, 3)};
    editLight(scene).probeGrid = evenGrid(shade);
    const HdrImage picture = draw(scene, shot(Show::Lighting));
    EXPECT_TRUE(within(floorAt(picture, 0, 0), shade, 0.03f));
    EXPECT_TRUE(within(floorAt(picture, 0, 0.6f), lit));
}

TEST(MovingShadow, CostsTheLevelNothing) {
    Scene scene = sunlitBakedFloor();
    scene.exposure = 1;
    {
        Stage stage(scene);
        stage.draw();
        const std::size_t atRest = stage.renderer.drawOffscreen(stage.view).drawCalls;
        stage.world.setTransform(2, placedAt({0, 0, 0.01f}));
        const std::size_t whileMoving = stage.renderer.drawOffscreen(stage.view).drawCalls;
        EXPECT_EQ(atRest, 2) << "the floor, and the strip's drop shadow";
        EXPECT_EQ(whileMoving, 3) << "those, and the strip in its own map";
    }
    scene.instances.pop_back();
    Stage still(scene);
    EXPECT_EQ(still.renderer.drawOffscreen(still.view).drawCalls, 1);
}

}  // namespace
}  // namespace sconce::test
