#include "bake/gather/sun.hpp"

#include <algorithm>
#include <map>

#include "bake/gather/lamps.hpp"
#include "bake/trace/sampling.hpp"
#include "bake/trace/terminator.hpp"

namespace sconce::baking {
namespace {

// The boxes that the doors' leaves sweep as they open.
std::vector<Bounds> sweepsOfDoors(const Geometry& geometry) {
    constexpr int kSteps = 8;
    std::map<int, Bounds> leaves;
    for (const Face& face : geometry.faces) {
        for (int k = 0; k < 3 && geometry.doorOf(face) >= 0; ++k)
            leaves[geometry.doorOf(face)].add(geometry.corner(face, k));
    }
    std::vector<Bounds> sweeps;
    for (const auto& [door, shut] : leaves) {
        Bounds& sweep = sweeps.emplace_back();
        for (int step = 0; step <= kSteps; ++step) {
            const glm::mat4 motion = leafMotion(geometry, door, static_cast<float>(step) / kSteps);
            for (int i = 0; i < 8; ++i)
                sweep.add(motion * glm::vec4(glm::mix(shut.min, shut.max, glm::bvec3(i & 1, i & 2, i & 4)), 1));
        }
    }
    return sweeps;
}

// Lights the texels of one patch. Only at a shadow's edge does a site get more than one ray.
class SunOnPatch {
public:
    SunOnPatch(const Tracer& tracer, const TexelSet& set, const Patch& patch, const Lamp& sun, std::uint32_t seed)
        : tracer_(tracer),
          sun_(sun),
          texels_(set.texelsOf(patch)),
          sites_(sitesOf(tracer.geometry(), set, patch)),
          seed_(seed) {}

    void measure(int roundsAtEdges, std::span<Sunlit> texels) {
        cast(1);
        const auto isOpen = [](const glm::vec3& share) { return share != glm::vec3(0); };
        const auto open = std::ranges::count_if(shares_, isOpen);
        const int rounds = open > 0 && open < std::ssize(shares_) && sun_.isSoft() ? roundsAtEdges : 1;
        if (rounds > 1) cast(rounds);

        std::array<glm::ivec2, std::size_t{kSitesPerTexel} * kPatchTexels> openOfCast{};
        std::array<glm::vec3, std::size_t{kSitesPerTexel} * kPatchTexels> passed{};
        for (std::size_t i = 0; i < rays_.size(); ++i) {
            openOfCast[siteOfRay_[i]] += glm::ivec2(isOpen(shares_[i]), 1);
            passed[siteOfRay_[i]] += shares_[i];
        }
        const glm::vec3 toSun = sun_.rayFrom({}, {0, 0}).direction;
        for (std::size_t site = 0; site < sites_.size(); ++site) {
            const glm::vec2 counts = openOfCast[site];
            const float cosine = glm::dot(sites_[site].normal, toSun) / kSitesPerTexel;
            if (cosine <= 0 || counts.y == 0) continue;
            Sunlit& texel = texels[site % texels.size()];
            texel.light += sun_.strengthAt({}) * passed[site] * (cosine / counts.y);
            texel.facing += cosine;
            texel.open += cosine * counts.x / counts.y;
            texel.penumbra += counts.x * (counts.y - counts.x) / (square(counts.y) * kSitesPerTexel) * kUnseenPenumbra;
        }
    }

private:
    static constexpr float kUnseenPenumbra = 1.05f;  // A few rays miss its faint ends.

    // Each site's rays are spread over the whole disc.
    void cast(int rounds) {
        rays_.clear();
        siteOfRay_.clear();
        const int count = rounds * kSitesPerTexel;
        std::array<DiscPoint, kPatchTexels> shifts;
        for (Index t = 0; t < texels_.size(); ++t) shifts[t] = DiscPoint(randomPair(hash(seed_, rounds, t)));
        for (int i = 0; i < count; ++i) {
            const DiscPoint point(latticePoint(i, count, {0, 0}));
            for (Index t = 0; t < texels_.size(); ++t) {
                // Eight steps of the lattice turn by almost nothing, and three by a long way.
                const int number = (i + 3 * (i / kSitesPerTexel)) % kSitesPerTexel;
                const auto site = static_cast<Index>(number * texels_.size() + t);
                Ray ray = sun_.rayFrom(sites_[site].position, point.shifted(shifts[t]).position());
                if (glm::dot(ray.direction, sites_[site].normal) <= 0) continue;
                ray.origin = shadowOrigin(tracer_, texels_[t].sites[number].point(), sites_[site], ray.direction);
                rays_.push_back(ray);
                siteOfRay_.push_back(site);
            }
        }
        tracer_.transmit(rays_, shares_);
    }

    const Tracer& tracer_;
    const Lamp& sun_;
    std::span<const Texel> texels_;
    std::vector<SurfacePoint> sites_;
    std::uint32_t seed_;
    std::vector<Ray> rays_;
    std::vector<Index> siteOfRay_;
    std::vector<glm::vec3> shares_;
};

std::vector<Sunlit> lightBySun(const Tracer& tracer, const TexelSet& set, const Light& sun, int samples,
                               std::uint32_t seed, Workers& workers) {
    constexpr float kDoorSlack = 3;  // In texels.
    const Lamp lamp(sun, tracer.geometry(), {});
    const std::vector<Bounds> sweeps = sweepsOfDoors(tracer.geometry());
    const int rounds = std::clamp(samples / kSitesPerTexel, 8, 128);
    std::vector<Sunlit> texels(set.texels.size());
    const auto lightPatch = [&](std::size_t index) {
        const Patch& patch = set.patches[index];
        const std::span<Sunlit> own = set.partOf(texels, index);
        SunOnPatch(tracer, set, patch, lamp, hash(seed, kSunStream, set.nameOf(index))).measure(rounds, own);

        // A door's layer has the lightmap's blur, and would leave a line along any sharper edge that it cancels.
        const auto isNearDoor = [&](const glm::vec3& point, float texelsAway) {
            const glm::vec3 slack(texelsAway * patch.texelSize);
            return std::ranges::any_of(sweeps, [&](const Bounds& sweep) {
                const auto [entry, exit] = clip(lamp.rayFrom(point, {0, 0}), {sweep.min - slack, sweep.max + slack});
                return entry <= exit;
            });
        };
        if (!isNearDoor(patch.center.position, kDoorSlack + kPatchSide)) return;
        for (Index t = 0; t < patch.count; ++t) {
            const FacePoint point = set.texelsOf(patch)[t].sites[0].point();
            if (isNearDoor(surfaceAt(tracer.geometry(), point).position, kDoorSlack)) own[t].penumbra = 1;
        }
    };
    workers.share(set.patches.size(), lightPatch,
                  [&](std::size_t i, Archive& archive) { archive(set.partOf(texels, i)); });
    return texels;
}

}  // namespace

int maskedSunAmong(std::span<const Light> lights) {
    constexpr float kWidestAngle = 20;  // Any wider, and it has no edge to sharpen and no one cosine.
    const auto strengthOf = [](const Light& light) {
        const bool suits =
            light.type == LightType::Directional && light.mode == LightMode::Baked && light.angle <= kWidestAngle;
        return suits ? brightness(light.color) * light.intensity : 0;
    };
    const auto brightest = std::ranges::max_element(lights, {}, strengthOf);
    return brightest != lights.end() && strengthOf(*brightest) > 0 ? static_cast<int>(brightest - lights.begin()) : -1;
}

LampLight lightDirectly(const Tracer& tracer, const TexelSet& set, std::vector<Light> lights, int samples,
                        std::uint32_t seed, Workers& workers) {
    LampLight direct;
    glm::vec3 toSun(0);
    if (const int sun = maskedSunAmong(lights); sun >= 0) {
        direct.sun = lightBySun(tracer, set, lights[sun], samples, seed, workers);
        toSun = -normalizeOr(lights[sun].direction, {0, -1, 0});
        lights.erase(lights.begin() + sun);
    }
    direct.all = lightByFixedLamps(tracer, set, lights, samples, seed, workers);
    for (std::size_t i = 0; i < direct.sun.size(); ++i) direct.all[i].add(direct.sun[i].light, toSun);
    return direct;
}

}  // namespace sconce::baking
