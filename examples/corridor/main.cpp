// A small first-person game: clear a house and its cellar of zombies, and find the way out of each.
//
// `./run` builds and plays it. By hand, for the desktop and then, after `./run web`, for the browser:
//   examples/corridor/make-assets build/examples/corridor/dist/assets
//   build/examples/corridor/dist/corridor
//
//   tools/fetch-sources build/web/sources recastnavigation && cmake --preset web
//   examples/corridor/make-assets build/web/examples/corridor/assets --target desktop --target mobile
//   NODE_PATH=/usr/share/nodejs cmake --build build/web --target corridor
//   python3 -m http.server --directory build/web/examples/corridor/dist
//
//               Keys and mouse       Gamepad            Touch
//   Start       Enter, or a click    Start              A tap
//   Walk, run   WASD, Shift          Left stick, RB     The left half
//   Look        Mouse, or arrows     Right stick        The right half
//   Fire        Click, or Ctrl       Right trigger      Fire
//   Use         E                    X                  Use
//   Torch       F                    Y                  Torch
//   Jump        Space                A

#include <cstdio>
#include <map>

#include "autopilot.hpp"
#include "sconce/app.hpp"
#include "sconce/image_file.hpp"

namespace {

using namespace corridor;

constexpr const char* kUsage =
    R"(Usage: corridor [--assets DIR] [--zombie MODEL] [--demo SPEED] [--picture FILE.png [--after SECONDS]]
  --assets   what make-assets has written [assets, beside the program]
  --zombie   a skinned glTF model to use instead, with Idle, Walk and Bite in the names of its clips
  --demo     lets an autopilot play, at this many times the true speed
  --picture  opens no window, and writes what one would show as the autopilot plays
  --after    the seconds until that picture [2.6]
)";

/// Joins the game to a window and a loudspeaker.
class App {
public:
    App(Window& window, const Assets& assets, float demoSpeed)
        : window_(window), game_(assets, queryTextureSupport(Window::loader())), demoSpeed_(demoSpeed) {
        renderer_.cacheProgramsIn(userProgramCache());
    }

    void frame() {
        if (demoSpeed_ > 0) {
            playByItself(game_, demoSpeed_ * window_.input().seconds);
        } else {
            game_.update(window_.input(), window_.size());
        }
        const View view = game_.view(window_.size());
        if (std::exchange(prepared_, game_.levelsEntered()) != game_.levelsEntered()) renderer_.prepare(view);
        renderer_.draw(view);
        speaker_.play(game_.takeNoises(), view.camera);
        if (std::exchange(state_, game_.state()) != game_.state()) window_.setTitle("Corridor: " + state_);
    }

private:
    Window& window_;
    Game game_;
    Renderer renderer_{Window::loader(), game_.world()};
    Speaker speaker_;
    float demoSpeed_;
    int prepared_ = 0;
    std::string state_;
};

#ifndef __EMSCRIPTEN__
void takePicture(const Assets& assets, float seconds, const std::string& file) {
    const HeadlessContext context;
    Game game(assets, queryTextureSupport(HeadlessContext::loader()));
    playByItself(game, seconds);
    Renderer renderer(HeadlessContext::loader(), game.world(), {.msaa = 4, .anisotropy = 8});
    savePng(renderer.capture(game.view({1280, 720})), file);
}
#endif

float numberOf(const std::string& option, const std::string& text) {
    char* end = nullptr;
    const float number = std::strtof(text.c_str(), &end);
    if (*end == 0 && number >= 0 && number <= 1000) return number;
    throw Error(option, "takes a number from 0 to 1000, not \"" + text + '"');
}

}  // namespace

int main(int argc, char** argv) try {
    std::map<std::string, std::string> options{
        {"--assets", assetPath().string()}, {"--zombie", ""}, {"--demo", "0"}, {"--picture", ""}, {"--after", "2.6"}};
    const std::size_t known = options.size();
    for (int i = 1; i + 1 < argc; i += 2) options[argv[i]] = argv[i + 1];
    if (argc % 2 == 0 || options.size() > known) {
        std::fputs(kUsage, stderr);
        return 2;
    }
    const Assets assets{options["--assets"], options["--zombie"]};
#ifndef __EMSCRIPTEN__
    if (!options["--picture"].empty()) {
        takePicture(assets, numberOf("--after", options["--after"]), options["--picture"]);
        return 0;
    }
#endif
    run<App>({.title = "Corridor", .mouseLook = true}, assets, numberOf("--demo", options["--demo"]));
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
