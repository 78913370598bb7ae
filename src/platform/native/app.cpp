#include "sconce/app.hpp"

#include <SDL.h>

#include "sconce/error.hpp"

namespace sconce {

std::filesystem::path assetPath(const std::filesystem::path& name) {
    const std::unique_ptr<char, void (*)(void*)> folder(SDL_GetBasePath(), SDL_free);
    if (!folder) throw Error(std::string("cannot find the program's folder: ") + SDL_GetError());
    return std::filesystem::path(reinterpret_cast<const char8_t*>(folder.get())) / "assets" / name;
}

void runFrames(std::function<bool()> frame) {  // NOLINT(performance-unnecessary-value-param): a browser keeps it.
    while (frame()) {
    }
}

}  // namespace sconce
