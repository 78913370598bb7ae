#include "render/viewpoint.hpp"

#include <algorithm>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/matrix.hpp>

#include "core/math.hpp"
#include "sconce/error.hpp"

namespace sconce::render {

float Box::distanceTo(const glm::dvec3& point) const {
    return glm::length(glm::max(glm::abs(glm::vec3(point - center)) - halfSize, 0.0f));
}

Box boxAround(const Bounds& bounds, const glm::dmat4& transform) {
    const glm::dvec3 min(bounds.min);
    const glm::dvec3 max(bounds.max);
    const glm::dmat3 reach(glm::abs(transform[0]), glm::abs(transform[1]), glm::abs(transform[2]));
    return {.center = transform * glm::dvec4((min + max) / 2.0, 1), .halfSize = reach * (max - min) / 2.0};
}

Box boxAround(const Box& a, const Box& b) {
    const glm::dvec3 min = glm::min(a.center - glm::dvec3(a.halfSize), b.center - glm::dvec3(b.halfSize));
    const glm::dvec3 max = glm::max(a.center + glm::dvec3(a.halfSize), b.center + glm::dvec3(b.halfSize));
    return {.center = (min + max) / 2.0, .halfSize = (max - min) / 2.0};
}

Viewpoint::Viewpoint(const glm::dvec3& eye, const glm::mat3& worldFromView, const glm::vec2& halfExtent,
                     bool orthographic, float mirrorDrop)
    : eye_(eye),
      worldFromView_(worldFromView),
      halfExtent_(halfExtent),
      orthographic_(orthographic),
      mirrorDrop_(mirrorDrop) {
    // Gribb and Hartmann, "Fast Extraction of Viewing Frustum Planes", 2001.
    const glm::mat4 rows = glm::transpose(clipFromRelative());
    sides_ = {rows[3] + rows[0], rows[3] - rows[0], rows[3] + rows[1], rows[3] - rows[1]};
}

Viewpoint Viewpoint::perspective(const Camera& camera, float aspect) {
    const glm::dvec3 offset = glm::dvec3(camera.position) - glm::dvec3(camera.lookAt);
    const double distance = glm::length(offset);
    if (!(distance > 0 && std::isfinite(distance)))
        throw Error("the camera", "it must look at a point other than its own");
    if (!(camera.fov > 0 && camera.fov < 180)) throw Error("the camera", "its fov must lie between 0 and 180 degrees");

    const glm::dvec3 back = offset / distance;
    glm::dvec3 right = glm::cross(glm::dvec3(camera.up), back);
    constexpr double kRoundingError = 1e-12;
    if (!(glm::length(right) > kRoundingError)) right = glm::dvec3(frameAround(back)[0]);
    right = glm::normalize(right);
    const float tangent = std::tan(glm::radians(camera.fov) / 2);
    return perspective(camera.position, glm::dmat3(right, glm::cross(back, right), back), {tangent * aspect, tangent});
}

Viewpoint Viewpoint::perspective(const glm::dvec3& eye, const glm::mat3& worldFromView, const glm::vec2& tangents) {
    return {eye, worldFromView, tangents, false};
}

Viewpoint Viewpoint::orthographic(const glm::dvec3& eye, const glm::mat3& worldFromView, float halfSide) {
    return {eye, worldFromView, glm::vec2(halfSide), true};
}

Viewpoint Viewpoint::mirrored(float drop, float widening) const {
    const glm::vec3 flip(1, -1, 1);
    // It is also upside down, so that the fronts of faces stay fronts.
    const glm::mat3 axes(worldFromView_[0] * flip, -worldFromView_[1] * flip, worldFromView_[2] * flip);
    return {eye_, axes, halfExtent_ * widening, false, drop};
}

void Viewpoint::fitDepth(const DepthRange& range) {
    if (orthographic_) {
        depth_ = range;
    } else if (range.farthest > 0) {
        constexpr float kMargin = 1.05f;
        constexpr float kWidestRatio = 5e5f;  // Beyond this, 24 bits cannot order the distance at all.
        depth_.endless = range.endless;
        depth_.farthest = range.farthest * kMargin;
        depth_.nearest = std::clamp(range.nearest, range.farthest / kWidestRatio, range.farthest) / kMargin;
    }
}

glm::mat4 Viewpoint::clipFromRelative() const {
    const glm::vec2 half = orthographic_ ? halfExtent_ : halfExtent_ * depth_.nearest;
    const auto project = orthographic_ ? glm::orthoRH_NO<float> : glm::frustumRH_NO<float>;
    glm::mat4 clipFromView = project(-half.x, half.x, -half.y, half.y, depth_.nearest, depth_.farthest);
    if (depth_.endless) {
        clipFromView[2].z = -1;
        clipFromView[3].z = -2 * depth_.nearest;
    }
    const glm::mat4 clip = clipFromView * glm::mat4(glm::transpose(worldFromView_));
    if (!isMirrored()) return clip;

    // The near plane is laid on the mirror. Lengyel, "Oblique View Frustum Depth Projection and Clipping", 2005.
    glm::mat4 rows = glm::transpose(glm::translate(clip, {0, 2 * mirrorDrop_, 0}));
    rows[2] = glm::vec4(0, 1, 0, mirrorDrop_) * leastDepthAt(2) - rows[3];
    return glm::transpose(rows);
}

bool Viewpoint::sees(const Box& box) const {
    const glm::vec4 center(box.center - eye_, 1);
    return std::all_of(sides_.begin(), sides_.end(), [&](const glm::vec4& side) {
        return glm::dot(side, center) + glm::dot(glm::abs(glm::vec3(side)), box.halfSize) >= 0;
    });
}

DepthRange Viewpoint::depthsOf(const Box& box) const {
    const float middle = glm::dot(forward(), glm::vec3(box.center - eye_));
    const float reach = glm::dot(glm::abs(forward()), box.halfSize);
    return {middle - reach, middle + reach};
}

float Viewpoint::leastDepthAt(float distance) const {
    return distance / std::sqrt(1 + lengthSquared(halfExtent_));
}

}  // namespace sconce::render
