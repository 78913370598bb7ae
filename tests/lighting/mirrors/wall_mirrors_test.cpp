#include <glm/ext/matrix_transform.hpp>

#include "../levels.hpp"
#include "sconce/baked_light.hpp"
#include "sconce/shapes.hpp"
#include "support/draw.hpp"
#include "support/near.hpp"

namespace sconce::test {
namespace {

constexpr glm::ivec2 kSize{160, 120};
const Material kSilver{.shading = Shading::Pbr, .metallic = 1, .roughness = 0};

glm::mat4 turnedAt(const glm::vec3& position, float degrees, const glm::vec3& axis = {0, 1, 0}) {
    return glm::rotate(glm::translate(glm::mat4(1), position), glm::radians(degrees), glm::normalize(axis));
}

// A metre square, facing along the placement's Z.
void addMirror(Scene& scene, const glm::mat4& placement, const Material& material = kSilver) {
    addObject(scene, makeQuad({-0.5f, -0.5f, 0}, {1, 0, 0}, {0, 1, 0}), material, placement).planarReflection = true;
}

void addBall(Scene& scene, const glm::vec3& position, const glm::vec3& color) {
    addObject(scene, makeGeosphere(0.12f, 2), {.shading = Shading::Unlit, .color = color}, turnedAt(position, 0));
}

// Where to put a thing, for its image to lie `beyond` the point of the mirror that the eye sees it at.
glm::vec3 placeSeenAt(const glm::vec3& onMirror, const glm::vec3& normal, const glm::vec3& eye, float beyond) {
    return onMirror + glm::reflect(glm::normalize(onMirror - eye), normal) * beyond;
}

glm::vec2 pixelOf(const glm::vec3& point, const Camera& camera) {
    const glm::vec3 seen = glm::lookAt(camera.position, camera.lookAt, camera.up) * glm::vec4(point, 1);
    const float rowsPerSlope = kSize.y / (2 * std::tan(glm::radians(camera.fov) / 2));
    return glm::vec2(kSize) / 2.0f + glm::vec2(seen.x, -seen.y) / -seen.z * rowsPerSlope;
}

// Of one channel, within 12 pixels of a place. Not a number if there is none.
glm::vec2 centroidNear(const glm::vec2& place, const HdrImage& picture, int channel) {
    glm::vec3 sum(0);
    for (int y = 0; y < picture.height; ++y) {
        for (int x = 0; x < picture.width; ++x) {
            const glm::vec2 middle = glm::vec2(x, y) + 0.5f;
            if (glm::distance(middle, place) < 12) sum += glm::vec3(middle, 1) * picture.at(x, y)[channel];
        }
    }
    return glm::vec2(sum) / sum.z;
}

std::size_t drawCallsOf(const Scene& scene) {
    Stage stage(scene, {.size = kSize});
    stage.view.exposure = 1;
    return stage.renderer.drawOffscreen(stage.view).drawCalls;
}

TEST(WallMirror, ShowsABallWhereItsImageIsAtAnySlant) {
    const std::array placements{turnedAt({0, 0, -2}, 0), turnedAt({0.9f, 0.3f, -2}, -50),
                                turnedAt({-0.4f, 0.7f, -2}, 60, {1, 0.3f, 0.2f})};
    for (const glm::mat4& placement : placements) {
        for (const float roughness : {0.0f, 0.1f}) {
            Scene scene;
            scene.camera = {.position = {0.2f, 0.1f, 0}, .lookAt = {0, 0, -2}, .up = {0.1f, 1, 0}};
            scene.reflections.planarResolution = 1;
            addMirror(scene, placement, {.shading = Shading::Pbr, .metallic = 1, .roughness = roughness});
            const glm::vec3 spot = placement * glm::vec4(0.15f, -0.1f, 0, 1);
            addBall(scene, placeSeenAt(spot, placement[2], scene.camera.position, 3), {1, 0, 0});
            addBall(scene, 1.3f * spot - 0.3f * scene.camera.position, {0, 1, 0});  // Behind the glass.
            const HdrImage picture = draw(scene, {.size = kSize, .api = roughness > 0 ? Api::Gl : Api::Gles});
            const glm::vec2 expected = pixelOf(spot, scene.camera);
            EXPECT_LT(glm::distance(centroidNear(expected, picture, 0), expected), 0.3f) << roughness;
            EXPECT_LT(picture.at(static_cast<int>(expected.x), static_cast<int>(expected.y)).g, 0.01f);
        }
    }
}

TEST(WallMirror, SeveralInOneMeshAndAFloorEachShowTheirOwnPicture) {
    Scene scene;
    scene.camera = {.position = {0, 1.2f, 0}, .lookAt = {0, 0.7f, -2}};
    addObject(scene, makeQuad({-3, 0, 1}, {6, 0, 0}, {0, 0, -4}), kSilver).planarReflection = true;
    const std::array walls{turnedAt({-0.8f, 1.2f, -2.2f}, 35), turnedAt({0.8f, 1.2f, -2.2f}, -10)};
    Mesh slabs;
    for (const glm::mat4& wall : walls)
        append(slabs, transformed(makeBox({-0.5f, -0.5f, -0.02f}, {0.5f, 0.5f, 0}), wall));
    addObject(scene, slabs, kSilver).planarReflection = true;

    const std::array<glm::vec3, 3> spots{walls[0][3], walls[1][3], {0, 0, -1.6f}};
    const std::array<glm::vec3, 3> normals{walls[0][2], walls[1][2], {0, 1, 0}};
    for (int i = 0; i < 3; ++i)
        addBall(scene, placeSeenAt(spots[i], normals[i], scene.camera.position, 3), glm::mat3(1)[i]);
    const HdrImage picture = draw(scene, {.size = kSize});
    for (int i = 0; i < 3; ++i) {
        const glm::vec2 expected = pixelOf(spots[i], scene.camera);
        EXPECT_LT(glm::distance(centroidNear(expected, picture, i), expected), 0.4f) << i;
    }
}

TEST(WallMirror, CostsNothingWhereItIsHiddenOrTinyButShowsThroughGlass) {
    const auto extraCalls = [](float distance, const std::optional<Material>& screen, bool screenFacesEye = true) {
        Scene scene;
        scene.camera = {.position = {0, 0, 0}, .lookAt = {0, 0, -1}};
        addMirror(scene, turnedAt({0, 0, -distance}, 0));
        addBall(scene, {0, 0, 1}, {1, 0, 0});
        if (screen)
            addObject(scene, makeQuad({-2, -2, 0}, {4, 0, 0}, {0, 4, 0}), *screen,
                      turnedAt({0, 0, -1}, screenFacesEye ? 0 : 180));
        const std::size_t with = drawCallsOf(scene);
        scene.instances[0].planarReflection = false;
        return with - drawCallsOf(scene);
    };
    EXPECT_EQ(extraCalls(2, {}), 1U) << "the ball";
    EXPECT_EQ(extraCalls(60, {}), 0U);
    EXPECT_EQ(extraCalls(2, Material()), 0U);
    EXPECT_GT(extraCalls(2, Material(), false), 0U);
    EXPECT_GT(extraCalls(2, Material{.transmission = 1}), 0U);
}

// Its walls glow in stripes, and it has a mirror for a floor.
Scene stripedRoom(const glm::mat4& placement) {
    Scene scene;
    scene.textures = {{.image = ByteImage(4, 1, BytePixel(255))}};
    scene.textures[0].image.pixels = {{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 255, 255}};
    Material stripes{.shading = Shading::Lambert, .color = glm::vec3(0), .emission = glm::vec3(1)};
    stripes.map(MapSlot::Emission) = {.texture = 0, .nearest = true};
    addRoom(scene, {{-3.5f, -0.01f, -2}, {3.5f, 3, 2}}, stripes);
    addObject(scene, makeQuad({-3.5f, 0, 2}, {7, 0, 0}, {0, 0, -4}), kSilver);
    for (Instance& instance : scene.instances) instance.worldFromObject = placement;
    scene.camera = {placement * glm::vec4(-2, 0.8f, 1, 1), placement * glm::vec4(0, 0, -0.3f, 1), {0, 1, 0}, 40};
    return scene;
}

TEST(TurnedRoom, ReflectsAsWellAsOneThatIsNot) {
    const auto errorAt = [](float degrees) {
        Scene level = baked(stripedRoom(turnedAt({5, 0, 1}, degrees)), {.atlas = 64, .samples = 4});
        EXPECT_EQ(level.baked->cubemaps.size(), 1U);
        const BakedCubemap& room = level.baked->cubemaps.at(0);
        EXPECT_NEAR(room.turn, degrees, 0.01f);
        EXPECT_TRUE(near(room.box.size(), {7, 3, 4}, 0.02f));
        const HdrImage picture = draw(level, {.size = {64, 48}});

        level.reflections.planarResolution = 1;
        for (Instance& instance : level.instances) instance.planarReflection = true;
        const HdrImage exact = draw(level, {.size = {64, 48}});
        float sum = 0;
        for (std::size_t i = 0; i < exact.pixels.size(); ++i) sum += glm::distance(picture.pixels[i], exact.pixels[i]);
        return sum / static_cast<float>(exact.pixels.size());
    };
    const float unturned = errorAt(0);
    EXPECT_LT(unturned, 0.04f);
    EXPECT_LT(errorAt(30), 1.25f * unturned);
    EXPECT_LT(errorAt(-12.5f), 1.25f * unturned);
}

}  // namespace
}  // namespace sconce::test
