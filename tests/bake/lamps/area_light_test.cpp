#include "support/area_light.hpp"

#include "../baked.hpp"
#include "bake/trace/area_lamp.hpp"
#include "bake/trace/sampling.hpp"

namespace sconce::test {
namespace {

Light panelAt(float height, const glm::vec2& size) {
    return {.type = LightType::Area, .position = {0, height, 0}, .size = size};
}

Scene floorUnder(const Light& light) {
    Scene scene;
    addObject(scene, makeFloor({-2, -2}, {2, 2}), matte(0));
    scene.lights = {light};
    return scene;
}

TEST(AreaLight, GivesTheFormFactorOfItsRectangleAtAnySize) {
    for (const glm::vec2 size : {glm::vec2(1.2f, 0.6f), glm::vec2(1e-4f), glm::vec2(3, 1e-3f), glm::vec2(1e5f)}) {
        const BakedLevel level = bake(floorUnder(panelAt(1, size)), quickly(96));
        for (const glm::vec2 at : {glm::vec2(0), glm::vec2(1.5f, 0), glm::vec2(0, 1.5f)}) {
            const glm::dvec2 half = glm::dvec2(size) / 2.0;
            EXPECT_WITHIN(LightMeter(level).at({at.x, 0, at.y}),
                          lightUnderRectangle(-half - glm::dvec2(at), half - glm::dvec2(at), 1), 0.01f)
                << size.x << " " << at.x << " " << at.y;
        }
    }
}

TEST(AreaLight, GivesTheFormFactorOfItsDisc) {
    Light disc = panelAt(0.5f, {1.6f, 1.6f});
    disc.round = true;
    const BakedLevel level = bake(floorUnder(disc), quickly(96));
    for (const float x : {0.0f, 0.8f, 1.7f})
        EXPECT_WITHIN(LightMeter(level).at({x, 0, 0}), lightUnderDisc(0.8f, 0.5f, x), 0.01f) << x;
}

TEST(AreaLight, GivesItsRadianceToWhatItAllButTouches) {
    Light strip = panelAt(1e-3f, {3, 1});
    strip.tangent = {0, 0, 1};
    const BakedLevel level = bake(floorUnder(strip), quickly(64));
    EXPECT_NEAR(LightMeter(level).at({0, 0, 1.2f}), 1, 0.005f);
    EXPECT_NEAR(LightMeter(level).at({1.2f, 0, 0}), 0, 0.001f);
}

TEST(AreaLight, LightsOnlyWhatIsBeforeItAndWithOnlyItsPartAboveTheFloor) {
    const Light sunk{.type = LightType::Area, .direction = {1, 0, 0}, .size = {1, 3}};
    const BakedLevel level = bake(floorUnder(sunk), quickly(128));
    for (const float x : {0.1f, 0.5f, 1.8f})
        EXPECT_WITHIN(LightMeter(level).at({x, 0, 0}), lightBeforeRectangle(1, 1.5f, x), 0.01f) << x;
    EXPECT_EQ(LightMeter(level).at({-0.2f, 0, 0}), 0);
}

TEST(AreaLight, FlushWithACeilingLosesNothingAndBouncesItsPower) {
    Scene scene;
    addObject(scene, insideOut(makeBox({-1, 0, -1}, {1, 2, 1})), matte(0));
    scene.camera.position = {0, 9, 9};
    scene.lights = {panelAt(2, {2, 2})};
    const BakedLevel black = bake(scene, quickly(128));
    EXPECT_WITHIN(LightMeter(black).at({0, 0, 0}), lightUnderRectangle({-1, -1}, {1, 1}, 2), 0.01f);
    EXPECT_WITHIN(LightMeter(black).at({-1, 1.9f, 0}, {1, 0, 0}), lightBeforeRectangle(2, 2, 0.1f), 0.01f);
    EXPECT_EQ(LightMeter(black).at({0, 2, 0}, -kUp), 0);
    EXPECT_TRUE(black.report.warnings.empty());

    // Half of all that arrives is reflected, so twice the lamp's power arrives in all.
    scene.materials[0] = matte(0.5f);
    const BakedLevel grey = bake(scene, quickly(128));
    const LightMeter meter(grey);
    float mean = 0;
    for (int i = 0; i < 6 * 64; ++i) {
        const int axis = i / 128;
        glm::vec3 inward(0), point(0);
        inward[axis] = i / 64 % 2 == 0 ? 1 : -1;
        point[(axis + 1) % 3] = (static_cast<float>(i % 8) - 3.5f) / 4;
        point[(axis + 2) % 3] = (static_cast<float>(i >> 3 & 7) - 3.5f) / 4;
        mean += meter.at(kUp + point - inward, inward) / (6 * 64);
    }
    EXPECT_WITHIN(mean, 2.0f / 6, 0.015f);
}

TEST(AreaLight, CastsThePenumbraOfAnEdgeWithLittleNoise) {
    Scene scene = floorUnder(panelAt(2, {2, 1}));
    addObject(scene, makeFloor({0, -2}, {2, 2}, 1), matte(0));
    BakeOptions options = quickly(128);
    options.samples = 28;
    const BakedLevel level = bake(scene, options);
    for (int i = -8; i <= 8; ++i) {
        const float x = 0.1f * static_cast<float>(i);  // From there, the edge hides all of the lamp beyond -x.
        EXPECT_NEAR(LightMeter(level).at({x, 0, 0}), lightUnderRectangle({-1 - x, -0.5f}, {-2 * x, 0.5f}, 2), 0.003f)
            << x;
    }
}

TEST(AreaLight, ShinesEvenlyThroughAWindowThatShowsLittleOfIt) {
    Scene scene = floorUnder(panelAt(2.5f, {8, 8}));
    for (const float side : {-1.0f, 1.0f}) {
        const glm::vec2 span(std::min(0.25f * side, 4 * side), std::max(0.25f * side, 4 * side));
        addObject(scene, makeFloor({span.x, -4}, {span.y, 4}, 2), matte(0));
        addObject(scene, makeFloor({-0.25f, span.x}, {0.25f, span.y}, 2), matte(0));
    }
    BakeOptions options = quickly(128);
    options.samples = 28;
    const BakedLevel level = bake(scene, options);
    for (int i = -5; i <= 5; ++i) {
        const float x = 0.2f * static_cast<float>(i);
        EXPECT_WITHIN(LightMeter(level).at({x, 0, 0}), lightUnderRectangle({-0.25f - x, -0.25f}, {0.25f - x, 0.25f}, 2),
                      0.06f)
            << x;
    }
}

TEST(AreaLight, WithinASolidIsWarnedOf) {
    Scene scene = floorUnder(panelAt(1, {0.2f, 0.2f}));
    addObject(scene, makeBox({-0.2f, 0.8f, -0.2f}, {0.2f, 1.2f, 0.2f}), matte(0));
    const std::vector<std::string> warnings = bake(scene, quickly(32)).report.warnings;
    ASSERT_EQ(warnings.size(), 1);
    EXPECT_NE(warnings[0].find("light 0 sees only the backs"), std::string::npos);
}

TEST(AreaLight, ItsRaysAgreeWithItsClosedFormsOfLightAndDirection) {
    const glm::vec3 normal = glm::normalize(glm::vec3(1, 0.3f, 0.2f));
    for (const bool round : {false, true}) {
        Light light = panelAt(0.3f, {4, 1});
        light.round = round;
        const baking::AreaLamp lamp(light, {});
        const baking::AreaView view(lamp, {0.5f, 0, 0.2f}, normal);
        constexpr int kRays = 987;
        float share = 0;
        glm::vec3 flow(0);
        for (int i = 0; i < kRays; ++i) {
            const baking::Ray ray = view.sample(baking::latticePoint(i, kRays, glm::vec2(0.5f / kRays)));
            const glm::vec3 end = ray.at(ray.length);
            ASSERT_TRUE(std::abs(end.y - 0.3f) < 1e-3f && std::abs(end.x) <= 2.02f && std::abs(end.z) <= 0.51f);
            const float part = glm::dot(ray.direction, normal) * view.solidAngle() / (kPi * kRays);
            share += part;
            flow += ray.direction * part;
        }
        EXPECT_WITHIN(view.unshadowed().share, share, 0.005f);
        EXPECT_LT(glm::distance(view.unshadowed().flow, flow), 0.005f * share);
    }
}

TEST(Profile, ShapesABakedLamp) {
    Image<float> profile(4, 5);  // At 45 degrees, it is 1 towards the tangent and 0.5 a quarter turn on.
    profile.at(0, 1) = 1;
    profile.at(1, 1) = 0.5f;
    const BakedLevel level =
        bake(floorUnder({.intensity = kPi, .position = {0, 1, 0}, .profile = profile}), quickly(256));
    const float plain = std::sqrt(0.5f) / 2;
    EXPECT_WITHIN(LightMeter(level).at({1, 0, 0}), plain, 0.02f);
    EXPECT_WITHIN(LightMeter(level).at({0, 0, -1}), plain / 2, 0.02f);
    EXPECT_EQ(LightMeter(level).at({-1, 0, 1}), 0);
}

}  // namespace
}  // namespace sconce::test
