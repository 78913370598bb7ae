#pragma once

#include "sconce/terrain.hpp"

namespace sconce::render {

/// The cells along each side of a patch. Small patches spend their triangles where the ground is rough.
inline constexpr int kPatchCells = 16;

/// A square of the terrain, whose vertices lie `2^tier` samples apart. Those beyond the terrain move to its edge.
struct PatchId {
    int tier = 0;
    glm::ivec2 index{0};

    PatchId child(int quarter) const { return {tier - 1, 2 * index + glm::ivec2(quarter % 2, quarter / 2)}; }

    /// The sample under one of its vertices.
    glm::ivec2 sampleAt(const glm::ivec2& vertex, const glm::ivec2& lastSample) const {
        return glm::min((index * kPatchCells + vertex) << tier, lastSample);
    }
};

/// A quadtree of patches. A patch's heights and error take in those of all the patches below it.
class PatchTree {
public:
    struct Node {
        float lowest = std::numeric_limits<float>::infinity();
        float highest = -std::numeric_limits<float>::infinity();
        float error = 0;  ///< The farthest that a sample lies above or below the patch's triangles.
    };

    explicit PatchTree(const Image<float>& heights);

    PatchId root() const { return {.tier = static_cast<int>(tiers_.size()) - 1}; }
    bool contains(const PatchId& id) const { return tiers_[id.tier].contains(id.index.x, id.index.y); }
    const Node& at(const PatchId& id) const { return tiers_[id.tier].at(id.index.x, id.index.y); }

private:
    std::vector<Image<Node>> tiers_;
};

}  // namespace sconce::render
