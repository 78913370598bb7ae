#pragma once

#include "sconce/actor.hpp"

namespace sconce {

/// A prefab of the listed parts alone, with only the nodes, skins and channels that bear on them.
Prefab subsetOf(const Prefab& prefab, const std::vector<int>& parts);

/// For each part, whether the clip has a channel on any node that places or shapes it.
std::vector<bool> partsMovedBy(const Prefab& prefab, const Clip& clip);

/// Moves, turns and scales all of the prefab, under a new first node.
void addRoot(Prefab& prefab, const NodePose& pose);

/// Where nothing bends and there is no clip, folds the nodes into the parts, so that posing costs nothing.
void dropIdleNodes(Prefab& prefab);

}  // namespace sconce
