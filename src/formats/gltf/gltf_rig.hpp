#pragma once

#include "formats/gltf/gltf_file.hpp"
#include "sconce/actor.hpp"

namespace sconce {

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
