#include <cstdio>

#include "drawing.hpp"
#include "sconce/fly_camera.hpp"
#include "sconce/import.hpp"
#include "sconce/window.hpp"
#include "verbs.hpp"

namespace sconce::app {
namespace {

std::unique_ptr<Window> openWindow(const ViewArguments& arguments) {
    try {
        return std::make_unique<Window>(WindowOptions{.title = "Sconce: " + arguments.input.path,
                                                      .size = {arguments.draw.size[0], arguments.draw.size[1]},
                                                      .api = apiFrom(arguments.draw),
                                                      .mouseLook = true});
    } catch (const Error& error) {
        importScene(arguments.input.path);  // Bad input is the better thing to report, as `render` would fail too.
        throw Error(arguments.input.path, std::string(error.what()) + "; `sconce render` draws a picture without one");
    }
}

void toggleDoorInView(World& world, const Camera& camera) {
    const Ray gaze{.origin = camera.position, .direction = camera.lookAt - camera.position, .hitsActors = false};
    if (const ActorId door = world.doorAlong(gaze)) {
        world.isOpening(door) ? world.shutDoor(door) : world.openDoor(door);
    }
}

}  // namespace

void run(const ViewArguments& arguments) {
    const std::unique_ptr<Window> window = openWindow(arguments);
    World world = loadWorld(arguments.input, arguments.draw, Window::loader());
    Renderer renderer(Window::loader(), world, optionsFrom(arguments.draw));
    View view = viewFrom(arguments.draw, world.scene());
    FlyCamera fly(view.camera, flyingSpeedFor(boundsOf(world.scene())));
    std::fputs("Click to look around. WASD flies, E and Q rise and sink, Shift hurries, Esc leaves.\n", stderr);
    std::fputs("F changes between flying and walking, Space jumps, and Enter works the door in view.\n", stderr);

    while (window->nextFrame()) {
        fly.update(window->input(), world);
        if (window->input().pressed(Key::Enter)) toggleDoorInView(world, fly.camera());
        world.advance(window->input().seconds);
        view.camera = fly.camera();
        view.size = window->size();
        renderer.draw(view);
        window->present();
    }
}

}  // namespace sconce::app
