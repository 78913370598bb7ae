#include "render/draw_scene/cover.hpp"

#include <glm/gtc/matrix_inverse.hpp>

namespace sconce::render {
namespace {

// In pixels. A GPU moves each vertex to a grid that is no finer, so this closes only the cracks that rounding leaves.
constexpr double kSubpixel = 1.0 / 256;
constexpr double kRounding = 1e-9;
// A thing must be this much further than a polygon to be behind it, and not a decal on it.
constexpr double kBehind = 1.001;

double heightOver(const glm::dvec4& plane, const glm::dvec3& point) {
    return plane.x * point.x + plane.y * point.y + plane.z * point.z + plane.w;
}

// Positive where a point, once it is that many times nearer, is in front of the surface.
glm::dvec4 inFrontOf(const glm::dvec3& surface, double nearer) {
    return {-surface.x, -surface.y, nearer, -surface.z};
}

}  // namespace

void Cover::reset(const Viewpoint& viewpoint) {
    const glm::dvec2 extent = viewpoint.halfExtent(), shift = viewpoint.shift();
    const double pixels = viewpoint.rows() / (2 * extent.y);
    const glm::dmat3 pictureFromView({pixels, 0, 0}, {0, pixels, 0}, {shift * pixels, -1});
    pictureFromRelative_ = pictureFromView * glm::dmat3(glm::transpose(viewpoint.worldFromView()));
    eye_ = viewpoint.eye();
    mirrorEye_ = eye_ + glm::dvec3(viewpoint.lookingFrom());
    mirror_ = viewpoint.mirrorPlane();
    halfSize_ = extent * pixels + kSubpixel;
    nearest_ = viewpoint.depthRange().nearest;
    root_ = ~0;
    cuts_.clear();
    planes_.assign(1, glm::dvec3(0));
}

Cover::Space Cover::spaceOf(const glm::dmat4& worldFromObject) const {
    const glm::dmat3 linear(worldFromObject);
    const glm::dvec3 origin = worldFromObject[3], normal = mirror_;
    glm::dmat4x3 pictureFromObject(pictureFromRelative_ * linear);
    pictureFromObject[3] = pictureFromRelative_ * (origin - mirrorEye_);
    return {pictureFromObject,
            glm::inverse(linear) * (mirrorEye_ - origin),
            {normal * linear, heightOver(mirror_, origin - eye_)}};
}

std::pair<double, double> Cover::heightsOf(const Polygon& polygon, const glm::dvec4& plane) const {
    double least = std::numeric_limits<double>::infinity(), most = -least;
    for (std::size_t i = polygon.first; i < polygon.first + polygon.count; ++i) {
        const double height = heightOver(plane, corners_[i].point);
        least = std::min(least, height);
        most = std::max(most, height);
    }
    return {least, most};
}

// The part above the plane, where what is within `slack` counts as on it. Sutherland and Hodgman, 1974.
Cover::Polygon Cover::clipped(const Polygon& polygon, const glm::dvec4& plane, double slack, bool drawsLine) {
    if (heightsOf(polygon, plane).first > slack) return polygon;
    const std::size_t first = corners_.size();
    const auto heightOf = [&](const Corner& corner) {
        const double height = heightOver(plane, corner.point);
        return std::abs(height) > slack ? height : 0;
    };
    for (std::size_t i = 0; i < polygon.count; ++i) {
        const Corner from = corners_[polygon.first + i],
                     to = corners_[polygon.first + (i + 1 < polygon.count ? i + 1 : 0)];
        const double a = heightOf(from), b = heightOf(to);
        if (a >= 0) corners_.push_back({from.point, a == 0 && b <= 0 ? drawsLine : from.drawsLine});
        if ((a > 0 && b < 0) || (a < 0 && b > 0))
            corners_.push_back({glm::mix(from.point, to.point, a / (a - b)), a > 0 ? drawsLine : from.drawsLine});
    }
    return {first, corners_.size() - first};
}

Cover::Polygon Cover::projected(Polygon polygon) {
    for (const double side : {-1.0, 1.0}) {
        polygon = clipped(polygon, {side, 0, halfSize_.x, 0}, 0, false);
        polygon = clipped(polygon, {0, side, halfSize_.y, 0}, 0, false);
    }
    for (Corner& corner : std::span(corners_).subspan(polygon.first, polygon.count))
        corner.point = glm::dvec3(corner.point.x, corner.point.y, 1) / corner.point.z;
    return polygon;
}

void Cover::add(std::span<const glm::vec3> corners, const Space& space, bool bothSides) {
    glm::dvec3 normal(0);
    corners_.clear();
    for (std::size_t i = 0; i < corners.size(); ++i) {
        corners_.push_back({corners[i]});
        if (i > 1)
            normal += glm::cross(corners_[i - 1].point - corners_[0].point, corners_[i].point - corners_[0].point);
    }
    if (!bothSides && !(glm::dot(normal, space.eye - corners_[0].point) > 0)) return;

    Polygon polygon{0, corners.size()};
    if (mirror_.w > 0) polygon = clipped(polygon, space.mirror, 0, true);
    for (Corner& corner : corners_) corner.point = space.pictureFromObject * glm::dvec4(corner.point, 1);
    polygon = projected(clipped(polygon, {0, 0, 1, -nearest_}, 0, true));
    if (polygon.count < 3) return;

    const std::span<Corner> flat = std::span(corners_).subspan(polygon.first, polygon.count);
    glm::dvec3 span(0);
    for (std::size_t i = 2; i < flat.size(); ++i)
        span += glm::cross(flat[i - 1].point - flat[0].point, flat[i].point - flat[0].point);
    constexpr double kLeastArea = 0.25;  // Less has no sure plane.
    if (!(std::abs(span.z) > kLeastArea && std::isfinite(glm::dot(span, span)))) return;
    planes_.push_back(glm::dvec3(-span.x, -span.y, glm::dot(span, flat[0].point)) / span.z);
    if (span.z < 0) {
        // Each flag goes to the other end of its edge.
        std::reverse(flat.begin(), flat.end());
        for (std::size_t i = 1; i < flat.size(); ++i) std::swap(flat[i - 1].drawsLine, flat[i].drawsLine);
    }
    root_ = insert(root_, polygon);
}

// Returns what the part has become. The polygon's plane is the newest.
int Cover::insert(int part, const Polygon& polygon) {
    const std::size_t top = corners_.size();
    if (part < 0) {
        part = paint(part, clipped(polygon, inFrontOf(planes_[~part], 2 / (1 + kBehind)), 0, true));
    } else {
        const Cut cut = cuts_[part];
        const auto [least, most] = heightsOf(polygon, cut.line);
        const int inside =
            most > kSubpixel ? insert(cut.inside, clipped(polygon, cut.line, kRounding, false)) : cut.inside;
        const int outside =
            least < -kSubpixel ? insert(cut.outside, clipped(polygon, -cut.line, kRounding, false)) : cut.outside;
        cuts_[part] = {cut.line, inside, outside};
    }
    corners_.resize(top);
    return part;
}

// Cuts the polygon out of an undivided part.
int Cover::paint(int part, const Polygon& polygon) {
    const std::span<const Corner> corners = std::span(corners_).subspan(polygon.first, polygon.count);
    double twiceArea = 0;
    for (std::size_t i = 2; i < corners.size(); ++i)
        twiceArea += glm::cross(corners[i - 1].point - corners[0].point, corners[i].point - corners[0].point).z;
    if (!(twiceArea > kSubpixel * kSubpixel)) return part;

    int painted = ~static_cast<int>(planes_.size() - 1);
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const glm::dvec2 from = corners[i].point, way = glm::dvec2(corners[(i + 1) % corners.size()].point) - from;
        if (!corners[i].drawsLine || glm::length(way) < kRounding) continue;
        const glm::dvec2 inwards = glm::normalize(glm::dvec2(-way.y, way.x));
        cuts_.push_back({{inwards, 0, -glm::dot(inwards, from)}, painted, part});
        painted = static_cast<int>(cuts_.size() - 1);
    }
    return painted;
}

bool Cover::shows(const glm::dvec3& point) const {
    int part = root_;
    while (part >= 0) part = heightOver(cuts_[part].line, point) > 0 ? cuts_[part].inside : cuts_[part].outside;
    return heightOver(inFrontOf(planes_[~part], kBehind), point) >= 0;
}

bool Cover::shows(int part, const Polygon& polygon) {
    while (part >= 0) {
        const Cut& cut = cuts_[part];
        const auto [least, most] = heightsOf(polygon, cut.line);
        if (least < -kSubpixel && most > kSubpixel) {
            const std::size_t top = corners_.size();
            const bool any = shows(cut.outside, clipped(polygon, -cut.line, kSubpixel, false)) ||
                             shows(cut.inside, clipped(polygon, cut.line, kSubpixel, false));
            corners_.resize(top);
            return any;
        }
        part = least < -kSubpixel ? cut.outside : cut.inside;
    }
    return !(heightsOf(polygon, inFrontOf(planes_[~part], kBehind)).second < 0);
}

bool Cover::hides(const Box& box, const Space& space) {
    if (planes_.size() == 1) return false;
    // Most boxes that show at all do so at their middle.
    const glm::dvec3 middle = space.pictureFromObject * glm::dvec4(box.center, 1);
    if (std::abs(middle.x) < halfSize_.x * middle.z && std::abs(middle.y) < halfSize_.y * middle.z &&
        shows(glm::dvec3(middle.x, middle.y, 1) / middle.z)) {
        return false;
    }

    // A ray from outside the box enters by a side that faces the eye.
    constexpr double kFloatRounding = 1e-6;
    const glm::dvec3 half = glm::dvec3(box.halfSize) + kFloatRounding * glm::length(box.halfSize),
                     eye = space.eye - box.center;
    const auto reachAlong = [&](int axis) { return space.pictureFromObject[axis % 3] * half[axis % 3]; };
    bool outside = false;
    for (int axis = 0; axis < 3; ++axis) {
        if (!(std::abs(eye[axis]) > half[axis])) continue;
        outside = true;
        const glm::dvec3 center = middle + reachAlong(axis) * std::copysign(1.0, eye[axis]);
        const glm::dvec3 u = reachAlong(axis + 1), v = reachAlong(axis + 2);
        corners_ = {{center - u - v}, {center + u - v}, {center + u + v}, {center - u + v}};
        const Polygon side = projected({0, 4});
        if (side.count > 0 && shows(root_, side)) return false;
    }
    return outside;
}

}  // namespace sconce::render
