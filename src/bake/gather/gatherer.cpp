#include "bake/gather/gatherer.hpp"

#include <bit>
#include <cassert>

#include "bake/trace/sampling.hpp"

namespace sconce::baking {
namespace {

constexpr int kSamplesPerBatch = 32;  // For each texel: few enough that a batch's rays stay in the cache.

// The rays that are aimed at the sky or at the emitters, as a share of the cosine rays.
constexpr float kLeastAimed = 0.03f;
constexpr float kMostAimed = 0.5f;

// Aims one cosine-distributed ray from each texel of a patch. The texels lie side by side in its arrays, so that the
// compiler works on four or more at once.
class CosineFan {
public:
    // `sites` are as `sitesOf` gives them. Each texel's points on the disc are moved by its shift.
    CosineFan(std::span<const SurfacePoint> sites, Index texels, const std::array<glm::vec2, kPatchTexels>& shifts)
        : sites_(sites), texels_(texels) {
        for (Index t = 0; t < texels; ++t) {
            const DiscPoint shift(shifts[t]);
            radiiSquared_[t] = shift.radiusSquared;
            cosines_[t] = shift.turn.x;
            sines_[t] = shift.turn.y;
            for (int site = 0; site < kSitesPerTexel; ++site) {
                const SurfacePoint& point = sites[site * texels + t];
                const glm::mat3 frame = frameAround(point.normal);
                for (int k = 0; k < 3; ++k) {
                    for (int axis = 0; axis < 3; ++axis) frames_[site].axes[axis][k][t] = frame[axis][k];
                    frames_[site].faceNormals[k][t] = point.faceNormal[k];
                }
            }
        }
    }

    // Writes a ray for each texel, from its site of that number. Inlined, GCC no longer vectorises it.
    [[gnu::noinline]] void aim(Index site, const DiscPoint& point, Ray* rays) const {
        const auto& [axes, faceNormals] = frames_[site];
        Vectors directions;
        const Index lanes = (texels_ + 3) & ~3U;  // Whole vectors, so that the loop needs no tail.
        for (std::size_t t = 0; t < lanes; ++t) {
            const auto lane = [t](const Vectors& vectors) {
                return glm::vec3(vectors[0][t], vectors[1][t], vectors[2][t]);
            };
            DiscPoint shift;
            shift.radiusSquared = radiiSquared_[t];
            shift.turn = {cosines_[t], sines_[t]};
            const glm::vec3 local = point.shifted(shift).raised();
            glm::vec3 direction = lane(axes[0]) * local.x + lane(axes[1]) * local.y + lane(axes[2]) * local.z;
            // A ray that the vertex normal sends into the face is mirrored out, so that no light is lost.
            const float height = glm::dot(direction, lane(faceNormals));
            direction -= (height - std::abs(height)) * lane(faceNormals);
            directions[0][t] = direction.x;
            directions[1][t] = direction.y;
            directions[2][t] = direction.z;
        }
        for (Index t = 0; t < texels_; ++t) {
            rays[t] = {sites_[site * texels_ + t].position, {directions[0][t], directions[1][t], directions[2][t]}};
        }
    }

private:
    using Lanes = std::array<float, kPatchTexels>;
    using Vectors = std::array<Lanes, 3>;

    struct Frames {
        std::array<Vectors, 3> axes;
        Vectors faceNormals;
    };

    std::span<const SurfacePoint> sites_;
    Index texels_;
    Lanes radiiSquared_{}, cosines_{}, sines_{};
    std::array<Frames, kSitesPerTexel> frames_{};
};

}  // namespace

// The texels of a patch share one lattice of samples, each moved within a cell of it. Their rays then visit the
// same part of the tree in turn, which suits the caches, and cover the hemisphere evenly, which denoises well.
class Gatherer::PatchGather {
public:
    PatchGather(const Gatherer& gatherer, const TexelSet& set, const Patch& patch, const Request& request)
        : gatherer_(gatherer),
          tracer_(request.layerTracer != nullptr ? *request.layerTracer : gatherer.tracer_),
          seesSources_(request.layerTracer == nullptr),
          geometry_(gatherer.tracer_.geometry()),
          request_(request),
          texelCount_(patch.count),
          sites_(sitesOf(geometry_, set, patch)),
          emitters_(gatherer.emitters_, tracer_, seesSources_ ? std::span(sites_) : std::span<SurfacePoint>(),
                    hash(request.seed, 1)),
          skySamples_(aimedSamples(trialSkyLight())),
          emitterSamples_(aimedSamples(emitters_.lightFound())) {}

    glm::vec3 run(std::span<Estimate> estimates) {
        castCosineRays();
        if (request_.guidedSamples > 0) castGuidedRays();
        if (seesSources_ && !gatherer_.emitters_.empty())
            castAimedRays(emitters_, emitterSamples_, hash(request_.seed, 2));
        if (seesSources_ && !gatherer_.sky_.empty()) castAimedRays(gatherer_.sky_, skySamples_, hash(request_.seed, 3));

        float variance = 0;
        for (Index t = 0; t < texelCount_; ++t) variance += square(imbalances_[t]) / static_cast<float>(texelCount_);
        for (Index t = 0; t < texelCount_; ++t) estimates[t] = {sums_[t], variance};
        return heldBack_ / static_cast<float>(texelCount_);
    }

private:
    // The rays to aim at a source that trials found to give this brightness.
    int aimedSamples(float found) const {
        const float share = request_.expected > 0 ? found / request_.expected : 1;
        return 1 + static_cast<int>(static_cast<float>(request_.samples) * std::clamp(share, kLeastAimed, kMostAimed));
    }

    float trialSkyLight() const {
        if (!seesSources_ || gatherer_.sky_.empty() || request_.expected == 0) return 0;
        const int count = 2 * static_cast<int>(texelCount_);
        float light = 0;
        for (int i = 0; i < count; ++i) {
            const LightSample aim =
                gatherer_.sky_.sample(sites_[i].position, latticePoint(i, count, randomPair(~request_.seed)));
            const float cosine = aim.density > 0 ? cosineDensity(sites_[i], aim.ray.direction) : 0;
            if (cosine > 0 && !tracer_.occluded(aim.ray)) light += brightness(aim.radiance) * cosine / aim.density;
        }
        return light / static_cast<float>(count);
    }

    // Where each texel's lattice of `count` points starts.
    std::array<glm::vec2, kPatchTexels> latticeShifts(int count, std::uint32_t seed) const {
        std::array<glm::vec2, kPatchTexels> shifts{};
        for (Index t = 0; t < texelCount_; ++t) {
            const glm::vec2 inCell =
                latticePoint(static_cast<int>(t * 7 % kPatchTexels), kPatchTexels, randomPair(seed + 1));
            shifts[t] = glm::fract(randomPair(seed) + inCell / std::sqrt(static_cast<float>(count)));
        }
        return shifts;
    }

    // The rotation keeps a site from being tied to one part of the lattice when there are few samples.
    Index siteOf(int sample) const { return (sample + request_.seed) % kSitesPerTexel; }

    // The samples fall into two halves, whose difference measures the noise. This split suits any lattice.
    static float halfOf(int sample) { return std::popcount(static_cast<unsigned>(sample)) % 2 != 0 ? 1 : -1; }

    void add(float half, Index texel, const glm::vec3& light, const glm::vec3& direction) {
        sums_[texel].add(light, direction);
        imbalances_[texel] += half * brightness(light);
    }

    void castCosineRays() {
        const int count = request_.samples;
        const CosineFan fan(sites_, texelCount_, latticeShifts(count, request_.seed));
        const std::vector<int> tour = latticeTour(count);
        for (int first = 0; first < count; first += kSamplesPerBatch) {
            const std::span batch = std::span(tour).subspan(first, std::min(kSamplesPerBatch, count - first));
            rays_.resize(batch.size() * texelCount_);
            for (std::size_t i = 0; i < batch.size(); ++i) {
                fan.aim(siteOf(batch[i]), DiscPoint(latticePoint(batch[i], count, {0, 0})), &rays_[i * texelCount_]);
            }
            traceRays();
            std::size_t i = 0;
            for (const int sample : batch) {
                for (Index t = 0; t < texelCount_; ++t) shade(sample, t, i++);
            }
        }
    }

    void castGuidedRays() {
        const int count = request_.guidedSamples;
        const glm::vec2 shift = randomPair(hash(request_.seed, 4));
        std::vector<std::pair<int, Index>> casters;
        for (int first = 0; first < count; first += kSamplesPerBatch) {
            rays_.clear();
            casters.clear();
            for (int sample = first; sample < std::min(first + kSamplesPerBatch, count); ++sample) {
                for (Index t = 0; t < texelCount_; ++t) {
                    const glm::vec2 own = latticePoint(static_cast<int>(t * 7 % kPatchTexels), kPatchTexels, shift);
                    const glm::vec3 direction =
                        request_.guide->sample(latticePoint(sample, count, {own.x / static_cast<float>(count), own.y}));
                    const SurfacePoint& site = sites_[siteOf(sample) * texelCount_ + t];
                    if (cosineDensity(site, direction) == 0) continue;
                    rays_.push_back({site.position, direction});
                    casters.emplace_back(sample, t);
                }
            }
            traceRays();
            for (std::size_t i = 0; i < casters.size(); ++i) shade(casters[i].first, casters[i].second, i);
        }
    }

    void traceRays() {
        tracer_.intersect(rays_, hits_);
        // Each table is asked for all of its entries before any is read, so that the cache misses overlap.
        for (const Hit& hit : hits_) __builtin_prefetch(&gatherer_.targets_[hit ? hit.face : 0]);
        addresses_.resize(hits_.size());
        for (std::size_t i = 0; i < hits_.size(); ++i) {
            addresses_[i] = gatherer_.addressOf(hits_[i]);
            if (request_.escapes != nullptr && !hits_[i]) request_.escapes->push_back(rays_[i].direction);
            if (addresses_[i] == kNone) continue;
            if (!request_.reflected.empty()) __builtin_prefetch(&request_.reflected[addresses_[i]]);
            if (request_.links != nullptr) request_.links->push_back({addresses_[i], hits_[i].tint});
        }
    }

    // Cosine rays and guided rays count alike, each by how many of both go its way: the balance heuristic.
    [[gnu::always_inline]] void shade(int sample, Index texel, std::size_t index) {
        const SurfacePoint& site = sites_[siteOf(sample) * texelCount_ + texel];
        const Ray& ray = rays_[index];
        auto rays = static_cast<float>(request_.samples);
        if (const float guided = request_.guidedSamples > 0 ? request_.guide->density(ray.direction) : 0; guided > 0)
            rays += static_cast<float>(request_.guidedSamples) * guided / cosineDensity(site, ray.direction);
        add(halfOf(sample), texel, radianceOf(site, ray, hits_[index], addresses_[index], rays) * (1 / rays),
            ray.direction);
    }

    // The result will be divided by `rays`.
    [[gnu::always_inline]] glm::vec3 radianceOf(const SurfacePoint& site, const Ray& ray, const Hit& hit, Index address,
                                                float rays) {
        const auto samples = static_cast<float>(request_.samples);
        const auto shareAgainst = [&](float aimedDensity, int aimedSamples) {
            return misWeight(cosineDensity(site, ray.direction) * samples,
                             aimedDensity * static_cast<float>(aimedSamples));
        };
        if (!hit && seesSources_) {
            const glm::vec3 sky = gatherer_.sky_.radiance(ray.direction) * hit.tint;
            return gatherer_.sky_.empty() ? sky
                                          : sky * shareAgainst(gatherer_.sky_.density(ray.direction), skySamples_);
        }
        if (address == kNone) return glm::vec3(0);
        glm::vec3 radiance = request_.reflected.empty() ? glm::vec3(0) : request_.reflected[address] * hit.tint;
        if (brightness(radiance) > request_.rayLimit * rays) {
            const glm::vec3 kept = radiance * (request_.rayLimit * rays / brightness(radiance));
            heldBack_ += (radiance - kept) / rays;
            radiance = kept;
        }
        if (!gatherer_.targets_[hit.face].emits || !seesSources_) return radiance;
        return radiance + emissionMet(geometry_, hit, ray.direction) * hit.tint *
                              shareAgainst(emitters_.density(ray, hit), emitterSamples_);
    }

    // Of the rays of `castCosineRays`, mirrored ones included.
    static float cosineDensity(const SurfacePoint& site, const glm::vec3& direction) {
        const float height = glm::dot(direction, site.faceNormal);
        if (height <= 0) return 0;
        const float cosine = glm::dot(direction, site.normal);
        const float mirroredCosine = cosine - 2 * height * glm::dot(site.faceNormal, site.normal);
        return (std::max(cosine, 0.0f) + std::max(mirroredCosine, 0.0f)) / kPi;
    }

    template <class Sampler>
    void castAimedRays(const Sampler& sampler, int count, std::uint32_t seed) {
        struct AimedRay {
            int sample;
            Index texel;
            glm::vec3 light;
        };
        std::vector<AimedRay> aimed;
        std::vector<glm::vec3> shares;
        const std::array<glm::vec2, kPatchTexels> shifts = latticeShifts(count, seed);
        for (int first = 0; first < count; first += kSamplesPerBatch) {
            rays_.clear();
            aimed.clear();
            for (int sample = first; sample < std::min(first + kSamplesPerBatch, count); ++sample) {
                const glm::vec2 u = latticePoint(sample, count, {0, 0});
                for (Index t = 0; t < texelCount_; ++t) {
                    const SurfacePoint& site = sites_[siteOf(sample) * texelCount_ + t];
                    const LightSample aim = sampler.sample(site.position, glm::fract(u + shifts[t]));
                    const float cosine = aim.density > 0 ? cosineDensity(site, aim.ray.direction) : 0;
                    if (cosine == 0) continue;
                    const float density = aim.density * static_cast<float>(count);
                    rays_.push_back(aim.ray);
                    const float byChance = aim.metByChance * cosine * static_cast<float>(request_.samples);
                    aimed.push_back({sample, t, aim.radiance * (cosine / density * misWeight(density, byChance))});
                }
            }
            tracer_.transmit(rays_, shares);
            for (std::size_t i = 0; i < aimed.size(); ++i) {
                add(halfOf(aimed[i].sample), aimed[i].texel, aimed[i].light * shares[i], rays_[i].direction);
            }
        }
    }

    const Gatherer& gatherer_;
    const Tracer& tracer_;
    bool seesSources_;
    const Geometry& geometry_;
    const Request& request_;
    Index texelCount_;
    std::vector<SurfacePoint> sites_;
    EmitterSampler emitters_;
    int skySamples_;
    int emitterSamples_;

    std::array<Incoming, kPatchTexels> sums_{};
    std::array<float, kPatchTexels> imbalances_{};
    glm::vec3 heldBack_{0};
    std::vector<Ray> rays_;
    std::vector<Hit> hits_;
    std::vector<Index> addresses_;
};

Gatherer::Gatherer(const Tracer& tracer, const Geometry& geometry, const Atlas& atlas, const Sky& sky,
                   int emissionSwitch)
    : tracer_(tracer), emitters_(geometry, emissionSwitch), sky_(sky) {
    for (const Face& face : geometry.faces) {
        const Page& page = atlas.pages[atlas.charts[face.chart].page];
        targets_.push_back({face.uvs, page.firstAddress, static_cast<std::uint16_t>(page.side),
                            emitsBy(emissionSwitch, geometry.materialOf(face))});
    }
}

glm::vec3 Gatherer::gather(const TexelSet& set, const Patch& patch, const Request& request,
                           std::span<Estimate> estimates) const {
    assert(request.samples > 0 && patch.count <= estimates.size());
    return PatchGather(*this, set, patch, request).run(estimates);
}

}  // namespace sconce::baking
