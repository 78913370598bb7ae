#include "bake/texels/neighbors.hpp"

#include <algorithm>
#include <cassert>
#include <set>

#include <oneapi/tbb/parallel_sort.h>

#include "core/random.hpp"

namespace sconce::baking {
namespace {

constexpr float kSearchRadius = 6.5f;  // In texels: the ring of patches around one.
constexpr float kSimilarNormals = 0.7f;
constexpr float kHighestStep = 1.5f;  // In half texels, between two patches of one surface.
constexpr float kTurnFalloff = 6;     // A patch that is turned away by 34 degrees counts for nothing in a mean.
constexpr std::size_t kMostCandidates = 2048;  // Bounds the work where surfaces are piled on each other.

// A hash grid, or tier, for each power of two of the search radius, since texel sizes differ between objects.
class PatchGrid {
public:
    explicit PatchGrid(const std::vector<Patch>& patches) : usualTexel_(patches[patches.size() / 2].texelSize) {
        std::set<int> tiers;
        for (const Patch& patch : patches) tiers.insert(tierOf(patch));
        for (Index i = 0; i < patches.size(); ++i) {
            for (int tier = tierOf(patches[i]) - 2; tier <= tierOf(patches[i]) + 2; ++tier) {
                if (!tiers.contains(tier)) continue;
                const SurfacePoint& center = patches[i].center;
                entries_.push_back(
                    {keyOf(glm::floor(inCells(center.position, tier)), tier), i, center.position, center.normal});
            }
        }
        tbb::parallel_sort(
            entries_, [](const Entry& a, const Entry& b) { return pairKey(a.key, a.patch) < pairKey(b.key, b.patch); });
    }

    // The patches within the search radius that face this one's way. The eight cells around it hold them all.
    std::vector<Index> around(const Patch& patch) const {
        const int tier = tierOf(patch);
        const glm::dvec3 corner = glm::floor(inCells(patch.center.position, tier) - 0.5);
        const float reachSquared = square(kSearchRadius * patch.texelSize);
        std::array<Index, kMostCandidates> found;
        std::size_t count = 0, tried = 0;
        for (int i = 0; i < 8; ++i) {
            const std::uint32_t key = keyOf(corner + glm::dvec3(i & 1, i >> 1 & 1, i >> 2), tier);
            for (auto entry = std::ranges::lower_bound(entries_, key, {}, &Entry::key);
                 entry != entries_.end() && entry->key == key && tried < kMostCandidates; ++entry, ++tried) {
                const bool near = lengthSquared(entry->position - patch.center.position) <= reachSquared;
                found[count] = entry->patch;  // Kept by counting it, since a branch here is a guess.
                count += int{near} & int{glm::dot(entry->normal, patch.center.normal) >= kSimilarNormals};
            }
        }
        return {found.begin(), found.begin() + count};
    }

private:
    struct Entry {
        std::uint32_t key;
        Index patch;
        glm::vec3 position, normal;
    };

    int tierOf(const Patch& patch) const { return std::ilogb(1.999f * patch.texelSize / usualTexel_); }
    glm::dvec3 inCells(const glm::vec3& position, int tier) const {
        return glm::dvec3(position) / std::ldexp(2.0 * kSearchRadius * usualTexel_, tier);
    }
    static std::uint32_t keyOf(const glm::dvec3& cell, int tier) {
        const glm::vec<3, std::int64_t> whole(cell);
        return hash(tier, whole.x, whole.y, whole.z);
    }

    float usualTexel_;
    std::vector<Entry> entries_;
};

}  // namespace

std::vector<Neighbors> findNeighbors(const Tracer& tracer, const Atlas& atlas, const TexelSet& set) {
    assert(!set.patches.empty());
    const PatchGrid grid(set.patches);
    std::vector<Neighbors> all(set.patches.size());
    parallelFor(all.size(), [&](std::size_t index) {
        const Patch& patch = set.patches[index];
        std::vector<Divider> dividers;
        std::ranges::copy_if(atlas.charts[patch.chart].dividers, std::back_inserter(dividers),
                             [&](const Divider& disc) {
                                 return glm::distance(disc.center, patch.center.position) <
                                        disc.radius + kSearchRadius * patch.texelSize;
                             });
        std::vector<std::pair<float, Index>> near;
        for (const Index other : grid.around(patch)) {
            const SurfacePoint& there = set.patches[other].center;
            const glm::vec3 offset = (there.position - patch.center.position) / patch.texelSize;
            const float facing = glm::dot(there.normal, patch.center.normal);
            if (other == index) continue;
            // On one smooth surface, the way between two points is square to the sum of their normals.
            const bool stepped = std::abs(glm::dot(offset, there.faceNormal + patch.center.faceNormal)) > kHighestStep;
            if (stepped || set.texels[set.patches[other].first].burial == Burial::Covered) continue;
            const auto parts = [&](const Divider& disc) { return disc.parts(patch.center.position, there.position); };
            if (std::ranges::any_of(dividers, parts)) continue;
            near.emplace_back(lengthSquared(offset) * (4 - 3 * facing), other);
        }
        std::ranges::sort(near);

        Neighbors& neighbors = all[index];
        neighbors.patches[neighbors.count++] = static_cast<Index>(index);
        for (std::size_t i = 0; i < std::min(near.size(), 2 * Neighbors::kMost) && neighbors.count < Neighbors::kMost;
             ++i) {
            if (areJoined(tracer, patch.center, set.patches[near[i].second].center, patch.texelSize)) {
                neighbors.patches[neighbors.count++] = near[i].second;
            }
        }
    });
    return all;
}

std::vector<glm::vec3> smoothed(const TexelSet& set, std::span<const Neighbors> neighbors,
                                std::span<const glm::vec3> values) {
    assert(values.size() == set.patches.size() && neighbors.size() == set.patches.size());
    std::vector<glm::vec3> means(values.size());
    parallelFor(means.size(),
                [&](std::size_t i) { means[i] = smoothedAt(set, neighbors, values, static_cast<Index>(i)); });
    return means;
}

glm::vec3 smoothedAt(const TexelSet& set, std::span<const Neighbors> neighbors, std::span<const glm::vec3> values,
                     Index patch) {
    glm::vec3 sum(0);
    float total = 0;
    for (const Index other : neighbors[patch]) {
        const float turn = 1 - glm::dot(set.patches[patch].center.normal, set.patches[other].center.normal);
        const float weight = std::max(1 - kTurnFalloff * turn, 0.0f) * static_cast<float>(set.patches[other].count) *
                             (other == patch ? 2.0f : 1.0f);
        sum += values[other] * weight;
        total += weight;
    }
    return sum / total;
}

}  // namespace sconce::baking
