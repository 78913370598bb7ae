// A baked sun's shadows, on texels far larger than their edges.

#include "../baked.hpp"
#include "core/math.hpp"
#include "support/near.hpp"

namespace sconce::test {
namespace {

constexpr float kCoarseTexel = 0.25f;

// A black square roof over a floor, turned so that its edges cross the texels at a slant.
Scene floorUnderRoof(float sunAngle, const Material& roof = matte(0)) {
    Scene scene;
    addObject(scene, makeFloor({-4, -4}, {4, 4}), matte(0.5f));
    addObject(scene, makeQuad({-2.2f, 2, 0.4f}, {3.2f, 0, 1.2f}, {1.2f, 0, -3.2f}), roof);
    scene.lights = {{.type = LightType::Directional, .intensity = kPi, .angle = sunAngle}};
    return scene;
}

// On the floor: so far along the roof's first edge, from 0 to 1, and so many metres outside it.
glm::vec3 besideEdge(float along, float outside) {
    return glm::vec3(-2.2f, 0, 0.4f) + along * glm::vec3(3.2f, 0, 1.2f) +
           outside * glm::normalize(glm::vec3(-1.2f, 0, 3.2f));
}

BakedLevel bakeCoarsely(const Scene& scene, std::vector<Target> targets = kAllTargets) {
    return bake(scene, {.texelsPerMetre = 1 / kCoarseTexel, .targets = std::move(targets)});
}

TEST(SunMask, AHardShadowEndsWithinAFifthOfATexelOfItsEdge) {
    const BakedLevel level = bakeCoarsely(floorUnderRoof(0));
    for (std::size_t target = 0; target < level.targets.size(); ++target) {
        const LightMeter meter(level, target);
        for (int step = 8; step <= 32; ++step) {
            const float along = static_cast<float>(step) / 40;
            EXPECT_NEAR(meter.at(besideEdge(along, 0.2f * kCoarseTexel)), 1, 0.05f) << target << " " << along;
            EXPECT_NEAR(meter.at(besideEdge(along, -0.2f * kCoarseTexel)), 0, 0.05f) << target << " " << along;
        }
        EXPECT_EQ(meter.at(besideEdge(0.5f, -1.5f)), 0);
        EXPECT_NEAR(meter.at(besideEdge(0.5f, 1.5f)), 1, 0.005f);
    }
}

TEST(SunMask, APenumbraKeepsItsWidthWhetherOrNotTexelsResolveIt) {
    for (const float angle : {4.0f, 19.0f}) {
        const BakedLevel level = bakeCoarsely(floorUnderRoof(angle), {Target::Float});
        const float radius = 2 * std::tan(glm::radians(angle / 2));
        for (const float offset : {-0.5f, 0.0f, 0.5f}) {
            float mean = 0;
            for (int step = 8; step < 32; ++step)
                mean += LightMeter(level).at(besideEdge(static_cast<float>(step) / 40, offset * radius)) / 24;
            const float hidden = (std::acos(offset) - offset * std::sqrt(1 - offset * offset)) / kPi;
            EXPECT_NEAR(mean, 1 - hidden, 0.07f) << angle << " " << offset;
        }
    }
}

TEST(SunMask, ABarThinnerThanATexelStillTakesItsLightAway) {
    Scene scene = floorUnderRoof(0);
    const float width = 0.3f * kCoarseTexel;
    scene.meshes[1] = makeQuad({-3, 2, 0.5f}, {6, 0, -1}, {0, 0, -width});
    const BakedLevel level = bakeCoarsely(scene, {Target::Float});
    const LightMeter meter(level);
    for (const float x : {-2.0f, -0.7f, 0.4f, 1.5f}) {
        float taken = 0;
        for (int i = 0; i < 1000; ++i)
            taken += (1 - meter.at({x + 0.05f * static_cast<float>(i % 10), 0, 0.002f * static_cast<float>(i) - 1})) *
                     0.002f;
        EXPECT_WITHIN(taken, width, 0.3f) << x;
    }
}

TEST(SunMask, SunThroughGlassIsTintedAndAsSharp) {
    const glm::vec3 amber(0.9f, 0.5f, 0.1f);
    Scene scene = floorUnderRoof(0);
    addObject(scene, makeFloor({-5, -5}, {5, 5}, 3), {.color = amber, .transmission = 1});
    const BakedLevel level = bake(scene, {.texelsPerMetre = 1 / kCoarseTexel, .bounces = 0, .targets = kAllTargets});
    for (std::size_t target = 0; target < level.targets.size(); ++target) {
        const LightMeter meter(level, target);
        EXPECT_TRUE(near(meter.color(besideEdge(0.5f, 0.25f * kCoarseTexel)), 0.96f * amber, 0.04f)) << target;
        EXPECT_NEAR(meter.at(besideEdge(0.5f, -0.25f * kCoarseTexel)), 0, 0.03f) << target;
    }
}

TEST(SunMask, ThePagesForOtherProgramsHoldTheSunToo) {
    const BakedLevel level = bakeCoarsely(floorUnderRoof(0), {Target::Float});
    const HdrImage unpacked = unpackLightWithSun(sceneFor(level), 0, 0);
    double exact = 0, remade = 0;
    for (std::size_t i = 0; i < unpacked.pixels.size(); ++i) {
        exact += level.light[0].pixels[i].g * level.light[0].pixels[i].a;
        remade += unpacked.pixels[i].g * level.light[0].pixels[i].a;
    }
    EXPECT_WITHIN(exact, 64 / square(kCoarseTexel), 0.1);  // The roof's top has what the floor lacks.
    EXPECT_WITHIN(remade, exact, 0.01);
}

}  // namespace
}  // namespace sconce::test
