#include "bake/gather/guide.hpp"

#include "../baked.hpp"
#include "bake/trace/sampling.hpp"

namespace sconce::test {
namespace {

TEST(RayGuide, ItsSamplesHaveTheDensityThatItSays) {
    baking::RayGuide guide(kUp);
    guide.add({glm::normalize(glm::vec3(0.3f, 1, 0.1f)), 0.5f}, 1);
    guide.add({glm::normalize(glm::vec3(-0.4f, 1, 0.5f)), 0.2f}, 1);
    guide.finish();
    EXPECT_FLOAT_EQ(guide.share(), 0.7f);

    // The solid angle that it covers, by its own samples and by even ones.
    constexpr int kCount = 40'000;
    double byGuide = 0, evenly = 0;
    for (int i = 0; i < kCount; ++i) {
        const glm::vec2 u = baking::latticePoint(i, kCount, glm::vec2(0.5f / kCount));
        byGuide += 1 / guide.density(guide.sample(u)) / kCount;
        evenly += guide.density(baking::sampleSphere(u)) > 0 ? 4 * kPi / kCount : 0;
    }
    EXPECT_WITHIN(byGuide, evenly, 0.02);
}

// A black room with a skylight, which few cosine rays would find.
TEST(RayGuide, FindsTheFormFactorOfASmallWindowWithLessNoiseThanEvenRaysCould) {
    Scene scene;
    addObject(scene, makeFloor({-0.5f, -0.5f}, {0.5f, 0.5f}), matte(0));
    for (const auto& [min, max] : {std::pair(glm::vec2(-400, -400), glm::vec2(-0.6f, 400)),
                                   {{0.6f, -400}, {400, 400}},
                                   {{-0.6f, -400}, {0.6f, -0.6f}},
                                   {{-0.6f, 0.6f}, {0.6f, 400}}}) {
        addObject(scene, insideOut(makeFloor(min, max, 4)), matte(0)).lightmapScale = 0.001f;
    }
    scene.sky.color = glm::vec3(1);
    constexpr int kSamples = 32;
    const BakedLevel level =
        bake(scene, {.texelsPerMetre = 64, .samples = kSamples, .denoiser = Denoiser::Off, .targets = {Target::Float}});
    const LightMeter meter(level);
    double mean = 0, meanSquare = 0;
    for (int i = 0; i < 1024; ++i) {
        const float light = meter.at(glm::vec3(i % 32 - 15.5f, 0, static_cast<int>(i / 32) - 15.5f) / 64.0f);
        mean += light / 1024;
        meanSquare += square(light) / 1024;
    }
    const float side = 0.6f / std::hypot(0.6f, 4.0f), exact = 4 / kPi * side * std::atan(side);
    EXPECT_WITHIN(mean, exact, 0.03);
    EXPECT_LT(std::sqrt(meanSquare - mean * mean), 0.3 * std::sqrt(exact * (1 - exact) / kSamples));
}

}  // namespace
}  // namespace sconce::test
