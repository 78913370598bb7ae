#pragma once

#include "formats/json/json_node.hpp"

namespace sconce {

/// Warns where a scene file that has been read gives keys that do nothing without another.
void warnOfIdleKeys(const JsonNode& root, const WarningSink& warn);

}  // namespace sconce
