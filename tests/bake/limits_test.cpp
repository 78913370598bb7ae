#include <set>

#include <gmock/gmock.h>

#include "sconce/bake.hpp"
#include "sconce/shapes.hpp"

namespace sconce::test {
namespace {

// The error from baking a floor of 100 square metres, which must come before any light is traced.
std::string refusalOfFloor(const ProbeSettings& probes, BakeOptions options = {}) {
    Scene scene{.probeSettings = probes};
    addObject(scene, makeQuad({0, 0, 0}, {10, 0, 0}, {0, 0, -10}));
    std::set<std::string> stages;
    options.onProgress = [&](const BakeProgress& progress) { stages.emplace(progress.stage); };
    try {
        bake(std::move(scene), options);
    } catch (const Error& error) {
        stages.erase("unwrap");
        stages.erase("pack");
        EXPECT_TRUE(stages.empty()) << error.what();
        return error.what();
    }
    return "(it was baked)";
}

TEST(BakeLimits, EachIsNamedBeforeAnyLightIsTraced) {
    using testing::HasSubstr;
    EXPECT_THAT(refusalOfFloor({.spacing = 0.002f}), HasSubstr("limit of 1 million probes; use 0.021 m"));
    EXPECT_THAT(refusalOfFloor({.spacing = 0.018f}), HasSubstr("limit of 1 million probes; use 0.021 m"));
    EXPECT_THAT(refusalOfFloor({.type = ProbeType::Plane, .spacing = 0.002f}), HasSubstr("limit of 2048 texels"));
    EXPECT_THAT(refusalOfFloor({}, {.texelsPerMetre = 5000}), testing::EndsWith("the limit is 67 million"));
    EXPECT_THAT(refusalOfFloor({}, {.atlas = 16, .texelsPerMetre = 100}), testing::EndsWith("the limit is 1024 pages"));
}

}  // namespace
}  // namespace sconce::test
