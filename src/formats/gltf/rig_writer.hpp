#pragma once

#include "formats/gltf/glb_writer.hpp"

// The nodes, skins and clips of a prefab as glTF. `firstNode` is the file's index for the first of its nodes.

namespace sconce {

Json poseJson(const Node& node);

int addSkin(GlbBuilder& glb, const Skin& skin, int firstNode);

/// Returns the animation, or -1 where it would have no channels, which glTF forbids.
/// glTF keeps weights on the nodes that have the meshes, which `shapedBy` lists for each of the prefab's nodes.
int addClip(GlbBuilder& glb, const Clip& clip, int firstNode, const std::vector<std::vector<int>>& shapedBy);

}  // namespace sconce
