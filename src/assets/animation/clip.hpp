#pragma once

#include <span>

#include "sconce/actor.hpp"

namespace sconce {

/// Sets whatever the clip animates to its value at `time`, as glTF 2.0's Appendix C has it.
void sampleClip(const Clip& clip, float time, std::span<NodePose> poses);

/// Moves `pose` a share of the way to `target`.
void blendTowards(NodePose& pose, const NodePose& target, float share);

}  // namespace sconce
