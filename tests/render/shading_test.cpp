#include <glm/trigonometric.hpp>

#include "scenes.hpp"

namespace sconce::test {
namespace {

RUN_ON_BOTH_APIS(Formula);

const glm::vec3 kAlbedo(0.8f, 0.4f, 0.1f);
const glm::vec3 kUp(0, 1, 0);
const glm::vec3 kToEye = glm::normalize(glm::vec3(0.1f, 0.7f, 0.7f));
const glm::vec3 kToSun = glm::normalize(glm::vec3(0.1f, 0.8f, -0.5f));
const glm::vec3 kHalfway = glm::normalize(kToEye + kToSun);
constexpr float kSunLight = 2;

// The formulas hold at the middle pixel's centre. It lies on the floor's diagonal, so MSAA would shade either side of
// it.
Shot atCenter(Shot shot = {}) {
    shot.options = kOneSample;
    return shot;
}

Scene sunlitFloor(const Material& material) {
    Scene scene = floorScene(material);
    scene.camera.position = kToEye;
    scene.lights = {sunFrom(kToSun, kSunLight)};
    return scene;
}

// The BRDF as appendix B of the glTF 2.0 specification spells it.
glm::vec3 gltfBrdf(float metallic, float roughness) {
    const float a2 = std::pow(roughness, 4.0f);
    const float nl = kToSun.y, nv = kToEye.y, nh = kHalfway.y;
    const float d = a2 / (kPi * square(nh * nh * (a2 - 1) + 1));
    const float v = 0.5f / (nv * std::sqrt(a2 + (1 - a2) * nl * nl) + nl * std::sqrt(a2 + (1 - a2) * nv * nv));
    const float grazing = std::pow(1 - glm::dot(kToEye, kHalfway), 5.0f);
    const glm::vec3 metal = (kAlbedo + (1.0f - kAlbedo) * grazing) * d * v;
    const glm::vec3 dielectric = glm::mix(kAlbedo / kPi, glm::vec3(d * v), 0.04f + 0.96f * grazing);
    return glm::mix(dielectric, metal, metallic);
}

TEST_P(Formula, LambertAndGouraud) {
    for (const Shading shading : {Shading::Lambert, Shading::Gouraud}) {
        Scene scene = sunlitFloor({.shading = shading, .color = kAlbedo, .specular = glm::vec3(1)});
        scene.ambient = {0.1f, 0.2f, 0.3f};
        EXPECT_TRUE(within(middleColor(scene, shot()), kAlbedo * (scene.ambient + kSunLight * kToSun.y)));
    }
}

TEST_P(Formula, PhongAndBlinnPhong) {
    const glm::vec3 specular(0.2f, 0.5f, 1);
    const auto check = [&](Shading shading, float cosine) {
        const Material material{
            .shading = shading, .color = kAlbedo, .specular = specular, .shininess = 20, .gloss = 0.7f};
        const glm::vec3 expected = kSunLight * (kAlbedo * kToSun.y + specular * 0.7f * std::pow(cosine, 20.0f));
        EXPECT_TRUE(within(middleColor(sunlitFloor(material), atCenter(shot())), expected));
    };
    check(Shading::Phong, glm::dot(glm::reflect(-kToSun, kUp), kToEye));
    check(Shading::BlinnPhong, kHalfway.y);
}

TEST_P(Formula, MetallicRoughness) {
    for (const float metallic : {0.0f, 0.5f, 1.0f}) {
        for (const float roughness : {0.15f, 0.5f, 1.0f}) {
            const Material material{
                .shading = Shading::Pbr, .color = kAlbedo, .metallic = metallic, .roughness = roughness};
            EXPECT_TRUE(within(middleColor(sunlitFloor(material), atCenter(shot())),
                               gltfBrdf(metallic, roughness) * kSunLight * kPi * kToSun.y))
                << "metallic " << metallic << ", roughness " << roughness;
        }
    }
}

TEST_P(Formula, UnlitIgnoresLightAndEmissionAddsToIt) {
    EXPECT_TRUE(within(middleColor(sunlitFloor({.shading = Shading::Unlit, .color = kAlbedo}), shot()), kAlbedo));
    EXPECT_TRUE(within(middleColor(sunlitFloor({.color = kAlbedo, .emission = {1, 20, 300}}), shot()),
                       kAlbedo * kSunLight * kToSun.y + glm::vec3(1, 20, 300)));
}

TEST_P(Formula, PointLightFallsOffWithDistanceAndRange) {
    Scene scene = floorScene();
    scene.lights = {{.color = kAlbedo, .intensity = 50, .position = {3, 4, 0}}};
    const glm::vec3 expected = kAlbedo * 50.0f / 25.0f * 0.8f / kPi;
    EXPECT_TRUE(within(middleColor(scene, atCenter(shot())), expected));
    scene.lights[0].range = 6;
    EXPECT_TRUE(within(middleColor(scene, atCenter(shot())), expected * (1 - std::pow(5.0f / 6, 4.0f))));
}

TEST_P(Formula, SpotFadesBetweenItsCones) {
    Scene scene = floorScene();
    scene.lights = {
        {.type = LightType::Spot, .intensity = 25 * kPi, .position = {3, 4, 0}, .innerCone = 20, .outerCone = 50}};
    const float outer = std::cos(glm::radians(50.0f));
    const float ramp = (0.8f - outer) / (std::cos(glm::radians(20.0f)) - outer);
    EXPECT_TRUE(within(middleColor(scene, atCenter(shot())), glm::vec3(0.8f * ramp * ramp)));
    scene.lights[0].outerCone = 30;
    EXPECT_EQ(middleColor(scene, atCenter(shot())), glm::vec3(0));
}

TEST_P(Formula, FogMixesByDistance) {
    Scene scene = floorScene({.shading = Shading::Unlit, .color = kAlbedo});
    scene.camera.position = {0, 4, 3};
    scene.fog = {.color = {0, 1, 2}, .density = 0.2f};
    EXPECT_TRUE(within(middleColor(scene, shot()), glm::mix(scene.fog.color, kAlbedo, std::exp(-1.0f))));
}

TEST(Shading, GouraudLightsTheVerticesAlone) {
    Scene scene = floorScene({.shading = Shading::Gouraud});
    scene.lights = {{.intensity = kPi, .position = {0, 1, 0}}};
    EXPECT_TRUE(within(middleColor(scene), glm::vec3(1 / (3 * std::sqrt(3.0f)))));
}

TEST(Shading, NoHighlightWhereTheLightIsBehind) {
    Scene scene = floorScene({.specular = glm::vec3(1), .shininess = 1});
    scene.lights = {{.position = {1, -0.1f, 0}}};
    EXPECT_EQ(middleColor(scene), glm::vec3(0));
}

TEST(Shading, LowDetailIsColorTimesLight) {
    Scene scene = sunlitFloor({.shading = Shading::Pbr, .color = kAlbedo, .metallic = 1, .roughness = 0.3f});
    scene.materials[0].map(MapSlot::Normal) = addMap(scene, normalTexel({1, 0, 1}));
    EXPECT_TRUE(within(middleColor(scene, {.options = {.detail = Detail::Low}}), kAlbedo * kSunLight * kToSun.y));
}

TEST(Shading, ReflectivityMixesInTheSkyAtGrazingAngles) {
    Scene scene = floorScene({.color = glm::vec3(0), .reflectivity = 0.3f});
    scene.camera.position = {0, 0.28f, 0.96f};
    scene.sky.color = kAlbedo;
    EXPECT_TRUE(within(middleColor(scene, atCenter()), kAlbedo * 0.3f * std::pow(1 - 0.28f, 5.0f)));
}

TEST(Shading, TheBackOfADoubleSidedFaceHasItsOwnNormal) {
    for (const Shading shading : {Shading::Lambert, Shading::Gouraud}) {
        Scene scene = floorScene({.shading = shading, .doubleSided = true});
        scene.camera.position = -kUp;
        scene.lights = {sunFrom(-kUp, 3)};
        EXPECT_TRUE(within(middleColor(scene), glm::vec3(3)));
        scene.materials[0].doubleSided = false;
        EXPECT_EQ(middleOf(draw(scene)).a, 0);
    }
}

// Lamps on a ring, each of which gives the floor's middle the same light.
glm::vec3 underLamps(int count) {
    Scene scene = floorScene();
    for (int i = 0; i < count; ++i) {
        scene.lights.push_back({.intensity = 25 * kPi / 0.8f, .position = {3 * std::cos(i), 4, 3 * std::sin(i)}});
    }
    return middleColor(scene);
}

TEST(Shading, ThirtyTwoLampsAreExactAndMoreStillAddLight) {
    EXPECT_TRUE(within(underLamps(32), glm::vec3(32)));
    const float many = underLamps(100).r;
    EXPECT_GT(many, 50);
    EXPECT_LT(many, 100);
}

TEST(Shading, EachObjectTakesTheLampsThatReachIt) {
    Scene scene = floorScene();
    for (int i = 200; i >= 0; --i) scene.lights.push_back({.intensity = kPi, .position = {20 * i, 1, 0}, .range = 10});
    EXPECT_TRUE(within(middleColor(scene), glm::vec3(1)));
}

TEST(Shading, EmittersStandInAsLampsOnlyWhereThereIsNoOtherLight) {
    Scene scene = floorScene();
    addObject(scene, makeQuad({-0.25f, 4, -0.25f}, {0.5f, 0, 0}, {0, 0, 0.5f}), {.emission = kAlbedo});
    EXPECT_TRUE(within(middleColor(scene), kAlbedo * (1.5f * 0.25f / 16 / kPi)));
    scene.ambient = glm::vec3(0.01f);
    EXPECT_TRUE(within(middleColor(scene), scene.ambient));
}

TEST(Shading, ASecondSunAddsItsLight) {
    Scene scene = floorScene();
    scene.lights = {sunFrom({3, 4, 0}, 1), sunFrom(kUp, 2)};
    EXPECT_TRUE(within(middleColor(scene), glm::vec3(2.8f)));
}

TEST(Shading, FollowsChangesToTheWorld) {
    Scene scene = floorScene({.color = kAlbedo});
    scene.lights = {sunFrom(kUp)};
    Stage stage(scene);
    EXPECT_TRUE(within(middleOf(stage.draw()), kAlbedo));
    stage.world.setLight(0, {.intensity = 2 * kPi, .position = kUp});
    EXPECT_TRUE(within(middleOf(stage.draw()), 2.0f * kAlbedo));
    stage.world.setMaterial(0, {.shading = Shading::Unlit});
    EXPECT_TRUE(within(middleOf(stage.draw()), glm::vec3(1)));
}

}  // namespace
}  // namespace sconce::test
