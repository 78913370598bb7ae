#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

// All that reading a .blend file asks of the operating system. A build for another system replaces its source.

namespace sconce {

/// A word that is passed as it is, or an absolute path, which the system may have to spell in its own way.
using BlenderArgument = std::variant<std::string, std::filesystem::path>;

struct BlenderRun {
    int status = 0;      ///< 128 plus the signal, if one ended it.
    std::string output;  ///< Both of its streams.
};

/// Runs Blender to its end, with no shell and no input, and with its own temporary files in the folder `scratch`.
/// It is the one that SCONCE_BLENDER names, or else on the PATH, or else in a usual place. Nothing if there is none.
/// Throws `Error` if it cannot be started.
std::optional<BlenderRun> runBlender(const std::vector<BlenderArgument>& arguments,
                                     const std::filesystem::path& scratch);

}  // namespace sconce
