// Geometry and materials as artists leave them.

#include <glm/ext/matrix_transform.hpp>

#include "baked.hpp"
#include "core/math.hpp"

namespace sconce::test {
namespace {

void forEachTarget(const Scene& scene, int atlas, const std::function<void(const LightMeter&)>& check) {
    forEachMip(bake(scene, quickly(atlas, kAllTargets)), [&](const LightMeter& meter, int mip) {
        if (mip == 0) check(meter);
    });
}

Scene crateOnFloor(float unit, const glm::mat4& place) {
    Scene scene;
    addObject(scene, makeFloor(glm::vec2(-2 * unit), glm::vec2(2 * unit)), matte(0.6f), place);
    addObject(scene, makeBox(glm::vec3(-0.5f, 0, -0.5f) * unit, glm::vec3(0.5f, 1, 0.5f) * unit), matte(0.6f), place);
    scene.sky.color = glm::vec3(0.5f);
    scene.lights = {{.type = LightType::Directional, .intensity = 3, .direction = {0.6f, -0.8f, 0}}};
    return scene;
}

TEST(OddGeometry, AFaceListedTwiceIsLitAsIfListedOnce) {
    Scene scene = crateOnFloor(1, glm::mat4(1));
    scene.materials[1].emission = glm::vec3(2);
    const BakedLevel once = bake(scene, quickly(64, kAllTargets));
    for (Mesh& mesh : scene.meshes) append(mesh, Mesh(mesh));
    const BakedLevel twice = bake(scene, quickly(64, kAllTargets));
    EXPECT_EQ(twice.report.triangles, once.report.triangles);
    for (int target = 0; target < 3; ++target) {
        EXPECT_EQ(twice.targets[target].lightmaps[0].light.mips, once.targets[target].lightmaps[0].light.mips);
    }
}

TEST(OddGeometry, FacesBackToBackEachBounceTheirOwnSide) {
    Scene scene;
    const Material glow{.color = glm::vec3(0.5f), .emission = glm::vec3(1)};
    addObject(scene, insideOut(makeBox({-2, 0, -1}, {0, 2, 1})), glow);
    addObject(scene, insideOut(makeBox({0, 0, -1}, {2, 2, 1})), matte(0.5f));
    const BakedLevel level = bake(scene, quickly(128));
    EXPECT_WITHIN(LightMeter(level).at({-0.2f, 0, 0}), 2, 0.02f);
    EXPECT_EQ(LightMeter(level).at({0.2f, 0, 0}), 0);
}

TEST(OddGeometry, SliversAreLitAndNothingIsNan) {
    Scene scene;
    scene.sky.color = glm::vec3(1);
    addObject(scene, makeFloor({-2, -2}, {2, 2}));
    addObject(scene, makeFloor({3, -2}, {3.0001f, 2}));
    Mesh collapsed = makeFloor({4, 0}, {5, 1});
    collapsed.uvs[0].assign(4, glm::vec2(0));
    collapsed.normals.assign(4, glm::vec3(0));
    collapsed.indices.insert(collapsed.indices.end(), {0, 0, 1, 2, 2, 2});
    addObject(scene, collapsed);
    forEachTarget(scene, 64, [](const LightMeter& meter) {
        EXPECT_WITHIN(meter.at({3.00005f, 0, 1}), 1, 0.02f);
        EXPECT_WITHIN(meter.at({4.5f, 0, 0.2f}), 1, 0.02f);
    });
    const BakedLevel level = bake(scene, quickly(64));
    for (const glm::vec4& texel : level.light[0].pixels) ASSERT_TRUE(std::isfinite(texel.r + texel.g + texel.b));
}

TEST(OddGeometry, LongSliversInAFloorTakeTheLightOfWhereTheyLie) {
    Mesh fan{.positions = {{-4, 0, 0}}};
    for (std::uint32_t i = 0; i <= 2000; ++i) {
        fan.positions.emplace_back(4, 0, 1 - static_cast<float>(i) / 1000);
        if (i > 0) fan.indices.insert(fan.indices.end(), {0, i, i + 1});
    }
    fan.normals.assign(fan.positions.size(), kUp);
    Scene scene;
    addObject(scene, fan);
    scene.lights = {{.intensity = kPi, .position = {0, 2, 0}}};
    const BakedLevel level = bake(scene, quickly(96));
    for (const float x : {-2.0f, 0.0f, 3.0f})
        EXPECT_WITHIN(LightMeter(level).at({x, 0, 0.01f}), 2 / std::pow(4 + x * x, 1.5f), 0.01f);
}

TEST(OddGeometry, ADoubleSidedWallCarriesTheLightOfEachSeenSide) {
    Scene scene;
    addObject(scene, makeBox({-1, 0, -1}, {1, 2, 1}), {.color = glm::vec3(0), .doubleSided = true});
    scene.sky.color = glm::vec3(3);
    scene.lights = {{.intensity = kPi, .position = {0, 1, 0}}};
    forEachTarget(scene, 160, [](const LightMeter& meter) {
        EXPECT_WITHIN(meter.at({1, 1, 0}, {-1, 0, 0}), 1, 0.03f);
        EXPECT_WITHIN(meter.at({1, 1, 0}, {1, 0, 0}), 3, 0.03f);
    });
    const BakedLevel lampInside = bake(scene, quickly(64));
    EXPECT_EQ(lampInside.report.triangles, 24U);
    EXPECT_FALSE(lampInside.scene.materials[lampInside.scene.instances[0].material].doubleSided);

    scene.lights.clear();
    EXPECT_EQ(bake(scene, quickly(64)).report.triangles, 12U) << "the inside of a closed crate needs no charts";
}

TEST(OddGeometry, MirroringUnitsAndDistanceChangeNeitherLightNorDensity) {
    struct Variant {
        float unit;
        glm::vec3 scale;
        glm::vec3 offset;
    };
    const BakedLevel plain = bake(crateOnFloor(1, glm::mat4(1)), quickly(128));
    for (const Variant& variant : {Variant{1, {-1, 1, 1}, {}}, Variant{1000, glm::vec3(0.001f), {}},
                                   Variant{1, glm::vec3(1), {65536, 0, -32768}}}) {
        const glm::mat4 place = glm::scale(glm::translate(glm::mat4(1), variant.offset), variant.scale);
        const BakedLevel level = bake(crateOnFloor(variant.unit, place), quickly(128, kAllTargets));
        EXPECT_WITHIN(level.report.texelsPerMetre, plain.report.texelsPerMetre, 0.01f);
        for (std::size_t target = 0; target < 3; ++target) {
            for (const glm::vec3& point : {glm::vec3(-1, 0, 0), glm::vec3(0.875f, 0, 0), glm::vec3(0, 1, 0)}) {
                EXPECT_WITHIN(LightMeter(level, target).at(point + variant.offset), LightMeter(plain).at(point), 0.03f);
            }
        }
    }
}

TEST(OddGeometry, ALevelOfAnySizeIsLitAlike) {
    const float expected = LightMeter(bake(crateOnFloor(1, glm::mat4(1)), quickly(96))).at({0.875f, 0, 0});
    for (const float unit : {0.001f, 1000.0f}) {
        EXPECT_WITHIN(LightMeter(bake(crateOnFloor(unit, glm::mat4(1)), quickly(96))).at({0.875f * unit, 0, 0}),
                      expected, 0.02f);
    }
}

TEST(OddGeometry, ALampShutInsideAClockwiseRoomIsNamed) {
    Scene scene;
    addObject(scene, makeBox({-1, 0, -1}, {1, 2, 1}));
    scene.lights = {{.name = "bulb", .position = {0, 1, 0}}};
    const std::vector<std::string> warnings = bake(scene, quickly(32)).report.warnings;
    ASSERT_EQ(warnings.size(), 1U);
    EXPECT_NE(warnings[0].find("\"bulb\" sees only the backs of faces"), std::string::npos);
}

TEST(OddMaterials, WhiteBlackAndMetalGetTheSameLight) {
    Scene scene;
    scene.sky.color = glm::vec3(2);
    addObject(scene, makeFloor({0, 0}, {1, 1}), matte(1));
    addObject(scene, makeFloor({1, 0}, {2, 1}), matte(0));
    addObject(scene, makeFloor({2, 0}, {3, 1}), {.shading = Shading::Pbr, .metallic = 1, .roughness = 0});
    forEachTarget(scene, 64, [](const LightMeter& meter) {
        for (const float x : {0.5f, 1.5f, 2.5f}) EXPECT_WITHIN(meter.at({x, 0, 0.5f}), 2, 0.01f);
    });
}

TEST(OddMaterials, OnlyTheSolidHalfOfAMaskShadesTheSunAndTheSky) {
    Scene masked;
    masked.sky.color = glm::vec3(1);
    masked.lights = {{.type = LightType::Directional, .intensity = kPi}};
    addObject(masked, makeFloor({-2, -2}, {2, 2}), matte(0.8f));
    Scene halved = masked;
    addObject(halved, insideOut(makeFloor({0, -1.5f}, {1.5f, 1.5f}, 0.5f)), matte(1));

    masked.textures.push_back({.image = ByteImage(2, 1, BytePixel(255))});
    masked.textures[0].image.at(0, 0).a = 0;
    Material mask{.alphaMode = AlphaMode::Mask};
    mask.map(MapSlot::Color).texture = 0;
    addObject(masked, insideOut(makeFloor({-1.5f, -1.5f}, {1.5f, 1.5f}, 0.5f)), mask);

    const BakedLevel expected = bake(halved, quickly(128));
    forEachTarget(masked, 128, [&](const LightMeter& meter) {
        EXPECT_GT(meter.at({-0.75f, 0, 0}), 1.9f);
        for (const float x : {-0.75f, 0.75f})
            EXPECT_WITHIN(meter.at({x, 0, 0}), LightMeter(expected).at({x, 0, 0}), 0.04f);
    });
}

TEST(OddMaterials, APaneLetsThroughWhatItDoesNotCover) {
    Scene scene;
    addObject(scene, makeFloor({-1, -1}, {1, 1}), matte(0));
    addObject(scene, makeFloor({-2, -2}, {2, 2}, 1),
              {.color = glm::vec3(0), .alphaMode = AlphaMode::Blend, .opacity = 0.25f});
    scene.lights = {{.type = LightType::Directional, .intensity = kPi}};
    const BakedLevel level = bake(scene, quickly(128));
    for (const float x : {-0.7f, -0.2f, 0.1f, 0.6f}) EXPECT_WITHIN(LightMeter(level).at({x, 0, 0}), 0.75f, 0.02f);
}

TEST(Range, ASmallDimCornerOfABrightLevelIsNotBanded) {
    Scene scene;
    addObject(scene, makeFloor({0, 0}, {10, 8}), matte(0));
    for (int i = 0; i < 20; ++i) addObject(scene, makeFloor({0.5f * i, 0}, {0.5f * i + 0.2f, 8}, 0.5f), matte(0));
    addObject(scene, insideOut(makeBox({20, 0, 0}, {22, 1, 2})), matte(0));
    scene.lights = {{.type = LightType::Directional, .intensity = 12},
                    {.intensity = 0.02f * kPi, .position = {21, 0.9f, 1}}};
    forEachTarget(scene, 256, [](const LightMeter& meter) {
        for (const float x : {0.0f, 0.3f, 0.6f, 0.9f})
            EXPECT_WITHIN(meter.at({21 + x, 0, 1}), 0.018f / std::pow(0.81f + x * x, 1.5f), 0.05f);
    });
}

TEST(Range, LightFromAHundredthToTwentyIsNeitherBandedNorClipped) {
    Scene scene;
    addObject(scene, makeFloor({-1, -1}, {12.6f, 1}), matte(0));
    scene.lights = {{.intensity = 20 * kPi, .position = {0, 1, 0}}};
    BakeOptions options = quickly(512, kAllTargets);
    options.texelsPerMetre = 24;
    const BakedLevel level = bake(scene, options);
    for (std::size_t target = 0; target < 3; ++target) {
        const LightMeter meter(level, target);
        for (int i = 0; i <= 125; ++i) {
            const float x = static_cast<float>(i) / 10;
            EXPECT_WITHIN(meter.at({x, 0, 0}), 20 / std::pow(1 + x * x, 1.5f), 0.03f)
                << nameOf(level.targets[target].target) << " " << x;
        }
    }
}

TEST(Range, ATerminatorWithNoOtherLightStaysFinite) {
    Scene scene;
    addObject(scene, makeGeosphere(1, 1), matte(0.5f));
    scene.lights = {{.intensity = 5, .position = {0.9f, 1.3f, 0.4f}}};
    for (const int atlas : {96, 256}) {
        BakeOptions options = quickly(atlas);
        options.bounces = 0;
        options.samples = 4;
        const BakedLevel level = bake(scene, options);
        EXPECT_TRUE(std::isfinite(level.report.noise));
        EXPECT_TRUE(std::ranges::all_of(level.light[0].pixels, [](const glm::vec4& light) { return light.r >= 0; }));
    }
}

}  // namespace
}  // namespace sconce::test
