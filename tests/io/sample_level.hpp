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

}  // namespace sconce::test
