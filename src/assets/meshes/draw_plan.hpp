#pragma once

#include "sconce/mesh.hpp"

namespace sconce {

/// What a bake works out about a mesh so that a frame can draw less of it. Lengths are in the mesh's own space.
struct DrawPlan {
    /// One level of detail of a cluster.
    struct Level {
        std::uint32_t triangles = 0;
        float error = 0;  ///< How far its surface, its maps or its light may lie from their true places.
    };
    /// A convex polygon that the mesh's triangles fill.
    struct Occluder {
        static constexpr std::uint32_t kMostCorners = 16;

        std::uint32_t cornerCount = 0;
        /// The least error of a level that no longer fills it, or 0 if all do.
        float lostAt = 0;
    };

    /// Triangles that lie near each other, each as its levels, from the full detail down. All the levels of a cluster
    /// have the same border, so any may meet any. A plan may have none.
    std::vector<std::vector<Level>> clusters;
    /// The first level of each cluster in turn, then the second of each that has one, and so on.
    std::vector<std::uint32_t> indices;
    bool startsInMesh = false;  ///< The first levels are the mesh's own indices, and are left out of those.

    std::vector<Occluder> occluders;
    std::vector<glm::vec3> corners;  ///< Of each occluder in turn, counter-clockwise from its front.

    std::uint32_t fingerprint = 0;
};

/// Gives the mesh a plan that holds for its triangles as they are now.
void setPlan(Mesh& mesh, DrawPlan plan);

/// Null if it has none, or if its triangles have changed since.
const DrawPlan* planOf(const Mesh& mesh);

/// For a mesh that has been transformed likewise.
DrawPlan transformed(DrawPlan plan, const glm::dmat4& transform);

/// No length grows by more than this under the transform.
float greatestStretch(const glm::dmat3& transform);

}  // namespace sconce
