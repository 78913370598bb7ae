#include "render/draw_scene/joint_buffers.hpp"

namespace sconce::render {

int jointCapacityFor(std::size_t joints) {
    constexpr std::size_t kStep = 64;
    return static_cast<int>((joints + kStep - 1) / kStep * kStep);
}

void JointBuffers::bind(int instance) {
    Pose& pose = poses_[instance];
    if (std::exchange(pose.revisions, world_.revisions()) != world_.revisions()) {
        const std::span<const glm::mat3x4> rows = world_.jointRows(instance);
        rows_.assign(rows.begin(), rows.end());
        rows_.resize(jointCapacityFor(rows.size()));  // A buffer must fill its block.
        pose.buffer.write(rows_);
    }
    pose.buffer.bindAsBlock(kJointBinding);
}

}  // namespace sconce::render
