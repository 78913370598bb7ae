#include "world/collision/mesh_tree.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "core/math.hpp"

namespace sconce::world {
namespace {

// Two distances across a ray, the t along it, and a spare. Compilers do each loop over these in one instruction.
using Lanes = std::array<float, 4>;

// From the rest pose of what one joint moves, to a space in which the ray is the third axis.
struct RayFromJoint {
    std::array<Lanes, 4> columns{};
    std::array<Lanes, 3> sizes{};  // The first three, without their signs.
};

RayFromJoint rayFromJoint(const std::array<Lanes, 4>& rayFromMesh, const Rows& joint) {
    const auto column = [&](int i, float w) {
        const float x = joint[0][i], y = joint[1][i], z = joint[2][i];
        Lanes sum{};
        for (int lane = 0; lane < 4; ++lane) {
            sum[lane] = rayFromMesh[0][lane] * x + rayFromMesh[1][lane] * y + rayFromMesh[2][lane] * z +
                        rayFromMesh[3][lane] * w;
        }
        return sum;
    };
    RayFromJoint space{{column(0, 0), column(1, 0), column(2, 0), column(3, 1)}};
    for (int i = 0; i < 3; ++i) {
        for (int lane = 0; lane < 4; ++lane) space.sizes[i][lane] = std::abs(space.columns[i][lane]);
    }
    return space;
}

}  // namespace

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

void MeshTree::forEachAlong(std::span<const Rows> joints, const glm::vec3& from, const glm::vec3& way, float reach,
                            const std::function<float(std::size_t)>& visit) const {
    const glm::mat3 across = frameAround(glm::normalize(way));
    const glm::mat3 turn = glm::transpose(glm::mat3(across[0], across[1], way / glm::dot(way, way)));
    const auto lanesOf = [](const glm::vec3& column) { return Lanes{column.x, column.y, column.z, 0}; };
    const std::array rayFromMesh{lanesOf(turn[0]), lanesOf(turn[1]), lanesOf(turn[2]), lanesOf(turn * -from)};
    const Rows unmoved(1);
    std::vector<RayFromJoint> spaces;
    spaces.reserve(joints.size() + 1);
    for (const Rows& joint : joints.empty() ? std::span(&unmoved, 1) : joints)
        spaces.push_back(rayFromJoint(rayFromMesh, joint));

    const auto enters = [&](const Node& node) {
        constexpr float kFar = std::numeric_limits<float>::max();
        Lanes least{kFar, kFar, kFar, kFar}, most{-kFar, -kFar, -kFar, -kFar};
        for (const JointBox& box : std::span(boxes_).subspan(node.firstBox, node.boxCount)) {
            const auto& [columns, sizes] = spaces[box.joint];
            for (int lane = 0; lane < 4; ++lane) {
                const float middle = columns[0][lane] * box.center.x + columns[1][lane] * box.center.y +
                                     columns[2][lane] * box.center.z + columns[3][lane];
                const float half =
                    sizes[0][lane] * box.half.x + sizes[1][lane] * box.half.y + sizes[2][lane] * box.half.z;
                least[lane] = std::min(middle - half, least[lane]);
                most[lane] = std::max(middle + half, most[lane]);
            }
        }
        return std::max({least[0], least[1], least[2] - reach, -most[0], -most[1], -most[2]}) <= 0;
    };
    for (std::size_t index = 0; index < nodes_.size();) {
        const Node& node = nodes_[index];
        if (!enters(node)) {
            index = node.next;
            continue;
        }
        for (std::uint32_t i = 0; i < node.triangleCount; ++i) reach = visit(triangles_[node.firstTriangle + i]);
        ++index;
    }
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
    for (const auto& [joint, box] : ofJoints) boxes_.push_back({box.center(), box.size() / 2.0f + margin, joint});

    constexpr std::size_t kMostInLeaf = 2;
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
