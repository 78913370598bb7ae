// Flies over a generated island, or over the heightmap that the command line names.

#include <cstdio>

#include <glm/gtc/noise.hpp>

#include "sconce/fly_camera.hpp"
#include "sconce/landscape.hpp"
#include "sconce/renderer.hpp"
#include "sconce/window.hpp"

using namespace sconce;

namespace {

// From 0 to about 1. Each octave has sharp crests, and counts for more where those before it were high, which leaves
// the valleys smooth. Musgrave's ridged multifractal, in "Texturing and Modeling: A Procedural Approach".
float ridges(glm::vec2 place) {
    float sum = 0, weight = 1;
    for (int octave = 0; octave < 7; ++octave) {
        const float crest = 1 - std::hypot(glm::simplex(place), 0.08f);
        sum += weight * crest * crest * std::pow(0.46f, static_cast<float>(octave + 1));
        weight = glm::clamp(1.6f * weight * crest, 0.35f, 1.0f);
        place = glm::mat2(1.6f, 1.2f, -1.2f, 1.6f) * place + 7.3f;
    }
    return sum;
}

// `place` runs from -1 to 1. The sea is at 0 metres.
float islandHeight(const glm::vec2& place) {
    const glm::vec2 bays(glm::simplex(1.7f * place + 3.1f), glm::simplex(1.7f * place - 5.2f));
    const glm::vec2 warped = place + 0.1f * bays;
    const float inland = 1 - glm::length(warped) / 0.72f + 0.04f * glm::simplex(7.0f * place);
    return 60 * inland + 330 * glm::smoothstep(-0.15f, 0.95f, inland) * (0.35f + ridges(1.3f * warped)) - 12;
}

Scene makeIsland() {
    constexpr int kSamples = 769;
    Terrain terrain{.heights = Image<float>(kSamples, kSamples), .size = glm::vec2(3000)};
    for (int z = 0; z < kSamples; ++z) {
        for (int x = 0; x < kSamples; ++x) {
            terrain.heights.at(x, z) = islandHeight(glm::vec2(x, z) * (2.0f / (kSamples - 1)) - 1.0f);
        }
    }
    Scene scene = landscapeOf(std::move(terrain), Water{.level = 0, .waves = breezeWaves(0.5f)});
    scene.camera = {.position = {550, 420, 1750}, .lookAt = {0, 60, 0}, .fov = 50};
    return scene;
}

}  // namespace

int main(int argc, char** argv) try {
    Window window({.title = "Flyover: click to look, WASD to fly, F to walk", .mouseLook = true});
    World world(argc > 1 ? loadLevel(argv[1], {.support = queryTextureSupport(Window::loader())}) : makeIsland());
    Renderer renderer(Window::loader(), world);
    FlyCamera fly(world.scene().camera, flyingSpeedFor(boundsOf(world.scene())));
    while (window.nextFrame()) {
        world.advance(window.input().seconds);
        fly.update(window.input(), world);
        renderer.draw({.camera = fly.camera(), .size = window.size()});
        window.present();
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
