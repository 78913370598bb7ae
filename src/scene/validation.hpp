#pragma once

#include "sconce/scene.hpp"

// A game's own code may build a scene wrongly. These throw `Error` for whatever drawing or baking would trip over.

namespace sconce {

void validate(const Scene& scene);

// For a part that is about to take place `index` in a valid scene.
void validate(const Material& material, int index, const Scene& scene);
void validate(const Light& light, int index);
void validate(const glm::mat4& worldFromObject, int instance);

/// `what` names the list that `index` must lie in.
void validateIndex(int index, std::size_t count, const std::string& where, const char* what);

}  // namespace sconce
