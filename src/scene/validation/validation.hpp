#pragma once

#include "sconce/scene.hpp"

// A game's own code may build a scene wrongly. These throw `Error` for whatever drawing or baking would trip over.

namespace sconce {

inline constexpr int kSmallestCubemap = 16;
inline constexpr int kLargestCubemap = 512;

inline bool isCubemapSize(int side) {
    return side >= kSmallestCubemap && side <= kLargestCubemap && (side & (side - 1)) == 0;
}

void validate(const Scene& scene);

// For a part that is about to take place `index` in a valid scene.
void validate(const Mesh& mesh, int index);
void validate(const Texture& texture, int index);
void validate(const Material& material, int index, const Scene& scene);
void validate(const Light& light, int index);
void validate(const glm::mat4& worldFromObject, int instance);
void validate(const Prefab& prefab, int index, const Scene& scene);
void validate(const Actor& actor, int index, const Scene& scene);

/// `what` names the list that `index` must lie in.
void validateIndex(int index, std::size_t count, const std::string& where, const char* what);

}  // namespace sconce
