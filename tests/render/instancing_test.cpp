#include "baked_scenes.hpp"

namespace sconce::test {
namespace {

RUN_ON_BOTH_APIS(Instancing);

// One square in each quarter of the picture, and in each quarter of a page. Those on the right are mirrored.
Scene fourPlacements(const Material& material = {}) {
    Scene scene = bakedFloor({.light = halfTexels(2, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 0}})}, material);
    scene.instances.resize(4, scene.instances[0]);
    for (int i = 0; i < 4; ++i) {
        const glm::vec2 quarter(i % 2, i / 2);
        scene.instances[i].worldFromObject =
            glm::scale(placedAt({quarter.x - 0.5f, 0, quarter.y - 0.5f}), {i % 2 == 0 ? 0.5f : -0.5f, 3, 0.4f});
        scene.instances[i].lightmapRect = {glm::vec2(0.001f), 0.25f + 0.5f * quarter};
    }
    return scene;
}

TEST_P(Instancing, EachPlacementReadsItsOwnRectangle) {
    for (const AlphaMode alpha : {AlphaMode::Opaque, AlphaMode::Blend}) {
        const HdrImage picture = draw(fourPlacements({.alphaMode = alpha}), shot());
        EXPECT_TRUE(near(floorAt(picture, -0.5f, -0.5f), {1, 0, 0}, 0.01f));
        EXPECT_TRUE(near(floorAt(picture, 0.5f, -0.5f), {0, 1, 0}, 0.01f));
        EXPECT_TRUE(near(floorAt(picture, -0.5f, 0.5f), {0, 0, 1}, 0.01f));
        EXPECT_TRUE(near(floorAt(picture, 0.5f, 0.5f), {1, 1, 0}, 0.01f));
    }
}

TEST_P(Instancing, TheViewsShowEachPlacementsChartsAndTexels) {
    const HdrImage charts = draw(fourPlacements(), shot(Show::Charts));
    EXPECT_FALSE(near(floorAt(charts, -0.5f, -0.5f), floorAt(charts, 0.5f, -0.5f), 0.05f));
    const HdrImage texels = draw(fourPlacements(), shot(Show::Texels));
    EXPECT_GT(floorAt(texels, 0.5f, -0.5f).r, 10 * floorAt(texels, -0.5f, -0.5f).r);
    EXPECT_GT(floorAt(texels, -0.5f, 0.5f).r, 10 * floorAt(texels, 0.5f, 0.5f).r);
}

// Forty rows that run away from the camera. Every third ball is mirrored.
Scene thousandBalls() {
    Scene scene;
    addObject(scene, makeGeosphere(0.3f, 4), {.shading = Shading::Pbr, .metallic = 1, .roughness = 0.2f});
    scene.meshes[0].lightmapUvs.assign(scene.meshes[0].positions.size(), glm::vec2(0.5f));
    scene.instances.resize(1000);
    for (int i = 0; i < 1000; ++i) {
        const glm::ivec2 cell(i % 25 - 12, i / 25);
        scene.instances[i].worldFromObject = glm::scale(placedAt({cell.x, 0, -cell.y}), {i % 3 == 0 ? -1 : 1, 1.5f, 1});
    }
    scene.lights = {sunFrom({1, 2, 1})};
    scene.camera = {.position = {0, 1, 2}, .lookAt = {0, 0, -9}, .fov = 90};
    return scene;
}

// Only the calls are counted, so the driver is spared the triangles.
void* loaderThatDrawsNothing(const char* name) {
    const auto skip = +[](unsigned, int, unsigned, const void*, int) {};
    return std::string_view(name) == "glDrawElementsInstanced" ? reinterpret_cast<void*>(skip)
                                                               : HeadlessContext::loader()(name);
}

TEST(Instanced, AThousandPropsTakeFewDrawCallsAndAreStillCulled) {
    const HeadlessContext context;
    for (const bool baked : {false, true}) {
        Scene scene = thousandBalls();
        const std::size_t each = scene.meshes[0].triangleCount();
        ASSERT_GE(each, 5000);
        if (baked) {
            editLight(scene).lightmaps.assign(3, {.light = halfTexels(1, {glm::vec3(1)})});
            for (int i = 0; i < 1000; ++i) scene.instances[i].lightmap = i / 7 % 3;
            for (const float z : {-10.0f, -20.0f, -30.0f, -40.0f})
                editLight(scene).cubemaps.push_back(evenRoom({{-13, -1, z}, {13, 3, z + 10}}, glm::vec3(1)));
            addMover(scene, floorMesh(0.1f), {}, placedAt({0, 2, -5}));
        }
        const World world(std::move(scene));
        Renderer renderer(loaderThatDrawsNothing, world);
        View view{.camera = world.scene().camera, .size = {8, 8}};
        const FrameStatistics first = renderer.drawOffscreen(view);  // With every shadow map, and the exposure meter.
        EXPECT_LT(first.drawCalls, 50) << baked;
        EXPECT_GT(first.triangles, 800 * each);
        view.camera = {.position = {0, 2, -20}, .lookAt = {0, 0, -20}};
        EXPECT_LT(renderer.drawOffscreen(view).triangles, 30 * each);
    }
}

TEST(Instanced, PlacementsInMoreRoomsThanADrawTakesEachMirrorTheirOwn) {
    constexpr int kRooms = 16;
    Scene scene =
        bakedFloor({.light = halfTexels(1, {glm::vec3(1)})}, {.shading = Shading::Pbr, .metallic = 1, .roughness = 0});
    scene.instances.resize(kRooms, scene.instances[0]);
    const auto middleOfRoom = [](int room) {
        return glm::vec3(4 * glm::ivec3(room % 4, 0, room / 4) - glm::ivec3(6, 0, 6));
    };
    for (int room = 0; room < kRooms; ++room) {
        const glm::vec3 middle = middleOfRoom(room);
        scene.instances[room].worldFromObject = placedAt(middle);
        editLight(scene).cubemaps.push_back(evenRoom({middle - 2.0f, middle + 2.0f}, glm::vec3(room + 1) / 16.0f));
    }
    scene.camera.position.y = 8;
    const HdrImage picture = draw(scene, {.size = {64, 64}});
    for (int room = 0; room < kRooms; ++room) {
        const glm::vec3 place = middleOfRoom(room) / 8.0f;
        EXPECT_TRUE(within(floorAt(picture, place.x, place.z), glm::vec3(room + 1) / 16.0f, 0.03f)) << room;
    }
}

}  // namespace
}  // namespace sconce::test
