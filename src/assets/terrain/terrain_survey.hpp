#pragma once

#include "sconce/terrain.hpp"

namespace sconce {

/// How a terrain's heights and slopes are distributed, from a grid that does not depend on its resolution.
class TerrainSurvey {
public:
    /// Leaves out what is not above `floor`. If that is everything, the land counts as flat at that height.
    explicit TerrainSurvey(const Terrain& terrain, float floor = std::numeric_limits<float>::lowest());

    // The value that a share of the land, from 0 to 1, lies below.
    float height(float share) const { return rank(heights_, share); }
    float gradient(float share) const { return rank(gradients_, share); }

private:
    static float rank(const std::vector<float>& sorted, float share) {
        return sorted[static_cast<std::size_t>(share * static_cast<float>(sorted.size() - 1))];
    }

    std::vector<float> heights_;
    std::vector<float> gradients_;
};

}  // namespace sconce
