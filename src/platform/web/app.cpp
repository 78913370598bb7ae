// apps/game_page/start.js is the other side of this.

#include "sconce/app.hpp"

#include <emscripten/em_js.h>
#include <emscripten/html5.h>

// clang-format off
EM_JS(void, sconceTellPage, (const char* state, const char* message), {
    Module['tell'](UTF8ToString(state), UTF8ToString(message));
})
// clang-format on

namespace sconce {

std::filesystem::path assetPath(const std::filesystem::path& name) {
    return "/assets" / name;
}

void runFrames(std::function<bool()> frame) {
    using Frame = std::function<bool()>;
    const auto onFrame = [](double /*time*/, void* address) -> EM_BOOL {
        std::unique_ptr<Frame> own(static_cast<Frame*>(address));
        try {
            if ((*own)()) return own.release() != nullptr;
            sconceTellPage("ended", "");
        } catch (const std::exception& error) {
            sconceTellPage("failed", error.what());
        }
        return EM_FALSE;
    };
    emscripten_request_animation_frame_loop(onFrame, new Frame(std::move(frame)));
    sconceTellPage("playing", "");
}

}  // namespace sconce
