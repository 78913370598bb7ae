#include <cstdio>
#include <thread>

#include "drawing/drawing.hpp"
#include "gui.hpp"
#include "panel.hpp"
#include "sconce/frame_pacer.hpp"
#include "sconce/import.hpp"
#include "verbs.hpp"

namespace sconce::app {
namespace {

constexpr std::chrono::milliseconds kSlowFrame(25);  // Longer than a wait for the display.
constexpr std::chrono::milliseconds kLongestRest(700);
constexpr std::chrono::milliseconds kIdleTurn(15);

std::unique_ptr<Window> openWindow(const ViewArguments& arguments) {
    try {
        return std::make_unique<Window>(WindowOptions{.title = "Sconce: " + arguments.input.path,
                                                      .size = {arguments.draw.size[0], arguments.draw.size[1]},
                                                      .api = apiFrom(arguments.draw),
                                                      .depthBuffer = arguments.draw.msaa == 1});
    } catch (const Error& error) {
        importScene(arguments.input.path);  // Bad input is the better thing to report, as `render` would fail too.
        throw Error(arguments.input.path, std::string(error.what()) + "; `sconce render` draws a picture without one");
    }
}

FramePacer pacerFor(const DrawArguments& draw) {
    return draw.scale ? FramePacer({.leastScale = *draw.scale, .mostScale = *draw.scale}) : FramePacer();
}

// What the panel leaves of the input. A click beside it takes the mouse, for the cameras that look with it.
Input inputForLevel(Window& window, CameraMode mode) {
    Input input = window.input();
    if (ImGui::GetIO().WantCaptureMouse) {
        input.look = {};
        input.wheel = 0;
    } else if (mode == CameraMode::Orbit) {
        window.captureMouse(false);
    } else if (input.pressed(Key::MouseLeft)) {
        window.captureMouse(true);
    }
    return input;
}

}  // namespace

void run(const ViewArguments& arguments) {
    const std::unique_ptr<Window> window = openWindow(arguments);
    Viewer viewer(arguments, Window::loader());
    Gui gui(Window::loader());
    Panel panel(arguments.watch);
    std::fputs("Click to look around. WASD flies, E and Q rise and sink, Shift hurries, R resets, Esc leaves.\n",
               stderr);
    std::fputs("Tab shows the panel, F walks, O orbits, Enter works a door, B bakes and P saves a picture.\n", stderr);
    if (!viewer.status().findings.empty())
        std::fputs("N flies to the next thing that the bake found to fix.\n", stderr);

    std::string titled = viewer.status().path;
    FramePacer pacer = pacerFor(arguments.draw);
    float lastTurn = 0;  // In seconds.
    while (window->nextFrame()) {
        const auto start = std::chrono::steady_clock::now();
        gui.beginFrame(*window);
        const Input input = inputForLevel(*window, viewer.cameraMode());
        viewer.update(input);
        viewer.view.size = window->size();
        panel.show(viewer, input);
        const bool repaints = gui.endFrame() || window->wasUncovered();
        const Change change = std::max(viewer.pendingChange(), repaints ? Change::Settling : Change::None);
        if (const std::optional<float> scale = pacer.next(change, lastTurn)) {
            viewer.view.scale = *scale;
            viewer.draw();
            gui.draw();
            window->present();
        } else {
            std::this_thread::sleep_for(kIdleTurn);
        }
        if (titled != viewer.status().path) window->setTitle("Sconce: " + (titled = viewer.status().path));
        const auto end = std::chrono::steady_clock::now();
        lastTurn = std::chrono::duration<float>(end - start).count();
        if (change == Change::Moving) panel.addFrameTime(lastTurn);

        // Slow frames may be taking the processors from a bake, so an idle window rests between them.
        if (input.held.none() && input.look == glm::vec2(0) && end - start > kSlowFrame)
            viewer.waitForBake(end + std::min<std::chrono::nanoseconds>(4 * (end - start), kLongestRest));
    }
}

}  // namespace sconce::app
