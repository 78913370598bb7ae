#include "assets/meshes/morph.hpp"

#include <cassert>
#include <numeric>

#include "assets/meshes/triangle.hpp"
#include "assets/meshes/weld.hpp"
#include "core/math.hpp"

namespace sconce {
namespace {

void addOffsets(std::vector<glm::vec3>& values, const Mesh& mesh, std::vector<glm::vec3> MorphTarget::*attribute,
                std::span<const float> weights) {
    assert(weights.empty() || weights.size() == mesh.targets.size());
    for (std::size_t target = 0; target < weights.size(); ++target) {
        if (weights[target] == 0) continue;
        const std::vector<glm::vec3>& offsets = mesh.targets[target].*attribute;
        for (std::size_t i = 0; i < offsets.size(); ++i) values[i] += offsets[i] * weights[target];
    }
}

// For positions that come three to a triangle.
std::vector<glm::vec3> normalsOfSoup(const std::vector<glm::vec3>& corners) {
    std::vector<glm::vec3> normals;
    for (std::size_t i = 0; i < corners.size(); i += 3) {
        const glm::vec3 normal = directionOf(areaVector(corners[i], corners[i + 1], corners[i + 2]));
        normals.insert(normals.end(), 3, normalizeOr(normal, {0, 1, 0}));
    }
    return normals;
}

// Widens `sum` to hold each of its points plus `weight` times any point of `box`.
void addScaledBox(Bounds& sum, const Bounds& box, float weight) {
    if (weight == 0) return;
    sum.min += (weight > 0 ? box.min : box.max) * weight;
    sum.max += (weight > 0 ? box.max : box.min) * weight;
}

}  // namespace

std::vector<glm::vec3> morphedPositions(const Mesh& mesh, std::span<const float> weights) {
    std::vector<glm::vec3> positions = mesh.positions;
    addOffsets(positions, mesh, &MorphTarget::positions, weights);
    return positions;
}

Mesh morphed(Mesh mesh, std::span<const float> weights) {
    addOffsets(mesh.positions, mesh, &MorphTarget::positions, weights);
    addOffsets(mesh.normals, mesh, &MorphTarget::normals, weights);
    mesh.targets = std::vector<MorphTarget>();
    if (weights.empty()) return mesh;
    for (std::size_t i = 0; i < mesh.tangents.size(); ++i) {
        const glm::vec3 normal = normalizeOr(mesh.normals[i], glm::vec3(0));
        mesh.tangents[i] -= glm::vec4(normal * glm::dot(normal, glm::vec3(mesh.tangents[i])), 0);
    }
    repairFrames(mesh);
    return mesh;
}

void makeFlatMorphNormals(Mesh& mesh) {
    selectVertices(mesh, mesh.indices);
    std::iota(mesh.indices.begin(), mesh.indices.end(), 0U);
    mesh.tangents.clear();
    mesh.normals = normalsOfSoup(mesh.positions);
    for (MorphTarget& target : mesh.targets) {
        std::vector<glm::vec3> shape = target.positions;
        for (std::size_t i = 0; i < shape.size(); ++i) shape[i] += mesh.positions[i];
        target.normals = normalsOfSoup(shape);
        for (std::size_t i = 0; i < shape.size(); ++i) target.normals[i] -= mesh.normals[i];
    }
}

MorphBounds::MorphBounds(const Mesh& mesh) {
    for (const glm::vec3& position : mesh.positions) base_.add(position);
    for (const MorphTarget& target : mesh.targets) {
        Bounds &offsets = offsets_.emplace_back(), &shape = shapes_.emplace_back();
        for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
            const glm::vec3 offset = target.positions.empty() ? glm::vec3(0) : target.positions[i];
            offsets.add(offset);
            shape.add(mesh.positions[i] + offset);
        }
    }
}

Bounds MorphBounds::ofOffsets(std::span<const float> weights) const {
    assert(weights.empty() || weights.size() == offsets_.size());
    Bounds sum{glm::vec3(0), glm::vec3(0)};
    for (std::size_t i = 0; i < weights.size() && !base_.empty(); ++i) addScaledBox(sum, offsets_[i], weights[i]);
    return sum;
}

// A position is its base plus offsets, and also a blend of whole shapes. The first gives the tighter box for many
// small targets, and the second for a few that replace each other.
Bounds MorphBounds::ofShape(std::span<const float> weights) const {
    if (base_.empty()) return {};
    Bounds moved = ofOffsets(weights), blended{glm::vec3(0), glm::vec3(0)};
    addScaledBox(moved, base_, 1);
    addScaledBox(blended, base_, 1 - std::accumulate(weights.begin(), weights.end(), 0.0f));
    for (std::size_t i = 0; i < weights.size(); ++i) addScaledBox(blended, shapes_[i], weights[i]);
    Bounds both;  // From two points, as rounding may swap the sides of a flat box.
    both.add(glm::max(moved.min, blended.min));
    both.add(glm::min(moved.max, blended.max));
    return both;
}

}  // namespace sconce
