#pragma once

#include <array>

#include "render/common/viewpoint.hpp"
#include "render/terrain/patch_tree.hpp"

namespace sconce::render {

inline constexpr int kPatchVertices = (kPatchCells + 1) * (kPatchCells + 1);

/// The indices of `count` patches whose vertices follow each other, as one strip whose rows are joined by
/// triangles with no area. Every patch takes the same number.
std::vector<std::uint32_t> patchStrips(std::size_t count);

/// What one viewpoint sees of a terrain, with as few triangles as keep it within a pixel or two of the samples.
///
/// A patch splits in four when its error nears that limit. Its children start with its shape, and their new vertices
/// slide to their true heights as the viewpoint comes closer, so nothing pops. A vertex on an edge slides only as far
/// as the patches on both sides allow, so nothing cracks, whatever their sizes.
/// After Ulrich, "Rendering Massive Terrains using Chunked Level of Detail Control", 2002.
class PatchMesh {
public:
    using Heights = std::array<float, kPatchVertices>;
    struct Patch {
        PatchId id;
        Box box;
        Heights heights;
    };

    /// The terrain must outlive it. Its sides are walled down to `floor`, or to its lowest sample.
    PatchMesh(const Terrain& terrain, float floor);

    /// Numbers of patches, roughly.
    struct Budget {
        float spare = 0;  ///< Up to this many are spent on errors that are smaller than the limit.
        float most = std::numeric_limits<float>::infinity();  ///< Beyond this, the smallest cells in the picture grow.
    };

    /// Chooses the patches for a picture that is `rows` pixels high.
    void build(const Viewpoint& viewpoint, int rows, const Budget& budget);

    Box bounds() const { return boxOf(tree_.root(), floor_, tree_.at(tree_.root()).highest); }
    const std::vector<Patch>& patches() const { return patches_; }

    // All positions are relative to the eye.
    void appendVertices(const Patch& patch, std::vector<glm::vec3>& positions) const;
    /// Triangles with no area, which close the T-junctions between patches of two sizes, so that rounding opens no
    /// pinholes.
    const std::vector<glm::vec3>& seams() const { return seams_; }
    /// Triangles that close the terrain's sides.
    const std::vector<glm::vec3>& walls() const { return walls_; }

private:
    /// For each side of a patch, -X, +X, -Z and +Z, how far the new vertices there have slid, from 0 to 1.
    using SideMorphs = std::array<float, 4>;

    glm::vec3 positionOf(const PatchId& id, const glm::ivec2& vertex, float height) const;
    Box boxOf(const PatchId& id, float lowest, float highest) const;
    float morphOf(const PatchId& id) const;
    float costOf(const PatchId& id, const Viewpoint& viewpoint, float enough) const;
    void fitBudget(const Viewpoint& viewpoint, const Budget& budget);
    Heights heightsOfChild(const PatchId& child, const Heights& parent, float morph, const SideMorphs& sides) const;

    void visit(const PatchId& id, const Heights& heights, const Viewpoint& viewpoint);
    void addSeam(const PatchId& child, const Heights& heights, int side);
    void addWalls(const PatchId& id, const Heights& heights);
    bool liesOnBorder(const PatchId& id, int side) const;

    const Terrain& terrain_;
    PatchTree tree_;
    glm::ivec2 lastSample_;
    glm::dvec2 cellSize_;
    float floor_;

    glm::dvec3 eye_{0};
    bool orthographic_ = false;
    float pixelsPerMetre_ = 0;     // In perspective, at a distance of 1.
    float leastCellInPixels_ = 1;  // A patch with smaller cells is not split.
    std::vector<Patch> patches_;
    std::vector<glm::vec3> seams_;
    std::vector<glm::vec3> walls_;
};

}  // namespace sconce::render
