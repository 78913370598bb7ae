#include <glm/ext/matrix_transform.hpp>

#include "baked.hpp"
#include "core/math.hpp"

namespace sconce::test {
namespace {

constexpr glm::vec3 kLampPlace(0, 1, 0);

// The lamp gives the floor below it a light of 1.
Scene lampOverAFloor(float radius) {
    Scene scene;
    addObject(scene, makeFloor({-1, -1}, {1, 1}), matte(0));
    scene.lights = {{.intensity = kPi, .position = kLampPlace, .radius = radius}};
    return scene;
}

void addAroundLamp(Scene& scene, Mesh mesh, Material material = matte(0)) {
    addObject(scene, std::move(mesh), std::move(material), glm::translate(glm::mat4(1), kLampPlace));
}

TEST(Bulbs, WhatLiesWithinALampsRadiusCastsNoShadow) {
    Scene scene = lampOverAFloor(0.08f);
    addAroundLamp(scene, makeGeosphere(0.06f, 2));
    EXPECT_WITHIN(LightMeter(bake(scene, quickly(64))).at({0, 0, 0}), 1, 0.01f);

    scene = lampOverAFloor(0.08f);
    addAroundLamp(scene, makeBox({-0.03f, -0.06f, -0.03f}, {0.03f, -0.02f, 0.03f}));
    EXPECT_WITHIN(LightMeter(bake(scene, quickly(64))).at({0, 0, 0}), 1, 0.01f);
}

TEST(Bulbs, ASmallClosedMeshAroundALampIsItsBulb) {
    for (const bool doubleSided : {false, true}) {
        for (const float radius : {0.0f, 0.02f}) {
            Scene scene = lampOverAFloor(radius);
            addAroundLamp(scene, makeGeosphere(0.06f, 2), {.doubleSided = doubleSided});
            const BakedLevel level = bake(scene, quickly(64));
            EXPECT_WITHIN(LightMeter(level).at({0, 0, 0}), 1, 0.01f);
            EXPECT_EQ(level.report.warnings, std::vector<std::string>());
        }
    }
}

TEST(Bulbs, StillShadeOtherLamps) {
    Scene scene = lampOverAFloor(0);
    addAroundLamp(scene, makeGeosphere(0.2f, 2));
    scene.lights.push_back({.type = LightType::Directional, .intensity = kPi});
    EXPECT_WITHIN(LightMeter(bake(scene, quickly(64))).at({0, 0, 0}), 1, 0.01f);
}

TEST(Bulbs, AShadeThatIsOpenAboveIsNone) {
    Scene scene = lampOverAFloor(0.02f);
    Mesh cup = makeBox(glm::vec3(-0.1f), glm::vec3(0.1f));
    for (std::size_t end = cup.indices.size(); end > 0; end -= 3) {
        const auto last = cup.indices.begin() + static_cast<int>(end);
        if (cup.normals[last[-1]].y > 0) cup.indices.erase(last - 3, last);
    }
    addAroundLamp(scene, cup, {.color = glm::vec3(0), .doubleSided = true});
    EXPECT_EQ(LightMeter(bake(scene, quickly(64))).at({0, 0, 0}), 0);
}

TEST(Bulbs, AWallThatTheRadiusReachesThroughStillStopsTheLight) {
    Scene scene = lampOverAFloor(0.2f);
    addAroundLamp(scene, makeBox({-1.5f, -0.1f, -1.5f}, {1.5f, -0.05f, 1.5f}));
    EXPECT_EQ(LightMeter(bake(scene, quickly(64))).at({0, 0, 0}), 0);
}

}  // namespace
}  // namespace sconce::test
