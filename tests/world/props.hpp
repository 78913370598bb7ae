#pragma once

#include <gmock/gmock.h>

#include "sconce/error.hpp"
#include "sconce/shapes.hpp"
#include "sconce/world.hpp"
#include "support/near.hpp"
#include "world/state.hpp"

namespace sconce::test {

inline auto throwsWith(const std::string& text) {
    return testing::ThrowsMessage<Error>(testing::HasSubstr(text));
}

inline void addBlock(Scene& scene, const glm::vec3& min, const glm::vec3& max) {
    addObject(scene, makeBox(min, max));
}

/// 100 m square, at a height of 0.
inline Scene floorScene() {
    Scene scene;
    addObject(scene, makeQuad({-50, 0, 50}, {100, 0, 0}, {0, 0, -100}));
    return scene;
}

/// Returns its index.
inline int addPrefabOf(Scene& scene, const std::string& name, Mesh mesh) {
    const Prefab::Part part{static_cast<int>(scene.meshes.size()), static_cast<int>(scene.materials.size())};
    scene.meshes.push_back(std::move(mesh));
    scene.materials.push_back({.name = name});
    scene.prefabs.push_back({.name = name, .parts = {part}});
    return static_cast<int>(scene.prefabs.size()) - 1;
}

/// A leaf from X = -0.5 to 0.5, 2 m high and 10 cm thick.
inline void addDoor(Scene& scene, const std::string& name, const Door& door, float z = 0) {
    const int leaf = addPrefabOf(scene, name, makeBox({-0.5f, 0, -0.05f}, {0.5f, 2, 0.05f}));
    scene.actors.push_back({.name = name, .prefab = leaf, .worldFromPrefab = placement({0, 0, z}), .door = door});
}

/// A post 2 m high, whose top follows the node "neck", 1 m up. In one second, the clip "bow" turns that a quarter
/// about X, so that the top points along +Z; "grow" lifts it by 1 m.
inline void addPost(Scene& scene) {
    Mesh mesh = makeBox({-0.1f, 0, -0.1f}, {0.1f, 1, 0.1f});
    append(mesh, makeBox({-0.1f, 1, -0.1f}, {0.1f, 2, 0.1f}));
    for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
        mesh.joints.emplace_back(i < mesh.positions.size() / 2 ? 0 : 1, 0, 0, 0);
        mesh.weights.emplace_back(1, 0, 0, 0);
    }
    const int index = addPrefabOf(scene, "post", std::move(mesh));
    Prefab& post = scene.prefabs[index];
    post.parts[0].skin = 0;
    post.nodes = {{.name = "foot"}, {.name = "neck", .parent = 0, .rest = {.translation = {0, 1, 0}}}};
    post.skins = {{.nodes = {0, 1}, .nodeFromMesh = {glm::mat4(1), placement({0, -1, 0})}}};
    const float half = std::sqrt(0.5f);
    const Channel bow{
        1, Channel::Property::Rotation, Channel::Interpolation::Linear, {0, 1}, {{0, 0, 0, 1}, {half, 0, 0, half}}};
    const Channel grow{.node = 1, .times = {0, 1}, .values = {{0, 1, 0, 0}, {0, 2, 0, 0}}};
    post.clips = {{"bow", 1, {bow}}, {"grow", 1, {grow}}};
}

inline Stamp lastChangeOf(const World& changed) {
    const world::Changes& all = world::State::of(changed).changes;
    return std::max({all.meshes.latest(), all.textures.latest(), all.lightmaps.latest(), all.materials.latest(),
                     all.lights.latest(), all.staticInstances.latest(), all.dynamicInstances.latest(),
                     all.doors.latest()});
}

}  // namespace sconce::test
