#include "baked_scenes.hpp"
#include "support/baked_light.hpp"

namespace sconce::test {
namespace {

RUN_ON_BOTH_APIS(Glass);

const glm::vec3 kAmber(0.9f, 0.5f, 0.1f);
const glm::vec3 kGlow(2, 3, 4);

float schlick(float cosine) {
    return 0.04f + 0.96f * std::pow(1 - cosine, 5.0f);
}

Material glass(const glm::vec3& color = kAmber, Shading shading = Shading::BlinnPhong) {
    return {.shading = shading, .color = color, .roughness = 0, .transmission = 1};
}

// A glowing floor, seen from 1 m above through a level pane halfway there.
Scene glazedGlow(const Material& pane) {
    Scene scene = floorScene({.shading = Shading::Unlit, .color = glm::vec3(0), .emission = kGlow});
    addObject(scene, floorMesh(), pane, placedAt({0, 0.5f, 0}));
    return scene;
}

TEST_P(Glass, PassesItsColorLessWhatItReflectsUnderEveryModelAndDetail) {
    for (const Shading shading : {Shading::Gouraud, Shading::Lambert, Shading::BlinnPhong, Shading::Pbr}) {
        for (const Detail detail : {Detail::High, Detail::Low}) {
            Shot view = shot();
            view.options.detail = detail;
            EXPECT_TRUE(within(middleColor(glazedGlow(glass(kAmber, shading)), view), kGlow * kAmber * 0.96f))
                << static_cast<int>(shading);
        }
    }
}

TEST_P(Glass, ReflectsMoreAtASlantAndFromEitherSide) {
    Scene scene = glazedGlow(glass());
    scene.meshes[0] = floorMesh(50);
    scene.sky.color = {10, 20, 5};
    scene.camera = {.position = {4 * 0.96f, 0.5f + 4 * 0.28f, 0}, .lookAt = {0, 0.5f, 0}, .fov = 5};
    const glm::vec3 expected = glm::mix(kGlow * kAmber, scene.sky.color, schlick(0.28f));
    EXPECT_TRUE(within(middleColor(scene, shot()), expected));
    flipFaces(scene.meshes[1]);
    scene.materials[1].shading = Shading::Pbr;
    EXPECT_TRUE(within(middleColor(scene, shot()), expected));
}

TEST(GlassPane, VanishesInEvenLightWhateverItsTransmission) {
    for (const Shading shading : {Shading::BlinnPhong, Shading::Pbr}) {
        Scene scene = floorScene(glass(glm::vec3(1), shading));
        scene.sky.color = glm::vec3(1);
        for (const float transmission : {0.3f, 1.0f}) {
            scene.materials[0].transmission = transmission;
            EXPECT_LT(meanDifference(draw(scene), HdrImage(33, 33, glm::vec4(1))), 0.002f);
        }
    }
}

TEST(GlassPane, TakesMapsVertexColorsMetalAndOpacity) {
    Scene scene = glazedGlow(glass(glm::vec3(1), Shading::Pbr));
    Material& pane = scene.materials[1];
    pane.map(MapSlot::Color) = addMap(scene, BytePixel(255, 0, 255, 255));
    pane.map(MapSlot::Transmission) = addMap(scene, BytePixel(204));
    scene.meshes[1].colors.assign(4, {1, 1, 0.5f, 1});
    pane.metallic = 0.25f;
    const glm::vec3 passed = glm::vec3(1, 0, 0.5f) * (0.8f * 0.75f * 0.96f);
    EXPECT_TRUE(near(middleColor(scene), kGlow * passed, 0.01f));
    pane.alphaMode = AlphaMode::Blend;
    pane.opacity = 0.4f;
    EXPECT_TRUE(within(middleColor(scene), kGlow * (0.6f + 0.4f * passed)));
    pane.alphaMode = AlphaMode::Mask;
    EXPECT_TRUE(within(middleColor(scene), kGlow));
}

TEST(GlassPane, KeepsItsWholeHighlightAndTheRestOfItsDiffuseLight) {
    Scene scene = floorScene({.color = kAmber, .specular = glm::vec3(2), .transmission = 0.75f});
    scene.lights = {sunFrom({0, 1, 0})};
    EXPECT_TRUE(within(middleColor(scene), 0.25f * kAmber + 2.0f));
}

TEST(GlassPane, CoversAsMuchAsItDimsAndIsSolidInTheViews) {
    Scene scene = floorScene(glass());
    scene.ambient = kGlow;
    EXPECT_NEAR(middleOf(draw(scene)).a, 1 - 0.96f * 0.5f, 0.002f);
    EXPECT_TRUE(near(middleOf(draw(scene, {.show = Show::Lighting})), {kGlow, 1}));
    EXPECT_TRUE(near(middleOf(draw(scene, {.show = Show::Albedo})), {kAmber, 1}));
}

TEST(GlassPane, AddsNoFogOfItsOwn) {
    Scene scene = glazedGlow(glass());
    scene.fog = {.color = glm::vec3(5), .density = 1};
    const float clear = std::exp(-0.5f);
    const glm::vec3 atPane = glm::mix(scene.fog.color, kGlow, clear) * kAmber * 0.96f;
    EXPECT_TRUE(within(middleColor(scene), glm::mix(scene.fog.color, atPane, clear)));
}

TEST_P(Glass, MirrorsItsRoomWhenBakedOrMoving) {
    const glm::vec3 room(8, 4, 6);
    for (const bool moves : {false, true}) {
        Scene scene = glazedGlow(glass());
        editLight(scene).lightmaps = {{.light = halfTexels(1, {room})}};
        editLight(scene).probeGrid = evenGrid(room);
        editLight(scene).cubemaps = {evenRoom({{-2, -1, -2}, {2, 3, 2}}, 2.0f * room)};
        scene.meshes[1].lightmapUvs = scene.meshes[1].uvs[0];
        scene.instances[1].lightmap = moves ? -1 : 0;
        scene.instances[1].kind = moves ? ObjectKind::Dynamic : ObjectKind::Static;
        EXPECT_TRUE(within(middleColor(scene, shot()), 0.96f * kGlow * kAmber + 0.04f * 2.0f * room)) << moves;
    }
}

TEST(GlassPane, WithAFaceForEachSideIsStillOneSheet) {
    Scene scene = glazedGlow(glass());
    Mesh back = floorMesh();
    flipFaces(back);
    append(scene.meshes[1], back);
    EXPECT_TRUE(within(middleColor(scene), kGlow * kAmber * 0.96f));
}

TEST(GlassPane, InAPlanarReflectionIsSeenAtTheMirroredAngle) {
    Scene scene = floorScene({.shading = Shading::Pbr, .metallic = 1, .roughness = 0});
    scene.instances[0].planarReflection = true;
    scene.camera = {.position = {0, 1, 1}, .lookAt = {0, 0, 0}, .fov = 10};
    addObject(scene, floorMesh(9), glass(), placedAt({0, 1.1f, 0}));  // The eye itself sees this at a glance.
    addObject(scene, floorMesh(9), {.shading = Shading::Unlit, .doubleSided = true}, placedAt({0, 3, 0}));
    EXPECT_TRUE(within(middleColor(scene), kAmber * (1 - schlick(std::sqrt(0.5f))), 0.02f));
}

TEST(GlassPane, LeavesTheExposureToWhatIsBehindIt) {
    Scene scene = floorScene({.color = glm::vec3(0.5f), .emission = glm::vec3(40)});
    scene.ambient = glm::vec3(0.01f);
    const auto shown = [&] {
        Stage stage(scene);
        return middleOf(stage.renderer.capture(stage.view)).g;
    };
    const int bare = shown();
    addObject(scene, floorMesh(), glass(glm::vec3(1)), placedAt({0, 0.5f, 0}));
    EXPECT_NEAR(shown(), bare * std::pow(0.96, 1 / 2.2), 2);
}

// The sun stands overhead, and a pane above the camera covers the floor's left half.
Scene floorUnder(const Material& pane) {
    Scene scene = floorScene();
    scene.lights = {sunFrom({0, 1, 0})};
    addObject(scene, makeQuad({-2, 2, 2}, {2, 0, 0}, {0, 0, -4}), pane);
    return scene;
}

TEST_P(Glass, TintsTheSunFromEitherSideButNotWhatLiesBeforeIt) {
    Scene scene = floorUnder(glass());
    addObject(scene, floorMesh(), glass({0, 0, 1}), placedAt({0, -1, 0}));
    for (int side = 0; side < 2; ++side) {
        const HdrImage picture = draw(scene, shot());
        EXPECT_TRUE(within(floorAt(picture, -0.5f, 0), 0.96f * kAmber, 0.02f));
        EXPECT_TRUE(within(floorAt(picture, 0.5f, 0), glm::vec3(1)));
        flipFaces(scene.meshes[1]);
    }
}

TEST(GlassPane, TintsTheSunOnWhatMovesInABakedRoomButNotOutside) {
    Scene scene = floorUnder(glass());
    editLight(scene).probeGrid = evenGrid(glm::vec3(0));
    scene.instances[0].kind = ObjectKind::Dynamic;
    EXPECT_TRUE(within(floorAt(draw(scene), -0.5f, 0), 0.96f * kAmber, 0.02f));
    scene.instances[1].worldFromObject = placedAt({0, -3, 0});
    EXPECT_TRUE(within(floorAt(draw(scene), -0.5f, 0), glm::vec3(1)));
}

TEST(BlendedSurface, ShadesTheSunByItsOpacity) {
    for (const float opacity : {0.3f, 0.6f, 1.0f}) {
        const Scene scene = floorUnder({.alphaMode = AlphaMode::Blend, .opacity = opacity});
        EXPECT_TRUE(within(floorAt(draw(scene), -0.5f, 0), glm::vec3(1 - opacity), 0.02f));
    }
}

TEST(GlassPane, LetsASpotLightThrough) {
    Scene scene = floorScene();
    scene.lights = {{.type = LightType::Spot, .intensity = 16 * kPi, .position = {0, 4, 0}, .direction = {0, -1, 0}}};
    addObject(scene, floorMesh(), glass(glm::vec3(1)), placedAt({0, 2, 0}));
    EXPECT_TRUE(within(middleColor(scene), glm::vec3(0.96f), 0.05f));
}

}  // namespace
}  // namespace sconce::test
