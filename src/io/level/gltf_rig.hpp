#pragma once

#include <array>

#include "io/level/gltf_file.hpp"
#include "sconce/actor.hpp"

namespace sconce {

// glTF's words for the values of `Channel`'s enumerations.
inline constexpr std::array<std::string_view, 3> kGltfProperties{"translation", "rotation", "scale"};
inline constexpr std::array<std::string_view, 3> kGltfInterpolations{"STEP", "LINEAR", "CUBICSPLINE"};

/// For each of a file's nodes, its index in a prefab, or -1 if it is not part of that.
using NodeNumbers = std::vector<int>;

/// The nodes below `roots`, parents first. Throws where they do not form trees.
std::vector<int> walkNodes(const GltfFile& file, const std::vector<int>& roots);

std::vector<int> parentlessNodes(const GltfFile& file);

/// Where a node is within its parent.
glm::dmat4 localTransformOf(const GltfFile& file, int nodeIndex);
NodePose localPoseOf(const GltfFile& file, int nodeIndex);

Skin readSkin(const GltfFile& file, int index, const NodeNumbers& numbers);

/// Leaves out the channels of other nodes, and those of morph weights.
Clip readClip(const GltfFile& file, int index, const NodeNumbers& numbers);

}  // namespace sconce
