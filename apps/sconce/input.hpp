#pragma once

#include <filesystem>
#include <set>

#include "arguments.hpp"
#include "sconce/load.hpp"

namespace sconce::app {

/// Reads the input. Throws `Error` if that, or any file that it names, is among the `outputs` that will be written.
/// `sources` receives those files.
Scene importInput(const InputArguments& input, LoadOptions options, const std::set<std::filesystem::path>& outputs,
                  std::set<std::filesystem::path>* sources = nullptr);

}  // namespace sconce::app
