#include "bake/gather/guide.hpp"

namespace sconce::baking {

// Each is spread over four cells, since the rays that found it were far apart.
void RayGuide::add(const Glimpse& glimpse, float weight) {
    const glm::vec3 local = glimpse.direction * frame_;
    if (local.z <= 0) return;
    const glm::vec2 place = glm::clamp((glm::vec2(local) + 1.0f) * (kSide / 2.0f) - 0.5f, 0.0f, kSide - 1.001f);
    const glm::ivec2 corner(place);
    const glm::vec2 far = glm::mix(place - glm::vec2(corner), glm::vec2(0.5f), 0.3f);
    const float share = glimpse.share * weight;
    for (int i = 0; i < 4; ++i) {
        cells_[(corner.y + i / 2) * kSide + corner.x + i % 2] +=
            share * (i % 2 == 1 ? far.x : 1 - far.x) * (i / 2 == 1 ? far.y : 1 - far.y);
    }
    share_ += share;
}

void RayGuide::finish() {
    for (int y = 0; y < kSide; ++y) {
        for (int x = 0; x < kSide; ++x) {
            const int cell = y * kSide + (y % 2 == 0 ? x : kSide - 1 - x);
            if (!(cells_[cell] > 0)) continue;
            cells_[cell] /= share_;
            tour_.push_back(cell);
            chances_.add(cells_[cell]);
        }
    }
}

glm::vec3 RayGuide::sample(const glm::vec2& u) const {
    const auto [item, remainder] = chances_.pick(u.x);
    const int row = tour_[item] / kSide, column = tour_[item] % kSide;
    const glm::vec2 within = glm::clamp(glm::vec2(row % 2 == 0 ? remainder : 1 - remainder, u.y), 1e-3f, 1 - 1e-3f);
    const glm::vec2 onDisc = (glm::vec2(column, row) + within) * (2.0f / kSide) - 1.0f;
    const float heightSquared = 1 - lengthSquared(onDisc);
    return heightSquared > 0 ? frame_ * glm::vec3(onDisc, std::sqrt(heightSquared)) : glm::vec3(0);
}

}  // namespace sconce::baking
