// Seams, noise and facets.

#include <dlfcn.h>
#include <glm/ext/matrix_transform.hpp>

#include "baked.hpp"
#include "core/color.hpp"
#include "core/math.hpp"

namespace sconce::test {
namespace {

// A soft shadow that crosses the line x = 0 at a slant.
Scene underSoftShadow(const std::vector<Mesh>& floors) {
    Scene scene;
    for (const Mesh& floor : floors) addObject(scene, floor, matte(0.5f));
    addObject(scene, makeFloor({-1, 0}, {1, 1}, 1.5f), matte(0.5f), glm::rotate(glm::mat4(1), 0.5f, kUp))
        .lightmapScale = 0.25f;
    scene.sky.color = glm::vec3(0.5f);
    scene.lights = {{.type = LightType::Directional, .intensity = 4, .angle = 30}};
    return scene;
}

void expectNoStepAtJoin(const BakedLevel& level) {
    // Compression rounds each side to its own codes, which lie further apart in the steeper, smaller mips.
    // That alone is a mean step of 1.4% in mip 2, where the uncompressed light steps by 0.1% at most.
    for (std::size_t target = 0; target < level.targets.size(); ++target) {
        for (int mip = 0; mip < level.report.pages[0].mips; ++mip) {
            const LightMeter meter(level, target, mip);
            float sum = 0;
            float worst = 0;
            for (int i = -45; i <= 45; ++i) {
                const float z = static_cast<float>(i) / 50;
                const float step = std::abs(meter.at({-1e-4f, 0, z}) / meter.at({1e-4f, 0, z}) - 1);
                sum += step / 91;
                worst = std::max(worst, step);
            }
            const bool compressed = level.targets[target].target != Target::Float;
            EXPECT_LT(compressed ? sum : worst, compressed && mip >= 2 ? 0.02f : 0.01f)
                << nameOf(level.targets[target].target) << " mip " << mip;
        }
    }
}

TEST(Seams, TwoObjectsAgreeAtTheirJoinAsIfTheyWereOne) {
    BakeOptions options = quickly(256, kAllTargets);
    options.texelsPerMetre = 40;
    const BakedLevel two =
        bake(underSoftShadow({makeFloor({-1.5f, -1}, {0, 1}), makeFloor({0, -1}, {1.3f, 1})}), options);
    expectNoStepAtJoin(two);
    EXPECT_LT(two.report.seamError, two.report.unstitchedSeamError / 4);

    const BakedLevel one = bake(underSoftShadow({makeFloor({-1.5f, -1}, {1.3f, 1})}), options);
    const LightMeter joined(two, 2), whole(one, 2);
    float difference = 0;
    for (int i = -9; i <= 9; ++i) {
        const glm::vec3 point(0, 0, static_cast<float>(i) / 10);
        difference += std::abs(joined.at(point) / whole.at(point) - 1) / 19;
    }
    EXPECT_LT(difference, 0.01f);
}

TEST(Seams, TJunctionsAndUnequalDensitiesAreStitched) {
    Scene scene = underSoftShadow(
        {makeFloor({-1.5f, -1}, {0, 1}), makeFloor({0, -1.2f}, {1, 0.13f}), makeFloor({0, 0.13f}, {1.3f, 1.1f})});
    scene.instances[1].lightmapScale = 0.7f;
    scene.instances[2].kind = ObjectKind::Detail;
    expectNoStepAtJoin(bake(scene, quickly(128)));
}

TEST(Seams, TilesAgreeAcrossAGapOfAThirdOfATexel) {
    BakeOptions options = quickly(64);
    options.texelsPerMetre = 10;
    const BakedLevel level =
        bake(underSoftShadow({makeFloor({-1.5f, -1}, {-0.015f, 1}), makeFloor({0.015f, -1.03f}, {1.3f, 1})}), options);
    const LightMeter meter(level);
    for (int i = -9; i <= 9; ++i) {
        const float z = static_cast<float>(i) / 10;
        EXPECT_WITHIN(meter.at({-0.015f, 0, z}), meter.at({0.015f, 0, z}), 0.02f) << z;
    }
}

TEST(Seams, ACreaseKeepsEachSidesOwnLight) {
    Scene scene;
    addObject(scene, makeBox({-1, -1, -1}, {1, 1, 1}), matte(0));
    scene.lights = {{.type = LightType::Directional, .intensity = kPi, .direction = {-0.6f, -0.8f, 0}}};
    const BakedLevel level = bake(scene, quickly(64));
    EXPECT_WITHIN(LightMeter(level).at({1, 1, 0}), 0.8f, 0.005f);
    EXPECT_WITHIN(LightMeter(level).at({1, 1, 0}, {1, 0, 0}), 0.6f, 0.005f);
}

TEST(Shading, ACoarseSphereShowsNoFacetsAtItsTerminator) {
    Scene scene;
    addObject(scene, makeGeosphere(1, 1), matte(0));
    const glm::vec3 toSun = glm::normalize(glm::vec3(0.3f, 0.8f, 0.5f));
    scene.lights = {{.type = LightType::Directional, .intensity = kPi, .direction = -toSun}};
    const BakedLevel level = bake(scene, quickly(192, kAllTargets));
    const Mesh& mesh = level.scene.meshes[0];
    for (std::size_t target = 0; target < 3; ++target) {
        const LightMeter meter(level, target);
        float worst = 0;
        for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
            for (int i = 0; i < 25; ++i) {
                const glm::vec2 u = glm::vec2(i % 5, static_cast<int>(i / 5)) / 4.0f;
                const glm::vec3 weights(1 - u.x, u.x * (1 - u.y), u.x * u.y);
                glm::vec3 normal(0);
                for (int k = 0; k < 3; ++k) normal += mesh.normals[mesh.indices[first + k]] * weights[k];
                const float expected = std::max(glm::dot(glm::normalize(normal), toSun), 0.0f);
                if (expected > 0.3f) continue;
                worst = std::max(
                    worst, std::abs(brightness(meter.onTriangle(level.scene.instances[0], first, weights)) - expected));
            }
        }
        EXPECT_LT(worst, 0.03f) << nameOf(level.targets[target].target);
    }
}

// A room with an open top, where the sky's light is noisy and the sun's shadow is sharp.
Scene courtyard() {
    Scene scene;
    Mesh walls = insideOut(makeBox({-1, 0, -1}, {1, 2, 1}));
    walls.indices.erase(walls.indices.begin() + 24, walls.indices.begin() + 30);
    addObject(scene, walls, matte(0.3f));
    scene.sky.color = glm::vec3(1);
    scene.lights = {
        {.type = LightType::Directional, .intensity = 3, .direction = glm::normalize(glm::vec3(0.5f, -1, 0))}};
    return scene;
}

// `noiseLeft` is the largest share of the raw bake's error that may remain.
void expectLessNoiseAndTheSameLight(Denoiser denoiser, float noiseLeft, const std::filesystem::path& library = {}) {
    const auto bakeWith = [&](int samples, Denoiser chosen) {
        BakeOptions options = quickly(128);
        options.samples = samples;
        options.denoiser = chosen;
        options.oidnLibrary = library;
        return bake(courtyard(), options);
    };
    const BakedLevel truth = bakeWith(1024, Denoiser::Off);
    const BakedLevel raw = bakeWith(16, Denoiser::Off);
    const BakedLevel clean = bakeWith(16, denoiser);

    const auto compare = [&](const BakedLevel& level) {
        glm::vec3 sums(0);
        for (std::size_t i = 0; i < truth.light[0].pixels.size(); ++i) {
            const glm::vec4 &expected = truth.light[0].pixels[i], &actual = level.light[0].pixels[i];
            sums += glm::vec3(std::abs(actual.r - expected.r), actual.r, expected.r) * expected.a;
        }
        return glm::vec2(sums) / sums.z;
    };
    EXPECT_LT(compare(clean).x, noiseLeft * compare(raw).x);
    EXPECT_NEAR(compare(clean).y, 1, 0.01f);
    EXPECT_GT(raw.report.noise, 4 * truth.report.noise);

    const float texel = 1 / clean.report.texelsPerMetre;
    const float step = LightMeter(clean).at({1.5f * texel, 0, 0}) - LightMeter(clean).at({-1.5f * texel, 0, 0});
    EXPECT_WITHIN(step, 3 / kPi / std::sqrt(1.25f), 0.02f);
}

TEST(Denoiser, RemovesMostNoiseAndKeepsTheLightAndItsShadows) {
    expectLessNoiseAndTheSameLight(Denoiser::Builtin, 0.25f);
}

TEST(Denoiser, OpenImageDenoiseDoesToo) {
    constexpr const char* kName = "libOpenImageDenoise.so.2";
    const char* named = std::getenv("SCONCE_OIDN");
    std::filesystem::path library = named != nullptr ? named : std::filesystem::absolute("build/oidn/lib") / kName;
    if (named == nullptr && !std::filesystem::exists(library)) {
        if (dlopen(kName, RTLD_LAZY) == nullptr)
            GTEST_SKIP() << "Open Image Denoise 2 is absent: set SCONCE_OIDN, or give `./run test` micromamba";
        library.clear();
    }
    expectLessNoiseAndTheSameLight(Denoiser::Oidn, 1 / 3.0f, library);
}

// The most that a point of the ceiling differs from the mean of four at `reach` around it, as a share. The points are
// `step` apart.
float worstSpotOnCeiling(const BakedLevel& level, float step, float reach) {
    const LightMeter meter(level);
    const auto ceiling = [&](const glm::vec2& at) { return meter.at({at.x, 2.6f, at.y}, -kUp); };
    const glm::ivec2 half = (glm::vec2(3, 2) - 1.5f * reach) / step;
    float worst = 0;
    for (int i = 0; i < 4 * half.x * half.y; ++i) {
        const glm::vec2 at = step * glm::vec2(glm::ivec2(i % (2 * half.x), i / (2 * half.x)) - half);
        float around = 0;
        for (const glm::vec2 way : {glm::vec2(reach, 0), glm::vec2(0, reach)})
            around += (ceiling(at + way) + ceiling(at - way)) / 4;
        worst = std::max(worst, std::abs(ceiling(at) / around - 1));
    }
    return worst;
}

TEST(Denoiser, LeavesNoSpotWhereFewRaysFindAPatchOfSun) {
    Scene scene;
    addObject(scene, insideOut(makeBox({-3, 0, -2}, {3, 2.6f, 2})), matte(0.7f));
    scene.lights = {{.type = LightType::Spot,
                     .intensity = 100,
                     .position = {0, 2, 0},
                     .direction = -kUp,
                     .innerCone = 9,
                     .outerCone = 10}};
    BakeOptions options = quickly(192);
    options.samples = 4;
    const BakedLevel level = bake(scene, options);
    const float texel = 1 / level.report.texelsPerMetre;
    EXPECT_LT(worstSpotOnCeiling(level, texel, 2 * texel), 0.1f);
}

TEST(Denoiser, LeavesNoBlotchWhereARareRayFindsAHotSpot) {
    Scene scene;
    addObject(scene, insideOut(makeBox({-3, 0, -2}, {3, 2.6f, 2})), matte(0.7f));
    addObject(scene, makeFloor({-0.05f, -0.05f}, {0.05f, 0.05f}, 0.5f), matte(0.9f));
    scene.lights = {{.intensity = 10, .position = {2, 1, 0}},
                    {.type = LightType::Spot,
                     .intensity = 3000,
                     .position = {0, 1.5f, 0},
                     .direction = -kUp,
                     .innerCone = 2,
                     .outerCone = 2.5f}};
    BakeOptions options = quickly(192);
    options.samples = 2;
    EXPECT_LT(worstSpotOnCeiling(bake(scene, options), 0.1f, 0.3f), 0.1f);
}

TEST(Noise, IsAtMostTheLightItselfWhereFewRaysFindAny) {
    Scene scene;
    addObject(scene, makeFloor({-4, -4}, {4, 4}), matte(0));
    addObject(scene, insideOut(makeFloor({-8, -8}, {8, 8}, 0.1f)), matte(0)).lightmapScale = 0.05f;
    scene.sky.color = glm::vec3(1);
    BakeOptions options = quickly(128);
    options.samples = 4;
    const float noise = bake(scene, options).report.noise;
    EXPECT_GT(noise, 0);
    EXPECT_LE(noise, 1);
}

}  // namespace
}  // namespace sconce::test
