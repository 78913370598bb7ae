#pragma once

#include <filesystem>
#include <set>

namespace sconce {

/// Throws `Error` if `output` is one of the `inputs` under any name: through links, `..` or another letter case.
void checkIsNoInput(const std::filesystem::path& output, const std::set<std::filesystem::path>& inputs);

/// The files that the bake in `folder` wrote, relative to it. None unless it has a manifest that can be read.
std::set<std::filesystem::path> filesOfBake(const std::filesystem::path& folder);

/// The same, each with the folder before it.
std::set<std::filesystem::path> pathsOfBake(const std::filesystem::path& folder);

}  // namespace sconce
