#include <algorithm>
#include <cstring>

#include <glm/gtc/packing.hpp>

#include "levels.hpp"
#include "sconce/baked_light.hpp"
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
    ASSERT_EQ(level.baked->cubemaps.size(), 1U);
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
    ASSERT_EQ(level.baked->cubemaps.size(), 2U);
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
    const std::vector<BakedCubemap> cubemaps = baked(scene, {.quality = Quality::Draft, .atlas = 96}).baked->cubemaps;
    ASSERT_EQ(cubemaps.size(), 3U);
    for (const BakedCubemap& cubemap : cubemaps) {
        const float start = kRoomLength * std::floor(cubemap.position.x / kRoomLength);
        EXPECT_LT(glm::distance(cubemap.box.min, {start, 0, -2}), 0.11f);
        EXPECT_LT(glm::distance(cubemap.box.max, {start + kRoomLength, kRoomHeight, 2}), 0.11f);
    }
}

TEST(Cubemaps, KeepAnEvenGlowInEveryMip) {
    Scene scene;
    addRoom(scene, {{0, 0, 0}, {4, 3, 5}}, {.color = glm::vec3(0.5f), .emission = {1, 2, 3}});
    EXPECT_TRUE(baked(scene, {.atlas = 32}).baked->cubemaps.empty());
    scene.reflections = {.cubemaps = {{.position = {1, 1, 1}}}, .size = 16};
    const BakedCubemap cubemap = baked(scene, {.atlas = 32}).baked->cubemaps.at(0);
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

// The mean difference of their pixels, over the mean of the second's.
float errorOf(HdrImage picture, const HdrImage& truth) {
    for (std::size_t i = 0; i < picture.pixels.size(); ++i)
        picture.pixels[i] = glm::abs(picture.pixels[i] - truth.pixels[i]);
    return glm::length(meanOf(picture)) / glm::length(meanOf(truth));
}

// The camera sees nothing but a mirror on the floor of the first room, and in that the wall at its far end.
Scene roomsWithAMirror(int count) {
    Scene scene = roomsInARow(count);
    addObject(scene, makeQuad({0.6f, 0.01f, 1}, {2.4f, 0, 0}, {0, 0, -2}), kMirror);
    scene.camera = {.position = {0.5f, 0.6f, 0}, .lookAt = {1.4f, 0, 0}, .fov = 38};
    scene.reflections.size = 32;
    return scene;
}

const BakeOptions kQuickBake{.atlas = 64, .samples = 32, .targets = {Target::Float}};

TEST(Cubemaps, ShowEachStateOfTheSwitchesAsABakeOfThatStateDoes) {
    Scene scene = roomsWithAMirror(1);
    scene.probeSettings.type = ProbeType::None;
    addObject(scene, makeQuad({3.99f, 1.5f, -0.3f}, {0, 0, 0.6f}, {0, 0.6f, 0}), {.emission = {0, 0, 0.5f}});
    const std::array<Light, 2> lamps{
        Light{.name = "left", .color = {1, 0.3f, 0.1f}, .intensity = 3, .position = {3.4f, 2, -1}},
        Light{.name = "right", .color = {0.2f, 1, 0.2f}, .intensity = 1, .position = {3.4f, 1.5f, 1}}};
    Scene switched = scene;
    for (const Light& lamp : lamps) switched.lights.emplace_back(lamp).mode = LightMode::Switchable;
    switched = baked(switched, kQuickBake);
    for (const glm::vec2& levels : {glm::vec2(0, 0), {0, 1}, {0.3f, 0}}) {
        scene.lights = {lamps.begin(), lamps.end()};
        for (int i = 0; i < 2; ++i) scene.lights[i].intensity *= levels[i];
        const HdrImage truth = draw(baked(scene, kQuickBake));
        Stage stage(switched);
        stage.draw();
        for (int i = 0; i < 2; ++i) stage.world.set(lamps[i].name, levels[i]);
        EXPECT_LT(errorOf(stage.draw(), truth), 0.05f) << levels.x << " " << levels.y;
    }
}

TEST(Cubemaps, ShowTheNextRoomThroughAnOpenDoorAndTheLightThatItLetsIn) {
    Scene scene = roomsWithAMirror(2);
    scene.reflections.size = 64;
    scene.lights = {lampAt({5, 2, 1.5f})};
    const HdrImage truth = draw(baked(scene, kQuickBake));
    addDoor(scene, 0);
    scene.lights[0].name = "lamp";
    for (const LightMode mode : {LightMode::Baked, LightMode::Switchable}) {
        scene.lights[0].mode = mode;
        Stage stage(baked(scene, kQuickBake));
        EXPECT_LT(meanOf(stage.draw()).g, 0.01f * meanOf(truth).g);
        stage.world.set("0", 1);
        const HdrImage open = stage.draw();
        EXPECT_LT(errorOf(open, truth), 0.1f);
        EXPECT_NEAR(open.at(1, 20).g, truth.at(1, 20).g, 0.2f * truth.at(1, 20).g) << "the wall beside the door";
    }
}

// Two rooms as Blender's users build them, from double-sided slabs that touch. Both have a glazed wall towards -Z.
Scene flatOfSlabs() {
    Scene scene{.sky = {.color = {0.2f, 0.5f, 1}}};
    const Material paint{.shading = Shading::Pbr, .color = glm::vec3(0.7f), .roughness = 0.3f, .doubleSided = true};
    for (const Bounds& slab : std::initializer_list<Bounds>{{{-0.2f, -0.2f, -4.2f}, {9.2f, 0, 0.2f}},
                                                            {{-0.2f, 2.6f, -4.2f}, {9.2f, 2.8f, 0.2f}},
                                                            {{-0.2f, 0, 0}, {9.2f, 2.6f, 0.2f}},
                                                            {{-0.2f, 0, -4.2f}, {0, 2.6f, 0}},
                                                            {{9, 0, -4.2f}, {9.2f, 2.6f, 0}},
                                                            {{6, 0, -4.2f}, {6.1f, 2.6f, 0}},
                                                            {{0, 0, -0.02f}, {6, 0.3f, 0}},
                                                            {{5.98f, 0, -4}, {6, 0.3f, 0}}}) {
        addObject(scene, makeBox(slab.min, slab.max), paint);
    }
    addObject(scene, makeQuad({0, 0, -4}, {9, 0, 0}, {0, 2.6f, 0}),
              {.color = {1, 1, 0.7f}, .transmission = 1, .doubleSided = true});
    scene.reflections.size = 16;
    return scene;
}

TEST(Cubemaps, StandInTheMiddleOfGlazedRoomsAndSeeThroughTheGlassWithoutSpeckles) {
    const Scene level = baked(flatOfSlabs(), {.quality = Quality::Draft, .atlas = 128});
    const Bounds inside{{-0.19f, -0.19f, -4.1f}, {9.19f, 2.79f, 0.19f}};
    std::vector<float> middles;
    for (const BakedCubemap& cubemap : level.baked->cubemaps) {
        if (glm::clamp(cubemap.position, inside.min, inside.max) != cubemap.position) continue;
        middles.push_back(cubemap.position.x);
        EXPECT_NEAR(cubemap.box.min.z, -4, 0.01f);
        EXPECT_NEAR(cubemap.position.z, -2, 0.05f);
        const PackedTexture& window = cubemap.faces[5];
        for (int i = 0; i < 16; ++i) {
            std::uint32_t word = 0;
            std::memcpy(&word, &window.mips[0][((6 + i / 4) * window.width + 6 + i % 4) * sizeof word], sizeof word);
            EXPECT_NEAR(glm::unpackF3x9_E1x5(word).b, 0.96f * 0.7f, 0.015f);
        }
    }
    std::ranges::sort(middles);
    ASSERT_EQ(middles.size(), 2U);
    EXPECT_NEAR(middles[0], 3, 0.05f);
    EXPECT_NEAR(middles[1], 7.55f, 0.05f);
}

TEST(Cubemaps, AHutOutdoorsGetsItsOwn) {
    Scene scene{.sky = {.color = glm::vec3(1)}};
    const Material gloss{.shading = Shading::Pbr, .color = glm::vec3(0.5f), .roughness = 0.2f};
    addObject(scene, makeQuad({-7, 0, 7}, {14, 0, 0}, {0, 0, -14}), gloss);
    addObject(scene, makeBox({1.9f, 0, 1.9f}, {5.1f, 3.1f, 5.1f}), lambert(glm::vec3(0.5f)));
    addRoom(scene, {{2, 0.1f, 2}, {5, 3, 5}}, gloss);
    scene.lights.push_back(lampAt({3, 2, 3}));
    const std::vector<BakedCubemap> cubemaps = baked(scene, {.quality = Quality::Draft, .atlas = 96}).baked->cubemaps;
    EXPECT_TRUE(std::ranges::any_of(cubemaps, [](const BakedCubemap& cubemap) {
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
