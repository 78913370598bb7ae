#pragma once

#include <string>
#include <vector>

#include "sconce/image.hpp"

namespace sconce::baking {

/// Bytes that tell one build from another, for the shared libraries in this process whose file names start with one of
/// the prefixes. A library can be upgraded while Sconce stays as it is, and most cannot be asked for their version.
Bytes loadedVersions(const std::vector<std::string>& prefixes);

}  // namespace sconce::baking
