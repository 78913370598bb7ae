#pragma once

#include <filesystem>
#include <string>

#include "sconce/bake.hpp"

// What the command asks of the system under it. host/linux.cpp answers natively, and host/wasm.cpp in the npm package.

namespace sconce::app {

/// A path from the command line, as the program's file system spells it.
std::string pathFromUser(const std::string& typed);

bool errorsGoToTerminal();

/// For a program that has started the command, and shows the progress in its own way.
void publishProgress(const BakeProgress& progress);

const char* outOfMemoryMessage();

/// The built web player. Throws `Error` if there is none.
std::filesystem::path playerFolder();

/// Empty if the system's loader is to find it. Throws `Error` where it cannot be used.
std::filesystem::path oidnLibrary();

/// While one lives, Ctrl-C and its like are only noted, so that files can be tidied. They take effect when it ends.
class HeldSignals {
public:
    HeldSignals();
    ~HeldSignals();
    HeldSignals(const HeldSignals&) = delete;
    HeldSignals& operator=(const HeldSignals&) = delete;

    static bool anyCame();
};

}  // namespace sconce::app
