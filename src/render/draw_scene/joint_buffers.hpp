#pragma once

#include <map>

#include "render/frame.hpp"

namespace sconce::render {

/// The length of a shader's array for this many joints. There are few such lengths, so that skins share programs.
int jointCapacityFor(std::size_t joints);

/// The pose of each skinned instance, uploaded when it is first drawn after a change.
class JointBuffers {
public:
    explicit JointBuffers(const world::State& world) : world_(world) {}

    void bind(int instance);

private:
    struct Pose {
        gpu::Buffer buffer{gpu::BufferUse::Uniforms};
        std::optional<world::State::Revisions> revisions;
    };

    const world::State& world_;
    std::map<int, Pose> poses_;
    std::vector<glm::mat3x4> rows_;  // Only so that its memory is reused.
};

}  // namespace sconce::render
