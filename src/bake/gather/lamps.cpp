#include "bake/gather/lamps.hpp"

#include <algorithm>
#include <numeric>

#include "bake/trace/sampling.hpp"

namespace sconce::baking {
namespace {

constexpr float kGrazing = 0.25f;  // The cosine below which a face's own flatness starts to show in its shadow.
constexpr int kMostSamples = 1024;

// What passes a pane changes a little with its angle.
bool areAlike(std::span<const glm::vec3> shares) {
    constexpr float kUnseenStep = 0.005f;
    const float slack = kUnseenStep * maxComponent(glm::abs(shares[0]));
    return std::ranges::all_of(
        shares, [&](const glm::vec3& share) { return maxComponent(glm::abs(share - shares[0])) <= slack; });
}

// Lights the texels of one patch.
class PatchLighter {
public:
    PatchLighter(const Tracer& tracer, const TexelSet& set, const Patch& patch, std::uint32_t seed)
        : tracer_(tracer), texels_(set.texelsOf(patch)), sites_(sitesOf(tracer.geometry(), set, patch)), seed_(seed) {
        rays_.reserve(sites_.size());
        siteOfRay_.reserve(sites_.size());
    }

    // The most that the lamp gives any texel, shadows aside.
    float peak(const Lamp& lamp) const {
        float most = 0;
        for (const SurfacePoint& site : std::span(sites_).first(texels_.size())) {
            const float cosine = glm::dot(site.normal, lamp.rayFrom(site.position, {0, 0}).direction);
            // The slack lets in sites that lean further its way, and the rim of a lamp that is setting.
            most = std::max(most, brightness(lamp.strengthAt(site.position)) * std::min(cosine + 0.5f, 1.0f));
        }
        return most;
    }

    // Adds a lamp that gives `share` of the patch's light, shadows aside.
    void add(const Lamp& lamp, float share, int samples, std::span<Incoming> light) {
        const int trials = std::clamp(static_cast<int>(4 * kSitesPerTexel * share), 1, kSitesPerTexel);
        castShadows(lamp, trials);
        if (std::ranges::all_of(shares_, [](const glm::vec3& passed) { return passed == glm::vec3(0); })) return;
        if (shares_.size() == texels_.size() * trials && areAlike(shares_)) return addEvenly(lamp, light);

        const int rounds =
            static_cast<int>(static_cast<float>(std::min(samples, kMostSamples)) * std::sqrt(share)) / kSitesPerTexel;
        const int count = kSitesPerTexel * (lamp.isSoft() ? std::max(rounds, 4) : 1);
        if (count > trials) castShadows(lamp, count);
        for (std::size_t i = 0; i < rays_.size(); ++i) {
            if (shares_[i] == glm::vec3(0)) continue;
            const SurfacePoint& site = sites_[siteOfRay_[i]];
            // A ray that was raised at the terminator may point just below the horizon.
            const float cosine = std::max(glm::dot(site.normal, rays_[i].direction), 0.0f);
            const glm::vec3 weight = shares_[i] * (cosine / static_cast<float>(count));
            light[siteOfRay_[i] % texels_.size()].add(lamp.strengthAt(site.position) * weight, rays_[i].direction);
        }
    }

private:
    // Casts `count` rays from each texel, less those below its horizon.
    void castShadows(const Lamp& lamp, int count) {
        rays_.clear();
        siteOfRay_.clear();
        seed_ = hash(seed_, count);
        std::array<DiscPoint, kPatchTexels> shifts;
        for (Index t = 0; t < texels_.size() && lamp.isSoft(); ++t) shifts[t] = DiscPoint(randomPair(seed_ + t));
        for (int i = 0; i < count; ++i) {
            const DiscPoint point(latticePoint(i, count, {0, 0}));
            for (Index t = 0; t < texels_.size(); ++t) {
                const auto site = static_cast<Index>((i + t) % kSitesPerTexel * texels_.size() + t);
                const glm::vec2 onDisc = point.shifted(shifts[t]).position();
                const Ray ray = lamp.rayFrom(sites_[site].position, onDisc);
                if (glm::dot(ray.direction, sites_[site].normal) <= 0) continue;
                const bool grazes = glm::dot(ray.direction, sites_[site].faceNormal) < kGrazing;
                rays_.push_back(grazes ? lamp.rayFrom(roundedPosition(site, ray.direction), onDisc) : ray);
                siteOfRay_.push_back(site);
            }
        }
        tracer_.transmit(rays_, shares_, &lamp.bulb());
    }

    // Near the terminator a ray starts from the curved surface that the normals imply, so that no facets show.
    glm::vec3 roundedPosition(Index index, const glm::vec3& direction) const {
        const SurfacePoint& site = sites_[index];
        const FacePoint point = texels_[index % texels_.size()].sites[index / texels_.size()].point();
        const float amount = std::min(1 - glm::dot(direction, site.faceNormal) / kGrazing, 1.0f);
        const glm::vec3 raised = site.position + bulgeAt(tracer_.geometry(), point) * amount;
        return raised == site.position || tracer_.occluded(segment(site.position, raised)) ? site.position : raised;
    }

    // With no shadow's edge in the patch, every site gets what the trial rays did.
    void addEvenly(const Lamp& lamp, std::span<Incoming> light) const {
        const glm::vec3 share =
            std::accumulate(shares_.begin(), shares_.end(), glm::vec3(0)) / static_cast<float>(shares_.size());
        for (std::size_t i = 0; i < sites_.size(); ++i) {
            const glm::vec3 direction = lamp.rayFrom(sites_[i].position, {0, 0}).direction;
            const float weight = std::max(glm::dot(sites_[i].normal, direction), 0.0f) / kSitesPerTexel;
            light[i % texels_.size()].add(lamp.strengthAt(sites_[i].position) * share * weight, direction);
        }
    }

    const Tracer& tracer_;
    std::span<const Texel> texels_;
    std::vector<SurfacePoint> sites_;
    std::uint32_t seed_;
    std::vector<Ray> rays_;
    std::vector<Index> siteOfRay_;
    std::vector<glm::vec3> shares_;
};

}  // namespace

std::vector<Incoming> lightByLamps(const Tracer& tracer, std::span<const Lamp> lamps, const TexelSet& set, int samples,
                                   std::uint32_t seed, Workers& workers, const LampFilter& mayReach) {
    std::vector<Incoming> light(set.texels.size());
    if (lamps.empty()) return light;

    const auto lightPatch = [&](std::size_t index) {
        const Patch& patch = set.patches[index];
        const auto reaches = [&](const Lamp& lamp) { return !mayReach || mayReach(lamp, patch); };
        if (std::ranges::none_of(lamps, reaches)) return;
        PatchLighter lighter(tracer, set, patch, hash(seed, index));
        std::vector<float> peaks(lamps.size());
        std::ranges::transform(lamps, peaks.begin(),
                               [&](const Lamp& lamp) { return reaches(lamp) ? lighter.peak(lamp) : 0; });
        const float total = std::accumulate(peaks.begin(), peaks.end(), 0.0f);
        for (std::size_t i = 0; i < lamps.size(); ++i) {
            if (peaks[i] > 0) lighter.add(lamps[i], peaks[i] / total, samples, set.partOf(light, index));
        }
    };
    workers.share(set.patches.size(), lightPatch,
                  [&](std::size_t i, Archive& archive) { archive(set.partOf(light, i)); });
    return light;
}

std::vector<Incoming> lightByFixedLamps(const Tracer& tracer, const TexelSet& set, const std::vector<Light>& lights,
                                        int samples, std::uint32_t seed, Workers& workers) {
    return lightByLamps(tracer, lampsOf(tracer.geometry(), lights), set, samples, hash(seed, kLampsStream), workers);
}

}  // namespace sconce::baking
