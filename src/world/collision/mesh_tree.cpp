#include "world/collision/mesh_tree.hpp"

#include <algorithm>
#include <map>

#include "core/math.hpp"

namespace sconce::world {

int mainJointOf(const Mesh& mesh, std::size_t firstIndex) {
    const std::span<const std::uint32_t> corners(&mesh.indices[firstIndex], 3);
    int main = 0;
    float most = 0;
    for (int candidate = 0; candidate < 3 * 4; ++candidate) {
        const int joint = mesh.joints[corners[candidate / 4]][candidate % 4];
        float sum = 0;
        for (const std::uint32_t vertex : corners) {
            for (int i = 0; i < 4; ++i) sum += mesh.joints[vertex][i] == joint ? mesh.weights[vertex][i] : 0;
        }
        if (sum > most) main = joint;
        most = std::max(most, sum);
    }
    return main;
}

MeshTree::MeshTree(const Mesh& mesh, bool skinned) {
    std::map<int, std::vector<std::uint32_t>> byJoint;
    for (std::uint32_t first = 0; first < mesh.indices.size(); first += 3)
        byJoint[skinned ? mainJointOf(mesh, first) : 0].push_back(first);
    for (auto& [joint, triangles] : byJoint) addNode(mesh, skinned, triangles);
}

void MeshTree::addNode(const Mesh& mesh, bool skinned, std::span<std::uint32_t> triangles) {
    std::map<int, Bounds> ofJoints;
    Bounds all;
    for (const std::uint32_t first : triangles) {
        for (const std::uint32_t vertex : std::span(&mesh.indices[first], 3)) {
            all.add(mesh.positions[vertex]);
            for (int i = 0; skinned && i < 4; ++i) {
                if (mesh.weights[vertex][i] != 0) ofJoints[mesh.joints[vertex][i]].add(mesh.positions[vertex]);
            }
        }
    }
    if (!skinned) ofJoints[0] = all;

    const std::size_t index = nodes_.size();
    nodes_.push_back({static_cast<std::uint32_t>(boxes_.size()), static_cast<std::uint32_t>(ofJoints.size())});
    // Rounding moves a vertex, and so do weights that sum only nearly to 1.
    const float margin = 1e-4f * maxComponent(glm::max(glm::abs(all.min), glm::abs(all.max)));
    for (const auto& [joint, box] : ofJoints) boxes_.push_back({{box.center(), 1}, box.size() / 2.0f + margin, joint});

    constexpr std::size_t kMostInLeaf = 4;
    if (triangles.size() <= kMostInLeaf) {
        nodes_[index].firstTriangle = static_cast<std::uint32_t>(triangles_.size());
        nodes_[index].triangleCount = static_cast<std::uint32_t>(triangles.size());
        triangles_.insert(triangles_.end(), triangles.begin(), triangles.end());
    } else {
        const glm::vec3 size = all.size();
        const int axis = size.x == maxComponent(size) ? 0 : size.y >= size.z ? 1 : 2;
        const auto placeOf = [&](std::uint32_t first) {
            const auto corner = [&](int i) { return mesh.positions[mesh.indices[first + i]][axis]; };
            return double{corner(0)} + corner(1) + corner(2);
        };
        const std::size_t half = triangles.size() / 2;
        std::nth_element(triangles.begin(), triangles.begin() + static_cast<std::ptrdiff_t>(half), triangles.end(),
                         [&](std::uint32_t a, std::uint32_t b) { return placeOf(a) < placeOf(b); });
        addNode(mesh, skinned, triangles.first(half));
        addNode(mesh, skinned, triangles.subspan(half));
    }
    nodes_[index].next = static_cast<std::uint32_t>(nodes_.size());
}

}  // namespace sconce::world
