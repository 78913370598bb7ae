// Widening passes that stop at edges by the variance, after Schied et al., "Spatiotemporal Variance-Guided
// Filtering", 2017. They run over neighbouring patches instead of an image, so they cross seams but never walls.

#include "bake/lightmap/denoise.hpp"

#include <Eigen/Core>

namespace sconce::baking {
namespace {

struct Pass {
    float radius;     // In texels.
    float tolerance;  // The difference in brightness, in standard deviations, at which a texel counts for nothing.
};
constexpr std::array kPasses{Pass{2.0f, 6}, Pass{3.5f, 4.5f}, Pass{6.0f, 4.5f}};

constexpr float kNormalFalloff = 10;  // A texel turned away by 26 degrees counts for nothing.

struct Guide {
    glm::vec3 position{0};
    glm::vec3 normal{0};
};

constexpr int kMostTexels = Neighbors::kMost * kPatchTexels;
using Column = Eigen::Array<float, Eigen::Dynamic, 1, Eigen::ColMajor, kMostTexels, 1>;

// The texels of a patch's neighbours, a column for each quantity, so that the weights vectorise.
class Neighborhood {
public:
    Neighborhood(const TexelSet& set, const Neighbors& neighbors, std::span<const Guide> guides,
                 std::span<const Estimate> estimates, const Pass& pass)
        : pass_(pass),
          origin_(set.patches[neighbors.patches[0]].center.position),
          scale_(1 / (pass.radius * set.patches[neighbors.patches[0]].texelSize)) {
        const Patch& own = set.patches[neighbors.patches[0]];
        Bounds reach;
        for (const Guide& guide : guides.subspan(own.first, own.count)) reach.add((guide.position - origin_) * scale_);
        for (const Index patch : neighbors) {
            for (Index i = set.patches[patch].first; i < set.patches[patch].first + set.patches[patch].count; ++i) {
                const glm::vec3 position = (guides[i].position - origin_) * scale_;
                if (lengthSquared(position - glm::clamp(position, reach.min, reach.max)) >= 1) continue;
                const glm::vec3& normal = guides[i].normal;
                const auto& [color, flow] = estimates[i].light;
                table_.row(count_++) << position.x, position.y, position.z, normal.x, normal.y, normal.z, color.r,
                    color.g, color.b, flow.x, flow.y, flow.z, brightness(color), estimates[i].variance;
            }
        }
    }

    Estimate filter(const Guide& guide, const Estimate& own) const {
        if (own.variance == 0 && column(Variance).maxCoeff() == 0) return own;
        const glm::vec3 position = (guide.position - origin_) * scale_;
        const auto distanceSquared = (column(Position) - position.x).square() +
                                     (column(Position + 1) - position.y).square() +
                                     (column(Position + 2) - position.z).square();
        const auto facing =
            column(Normal) * guide.normal.x + column(Normal + 1) * guide.normal.y + column(Normal + 2) * guide.normal.z;
        const auto allowed =
            (column(Variance) + own.variance) * square(pass_.tolerance) + std::numeric_limits<float>::min();
        const auto surprise = (column(Brightness) - brightness(own.light.color)).square() / allowed;
        const Column weights = ((1 - distanceSquared).max(0) * (1 - surprise).max(0)).square() *
                               (1 - kNormalFalloff * (1 - facing)).max(0);

        const float share = 1 / weights.sum();
        const auto mean = [&](int first) {
            return glm::vec3((weights * column(first)).sum(), (weights * column(first + 1)).sum(),
                             (weights * column(first + 2)).sum()) *
                   share;
        };
        return {{mean(Color), mean(Flow)}, (weights.square() * column(Variance)).sum() * square(share)};
    }

private:
    enum : int { Position = 0, Normal = 3, Color = 6, Flow = 9, Brightness = 12, Variance = 13, ColumnCount = 14 };

    Eigen::Map<const Eigen::ArrayXf, Eigen::Aligned16> column(int index) const { return {&table_(0, index), count_}; }

    const Pass& pass_;
    glm::vec3 origin_;
    float scale_;
    Eigen::Array<float, kMostTexels, ColumnCount> table_;
    Eigen::Index count_ = 0;
};

std::vector<Guide> makeGuides(const Geometry& geometry, const TexelSet& set) {
    std::vector<Guide> guides(set.texels.size());
    parallelFor(guides.size(), [&](std::size_t i) {
        // The first two sites lie either side of the texel's centre.
        const SurfacePoint a = surfaceAt(geometry, set.texels[i].sites[0].point());
        const SurfacePoint b = surfaceAt(geometry, set.texels[i].sites[1].point());
        guides[i] = {(a.position + b.position) / 2.0f, normalizeOr(a.normal + b.normal, a.normal)};
    });
    return guides;
}

}  // namespace

void denoise(const Geometry& geometry, const TexelSet& set, std::span<const Neighbors> neighbors,
             std::vector<Estimate>& estimates, Job& job) {
    const std::vector<Guide> guides = makeGuides(geometry, set);
    std::vector<Estimate> filtered(estimates.size());
    for (const Pass& pass : kPasses) {
        job.forEach(set.patches.size(), [&](std::size_t index) {
            const Patch& patch = set.patches[index];
            const Neighborhood neighborhood(set, neighbors[index], guides, estimates, pass);
            for (Index i = patch.first; i < patch.first + patch.count; ++i)
                filtered[i] = neighborhood.filter(guides[i], estimates[i]);
        });
        std::swap(estimates, filtered);
    }
}

}  // namespace sconce::baking
