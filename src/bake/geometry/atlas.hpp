#pragma once

#include <glm/ext/matrix_transform.hpp>

#include "bake/geometry/geometry.hpp"

namespace sconce::baking {

/// A disc over what is hidden: a groove where it runs under a wall, or the sunk end of a prop. No light is measured in
/// it, or averaged across it.
struct Divider {
    glm::vec3 center;
    glm::vec3 normal;
    float radius;
    float thickness;  ///< The wall's.

    bool holds(const glm::vec3& point) const {
        return std::abs(glm::dot(point - center, normal)) < thickness / 2 &&
               glm::distance(point, center) < radius + thickness / 2;
    }

    bool parts(const glm::vec3& a, const glm::vec3& b) const {
        const float from = glm::dot(a - center, normal), to = glm::dot(b - center, normal);
        return (from < 0) != (to < 0) && glm::distance(glm::mix(a, b, from / (from - to)), center) < radius;
    }
};

/// A piece of surface, laid flat. It is of one instance, unless it is an island of kept UVs.
struct Chart {
    std::vector<Index> faces;
    glm::vec2 size{0};  ///< In metres. Until it is packed, its faces' UVs run from 0 to this.
    float area = 0;
    bool frontSeen = true;
    bool backSeen = false;
    float texelSize = 0;  ///< In metres.
    Index page = 0;
    std::vector<Divider> dividers;
    bool shared = false;      ///< It is of a placement, and will be replaced by the charts of its `SharedMesh`.
    Index source = 0;         ///< In a `SharedMesh`: the chart that it was cut from.
    float detail = 1;         ///< Multiplies its density, by how much its light changes.
    bool fillsCells = false;  ///< It is stretched a little, to use all of the cells that it takes.
};

/// The spacing of the charts on a page. Each takes whole cells, so that mips and compressed blocks do not mix charts.
struct Grid {
    int cell = 4;
    int mips = 2;

    /// How far bilinear filtering of the smallest mip reaches past a chart's edge, in texels.
    float margin() const { return static_cast<float>(1 << mips) / 4; }
    /// How far from a point the texels extend that its filtered light is made of.
    float reach() const { return 3 * margin(); }
};

struct Page {
    int side = 0;
    Grid grid;
    bool detail = false;
    Index firstAddress = 0;  ///< Texels are numbered row by row, and page after page.
    Image<Index> owners;     ///< The chart of each cell.

    Index address(const glm::ivec2& texel) const { return firstAddress + texel.y * side + texel.x; }
    Index ownerOf(const glm::ivec2& texel) const {
        const glm::ivec2 cell = texel / grid.cell;
        return owners.contains(cell.x, cell.y) ? owners.at(cell.x, cell.y) : kNone;
    }
    Index ownerAt(Index texelAddress) const {
        const auto pixel = static_cast<int>(texelAddress - firstAddress);
        return ownerOf({pixel % side, pixel / side});
    }
};

/// A copy that draws a shared mesh, with a rectangle of a page.
struct Placement {
    Copy copy;
    Index firstChart = 0;  ///< It has a chart for each of the mesh's uncut ones, from this on.
    Index page = 0;
    glm::ivec2 corner{0};  ///< In texels.
};

/// A repeated mesh, unwrapped once. When it is packed, its UVs are in texels from the corner of a rectangle.
struct SharedMesh {
    struct Counts {
        Index vertices = 0, faces = 0, charts = 0;
    };

    Geometry geometry;  ///< In the mesh's own space, times `scale`.
    glm::vec3 scale{1};
    std::vector<Chart> charts;
    Counts uncut;
    Image<Index> owners;  ///< The chart of each cell of the rectangle.
    std::vector<Placement> placements;

    glm::dmat4 objectFromShared() const { return glm::scale(glm::dmat4(1), 1.0 / glm::dvec3(scale)); }
};

struct Atlas {
    std::vector<Chart> charts;
    std::vector<SharedMesh> sharedMeshes;
    std::vector<Page> pages;
    Index undrawnPages = 0;  ///< The last ones. They hold light only so that it bounces on, and are not stored.
    float texelsPerMetre = 0;
    float detailTexelsPerMetre = 0;
    glm::vec4 terrainRect{0};  ///< As `Terrain::lightmapRect`, on the last page that is drawn.
    LightmapCuts terrainCuts;

    Index drawnPages() const { return static_cast<Index>(pages.size()) - undrawnPages; }
    Index addressCount() const { return pages.empty() ? 0 : pages.back().address({0, pages.back().side}); }
};

}  // namespace sconce::baking
