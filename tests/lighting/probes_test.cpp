#include <glm/ext/matrix_transform.hpp>

#include "core/color.hpp"
#include "core/math.hpp"
#include "levels.hpp"
#include "scene/probe_light.hpp"
#include "sconce/baked_light.hpp"
#include "sconce/shapes.hpp"
#include "support/draw.hpp"
#include "world/light/probe_field.hpp"

namespace sconce::test {
namespace {

constexpr std::array<glm::vec3, 6> kAxes{{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}};

float lightSeen(const Scene& scene, const glm::vec3& point, const glm::vec3& normal, float distance = 0.3f) {
    Stage stage(scene, {.show = Show::Lighting, .size = {9, 9}});
    stage.view.camera = {.position = point + normal * distance, .lookAt = point, .fov = 30};
    return brightness(meanOf(stage.draw()));
}

TEST(Probes, HoldTheLightOfAGlowingRoomOnEveryNormal) {
    Scene scene;
    addRoom(scene, {{0, 0, 0}, {4, 3, 5}}, {.color = glm::vec3(0.5f), .emission = {1, 2, 3}});
    const World world(baked(scene));
    const world::ProbeField field(world::State::of(world));
    for (const glm::vec3& point : {glm::vec3(2, 1.5f, 2), glm::vec3(0.02f, 0.02f, 0.02f), glm::vec3(3.9f, 2, 1)}) {
        for (const glm::vec3& normal : kAxes) {
            const glm::vec3 light = lightOn(field.lightAt(point), normal);
            EXPECT_NEAR(light.r, 2, 0.1f);
            EXPECT_NEAR(light.b, 6, 0.3f);
        }
    }
}

TEST(Probes, FollowALampExactlyBetweenThem) {
    Scene scene;
    addRoom(scene, {{0, 0, 0}, {6, 3, 6}}, lambert(glm::vec3(0)));
    const glm::vec3 lamp(3, 2, 3);
    scene.lights.push_back(lampAt(lamp));
    scene.probeSettings.spacing = 1;
    const World world(baked(scene));
    const world::ProbeField field(world::State::of(world));
    for (float x = 0.2f; x < 2.5f; x += 0.37f) {
        const glm::vec3 point(x, 1.3f, 2.6f);
        const float facing = 10 / kPi / lengthSquared(lamp - point);
        for (const glm::vec3& normal : kAxes) {
            const float cosine = std::max(glm::dot(normal, glm::normalize(lamp - point)), 0.0f);
            EXPECT_NEAR(lightOn(field.lightAt(point), normal).g, facing * cosine, 0.01f * facing);
        }
    }
}

TEST(Probes, AreBlackInASealedRoom) {
    Scene scene;
    addRoom(scene, {{0, 0, 0}, {4, 3, 4}});
    addObject(scene, makeQuad({-5, -0.5f, 9}, {14, 0, 0}, {0, 0, -14}), lambert(glm::vec3(0.6f)));
    scene.camera.position = {2, 1, 2};
    scene.sky.color = glm::vec3(100);
    scene.lights.push_back(
        {.type = LightType::Directional, .intensity = 100, .direction = glm::normalize(glm::vec3(1, -1, 0))});
    const World world(baked(scene));
    const world::ProbeField field(world::State::of(world));
    for (const float x : {0.001f, 0.2f, 2.0f, 3.999f}) {
        for (const float y : {0.001f, 1.5f, 2.999f})
            EXPECT_EQ(field.lightAround({x, y, x}), glm::vec3(0)) << x << " " << y;
    }
    EXPECT_GT(field.lightAround({-1, 1, 2}).g, 50);
}

TEST(Probes, BringNoSkyToWhatIsSunkInTheGroundOfASealedHut) {
    Scene scene;
    scene.materials = {lambert(glm::vec3(0.5f))};
    scene.terrain = Terrain{.heights = Image<float>(9, 9), .size = {20, 20}, .layers = {{}}};
    for (const float side : {-2.0f, 2.0f}) {
        addObject(scene, makeBox({side - 0.05f, -1, -2}, {side + 0.05f, 2, 2}), lambert(glm::vec3(0.5f)));
        addObject(scene, makeBox({-2, -1, side - 0.05f}, {2, 2, side + 0.05f}), lambert(glm::vec3(0.5f)));
    }
    addObject(scene, makeBox({-2.05f, 2, -2.05f}, {2.05f, 2.1f, 2.05f}), lambert(glm::vec3(0.5f)));
    scene.camera.position = {0, 1, 0};
    scene.sky.color = glm::vec3(1);
    const World world(baked(scene, {.atlas = 96, .samples = 8, .targets = {Target::Float}}));
    const world::ProbeField field(world::State::of(world));
    world::LightVolume volume;
    field.resample({{-0.5f, -0.9f, -0.5f}, {0.5f, 1, 0.5f}}, glm::mat4(1), -1, volume);
    for (const ProbeLight& point : volume.points) EXPECT_LT(brightness(meanLight(point)), 1e-3f);
    EXPECT_GT(field.lightAround({4, 1, 0}).g, 0.5f);
}

TEST(Probes, KeepEachStoreyToItsOwnLight) {
    Scene scene;
    for (int storey = 0; storey < 3; ++storey) {
        glm::vec3 glow(0);
        glow[storey] = 1;
        const auto floor = static_cast<float>(storey) * 2.55f;
        addRoom(scene, {{0, floor, 0}, {4, floor + 2.5f, 4}}, {.color = glm::vec3(0), .emission = glow});
    }
    const World world(baked(scene));
    const world::ProbeField field(world::State::of(world));
    for (int storey = 0; storey < 3; ++storey) {
        for (const float height : {0.01f, 1.2f, 2.49f}) {
            const glm::vec3 light = field.lightAround({1.3f, static_cast<float>(storey) * 2.55f + height, 2});
            EXPECT_NEAR(light[storey], 1, 0.05f);
            EXPECT_EQ(light.r + light.g + light.b, light[storey]);
        }
    }
}

TEST(Probes, ShowNoDipBesideAPillarAroundOne) {
    const Material glowing{.color = glm::vec3(0), .emission = glm::vec3(1)};
    Scene scene;
    addRoom(scene, {{0, 0, 0}, {6, 3, 6}}, glowing);
    scene.probeSettings.spacing = 1;
    addObject(scene, makeBox({2.97f, 0, 2.97f}, {3.57f, 3, 3.57f}), glowing);  // Probes lie at 0.27 past each metre.
    addObject(scene, makeGeosphere(0.25f, 2), lambert(glm::vec3(1))).kind = ObjectKind::Dynamic;
    Stage stage(baked(scene), {.show = Show::Lighting, .size = {9, 9}});
    const int ball = static_cast<int>(stage.world.scene().instances.size()) - 1;
    for (float x = 1.5f; x < 5; x += 0.25f) {
        const glm::vec3 center(x, 1.27f, 3.83f);
        stage.world.setTransform(ball, glm::translate(glm::mat4(1), center));
        stage.view.camera = {.position = center + glm::vec3(0, 0, 1), .lookAt = center, .fov = 18};
        EXPECT_NEAR(brightness(meanOf(stage.draw())), 1, 0.04f) << x;
    }
}

TEST(Probes, LightAMovingBoxAsItsStaticTwinIs) {
    // A dim room under a bright sky, whose walls are 2 cm thick.
    Scene scene;
    addRoom(scene, {{-3, 0, -2}, {3, 3, 2}});
    addObject(scene, makeBox({-3.02f, -0.02f, -2.02f}, {3.02f, 3.02f, 2.02f}), lambert(glm::vec3(0.6f)));
    scene.sky.color = glm::vec3(50);
    scene.lights.push_back(lampAt({0, 2.4f, 0.8f}, 1));
    scene.camera.position = {0, 1, 0};
    const Mesh box = makeBox(glm::vec3(-0.2f), glm::vec3(0.2f));
    const glm::vec3 center(2.3f, 1, -1.3f), mirror(-1, 1, 1);
    addObject(scene, box, lambert(glm::vec3(0.6f)), glm::translate(glm::mat4(1), center * mirror));
    addObject(scene, box, lambert(glm::vec3(0.6f)), glm::translate(glm::mat4(1), center)).kind = ObjectKind::Dynamic;
    const Scene level = baked(scene, {.atlas = 192, .samples = 48, .targets = {Target::Float}});
    for (const glm::vec3& normal : {kAxes[1], kAxes[2], kAxes[3], kAxes[4]}) {
        const float twin = lightSeen(level, (center + normal * 0.2f) * mirror, normal * mirror);
        EXPECT_NEAR(lightSeen(level, center + normal * 0.2f, normal), twin, 0.1f * twin)
            << normal.x << normal.y << normal.z;
    }
}

TEST(Probes, FollowTheSurfacesAndNotTheBox) {
    const auto probesFor = [](float apart) {
        Scene scene;
        addRoom(scene, {{0, 0, 0}, {4, 3, 4}}, {.emission = glm::vec3(1)});
        addRoom(scene, {glm::vec3(apart), glm::vec3(apart) + glm::vec3(4, 3, 4)}, {.emission = glm::vec3(1)});
        return bake(scene, {.atlas = 64, .samples = 4, .bounces = 0, .targets = {Target::Float}}).report.probes;
    };
    EXPECT_LT(probesFor(500), probesFor(5) * 3 / 2);
}

TEST(Probes, RefuseASpacingThatIsTooFine) {
    Scene scene = roomsInARow(1);
    scene.probeSettings.spacing = 0.001f;
    EXPECT_THROW(baked(scene), Error);
}

TEST(LightPlane, ShadesByItsFormula) {
    Scene scene;
    addRoom(scene, {{-3, 0, -3}, {3, 3, 3}}, lambert(glm::vec3(0)));
    scene.lights.push_back(lampAt({0, 2.9f, 0}));
    scene.lights[0].name = "lamp";
    scene.lights[0].mode = LightMode::Switchable;
    scene.ambient = {0.1f, 0.2f, 0.3f};
    scene.probeSettings = {.type = ProbeType::Plane, .spacing = 0.1f};
    const glm::vec3 center(1, 0.7f, -0.5f);
    addObject(scene, makeBox(center - 0.2f, center + 0.2f), lambert(glm::vec3(1))).kind = ObjectKind::Dynamic;
    Stage stage(baked(scene), {.show = Show::Lighting, .size = {9, 9}});
    for (const float level : {1.0f, 0.3f}) {
        stage.world.set("lamp", level);
        for (const glm::vec3& normal : kAxes) {
            const glm::vec3 point = center + normal * 0.2f;
            const float b = level * 10 / kPi * 1.4f / std::pow(glm::length(glm::vec3(point.x, 1.4f, point.z)), 3.0f);
            const float expected =
                0.2f * (0.6f * b + 0.3f) + 2 * b * (std::max(normal.y, 0.0f) + 0.3f * std::max(-normal.y, 0.0f));
            stage.view.camera = {.position = point + normal * 0.3f, .lookAt = point, .fov = 10};
            EXPECT_NEAR(middleOf(stage.draw()).g, expected, 0.02f * expected);
        }
    }
}

TEST(LightPlane, AsksForAnAmbientLight) {
    Scene scene = roomsInARow(1);
    scene.probeSettings.type = ProbeType::Plane;
    const std::vector<std::string> warnings = bake(scene, {.atlas = 32, .samples = 1}).report.warnings;
    EXPECT_TRUE(
        std::ranges::any_of(warnings, [](const std::string& text) { return text.find("ambient") != text.npos; }));
}

TEST(LightPlane, FitsTheLevelAndBlurs) {
    Scene scene;
    addRoom(scene, {{10, 0, -2}, {18, 3, 2}}, lambert(glm::vec3(0)));
    scene.lights.push_back(lampAt({14, 2.5f, 0}));
    scene.probeSettings = {.type = ProbeType::Plane, .height = 2};
    const LightPlane sharp = *baked(scene).baked->lightPlane;
    EXPECT_EQ(sharp.bounds.min, glm::vec3(10, 2, -2));
    EXPECT_EQ(sharp.bounds.max, glm::vec3(18, 2, 2));
    scene.probeSettings.blur = 1;
    const LightPlane soft = *baked(scene).baked->lightPlane;
    EXPECT_LT(middleOf(soft.light).g, 0.6f * middleOf(sharp.light).g);
    EXPECT_NEAR(meanOf(soft.light).g, meanOf(sharp.light).g, 0.03f * meanOf(sharp.light).g);
}

}  // namespace
}  // namespace sconce::test
