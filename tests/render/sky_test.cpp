#include "scene/sky.hpp"

#include "scenes.hpp"

namespace sconce::test {
namespace {

RUN_ON_BOTH_APIS(Skies);

Sky skyOf(const std::function<glm::vec3(const glm::vec3&)>& radiance) {
    Sky sky{.type = SkyType::Image, .image = HdrImage(256, 128)};
    for (int i = 0; i < 256 * 128; ++i) {
        sky.image.pixels[i] = {
            radiance(directionFromEquirect((glm::vec2(i % 256, i / 256) + 0.5f) / glm::vec2(256, 128))), 1};
    }
    return sky;
}

// A wall through the origin, seen head on.
void faceWall(Scene& scene, const glm::vec3& normal) {
    const glm::mat3 frame = frameAround(normal);
    scene.meshes[0] = makeQuad(-frame[0] - frame[1], 2.0f * frame[0], 2.0f * frame[1]);
    scene.camera.position = normal;
}

const std::array<glm::vec3, 4> kDirections{glm::vec3(2, 3, 6) / 7.0f, glm::vec3(-6, 2, 3) / 7.0f,
                                           glm::vec3(3, -6, -2) / 7.0f, glm::vec3(6, 3, -2) / 7.0f};

TEST_P(Skies, AColorLightsSurfacesAndShowsBehindThemWithNoAlpha) {
    Scene scene = floorScene({.color = glm::vec3(0.5f)});
    scene.camera.position.y = 3;
    scene.sky = {.color = {1, 2, 3}, .intensity = 2};
    const HdrImage picture = draw(scene, shot());
    EXPECT_TRUE(near(middleOf(picture), {1, 2, 3, 1}));
    EXPECT_TRUE(near(picture.at(0, 0), {2, 4, 6, 0}));
    EXPECT_EQ(draw(scene, shot(Show::Lighting)).at(0, 0), glm::vec4(0));
}

// A sky of radiance 1 + d gives a normal n the light 1 + 2n / 3.
TEST_P(Skies, AnImageLightsMirrorsAndShowsOnEveryAxis) {
    Scene scene = floorScene({.shading = Shading::Pbr, .metallic = 1, .roughness = 0});
    scene.sky = skyOf([](const glm::vec3& direction) { return 1.0f + direction; });
    for (const glm::vec3& normal : kDirections) {
        faceWall(scene, normal);
        Stage stage(scene, shot());
        EXPECT_TRUE(near(glm::vec3(middleOf(stage.draw())), 1.0f + normal, 0.02f));
        stage.view.show = Show::Lighting;
        EXPECT_TRUE(within(middleOf(stage.draw()), 1.0f + normal * (2.0f / 3), 0.02f));
        stage.view = {.camera = {normal, 2.0f * normal}, .size = stage.view.size};
        EXPECT_TRUE(near(glm::vec3(middleOf(stage.draw())), 1.0f + normal, 0.01f));
    }
}

TEST(Sky, TurnsAndScalesAsTheBakerSeesIt) {
    Scene scene = floorScene({.shading = Shading::Pbr, .metallic = 1, .roughness = 0});
    scene.sky = skyOf([](const glm::vec3& direction) { return 2.0f + direction; });
    scene.sky.rotation = 70;
    scene.sky.intensity = 1e5f;
    const glm::vec3 expected = skyRadiance(scene.sky, kDirections[0]);
    faceWall(scene, kDirections[0]);
    EXPECT_TRUE(within(middleColor(scene), expected));
    scene.camera.lookAt = 2.0f * kDirections[0];
    EXPECT_TRUE(within(middleColor(scene), expected));
}

TEST(Sky, ASmallSunInAnImageKeepsItsEnergy) {
    Scene scene = floorScene();
    scene.sky = {.type = SkyType::Image, .image = HdrImage(1024, 512)};
    scene.sky.image.at(300, 100) = glm::vec4(2e5f);
    const float polar = 100.5f / 512 * kPi;
    const float solidAngle = square(kPi / 512) * std::sin(polar);
    EXPECT_TRUE(within(middleColor(scene), glm::vec3(2e5f * solidAngle * std::cos(polar) / kPi), 0.05f));
}

TEST(Sky, WhiteMaterialsVanishUnderEvenLight) {
    for (const float metallic : {0.0f, 1.0f}) {
        for (const float roughness : {0.0f, 0.5f, 1.0f}) {
            Scene scene = floorScene({.shading = Shading::Pbr, .metallic = metallic, .roughness = roughness});
            scene.sky.color = glm::vec3(1);
            EXPECT_TRUE(within(meanOf(draw(scene)), glm::vec3(1), 0.02f));
        }
    }
}

TEST(Sky, AGradientShowsItsColorsAndTheSun) {
    Scene scene;
    scene.sky.type = SkyType::Gradient;
    scene.lights = {sunFrom(kDirections[1])};
    scene.camera = {.position = glm::vec3(0), .lookAt = kDirections[0], .fov = 5};
    EXPECT_TRUE(within(middleColor(scene), skyRadiance(scene.sky, kDirections[0])));
    scene.camera.lookAt = kDirections[1];
    EXPECT_GT(middleColor(scene).r, 1000);
}

TEST(Sky, ASunsDiscDimsWithItsSwitch) {
    Scene scene;
    scene.sky.type = SkyType::Gradient;
    scene.lights = {sunFrom(kDirections[1])};
    scene.lights[0].name = "sun";
    scene.lights[0].mode = LightMode::Switchable;
    scene.camera = {.position = glm::vec3(0), .lookAt = kDirections[1], .fov = 5};
    const glm::vec3 sky = skyRadiance(scene.sky, kDirections[1]);
    Stage stage(scene);
    const glm::vec3 disc = glm::vec3(middleOf(stage.draw())) - sky;
    for (const float level : {0.25f, 0.0f}) {
        stage.world.set("sun", level);
        EXPECT_TRUE(within(middleOf(stage.draw()), sky + level * disc));
    }
}

}  // namespace
}  // namespace sconce::test
