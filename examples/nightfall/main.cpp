// A town square from afternoon to night. It is baked once, as it starts, and then only its switches are worked.

#include <cmath>
#include <cstdio>
#include <utility>

#include <sconce/bake.hpp>
#include <sconce/renderer.hpp>
#include <sconce/window.hpp>

#include "hours.hpp"
#include "square.hpp"

using namespace sconce;

int main() try {
    std::fputs("Baking the square...\n", stderr);
    World world(sceneFor(
        bake(nightfall::buildSquare(), {.quality = Quality::Draft, .atlas = 384, .targets = {Target::Float}})));
    Window window({.title = "Nightfall: 1 day, 2 dusk, 3 night, Space lets the time run"});
    Renderer renderer(Window::loader(), world);

    constexpr float kSecondsToNight = 10;
    float phase = 0;  // The hour goes there and back again.
    bool running = true;
    while (window.nextFrame()) {
        const Input& input = window.input();
        if (running) phase += input.seconds / kSecondsToNight;
        for (const auto& [key, hour] : {std::pair(Key::Digit1, 0.0f), {Key::Digit2, 0.5f}, {Key::Digit3, 1.0f}}) {
            if (!input.pressed(key)) continue;
            phase = hour;
            running = false;
        }
        running = running || input.pressed(Key::Space);
        const float hour = std::abs(std::remainder(phase, 2.0f));
        nightfall::setHour(world, hour);
        renderer.draw({.camera = world.scene().camera, .size = window.size(), .exposure = nightfall::exposureAt(hour)});
        window.present();
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
