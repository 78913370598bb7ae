#include <cstring>

#include "../baked_scenes.hpp"

namespace sconce::test {
namespace {

// A loader is a plain function, so what it overhears has nowhere else to go.
bool& anyVertexReflections() {
    static bool any = false;
    return any;
}

void overhearRate(unsigned shader, int count, const char* const* text, const int* lengths) {
    anyVertexReflections() |= std::strstr(text[0], "#define VERTEX_REFLECTIONS") != nullptr;
    callGl("glShaderSource", shader, count, text, lengths);
}

void* rateLoader(const char* name) {
    return std::strcmp(name, "glShaderSource") == 0 ? reinterpret_cast<void*>(overhearRate)
                                                    : HeadlessContext::loader()(name);
}

// A floor of squares through two rooms, each of whose walls is brighter towards one corner.
Scene floorOfSquares(int squares, const Material& material) {
    Scene scene = bakedFloor({.light = halfTexels(1, {glm::vec3(2)})}, material);
    Mesh& floor = scene.meshes[0] = {};
    const float side = 6 / static_cast<float>(squares);
    for (int i = 0; i < squares * squares; ++i) {
        const glm::vec3 corner = side * glm::vec3(i % squares, 0, -(i / squares)) + glm::vec3(-3, 0, 3);
        append(floor, makeQuad(corner, {side, 0, 0}, {0, 0, -side}));
    }
    floor.lightmapUvs = floor.uvs[0];
    const auto walls = [](const glm::vec3& hue) {
        return [hue](const glm::vec3& point, int) { return hue * (1 + 0.1f * (point.x + point.y + point.z + 6)); };
    };
    editLight(scene).cubemaps = {roomOf({{-3, 0, -3}, {0, 3, 3}}, {-1.5f, 1, 0}, 32, walls({1, 0.5f, 0.2f})),
                                 roomOf({{0, 0, -3}, {3, 3, 3}}, {1.5f, 1, 0}, 32, walls({0.2f, 0.5f, 1}))};
    scene.camera = {.position = {0, 2.5f, 0.5f}, .lookAt = {0, 0, 0}, .fov = 80};
    return scene;
}

struct Drawn {
    HdrImage picture;
    bool perVertex;
};

Drawn drawOverhearing(Scene scene) {
    const HeadlessContext context;
    const World world(std::move(scene));
    anyVertexReflections() = false;
    HdrImage picture = Renderer(rateLoader, world).captureLinear({.camera = world.scene().camera, .size = {48, 48}});
    return {std::move(picture), anyVertexReflections()};
}

TEST(ReflectionRate, FineTrianglesLookUpABlurAtTheirVerticesAndShowTheSamePicture) {
    const Material brushed{.shading = Shading::Pbr, .metallic = 1, .roughness = 0.4f};
    const Drawn coarse = drawOverhearing(floorOfSquares(1, brushed));
    const Drawn fine = drawOverhearing(floorOfSquares(40, brushed));
    EXPECT_FALSE(coarse.perVertex);
    EXPECT_TRUE(fine.perVertex);
    EXPECT_LT(meanDifference(fine.picture, coarse.picture), 0.02f * maxComponent(meanOf(coarse.picture)));
    EXPECT_GT(fine.picture.at(4, 24).r, 3 * fine.picture.at(4, 24).b);
    EXPECT_GT(fine.picture.at(43, 24).b, 3 * fine.picture.at(43, 24).r);
}

TEST(ReflectionRate, WhatIsPolishedStaysPerPixelHoweverFineItsTriangles) {
    EXPECT_FALSE(drawOverhearing(floorOfSquares(40, {.shading = Shading::Pbr, .roughness = 0.1f})).perVertex);

    Scene scene = floorOfSquares(40, {.shading = Shading::Pbr, .metallic = 1});
    scene.materials[0].map(MapSlot::Roughness) =
        addMap(scene, paint(8, 8, [](int x, int) { return BytePixel(x == 0 ? 9 : 128); }));
    EXPECT_FALSE(drawOverhearing(std::move(scene)).perVertex) << "a polished stripe on rough metal";
}

TEST(Rooms, EachOfMoreDrawsThanOneTableHoldsGetsItsOwn) {
    constexpr int kSide = 36;
    Scene scene;
    editLight(scene).lightmaps = {{.light = halfTexels(1, {glm::vec3(9)})}};
    scene.materials = {{.shading = Shading::Pbr, .metallic = 1, .roughness = 0}};
    // Rooms lie in strips each way, so that each tile is reached by another set of them.
    for (int i = 0; i < kSide; ++i) {
        const float from = 2 * static_cast<float>(i) - 0.5f;
        editLight(scene).cubemaps.push_back(evenRoom({{from, 0, -1}, {from + 1, 1, 99}}, glm::vec3(1 + i % 4)));
        editLight(scene).cubemaps.push_back(evenRoom({{-1, 0, from}, {99, 2, from + 1}}, glm::vec3(0)));
    }
    for (int i = 0; i < kSide * kSide; ++i) {
        Mesh& tile = scene.meshes.emplace_back(floorMesh(0.3f));
        tile.lightmapUvs = tile.uvs[0];
        Instance& instance = scene.instances.emplace_back();
        instance.mesh = i;
        instance.material = instance.lightmap = 0;
        instance.worldFromObject = placedAt(2.0f * glm::vec3(i % kSide, 0, i / kSide));
    }
    const float middle = kSide - 1;
    scene.camera = {.position = {middle, kSide, middle}, .lookAt = {middle, 0, middle}, .fov = 90};
    const HdrImage picture =
        draw(std::move(scene), {.size = glm::ivec2(kSide), .options = kOneSample});  // A pixel a tile.
    for (int i = 0; i < kSide * kSide; ++i)
        ASSERT_TRUE(within(picture.pixels[i], glm::vec3(1 + i % kSide % 4), 0.02f)) << i;
}

}  // namespace
}  // namespace sconce::test
