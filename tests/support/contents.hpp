#pragma once

#include <map>

#include "support/files.hpp"

namespace sconce::test {

using Contents = std::map<std::string, std::string>;

/// The content of each file below a folder, by its path there. A folder counts as an empty file.
inline Contents contentsOf(const std::filesystem::path& folder) {
    Contents files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
        files[entry.path().lexically_relative(folder)] = entry.is_regular_file() ? readText(entry.path()) : "";
    }
    return files;
}

}  // namespace sconce::test
