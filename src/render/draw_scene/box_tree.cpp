#include "render/draw_scene/box_tree.hpp"

#include <algorithm>

namespace sconce::render {

BoxTree::BoxTree(std::vector<Node> leaves) {
    if (leaves.empty()) return;
    nodes_.reserve(2 * leaves.size());
    for (const Node& leaf : leaves) leafOf_.resize(std::max<std::size_t>(leafOf_.size(), leaf.item + 1));
    add(leaves.begin(), leaves.end(), -1);
}

// Halves the leaves across their longest extent. Far larger ones are set apart first, or every box would be as large.
void BoxTree::add(Leaves first, Leaves last, int parent) {
    const auto index = static_cast<int>(nodes_.size());
    nodes_.emplace_back(last - first == 1 ? *first : Node()).parent = parent;
    if (last - first == 1) {
        leafOf_[first->item] = index;
        return;
    }
    std::optional<Box> all, centers;
    for (auto leaf = first; leaf != last; ++leaf) {
        if (!leaf->box) continue;
        addBox(all, *leaf->box);
        addBox(centers, {leaf->box->center});
    }
    const glm::vec3 size = centers.value_or(Box()).halfSize;
    const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    const float large = all.value_or(Box()).halfSize[axis] * 0.75f;
    auto middle =
        std::partition(first, last, [&](const Node& leaf) { return leaf.box && leaf.box->halfSize[axis] > large; });
    if (middle == first || middle == last) {
        middle = first + (last - first) / 2;
        const auto placeOf = [axis](const Node& leaf) {
            return leaf.box && std::isfinite(leaf.box->center[axis]) ? leaf.box->center[axis] : 0;
        };
        std::nth_element(first, middle, last, [&](const Node& a, const Node& b) { return placeOf(a) < placeOf(b); });
    }
    add(first, middle, index);
    nodes_[index].second = static_cast<int>(nodes_.size());
    add(middle, last, index);
    fit(index);
}

void BoxTree::fit(int index) {
    Node& node = nodes_[index];
    const Node &first = nodes_[index + 1], &second = nodes_[node.second];
    node.box = first.box;
    if (second.box) addBox(node.box, *second.box);
    node.weight = std::max(first.weight, second.weight);
}

void BoxTree::change(const Node& leaf) {
    Node& own = nodes_[leafOf_[leaf.item]];
    own.box = leaf.box;
    own.weight = leaf.weight;
    for (int above = own.parent; above >= 0; above = nodes_[above].parent) fit(above);
}

}  // namespace sconce::render
