#pragma once

#include <utility>

#include <glm/gtc/matrix_transform.hpp>

#include "core/pixel_format.hpp"
#include "sconce/baked_level.hpp"
#include "sconce/shapes.hpp"

namespace sconce::test {

inline PackedTexture blankTexture(PixelFormat format) {
    return {.format = format, .width = 12, .height = 12, .mips = {Bytes(byteCount(format, 12, 12))}};
}

inline TargetTextures sampleTextures(Target target) {
    const auto pick = [&](PixelFormat desktop) {
        return blankTexture(target == Target::Desktop  ? desktop
                            : target == Target::Mobile ? PixelFormat::Astc6x6
                                                       : PixelFormat::Rgba16F);
    };
    const Lightmap page{LightEncoding::LogBrightness, 0.3f, 9, -0.1f, pick(PixelFormat::Bc4), pick(PixelFormat::Bc5)};
    return {target, {page}, std::vector(target == Target::Float ? 0 : 2, pick(PixelFormat::Bc1))};
}

/// A static wall whose material uses much that glTF cannot say, a sheared detail box, and two dynamic balls.
inline BakedLevel sampleLevel(const std::vector<Target>& targets) {
    BakedLevel level{.light = {HdrImage(12, 12, {0.5f, 1, 2, 1})},
                     .report = {.texelsPerMetre = 0.1f, .stages = {{"unwrap", 1.5}}}};
    for (const Target target : targets) level.targets.push_back(sampleTextures(target));
    Scene& scene = level.scene;
    scene.textures = {{"paint", ByteImage(2, 2, {10, 20, 30, 255})}, {"holes", ByteImage(4, 4, {0, 128, 0, 255})}};
    scene.lights = {{.name = "lamp", .type = LightType::Spot, .mode = LightMode::Dynamic, .intensity = 7, .range = 3}};
    scene.sky = {.type = SkyType::Image, .image = HdrImage(16, 8, {4, 2, 1, 1}), .rotation = 30};
    scene.camera.fov = 33;
    scene.viewpoints = {{"porch", {.position = {1, 2, 3}, .fov = 44}}};
    scene.exposure = 0.7f;

    Material paint{.name = "paint",
                   .shading = Shading::Phong,
                   .color = {0.1f, 0.2f, 0.3f},
                   .emission = {17, 12, 4},
                   .shininess = 9,
                   .alphaMode = AlphaMode::Mask,
                   .normalYDown = true,
                   .hideTiling = true};
    paint.map(MapSlot::Color) = {
        .texture = 0, .transform = {0, -2, 3, 0, 0.5f, 0.25f}, .wrapV = Wrap::Mirror, .nearest = true};
    paint.map(MapSlot::Opacity) = {.texture = 1, .channel = 1};
    paint.map(MapSlot::Occlusion) = {.texture = 1, .uvSet = 1};
    Mesh wall = makeQuad({0, 0, 0}, {1, 0, 0}, {0, 1, 0});
    wall.uvs[1].assign(4, {0.25f, 0.5f});
    wall.lightmapUvs = {{0.1f, 0.9f}, {0.9f, 0.9f}, {0.9f, 0.1f}, {0.1f, 0.1f}};
    wall.colors.assign(4, {1, 0.5f, 0.25f, 1});
    addObject(scene, wall, paint, glm::scale(glm::translate(glm::mat4(1), {5, 0, 0}), {-2, 1, 1})).lightmap = 0;

    Mesh box = makeBox(glm::vec3(0), glm::vec3(1));
    box.lightmapUvs = std::exchange(box.uvs[0], {});
    glm::mat4 shear(1);
    shear[1].x = 7;
    Instance& detail = addObject(scene, box, {.shading = Shading::Unlit}, shear);
    detail.name = "caf\xE9";  // Latin-1, as old exporters write.
    detail.kind = ObjectKind::Detail;
    detail.lightmap = 0;

    addObject(scene, makeGeosphere(0.5f, 0)).kind = ObjectKind::Dynamic;
    scene.instances.push_back(scene.instances.back());
    return level;
}

inline void addSampleActors(Scene& scene) {
    const auto box = static_cast<int>(scene.meshes.size());
    Mesh& mesh = scene.meshes.emplace_back(makeBox(glm::vec3(0), glm::vec3(1)));
    mesh.uvs[1] = mesh.uvs[0];
    mesh.joints.assign(mesh.positions.size(), {1, 0, 0, 0});
    mesh.weights.assign(mesh.positions.size(), {0.75f, 0.25f, 0, 0});
    const glm::mat4 aside = glm::translate(glm::mat4(1), {1, 0, 0});
    const Channel turn{
        1, Channel::Property::Rotation, Channel::Interpolation::Step, {0, 1}, {{0, 0, 0, 1}, {0, 1, 0, 0}}};
    const Channel rise{
        0, Channel::Property::Translation, Channel::Interpolation::CubicSpline, {2}, {{}, {0, 1, 0, 0}, {}}};
    scene.prefabs = {
        {.name = "door", .parts = {{.mesh = box, .material = 1}}},
        {.name = "walker",
         .parts = {{.mesh = box, .skin = 0}, {.mesh = box, .material = 1, .node = 1, .nodeFromMesh = aside}},
         .nodes = {{"hip", -1, {.translation = {0, 1, 0}}}, {"knee", 0, {{}, {0, 1, 0, 0}, {1, 2, 3}}}},
         .skins = {{{1, 0}, {aside, glm::mat4(1)}}},
         .clips = {{"Walk", 3, {turn, rise}}, {"Still"}}}};
    scene.actors = {
        {.name = "gate", .worldFromPrefab = aside, .door = Door{{0, 2, 0}, {1, 0, 0}, {0, 0, 1}, -45, 0.5f}},
        {.prefab = 1, .animation = "Walk", .dropShadow = false}};
    scene.spawnPoints = {{"start", {1, 2, 3}, {1, 0, 0}}};
    scene.emitters = {{.seed = UINT32_MAX,
                       .rate = 3,
                       .duration = 4,
                       .life = {1, 2},
                       .sizes = {0.1f, 0.3f},
                       .colors = {{4, 2, 1, 1}, {0, 0, 0, 0}},
                       .material = static_cast<int>(scene.materials.size()),
                       .lit = true}};
    scene.materials.push_back({.name = "spark"});
    scene.materials.back().map(MapSlot::Color).texture = 1;
}

inline void addSampleLight(Scene& scene, BakedLight& baked) {
    Probe probe{{-70000, 2, 3}, 2, {0.1f, 0, 0}, {.beam = {7, 8, 9}, .toLamp = {0, 3, 0}}};
    probe.light.harmonics[8] = {1e6f, -5e5f, 3e5f};
    scene.probeSettings.spacing = 0.75f;
    baked.probeGrid = {{1, 2, 3}, 0.75f, {{}, probe}};
    baked.lightPlane = {{{0, 1.5f, 0}, {3, 1.5f, 2}}, HdrImage(3, 2, {1e5f, 2, 3, 1})};

    LightLayer layer{0,
                     -1,
                     {{0, {0, 1, 0.5f, 0.75f, 0.25f}}},
                     {{1, {2, -3, 4}}},
                     {{0, 0, {1, 0}, 0.25f}, {0, 0, {0, 1}, 2}, {LayerTile::kLightPlane}},
                     {1},
                     {{}}};
    layer.probeLight[0].harmonics[0] = {1e-9f, 2e-9f, -3e-9f};
    for (int i = 0; i < 3 * 64; ++i) layer.tiles[i / 64].codes[i % 64] = glm::ivec3(i - 128, 127 - i, 0);
    baked.layers = {layer, {.relay = 1, .doors = {{0}}}};

    scene.reflections = {.automatic = false, .size = 16};
    baked.cubemaps = {{{1, 1, 1}, {{0, 0, 0}, {4, 3, 2}}}};
    for (std::uint8_t face = 0; face < 6; ++face) {
        baked.cubemaps[0].faces[face] = {PixelFormat::Rgb9E5, false, 2, 2, {Bytes(16, face), Bytes(4, face)}};
    }
    LayerTile tile{.page = 5, .mip = 1, .scale = 0.5f};
    tile.codes[0] = {1, -2, 3};
    baked.cubemaps[0].layers = {
        {{.layer = 0, .tiles = {{}, {.page = 1}}}, {.door = 0, .firstMip = 1, .tiles = {tile}}}};
}

/// The same with some of everything that moves, and of the light for it.
inline BakedLevel sampleLevelWithActors(const std::vector<Target>& targets) {
    BakedLevel level = sampleLevel(targets);
    addSampleActors(level.scene);
    addSampleLight(level.scene, level.common);
    level.scene.instances[0].planarReflection = true;
    level.scene.instances[1].visible = false;
    level.scene.lights[0].level = 0.5f;
    return level;
}

}  // namespace sconce::test
