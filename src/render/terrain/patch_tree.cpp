#include "render/terrain/patch_tree.hpp"

#include <algorithm>

#include "core/parallel.hpp"

namespace sconce::render {
namespace {

using Nodes = Image<PatchTree::Node>;

Nodes finestNodes(const Image<float>& heights) {
    const glm::ivec2 last(heights.width - 1, heights.height - 1);
    const glm::ivec2 count = (last + kPatchCells - 1) / kPatchCells;
    Nodes nodes(count.x, count.y);
    for (int i = 0; i < count.x * count.y; ++i) {
        const PatchId id{.index = {i % count.x, i / count.x}};
        const glm::ivec2 first = id.index * kPatchCells, end = id.sampleAt(glm::ivec2(kPatchCells), last);
        PatchTree::Node node;
        for (int z = first.y; z <= end.y; ++z) {
            for (int x = first.x; x <= end.x; ++x) {
                node.lowest = std::min(node.lowest, heights.at(x, z));
                node.highest = std::max(node.highest, heights.at(x, z));
            }
        }
        nodes.pixels[i] = node;
    }
    return nodes;
}

Nodes parentsOf(const Nodes& children) {
    Nodes parents((children.width + 1) / 2, (children.height + 1) / 2);
    for (int z = 0; z < children.height; ++z) {
        for (int x = 0; x < children.width; ++x) {
            const PatchTree::Node& child = children.at(x, z);
            PatchTree::Node& parent = parents.at(x / 2, z / 2);
            parent = {std::min(parent.lowest, child.lowest), std::max(parent.highest, child.highest),
                      std::max(parent.error, child.error)};
        }
    }
    return parents;
}

// For each column, how far its samples lie from the row of cells, `step` samples wide, that starts at `back`.
// This is `heightInCell`, arranged so that the loop over a row can be vectorised.
void widenErrors(const Image<float>& heights, int step, int back, std::vector<float>& errors) {
    const int last = heights.width - 1, front = std::min(back + step, heights.height - 1);
    const float *first = &heights.at(0, back), *second = &heights.at(0, front);
    // A row of cells' edges is linear between their corners, and their diagonals add a twist.
    std::vector<float> across(heights.width), base(heights.width), rise(heights.width), twist(heights.width);
    for (int left = 0; left < last; left += step) {
        const int right = std::min(left + step, last);
        const float run = first[right] - first[left], up = second[left] - first[left];
        const float bend = second[right] - first[right] - up, perSample = 1 / static_cast<float>(right - left);
        for (int x = left; x <= right; ++x) {
            across[x] = static_cast<float>(x - left) * perSample;
            base[x] = first[left] + across[x] * run;
            rise[x] = up;
            twist[x] = bend;
        }
    }
    for (int z = back; z <= front; ++z) {
        const float along = static_cast<float>(z - back) / static_cast<float>(front - back);
        const float* row = &heights.at(0, z);
        for (int x = 0; x <= last; ++x) {
            const float place = across[x], worst = errors[x];
            const float error =
                std::abs(row[x] - (base[x] + along * rise[x] + (place < along ? place : along) * twist[x]));
            errors[x] = error > worst ? error : worst;
        }
    }
}

void measureErrors(const Image<float>& heights, int tier, Nodes& nodes) {
    const int step = 1 << tier, span = kPatchCells * step;
    runJobs(nodes.height, [&](std::size_t row) {
        const auto z = static_cast<int>(row);
        std::vector<float> errors(heights.width);
        for (int back = z * span; back < std::min((z + 1) * span, heights.height - 1); back += step) {
            widenErrors(heights, step, back, errors);
        }
        for (int x = 0; x < nodes.width; ++x) {
            const auto end = errors.begin() + std::min((x + 1) * span + 1, heights.width);
            nodes.at(x, z).error = std::max(nodes.at(x, z).error, *std::max_element(errors.begin() + x * span, end));
        }
    });
}

}  // namespace

PatchTree::PatchTree(const Image<float>& heights) : tiers_{finestNodes(heights)} {
    while (tiers_.back().pixels.size() > 1) {
        tiers_.push_back(parentsOf(tiers_.back()));
        measureErrors(heights, root().tier, tiers_.back());
    }
}

}  // namespace sconce::render
