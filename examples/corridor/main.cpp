// A small first-person game: clear the house of zombies.

#include <cstdio>
#include <map>

#include "game.hpp"
#include "sconce/image_file.hpp"
#include "sconce/window.hpp"

namespace {

using namespace sconce;

constexpr const char* kUsage = R"(Usage: corridor LEVEL [--zombie MODEL] [--picture FILE.png]
  LEVEL      the baked folder
  --zombie   a skinned glTF model to use instead, with Idle, Walk and Bite in the names of its clips
  --picture  opens no window, and writes what one would show a few seconds into the game
)";

corridor::Game newGame(const std::string& level, const std::string& zombie, GlLoader loader) {
    return corridor::Game(loadLevel(level, {.support = queryTextureSupport(loader)}),
                          zombie.empty() ? std::nullopt : std::optional(loadLevel(zombie)));
}

void play(const std::string& level, const std::string& zombie) {
    Window window({.title = "Corridor", .mouseLook = true});
    for (bool open = true; open;) {
        corridor::Game game = newGame(level, zombie, Window::loader());
        Renderer renderer(Window::loader(), game.world());
        while ((open = window.nextFrame()) && !window.input().pressed(Key::R)) {
            game.update(window.input());
            renderer.draw(game.view(window.size()));
            window.present();
        }
    }
}

void takePicture(const std::string& level, const std::string& zombie, const std::string& file) {
    const HeadlessContext context;
    corridor::Game game = newGame(level, zombie, HeadlessContext::loader());
    while (game.world().time() < 5.5) game.update({.seconds = 1 / 30.0f});
    Renderer renderer(HeadlessContext::loader(), game.world(), {.msaa = 4, .anisotropy = 8});
    savePng(renderer.capture(game.view({1280, 720})), file);
}

}  // namespace

int main(int argc, char** argv) try {
    std::map<std::string, std::string> options{{"--zombie", ""}, {"--picture", ""}};
    for (int i = 2; i + 1 < argc; i += 2) options[argv[i]] = argv[i + 1];
    if (argc % 2 != 0 || argv[1][0] == '-' || options.size() > 2) {
        std::fputs(kUsage, stderr);
        return 2;
    }
    if (options["--picture"].empty()) {
        play(argv[1], options["--zombie"]);
    } else {
        takePicture(argv[1], options["--zombie"], options["--picture"]);
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
