#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>

#include <unistd.h>

#include "host.hpp"

namespace sconce::app {
namespace {

constexpr std::array kHeldSignals{SIGINT, SIGTERM, SIGHUP};
std::array<void (*)(int), kHeldSignals.size()> earlierHandlers{};
std::atomic<int> notedSignal = 0;

}  // namespace

std::string pathFromUser(const std::string& typed) {
    return typed;
}

bool errorsGoToTerminal() {
    return isatty(STDERR_FILENO) != 0;
}

void publishProgress(const BakeProgress& /*progress*/) {}

const char* outOfMemoryMessage() {
    return "out of memory";
}

// Beside the program in a build, and in the share folder once installed.
std::filesystem::path playerFolder() {
    const std::filesystem::path programs = std::filesystem::read_symlink("/proc/self/exe").parent_path();
    for (const char* place : {"web/player", SCONCE_INSTALLED_PLAYER}) {
        if (std::filesystem::exists(programs / place / "start.js")) return programs / place;
    }
    throw Error("the web player has not been built; run `./run web` in Sconce's source, and install again if you did");
}

// A conda environment is not on the loader's path, and putting it there would swap the C++ library too.
std::filesystem::path oidnLibrary() {
    if (const char* named = std::getenv("SCONCE_OIDN")) return named;
    const char* environment = std::getenv("CONDA_PREFIX");
    if (environment == nullptr) return {};
    const std::filesystem::path library = std::filesystem::path(environment) / "lib/libOpenImageDenoise.so.2";
    return std::filesystem::exists(library) ? library : "";
}

HeldSignals::HeldSignals() {
    for (std::size_t i = 0; i < kHeldSignals.size(); ++i) {
        earlierHandlers[i] = std::signal(kHeldSignals[i], [](int number) { notedSignal = number; });
        if (earlierHandlers[i] == SIG_IGN) std::signal(kHeldSignals[i], SIG_IGN);  // As under nohup.
    }
}

HeldSignals::~HeldSignals() {
    for (std::size_t i = 0; i < kHeldSignals.size(); ++i) std::signal(kHeldSignals[i], earlierHandlers[i]);
    if (const int number = notedSignal.exchange(0)) std::raise(number);
}

bool HeldSignals::anyCame() {
    return notedSignal != 0;
}

}  // namespace sconce::app
