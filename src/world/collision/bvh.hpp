#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "world/collision/triangle.hpp"

namespace sconce::world {

/// A tree of boxes, four to a node, so that the compiler can test them all at once.
class Bvh {
public:
    struct Item {
        Bounds bounds;
        std::uint32_t id = 0;
    };

    Bvh() = default;
    /// Reorders the items. The queries give places in that new order.
    explicit Bvh(std::vector<Item>& items);

    /// Calls `visit` for the items near `from + t * way`, for t from 0 to `limit`, until it returns true.
    /// It may lower `limit` as it goes.
    template <class Visitor>
    bool along(const glm::vec3& from, const glm::vec3& way, const float& limit, const Visitor& visit) const {
        const glm::vec3 rate = reciprocalOf(way);
        const auto crossed = [&](const Node& node) {
            Lanes enter{}, leave{limit, limit, limit, limit};
            for (int axis = 0; axis < 3; ++axis) {
                const Lanes& entrance = node.sides[rate[axis] < 0][axis];
                const Lanes& exit = node.sides[rate[axis] >= 0][axis];
                for (int i = 0; i < kWidth; ++i) {
                    enter[i] = std::max(enter[i], (entrance[i] - from[axis]) * rate[axis]);
                    leave[i] = std::min(leave[i], (exit[i] - from[axis]) * rate[axis]);
                }
            }
            for (int i = 0; i < kWidth; ++i) leave[i] -= enter[i];
            return leave;
        };
        return search(crossed, visit);
    }

    /// The same, for the items near a box.
    template <class Visitor>
    bool within(const Bounds& box, const Visitor& visit) const {
        const auto touched = [&](const Node& node) {
            Lanes depth{};
            for (int axis = 0; axis < 3; ++axis) {
                for (int i = 0; i < kWidth; ++i) {
                    depth[i] = std::min(std::min(depth[i], box.max[axis] - node.sides[0][axis][i]),
                                        node.sides[1][axis][i] - box.min[axis]);
                }
            }
            return depth;
        };
        return search(touched, visit);
    }

private:
    static constexpr int kWidth = 4;
    // Below this the build halves what is left, so the tree is at most 16 deeper.
    static constexpr int kDeepestChoice = 32;
    static constexpr int kStackSize = (kDeepestChoice + 16) * (kWidth - 1) + 1;

    using Lanes = std::array<float, kWidth>;

    struct Node {
        std::array<std::array<Lanes, 3>, 2> sides;  // The least and the greatest, on each axis.
        std::array<std::uint32_t, kWidth> first;    // A node, or a leaf's first item. 0 with no count is neither.
        std::array<std::uint32_t, kWidth> count;    // Of a leaf's items.
    };

    std::uint32_t addNode(std::vector<Item>& items, std::uint32_t first, std::uint32_t count, int depth);

    // `test` gives a number for each child, which is negative if the child is to be passed over.
    template <class Test, class Visitor>
    bool search(const Test& test, const Visitor& visit) const {
        std::array<std::uint32_t, kStackSize> stack;
        stack[0] = 0;
        for (int size = nodes_.empty() ? 0 : 1; size > 0;) {
            const Node& node = nodes_[stack[--size]];
            const Lanes margins = test(node);
            for (int i = 0; i < kWidth; ++i) {
                if (!(margins[i] >= 0)) continue;
                if (node.count[i] == 0 && node.first[i] != 0) stack[size++] = node.first[i];
                for (std::uint32_t item = 0; item < node.count[i]; ++item) {
                    if (visit(node.first[i] + item)) return true;
                }
            }
        }
        return false;
    }

    std::vector<Node> nodes_;
};

}  // namespace sconce::world
