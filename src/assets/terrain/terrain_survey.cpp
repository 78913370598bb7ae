#include "assets/terrain/terrain_survey.hpp"

#include "assets/terrain/terrain_grid.hpp"

namespace sconce {

TerrainSurvey::TerrainSurvey(const Terrain& terrain, float floor) {
    constexpr int kPlaces = 128;     // Along each side.
    constexpr int kBaselines = 512;  // A slope is measured over at least this share of a side.
    const glm::ivec2 last = lastSampleOf(terrain);
    const int reach = std::max(std::max(last.x, last.y) / kBaselines, 1);
    for (int i = 0; i < kPlaces * kPlaces; ++i) {
        const glm::ivec2 sample = (glm::ivec2(i % kPlaces, i / kPlaces) * last + kPlaces / 2) / (kPlaces - 1);
        const glm::ivec2 inside = glm::min(sample, last);
        const float height = terrain.heights.at(inside.x, inside.y);
        if (height <= floor) continue;
        heights_.push_back(height);
        gradients_.push_back(glm::length(gradientAt(terrain.heights, cellSizeOf(terrain), inside.x, inside.y, reach)));
    }
    if (heights_.empty()) {
        heights_ = {floor};
        gradients_ = {0};
    }
    std::sort(heights_.begin(), heights_.end());
    std::sort(gradients_.begin(), gradients_.end());
}

}  // namespace sconce
