#pragma once

#include "core/color.hpp"
#include "render/baked_scenes.hpp"

namespace sconce::test {

/// The light that a display gives for a pixel. The tone curve leaves all below 0.6 as it is.
inline glm::vec3 lightOf(const BytePixel& pixel) {
    return {linearFromSrgb(pixel.r), linearFromSrgb(pixel.g), linearFromSrgb(pixel.b)};
}

inline Material unlit(const glm::vec3& color) {
    return {.shading = Shading::Unlit, .color = color};
}

/// `floorScene`, which a display shows in just that colour.
inline Scene flatScene(const glm::vec3& color) {
    Scene scene = floorScene(unlit(color));
    scene.exposure = 1;
    return scene;
}

inline ByteImage shown(Stage& stage) {
    return stage.renderer.capture(stage.view);
}

/// Adds a prefab of that name and no parts but one. Returns its index.
inline int addProp(Scene& scene, const std::string& name, Mesh mesh, const Material& material = {}) {
    const Prefab::Part part{static_cast<int>(scene.meshes.size()), static_cast<int>(scene.materials.size())};
    scene.meshes.push_back(std::move(mesh));
    scene.materials.push_back(material);
    scene.prefabs.push_back({.name = name, .parts = {part}});
    return static_cast<int>(scene.prefabs.size()) - 1;
}

}  // namespace sconce::test
