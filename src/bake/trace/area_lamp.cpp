#include "bake/trace/area_lamp.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "core/color.hpp"
#include "core/math.hpp"
#include "scene/light_shape.hpp"

namespace sconce::baking {
namespace {

constexpr double kLeastDivisor = 1e-300;

// A triangle of unit vectors. The tangent of half its solid angle is `volume / (withFrom + withTo)`.
// Van Oosterom and Strackee, "The Solid Angle of a Plane Triangle", 1983.
struct SphericalTriangle {
    SphericalTriangle(const glm::dvec3& apex, const glm::dvec3& from, const glm::dvec3& to)
        : volume(std::abs(glm::dot(apex, glm::cross(from - apex, to - apex)))),
          withFrom(1 + glm::dot(from, apex)),
          withTo(glm::dot(to, from + apex)) {}

    double solidAngle() const { return 2 * std::atan2(volume, withFrom + withTo); }

    double volume, withFrom, withTo;
};

}  // namespace

AreaLamp::AreaLamp(const Light& light, const Geometry& geometry)
    : radiance_(light.color * light.intensity),
      center_(light.position - geometry.origin),
      frame_(frameOf(light)),
      halfSize_(light.size / 2.0f),
      area_(areaOf(light)),
      range_(light.range),
      // A few units in the last place, of the level's coordinates and of those that the lamp was placed in.
      clearance_(0x1p-20f * (geometry.bounds.empty() ? 0 : maxComponent(geometry.bounds.size())) +
                 0x1p-22f * glm::dot(glm::abs(light.position), glm::abs(frame_[2]))) {
    // An ellipse becomes a polygon of the same area.
    const int count = light.round ? kRoundCorners : 4;
    const double step = 2 * std::numbers::pi / count;
    const double radius = light.round ? std::sqrt(step / std::sin(step)) : std::numbers::sqrt2;
    for (int i = 0; i < count; ++i) {
        const glm::dvec2 way(std::cos((i + 0.5) * step), std::sin((i + 0.5) * step));
        corners_.push_back(glm::dmat3(frame_) * glm::dvec3(way * radius * glm::dvec2(halfSize_), 0));
    }
}

glm::vec3 AreaLamp::radianceTowards(const glm::vec3& point) const {
    if (!(range_ > 0)) return radiance_;
    return radiance_ * std::max(1 - square(lengthSquared(point - center_) / square(range_)), 0.0f);
}

float AreaLamp::roughLightAt(const glm::vec3& point, const glm::vec3& normal, float slack) const {
    const glm::vec3 local = (point - center_) * frame_;
    const float height = local.z + slack;
    if (height <= 0) return 0;
    const float distanceSquared =
        lengthSquared(glm::max(glm::abs(glm::vec2(local)) - halfSize_, 0.0f)) + square(height);
    const glm::vec2 tilt = glm::abs(glm::vec2(normal * frame_));
    const float topOverHorizon = glm::dot(center_ - point, normal) + glm::dot(tilt, halfSize_);
    // The half lets in nearby points that lean further its way.
    const glm::vec2 cosines = glm::vec2(height, topOverHorizon) / std::sqrt(distanceSquared) + glm::vec2(0, 0.5f);
    return brightness(radianceTowards(point)) * cosines.x * std::clamp(cosines.y, 0.0f, 1.0f) * area_ /
           (kPi * distanceSquared + area_);
}

Ray AreaLamp::rayFrom(const glm::vec3& point, const glm::vec3& direction) const {
    constexpr float kLeastSlope = 1e-9f;
    const float height = glm::dot(point - center_, frame_[2]);
    const float reach = std::max({height * 0.9999f - clearance_, height / 2, 0.0f});
    return {point, direction, reach / std::max(-glm::dot(direction, frame_[2]), kLeastSlope)};
}

AreaView::AreaView(const AreaLamp& lamp, const glm::vec3& point, const glm::vec3& normal)
    : lamp_(&lamp), point_(point), normal_(normal), radiance_(lamp.radianceTowards(point)) {
    const glm::dvec3 toCenter = glm::dvec3(lamp.center_) - glm::dvec3(point);
    if (!(glm::dot(toCenter, glm::dvec3(lamp.frame_[2])) < 0) || radiance_ == glm::vec3(0)) return;
    for (const glm::dvec3& corner : lamp.corners_) corners_[count_++] = glm::normalize(toCenter + corner);
    clipToHorizon();
    fanAngles_[1] = 0;
    for (int i = 2; i < count_; ++i)
        fanAngles_[i] = fanAngles_[i - 1] + SphericalTriangle(corners_[0], corners_[i - 1], corners_[i]).solidAngle();
}

void AreaView::clipToHorizon() {
    const auto heightOf = [this](const glm::dvec3& corner) { return glm::dot(corner, glm::dvec3(normal_)); };
    if (std::all_of(corners_.begin(), corners_.begin() + count_, [&](const auto& each) { return heightOf(each) >= 0; }))
        return;
    const std::array whole = corners_;
    const int count = std::exchange(count_, 0);
    const auto keep = [this](const glm::dvec3& corner) {
        if (count_ < kMostCorners) corners_[count_++] = corner;  // Rounding may cross the horizon more than twice.
    };
    for (int i = 0; i < count; ++i) {
        const glm::dvec3 &from = whole[i], &to = whole[(i + 1) % count];
        const double a = heightOf(from), b = heightOf(to);
        if (a >= 0) keep(from);
        if (a * b < 0) keep(glm::normalize(glm::mix(from, to, a / (a - b))));
    }
}

// The share is Lambert's sum over the edges. The flow is the next moment, which is such a sum too:
// Arvo, "Applications of Irradiance Tensors to the Simulation of Non-Lambertian Phenomena", 1995.
AreaView::Unshadowed AreaView::unshadowed() const {
    if (empty()) return {};
    const glm::dvec3 normal(normal_);
    double share = 0;
    glm::dvec3 flow = normal * fanAngles_[count_ - 1];
    for (int i = 0; i < count_; ++i) {
        const glm::dvec3 &from = corners_[i], &to = corners_[(i + 1) % count_];
        const glm::dvec3 inward = glm::cross(from, to - from);
        const double sine = std::max(glm::length(inward), kLeastDivisor), tilt = glm::dot(inward, normal);
        share += std::atan2(sine, glm::dot(from, to)) * tilt / sine;
        flow += (from + to) * (2 * tilt / std::max(glm::dot(from + to, from + to), kLeastDivisor));
    }
    return {static_cast<float>(std::max(share, 0.0) / (2 * std::numbers::pi)), flow / (3 * std::numbers::pi)};
}

// Cuts a triangle of the fan where it has the wanted solid angle, and takes a point on the cut. Arvo, "Stratified
// Sampling of Spherical Triangles", 1995, in the form of Peters, "BRDF Importance Sampling for Polygonal Lights", 2021.
Ray AreaView::sample(const glm::vec2& u) const {
    assert(!empty());
    const double wanted = u.x * fanAngles_[count_ - 1];
    int last = 2;
    while (last < count_ - 1 && fanAngles_[last] <= wanted) ++last;
    const glm::dvec3 &apex = corners_[0], &from = corners_[last - 1], &to = corners_[last];
    const SphericalTriangle triangle(apex, from, to);
    const double half = (wanted - fanAngles_[last - 1]) / 2, sine = std::sin(half);
    const glm::dvec3 bisector =
        (triangle.volume * std::cos(half) - triangle.withTo * sine) * from + triangle.withFrom * sine * to;
    const glm::dvec3 end =
        bisector * (2 * glm::dot(from, bisector) / std::max(glm::dot(bisector, bisector), kLeastDivisor)) - from;
    const double endCosine = glm::dot(apex, end), cosine = glm::mix(1.0, endCosine, double{u.y});
    const double along = std::sqrt(std::max(u.y * (1 + cosine), 0.0) / std::max(1 + endCosine, kLeastDivisor));
    return lamp_->rayFrom(point_, normalizeOr((cosine - along * endCosine) * apex + along * end, apex));
}

}  // namespace sconce::baking
