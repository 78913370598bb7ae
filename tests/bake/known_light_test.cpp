// Light with a closed-form answer.

#include "baked.hpp"
#include "core/math.hpp"
#include "scene/sky.hpp"
#include "support/near.hpp"

namespace sconce::test {
namespace {

Scene bareFloor() {
    Scene scene;
    addObject(scene, makeFloor({-2, -2}, {2, 2}), matte(0.5f));
    return scene;
}

// The share of a floor point's cosine-weighted sky that a parallel rectangle takes, one corner being straight above.
float cornerFormFactor(float x, float z, float height) {
    const float a = std::hypot(x, height), b = std::hypot(z, height);
    return (x / a * std::atan(z / a) + z / b * std::atan(x / b)) / (2 * kPi);
}

// The same for the square from -half to half, seen from (x, 0).
float squareFormFactor(float half, float height, float x) {
    return 2 * (cornerFormFactor(half - x, half, height) + cornerFormFactor(half + x, half, height));
}

Scene glowingBox(float albedo) {
    Scene scene;
    Material glow = matte(albedo);
    glow.emission = {1, 0.5f, 0.25f};
    addObject(scene, insideOut(makeBox({-1, 0, -1}, {1, 2, 1})), glow);
    return scene;
}

TEST(KnownLight, AFloorUnderAnEvenSkyGetsItsRadiance) {
    Scene scene = bareFloor();
    scene.sky.color = {0.5f, 1, 2};
    const BakedLevel level = bake(scene, quickly(64));
    for (const float x : {-2.0f, 0.3f, 2.0f})
        EXPECT_TRUE(near(LightMeter(level).color({x, 0, x}), {0.5f, 1, 2}, 0.005f));
}

TEST(KnownLight, APointLightFallsOffWithCosineOverDistanceSquared) {
    for (const float radius : {0.0f, 0.1f}) {
        Scene scene = bareFloor();
        scene.lights = {{.intensity = 5, .position = {0, 1, 0}, .radius = radius}};
        const BakedLevel level = bake(scene, quickly(128));
        for (const float x : {0.0f, 0.5f, 1.0f, 1.9f}) {
            EXPECT_WITHIN(LightMeter(level).at({x, 0, 0}), 5 / kPi / std::pow(1 + x * x, 1.5f), 0.01f);
        }
    }
}

TEST(KnownLight, ASunGivesItsIntensityTimesTheCosine) {
    Scene scene = bareFloor();
    scene.lights = {{.type = LightType::Directional, .intensity = 10, .direction = {0.6f, -0.8f, 0}, .angle = 5}};
    EXPECT_WITHIN(LightMeter(bake(scene, quickly(32))).at({1, 0, 1}), 8 / kPi, 0.005f);
}

TEST(KnownLight, ASpotFadesBetweenItsCones) {
    Scene scene = bareFloor();
    scene.lights = {
        {.type = LightType::Spot, .intensity = kPi, .position = {0, 2, 0}, .innerCone = 15, .outerCone = 40}};
    const BakedLevel level = bake(scene, quickly(128));
    const float cosine = 2 / std::sqrt(5.0f);
    const float ramp = (cosine - std::cos(40 * kPi / 180)) / (std::cos(15 * kPi / 180) - std::cos(40 * kPi / 180));
    EXPECT_WITHIN(LightMeter(level).at({0, 0, 0}), 0.25f, 0.01f);
    EXPECT_WITHIN(LightMeter(level).at({1, 0, 0}), cosine / 5 * ramp * ramp, 0.01f);
    EXPECT_EQ(LightMeter(level).at({1.9f, 0, 0}), 0);
}

TEST(KnownLight, ALargeSunLeavesHalfItsLightUnderAnEdge) {
    Scene scene = bareFloor();
    addObject(scene, makeFloor({0, -2}, {2, 2}, 2), matte(0));
    scene.lights = {{.type = LightType::Directional, .intensity = kPi, .angle = 20}};
    const BakedLevel level = bake(scene, quickly(128));
    const float offset = 0.5f;  // In radii of the sun's disc, which the edge cuts a segment from.
    const float x = offset * 2 * std::tan(10 * kPi / 180);
    EXPECT_NEAR(LightMeter(level).at({0, 0, 0}), 0.5f, 0.03f);
    EXPECT_NEAR(LightMeter(level).at({x, 0, 0}), (std::acos(offset) - offset * std::sqrt(1 - offset * offset)) / kPi,
                0.03f);
}

TEST(KnownLight, ASquareEmitterGivesItsFormFactor) {
    for (const float half : {0.05f, 0.5f, 2.0f}) {
        Scene scene = bareFloor();
        addObject(scene, insideOut(makeFloor(glm::vec2(-half), glm::vec2(half), 1)),
                  {.color = glm::vec3(0), .emission = glm::vec3(10)});
        const BakedLevel level = bake(scene, quickly(128));
        for (const float x : {0.0f, 0.7f, 1.5f}) {
            EXPECT_WITHIN(LightMeter(level).at({x, 0, 0}), 10 * squareFormFactor(half, 1, x), 0.02f)
                << half << " " << x;
        }
    }
}

TEST(KnownLight, ManySmallEmittersAddUp) {
    Scene scene = bareFloor();
    for (int i = 0; i < 100; ++i) {
        const glm::vec2 corner = glm::vec2(i % 10 - 5, static_cast<int>(i / 10) - 5) * 0.1f;
        addObject(scene, insideOut(makeFloor(corner, corner + 0.1f, 1)),
                  {.color = glm::vec3(0), .emission = glm::vec3(10)});
    }
    EXPECT_WITHIN(LightMeter(bake(scene, quickly(128))).at({0.7f, 0, 0}), 10 * squareFormFactor(0.5f, 1, 0.7f), 0.02f);
}

TEST(KnownLight, AnEmitterShinesFromItsFrontOnlyUnlessDoubleSided) {
    Scene scene = bareFloor();
    addObject(scene, makeFloor({-0.5f, -0.5f}, {0.5f, 0.5f}, 1), {.color = glm::vec3(0), .emission = glm::vec3(10)});
    EXPECT_EQ(LightMeter(bake(scene, quickly(64))).at({0, 0, 0}), 0);
    scene.materials[1].doubleSided = true;
    EXPECT_WITHIN(LightMeter(bake(scene, quickly(128))).at({0, 0, 0}), 10 * squareFormFactor(0.5f, 1, 0), 0.02f);
}

TEST(KnownLight, AClosedGlowingBoxGivesEmissionOverOneMinusAlbedo) {
    for (const float albedo : {0.5f, 0.9f}) {
        const BakedLevel level = bake(glowingBox(albedo), quickly(96));
        for (const float x : {0.0f, 0.99f}) {
            const glm::vec3 light = LightMeter(level).color({x, 0, x}) * (1 - albedo);
            EXPECT_TRUE(near(light / glm::vec3(1, 0.5f, 0.25f), glm::vec3(1), 0.02f)) << albedo;
        }
    }
}

TEST(KnownLight, EachBounceAddsOneTermOfTheSeries) {
    BakeOptions options = quickly(64);
    for (const int bounces : {0, 1, 2}) {
        options.bounces = bounces;
        EXPECT_WITHIN(LightMeter(bake(glowingBox(0.5f), options)).color({0, 0, 0}).r, 2 - std::pow(0.5f, bounces),
                      0.02f);
    }
}

TEST(KnownLight, ATextureTintsTheBounceInLinearLight) {
    Scene scene = glowingBox(1);
    scene.textures.push_back({.image = ByteImage(2, 2, {188, 0, 188, 255})});  // Code 188 is half the light.
    scene.materials[0].map(MapSlot::Color).texture = 0;
    EXPECT_TRUE(near(LightMeter(bake(scene, quickly(64))).color({0, 0, 0}), {2, 0.5f, 0.5f}, 0.03f));
}

TEST(KnownLight, ASkyImageWithASmallSunLightsEvenly) {
    Scene scene = bareFloor();
    scene.sky = {.type = SkyType::Image, .image = HdrImage(128, 64, glm::vec4(0.2f)), .rotation = 70};
    scene.sky.image.at(90, 16) += 5000.0f;
    const glm::vec3 sun = directionFromEquirect({90.5f / 128, 16.5f / 64});
    const float solidAngle = 2 * kPi * kPi / (128 * 64) * std::sqrt(1 - sun.y * sun.y);
    const BakedLevel level = bake(scene, quickly(64));
    for (const float x : {-1.5f, 0.0f, 1.0f})
        EXPECT_WITHIN(LightMeter(level).at({x, 0, 0}), 0.2f + 5000 * solidAngle * sun.y / kPi, 0.02f);
}

TEST(KnownLight, DynamicThingsTakeNoPart) {
    Scene scene = bareFloor();
    scene.sky.color = glm::vec3(1);
    scene.lights = {{.mode = LightMode::Dynamic, .position = {0, 1, 0}}};
    addObject(scene, makeBox({-1, 0.1f, -1}, {1, 0.5f, 1})).kind = ObjectKind::Dynamic;
    const BakedLevel level = bake(scene, quickly(32));
    EXPECT_WITHIN(LightMeter(level).at({0, 0, 0}), 1, 0.005f);
    ASSERT_EQ(level.scene.instances.size(), 2U);
    EXPECT_EQ(level.scene.instances[1].lightmap, -1);
    EXPECT_EQ(level.scene.meshes[level.scene.instances[1].mesh].triangleCount(), 12U);
}

TEST(KnownLight, TheDirectionPointsToTheLampAndIsKeptOnlyWhereItShows) {
    Scene scene = bareFloor();
    scene.lights = {{.type = LightType::Directional, .direction = {0.6f, -0.8f, 0}}};
    EXPECT_TRUE(bake(scene, quickly(32)).targets[0].lightmaps[0].direction.empty());

    scene.materials[0].shading = Shading::Pbr;
    const PackedTexture direction = bake(scene, quickly(32)).targets[0].lightmaps[0].direction;
    ASSERT_EQ(direction.width, 16);
    const std::uint8_t* middle = &direction.mips[0][4 * (8 * 16 + 8)];
    EXPECT_TRUE(near(glm::vec4(middle[0], middle[1], middle[2], middle[3]) / 255.0f, {0.2f, 0.9f, 0.5f, 1}, 0.01f));

    BakeOptions plain = quickly(32);
    plain.directional = false;
    EXPECT_TRUE(bake(scene, plain).targets[0].lightmaps[0].direction.empty());
}

TEST(KnownLight, HardShadowsAddUpToTheSameLightOnEveryTarget) {
    Scene scene;
    addObject(scene, makeFloor({-2, -2}, {2, 2}), matte(0));
    for (int i = -6; i <= 6; ++i) {
        const float x = 0.43f * static_cast<float>(i);
        addObject(scene, makeFloor({x, -3}, {x + 0.2f, 3}, 1), matte(0), glm::rotate(glm::mat4(1), 0.3f, kUp))
            .lightmapScale = 0.2f;
    }
    scene.sky.color = glm::vec3(0.05f);
    scene.lights = {{.type = LightType::Directional, .intensity = kPi}};
    const BakedLevel level = bake(scene, quickly(96, kAllTargets));
    const auto totalOn = [&](std::size_t target, int mip) {
        const LightMeter meter(level, target, mip);
        float total = 0;
        for (int i = 0; i < 100 * 100; ++i) {
            const glm::vec2 at = glm::vec2(glm::ivec2(i % 100, i / 100)) / 25.0f - 1.98f;
            total += meter.at({at.x, 0, at.y});
        }
        return total;
    };
    for (int mip = 0; mip < 2; ++mip) {
        for (const std::size_t target : {0, 1})
            EXPECT_WITHIN(totalOn(target, mip), totalOn(2, mip), 0.006f) << target << " " << mip;
    }
}

}  // namespace
}  // namespace sconce::test
