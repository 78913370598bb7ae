#include "world/collision/bvh.hpp"

#include <span>

// Wald, "On fast Construction of SAH-based Bounding Volume Hierarchies", 2007.

namespace sconce::world {
namespace {

constexpr std::uint32_t kLeafSize = 4;
constexpr int kBins = 12;
constexpr std::size_t kMostSampled = 256;  // Enough of a large group to choose its plane by.

using Items = std::span<Bvh::Item>;

struct Bin {
    Bounds bounds;
    int count = 0;

    void add(const Bounds& more, int items) {
        bounds.add(more);
        count += items;
    }

    float cost() const {
        const glm::vec3 size = bounds.size();
        return count == 0 ? 0 : static_cast<float>(count) * (size.x * size.y + size.y * size.z + size.z * size.x);
    }
};

// The number of bins to the left of the cheapest plane.
int cheapestPlane(const std::array<Bin, kBins>& bins) {
    std::array<float, kBins> costs{};
    Bin left, right;
    for (int i = 1; i < kBins; ++i) {
        left.add(bins[i - 1].bounds, bins[i - 1].count);
        right.add(bins[kBins - i].bounds, bins[kBins - i].count);
        costs[i] += left.cost();
        costs[kBins - i] += right.cost();
    }
    return static_cast<int>(std::min_element(costs.begin() + 1, costs.end()) - costs.begin());
}

// Parts the items in two, neither part empty, and returns the size of the first.
std::size_t divide(Items items, bool inHalves) {
    const std::size_t stride = items.size() / kMostSampled + 1;
    Bounds centers;
    for (std::size_t i = 0; i < items.size(); i += stride) centers.add(items[i].bounds.center());
    const glm::vec3 size = centers.size();
    const int axis = size.x > std::max(size.y, size.z) ? 0 : (size.y > size.z ? 1 : 2);
    const auto place = [axis](const Bvh::Item& item) { return (item.bounds.min[axis] + item.bounds.max[axis]) / 2; };

    const float binsPerMetre = kBins / size[axis];
    if (!inHalves && items.size() > 2 * std::size_t{kLeafSize} && std::isnormal(binsPerMetre)) {
        std::array<Bin, kBins> bins;
        for (std::size_t i = 0; i < items.size(); i += stride) {
            const int bin = static_cast<int>((place(items[i]) - centers.min[axis]) * binsPerMetre);
            bins[std::clamp(bin, 0, kBins - 1)].add(items[i].bounds, 1);
        }
        const float plane = centers.min[axis] + static_cast<float>(cheapestPlane(bins)) / binsPerMetre;
        const auto middle =
            std::partition(items.begin(), items.end(), [&](const Bvh::Item& item) { return place(item) < plane; });
        if (middle != items.begin() && middle != items.end()) return middle - items.begin();
    }
    const std::size_t half = items.size() / 2;
    std::nth_element(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(half), items.end(),
                     [&](const Bvh::Item& a, const Bvh::Item& b) { return place(a) < place(b); });
    return half;
}

// Wider by a few roundings, so that a ray along one of its faces is still inside.
Bounds paddedBoundsOf(Items items) {
    Bounds bounds;
    for (const Bvh::Item& item : items) bounds.add(item.bounds);
    const float padding = 1e-6f * maxComponent(glm::max(glm::abs(bounds.min), glm::abs(bounds.max)));
    return {bounds.min - padding, bounds.max + padding};
}

}  // namespace

Bvh::Bvh(std::vector<Item>& items) {
    if (items.empty()) return;
    nodes_.reserve(items.size() / kLeafSize / 2);
    addNode(items, 0, static_cast<std::uint32_t>(items.size()), 0);
}

std::uint32_t Bvh::addNode(std::vector<Item>& items, std::uint32_t first, std::uint32_t count, int depth) {
    Node node{.first = {first}, .count = {count}};
    const auto itemsOf = [&](std::size_t child) { return Items(items).subspan(node.first[child], node.count[child]); };
    for (int child = 1; child < kWidth; ++child) {
        const auto largest = std::max_element(node.count.begin(), node.count.end()) - node.count.begin();
        if (node.count[largest] <= kLeafSize) break;
        const auto kept = static_cast<std::uint32_t>(divide(itemsOf(largest), depth >= kDeepestChoice));
        node.first[child] = node.first[largest] + kept;
        node.count[child] = node.count[largest] - kept;
        node.count[largest] = kept;
    }

    const auto index = static_cast<std::uint32_t>(nodes_.size());
    nodes_.emplace_back();
    for (int child = 0; child < kWidth; ++child) {
        Bounds bounds;
        if (node.count[child] > kLeafSize) {
            node.first[child] = addNode(items, node.first[child], node.count[child], depth + 1);
            node.count[child] = 0;
            const auto& sides = nodes_[node.first[child]].sides;
            for (int axis = 0; axis < 3; ++axis) {
                bounds.min[axis] = *std::min_element(sides[0][axis].begin(), sides[0][axis].end());
                bounds.max[axis] = *std::max_element(sides[1][axis].begin(), sides[1][axis].end());
            }
        } else if (node.count[child] > 0) {
            bounds = paddedBoundsOf(itemsOf(child));
        }
        for (int axis = 0; axis < 3; ++axis) {
            node.sides[0][axis][child] = bounds.min[axis];
            node.sides[1][axis][child] = bounds.max[axis];
        }
    }
    nodes_[index] = node;
    return index;
}

}  // namespace sconce::world
