// Widening passes that stop at edges by the variance, after Schied et al., "Spatiotemporal Variance-Guided
// Filtering", 2017. They run over neighbouring patches instead of an image, so they cross seams but never walls.

#include "bake/denoise/denoise.hpp"

#include <algorithm>
#include <cassert>
#include <optional>

#include <Eigen/Core>
#include <glm/mat2x3.hpp>
#include <glm/matrix.hpp>

namespace sconce::baking {
namespace {

struct Pass {
    float radius;     // In texels.
    float tolerance;  // The difference in brightness, in standard deviations, at which a texel counts for nothing.
    bool seeksOutliers = false;
};
constexpr std::array kPasses{Pass{2.0f, 6, true}, Pass{3.5f, 4}, Pass{6.0f, 3.5f, true}, Pass{6.0f, 3.5f}};

constexpr float kNormalFalloff = 10;  // A texel turned away by 26 degrees counts for nothing.

constexpr float kCentered = 0.03f;    // In radii: how far off centre the weights may lie before a slope matters.
constexpr float kRidge = 0.01f;       // In square radii. It keeps a few texels from deciding a steep slope.
constexpr float kTurnRidge = 0.002f;  // The same, in square radians.
constexpr float kFlatCosine = 0.995f;

struct Guide {
    glm::vec3 position{0};
    glm::vec3 normal{0};
    float rawVariance = 0;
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
          toLocal_(glm::transpose(frameAround(set.patches[neighbors.patches[0]].center.faceNormal)) /
                   (pass.radius * set.patches[neighbors.patches[0]].texelSize)) {
        const Patch& own = set.patches[neighbors.patches[0]];
        tangents_ = frameAround(own.center.normal);
        Bounds reach;
        for (const Guide& guide : guides.subspan(own.first, own.count))
            reach.add(toLocal_ * (guide.position - origin_));
        for (const Index patch : neighbors) {
            for (Index i = set.patches[patch].first; i < set.patches[patch].first + set.patches[patch].count; ++i) {
                const glm::vec3 position = toLocal_ * (guides[i].position - origin_);
                if (lengthSquared(position - glm::clamp(position, reach.min, reach.max)) >= 1) continue;
                const glm::vec3& normal = guides[i].normal;
                curved_ = curved_ || glm::dot(normal, own.center.normal) < kFlatCosine;
                const auto& [color, flow] = estimates[i].light;
                table_.row(count_++) << position.x, position.y, position.z, normal.x, normal.y, normal.z, color.r,
                    color.g, color.b, flow.x, flow.y, flow.z, brightness(color), estimates[i].variance,
                    guides[i].rawVariance;
            }
        }
    }

    Estimate filter(const Guide& guide, const Estimate& own) const {
        const glm::vec3 position = toLocal_ * (guide.position - origin_);
        const Column distanceSquared = distancesSquaredTo(position);
        const auto facing =
            column(Normal) * guide.normal.x + column(Normal + 1) * guide.normal.y + column(Normal + 2) * guide.normal.z;
        const auto allowed =
            (column(Variance) + own.variance) * square(pass_.tolerance) + std::numeric_limits<float>::min();
        const auto surprise = (column(Brightness) - brightness(own.light.color)).square() / allowed;
        Column weights = ((1 - distanceSquared).max(0) * (1 - surprise).max(0)).square() *
                         (1 - kNormalFalloff * (1 - facing)).max(0);

        weights /= weights.sum();
        curved_ ? followSlopeAndTurn(weights, position, guide.normal) : followSlope(weights, position);
        const auto mean = [&](int first) {
            return glm::vec3((weights * column(first)).sum(), (weights * column(first + 1)).sum(),
                             (weights * column(first + 2)).sum());
        };
        // Earlier passes have made neighbours alike, so only the raw texels count as independent.
        const float variance = (weights.square() * column(RawVariance)).sum();
        return {{mean(Color), mean(Flow)}, std::min(variance, own.variance)};
    }

    // The brightness of the second brightest of the other texels within the pass's radius, if it has enough of them.
    std::optional<float> brightnessAround(const Guide& guide) const {
        constexpr Eigen::Index kFewest = 4;  // Itself included.
        const Column distanceSquared = distancesSquaredTo(toLocal_ * (guide.position - origin_));
        if ((distanceSquared < 1).count() < kFewest) return std::nullopt;
        Column others = (distanceSquared < 1 && distanceSquared > 1e-8f).select(column(Brightness), 0);
        std::nth_element(others.data(), others.data() + 1, others.data() + count_, std::greater<>());
        return others[1];
    }

private:
    enum : int { Position = 0, Normal = 3, Color = 6, Flow = 9, Brightness = 12, Variance, RawVariance, ColumnCount };

    Eigen::Map<const Eigen::ArrayXf, Eigen::Aligned16> column(int index) const { return {&table_(0, index), count_}; }

    Column distancesSquaredTo(const glm::vec3& position) const {
        return (column(Position) - position.x).square() + (column(Position + 1) - position.y).square() +
               (column(Position + 2) - position.z).square();
    }

    // Tilts the weights so that they fit a plane, not a constant. At a wall the neighbours all lie to one side,
    // and their plain mean would wash out the shading of the corner.
    void followSlope(Column& weights, const glm::vec3& position) const {
        const glm::vec2 middle((weights * column(Position)).sum(), (weights * column(Position + 1)).sum());
        const glm::vec2 offset = glm::vec2(position) - middle;
        if (lengthSquared(offset) < square(kCentered)) return;
        const Column u = column(Position) - middle.x;
        const Column v = column(Position + 1) - middle.y;
        const float shear = (weights * u * v).sum();
        const glm::mat2 spread((weights * u.square()).sum() + kRidge, shear, shear,
                               (weights * v.square()).sum() + kRidge);
        const glm::vec2 tilt = glm::inverse(spread) * offset;
        weights *= 1 + u * tilt.x + v * tilt.y;
    }

    // The same where the surface is curved, and the light also changes as the normal turns, as in the folds of a cloth.
    // Moon et al., "Adaptive Rendering based on Weighted Local Regression", 2014.
    void followSlopeAndTurn(Column& weights, const glm::vec3& position, const glm::vec3& normal) const {
        const glm::vec4 own(glm::vec2(position), normal * tangents_);
        std::array<Column, 4> features{column(Position), column(Position + 1)};
        for (int k = 0; k < 2; ++k) {
            features[2 + k] = column(Normal) * tangents_[k].x + column(Normal + 1) * tangents_[k].y +
                              column(Normal + 2) * tangents_[k].z;
        }
        glm::vec4 offset;
        glm::mat4 spread;
        for (int k = 0; k < 4; ++k) {
            const float middle = (weights * features[k]).sum();
            offset[k] = own[k] - middle;
            features[k] -= middle;
            for (int j = 0; j <= k; ++j) spread[k][j] = spread[j][k] = (weights * features[k] * features[j]).sum();
            spread[k][k] += k < 2 ? kRidge : kTurnRidge;
        }
        const glm::vec4 tilt = glm::inverse(spread) * offset;
        weights *= 1 + features[0] * tilt[0] + features[1] * tilt[1] + features[2] * tilt[2] + features[3] * tilt[3];
    }

    const Pass& pass_;
    bool curved_ = false;
    glm::mat2x3 tangents_;
    glm::vec3 origin_;
    glm::mat3 toLocal_;  // Into the patch's plane, in radii.
    Eigen::Array<float, kMostTexels, ColumnCount> table_;
    Eigen::Index count_ = 0;
};

// Past this, more filtering would only round off the light's peaks. Black may just have been unlucky.
bool isClean(const Estimate& estimate) {
    constexpr float kUnseenNoise = 0.004f;
    return estimate.variance < square(kUnseenNoise * brightness(estimate.light.color));
}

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

// Half of a lattice is much noisier than the whole, so the gather overstates the variance of smooth light.
// The scatter of a patch's texels about a plane overstates it only where there is detail. The lesser is the nearer.
void tightenVariance(const Patch& patch, std::span<const Guide> guides, std::span<Estimate> estimates) {
    constexpr Index kEnoughToFit = 10;
    if (patch.count < kEnoughToFit) return;
    const glm::mat3 frame = frameAround(patch.center.faceNormal);
    const auto basisAt = [&](Index i) {
        return glm::dvec3(glm::vec2((guides[i].position - patch.center.position) * frame) / patch.texelSize, 1);
    };
    glm::dmat3 moments(1e-6);
    glm::dvec3 products(0);
    for (Index i = 0; i < patch.count; ++i) {
        moments += glm::outerProduct(basisAt(i), basisAt(i));
        products += basisAt(i) * double{brightness(estimates[i].light.color)};
    }
    const glm::dvec3 plane = glm::inverse(moments) * products;
    double scatter = 0;
    double worst = 0;
    for (Index i = 0; i < patch.count; ++i) {
        const double miss = std::pow(brightness(estimates[i].light.color) - glm::dot(plane, basisAt(i)), 2);
        scatter += miss;
        worst = std::max(worst, miss);
    }
    // One texel far off the plane is no detail, but bright rays that cancelled between the halves.
    const bool hasOutlier = worst > 0.6 * scatter;
    const auto variance = static_cast<float>(1.5 * scatter / (patch.count - 3));
    for (Estimate& estimate : estimates)
        estimate.variance = hasOutlier ? variance : std::min(estimate.variance, variance);
}

// Two bright rays of one texel cancel if they fall in different halves, and it then passes for exact and stays as a
// spot. So a texel's error is taken to be as much as it stands above those around it, as far as two rays explain that.
void widenVarianceOfOutliers(const TexelSet& set, const Neighbors& neighbors, std::span<const Guide> guides,
                             std::span<const Estimate> estimates, int samples, std::span<Estimate> widened) {
    constexpr float kBrightestRays = 64;  // Two of them, in mean rays.
    const Patch& patch = set.patches[neighbors.patches[0]];
    const auto brightnessOf = [](const Estimate& estimate) { return brightness(estimate.light.color); };
    const auto [dimmest, brightest] = std::ranges::minmax(widened, {}, brightnessOf);
    if (patch.count > 2 && square(brightnessOf(brightest) - brightnessOf(dimmest)) <= 4 * brightest.variance) return;

    const Neighborhood neighborhood(set, neighbors, guides, estimates, kPasses[0]);
    for (Index i = 0; i < patch.count; ++i) {
        const std::optional<float> around = neighborhood.brightnessAround(guides[patch.first + i]);
        if (!around || brightnessOf(widened[i]) <= *around) continue;
        const float excess = std::min(brightnessOf(widened[i]) - *around,
                                      std::abs(*around) * kBrightestRays / static_cast<float>(samples));
        widened[i].variance = std::max(widened[i].variance, square(excess));
    }
}

// For each patch.
std::vector<float> meanBrightnesses(const TexelSet& set, std::span<const Estimate> estimates) {
    std::vector<float> means(set.patches.size());
    parallelFor(means.size(), [&](std::size_t index) {
        for (const Estimate& estimate : set.partOf(estimates, index))
            means[index] += brightness(estimate.light.color) / static_cast<float>(set.patches[index].count);
    });
    return means;
}

// A bright texel takes the light of its dark neighbours more readily than they take its, so filtering loses some.
// This gives each stretch of surface back what it had.
void restoreEnergy(const TexelSet& set, std::span<const Neighbors> neighbors, std::span<const float> before,
                   std::span<Estimate> estimates) {
    constexpr int kRounds = 6;
    constexpr float kMostChange = 0.15f;
    const std::vector<float> after = meanBrightnesses(set, estimates);
    std::vector<glm::vec3> sums(before.size());
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] = {before[i], after[i], 0};
    for (int round = 0; round < kRounds; ++round) sums = smoothed(set, neighbors, sums);
    parallelFor(sums.size(), [&](std::size_t index) {
        if (!(sums[index].y > 0)) return;
        const float factor = std::clamp(sums[index].x / sums[index].y, 1 - kMostChange, 1 + kMostChange);
        for (Estimate& estimate : set.partOf(estimates, index)) estimate.light = estimate.light * factor;
    });
}

}  // namespace

void denoise(const Geometry& geometry, const TexelSet& set, std::span<const Neighbors> neighbors, int samples,
             std::vector<Estimate>& estimates, Workers& workers, float leniency) {
    assert(samples > 0 && estimates.size() == set.texels.size());
    const std::vector<float> before = meanBrightnesses(set, estimates);
    std::vector<Guide> guides = makeGuides(geometry, set);
    parallelFor(set.patches.size(), [&](std::size_t index) {
        tightenVariance(set.patches[index], set.partOf(guides, index), set.partOf(estimates, index));
    });
    for (std::size_t i = 0; i < guides.size(); ++i) guides[i].rawVariance = estimates[i].variance;

    std::vector<Estimate> filtered(estimates.size());
    for (Pass pass : kPasses) {
        pass.tolerance *= leniency;
        if (pass.seeksOutliers) {
            filtered = estimates;
            parallelFor(set.patches.size(), [&](std::size_t index) {
                widenVarianceOfOutliers(set, neighbors[index], guides, estimates, samples, set.partOf(filtered, index));
            });
            std::swap(estimates, filtered);
            for (std::size_t i = 0; i < guides.size(); ++i)
                guides[i].rawVariance = std::max(guides[i].rawVariance, estimates[i].variance);
        }
        const auto filterPatch = [&](std::size_t index) {
            const Patch& patch = set.patches[index];
            const std::span<const Estimate> own = set.partOf(estimates, index);
            std::ranges::copy(own, &filtered[patch.first]);
            if (std::ranges::all_of(own, isClean)) return;
            const Neighborhood neighborhood(set, neighbors[index], guides, estimates, pass);
            for (Index i = patch.first; i < patch.first + patch.count; ++i) {
                if (!isClean(estimates[i])) filtered[i] = neighborhood.filter(guides[i], estimates[i]);
            }
        };
        workers.share(set.patches.size(), filterPatch,
                      [&](std::size_t i, Archive& archive) { archive(set.partOf(filtered, i)); });
        std::swap(estimates, filtered);
    }
    restoreEnergy(set, neighbors, before, estimates);
}

}  // namespace sconce::baking
