#pragma once

#include <vector>

#include "render/common/viewpoint.hpp"

namespace sconce::render {

/// A hierarchy over numbered boxes, so that a search costs what it finds and not what there is.
class BoxTree {
public:
    struct Node {
        std::optional<Box> box;  ///< Absent while nothing is there.
        float weight = 0;        ///< The greatest below it.
        int item = -1;           ///< Of a leaf. Any other node is followed by its first child.
        int second = 0;          ///< The other child.
        int parent = -1;
    };

    BoxTree() = default;
    /// Each has its `box`, its `weight`, and an `item` of its own that is not negative.
    explicit BoxTree(std::vector<Node> leaves);

    bool empty() const { return nodes_.empty(); }
    /// The root is 0.
    const Node& operator[](int node) const { return nodes_[node]; }
    std::optional<Box> bounds() const { return empty() ? std::nullopt : nodes_[0].box; }

    /// Changes a leaf. The tree keeps its shape, and so gets slower as they wander.
    void change(const Node& leaf);

    /// Calls `visit` with each leaf's item, if `enters` is true of its box and of all the boxes above it.
    template <class Enters, class Visitor>
    void forEach(const Enters& enters, const Visitor& visit, int index = 0) const {
        if (empty()) return;
        const Node& node = nodes_[index];
        if (!node.box || !enters(*node.box)) return;
        if (node.item >= 0) return visit(node.item);
        forEach(enters, visit, index + 1);
        forEach(enters, visit, node.second);
    }

    /// Calls `visit`, which may lower `least`, with the items whose boxes have a `bound` below that. Low ones go first.
    template <class Bound, class Visitor>
    void seekLeast(const float& least, const Bound& bound, const Visitor& visit, int index = 0) const {
        if (empty()) return;
        const Node& node = nodes_[index];
        if (!node.box || !(bound(*node.box) < least)) return;
        if (node.item >= 0) return visit(node.item);
        const std::optional<Box>&first = nodes_[index + 1].box, &second = nodes_[node.second].box;
        const bool swapped = first && second && bound(*second) < bound(*first);
        seekLeast(least, bound, visit, swapped ? node.second : index + 1);
        seekLeast(least, bound, visit, swapped ? index + 1 : node.second);
    }

private:
    using Leaves = std::vector<Node>::iterator;

    void add(Leaves first, Leaves last, int parent);
    void fit(int index);

    std::vector<Node> nodes_;
    std::vector<int> leafOf_;  // By item.
};

}  // namespace sconce::render
