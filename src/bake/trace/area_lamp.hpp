#pragma once

#include <array>

#include "bake/trace/face_tree.hpp"

namespace sconce::baking {

/// An area light in level space, as a polygon that glows evenly from its front.
class AreaLamp {
public:
    static constexpr int kRoundCorners = 16;

    AreaLamp(const Light& light, const Geometry& geometry);

    /// The brightness of its irradiance / pi, roughly. It is not 0 if any point within `slack` gets some.
    float roughLightAt(const glm::vec3& point, const glm::vec3& normal, float slack) const;

    /// It ends just short of the lamp's plane.
    Ray rayFrom(const glm::vec3& point, const glm::vec3& direction) const;

private:
    friend class AreaView;

    glm::vec3 radianceTowards(const glm::vec3& point) const;

    glm::vec3 radiance_;
    glm::vec3 center_;
    glm::mat3 frame_;
    glm::vec2 halfSize_;
    float area_;
    float range_;
    float clearance_;                  ///< Rays end this far before its plane, in which a ceiling may lie.
    std::vector<glm::dvec3> corners_;  ///< From its centre.
};

/// The part of an area lamp that lies above a point's horizon, as a polygon on the sphere of directions.
/// It is in doubles, because the edges of a small lamp nearly cancel in every sum.
class AreaView {
public:
    /// A point with no normal has no horizon.
    AreaView(const AreaLamp& lamp, const glm::vec3& point, const glm::vec3& normal);

    bool empty() const { return !(solidAngle() > 0); }
    float solidAngle() const { return count_ >= 3 ? static_cast<float>(fanAngles_[count_ - 1]) : 0; }
    const glm::vec3& radiance() const { return radiance_; }

    struct Unshadowed {
        float share = 0;    ///< Irradiance / pi, over the radiance.
        glm::vec3 flow{0};  ///< The directions that it comes from, each weighted by its part of that share.
    };
    /// Exactly, in closed form.
    Unshadowed unshadowed() const;

    /// Spreads the unit square evenly over the solid angle, which must not be empty.
    Ray sample(const glm::vec2& u) const;

private:
    static constexpr int kMostCorners = AreaLamp::kRoundCorners + 1;  // The horizon may add one.

    void clipToHorizon();

    const AreaLamp* lamp_;
    glm::vec3 point_, normal_, radiance_;
    int count_ = 0;
    std::array<glm::dvec3, kMostCorners> corners_;
    std::array<double, kMostCorners> fanAngles_;  ///< The solid angle of the polygon that ends at each corner.
};

}  // namespace sconce::baking
