#include "sconce/export.hpp"

#include "held_signals.hpp"
#include "verbs.hpp"

namespace sconce::app {
namespace {

// Beside the program in a build, and in the share folder once installed.
std::filesystem::path playerFolder() {
    const std::filesystem::path programs = std::filesystem::read_symlink("/proc/self/exe").parent_path();
    for (const char* place : {"web/player", SCONCE_INSTALLED_PLAYER}) {
        if (std::filesystem::exists(programs / place / "start.js")) return programs / place;
    }
    throw Error("the web player has not been built; run `./run web` in Sconce's source, and install again if you did");
}

}  // namespace

void run(const ExportArguments& arguments) {
    if (!arguments.web) return exportGltf(arguments.input.path, arguments.output, printWarning);
    const HeldSignals held;
    exportSite(arguments.input.path, playerFolder(), arguments.output, printWarning);
}

}  // namespace sconce::app
