#pragma once

#include "formats/common/files.hpp"
#include "sconce/error.hpp"

namespace sconce {

/// Which visitors need a part of a level. An empty word means all.
struct Audience {
    std::string target;  ///< The one that their GPU has the loader choose.
    std::string detail;  ///< "high" or "low".

    bool operator==(const Audience&) const = default;
};

/// A file of a site, with pieces of several of the baked folder's. docs/site-format.md specifies it.
struct LevelPack {
    Audience audience;
    bool first = false;  ///< The first picture waits for it.
    Bytes bytes;
};

/// In the order in which they are to be fetched. Throws `Error` for a level that a visitor could not load.
std::vector<LevelPack> packLevel(const std::filesystem::path& folder, const WarningSink& warn);

}  // namespace sconce
