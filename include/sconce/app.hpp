#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <utility>

#include "sconce/window.hpp"

// One `main` for the desktop and the browser. Part of Sconce::platform.

namespace sconce {

/// Of a file or a baked level that `sconce_add_game` has put with the program.
std::filesystem::path assetPath(const std::filesystem::path& name = {});

/// Calls `frame` until it returns false. In a browser this returns at once, and the page goes on with the calls, and
/// shows what one throws. So `frame` must own all that it uses.
void runFrames(std::function<bool()> frame);

/// Opens a window, makes a `Game(window, arguments...)`, and calls its `frame()` for each frame until the window is
/// closed. Call it last in `main`, as it returns at once in a browser.
template <class Game, class... Arguments>
void run(const WindowOptions& options, const Arguments&... arguments) {
    struct Running {
        explicit Running(const WindowOptions& forWindow, const Arguments&... forGame)
            : window(forWindow), game(window, forGame...) {}

        Window window;
        Game game;
    };
    runFrames([running = std::make_shared<Running>(options, arguments...)] {
        if (!running->window.nextFrame()) return false;
        running->game.frame();
        running->window.present();
        return true;
    });
}

}  // namespace sconce
