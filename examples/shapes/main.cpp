// A turning cube with face normals and a geosphere with vertex normals, in each shading model.

#include <array>
#include <cstdio>

#include <glm/ext/matrix_transform.hpp>
#include <sconce/renderer.hpp>
#include <sconce/shapes.hpp>
#include <sconce/window.hpp>

using namespace sconce;

namespace {

// Each object's index is also that of its material.
constexpr int kCube = 0;
constexpr int kSphere = 1;

Scene makeScene() {
    Scene scene;
    Material paint{.color = {0.75f, 0.16f, 0.08f}, .specular = glm::vec3(0.4f), .shininess = 48, .roughness = 0.35f};
    addObject(scene, makeBox(glm::vec3(-0.55f), glm::vec3(0.55f)), paint);
    paint.color = {0.08f, 0.3f, 0.7f};
    addObject(scene, makeGeosphere(0.85f, 2), paint);
    addObject(scene, makeQuad({-40, 0, 40}, {80, 0, 0}, {0, 0, -80}), {.color = glm::vec3(0.45f)});

    scene.lights = {{.type = LightType::Directional, .intensity = 3.5f, .direction = {0.48f, -0.8f, -0.36f}}};
    scene.ambient = {0.16f, 0.19f, 0.25f};
    scene.camera = {.position = {0, 3.4f, 4.6f}, .lookAt = {0, 0.8f, 0}, .fov = 40};
    scene.exposure = 1;
    return scene;
}

void switchShading(World& world, const Input& input) {
    constexpr std::array kChoices{std::pair(Key::Digit1, Shading::Gouraud), std::pair(Key::Digit2, Shading::Lambert),
                                  std::pair(Key::Digit3, Shading::Phong), std::pair(Key::Digit4, Shading::BlinnPhong),
                                  std::pair(Key::Digit5, Shading::Pbr)};
    for (const auto& [key, shading] : kChoices) {
        if (!input.pressed(key)) continue;
        for (const int object : {kCube, kSphere}) {
            Material material = world.scene().materials[object];
            material.shading = shading;
            world.setMaterial(object, material);
        }
    }
}

glm::mat4 turningAt(float x, const World& world) {
    const auto angle = static_cast<float>(0.6 + 0.5 * world.time());
    return glm::rotate(glm::translate(glm::mat4(1), {x, 1, 0}), angle, {0.3f, 1, 0.2f});
}

}  // namespace

int main() try {
    Window window({.title = "Shapes: 1 Gouraud, 2 Lambert, 3 Phong, 4 Blinn-Phong, 5 PBR"});
    World world(makeScene());
    Renderer renderer(Window::loader(), world);
    while (window.nextFrame()) {
        world.advance(window.input().seconds);
        world.setTransform(kCube, turningAt(-1.2f, world));
        world.setTransform(kSphere, turningAt(1.2f, world));
        switchShading(world, window.input());
        renderer.draw({.camera = world.scene().camera, .size = window.size()});
        window.present();
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
