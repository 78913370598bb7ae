// A normal- and gloss-mapped floor under a lamp that follows the cursor. Space turns each repeat at random.

#include <algorithm>
#include <cstdio>

#include <glm/gtc/noise.hpp>
#include <glm/trigonometric.hpp>
#include <sconce/renderer.hpp>
#include <sconce/shapes.hpp>
#include <sconce/window.hpp>

using namespace sconce;

namespace {

constexpr int kMapSide = 256;
constexpr float kFloorSide = 16;  // In metres, with one tile to each.
constexpr float kLampHeight = 1.1f;

// 1 on a tile's glaze, falling to 0 in the grout around it.
float glazeAt(const glm::vec2& uv) {
    return glm::smoothstep(0.01f, 0.035f, 0.5f - std::max(std::abs(uv.x - 0.5f), std::abs(uv.y - 0.5f)));
}

// Truchet's quarter circles around two corners, which join up however their tiles are turned.
float bandAt(const glm::vec2& uv) {
    const float radius = std::min(glm::length(uv), glm::length(1.0f - uv));
    return 1 - glm::smoothstep(0.08f, 0.1f, std::abs(radius - 0.5f));
}

float heightAt(const glm::vec2& uv) {
    return 0.012f * glazeAt(uv) * (1 + 0.5f * bandAt(uv)) + 0.002f * glm::perlin(uv * 7.0f);
}

glm::vec3 colorAt(const glm::vec2& uv) {
    const glm::vec3 glaze = glm::mix(glm::vec3(0.86f, 0.8f, 0.68f), glm::vec3(0.13f, 0.36f, 0.55f), bandAt(uv));
    return glm::mix(glm::vec3(0.35f, 0.32f, 0.29f), glaze, glazeAt(uv));
}

glm::vec3 normalAt(const glm::vec2& uv) {
    const auto slope = [&](const glm::vec2& way) {
        return (heightAt(uv + way / float{kMapSide}) - heightAt(uv - way / float{kMapSide})) * kMapSide / 2;
    };
    return glm::normalize(glm::vec3(-slope({1, 0}), -slope({0, -1}), 1)) * 0.5f + 0.5f;
}

template <class Paint>
Map addMap(Scene& scene, const Paint& paint) {
    ByteImage image(kMapSide, kMapSide);
    for (int y = 0; y < kMapSide; ++y) {
        for (int x = 0; x < kMapSide; ++x) {
            image.at(x, y) = glm::vec4(glm::vec3(paint((glm::vec2(x, y) + 0.5f) / float{kMapSide})), 1) * 255.0f + 0.5f;
        }
    }
    scene.textures.push_back({.image = std::move(image)});
    return {.texture = static_cast<int>(scene.textures.size()) - 1};
}

Scene makeScene() {
    Scene scene;
    Material tiles{.shading = Shading::Phong, .specular = glm::vec3(1), .shininess = 60};
    tiles.map(MapSlot::Color) = addMap(scene, colorAt);
    tiles.map(MapSlot::Normal) = addMap(scene, normalAt);
    tiles.map(MapSlot::Gloss) = addMap(scene, glazeAt);
    Mesh floor = makeQuad(glm::vec3(-1, 0, 1) * kFloorSide / 2.0f, {kFloorSide, 0, 0}, {0, 0, -kFloorSide});
    for (glm::vec2& uv : floor.uvs[0]) uv *= kFloorSide;
    addObject(scene, std::move(floor), tiles);

    scene.lights.emplace_back();
    scene.ambient = {0.05f, 0.06f, 0.08f};
    scene.camera = {.position = {0, 5, 3}, .lookAt = {0, 0, 0}, .fov = 40};
    scene.exposure = 1;
    return scene;
}

// Where the ray through the cursor comes down to the lamp's height.
glm::vec3 pointUnder(const glm::vec2& cursor, const View& view) {
    const Camera& camera = view.camera;
    const glm::vec3 forward = glm::normalize(camera.lookAt - camera.position);
    const glm::vec3 right = glm::normalize(glm::cross(forward, camera.up));
    const glm::vec2 offset = (2.0f * glm::clamp(cursor, 0.0f, 1.0f) - 1.0f) * std::tan(glm::radians(camera.fov) / 2) *
                             glm::vec2(view.size) / static_cast<float>(view.size.y);
    const glm::vec3 ray = forward + right * offset.x + glm::cross(forward, right) * offset.y;
    return camera.position + ray * (kLampHeight - camera.position.y) / ray.y;
}

}  // namespace

int main() try {
    Window window({.title = "Tiles: move the lamp with the mouse, and press Space to turn the tiles"});
    World world(makeScene());
    Renderer renderer(Window::loader(), world);
    while (window.nextFrame()) {
        const View view{.camera = world.scene().camera, .size = window.size()};
        world.setLight(
            0, {.color = {1, 0.9f, 0.78f}, .intensity = 4, .position = pointUnder(window.input().cursor, view)});
        if (window.input().pressed(Key::Space)) {
            Material tiles = world.scene().materials[0];
            tiles.hideTiling = !tiles.hideTiling;
            world.setMaterial(0, tiles);
        }
        renderer.draw(view);
        window.present();
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
