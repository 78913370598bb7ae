#include <gmock/gmock.h>

#include "displayed.hpp"
#include "sconce/bake.hpp"
#include "support/files.hpp"

namespace sconce::test {
namespace {

RUN_ON_BOTH_APIS(CustomMaterials);

Shader surfaceShader(const std::string& body, const std::string& declarations = "") {
    return {.source = declarations + "\nvoid surface(inout Pixel p) { " + body + " }"};
}

Shader vertexShader(const std::string& body, const std::string& declarations = "") {
    return {.source = declarations + "\nvoid vertex(inout Vertex v) { " + body + " }", .reach = 10};
}

TEST_P(CustomMaterials, AreLitAndFoggedAsThePlainMaterialThatTheyImitate) {
    const glm::vec3 color(0.2f, 0.5f, 0.8f), emission(0.3f, 0, 0.1f);
    Scene realTime = floorScene(), probed = floorScene();
    realTime.lights = {sunFrom({1, 2, 0}),
                       {.type = LightType::Spot, .mode = LightMode::Dynamic, .position = {0, 3, 0}}};
    addObject(realTime, makeQuad({-2, 2, 2}, {2, 0, 0}, {0, 0, -4}));
    probed.instances[0].kind = ObjectKind::Dynamic;
    editLight(probed).probeGrid = evenGrid({1, 2, 3});
    for (Scene scene : {realTime, probed, bakedFloor({.light = halfTexels(2, {{1, 2, 3}, {3, 2, 1}})})}) {
        scene.fog = {{0.1f, 0.2f, 0.3f}, 0.4f};
        for (const Shading shading : {Shading::Unlit, Shading::Gouraud, Shading::BlinnPhong, Shading::Pbr}) {
            scene.materials[0] = {
                .shading = shading, .color = color, .emission = emission, .metallic = 0.5f, .roughness = 0.4f};
            const HdrImage plain = draw(scene, shot());
            scene.materials[0] = {.shading = shading};
            scene.materials[0].shader =
                surfaceShader("p.color *= color; p.emission += glow; p.metallic = 0.5; p.roughness = 0.4;",
                              "uniform vec3 color, glow;");
            scene.materials[0].shader.uniforms = {{"color", color}, {"glow", emission}};
            EXPECT_GT(meanOf(plain).g, 0.1f);
            EXPECT_LT(meanDifference(draw(scene, shot()), plain), 0.002f) << static_cast<int>(shading);
        }
    }
}

TEST_P(CustomMaterials, TurnTheNormalInEitherStage) {
    for (const Shader& shader :
         {surfaceShader("p.normal = vec3(3, 4, 0);"), vertexShader("v.normal = vec3(3, 4, 0);")}) {
        Scene scene = floorScene({.shading = Shading::Lambert, .shader = shader});
        scene.lights = {sunFrom({0, 1, 0})};
        EXPECT_TRUE(within(middleColor(scene, shot()), glm::vec3(0.8f)));
    }
}

TEST_P(CustomMaterials, KnowThePlaceTheEyeAndTheTime) {
    Scene scene = floorScene({.shader = surfaceShader("p.emission = vec3(p.position.x + p.uv.x, p.toEye.y, time);")});
    scene.instances[0].worldFromObject = placedAt({7, 0, 0});
    scene.camera = {.position = {7, 4, 3}, .lookAt = {7, 0, 0}};
    scene.exposure = 1;
    Stage stage(scene, shot());
    stage.world.advance(2.5);
    EXPECT_TRUE(within(middleOf(stage.draw()), {7.5f, 0.8f, 2.5f}));
}

TEST_P(CustomMaterials, AMovedOrDissolvedSurfaceTakesItsShadowAlong) {
    const Shader slides = vertexShader("v.position.x += time;");
    const Shader dissolves = surfaceShader("p.opacity = step(abs(p.position.x + 1.0 - time), 1.0);");
    for (const bool isMasked : {false, true}) {
        for (const Light& light :
             {sunFrom({0, 1, 0}),
              Light{.type = LightType::Spot, .intensity = 100 * kPi, .position = {0, 10, 0}, .innerCone = 30}}) {
            Scene scene = floorScene();
            scene.lights = {light};
            addObject(
                scene, makeQuad({-2, 2, 2}, {isMasked ? 4 : 2, 0, 0}, {0, 0, -4}),
                {.alphaMode = isMasked ? AlphaMode::Mask : AlphaMode::Opaque, .shader = isMasked ? dissolves : slides});
            Stage stage(scene, shot());
            for (const float side : {-0.5f, 0.5f}) {
                const HdrImage picture = stage.draw();
                EXPECT_EQ(floorAt(picture, side, 0).r, 0) << isMasked << side;
                EXPECT_GT(floorAt(picture, -side, 0).r, 0.9f) << isMasked << side;
                stage.world.advance(2);
            }
        }
    }
}

TEST_P(CustomMaterials, WhatMovesIntoViewIsNotCulledOrClipped) {
    Scene scene = flatScene({1, 0, 0});
    Material green = unlit({0, 1, 0});
    green.shader = vertexShader("v.position += vec3(-8.0, 0.9, 0.0);");
    addObject(scene, floorMesh(0.2f), green, placedAt({8, 0, 0}));
    EXPECT_TRUE(near(middleColor(scene, shot()), {0, 1, 0}));
}

TEST_P(CustomMaterials, ReadTexturesAsColourOrDataAlsoAfterABake) {
    Scene scene = floorScene({.color = glm::vec3(0)});
    const Map grey = addMap(scene, ByteImage(8, 8, BytePixel(128)));
    Shader& shader = scene.materials[0].shader = surfaceShader(
        "p.emission = vec3(texture(paint, p.uv).r, texture(data, p.uv).ba);", "uniform sampler2D paint, data;");
    shader.textures = {{"paint", grey}, {"data", grey, false}};
    const glm::vec3 expected(linearFromSrgb(128), 128 / 255.0f, 128 / 255.0f);
    EXPECT_TRUE(within(middleColor(scene, shot()), expected));
    const BakedLevel baked = bake(
        scene, {.quality = Quality::Draft, .atlas = 16, .samples = 1, .targets = {Target::Desktop, Target::Mobile}});
    for (const int target : {0, 1}) EXPECT_TRUE(within(middleColor(sceneFor(baked, target), shot()), expected, 0.04f));
}

TEST_P(CustomMaterials, NamesThatTheEngineHasAreFreeToUse) {
    const Shader shader = surfaceShader("Surface s = Surface(uColor); p.emission = shade(s) * float(on ? count : 0);",
                                        "#define SMALL 2.0\nuniform vec3 uColor; uniform int count; uniform bool on;\n"
                                        "struct Surface { vec3 color; }; const float PI = 3.0;\n"
                                        "vec3 shade(Surface s) { return s.color * PI * SMALL; }");
    Stage stage(floorScene({.shader = shader}), shot());
    EXPECT_EQ(meanOf(stage.draw()), glm::vec3(0));
    stage.world.setUniform(0, "uColor", glm::vec3(1, 2, 3));
    stage.world.setUniform(0, "count", 2);
    stage.world.setUniform(0, "on", 1);
    EXPECT_TRUE(within(meanOf(stage.draw()), {12, 24, 36}));
}

TEST_P(CustomMaterials, TheDriversComplaintNamesTheUsersFileAndLine) {
    const TempFolder folder;
    const std::string start = "\xef\xbb\xbf// Caf\xc3\xa9\r\n/* Two\r\nlines */\r\nuniform float heat;\r\n";
    for (const char* rest : {"void surface(inout Pixel p) {\r\n  p.color = missing;\r\n}",
                             "void vertex(inout Vertex v) {\r\n  v.position = heat +* 2.0;\r\n}"}) {
        Stage stage(floorScene({.shader = loadShader(folder.write("lava.glsl", start + rest))}), shot());
        EXPECT_THAT([&] { stage.draw(); },
                    testing::ThrowsMessage<Error>(
                        testing::AllOf(testing::HasSubstr("lava.glsl:6: "), testing::Not(testing::HasSubstr("\n")))));
        stage.world.setMaterial(0, {.shader = surfaceShader("p.emission = vec3(1);")});
        EXPECT_TRUE(within(meanOf(stage.draw()), glm::vec3(1)));
    }
}

TEST_P(CustomMaterials, OneActorOfACrowdHasItsOwnTintMaterialAndUniforms) {
    Scene scene = floorScene();
    scene.ambient = glm::vec3(1);
    Material skin{.color = glm::vec3(0.5f), .shader = surfaceShader("p.emission.b += heat;", "uniform float heat;")};
    skin.shader.uniforms = {{"heat", 1}};
    addProp(scene, "zombie", floorMesh(0.1f), skin);
    Stage stage(scene, shot());
    World& world = stage.world;
    std::vector<ActorId> crowd;
    const std::array places{-0.75f, -0.25f, 0.25f, 0.75f};
    crowd.reserve(places.size());
    for (const float x : places) crowd.push_back(world.spawn("zombie", placedAt({x, 0.01f, 0})));
    const auto expectColors = [&](const std::array<glm::vec3, 4>& colors) {
        const HdrImage picture = stage.draw();
        for (int i = 0; i < 4; ++i) EXPECT_TRUE(near(floorAt(picture, places[i], 0), colors[i], 0.01f)) << i;
    };
    const glm::vec3 usual(0.5f, 0.5f, 1.5f);
    expectColors({usual, usual, usual, usual});
    world.setTint(crowd[0], {.color = {1, 0, 0}, .glow = {0, 2, 0}});
    world.setUniform(crowd[1], "heat", 3);
    world.setMaterial(crowd[2], world.addMaterial({.color = {0, 1, 0}}));
    expectColors({{{0.5f, 2, 1}, {0.5f, 0.5f, 3.5f}, {0, 1, 0}, usual}});
    EXPECT_THROW(world.setUniform(crowd[1], "cold", 1), Error);

    world.remove(crowd[0]);
    world.spawn("zombie", placedAt({places[0], 0.01f, 0}));
    for (const int i : {1, 2}) world.resetMaterials(crowd[i]);
    expectColors({usual, usual, usual, usual});
}

TEST_P(CustomMaterials, ATintReachesWhatAShaderWrites) {
    Scene scene = floorScene();
    scene.ambient = glm::vec3(1);
    addProp(scene, "zombie", floorMesh(0.5f),
            {.shader = surfaceShader("p.color = vec3(0.5); p.emission = vec3(0.0);")});
    Stage stage(scene, shot());
    stage.world.setTint(stage.world.spawn("zombie", placedAt({0, 0.01f, 0})), {.color = {1, 0, 0}, .glow = {0, 2, 0}});
    EXPECT_TRUE(near(floorAt(stage.draw(), 0, 0), {0.5f, 2, 0}, 0.01f));
}

TEST_P(CustomMaterials, AHitFlashShowsOnEveryKindOfMaterial) {
    for (const Shading shading : {Shading::Unlit, Shading::Gouraud, Shading::Lambert, Shading::Pbr}) {
        for (const int variant : {0, 1, 2}) {
            Scene scene = floorScene();
            if (variant == 2) editLight(scene).probeGrid = evenGrid(glm::vec3(1));
            Material material{.shading = shading, .color = glm::vec3(0.25f)};
            if (variant == 1) material.map(MapSlot::Emission) = addMap(scene, BytePixel(0));
            addHingedStrip(scene, 2, material);
            Stage stage(scene, shot());
            const ActorId zombie = stage.world.spawn("strip", glm::mat4(1));
            const glm::vec3 before = middleOf(stage.draw());
            stage.world.setTint(zombie, {.glow = {2, 0, 0}});
            EXPECT_TRUE(near(glm::vec3(middleOf(stage.draw())) - before, {2, 0, 0}, 0.01f))
                << static_cast<int>(shading) << variant;
        }
    }
}

}  // namespace
}  // namespace sconce::test
