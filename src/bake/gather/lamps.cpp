#include "bake/gather/lamps.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "bake/gather/light_reach.hpp"
#include "bake/trace/sampling.hpp"
#include "bake/trace/terminator.hpp"

namespace sconce::baking {
namespace {

constexpr int kMostSamples = 1024;

// What passes a pane changes a little with its angle.
bool areAlike(std::span<const glm::vec3> shares) {
    constexpr float kUnseenStep = 0.005f;
    const float slack = kUnseenStep * maxComponent(glm::abs(shares[0]));
    return std::ranges::all_of(
        shares, [&](const glm::vec3& share) { return maxComponent(glm::abs(share - shares[0])) <= slack; });
}

// What a texel's rays found of an area lamp. Each counts by its part of the unshadowed light.
class Shade {
public:
    void addCast(float weight, const glm::vec3& direction) {
        weight_ += weight;
        directions_ += direction * weight;
    }
    void addPassed(const glm::vec3& weight, const glm::vec3& direction) { passed_.add(weight, direction); }

    // With no rays, it passes `otherwise`.
    Incoming dim(const AreaView::Unshadowed& whole, const glm::vec3& radiance, const glm::vec3& otherwise) const {
        if (!(weight_ > 0)) return {radiance * otherwise * whole.share, whole.flow * brightness(radiance * otherwise)};
        const glm::vec3 share = passed_.color / weight_;
        // The light leans towards the part that shows. As a difference, this has no noise where all of it does.
        const glm::vec3 lean = (passed_.flow - directions_ * brightness(share)) / weight_;
        return {radiance * share * whole.share,
                whole.flow * brightness(radiance * share) + lean * (brightness(radiance) * whole.share)};
    }

private:
    float weight_ = 0;
    glm::vec3 directions_{0};
    Incoming passed_;
};

using Shades = std::array<Shade, kPatchTexels>;

// A part of the unit square that `AreaView::sample` takes.
struct Window {
    glm::vec2 corner{0};
    glm::vec2 size{1};
};

// Lights the texels of one patch.
class PatchLighter {
public:
    PatchLighter(const Tracer& tracer, const TexelSet& set, const Patch& patch, std::uint32_t seed,
                 const RayFilter& mayPass)
        : tracer_(tracer),
          mayPass_(mayPass),
          texels_(set.texelsOf(patch)),
          texelSize_(patch.texelSize),
          sites_(sitesOf(tracer.geometry(), set, patch)),
          seed_(seed) {
        rays_.reserve(sites_.size());
        siteOfRay_.reserve(sites_.size());
    }

    // The most that the lamp gives any texel, shadows aside.
    float peak(const Lamp& lamp) const {
        float most = 0;
        for (const SurfacePoint& site : std::span(sites_).first(texels_.size())) {
            if (const AreaLamp* area = lamp.area()) {
                most = std::max(most, area->roughLightAt(site.position, site.normal, 2 * texelSize_));
                continue;
            }
            const float cosine = glm::dot(site.normal, lamp.rayFrom(site.position, {0, 0}).direction);
            // The slack lets in sites that lean further its way, and the rim of a lamp that is setting.
            most = std::max(most, brightness(lamp.strengthAt(site.position)) * std::min(cosine + 0.5f, 1.0f));
        }
        return most;
    }

    // Adds a lamp that gives `share` of the patch's light, shadows aside.
    void add(const Lamp& lamp, float share, int samples, std::span<Incoming> light) {
        const int trials = std::clamp(static_cast<int>(4 * kSitesPerTexel * share), 1, kSitesPerTexel);
        if (const AreaLamp* area = lamp.area()) return addArea(*area, share, trials, samples, light);
        castShadows(lamp, trials);
        if (nonePassed()) return;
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
    bool nonePassed() const {
        return std::ranges::all_of(shares_, [](const glm::vec3& passed) { return passed == glm::vec3(0); });
    }

    glm::vec3 meanShare() const {
        return std::accumulate(shares_.begin(), shares_.end(), glm::vec3(0)) / static_cast<float>(shares_.size());
    }

    // The light is exact but for its shadows, and rays measure only what share of it those leave.
    // Heitz et al., "Combining Analytic Direct Illumination and Stochastic Shadows", 2018.
    void addArea(const AreaLamp& lamp, float share, int trials, int samples, std::span<Incoming> light) {
        constexpr float kWide = 0.05f;  // In steradians. A gap or a bar can hide among a few rays to such a lamp.
        constexpr float kMainShare = 0.4f;
        views_.assign(sites_.size(), std::nullopt);
        const bool wide = viewFrom(0, lamp).solidAngle() > kWide;
        castShadows(lamp, wide ? 3 * trials : trials);
        if (nonePassed() && wide && share > kMainShare) castShadows(lamp, 8 * trials);  // Even a glimpse would show.
        if (nonePassed()) return;

        const glm::vec3 mean = meanShare();
        const float rays = static_cast<float>(std::clamp(4 * samples, 64, kMostSamples)) * std::sqrt(share);
        const Shades shades = areAlike(shares_) ? Shades() : measureShades(lamp, std::max(rays, 32.0f));
        for (Index site = 0; site < sites_.size(); ++site) {
            const AreaView& view = viewFrom(site, lamp);
            light[site % texels_.size()] +=
                shades[site % texels_.size()].dim(view.unshadowed(), view.radiance(), mean) * (1.0f / kSitesPerTexel);
        }
    }

    Shades measureShades(const AreaLamp& lamp, float rays) {
        const auto wholeRounds = [](float count) { return static_cast<int>(count) / kSitesPerTexel * kSitesPerTexel; };
        Shades shades;
        const auto forEachRay = [&](const auto& visit) {
            for (std::size_t i = 0; i < rays_.size(); ++i) {
                const Index site = siteOfRay_[i];
                const float cosine = std::max(glm::dot(sites_[site].normal, rays_[i].direction), 0.0f);
                visit(shades[site % texels_.size()], cosine * views_[site]->solidAngle(), rays_[i].direction,
                      shares_[i]);
            }
        };
        const int count = wholeRounds(rays);
        castShadows(lamp, count);
        forEachRay(
            [](Shade& shade, float weight, const glm::vec3& way, const glm::vec3&) { shade.addCast(weight, way); });

        // Where little of the lamp shows, as through a window, few rays find it. So more are aimed at just that part.
        float scale = 1;
        if (const float shown = maxComponent(glm::abs(meanShare())); shown > 0 && shown < 0.3f) {
            const Window window = windowOfPassed();
            const float area = window.size.x * window.size.y;
            const int more = wholeRounds(rays * std::clamp(area / (2 * shown), 1.0f, 4.0f));
            castShadows(lamp, more, window);
            scale = area * static_cast<float>(count) / static_cast<float>(more);
        }
        forEachRay([scale](Shade& shade, float weight, const glm::vec3& way, const glm::vec3& passed) {
            shade.addPassed(passed * (weight * scale), way);
        });
        return shades;
    }

    // With a margin for what lay between the rays.
    Window windowOfPassed() const {
        glm::vec2 least(1), most(0);
        for (std::size_t i = 0; i < shares_.size(); ++i) {
            if (shares_[i] == glm::vec3(0)) continue;
            least = glm::min(least, aims_[i]);
            most = glm::max(most, aims_[i]);
        }
        const float margin = 2 / std::sqrt(static_cast<float>(shares_.size()));
        least = glm::max(least - margin, 0.0f);
        return {least, glm::min(most + margin, 1.0f) - least};
    }

    const AreaView& viewFrom(Index site, const AreaLamp& lamp) {
        if (!views_[site]) views_[site].emplace(lamp, sites_[site].position, sites_[site].normal);
        return *views_[site];
    }

    // Casts `count` rays from each texel, less those whose sites see none of the lamp.
    void castShadows(const AreaLamp& lamp, int count, const Window& window = {}) {
        aims_.clear();
        rays_.clear();
        siteOfRay_.clear();
        seed_ = hash(seed_, count);
        std::array<glm::vec2, kPatchTexels> shifts{};
        for (Index t = 0; t < texels_.size(); ++t) shifts[t] = randomPair(seed_ + t);
        for (const int i : latticeTour(count)) {
            for (Index t = 0; t < texels_.size(); ++t) {
                const auto site = static_cast<Index>((i + t) % kSitesPerTexel * texels_.size() + t);
                const AreaView& view = viewFrom(site, lamp);
                if (view.empty()) continue;
                aims_.push_back(window.corner + window.size * latticePoint(i, count, shifts[t]));
                Ray ray = view.sample(aims_.back());
                if (glm::dot(ray.direction, sites_[site].faceNormal) < kGrazing)
                    ray = lamp.rayFrom(roundedPosition(site, ray.direction), ray.direction);
                rays_.push_back(ray);
                siteOfRay_.push_back(site);
            }
        }
        tracer_.transmit(rays_, shares_);
        for (std::size_t i = 0; mayPass_ && i < rays_.size(); ++i) {
            if (shares_[i] != glm::vec3(0) && !mayPass_(rays_[i], 0)) shares_[i] = glm::vec3(0);
        }
    }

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

    glm::vec3 roundedPosition(Index index, const glm::vec3& direction) const {
        const FacePoint point = texels_[index % texels_.size()].sites[index / texels_.size()].point();
        return shadowOrigin(tracer_, point, sites_[index], direction);
    }

    // With no shadow's edge in the patch, every site gets what the trial rays did.
    void addEvenly(const Lamp& lamp, std::span<Incoming> light) const {
        const glm::vec3 share = meanShare();
        for (std::size_t i = 0; i < sites_.size(); ++i) {
            const glm::vec3 direction = lamp.rayFrom(sites_[i].position, {0, 0}).direction;
            const float weight = std::max(glm::dot(sites_[i].normal, direction), 0.0f) / kSitesPerTexel;
            light[i % texels_.size()].add(lamp.strengthAt(sites_[i].position) * share * weight, direction);
        }
    }

    const Tracer& tracer_;
    const RayFilter& mayPass_;
    std::span<const Texel> texels_;
    float texelSize_;
    std::vector<SurfacePoint> sites_;
    std::uint32_t seed_;
    std::vector<Ray> rays_;
    std::vector<Index> siteOfRay_;
    std::vector<glm::vec3> shares_;
    std::vector<glm::vec2> aims_;                 // For each ray to an area lamp, its place on the unit square.
    std::vector<std::optional<AreaView>> views_;  // Of the area lamp in hand, from the sites that have needed one.
};

}  // namespace

std::vector<Incoming> lightByLamps(const Tracer& tracer, std::span<const Lamp> lamps, const TexelSet& set, int samples,
                                   std::uint32_t seed, Workers& workers, const RayFilter& mayPass) {
    std::vector<Incoming> light(set.texels.size());
    if (lamps.empty()) return light;

    // Light that passes a moved door goes beyond its lamp's reach.
    const LightFinder finder =
        mayPass ? LightFinder(std::vector<LightReach>(lamps.size())) : LightFinder(tracer, lamps);
    const auto lightPatch = [&](std::size_t index) {
        const Patch& patch = set.patches[index];
        std::vector<Index> near = finder.near(boxAround(patch));
        std::erase_if(near, [&](Index i) {
            // No one ray stands for an area lamp's, so each of those is tried.
            return mayPass && lamps[i].area() == nullptr &&
                   !mayPass(lamps[i].rayFrom(patch.center.position, {0, 0}),
                            kPatchSide * patch.texelSize + lamps[i].radius());
        });
        if (near.empty()) return;
        PatchLighter lighter(tracer, set, patch, hash(seed, set.nameOf(index)), mayPass);
        std::vector<float> peaks(near.size());
        std::ranges::transform(near, peaks.begin(), [&](Index i) { return lighter.peak(lamps[i]); });
        const float total = std::accumulate(peaks.begin(), peaks.end(), 0.0f);
        for (std::size_t i = 0; i < near.size(); ++i) {
            if (peaks[i] > 0) lighter.add(lamps[near[i]], peaks[i] / total, samples, set.partOf(light, index));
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
