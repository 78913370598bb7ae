#include "baked_scenes.hpp"
#include "support/baked_light.hpp"

// With MSAA, the centre of a pixel that a thin triangle touches lies far outside that triangle.

namespace sconce::test {
namespace {

RUN_ON_BOTH_APIS(Multisampling);

// Level strips that are seen almost edge on, as bevels are. Their V runs from 1 on the near side to 0 on the far one.
Scene bevels(const Material& material = {}) {
    Mesh strips;
    for (int i = 0; i < 12; ++i) {
        const float height = 0.07f * static_cast<float>(i) - 0.4f;
        append(strips, makeQuad({-1, height, -1}, {2, 0.1f, 0}, {0, 0.1f * height + 0.015f, -0.1f}));
    }
    Scene scene;
    addObject(scene, strips, material);
    scene.camera = {.position = {0, 0, 0}, .lookAt = {0, 0, -1}};
    return scene;
}

// The least and the most that the covered part of any pixel shows.
Bounds rangeOf(const HdrImage& picture) {
    Bounds range;
    for (const glm::vec4& pixel : picture.pixels) {
        if (pixel.a > 0) range.add(glm::vec3(pixel) / pixel.a);
    }
    EXPECT_FALSE(range.empty());
    return range;
}

TEST_P(Multisampling, ALightmapIsReadInsideTheChart) {
    Scene scene = bevels();
    std::vector texels(32 * 32, glm::vec3(100));
    for (int i = 0; i < 16; ++i) texels[(26 + i / 4) * 32 + 26 + i % 4] = glm::vec3(1);
    editLight(scene).lightmaps = {{.light = halfTexels(32, texels)}};
    scene.instances[0].lightmap = 0;
    for (const glm::vec2& uv : scene.meshes[0].uvs[0])
        scene.meshes[0].lightmapUvs.push_back((26.6f + 2.8f * uv) / 32.0f);
    const Bounds light = rangeOf(draw(scene, shot(Show::Lighting)));
    EXPECT_TRUE(within(light.min, glm::vec3(1)));
    EXPECT_TRUE(within(light.max, glm::vec3(1)));
}

TEST_P(Multisampling, TheEdgesOfADenseMeshTakeTheSameMipAsTheRest) {
    PackedTexture light = halfTexels(32, std::vector(32 * 32, glm::vec3(1)));
    light.mips.push_back(halfTexels(16, std::vector(16 * 16, glm::vec3(9))).mips[0]);
    Scene scene = bakedFloor({.light = light});
    Mesh& tiles = scene.meshes[0] = {};
    for (int i = 0; i < 49; ++i) {
        const glm::vec3 corner = glm::vec3(i % 7, 0, -(i / 7)) / 3.5f + glm::vec3(-1, 0, 1);
        append(tiles, makeQuad(corner, {1 / 3.5f, 0, 0}, {0, 0, -1 / 3.5f}));
    }
    for (const glm::vec3& position : tiles.positions)
        tiles.lightmapUvs.push_back(glm::vec2(position.x, position.z) / 2.0f + 0.5f);
    EXPECT_TRUE(within(rangeOf(draw(scene, shot(Show::Lighting))).max, glm::vec3(1)));
}

TEST_P(Multisampling, ColorsNormalsAndPositionsStayBetweenThoseOfTheCorners) {
    Scene scene = bevels({.shading = Shading::Gouraud});
    Mesh& mesh = scene.meshes[0];
    for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
        const float v = mesh.uvs[0][i].y;
        mesh.colors.emplace_back(glm::vec3(0.25f + 0.25f * v), 1);
        mesh.normals[i] = v > 0.5f ? glm::vec3(0, 0.6f, 0.8f) : glm::vec3(0, 0.8f, 0.6f);
    }
    const auto staysBetween = [&](Show show, int channel, float least, float most) {
        const Bounds range = rangeOf(draw(scene, shot(show)));
        EXPECT_GT(range.min[channel], 0.99f * least) << static_cast<int>(show);
        EXPECT_LT(range.max[channel], 1.01f * most) << static_cast<int>(show);
    };
    staysBetween(Show::Albedo, 0, 0.25f, 0.5f);
    staysBetween(Show::Normal, 1, 0.6f, 0.8f);
    staysBetween(Show::Depth, 0, 1, 1.1f);
    mesh.colors.clear();
    scene.lights = {{.intensity = 1e6f * kPi, .position = {0, 1000, 0}}};
    staysBetween(Show::Final, 0, 0.6f, 0.8f);
}

TEST_P(Multisampling, ASmallChromeBallDoesNotSparkleWithTheSharpestMip) {
    Scene scene;
    addMover(scene, makeGeosphere(0.1f, 2), {.shading = Shading::Pbr, .metallic = 1, .roughness = 0});
    editLight(scene).probeGrid = evenGrid(glm::vec3(1));
    editLight(scene).cubemaps = {
        roomOf({glm::vec3(-2), glm::vec3(2)}, {0, 0, 0}, 32, [](const glm::vec3& point, int mip) {
            return glm::vec3(mip > 0 ? 1 : std::sin(20 * (point.x + point.y + point.z)) > 0 ? 2 : 0);
        })};
    scene.camera = {.position = {0, 0, 0.8f}, .lookAt = {0, 0, 0}};
    const Bounds range = rangeOf(draw(scene, shot()));
    EXPECT_TRUE(within(range.min, glm::vec3(1), 0.05f));
    EXPECT_TRUE(within(range.max, glm::vec3(1), 0.05f));
}

TEST_P(Multisampling, PixelArtShowsNoneOfItsNeighboursOnTheSheet) {
    Scene scene = floorScene();
    Map& map = scene.materials[0].map(MapSlot::Color);
    map = addMap(scene, paint(3, 3, [](int x, int y) { return BytePixel(x == 1 && y == 1 ? 0 : 255, 255, 255, 255); }));
    map.nearest = true;
    for (glm::vec2& uv : scene.meshes[0].uvs[0]) uv = (1.001f + 0.998f * uv) / 3.0f;
    scene.camera = {.position = {0.7f, 2, 2}, .lookAt = {0, 0, 0}};
    EXPECT_EQ(rangeOf(draw(scene, shot(Show::Albedo))).max.r, 0);
}

}  // namespace
}  // namespace sconce::test
