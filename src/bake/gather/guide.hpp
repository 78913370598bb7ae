#pragma once

#include "bake/trace/distribution.hpp"
#include "bake/trace/surface.hpp"

namespace sconce::baking {

/// A ray of the sparse gather that brought far more light than the others of its patch.
struct Glimpse {
    glm::vec3 direction{0};
    float share = 0;  ///< Of its patch's light.
};

/// Aims rays where the patches around one place have had their glimpses: at a window, or at the sunlit floor beyond an
/// arch. Jensen, "Importance Driven Path Tracing using the Photon Map", 1995.
///
/// It is a histogram on the unit disc under the hemisphere, on which equal areas have equal shares of the cosine.
class RayGuide {
public:
    explicit RayGuide(const glm::vec3& normal) : frame_(frameAround(normal)) {}

    void add(const Glimpse& glimpse, float weight);
    /// Call it after the last `add`.
    void finish();

    /// Of all the light, roughly.
    float share() const { return share_; }

    /// Zero where the cell overhangs the disc.
    glm::vec3 sample(const glm::vec2& u) const;

    /// Per steradian.
    float density(const glm::vec3& direction) const {
        const glm::vec3 local = direction * frame_;
        const glm::ivec2 cell = glm::min(glm::ivec2((glm::vec2(local) + 1.0f) * (kSide / 2.0f)), kSide - 1);
        return cells_[cell.y * kSide + cell.x] * std::max(local.z, 0.0f) / kCellArea;
    }

private:
    static constexpr int kSide = 14;
    static constexpr float kCellArea = 4.0f / (kSide * kSide);

    glm::mat3 frame_;
    float share_ = 0;
    std::array<float, std::size_t{kSide} * kSide> cells_{};  ///< Their probabilities, once it is finished.
    std::vector<int> tour_;                                  ///< The cells that have any, each beside the last.
    Distribution chances_;
};

}  // namespace sconce::baking
