#pragma once

#include <filesystem>
#include <functional>

namespace sconce {

/// Calls `write` with a path in a hidden folder beside `path`, and then puts that file in its place in one step.
/// The folder goes, with all else in it. A link is followed, and missing parents are made. Throws `Error`.
void replaceFile(const std::filesystem::path& path, const std::function<void(const std::filesystem::path&)>& write);

/// Throws what `replaceFile` would for the place itself, before there is anything to write.
void checkFileDestination(const std::filesystem::path& path);

}  // namespace sconce
