#include "render/terrain/patch_tree.hpp"

#include <algorithm>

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

// For each column, how far its samples from row `back` to `front` lie from the cells of `step` samples between those
// rows. This is `heightInCell`, arranged so that the loop over a row can be vectorised.
std::vector<float> errorsOfCellRow(const Image<float>& heights, int step, int back, int front) {
    const int width = heights.width;
    std::vector<float> across(width), base(width), rise(width), twist(width), errors(width);
    for (int left = 0; left < width - 1; left += step) {
        const int right = std::min(left + step, width - 1);
        const float h00 = heights.at(left, back), h10 = heights.at(right, back);
        const float h01 = heights.at(left, front), h11 = heights.at(right, front);
        const float perSample = 1 / static_cast<float>(right - left);
        for (int x = left; x <= right; ++x) {
            across[x] = static_cast<float>(x - left) * perSample;
            base[x] = h00 + across[x] * (h10 - h00);
            rise[x] = h01 - h00;
            twist[x] = h11 - h10 - rise[x];
        }
    }
    for (int z = back; z <= front; ++z) {
        const float along = static_cast<float>(z - back) / static_cast<float>(front - back);
        const float* row = &heights.at(0, z);
        for (int x = 0; x < width; ++x) {
            const float drawn = base[x] + along * rise[x] + glm::min(across[x], along) * twist[x];
            errors[x] = glm::max(errors[x], std::abs(row[x] - drawn));
        }
    }
    return errors;
}

void measureErrors(const Image<float>& heights, int level, Nodes& nodes) {
    const int step = 1 << level, span = kPatchCells * step;
    for (int back = 0; back < heights.height - 1; back += step) {
        const std::vector<float> errors =
            errorsOfCellRow(heights, step, back, std::min(back + step, heights.height - 1));
        for (int x = 0; x < nodes.width; ++x) {
            const auto first = errors.begin() + x * span,
                       end = errors.begin() + std::min((x + 1) * span + 1, heights.width);
            float& error = nodes.at(x, back / span).error;
            error = std::max(error, *std::max_element(first, end));
        }
    }
}

}  // namespace

PatchTree::PatchTree(const Image<float>& heights) : levels_{finestNodes(heights)} {
    while (levels_.back().pixels.size() > 1) {
        levels_.push_back(parentsOf(levels_.back()));
        measureErrors(heights, root().level, levels_.back());
    }
}

}  // namespace sconce::render
