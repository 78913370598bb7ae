#pragma once

#include <span>
#include <vector>

#include "render/common/viewpoint.hpp"

namespace sconce::render {

/// What opaque polygons hide of a perspective picture. It has no pixels: the picture is divided along their edges into
/// convex parts, each with the plane that is nearest there, so a slit of any width stays open.
/// Naylor, "Partitioning Tree Image Representation and Generation from 3D Geometric Models", 1992.
class Cover {
public:
    /// An object's space, as the picture sees it.
    struct Space {
        glm::dmat4x3 pictureFromObject;  ///< To pixels from the middle times the depth, and the depth.
        glm::dvec3 eye;
        glm::dvec4 mirror;  ///< The plane behind which nothing is drawn.
    };

    /// Starts again with nothing hidden.
    void reset(const Viewpoint& viewpoint);
    Space spaceOf(const glm::dmat4& worldFromObject) const;

    /// The polygon is convex and counter-clockwise. Only the part of it that the GPU will draw counts.
    void add(std::span<const glm::vec3> corners, const Space& space, bool bothSides);
    /// Whether all of the box that is in the picture lies behind what has been added.
    bool hides(const Box& box, const Space& space);

    std::size_t size() const { return cuts_.size(); }

private:
    // On the picture, a point is its pixel and 1 / depth, in which flat things stay flat.
    struct Corner {
        glm::dvec3 point;
        bool drawsLine = true;  // The edge that starts here does not lie on a cut.
    };
    // A run of `corners_`, which is a stack.
    struct Polygon {
        std::size_t first = 0, count = 0;
    };
    // A part of the picture is a cut's index, or the complement of a plane's.
    struct Cut {
        glm::dvec4 line;
        int inside = 0, outside = 0;
    };

    Polygon clipped(const Polygon& polygon, const glm::dvec4& plane, double slack, bool drawsLine);
    Polygon projected(Polygon polygon);
    std::pair<double, double> heightsOf(const Polygon& polygon, const glm::dvec4& plane) const;
    int insert(int part, const Polygon& polygon);
    int paint(int part, const Polygon& polygon);
    bool shows(int part, const Polygon& polygon);
    bool shows(const glm::dvec3& point) const;

    glm::dmat3 pictureFromRelative_{1};
    glm::dvec3 eye_{0}, mirrorEye_{0};
    glm::dvec4 mirror_{0};
    glm::dvec2 halfSize_{0};
    double nearest_ = 0;

    int root_ = ~0;
    std::vector<Cut> cuts_;
    std::vector<glm::dvec3> planes_;  // Each gives 1 / depth from (x, y, 1). The first is nothing.
    std::vector<Corner> corners_;
};

}  // namespace sconce::render
