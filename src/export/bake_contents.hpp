#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "sconce/baked_level.hpp"
#include "sconce/load.hpp"

namespace sconce::exporting {

/// What a baked folder's manifest lists.
struct BakeContents {
    std::set<Target> targets;
    std::set<std::string> files;  ///< The manifest too.
};

/// Throws `Error` unless the folder is a baked level.
BakeContents contentsOf(const std::filesystem::path& folder);

/// A GPU for which a load chooses this target.
TextureSupport supportFor(Target target);

}  // namespace sconce::exporting
