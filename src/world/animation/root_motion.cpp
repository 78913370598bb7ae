#include "world/animation/root_motion.hpp"

#include <algorithm>

#include <glm/matrix.hpp>

namespace sconce::world {

std::optional<RootMotion> RootMotion::of(const Prefab& prefab, const Clip& clip) {
    const Channel* topmost = nullptr;
    for (const Channel& channel : clip.channels) {
        if (channel.property != Channel::Property::Translation) continue;
        const glm::vec4 first = valueAt(channel, 0);
        const auto differs = [&](float time) { return valueAt(channel, time) != first; };
        const bool moves = std::any_of(channel.times.begin(), channel.times.end(), differs);
        if (moves && (topmost == nullptr || channel.node < topmost->node)) topmost = &channel;
    }
    if (topmost == nullptr) return std::nullopt;

    RootMotion motion;
    motion.channel_ = topmost - clip.channels.data();
    for (int node = prefab.nodes[topmost->node].parent; node >= 0; node = prefab.nodes[node].parent)
        motion.prefabFromParent_ = glm::mat3(matrixOf(rowsOf(prefab.nodes[node].rest))) * motion.prefabFromParent_;
    if (glm::determinant(motion.prefabFromParent_) == 0) return std::nullopt;
    return motion;
}

glm::vec3 RootMotion::travelBy(const Clip& clip, float time) const {
    const Channel& channel = clip.channels[channel_];
    return prefabFromParent_ * glm::vec3(valueAt(channel, time) - valueAt(channel, 0)) * glm::vec3(1, 0, 1);
}

void RootMotion::hold(const Clip& clip, float time, std::span<NodePose> poses) const {
    poses[clip.channels[channel_].node].translation -= glm::inverse(prefabFromParent_) * travelBy(clip, time);
}

}  // namespace sconce::world
