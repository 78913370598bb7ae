#include <algorithm>
#include <cstring>

#include <glm/gtc/packing.hpp>

#include "levels.hpp"
#include "sconce/shapes.hpp"
#include "support/draw.hpp"

namespace sconce::test {
namespace {

const Material kMirror{.shading = Shading::Pbr, .metallic = 1, .roughness = 0};

// An F, which no turn or mirroring leaves the same.
Texture letterF() {
    Texture texture{.image = ByteImage(8, 8, BytePixel(255))};
    for (int i = 1; i < 7; ++i) texture.image.at(2, i) = BytePixel(40);
    for (int i = 2; i < 7; ++i) texture.image.at(i, 1) = BytePixel(40);
    for (int i = 2; i < 5; ++i) texture.image.at(i, 3) = BytePixel(40);
    return texture;
}

// Glowing walls, each of its own colour and with an F on it. With `mirrorFloor`, the floor is a mirror instead.
void addLetteredRoom(Scene& scene, const Bounds& box, bool mirrorFloor) {
    scene.textures = {letterF()};
    for (int side = 0; side < 6; ++side) {
        const int axis = side / 2;
        glm::vec3 corner = box.min, right(0), up(0);
        right[(axis + 1) % 3] = box.size()[(axis + 1) % 3];
        up[(axis + 2) % 3] = box.size()[(axis + 2) % 3];
        if (side % 2 == 1) {
            corner[axis] = box.max[axis];
            std::swap(right, up);
        }
        const int bits = side + 1;
        Material wall{.shading = Shading::Lambert,
                      .color = glm::vec3(0),
                      .emission = glm::vec3(bits & 1, bits >> 1 & 1, bits >> 2)};
        wall.map(MapSlot::Emission) = {.texture = 0, .nearest = true};
        addObject(scene, makeQuad(corner, right, up), side == 2 && mirrorFloor ? kMirror : wall);
    }
}

// The share of pixels in a flat mirror whose colour is nowhere within a pixel of where a camera behind it would see it.
float mismatch(const HdrImage& inMirror, const HdrImage& direct) {
    float wrong = 0;
    for (int y = 1; y < direct.height - 1; ++y) {
        for (int x = 1; x < direct.width - 1; ++x) {
            glm::vec4 least(1e9f), most(0);
            for (int k = 0; k < 9; ++k) {
                const glm::vec4& near = direct.at(direct.width - 2 - x + k % 3, y - 1 + k / 3);
                least = glm::min(least, near);
                most = glm::max(most, near);
            }
            wrong += glm::distance(inMirror.at(x, y), glm::clamp(inMirror.at(x, y), least, most)) > 0.25f ? 1 : 0;
        }
    }
    return wrong / static_cast<float>(direct.pixels.size());
}

Camera mirrored(const Camera& camera, const glm::vec3& point, const glm::vec3& normal) {
    return {point + glm::reflect(camera.position - point, normal), point + glm::reflect(camera.lookAt - point, normal),
            glm::reflect(camera.up, normal), camera.fov};
}

TEST(Cubemaps, MirrorAndSwapNothingOnAnyAxis) {
    Scene walls;
    addLetteredRoom(walls, {glm::vec3(-2), glm::vec3(2)}, false);
    Scene scene = walls;
    addObject(scene, makeBox(glm::vec3(-0.4f), glm::vec3(0.4f)), kMirror);
    const Scene level = baked(scene, {.atlas = 64, .samples = 4});
    ASSERT_EQ(level.reflections.cubemaps.size(), 1U);
    for (int side = 0; side < 6; ++side) {
        glm::vec3 normal(0), up(0);
        normal[side / 2] = side % 2 == 0 ? 1 : -1;
        up[(side / 2 + 1) % 3] = 1;
        scene = level;
        scene.camera = {normal * 0.75f, glm::vec3(0), up, 85};
        walls.camera = mirrored(scene.camera, normal * 0.4f, normal);
        EXPECT_LT(mismatch(draw(scene, {.size = {48, 48}}), draw(walls, {.size = {48, 48}})), 0.002f) << side;
    }
}

TEST(Cubemaps, AMirrorFloorShowsEachWallWhereARayFindsIt) {
    Scene walls;
    addLetteredRoom(walls, {{0, 0, 0}, {7, 3, 4}}, true);
    addLetteredRoom(walls, {{7.1f, 0, 0}, {10, 2.5f, 5}}, true);
    Scene level = baked(walls, {.atlas = 96, .samples = 4});
    ASSERT_EQ(level.reflections.cubemaps.size(), 2U);
    // Off centre, and looking at each wall in turn. Seen from beneath, the floor is not drawn.
    for (const Camera& camera :
         {Camera{{1, 1, 1}, {3, 0, 1.8f}, {0, 1, 0}, 25}, Camera{{5.5f, 0.8f, 3}, {4.5f, 0, 2}, {0, 1, 0}, 35},
          Camera{{2, 0.6f, 1}, {1.4f, 0, 1.9f}, {0, 1, 0}, 35}, Camera{{7.6f, 0.7f, 1}, {8.4f, 0, 2}, {0, 1, 0}, 30}}) {
        level.camera = camera;
        walls.camera = mirrored(camera, glm::vec3(0), {0, 1, 0});
        EXPECT_LT(mismatch(draw(level, {.size = {48, 48}}), draw(walls, {.size = {48, 48}})), 0.002f)
            << camera.position.x;
    }
}

TEST(Cubemaps, FindEachRoomsWallsPastItsFurnitureAndDoorways) {
    Scene scene = roomsInARow(3);
    scene.materials[0] = {.shading = Shading::Pbr, .color = glm::vec3(0.5f), .roughness = 0.3f};
    scene.lights.push_back(lampAt({6, 2, 0}));
    addObject(scene, makeBox({5.5f, 0, -0.5f}, {6.5f, 0.8f, 0.5f}), lambert(glm::vec3(0.5f)));
    const std::vector<Cubemap> cubemaps = baked(scene, {.quality = Quality::Draft, .atlas = 96}).reflections.cubemaps;
    ASSERT_EQ(cubemaps.size(), 3U);
    for (const Cubemap& cubemap : cubemaps) {
        const float start = kRoomLength * std::floor(cubemap.position.x / kRoomLength);
        EXPECT_LT(glm::distance(cubemap.box.min, {start, 0, -2}), 0.11f);
        EXPECT_LT(glm::distance(cubemap.box.max, {start + kRoomLength, kRoomHeight, 2}), 0.11f);
    }
}

TEST(Cubemaps, KeepAnEvenGlowInEveryMip) {
    Scene scene;
    addRoom(scene, {{0, 0, 0}, {4, 3, 5}}, {.color = glm::vec3(0.5f), .emission = {1, 2, 3}});
    EXPECT_TRUE(baked(scene, {.atlas = 32}).reflections.cubemaps.empty());
    scene.reflections = {.cubemaps = {{.position = {1, 1, 1}}}, .size = 16};
    const Cubemap cubemap = baked(scene, {.atlas = 32}).reflections.cubemaps.at(0);
    EXPECT_LT(glm::distance(cubemap.box.max, {4, 3, 5}), 0.01f);
    for (const PackedTexture& face : cubemap.faces) {
        for (const Bytes& mip : face.mips) {
            std::uint32_t word = 0;
            std::memcpy(&word, mip.data(), sizeof word);
            EXPECT_LT(glm::distance(glm::unpackF3x9_E1x5(word), {2, 4, 6}), 0.15f);
        }
    }
}

TEST(Cubemaps, GoDarkWithTheirRoom) {
    Scene scene = roomsInARow(1);
    scene.lights.push_back({.name = "lamp", .mode = LightMode::Switchable, .intensity = 10, .position = {2, 2.5f, 0}});
    addObject(scene, makeBox({2.5f, 0.5f, -0.5f}, {3, 1.5f, 0.5f}), kMirror);
    Stage stage(baked(scene, {.quality = Quality::Draft, .atlas = 64}));
    const float on = middleOf(stage.draw()).g;
    EXPECT_GT(on, 0.1f);
    stage.world.set("lamp", 0.2f);
    EXPECT_NEAR(middleOf(stage.draw()).g, 0.2f * on, 0.02f * on);

    stage.world.setLightColor("lamp", {1, 0.5f, 1});
    stage.renderer.forgetContext();
    EXPECT_NEAR(middleOf(stage.draw()).g, 0.1f * on, 0.02f * on) << "as a renderer made later sees it";
}

TEST(Cubemaps, AHutOutdoorsGetsItsOwn) {
    Scene scene{.sky = {.color = glm::vec3(1)}};
    const Material gloss{.shading = Shading::Pbr, .color = glm::vec3(0.5f), .roughness = 0.2f};
    addObject(scene, makeQuad({-7, 0, 7}, {14, 0, 0}, {0, 0, -14}), gloss);
    addObject(scene, makeBox({1.9f, 0, 1.9f}, {5.1f, 3.1f, 5.1f}), lambert(glm::vec3(0.5f)));
    addRoom(scene, {{2, 0.1f, 2}, {5, 3, 5}}, gloss);
    scene.lights.push_back(lampAt({3, 2, 3}));
    const std::vector<Cubemap> cubemaps = baked(scene, {.quality = Quality::Draft, .atlas = 96}).reflections.cubemaps;
    EXPECT_TRUE(std::ranges::any_of(cubemaps, [](const Cubemap& cubemap) {
        return glm::distance(cubemap.box.min, {2, 0.1f, 2}) + glm::distance(cubemap.box.max, {5, 3, 5}) < 0.05f;
    }));
}

TEST(Cubemaps, TheSkyDoesNotShowAlongTheWallsOfAClosedHut) {
    Scene scene{.sky = {.color = {0, 0, 1}}};
    addObject(scene, makeQuad({-7, 0, 7}, {14, 0, 0}, {0, 0, -14}), kMirror);
    addObject(scene, makeBox({1.8f, 0, 1.8f}, {5.2f, 3.2f, 5.2f}), lambert(glm::vec3(0.5f)));
    addRoom(scene, {{2, 0.1f, 2}, {5, 3, 5}}, {.color = glm::vec3(0), .emission = {0.5f, 0, 0}});
    addObject(scene, makeQuad({2, 0.11f, 5}, {3, 0, 0}, {0, 0, -3}), kMirror);
    scene.camera = {.position = {4, 1.5f, 4}, .lookAt = {2, 0.1f, 2}};
    const HdrImage picture = draw(baked(scene, {.quality = Quality::Draft, .atlas = 96}), {.size = {99, 99}});
    const auto isTheRooms = [](const glm::vec4& pixel) { return pixel.b < 0.01f && pixel.r > 0.4f; };
    EXPECT_TRUE(std::ranges::all_of(picture.pixels, isTheRooms));
}

}  // namespace
}  // namespace sconce::test
