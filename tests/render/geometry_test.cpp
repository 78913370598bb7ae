#include <algorithm>

#include <glm/ext/matrix_transform.hpp>

#include "scenes.hpp"

namespace sconce::test {
namespace {

RUN_ON_BOTH_APIS(Geometry);

glm::mat4 movedBy(const glm::vec3& offset) {
    return glm::translate(glm::mat4(1), offset);
}

TEST_P(Geometry, DepthIsInMetresAlongTheViewAxis) {
    Scene scene = floorScene();
    scene.meshes[0] = floorMesh(5000);
    scene.camera.position.y = 1234.5f;
    for (const glm::vec4& pixel : draw(scene, shot(Show::Depth)).pixels) ASSERT_NEAR(pixel.r, 1234.5f, 0.01f);
}

TEST_P(Geometry, NormalsUseTheInverseTransposeAndSurviveMirroring) {
    for (const float scale : {2.0f, -2.0f}) {
        Scene scene = floorScene();
        scene.meshes[0] = makeQuad({-1, 1, 1}, {2, -2, 0}, {0, 0, -2});
        scene.instances[0].worldFromObject = glm::scale(glm::mat4(1), {scale, 1, 1});
        EXPECT_TRUE(near(middleColor(scene, shot(Show::Normal)), glm::normalize(glm::vec3(1 / scale, 1, 0)), 1e-4f));
    }
}

TEST_P(Geometry, BlendsFromBackToFrontFromEitherSide) {
    Scene scene;
    const std::array<glm::vec3, 3> colors{glm::vec3(0, 1, 0), {1, 0, 0}, {0, 0, 1}};
    for (const glm::vec3& color : colors) {
        addObject(scene, floorMesh(),
                  {.shading = Shading::Unlit,
                   .color = color,
                   .alphaMode = AlphaMode::Blend,
                   .opacity = 0.5f,
                   .doubleSided = true},
                  movedBy({0, color.r - color.b, 0}));
    }
    scene.camera = {.position = {0, 5, 0}, .lookAt = {0, 0, 0}};
    EXPECT_TRUE(near(middleOf(draw(scene, shot())), {0.5f, 0.25f, 0.125f, 0.875f}));
    scene.camera.position.y = -5;
    EXPECT_TRUE(near(middleOf(draw(scene, shot())), {0.125f, 0.25f, 0.5f, 0.875f}));
}

TEST_P(Geometry, MsaaGivesEdgesPartialCoverage) {
    Scene scene = floorScene();
    scene.camera = {.position = {0.3f, 3, 1}, .lookAt = {0, 0, 0}};
    const auto partialPixels = [&](int samples) {
        const HdrImage picture = draw(scene, {.api = GetParam(), .options = {.msaa = samples}});
        return std::count_if(picture.pixels.begin(), picture.pixels.end(), [](auto p) { return p.a > 0 && p.a < 1; });
    };
    EXPECT_EQ(partialPixels(1), 0);
    EXPECT_GT(partialPixels(4), 20);
    EXPECT_GT(partialPixels(1000), 20);
}

Scene ballOnFloor(float scale, const glm::vec3& offset, bool moveVertices) {
    Scene scene;
    const glm::mat4 placement = glm::scale(movedBy(offset), glm::vec3(scale));
    for (const Mesh& mesh : {floorMesh(4), makeGeosphere(1, 1), makeBox({1, 0, 0}, {2, 2, 1})}) {
        addObject(scene, moveVertices ? transformed(mesh, placement) : mesh, {.specular = glm::vec3(1)},
                  moveVertices ? glm::mat4(1) : placement);
    }
    scene.camera = {.position = placement * glm::vec4(1, 3, 5, 1), .lookAt = offset};
    scene.lights = {
        sunFrom({1, 2, 0.5f}),
        {.type = LightType::Spot, .intensity = 20 * scale * scale, .position = placement * glm::vec4(-1, 4, 0, 1)}};
    return scene;
}

TEST(Precision, ThePictureIsTheSameAtAnyScaleAndPlace) {
    const Shot shot{.size = {96, 96}};
    const HdrImage expected = draw(ballOnFloor(1, glm::vec3(0), false), shot);
    ASSERT_GT(meanOf(expected).r, 0.3f);
    EXPECT_LT(meanDifference(expected, draw(ballOnFloor(1000, glm::vec3(0), true), shot)), 0.002f);
    EXPECT_LT(meanDifference(expected, draw(ballOnFloor(0.001f, glm::vec3(0), false), shot)), 0.002f);
    EXPECT_LT(meanDifference(expected, draw(ballOnFloor(1, {2e6f, -1e6f, 4e6f}, false), shot)), 0.002f);
    EXPECT_LT(meanDifference(expected, draw(ballOnFloor(1, {2e4f, -1e4f, 1e4f}, true), shot)), 0.002f);
}

TEST(Precision, ACloseUpAndAFarMountainShareAPicture) {
    Scene scene;
    addObject(scene, makeQuad({-1, -1, -0.02f}, {1, 0, 0}, {0, 2, 0}));
    addObject(scene, makeQuad({-9e3f, -9e3f, -5e3f}, {2e4f, 0, 0}, {0, 2e4f, 0}));
    scene.camera = {.position = {0, 0, 0}, .lookAt = {0, 0, -1}};
    const HdrImage depth = draw(scene, {.show = Show::Depth});
    EXPECT_NEAR(depth.at(8, 16).r, 0.02f, 1e-5f);
    EXPECT_NEAR(depth.at(24, 16).r, 5e3f, 0.1f);
}

TEST(Precision, APosterStaysInFrontOfItsWallInARoomMeasuredInMillimetres) {
    Scene scene;
    addObject(scene, makeQuad({-9e3f, -9e3f, -29999}, {18e3f, 0, 0}, {0, 18e3f, 0}), {.color = {1, 0, 0}});
    Mesh room = makeBox(glm::vec3(-3e4f), glm::vec3(3e4f));
    flipFaces(room);
    addObject(scene, room);
    scene.camera = {.position = {5e3f, 0, 0}, .lookAt = {0, 0, -3e4f}, .fov = 20};
    EXPECT_EQ(meanOf(draw(scene, {.show = Show::Albedo})), glm::vec3(1, 0, 0));
}

TEST(Viewpoint, LooksStraightDownOrUpWithXToTheRight) {
    for (const float height : {3.0f, -3.0f}) {
        Scene scene = floorScene({.doubleSided = true});
        scene.instances[0].worldFromObject = movedBy({1, 0, -1});
        scene.camera.position.y = height;
        const HdrImage picture = draw(scene);
        EXPECT_EQ(picture.at(22, height > 0 ? 10 : 22).a, 1);
        EXPECT_EQ(picture.at(22, height > 0 ? 22 : 10).a, 0);
    }
}

TEST(Viewpoint, RefusesACameraThatLooksNowhere) {
    Scene scene = floorScene();
    scene.camera.lookAt = scene.camera.position;
    EXPECT_THROW(draw(scene), Error);
    EXPECT_THROW(draw(floorScene(), {.size = {-1, 5}}), Error);
    EXPECT_THROW(draw(floorScene(), {.size = {100000, 1}}), Error);
}

TEST(Backfaces, ArePaintedRed) {
    Scene scene = floorScene();
    const glm::vec3 front = middleColor(scene, {.show = Show::Backfaces});
    EXPECT_EQ(front.r, front.g);
    flipFaces(scene.meshes[0]);
    EXPECT_TRUE(near(middleColor(scene, {.show = Show::Backfaces}), {1, 0, 0}, 0.01f));
}

TEST(Culling, CopiesShareDrawCallsAndThoseOutOfViewCostNothing) {
    Scene scene = floorScene({.shading = Shading::Unlit});
    scene.exposure = 1;
    scene.meshes[0] = floorMesh(0.02f);
    scene.instances.clear();
    for (int i = 0; i < 2500; ++i) {
        const glm::vec3 place =
            glm::vec3(i % 50 - 24.5f, 0, i / 50 - 24.5f) * 0.04f;  // NOLINT(bugprone-integer-division)
        scene.instances.push_back({.worldFromObject = movedBy(place)});
        scene.instances.push_back({.worldFromObject = movedBy(place + glm::vec3(3, 0, 0))});
    }
    Stage stage(scene, {.size = {32, 32}});
    const FrameStatistics statistics = stage.renderer.drawOffscreen(stage.view);
    EXPECT_EQ(statistics.triangles, 5000);
    EXPECT_LE(statistics.drawCalls, 3);
    EXPECT_EQ(meanOf(stage.draw()), glm::vec3(1));
}

TEST(Culling, ALargeMeshIsDrawnWholeOrInPart) {
    Scene scene = floorScene();
    scene.meshes[0] = makeGeosphere(1, 6);
    scene.camera = {.position = {0, 0, 4}, .lookAt = {0, 0, 0}, .fov = 40};
    Stage stage(scene, {.show = Show::Depth});
    EXPECT_EQ(stage.renderer.drawOffscreen(stage.view).triangles, scene.meshes[0].triangleCount());
    stage.view.camera.fov = 2;
    EXPECT_LT(stage.renderer.drawOffscreen(stage.view).triangles, scene.meshes[0].triangleCount() / 3);
    EXPECT_TRUE(within(meanOf(stage.draw()), glm::vec3(3)));
}

TEST(Culling, EmptyAndDegenerateMeshesDrawNothing) {
    Scene scene = floorScene();
    scene.lights = {sunFrom({1, 1, 1})};
    scene.instances[0].worldFromObject = glm::scale(glm::mat4(1), glm::vec3(0));
    addObject(scene, {});
    for (const glm::vec4& pixel : draw(scene).pixels) ASSERT_EQ(pixel, glm::vec4(0));
}

}  // namespace
}  // namespace sconce::test
