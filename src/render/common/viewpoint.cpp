#include "render/common/viewpoint.hpp"

#include <algorithm>
#include <cassert>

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
                     bool orthographic, const glm::vec2& shift, const glm::vec4& mirror)
    : eye_(eye),
      worldFromView_(worldFromView),
      halfExtent_(halfExtent),
      shift_(shift),
      orthographic_(orthographic),
      mirror_(mirror) {
    // Gribb and Hartmann, "Fast Extraction of Viewing Frustum Planes", 2001.
    const glm::mat4 rows = glm::transpose(clipFromRelative());
    sides_ = {rows[3] + rows[0], rows[3] - rows[0], rows[3] + rows[1], rows[3] - rows[1]};
}

Viewpoint Viewpoint::of(const Camera& camera, float aspect) {
    const glm::dvec3 offset = glm::dvec3(camera.position) - glm::dvec3(camera.lookAt);
    const double distance = glm::length(offset);
    if (!(distance > 0 && std::isfinite(distance)))
        throw Error("the camera", "it must look at a point other than its own");
    if (!(camera.fov > 0 && camera.fov < 180)) throw Error("the camera", "its fov must lie between 0 and 180 degrees");
    if (!(camera.orthoHeight >= 0 && std::isfinite(camera.orthoHeight)))
        throw Error("the camera", "its orthographic height must be finite, and not negative");

    const glm::dvec3 back = offset / distance;
    glm::dvec3 right = glm::cross(glm::dvec3(camera.up), back);
    constexpr double kRoundingError = 1e-12;
    if (!(glm::length(right) > kRoundingError)) right = glm::dvec3(frameAround(back)[0]);
    right = glm::normalize(right);
    const bool flat = camera.orthoHeight > 0;
    const float half = flat ? camera.orthoHeight / 2 : std::tan(glm::radians(camera.fov) / 2);
    return {camera.position, glm::dmat3(right, glm::cross(back, right), back), {half * aspect, half}, flat};
}

Viewpoint Viewpoint::perspective(const glm::dvec3& eye, const glm::mat3& worldFromView, const glm::vec2& tangents) {
    return {eye, worldFromView, tangents, false};
}

Viewpoint Viewpoint::fromMatrices(const glm::dmat4& viewFromWorld, const glm::dmat4& clipFromView) {
    constexpr double kTolerance = 1e-3;
    const glm::dmat4 worldFromView = glm::inverse(viewFromWorld);
    const glm::dmat3 axes = glm::dmat3(worldFromView) / glm::length(glm::dvec3(worldFromView[0]));
    const glm::dmat3 skew = glm::transpose(axes) * axes - glm::dmat3(1);
    if (!(glm::length(skew[0]) + glm::length(skew[1]) + glm::length(skew[2]) < kTolerance &&
          glm::determinant(axes) > 0 && std::isfinite(glm::length(worldFromView[3])))) {
        throw Error("the view matrix", "it may only turn, move and scale evenly");
    }

    const glm::dmat4 rows = glm::transpose(clipFromView / -clipFromView[2].w);
    const glm::dvec2 scale(rows[0].x, rows[1].y), offset(rows[0].z, rows[1].z);
    const double rest = glm::length(glm::dvec4(rows[0].y, rows[0].w, rows[1].x, rows[1].w)) +
                        glm::length(rows[3] - glm::dvec4(0, 0, -1, 0));
    if (!(clipFromView[2].w < 0 && rest < kTolerance && scale.x > 0 && scale.y > 0 &&
          std::isfinite(glm::length(scale) + glm::length(offset)))) {
        throw Error("the projection matrix", "it must be an upright perspective along -Z, as glm::frustum makes");
    }
    return {worldFromView[3], axes, 1.0 / scale, false, offset / scale};
}

Viewpoint Viewpoint::orthographic(const glm::dvec3& eye, const glm::mat3& worldFromView, float halfSide) {
    return {eye, worldFromView, glm::vec2(halfSide), true};
}

std::optional<Viewpoint> Viewpoint::around(const std::array<Viewpoint, 2>& eyes) {
    constexpr float kLeastCosine = 0.2f, kLeastTangent = 0.01f;
    const glm::mat3& axes = eyes[0].worldFromView_;
    glm::vec2 least(-kLeastTangent), most(kLeastTangent);
    for (const Viewpoint& eye : eyes) {
        for (const glm::vec2& corner : {glm::vec2(-1, -1), {1, -1}, {-1, 1}, {1, 1}}) {
            const glm::vec3 ray =
                glm::normalize(eye.worldFromView_ * glm::vec3(eye.shift_ + corner * eye.halfExtent_, -1)) * axes;
            if (-ray.z < kLeastCosine) return std::nullopt;
            least = glm::min(least, glm::vec2(ray) / -ray.z);
            most = glm::max(most, glm::vec2(ray) / -ray.z);
        }
    }
    const glm::vec3 half = glm::abs(glm::vec3(eyes[1].eye_ - eyes[0].eye_) * axes) / 2.0f;
    const glm::vec2 backs = glm::vec2(half) / glm::min(-least, most);
    const glm::dvec3 apex =
        (eyes[0].eye_ + eyes[1].eye_) / 2.0 + glm::dvec3(axes[2] * (half.z + std::max(backs.x, backs.y)));
    Viewpoint both(apex, axes, (most - least) / 2.0f, false, (most + least) / 2.0f);
    both.rows_ = eyes[0].rows_;
    both.eyes_ = std::make_shared<std::array<Viewpoint, 2>>(eyes);
    return both;
}

glm::vec3 Viewpoint::lookingFrom() const {
    constexpr float kHeightsAway = 1000;
    return orthographic_ ? worldFromView_[2] * (kHeightsAway * halfExtent_.y) : -2 * mirror_.w * glm::vec3(mirror_);
}

glm::vec2 Viewpoint::skyTangents() const {
    constexpr float kUsualTangent = 0.577f;  // Of 30 degrees.
    return orthographic_ ? halfExtent_ * (kUsualTangent / halfExtent_.y) : halfExtent_;
}

// Either way, the view's up stays near the world's, so that particles stand upright.
glm::vec2 Viewpoint::flipFor(const glm::vec3& normal) {
    return square(normal.y) > 0.5f ? glm::vec2(1, -1) : glm::vec2(-1, 1);
}

Viewpoint Viewpoint::mirrored(const glm::vec3& normal, float distance) const {
    assert(distance > 0 && !orthographic_ && !isMirrored());
    const glm::vec3 flip(flipFor(normal), 1);
    glm::mat3 axes;
    for (int i = 0; i < 3; ++i) axes[i] = flip[i] * glm::reflect(worldFromView_[i], normal);
    Viewpoint image(eye_, axes, halfExtent_, false, shift_ * glm::vec2(flip), {normal, distance});
    image.rows_ = rows_;
    return image;
}

Viewpoint Viewpoint::cropped(const glm::vec2& least, const glm::vec2& most) const {
    assert(!orthographic_ && !isMirrored());
    Viewpoint part(eye_, worldFromView_, halfExtent_ * (most - least) / 2.0f, false,
                   shift_ + halfExtent_ * (least + most) / 2.0f);
    part.depth_ = depth_;
    return part;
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
    if (!eyes_) return;
    // An eye stands before the apex, and its axis may be turned.
    std::array<Viewpoint, 2> eyes = *eyes_;
    for (Viewpoint& eye : eyes) {
        const float ahead = glm::length(glm::vec3(eye.eye_ - eye_));
        constexpr float kNearest = 0.01f;
        const float stretch = eye.forward() == forward() ? 1 : std::sqrt(1 + lengthSquared(reach()));
        eye.fitDepth(
            {std::max((depth_.nearest - ahead) / stretch, kNearest), depth_.farthest * stretch, depth_.endless});
    }
    eyes_ = std::make_shared<std::array<Viewpoint, 2>>(eyes);
}

glm::mat4 Viewpoint::clipFromView() const {
    const float scale = orthographic_ ? 1 : depth_.nearest;
    const glm::vec2 least = (shift_ - halfExtent_) * scale, most = (shift_ + halfExtent_) * scale;
    const auto project = orthographic_ ? glm::orthoRH_NO<float> : glm::frustumRH_NO<float>;
    glm::mat4 projection = project(least.x, most.x, least.y, most.y, depth_.nearest, depth_.farthest);
    if (depth_.endless) {
        projection[2].z = -1;
        projection[3].z = -2 * depth_.nearest;
    }
    return projection;
}

glm::mat4 Viewpoint::clipFromRelative() const {
    const glm::mat4 clip = clipFromView() * glm::mat4(glm::transpose(worldFromView_));
    if (!isMirrored()) return clip;

    // The near plane is laid on the mirror. Lengyel, "Oblique View Frustum Depth Projection and Clipping", 2005.
    glm::mat4 rows = glm::transpose(glm::translate(clip, -lookingFrom()));
    rows[2] = mirror_ * leastDepthAt(2) - rows[3];
    return glm::transpose(rows);
}

bool Viewpoint::sees(const Box& box) const {
    const glm::vec4 center(box.center - eye_, 1);
    return std::all_of(sides_.begin(), sides_.end(), [&](const glm::vec4& side) {
        return glm::dot(side, center) + glm::dot(glm::abs(glm::vec3(side)), box.halfSize) >= 0;
    });
}

bool Viewpoint::isBehindMirror(const Box& box) const {
    return glm::dot(mirror_, glm::vec4(box.center - eye_, 1)) + glm::dot(glm::abs(glm::vec3(mirror_)), box.halfSize) <
           0;
}

DepthRange Viewpoint::depthsOf(const Box& box) const {
    const float middle = glm::dot(forward(), glm::vec3(box.center - eye_));
    const float reach = glm::dot(glm::abs(forward()), box.halfSize);
    return {middle - reach, middle + reach};
}

float Viewpoint::leastDepthAt(float distance) const {
    return orthographic_ ? 0 : distance / std::sqrt(1 + lengthSquared(reach()));
}

}  // namespace sconce::render
