#pragma once

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/packing.hpp>

#include "core/cube.hpp"
#include "scenes.hpp"
#include "support/baked_light.hpp"

// What a bake would make, built by hand.

namespace sconce::test {

inline PackedTexture halfTexels(int width, const std::vector<glm::vec3>& texels) {
    Bytes bytes;
    for (const glm::vec3& texel : texels) {
        const std::uint64_t halves = glm::packHalf4x16({texel, 1});
        for (int shift = 0; shift < 64; shift += 8) bytes.push_back(halves >> shift);
    }
    return {.format = PixelFormat::Rgba16F,
            .width = width,
            .height = static_cast<int>(texels.size()) / width,
            .mips = {bytes}};
}

inline Scene bakedFloor(const Lightmap& page, const Material& material = {}) {
    Scene scene = floorScene(material);
    scene.meshes[0].lightmapUvs = scene.meshes[0].uvs[0];
    scene.instances[0].lightmap = 0;
    editLight(scene).lightmaps = {page};
    return scene;
}

inline glm::mat4 placedAt(const glm::vec3& position) {
    return glm::translate(glm::mat4(1), position);
}

/// Returns the instance's index.
inline int addMover(Scene& scene, Mesh mesh, const Material& material = {}, const glm::mat4& place = glm::mat4(1)) {
    addObject(scene, std::move(mesh), material, place).kind = ObjectKind::Dynamic;
    return static_cast<int>(scene.instances.size()) - 1;
}

/// Probes a metre apart, from 3 m below the origin to 3 m above it on each axis, and half a metre off the floor.
inline ProbeGrid gridOf(const std::function<ProbeLight(const glm::vec3& position)>& lightAt) {
    ProbeGrid grid{.origin = {-3, -3.5f, -3}};
    for (int i = 0; i < 7 * 7 * 7; ++i) {
        const glm::ivec3 corner(i % 7, i / 7 % 7, i / 49);
        grid.probes.push_back({.corner = corner, .light = lightAt(grid.origin + glm::vec3(corner))});
    }
    return grid;
}

inline ProbeGrid evenGrid(const glm::vec3& light) {
    return gridOf([&](const glm::vec3&) { return ProbeLight{.harmonics = {light}}; });
}

/// What a light adds to every probe.
inline LightLayer evenLayer(const ProbeGrid& grid, int light, const glm::vec3& added) {
    LightLayer layer{.light = light};
    for (std::uint32_t i = 0; i < grid.probes.size(); ++i) layer.probes.push_back(i);
    layer.probeLight.assign(grid.probes.size(), {.harmonics = {added}});
    return layer;
}

/// `radianceAt` is asked for the point of the box that each texel shows. Rougher mips are as sharp as their texels.
inline BakedCubemap roomOf(const Bounds& box, const glm::vec3& position, int side,
                           const std::function<glm::vec3(const glm::vec3& point, int mip)>& radianceAt) {
    BakedCubemap cubemap{.position = position, .box = box};
    for (int face = 0; face < 6; ++face) {
        for (int mip = 0; side >> mip >= 4; ++mip) {
            const int width = side >> mip;
            std::vector<glm::vec3> texels;
            for (int i = 0; i < width * width; ++i) {
                const glm::vec3 way = pointOnCube(face, glm::vec2(i % width, i / width) + 0.5f, width);
                const glm::vec3 shares = glm::max((box.min - position) / way, (box.max - position) / way);
                texels.push_back(radianceAt(position - way * maxComponent(-shares), mip));
            }
            if (mip == 0) {
                cubemap.faces[face] = halfTexels(width, texels);
            } else {
                cubemap.faces[face].mips.push_back(halfTexels(width, texels).mips[0]);
            }
        }
    }
    return cubemap;
}

inline BakedCubemap evenRoom(const Bounds& box, const glm::vec3& radiance) {
    return roomOf(box, box.center(), 16, [&](const glm::vec3&, int) { return radiance; });
}

/// A prefab of a level square, 1 m a side and just above the origin, that is all bound to the last of its joints.
/// Its clip "turn" turns that joint a quarter about Z in a second, and moves it 1 m along X. Returns its index.
inline int addHingedStrip(Scene& scene, int joints, const Material& material = {}) {
    Mesh mesh = makeQuad({-0.5f, 0.1f, 0.5f}, {1, 0, 0}, {0, 0, -1});
    mesh.joints.assign(4, {0, joints - 1, 0, 0});
    mesh.weights.assign(4, {0, 1, 0, 0});
    scene.meshes.push_back(mesh);
    scene.materials.push_back(material);

    Prefab prefab{.name = "strip", .nodes = std::vector<Node>(joints), .skins = {{}}};
    prefab.parts = {{.mesh = static_cast<int>(scene.meshes.size()) - 1,
                     .material = static_cast<int>(scene.materials.size()) - 1,
                     .skin = 0}};
    for (int i = 0; i < joints; ++i) prefab.skins[0].nodes.push_back(i);
    prefab.skins[0].nodeFromMesh.assign(joints, glm::mat4(1));
    const float half = std::sqrt(0.5f);
    prefab.clips = {{"turn",
                     2,
                     {{.node = joints - 1, .times = {0, 1}, .values = {glm::vec4(0), {1, 0, 0, 0}}},
                      {.node = joints - 1,
                       .property = Channel::Property::Rotation,
                       .times = {0, 1},
                       .values = {{0, 0, 0, 1}, {0, 0, half, half}}}}}};
    scene.prefabs.push_back(prefab);
    return static_cast<int>(scene.prefabs.size()) - 1;
}

}  // namespace sconce::test
