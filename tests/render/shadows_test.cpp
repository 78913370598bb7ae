#include <glm/ext/matrix_transform.hpp>

#include "baked_scenes.hpp"
#include "render/shadows/cascades.hpp"
#include "support/baked_light.hpp"

namespace sconce::test {
namespace {

RUN_ON_BOTH_APIS(Shadows);

// Above the camera, a roof covers the floor's left half.
Scene roofedFloor(const Light& light, const Material& roof = {}) {
    Scene scene = floorScene();
    addObject(scene, makeQuad({-2, 2, 2}, {2, 0, 0}, {0, 0, -4}), roof);
    scene.lights = {light};
    return scene;
}

const Light kOverheadSpot{.type = LightType::Spot, .intensity = 100 * kPi, .position = {0, 10, 0}, .innerCone = 30};

TEST_P(Shadows, SunAndSpotAreStoppedByEitherSideOfAFace) {
    for (const Light& light : {sunFrom({0, 1, 0}), kOverheadSpot}) {
        Scene scene = roofedFloor(light);
        for (int side = 0; side < 2; ++side) {
            const HdrImage picture = draw(scene, shot());
            EXPECT_EQ(floorAt(picture, -0.1f, 0), glm::vec3(0));
            EXPECT_TRUE(within(floorAt(picture, 0.1f, 0), glm::vec3(1)));
            flipFaces(scene.meshes[1]);
        }
    }
}

TEST_P(Shadows, ABulbWithinASpotsRadiusCastsNone) {
    Scene scene = roofedFloor(kOverheadSpot);
    scene.lights[0].radius = 0.08f;
    addObject(scene, makeGeosphere(0.06f, 2), {}, glm::translate(glm::mat4(1), kOverheadSpot.position));
    const HdrImage picture = draw(scene, shot());
    EXPECT_EQ(floorAt(picture, -0.1f, 0), glm::vec3(0));
    EXPECT_TRUE(within(floorAt(picture, 0.1f, 0), glm::vec3(1)));
}

TEST_P(Shadows, AClosedBulbCastsNoneThoughAShadeInTheSameMeshDoes) {
    Scene scene = floorScene();
    scene.lights = {kOverheadSpot};
    Mesh lamp = makeBox(glm::vec3(-0.1f), glm::vec3(0.1f));
    const Mesh shade = makeQuad({-0.2f, -0.05f, 0.2f}, {0.2f, 0, 0}, {0, 0, -0.4f});
    const auto first = static_cast<std::uint32_t>(lamp.positions.size());
    for (const std::uint32_t index : shade.indices) lamp.indices.push_back(first + index);
    forEachAttribute([](auto& to, const auto& from) { to.insert(to.end(), from.begin(), from.end()); }, lamp, shade);
    const int torch = addMover(scene, lamp, {}, placedAt(kOverheadSpot.position));
    Stage stage(scene, shot());
    for (const float x : {0.0f, 0.5f}) {
        Light spot = kOverheadSpot;
        spot.position.x = x;
        stage.world.setLight(0, spot);
        stage.world.setTransform(torch, placedAt(spot.position));
        const HdrImage picture = stage.draw();
        EXPECT_EQ(floorAt(picture, x - 0.1f, 0), glm::vec3(0));
        EXPECT_TRUE(within(floorAt(picture, x + 0.1f, 0), glm::vec3(1)));
    }
    stage.world.setTransform(torch, placedAt({0.5f, 9.7f, 0}));
    EXPECT_EQ(floorAt(stage.draw(), 0.6f, 0), glm::vec3(0)) << "the lamp has left its bulb";
}

TEST(Shadow, OfASpotFollowsItsRadius) {
    Scene scene = floorScene();
    scene.lights = {kOverheadSpot};
    addObject(scene, makeBox({-0.3f, -0.3f, -0.3f}, {0.3f, -0.2f, 0.3f}), {}, placedAt(kOverheadSpot.position));
    Stage stage(scene);
    EXPECT_EQ(middleOf(stage.draw()).g, 0);
    scene.lights[0].radius = 0.6f;
    stage.world.setLight(0, scene.lights[0]);
    EXPECT_GT(middleOf(stage.draw()).g, 0.9f);
}

TEST(Shadow, ALargeBoxOrAnOpenCupAroundASpotIsNoBulb) {
    Mesh cup = makeBox(glm::vec3(-0.1f), glm::vec3(0.1f));
    for (std::size_t i = 0; i < cup.indices.size(); i += 3) {
        if (cup.normals[cup.indices[i]].x > 0.5f) cup.indices[i + 1] = cup.indices[i];
    }
    for (const Mesh& mesh : {makeBox(glm::vec3(-0.3f), glm::vec3(0.3f)), cup}) {
        Scene scene = floorScene();
        scene.lights = {kOverheadSpot};
        addObject(scene, mesh, {}, placedAt(kOverheadSpot.position));
        EXPECT_EQ(middleColor(scene), glm::vec3(0));
    }
}

TEST_P(Shadows, OnlyTheSolidPartOfAMaskShades) {
    Scene scene = roofedFloor(sunFrom({0, 1, 0}), {.alphaMode = AlphaMode::Mask});
    scene.materials[1].map(MapSlot::Color) =
        addMap(scene, paint(1, 8, [](int, int y) { return BytePixel(y < 4 ? 255 : 0); }));
    const HdrImage picture = draw(scene, shot(Show::Lighting));
    EXPECT_EQ(floorAt(picture, -0.5f, -0.5f), glm::vec3(0));
    EXPECT_TRUE(within(floorAt(picture, -0.5f, 0.5f), glm::vec3(1)));
}

TEST_P(Shadows, EveryFurtherSunIsStoppedToo) {
    Scene scene = roofedFloor(sunFrom({0, 1, 0}, 2));
    for (int suns = 1; suns <= 7; suns += 3) {
        scene.lights.resize(1 + suns, sunFrom({0.25f, 1, 0}));
        const float further = static_cast<float>(suns) * -scene.lights[1].direction.y;
        const HdrImage picture = draw(scene, shot());
        EXPECT_EQ(floorAt(picture, -0.7f, 0), glm::vec3(0));
        EXPECT_TRUE(within(floorAt(picture, -0.25f, 0), glm::vec3(further)));
        EXPECT_TRUE(within(floorAt(picture, 0.25f, 0), glm::vec3(2 + further)));
    }
}

TEST(Shadow, ASecondBakedSunDoesNotLightAMovingThingThroughARoof) {
    Scene scene = bakedFloor({.light = halfTexels(1, {glm::vec3(0)})});
    scene.meshes[0].positions = makeQuad({-200, 2, 200}, {200, 0, 0}, {0, 0, -400}).positions;
    editLight(scene).probeGrid = evenGrid(glm::vec3(0));
    scene.lights = {sunFrom({0, 1, 0}, 2), sunFrom({0.25f, 1, 0})};
    scene.exposure = 1;
    const int mover = addMover(scene, floorMesh());
    Stage stage(scene);
    const HdrImage picture = stage.draw();
    EXPECT_EQ(floorAt(picture, -0.8f, 0), glm::vec3(0));
    EXPECT_TRUE(within(floorAt(picture, -0.25f, 0), glm::vec3(-scene.lights[1].direction.y)));

    const auto drawCallsAfterMoving = [&](float x) {
        stage.world.setTransform(mover, placedAt({x, 0, 0}));
        return stage.renderer.drawOffscreen(stage.view).drawCalls;
    };
    const auto withTwoSuns = drawCallsAfterMoving(0.01f);
    stage.world.setLight(1, sunFrom({0.25f, 1, 0}, 0));
    EXPECT_EQ(drawCallsAfterMoving(0.02f), withTwoSuns) << "the second sun's maps are kept";
}

TEST(Shadow, AHillShadesTheGroundFromASecondSun) {
    Scene scene;
    scene.materials = {{}};
    scene.terrain = Terrain{Image<float>(65, 65, 0.0f), {64, 64}, {{}}};
    for (int z = 0; z < 65; ++z) scene.terrain->heights.at(40, z) = 10;
    scene.lights = {sunFrom({0, 1, 0}, 2), sunFrom({1, 1, 0})};
    Stage stage(scene, {.show = Show::Lighting});
    for (const auto& [x, light] : {std::pair(3.0f, 2.0f), {-8.0f, 2 + std::sqrt(0.5f)}}) {
        stage.view.camera = {.position = {x, 5, 0}, .lookAt = {x, 0, 0}};
        EXPECT_TRUE(within(middleOf(stage.draw()), glm::vec3(light), 0.02f)) << x;
    }
}

TEST(Shadow, NoSurfaceShadesItselfEvenUnderALowSun) {
    for (const Detail detail : {Detail::High, Detail::Low}) {
        Scene scene;
        addObject(scene, floorMesh(300));
        scene.lights = {sunFrom({0.8f, 0.1f, 0.6f})};
        for (const glm::vec4& pixel : draw(scene, {.size = {96, 96}, .options = {.detail = detail}}).pixels) {
            ASSERT_TRUE(within(pixel, glm::vec3(-scene.lights[0].direction.y * pixel.a)));
        }
    }
}

TEST(Shadow, AClosedRoomStaysDark) {
    Scene scene;
    Mesh room = makeBox({-2, 0, -2}, {2, 3, 2});
    flipFaces(room);
    addObject(scene, room);
    scene.camera = {.position = {1, 1.5f, 1}, .lookAt = {-2, 1.5f, -2}, .fov = 100};
    scene.lights = {sunFrom({-1, 1, -0.2f})};
    EXPECT_LT(meanOf(draw(scene, {.size = {128, 128}})).r, 1e-4f);
}

TEST(Shadow, EdgesAreSharpNearbyAndPresentFarAway) {
    Scene scene = roofedFloor(sunFrom({0, 1, 0}));
    scene.meshes[0] = floorMesh(500);
    scene.meshes[1] = makeQuad({-500, 2, 500}, {500, 0, 0}, {0, 0, -1000});
    scene.camera = {.position = {0, 1, 0}, .lookAt = {0, 0, -2}};
    const HdrImage picture = draw(scene, {.size = {64, 64}});
    for (int y = 4; y < 64; ++y) {
        EXPECT_EQ(picture.at(30, y).r, 0) << y;
        EXPECT_NEAR(picture.at(33, y).r / picture.at(33, y).a, 1, 0.01f) << y;
    }
}

TEST(Shadow, MapsAreKeptUntilSomethingMoves) {
    for (const Light& light : {sunFrom({0, 1, 0}), kOverheadSpot}) {
        Scene scene = roofedFloor(light);
        scene.exposure = 1;
        Stage stage(scene);
        EXPECT_GT(stage.renderer.drawOffscreen(stage.view).drawCalls, 1);
        stage.view.camera.position.x += 0.001f;
        EXPECT_EQ(stage.renderer.drawOffscreen(stage.view).drawCalls, 1);

        stage.view.camera = scene.camera;
        stage.world.setTransform(1, glm::translate(glm::mat4(1), {2, 0, 0}));
        const HdrImage picture = stage.draw();
        EXPECT_GT(floorAt(picture, -0.5f, 0).r, 0.9f);
        EXPECT_EQ(floorAt(picture, 0.5f, 0).r, 0);
    }
}

TEST(Cascades, KeepTheirSizeAndLieOnWholeTexelsAsTheCameraTurns) {
    constexpr int kSide = 1024;
    const auto fit = [](float angle) {
        const glm::vec3 eye(3, 2, 1);
        auto viewpoint = render::Viewpoint::of({eye, eye + glm::vec3(std::cos(angle), 0, std::sin(angle))}, 1.5f);
        viewpoint.fitDepth({1, 300 + 20 * angle});
        return render::fitCascades(viewpoint, {.halfSize = {400, 10, 400}}, frameAround({0.6f, 0.8f, 0}), kSide, {});
    };
    const render::Cascades first = fit(0);
    ASSERT_EQ(first.count, render::kMaxCascades);
    for (float angle : {0.1f, 1.0f, 2.5f}) {
        const render::Cascades turned = fit(angle);
        for (int i = 0; i < first.count; ++i) {
            const render::Square& square = turned.squares[i];
            EXPECT_EQ(square.halfSide, first.squares[i].halfSide);
            const glm::dvec2 texels = square.center / (2 * square.halfSide / kSide);
            EXPECT_LT(glm::distance(texels, glm::round(texels)), 1e-6);
        }
    }
}

}  // namespace
}  // namespace sconce::test
