#include "bake/encode/light.hpp"

#include <cmath>
#include <functional>

#include <tbb/task_arena.h>

#include "bake/compress/blocks.hpp"
#include "bake/compress/unpack.hpp"
#include "core/color.hpp"
#include "core/math.hpp"
#include "core/random.hpp"
#include "support/near.hpp"

namespace sconce {
namespace {

/// A floor under a warm lamp, from 20 in the middle to 0.01 in the corners.
HdrImage lampOnFloor(float scale = 1) {
    return generateImage(192, 192, [&](int x, int y) {
        const float light = 20 * std::pow(1 + lengthSquared((glm::vec2(x, y) - 96.0f) / 10.8f), -1.5f);
        return glm::vec4(scale * light * glm::vec3(1, 0.8f, 0.6f), 1);
    });
}

/// Three mips of square charts, which are `cell` texels wide in the first, gutters of one texel included.
LightMips chartGrid(int cell, const std::function<glm::vec3(int, int)>& lightOfChart) {
    LightMips mips{.charts = generateImage(4, 4, [](int x, int y) -> std::uint32_t { return 4 * y + x; }),
                   .cell = cell};
    for (int side = cell; side >= cell / 4; side /= 2) {
        mips.light.push_back(generateImage(4 * side, 4 * side, [&](int x, int y) {
            const bool covered = (x + 1) % side > 1 && (y + 1) % side > 1;
            const float shading = 1 + 0.2f * (x % side + y % side) / side;
            return glm::vec4(shading * lightOfChart(x / side, y / side), covered ? 1 : 0);
        }));
    }
    return mips;
}

/// Over the covered texels, each as a share of its brightest channel.
struct LightErrors {
    float mean = 0;
    float worst = 0;
};

LightErrors errorsOf(const HdrImage& decoded, const HdrImage& truth) {
    LightErrors errors;
    float covered = 0;
    for (std::size_t i = 0; i < truth.pixels.size(); ++i) {
        if (truth.pixels[i].a == 0) continue;
        const float error = maxComponent(glm::abs(decoded.pixels[i] - truth.pixels[i])) / maxComponent(truth.pixels[i]);
        errors.mean += (error - errors.mean) / ++covered;
        errors.worst = std::max(errors.worst, error);
    }
    return errors;
}

class PackLight : public testing::TestWithParam<Target> {
protected:
    static Lightmap pack(const LightMips& mips) { return packLight(mips, GetParam()).lightmap; }
};

}  // namespace

INSTANTIATE_TEST_SUITE_P(Targets, PackLight, testing::Values(Target::Desktop, Target::Mobile, Target::Float),
                         [](const auto& test) { return nameOf(test.param); });

TEST_P(PackLight, ALampFromAHundredthToTwentyHasNoBandsOrClippingAtAnyScale) {
    for (const float scale : {1e-9f, 1.0f, 1e5f}) {
        const HdrImage page = lampOnFloor(scale);
        const PackedLight packed = packLight({{page}}, GetParam());
        EXPECT_LT(packed.error.mean, GetParam() == Target::Float ? 0.0005f : 0.01f);
        EXPECT_LT(errorsOf(unpackLight(packed.lightmap, 0), page).worst, 0.06f);
    }
}

TEST_P(PackLight, AFewExtremeTexelsDoNotRuinTheRest) {
    HdrImage page = lampOnFloor();
    for (int x = 0; x < 3; ++x) page.at(x, 0) *= glm::vec4(glm::vec3(1e8f), 1);
    const HdrImage decoded = unpackLight(pack({{page}}), 0);
    for (int i = 0; i < 36; ++i) page.at(i % 6, i / 6).a = 0;
    EXPECT_LT(errorsOf(decoded, page).worst, 0.07f);
}

TEST_P(PackLight, BlackBesideLitChartsStaysBlackInEveryMip) {
    for (const int cell : {12, 16, 20, 28}) {
        LightMips mips = chartGrid(cell, [](int x, int y) {
            const glm::vec3 color(hash(x, y, 0) % 100, hash(x, y, 1) % 100, hash(x, y, 2) % 100);
            return (x + y) % 2 == 0 ? glm::vec3(0) : color * std::pow(10.0f, -static_cast<float>(x));
        });
        for (HdrImage& mip : mips.light) {
            for (std::size_t i = 0; i < mip.pixels.size(); ++i) mip.pixels[i].r *= 1 + unitFloat(hash(i));
        }
        const Lightmap lightmap = pack(mips);
        for (int level = 0; level < 3; ++level) {
            const HdrImage decoded = unpackLight(lightmap, level);
            int lifted = 0;
            for (std::size_t i = 0; i < decoded.pixels.size(); ++i) {
                if (maxComponent(mips.light[level].pixels[i]) == 0 && maxComponent(decoded.pixels[i]) > 0) ++lifted;
            }
            EXPECT_EQ(lifted, 0) << "cell " << cell << ", mip " << level;
        }
    }
}

TEST_P(PackLight, ADimChartBesideABrightOneKeepsItsLevelAndColor) {
    for (const int cell : {16, 20, 28}) {
        const LightMips mips = chartGrid(
            cell, [](int x, int y) { return (x + y) % 2 == 0 ? glm::vec3(0.01f, 0.02f, 0.04f) : glm::vec3(15, 9, 4); });
        const Lightmap lightmap = pack(mips);
        for (int level = 0; level < 3; ++level) {
            SCOPED_TRACE(testing::Message() << "cell " << cell << ", mip " << level);
            const LightErrors errors = errorsOf(unpackLight(lightmap, level), mips.light[level]);
            EXPECT_LT(errors.mean, 0.03f);
            EXPECT_LT(errors.worst, 0.08f);
        }
    }
}

TEST_P(PackLight, BlackEvenAndTinyPagesSurvive) {
    EXPECT_EQ(unpackLight(pack({{HdrImage(8, 8, {0, 0, 0, 1})}}), 0).at(3, 3), glm::vec4(0, 0, 0, 1));
    EXPECT_EQ(packLight({{HdrImage(8, 8)}}, GetParam()).error.mean, 0);
    for (const glm::ivec2 size : {glm::ivec2(1, 1), glm::ivec2(13, 5)}) {
        const HdrImage page(size.x, size.y, {0.5f, 0.7f, 1, 1});
        EXPECT_LT(errorsOf(unpackLight(pack({{page}}), 0), page).worst, 0.006f);
    }
}

/// A wall under a warm lamp and a blue sky, on one page with sunlit ground, a red corner and a cellar.
LightMips paintedWall() {
    const auto chartAt = [](int x, int y) -> std::uint32_t { return y < 96 ? 0 : 1 + x / 48; };
    const auto lightAt = [&](int x, int y) {
        const std::array<glm::vec3, 3> others{glm::vec3(900), {9, 0.5f, 0.5f}, glm::vec3(0.01f)};
        const float lamp = 3 * std::pow(1 + lengthSquared(glm::vec2(x - 50, y - 30) / 60.0f), -1.5f);
        const glm::vec3 light =
            y < 96 ? lamp * glm::vec3(1, 0.75f, 0.5f) + glm::vec3(0.3f, 0.4f, 0.5f) : others[x / 48];
        return glm::vec4(light, x > 0 && y > 0 && x < 143 && y != 95 && y != 96 ? 1 : 0);
    };
    return {.light = {generateImage(144, 144, lightAt)},
            .charts = generateImage(36, 36, [&](int x, int y) { return chartAt(4 * x, 4 * y); }),
            .cell = 4};
}

TEST_P(PackLight, APlainWallHasNoRingsOfColorOrBrightness) {
    const LightMips page = paintedWall();
    const HdrImage decoded = unpackLight(pack(page), 0);
    float brightnessError = 0;
    float pinkOrGreen = 0;
    for (int i = 0; i < 142 * 94; ++i) {
        const glm::vec3 ratio = decoded.at(1 + i % 142, 1 + i / 142) / page.light[0].at(1 + i % 142, 1 + i / 142);
        brightnessError = std::max(brightnessError, std::abs(brightness(ratio) - 1));
        pinkOrGreen = std::max(pinkOrGreen, std::abs(ratio.g - (ratio.r + ratio.b) / 2));
    }
    EXPECT_LT(brightnessError, 0.012f);
    EXPECT_LT(pinkOrGreen, 0.005f);
}

TEST(LightError, ShowsRingsThatTheMeanHides) {
    const HdrImage truth(64, 64, glm::vec4(1));
    const auto withRing = [](const glm::vec3& light) {
        return generateImage(64, 64, [&](int x, int) { return glm::vec4(x % 16 == 8 ? light : glm::vec3(1), 1); });
    };
    const LightError pink = measureLightError(withRing({1.011f, 0.978f, 1.011f}), truth);
    EXPECT_LT(pink.mean, 0.001f);
    EXPECT_NEAR(pink.colorBanding, 0.03f, 1e-4f);
    EXPECT_NEAR(pink.brightnessBanding, 0, 1e-4f);
    const LightError bright = measureLightError(withRing(glm::vec3(1.044f)), truth);
    EXPECT_NEAR(bright.colorBanding, 0, 1e-4f);
    EXPECT_NEAR(bright.brightnessBanding, 0.04f, 1e-4f);
}

TEST_P(PackLight, DirectionsAreKept) {
    const glm::vec4 direction(0.2f, 0.9f, 0.5f, 0.7f);
    const Lightmap lightmap = pack({{HdrImage(16, 16, glm::vec4(1))}, {HdrImage(8, 8, direction)}});
    EXPECT_TRUE(test::near(unpackTexture(lightmap.direction, 0).at(5, 5), direction, 0.01f));
}

TEST_P(PackLight, GivesTheSameBytesOnAnyNumberOfThreads) {
    const auto packOn = [](int threads) {
        return tbb::task_arena(threads).execute([] { return pack({{lampOnFloor()}}); });
    };
    const Lightmap one = packOn(1);
    const Lightmap two = packOn(2);
    EXPECT_EQ(one.light.mips, two.light.mips);
    EXPECT_EQ(one.chroma.mips, two.chroma.mips);
}

TEST(DesktopLight, TakesSixBitsATexelOrFourWhenOfOneColor) {
    const Lightmap colored = packLight(paintedWall(), Target::Desktop).lightmap;
    EXPECT_EQ(8 * (colored.light.mips[0].size() + colored.chroma.mips[0].size()), 6 * 144 * 144);
    EXPECT_EQ(16 * colored.curves.mips[0].size(), 144 * 144);

    const Lightmap grey = packLight(chartGrid(16, [](int x, int) { return glm::vec3(x); }), Target::Desktop).lightmap;
    EXPECT_EQ(grey.light.format, PixelFormat::Bc4);
    EXPECT_TRUE(grey.chroma.empty());
}

}  // namespace sconce
