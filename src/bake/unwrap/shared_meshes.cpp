#include "bake/unwrap/shared_meshes.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "assets/meshes/weld.hpp"

namespace sconce::baking {
namespace {

// A ray now and then slips into a closed prop. So rare a sight of a back must not double the faces of all the others.
constexpr float kRareShare = 0.02f;

// Sets the area of a placement's chart, and returns how much longer it is than the shared mesh's.
float remeasure(const Geometry& geometry, Chart& chart) {
    constexpr float kMostGrowth = 4;  // The area of a sliver is mostly rounding.
    const float sharedArea = std::exchange(chart.area, 0.0f);
    for (const Index face : chart.faces) chart.area += geometry.area(geometry.faces[face]);
    const float growth =
        sharedArea > 0 ? std::clamp(std::sqrt(chart.area / sharedArea), 1 / kMostGrowth, kMostGrowth) : 1;
    chart.size *= growth;
    chart.texelSize *= growth;
    return growth;
}

// Cutting and turning a mesh only add to its vertices, faces and charts. So a placement keeps the numbers of those
// that it has, and the rest are added to the level.
class RectangleFiller {
public:
    RectangleFiller(const SharedMesh& mesh, Geometry& geometry, Atlas& atlas)
        : mesh_(mesh), geometry_(geometry), atlas_(atlas), welds_(weldPositions(mesh.geometry.vertices.positions)) {
        const auto keepAdded = [&](auto& added, const auto& all) {
            if (!all.empty()) added.assign(all.begin() + mesh.uncut.vertices, all.end());
        };
        forEachAttribute(keepAdded, addedVertices_, mesh.geometry.vertices);
    }

    void fill(const Placement& placement) {
        const std::vector<Index> vertices = addVertices(placement.copy);
        const auto first = atlas_.charts.begin() + placement.firstChart;
        const std::vector<Chart> uncut(std::make_move_iterator(first),
                                       std::make_move_iterator(first + mesh_.uncut.charts));
        std::vector<Index> faces(mesh_.geometry.faces.size()), charts(mesh_.charts.size(), kNone);
        for (Index i = 0; i < charts.size(); ++i) {
            Chart chart = mesh_.charts[i];
            const Chart& own = uncut[chart.source];
            // Where this placement shows no back, a ray that meets one must know that it is inside a solid.
            if (mesh_.geometry.faces[chart.faces[0]].twin < chart.faces[0] && !own.backSeen) continue;
            charts[i] = numberIn(atlas_.charts, i, placement.firstChart, mesh_.uncut.charts);
            for (Index& index : chart.faces) {
                Face face = copyOf(mesh_.geometry.faces[index], placement.copy);
                for (Index& vertex : face.vertices) vertex = vertices[vertex];
                for (glm::vec2& uv : face.uvs) uv += placement.corner;
                face.chart = charts[i];
                face.twin = face.twin < index ? faces[face.twin] : kNone;
                index = faces[index] = numberIn(geometry_.faces, index, placement.copy.firstFace, mesh_.uncut.faces);
                if (face.twin != kNone) geometry_.faces[face.twin].twin = index;
                geometry_.faces[index] = face;
            }
            remeasure(geometry_, chart);
            chart.frontSeen = own.frontSeen || own.backSeen;
            chart.page = placement.page;
            chart.dividers = own.dividers;
            atlas_.charts[charts[i]] = std::move(chart);
        }
        markOwners(placement, charts);
    }

private:
    // The level's number for one of the mesh's items, for which room is made unless it is among the first `kept`.
    template <class Item>
    static Index numberIn(std::vector<Item>& items, Index index, Index first, Index kept) {
        if (index < kept) return first + index;
        items.emplace_back();
        return static_cast<Index>(items.size() - 1);
    }

    // Returns the level's number for each of the mesh's vertices.
    std::vector<Index> addVertices(const Copy& copy) {
        geometry_.addVertices(
            transformed(addedVertices_, geometry_.levelFromObject(copy.instance) * mesh_.objectFromShared()));
        std::vector<Index> numbers;
        for (Index i = 0; i < welds_.size(); ++i) {
            numbers.push_back(numberIn(geometry_.welds, i, copy.firstVertex, mesh_.uncut.vertices));
            if (i >= mesh_.uncut.vertices)
                geometry_.welds.back() = welds_[i] == i ? numbers[i] : geometry_.welds[numbers[welds_[i]]];
        }
        return numbers;
    }

    void markOwners(const Placement& placement, std::span<const Index> charts) {
        Page& page = atlas_.pages[placement.page];
        const glm::ivec2 corner = placement.corner / page.grid.cell;
        for (int y = 0; y < mesh_.owners.height; ++y) {
            for (int x = 0; x < mesh_.owners.width; ++x) {
                if (const Index owner = mesh_.owners.at(x, y); owner != kNone)
                    page.owners.at(corner.x + x, corner.y + y) = charts[owner];
            }
        }
    }

    const SharedMesh& mesh_;
    Geometry& geometry_;
    Atlas& atlas_;
    std::vector<Index> welds_;
    Mesh addedVertices_;
};

}  // namespace

std::vector<SharedMesh> makeSharedMeshes(const Geometry& geometry) {
    std::vector<SharedMesh> meshes;
    for (const Repeat& repeat : geometry.repeats) {
        SharedMesh mesh{.geometry = collectRepeated(*geometry.scene, repeat), .scale = repeat.scale};
        for (const Copy& copy : repeat.copies) mesh.placements.push_back({copy});
        if (!mesh.geometry.faces.empty()) meshes.push_back(std::move(mesh));
    }
    return meshes;
}

void copyCharts(SharedMesh& mesh, Geometry& geometry, std::vector<Chart>& charts) {
    mesh.uncut = {static_cast<Index>(mesh.geometry.welds.size()), static_cast<Index>(mesh.geometry.faces.size()),
                  static_cast<Index>(mesh.charts.size())};
    for (Index i = 0; i < mesh.uncut.charts; ++i) mesh.charts[i].source = i;
    for (Placement& placement : mesh.placements) {
        placement.firstChart = static_cast<Index>(charts.size());
        for (Chart chart : mesh.charts) {
            for (Index& face : chart.faces) face += placement.copy.firstFace;
            const float growth = remeasure(geometry, chart);
            for (const Index index : chart.faces) {
                Face& face = geometry.faces[index];
                face.chart = static_cast<Index>(charts.size());
                face.uvs = copyOf(mesh.geometry.faces[index - placement.copy.firstFace], placement.copy).uvs;
                for (glm::vec2& uv : face.uvs) uv *= growth;
            }
            charts.push_back(std::move(chart));
        }
    }
}

void uniteSeenSides(SharedMesh& mesh, std::span<const Chart> charts) {
    assert(mesh.charts.size() == mesh.uncut.charts);
    for (Index i = 0; i < mesh.uncut.charts; ++i) {
        const auto shareOf = [&](bool Chart::*seen) {
            const auto sees = [&](const Placement& placement) { return charts[placement.firstChart + i].*seen; };
            return static_cast<float>(std::ranges::count_if(mesh.placements, sees)) /
                   static_cast<float>(mesh.placements.size());
        };
        mesh.charts[i].frontSeen = shareOf(&Chart::frontSeen) > 0;
        mesh.charts[i].backSeen = shareOf(&Chart::backSeen) >= kRareShare;
    }
}

void fillRectangles(const SharedMesh& mesh, Geometry& geometry, Atlas& atlas) {
    RectangleFiller filler(mesh, geometry, atlas);
    for (const Placement& placement : mesh.placements) filler.fill(placement);
}

}  // namespace sconce::baking
