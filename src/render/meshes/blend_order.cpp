#include "render/meshes/blend_order.hpp"

#include <algorithm>
#include <limits>

#include "sconce/bounds.hpp"

namespace sconce::render {
namespace {

enum class Side { Behind, On, Before, Across };

Slice cutBy(Slice slice, const glm::vec4& plane, Side kept) {
    slice.cuts.planes[slice.cuts.count] = plane;
    slice.cuts.sides[slice.cuts.count++] = kept == Side::Before ? 1 : 0;
    return slice;
}

class BlendSorter {
public:
    BlendSorter(std::span<const BlendedShape> shapes, const glm::vec3& eye) : shapes_(shapes), eye_(eye) {
        std::vector<Slice> all;
        for (const BlendedShape& shape : shapes) {
            Bounds& bounds = bounds_.emplace_back();
            for (const glm::vec3& corner : shape.corners) bounds.add(corner);
            all.push_back({all.size()});
        }
        partition(all);
    }

    std::vector<Slice> takeOrder() { return std::move(order_); }

private:
    float sizeOf(const Slice& slice) const { return glm::length(bounds_[slice.shape].size()); }
    glm::vec3 middleOf(const Slice& slice) const { return bounds_[slice.shape].center(); }
    float distanceTo(const Slice& slice) const { return glm::distance(middleOf(slice), eye_); }

    // The eye is before it.
    glm::vec4 planeThrough(const glm::vec3& point, const glm::vec3& normal) const {
        const glm::vec4 plane(normal, -glm::dot(normal, point));
        return glm::dot(normal, eye_ - point) < 0 ? -plane : plane;
    }

    glm::vec4 planeOf(const Slice& sheet) const { return planeThrough(middleOf(sheet), shapes_[sheet.shape].normal); }

    Side sideOf(const Slice& slice, const glm::vec4& plane) const {
        const float rounding = 5e-5f * sizeOf(slice) + 2e-6f * distanceTo(slice);
        bool before = false, behind = false;
        for (const glm::vec3& corner : shapes_[slice.shape].corners) {
            const float height = glm::dot(plane, glm::vec4(corner, 1));
            before |= height > rounding;
            behind |= height < -rounding;
        }
        if (!before || !behind) return before ? Side::Before : behind ? Side::Behind : Side::On;
        if (slice.cuts.count < Cuts::kMost) return Side::Across;
        return glm::dot(plane, glm::vec4(middleOf(slice), 1)) < 0 ? Side::Behind : Side::Before;
    }

    // Of a few sheets, the one that cuts the fewest others, and then divides them most evenly.
    const Slice* chooseDivider(const std::vector<Slice>& slices) const {
        constexpr std::size_t kTrials = 5;
        std::vector<const Slice*> sheets;
        for (const Slice& slice : slices) {
            if (shapes_[slice.shape].normal != glm::vec3(0)) sheets.push_back(&slice);
        }
        const Slice* best = nullptr;
        std::pair<int, int> leastCost;
        const std::size_t trials = std::min(sheets.size(), kTrials);
        for (std::size_t trial = 0; trial < trials; ++trial) {
            const Slice* sheet = sheets[(2 * trial + 1) * sheets.size() / (2 * trials)];
            const glm::vec4 plane = planeOf(*sheet);
            int cuts = 0, lean = 0;
            for (const Slice& slice : slices) {
                const Side side = sideOf(slice, plane);
                cuts += side == Side::Across ? 1 : 0;
                lean += side == Side::Before ? 1 : side == Side::Behind ? -1 : 0;
            }
            const std::pair cost(cuts, std::abs(lean));
            if (best != nullptr && cost >= leastCost) continue;
            best = sheet;
            leastCost = cost;
        }
        return best;
    }

    void partition(const std::vector<Slice>& slices) {
        const Slice* divider = chooseDivider(slices);
        if (divider == nullptr) return addCurved(slices);
        const glm::vec4 plane = planeOf(*divider);
        std::vector<Slice> behind, on, before;
        for (const Slice& slice : slices) {
            const Side side = &slice == divider ? Side::On : sideOf(slice, plane);
            if (side == Side::Across) {
                behind.push_back(cutBy(slice, plane, Side::Behind));
                before.push_back(cutBy(slice, plane, Side::Before));
            } else {
                (side == Side::Behind ? behind : side == Side::On ? on : before).push_back(slice);
            }
        }
        partition(behind);
        order_.insert(order_.end(), on.begin(), on.end());
        partition(before);
    }

    void addCurved(std::vector<Slice> slices) {
        constexpr float kJustBeyond = 1.0001f;
        std::stable_sort(slices.begin(), slices.end(),
                         [&](const Slice& a, const Slice& b) { return sizeOf(a) < sizeOf(b); });
        // Each at a distance, which for a half is beyond all that it holds.
        std::vector<std::pair<float, Slice>> placed;
        for (const Slice& slice : slices) {
            const Bounds& bounds = bounds_[slice.shape];
            Bounds held;
            float nearest = std::numeric_limits<float>::infinity(), farthest = 0;
            for (const auto& [distance, smaller] : placed) {
                const glm::vec3 middle = middleOf(smaller);
                if (middle != glm::clamp(middle, bounds.min, bounds.max)) continue;
                held.add(middle);
                nearest = std::min(nearest, distance);
                farthest = std::max(farthest, distance);
            }
            if (held.empty() || slice.cuts.count == Cuts::kMost) {
                placed.emplace_back(distanceTo(slice), slice);
                continue;
            }
            const glm::vec4 plane = planeThrough(held.center(), eye_ - held.center());
            placed.emplace_back(farthest * kJustBeyond, cutBy(slice, plane, Side::Behind));
            placed.emplace_back(nearest / kJustBeyond, cutBy(slice, plane, Side::Before));
        }
        std::stable_sort(placed.begin(), placed.end(), [](const auto& a, const auto& b) { return a.first > b.first; });
        for (const auto& entry : placed) order_.push_back(entry.second);
    }

    std::span<const BlendedShape> shapes_;
    glm::vec3 eye_;
    std::vector<Bounds> bounds_;
    std::vector<Slice> order_;
};

}  // namespace

std::vector<Slice> backToFront(std::span<const BlendedShape> shapes, const glm::vec3& eye) {
    return BlendSorter(shapes, eye).takeOrder();
}

}  // namespace sconce::render
