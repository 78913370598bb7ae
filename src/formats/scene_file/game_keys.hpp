#pragma once

#include <functional>

#include "formats/common/json_node.hpp"
#include "sconce/actor.hpp"
#include "sconce/material.hpp"

// A material's shader and a clip's events, as scene files and baked levels both hold them.

namespace sconce {

/// Adds the `uniforms` and the `reach` that the node gives. `textureOf` is as for `readMaterial`.
void readShaderKeys(const JsonNode& node, const std::function<int(const JsonNode&)>& textureOf, Shader& shader);

/// The node has a time, or a list of them, under each event's name.
void readEvents(const JsonNode& node, Clip& clip);

}  // namespace sconce
