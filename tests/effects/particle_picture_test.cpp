#include <glm/ext/matrix_transform.hpp>

#include "render/baked_scenes.hpp"
#include "sconce/particles.hpp"
#include "support/baked_light.hpp"

namespace sconce::test {
namespace {

RUN_ON_BOTH_APIS(ParticlePictures);

// One square that stays where it is, in the scene's first material.
ParticleEmitter stillSquare(const glm::vec3& position, const glm::vec4& color) {
    return {.burst = 1,
            .position = position,
            .speed = {0, 0},
            .life = {10, 10},
            .sizes = {1},
            .colors = {color},
            .material = 0,
            .softness = 0};
}

// At z = 0 the picture is 4 m wide.
Scene emptyAir(std::vector<ParticleEmitter> emitters) {
    Scene scene;
    scene.materials.resize(1);
    scene.emitters = std::move(emitters);
    scene.camera = {.position = {0, 0, 2}, .lookAt = {0, 0, 0}, .fov = 90};
    return scene;
}

Mesh wallAt(float z) {
    return makeQuad({-3, -3, z}, {6, 0, 0}, {0, 6, 0});
}

TEST_P(ParticlePictures, TwoEmittersAndAPaneBlendBackToFrontFromBothSides) {
    Scene scene = emptyAir({stillSquare({0, 0, 0.5f}, {1, 0, 0, 0.5f}), stillSquare({0, 0, -0.5f}, {0, 0, 1, 0.5f})});
    addObject(scene, wallAt(0),
              {.shading = Shading::Unlit,
               .color = {0, 1, 0},
               .alphaMode = AlphaMode::Blend,
               .opacity = 0.5f,
               .doubleSided = true});
    Stage stage(scene, shot());
    EXPECT_TRUE(near(middleOf(stage.draw()), {0.5f, 0.25f, 0.125f, 0.875f}, 1e-3f));
    stage.view.camera.position.z = -2;
    EXPECT_TRUE(near(middleOf(stage.draw()), {0.125f, 0.25f, 0.5f, 0.875f}, 1e-3f));
}

TEST_P(ParticlePictures, AreSortedAcrossMaterialsAndBlends) {
    Scene scene = emptyAir({stillSquare({0, 0, 0.001f}, {1, 0, 0, 0.5f}), stillSquare({0, 0, -1}, {0, 0, 1, 0.5f}),
                            stillSquare({0, 0, 0}, {0, 4, 0, 0.5f})});
    scene.materials.emplace_back().map(MapSlot::Color) = addMap(scene, BytePixel(255));
    scene.emitters[2].material = 1;
    scene.emitters[2].blend = ParticleBlend::Additive;
    EXPECT_TRUE(near(middleOf(draw(scene, shot())), {0.5f, 1, 0.25f, 0.75f}, 1e-3f));
}

TEST_P(ParticlePictures, ShowTheirTextureUprightTimesTheirColourAndTurn) {
    Scene scene = emptyAir({stillSquare({0, 0, 0}, {0.5f, 1, 1, 1})});
    scene.emitters[0].sizes = {2};
    scene.emitters[0].spin = {90, 90};
    Material& material = scene.materials[0];
    material.color = {1, 0.25f, 1};
    material.map(MapSlot::Color) =
        addMap(scene, paint(8, 8, [](int x, int y) { return BytePixel(255, 255, 0, x < 4 && y < 4 ? 255 : 0); }));
    material.map(MapSlot::Opacity) = addMap(scene, BytePixel(51));
    Stage stage(scene, shot());
    EXPECT_TRUE(near(stage.draw().at(12, 12), glm::vec4(0.5f, 0.25f, 0, 1) / 5.0f, 1e-3f));
    EXPECT_EQ(stage.draw().at(12, 20).a, 0);
    stage.world.advance(1);
    EXPECT_NEAR(stage.draw().at(12, 20).a, 0.2f, 1e-3);
}

TEST_P(ParticlePictures, FollowTheirKeysOverLifeAndThenVanish) {
    Scene scene = emptyAir({stillSquare({0, 0, 0}, {})});
    scene.emitters[0].colors = {{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}};
    scene.emitters[0].sizes = {0, 8.0f / 3};
    Stage stage(scene, {.size = {64, 64}, .api = GetParam()});
    stage.world.advance(7.5);
    EXPECT_TRUE(near(meanOf(stage.draw()), glm::vec3(0, 0.5f, 0.5f) / 4.0f, 1e-3f));
    stage.world.advance(2.5);
    EXPECT_EQ(meanOf(stage.draw()), glm::vec3(0));
}

TEST_P(ParticlePictures, FadeWhereTheyMeetASurfaceWithOrWithoutMsaa) {
    for (const int samples : {1, 4}) {
        for (const float gap : {-0.1f, 0.1f, 0.3f, 1.0f}) {
            Scene scene = emptyAir({stillSquare({0, 0, 0}, glm::vec4(1))});
            scene.emitters[0].softness = 0.4f;
            addObject(scene, wallAt(-gap), {.color = glm::vec3(0)});
            const glm::vec3 color = middleColor(scene, {.api = GetParam(), .options = {.msaa = samples}});
            EXPECT_NEAR(color.r, std::clamp(gap / 0.4f, 0.0f, 1.0f), 0.005) << gap << " m, " << samples << " samples";
        }
    }
}

TEST_P(ParticlePictures, ShowAgainstTheSkyAtAnyDistance) {
    for (const float distance : {0.6f, 5000.0f}) {
        Scene scene = emptyAir({stillSquare({0, 0, 2 - distance}, glm::vec4(1))});
        scene.emitters[0].sizes = {distance};
        scene.emitters[0].softness = 1;
        EXPECT_TRUE(within(middleColor(scene, shot()), glm::vec3(1))) << distance;
    }
}

TEST_P(ParticlePictures, FogVeilsThoseThatCoverAndDimsThoseThatAdd) {
    Scene scene = emptyAir({stillSquare({0, 0, 0}, {1, 0, 0, 1})});
    scene.fog = {.color = {0, 1, 0}, .density = std::log(2.0f) / 2};
    EXPECT_TRUE(within(middleColor(scene, shot()), {0.5f, 0.5f, 0}));
    scene.emitters[0].blend = ParticleBlend::Additive;
    EXPECT_TRUE(within(middleColor(scene, shot()), {0.5f, 0, 0}));
}

TEST(LitParticles, TakeTheSkyAndTheLampsAndLoseTheSunUnderARoof) {
    Scene scene = emptyAir({stillSquare({0, 0, 0}, glm::vec4(1))});
    scene.emitters[0].lit = true;
    scene.ambient = {0.1f, 0, 0};
    scene.sky.color = {0.2f, 0, 0};
    scene.lights = {sunFrom({0, 1, 0}, 4), {.color = {0, 0, 1}, .intensity = 16 * kPi, .position = {2, 0, 0}}};
    EXPECT_TRUE(within(middleColor(scene), {1.3f, 1, 2}));
    addObject(scene, floorMesh(), {}, glm::translate(glm::mat4(1), {0, 5, 0}));
    scene.emitters[0].burst = 3000;  // Enough to share readings.
    scene.emitters[0].sizes = {0.2f};
    EXPECT_TRUE(within(middleColor(scene), {0.3f, 0, 1}));
}

TEST(LitParticles, TakeTheProbesInPlaceOfTheSkyAndTheBakedLamps) {
    Scene scene = emptyAir({stillSquare({0, 0, 0}, glm::vec4(1))});
    scene.emitters[0].lit = true;
    scene.sky.color = glm::vec3(9);
    scene.lights = {{.intensity = 99, .position = {2, 0, 0}}};
    editLight(scene).probeGrid = evenGrid({0.2f, 0.4f, 0.6f});
    EXPECT_TRUE(within(middleColor(scene), {0.2f, 0.4f, 0.6f}));
}

TEST(ParticleBatches, TakeFewDrawCallsHoweverTheyMingle) {
    Scene scene = emptyAir({});
    scene.exposure = 1;
    scene.materials.emplace_back().map(MapSlot::Color) = addMap(scene, BytePixel(255));
    for (std::uint32_t i = 0; i < 20; ++i) {
        scene.emitters.push_back({.seed = i, .burst = 200, .box = glm::vec3(1), .material = static_cast<int>(i % 2)});
    }
    const auto statistics = [&] {
        Stage stage(scene);
        return stage.renderer.drawOffscreen(stage.view);
    };
    EXPECT_EQ(statistics().triangles, 8000);
    EXPECT_LE(statistics().drawCalls, 513);
    for (ParticleEmitter& emitter : scene.emitters) emitter.blend = ParticleBlend::Additive;
    EXPECT_EQ(statistics().drawCalls, 2);
}

}  // namespace
}  // namespace sconce::test
