#pragma once

#include <array>
#include <limits>
#include <memory>
#include <optional>
#include <span>

#include <glm/mat3x3.hpp>
#include <glm/trigonometric.hpp>

#include "sconce/scene.hpp"

// Shaders never see world positions, only positions relative to the eye. The eye is subtracted in double precision,
// so a level far from the origin gives the same picture as one on it.

namespace sconce::render {

/// An axis-aligned box that stays precise far from the origin.
struct Box {
    glm::dvec3 center{0};
    glm::vec3 halfSize{0};

    double top() const { return center.y + halfSize.y; }
    double bottom() const { return center.y - halfSize.y; }
    float distanceTo(const glm::dvec3& point) const;
};

/// The box around `bounds` once it is transformed.
Box boxAround(const Bounds& bounds, const glm::dmat4& transform = glm::dmat4(1));
Box boxAround(const Box& a, const Box& b);

/// Widens `all` to take in the box, or starts it as that.
inline void addBox(std::optional<Box>& all, const Box& box) {
    all = all ? boxAround(*all, box) : box;
}

/// Distances along the view axis.
struct DepthRange {
    float nearest = std::numeric_limits<float>::infinity();
    float farthest = 0;
    bool endless = false;  ///< Something reaches the horizon, so nothing is clipped beyond `farthest`.
};

/// Where a pass is drawn from: a camera or a light. It looks along its own -Z.
class Viewpoint {
public:
    /// Throws `Error` for a camera that looks nowhere. Looking straight down, -Z is up in the picture.
    static Viewpoint of(const Camera& camera, float aspect);
    static Viewpoint perspective(const glm::dvec3& eye, const glm::mat3& worldFromView, const glm::vec2& tangents);
    /// Takes the four sides of the view from a projection. Throws `Error` for what `CameraMatrices` does not allow.
    static Viewpoint fromMatrices(const glm::dmat4& viewFromWorld, const glm::dmat4& clipFromView);
    static Viewpoint orthographic(const glm::dvec3& eye, const glm::mat3& worldFromView, float halfSide);
    /// From a little behind two eyes, and wide enough for both. Absent if they look too far apart for that.
    static std::optional<Viewpoint> around(const std::array<Viewpoint, 2>& eyes);

    /// The view in a flat mirror whose plane is `distance` from the eye. It clips all that is behind the mirror.
    /// Its `eye` stays this one's, so that the lights' positions hold for both.
    Viewpoint mirrored(const glm::vec3& normal, float distance) const;
    /// The part of a perspective picture between two corners, where all of it runs from -1 to 1. It may reach beyond.
    Viewpoint cropped(const glm::vec2& least, const glm::vec2& most) const;

    /// Sets the clipping planes to just what is needed, which gives the depth buffer its precision at any scale.
    void fitDepth(const DepthRange& range);

    /// The height of the picture in pixels, for levels of detail.
    int rows() const { return rows_; }
    void setRows(int rows) { rows_ = rows; }

    bool isOrthographic() const { return orthographic_; }
    bool isMirrored() const { return mirror_.w > 0; }
    /// Gives the height before the mirror of a point that is relative to the eye.
    const glm::vec4& mirrorPlane() const { return mirror_; }
    /// So that the fronts of faces stay fronts, a mirror's picture is reversed: a floor's in Y, and a wall's in X.
    glm::vec2 mirrorFlip() const { return flipFor(mirror_); }
    const glm::dvec3& eye() const { return eye_; }
    /// Relative to `eye`. In a mirror, that is the eye's image. In an orthographic view, it lies so far back that all
    /// rays from it are parallel.
    glm::vec3 lookingFrom() const;
    /// For one that is `around` two, those with its depth range. Otherwise itself alone.
    std::span<const Viewpoint> eyes() const { return eyes_ ? std::span<const Viewpoint>(*eyes_) : std::span(this, 1); }
    /// As `halfExtent`, for the sky. An orthographic view would show one point of that, and so gets a usual lens.
    glm::vec2 skyTangents() const;
    glm::vec3 forward() const { return -worldFromView_[2]; }
    const glm::mat3& worldFromView() const { return worldFromView_; }
    /// Half of the picture's width and height; in perspective, at a depth of 1.
    const glm::vec2& halfExtent() const { return halfExtent_; }
    /// How far the picture's middle lies from the view axis, likewise.
    const glm::vec2& shift() const { return shift_; }
    /// How far its farthest corner does.
    glm::vec2 reach() const { return halfExtent_ + glm::abs(shift_); }
    const DepthRange& depthRange() const { return depth_; }
    glm::mat4 clipFromView() const;
    glm::mat4 clipFromRelative() const;

    /// Gives the depth of a point that is relative to the eye, in a mirror too.
    glm::vec4 depthPlane() const { return {forward(), orthographic_ ? 0 : -glm::dot(forward(), lookingFrom())}; }

    /// Whether the box may lie between the four sides of the view.
    bool sees(const Box& box) const;
    /// Whether all of it is clipped for that reason.
    bool isBehindMirror(const Box& box) const;
    /// The depths that a box spans, which are negative behind the eye.
    DepthRange depthsOf(const Box& box) const;
    /// The least depth of a visible point that is `distance` away.
    float leastDepthAt(float distance) const;

private:
    Viewpoint(const glm::dvec3& eye, const glm::mat3& worldFromView, const glm::vec2& halfExtent, bool orthographic,
              const glm::vec2& shift = {}, const glm::vec4& mirror = {});

    static glm::vec2 flipFor(const glm::vec3& normal);

    glm::dvec3 eye_;
    glm::mat3 worldFromView_;
    glm::vec2 halfExtent_;
    glm::vec2 shift_;
    bool orthographic_;
    glm::vec4 mirror_;
    int rows_ = 1024;
    DepthRange depth_{0.1f, 1};
    std::array<glm::vec4, 4> sides_{};  // Planes relative to the eye, positive inside.
    std::shared_ptr<const std::array<Viewpoint, 2>> eyes_;
};

}  // namespace sconce::render
