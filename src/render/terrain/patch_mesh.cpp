#include "render/terrain/patch_mesh.hpp"

#include <algorithm>
#include <cassert>

#include "assets/terrain/terrain_grid.hpp"

namespace sconce::render {
namespace {

constexpr int kPatchSide = kPatchCells + 1;
constexpr float kMostErrorInPixels = 1.6f;  // A patch splits here,
constexpr float kMorphSpan = 0.3f;          // and its children have their own shape once that is this much larger.
constexpr std::array<glm::ivec2, 4> kSides{{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}};

int indexOf(const glm::ivec2& vertex) {
    return vertex.y * kPatchSide + vertex.x;
}

glm::ivec2 vertexOnSide(int side, int along) {
    const int across = side % 2 * kPatchCells;
    return side < 2 ? glm::ivec2(across, along) : glm::ivec2(along, across);
}

PatchId neighborOf(const PatchId& id, int side) {
    return {id.tier, id.index + kSides[side]};
}

}  // namespace

std::vector<std::uint32_t> patchStrips(std::size_t count) {
    std::vector<std::uint32_t> indices;
    for (std::uint32_t patch = 0; patch < count; ++patch) {
        for (std::uint32_t z = 0; z < kPatchCells; ++z) {
            const std::uint32_t row = patch * kPatchVertices + z * kPatchSide;
            indices.push_back(row + kPatchSide);
            for (std::uint32_t x = 0; x < kPatchSide; ++x)
                indices.insert(indices.end(), {row + kPatchSide + x, row + x});
            indices.push_back(row + kPatchCells);
        }
    }
    return indices;
}

PatchMesh::PatchMesh(const Terrain& terrain, float floor)
    : terrain_(terrain),
      tree_(terrain.heights),
      lastSample_(lastSampleOf(terrain)),
      cellSize_(glm::dvec2(terrain.size) / glm::dvec2(lastSample_)),
      floor_(std::min(floor, tree_.at(tree_.root()).lowest)) {}

void PatchMesh::build(const Viewpoint& viewpoint, int rows, const Budget& budget) {
    assert(rows > 0 && budget.spare <= budget.most);
    eye_ = viewpoint.eye();
    orthographic_ = viewpoint.isOrthographic();
    pixelsPerMetre_ = static_cast<float>(rows) / (2 * viewpoint.halfExtent().y);
    fitBudget(viewpoint, budget);
    patches_.clear();
    seams_.clear();
    walls_.clear();

    Heights heights;
    for (int i = 0; i < kPatchVertices; ++i) {
        const glm::ivec2 sample = tree_.root().sampleAt({i % kPatchSide, i / kPatchSide}, lastSample_);
        heights[i] = terrain_.heights.at(sample.x, sample.y);
    }
    visit(tree_.root(), heights, viewpoint);
}

// Patches that share a vertex must get the same bits for it, so this depends on nothing but its sample and height.
glm::vec3 PatchMesh::positionOf(const PatchId& id, const glm::ivec2& vertex, float height) const {
    const glm::dvec2 xz = glm::dvec2(id.sampleAt(vertex, lastSample_)) * cellSize_ - glm::dvec2(terrain_.size) / 2.0;
    return glm::dvec3(xz.x, height, xz.y) - eye_;
}

void PatchMesh::appendVertices(const Patch& patch, std::vector<glm::vec3>& positions) const {
    std::array<glm::vec3, kPatchSide> diagonal;
    for (int i = 0; i < kPatchSide; ++i) diagonal[i] = positionOf(patch.id, {i, i}, 0);
    for (int z = 0; z < kPatchSide; ++z) {
        for (int x = 0; x < kPatchSide; ++x) {
            positions.emplace_back(diagonal[x].x, patch.heights[indexOf({x, z})] - eye_.y, diagonal[z].z);
        }
    }
}

Box PatchMesh::boxOf(const PatchId& id, float lowest, float highest) const {
    const glm::vec3 least = positionOf(id, {0, 0}, lowest), most = positionOf(id, glm::ivec2(kPatchCells), highest);
    return {.center = eye_ + glm::dvec3(least + most) / 2.0, .halfSize = (most - least) / 2.0f};
}

// How far the patch's children have moved from its shape to theirs; at 0 it is not split. This never grows from a
// patch to its child, so two patches agree on their edge without knowing what became of each other.
float PatchMesh::morphOf(const PatchId& id) const {
    if (id.tier == 0) return 0;
    const PatchTree::Node& node = tree_.at(id);
    const auto cell = static_cast<float>(std::max(cellSize_.x, cellSize_.y) * (1 << id.tier));
    // Cells that are large in the picture are few, so they can afford to be more exact.
    constexpr float kLargeCellInPixels = 24, kMostStrictness = 8;
    const float strict = std::min(cell / kLargeCellInPixels, node.error / kMostErrorInPixels * kMostStrictness);
    const float widestPixel = std::min(std::max(node.error / kMostErrorInPixels, strict), cell / leastCellInPixels_);

    const glm::vec3 least = positionOf(id, {0, 0}, node.lowest);
    const glm::vec3 most = positionOf(id, glm::ivec2(kPatchCells), node.highest);
    const float distance = orthographic_ ? 1 : glm::length(glm::max(glm::max(least, -most), 0.0f));
    const float pixel = distance / pixelsPerMetre_;
    return widestPixel <= pixel ? 0 : std::min((widestPixel / pixel - 1) / kMorphSpan, 1.0f);
}

// About how many patches would be drawn. Counting a split by its morph makes this change smoothly with the view.
float PatchMesh::costOf(const PatchId& id, const Viewpoint& viewpoint, float enough) const {
    if (!tree_.contains(id) || !viewpoint.sees(boxOf(id, tree_.at(id).lowest, tree_.at(id).highest))) return 0;
    const float morph = morphOf(id);
    float children = 0;
    for (int quarter = 0; quarter < 4 && morph > 0 && morph * children <= enough; ++quarter) {
        children += costOf(id.child(quarter), viewpoint, enough / morph - children);
    }
    return glm::mix(1.0f, children, morph);
}

// Cliffs and noise have errors as large as their cells at any size, and could ask for several triangles a pixel.
void PatchMesh::fitBudget(const Viewpoint& viewpoint, const Budget& budget) {
    const auto fits = [&](float patches) { return costOf(tree_.root(), viewpoint, patches) <= patches; };
    // Moves a setting from a cheap value as far towards a dear one as still fits.
    const auto bisect = [&](float& setting, float cheap, float dear, float patches) {
        constexpr int kBisections = 12;
        for (int i = 0; i < kBisections; ++i) {
            setting = std::sqrt(cheap * dear);
            (fits(patches) ? cheap : dear) = setting;
        }
        setting = cheap;
    };
    constexpr float kMostSharpening = 32, kWidestLeastCell = 32;
    leastCellInPixels_ = 1;
    if (fits(budget.spare)) {
        bisect(pixelsPerMetre_, pixelsPerMetre_, pixelsPerMetre_ * kMostSharpening, budget.spare);
    } else if (!fits(budget.most)) {
        bisect(leastCellInPixels_, kWidestLeastCell, 1, budget.most);
    }
}

PatchMesh::Heights PatchMesh::heightsOfChild(const PatchId& child, const Heights& parent, float morph,
                                             const SideMorphs& sides) const {
    const glm::ivec2 corner = child.index % 2 * kPatchCells;  // Within the parent, in the child's cells.
    // For each column and row: its sample, and where it lies between the two of the parent, which at the terrain's
    // edge is not halfway.
    std::array<glm::ivec2, kPatchSide> samples;
    std::array<glm::vec2, kPatchSide> between{};
    for (int i = 0; i < kPatchSide; ++i) samples[i] = child.sampleAt({i, i}, lastSample_);
    for (int i = 1; i < kPatchSide; i += 2) {
        between[i] = glm::vec2(samples[i] - samples[i - 1]) / glm::vec2(glm::max(samples[i + 1] - samples[i - 1], 1));
    }

    Heights heights;
    for (int z = 0; z < kPatchSide; ++z) {
        const int row = corner.y + z, back = row / 2 * kPatchSide, front = (row + 1) / 2 * kPatchSide;
        const float rowMorph = row == 0 ? sides[2] : row == 2 * kPatchCells ? sides[3] : morph;
        for (int x = 0; x < kPatchSide; ++x) {
            const int column = corner.x + x, left = column / 2, right = (column + 1) / 2;
            const float inherited = heightInCell(parent[back + left], parent[back + right], parent[front + left],
                                                 parent[front + right], between[x].x, between[z].y);
            const float slid = column == 0 ? sides[0] : column == 2 * kPatchCells ? sides[1] : rowMorph;
            const bool isNew = x % 2 == 1 || z % 2 == 1;
            const float own = terrain_.heights.at(samples[x].x, samples[z].y);
            heights[indexOf({x, z})] = isNew ? glm::mix(inherited, own, slid) : inherited;
        }
    }
    return heights;
}

bool PatchMesh::liesOnBorder(const PatchId& id, int side) const {
    return !tree_.contains(neighborOf(id, side));
}

void PatchMesh::visit(const PatchId& id, const Heights& heights, const Viewpoint& viewpoint) {
    float lowest = tree_.at(id).lowest, highest = tree_.at(id).highest;
    for (const float height : heights) {
        lowest = std::min(lowest, height);
        highest = std::max(highest, height);
    }
    const bool walled = liesOnBorder(id, 0) || liesOnBorder(id, 1) || liesOnBorder(id, 2) || liesOnBorder(id, 3);
    const Box box = boxOf(id, walled ? floor_ : lowest, highest);
    if (!viewpoint.sees(box)) return;

    const float morph = morphOf(id);
    if (morph == 0) {
        patches_.push_back({id, box, heights});
        if (walled) addWalls(id, heights);
        return;
    }
    SideMorphs sides;
    for (int side = 0; side < 4; ++side) {
        sides[side] = liesOnBorder(id, side) ? morph : std::min(morph, morphOf(neighborOf(id, side)));
    }
    for (int quarter = 0; quarter < 4; ++quarter) {
        const PatchId child = id.child(quarter);
        if (!tree_.contains(child)) continue;
        const Heights own = heightsOfChild(child, heights, morph, sides);
        for (const int side : {quarter % 2, 2 + quarter / 2}) {
            if (sides[side] == 0) addSeam(child, own, side);
        }
        visit(child, own, viewpoint);
    }
}

void PatchMesh::addSeam(const PatchId& child, const Heights& heights, int side) {
    for (int first = 0; first < kPatchCells; first += 2) {
        for (int along = first; along <= first + 2; ++along) {
            const glm::ivec2 vertex = vertexOnSide(side, along);
            seams_.push_back(positionOf(child, vertex, heights[indexOf(vertex)]));
        }
    }
}

void PatchMesh::addWalls(const PatchId& id, const Heights& heights) {
    for (int side = 0; side < 4; ++side) {
        if (!liesOnBorder(id, side)) continue;
        for (int along = 0; along < kPatchCells; ++along) {
            const glm::ivec2 a = vertexOnSide(side, along), b = vertexOnSide(side, along + 1);
            const glm::vec3 topA = positionOf(id, a, heights[indexOf(a)]), footA = positionOf(id, a, floor_);
            const glm::vec3 topB = positionOf(id, b, heights[indexOf(b)]), footB = positionOf(id, b, floor_);
            walls_.insert(walls_.end(), {topA, footA, footB, topA, footB, topB});
        }
    }
}

}  // namespace sconce::render
