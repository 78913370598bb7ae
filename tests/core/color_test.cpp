#include "core/color.hpp"

#include <cmath>

#include <gtest/gtest.h>

namespace sconce {

TEST(Color, EverySrgbCodeSurvivesARoundTrip) {
    for (int code = 0; code < 256; ++code) EXPECT_EQ(srgbFromLinear(linearFromSrgb(code)), code);
}

TEST(Color, HalfTheLightIsCode188) {
    EXPECT_EQ(srgbFromLinear(0.5f), 188);
    EXPECT_NEAR(linearFromSrgb(128), 0.2159f, 1e-4f);
}

TEST(Color, LightOutOfRangeIsClamped) {
    EXPECT_EQ(srgbFromLinear(-1), 0);
    EXPECT_EQ(srgbFromLinear(NAN), 0);
    EXPECT_EQ(srgbFromLinear(INFINITY), 255);
}

}  // namespace sconce
