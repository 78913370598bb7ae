#pragma once

#include <algorithm>
#include <vector>

namespace sconce::baking {

/// Picks among items in proportion to their weights.
class Distribution {
public:
    struct Pick {
        std::size_t item;
        float remainder;  ///< Uniform in [0, 1) again, so that one stratified number serves twice.
    };

    void add(double weight) { sums_.push_back(sums_.back() + weight); }

    std::size_t size() const { return sums_.size() - 1; }
    double weight(std::size_t first, std::size_t count = 1) const { return sums_[first + count] - sums_[first]; }
    double total() const { return sums_.back(); }
    float probability(std::size_t item) const { return total() > 0 ? static_cast<float>(weight(item) / total()) : 0; }

    /// Picks by `u` in [0, 1), from `count` items that weigh something in all.
    Pick pick(float u, std::size_t first, std::size_t count) const {
        const double target = sums_[first] + u * weight(first, count);
        const double* sums = sums_.data();
        const std::size_t item = std::upper_bound(sums + first + 1, sums + first + count, target) - sums - 1;
        return {item, std::min(0.999999f, static_cast<float>((target - sums_[item]) / weight(item)))};
    }

    Pick pick(float u) const { return pick(u, 0, size()); }

private:
    std::vector<double> sums_{0.0};
};

}  // namespace sconce::baking
