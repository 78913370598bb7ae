#include "bake/relight/cells.hpp"

#include <glm/mat2x2.hpp>
#include <glm/matrix.hpp>

#include "bake/geometry/raster.hpp"
#include "bake/texels/sites.hpp"

namespace sconce::baking {
namespace {

struct Cell {
    Texel texel;
    Bounds bounds;
    Site anywhere;  // For one that the pattern misses.
};

struct CellsOfChart {
    glm::ivec2 corner{0};
    Image<Cell> cells;
};

int cellSideFor(const Atlas& atlas) {
    constexpr Index kMostCells = 24'000;
    int side = kPatchSide;
    while (atlas.addressCount() / (side * side) > kMostCells && side < 8 * kPatchSide) side *= 2;
    return side;
}

// `triangle` is its UVs, in cells.
void addFace(const Geometry& geometry, Index index, const Triangle& triangle, float texelSize, Image<Cell>& cells) {
    const Face& face = geometry.faces[index];
    const glm::mat2 edges(triangle[1] - triangle[0], triangle[2] - triangle[0]);
    const glm::mat2 weightsFromCell = glm::determinant(edges) != 0 ? glm::inverse(edges) : glm::mat2(0);
    const auto weightsAt = [&](const glm::vec2& place) { return weightsFromCell * (place - triangle[0]); };
    Bounds whole;
    for (int k = 0; k < 3; ++k) whole.add(geometry.corner(face, k));
    const auto touch = [&](const glm::vec2& corner, Cell& cell) {
        for (int i = 0; i < 4; ++i) {
            const glm::vec2 weights = weightsAt(corner + glm::vec2(i % 2, i / 2));
            cell.bounds.add(glm::clamp(interpolate(geometry.vertices.positions, face, weights), whole.min, whole.max));
        }
        for (int site = 0; site < kSitesPerTexel; ++site) {
            const glm::vec2 weights = weightsAt(corner + 0.5f + kSitePattern[site] / 16.0f);
            if (weights.x > 0 && weights.y > 0 && weights.x + weights.y < 1)
                cell.texel.sites[site] = Site(geometry, {index, weights}, texelSize);
        }
        if (cell.anywhere) return;
        const glm::vec2 weights = glm::clamp(weightsAt(corner + 0.5f), 0.01f, 1e6f);
        cell.anywhere = Site(geometry, {index, weights / std::max(1.01f * (weights.x + weights.y), 1.0f)}, texelSize);
    };
    forEachRow(triangle, 0, {0, 0}, {cells.width, cells.height}, [&](int y, int first, int last) {
        for (int x = first; x <= last; ++x) touch({x, y}, cells.at(x, y));
    });
}

CellsOfChart cellsOf(const Geometry& geometry, const Chart& chart, int side) {
    if (chart.faces.empty()) return {};
    glm::vec2 least(std::numeric_limits<float>::max()), most(0);
    for (const Index face : chart.faces) {
        for (const glm::vec2& uv : geometry.faces[face].uvs) least = glm::min(least, uv), most = glm::max(most, uv);
    }
    const glm::ivec2 corner = glm::floor(least), count = (glm::ivec2(most) - corner) / side + 1;
    CellsOfChart made{corner, Image<Cell>(count.x, count.y)};
    for (const Index face : chart.faces) {
        Triangle triangle = geometry.faces[face].uvs;
        for (glm::vec2& uv : triangle) uv = (uv - glm::vec2(corner)) / static_cast<float>(side);
        addFace(geometry, face, triangle, chart.texelSize, made.cells);
    }
    return made;
}

}  // namespace

Cells::Cells(const Geometry& geometry, const Atlas& atlas) : side_(cellSideFor(atlas)), grids_(atlas.charts.size()) {
    std::vector<CellsOfChart> made(atlas.charts.size());
    parallelFor(made.size(), [&](std::size_t i) { made[i] = cellsOf(geometry, atlas.charts[i], side_); });
    for (Index index = 0; index < made.size(); ++index) {
        const Chart& chart = atlas.charts[index];
        const Page& page = atlas.pages[chart.page];
        auto& [corner, cells] = made[index];
        grids_[index] = {corner, Image<Index>(cells.width, cells.height, kNone)};
        for (Index place = 0; place < cells.pixels.size(); ++place) {
            auto& [texel, bounds, anywhere] = cells.pixels[place];
            if (!anywhere) continue;
            if (!texel.repeatSites()) texel.sites.fill(anywhere);
            const FacePoint point = texel.sites[0].point();
            texel.address =
                page.address(glm::clamp(glm::ivec2(uvAt(geometry.faces[point.face], point.weights)), 0, page.side - 1));
            const auto cell = static_cast<Index>(set_.patches.size());
            grids_[index].cells.pixels[place] = cell;
            set_.patches.push_back(
                {cell, 1, index, surfaceAt(geometry, point), chart.texelSize * static_cast<float>(side_) / kPatchSide});
            set_.texels.push_back(texel);
            bounds_.push_back(bounds);
            places_.push_back(place);
        }
    }
    set_.patchOfAddress.assign(atlas.addressCount(), kNone);
    forEachOwnedTexel(atlas, [&](Index /*page*/, const glm::ivec2& texel, Index address, Index chart) {
        set_.patchOfAddress[address] = cellAt(grids_[chart], (texel - grids_[chart].corner) / side_);
    });
}

}  // namespace sconce::baking
