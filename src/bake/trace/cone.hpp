#pragma once

#include "bake/trace/sampling.hpp"

namespace sconce::baking {

/// The directions within some angle of an axis.
class Cone {
public:
    Cone(const glm::vec3& axis, float cosine) : frame_(frameAround(axis)), depth_(1 - cosine) {}

    static Cone sphere() { return {{0, 1, 0}, -1}; }
    static Cone hemisphere(const glm::vec3& normal) { return {normal, 0}; }

    float solidAngle() const { return 2 * kPi * depth_; }

    /// Spreads the unit square evenly over it.
    glm::vec3 sample(const glm::vec2& u) const {
        const float drop = u.x * depth_;
        return frame_ * glm::vec3(std::sqrt(std::max(drop * (2 - drop), 0.0f)) * onCircle(u.y), 1 - drop);
    }

    /// Of `count` such samples, per steradian.
    float density(const glm::vec3& direction, int count) const {
        return 1 - glm::dot(direction, frame_[2]) <= depth_ ? static_cast<float>(count) / solidAngle() : 0;
    }

private:
    glm::mat3 frame_;
    float depth_;
};

}  // namespace sconce::baking
