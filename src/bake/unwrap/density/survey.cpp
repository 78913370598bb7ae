#include "bake/unwrap/density/survey.hpp"

#include <algorithm>

#include "bake/gather/sun.hpp"
#include "bake/trace/distribution.hpp"
#include "bake/trace/sampling.hpp"
#include "core/color.hpp"

namespace sconce::baking {
namespace {

// In texels.
constexpr float kSampleSpacing = 7;
constexpr float kProbeStep = 2.5f;
constexpr float kNearby = 12;

constexpr int kFewestSamples = 3;
constexpr int kNearbyRays = 3;
constexpr std::size_t kMostLampsTried = 3;

// How much each cause adds to the error. Bounced light changes as the normal turns and as other surfaces come near:
// Ward et al., "A Ray Tracing Solution for Diffuse Interreflection", 1988.
constexpr float kPlainError = 0.01f;
constexpr float kErrorPerTurn = 0.11f;
constexpr float kErrorPerNearness = 0.12f;
constexpr float kErrorPerKink = 0.9f;
constexpr float kLeftByMask = 0.3f;  // Of the error at a sun's shadow.
constexpr float kHiddenShare = 0.1f;

// Near enough for finding its shadows.
Light asSpot(Light light) {
    if (light.type != LightType::Area) return light;
    light.type = LightType::Spot;
    light.intensity *= light.size.x * light.size.y;
    light.radius = std::sqrt(light.size.x * light.size.y) / 2;
    light.innerCone = 0;
    light.outerCone = 89;
    return light;
}

// How far the normal turns over one texel, in radians and up to 1.
float turnOver(const Geometry& geometry, const Face& face, float texelSize) {
    float most = 0;
    for (int k = 0; k < 3; ++k) {
        const Index a = face.vertices[k], b = face.vertices[(k + 1) % 3];
        most = std::max(most, glm::distance(geometry.vertices.normals[a], geometry.vertices.normals[b]) /
                                  glm::distance(geometry.vertices.positions[a], geometry.vertices.positions[b]));
    }
    return std::min(most * texelSize, 1.0f);
}

class Surveyor {
public:
    Surveyor(const Tracer& tracer, std::span<const std::uint8_t> seen, std::vector<Light> lights, float texelSize)
        : tracer_(tracer), geometry_(tracer.geometry()), seen_(seen), texel_(texelSize) {
        std::erase_if(lights, [](const Light& light) { return light.mode == LightMode::Dynamic || !isLamp(light); });
        std::ranges::transform(lights, lights.begin(), asSpot);
        lamps_ = lampsOf(geometry_, lights);
        sun_ = maskedSunAmong(lights);
    }

    float errorOf(const Chart& chart, bool front, bool back, float areaPerSample) const {
        Distribution areas;
        for (const Index face : chart.faces) areas.add(geometry_.area(geometry_.faces[face]));
        if (!(areas.total() > 0)) return kPlainError;
        const int count = std::max(static_cast<int>(chart.area / areaPerSample), kFewestSamples);
        float sum = 0;
        for (int i = 0; i < count; ++i) {
            const glm::vec2 u = latticePoint(i, count, {0.5f / static_cast<float>(count), 0.4f});
            const auto [item, remainder] = areas.pick(u.x);
            const Face& face = geometry_.faces[chart.faces[item]];
            SurfacePoint point = surfaceAt(geometry_, {chart.faces[item], sampleTriangle({remainder, u.y})});
            if (back && (!front || i % 2 == 1))
                point = {point.position - point.faceNormal * (2 * rayOffset(geometry_, face)), -point.normal,
                         -point.faceNormal};
            const std::optional<float> near = nearnessAt(point, i);
            if (!near) {
                sum += kHiddenShare * kPlainError;
                continue;
            }
            sum += kPlainError + kErrorPerTurn * turnOver(geometry_, face, texel_) + kErrorPerNearness * *near +
                   kErrorPerKink * kinkAt(point, i);
        }
        return sum / static_cast<float>(count);
    }

private:
    // From 0 to 1. Nothing if the point is inside or under something.
    std::optional<float> nearnessAt(const SurfacePoint& point, std::uint32_t sample) const {
        float sum = 0;
        int hidden = 0;
        for (int i = 0; i < kNearbyRays; ++i) {
            const glm::vec3 way = sampleCosine(latticePoint(i, kNearbyRays, randomPair(sample)));
            const Hit hit = tracer_.intersect({point.position, frameAround(point.faceNormal) * way});
            if (!hit) continue;
            const std::size_t side = 2 * geometry_.faces[hit.face].chart + (hit.back ? 1 : 0);
            const bool closed = hit.back && (side >= seen_.size() || seen_[side] == 0);
            hidden += closed || hit.distance * way.z < kCoverHeight * texel_ ? 1 : 0;
            sum += std::max(std::min(2 * texel_ / hit.distance, 1.0f) - 2 / kNearby, 0.0f);
        }
        return hidden == kNearbyRays ? std::nullopt : std::optional(sum / kNearbyRays);
    }

    // The second difference of the direct light along a line, as a share of the light there. Filtering follows any
    // even slope.
    float kinkAt(const SurfacePoint& point, std::uint32_t sample) const {
        std::vector<std::pair<float, std::size_t>> strongest;
        for (std::size_t i = 0; i < lamps_.size(); ++i) {
            const float cosine = glm::dot(lamps_[i].rayFrom(point.position, {0, 0}).direction, point.faceNormal);
            if (cosine > 0) strongest.emplace_back(-brightness(lamps_[i].strengthAt(point.position)) * cosine, i);
        }
        const auto tried = std::span(strongest).first(std::min(strongest.size(), kMostLampsTried));
        std::ranges::partial_sort(strongest, strongest.begin() + std::ssize(tried));
        const glm::vec3 step =
            frameAround(point.faceNormal) * glm::vec3(onCircle(unitFloat(hash(sample))) * (kProbeStep * texel_), 0);
        const glm::vec3 middle = point.position + point.faceNormal * (kCoverHeight * texel_);
        float kink = 0, most = 0;
        for (const auto& [strength, index] : tried) {
            const glm::vec3 light = lightAlong(lamps_[index], middle, step, point.faceNormal);
            kink += std::abs(light.x - 2 * light.y + light.z) * (static_cast<int>(index) == sun_ ? kLeftByMask : 1);
            most += maxComponent(light);
        }
        return most > 0 ? std::min(kink / most, 1.0f) : 0;
    }

    // At the middle and a step to each side. A shadow counts for less as its penumbra grows wider than a step.
    glm::vec3 lightAlong(const Lamp& lamp, const glm::vec3& middle, const glm::vec3& step,
                         const glm::vec3& normal) const {
        std::vector<Ray> rays;
        glm::vec3 light(0);
        for (int i = 0; i < 3; ++i) {
            const Ray& ray = rays.emplace_back(lamp.rayFrom(middle + step * static_cast<float>(i - 1), {0, 0}));
            light[i] = brightness(lamp.strengthAt(ray.origin)) * std::max(glm::dot(ray.direction, normal), 0.0f);
        }
        std::vector<glm::vec3> shares;
        tracer_.transmit(rays, shares, &lamp.bulb());
        const glm::vec3 passed(brightness(shares[0]), brightness(shares[1]), brightness(shares[2]));
        if (maxComponent(passed) == 0 || -maxComponent(-passed) > 0) return light * passed;
        // A step may have gone into a wall, where no texel shows.
        if (tracer_.occluded(segment(rays[0].origin, rays[2].origin))) return light * maxComponent(passed);
        const Hit blocker = tracer_.intersect(rays[passed.x == 0 ? 0 : passed.y == 0 ? 1 : 2]);
        const float spread = 2 * glm::distance(lamp.rayFrom(middle, {1, 0}).direction, rays[1].direction);
        const float sharpness = 1 / (1 + square(blocker.distance * spread / (kProbeStep * texel_)));
        return light * glm::mix(glm::vec3(maxComponent(passed)), passed, sharpness);
    }

    const Tracer& tracer_;
    const Geometry& geometry_;
    std::span<const std::uint8_t> seen_;
    float texel_;
    std::vector<Lamp> lamps_;
    int sun_ = -1;
};

}  // namespace

std::vector<float> surveyCharts(const Tracer& tracer, std::span<const Chart> charts, std::span<const std::uint8_t> seen,
                                std::vector<Light> lights, float texelSize) {
    const Surveyor surveyor(tracer, seen, std::move(lights), texelSize);
    constexpr float kFewestInAll = 20'000;
    float area = 0;
    for (const Chart& chart : charts) area += chart.area;
    const float areaPerSample = glm::clamp(area / kFewestInAll, square(texelSize), square(kSampleSpacing * texelSize));
    std::vector<float> errors(charts.size());
    parallelFor(seen.size() / 2, [&](std::size_t i) {
        const bool front = seen[2 * i] != 0, back = seen[2 * i + 1] != 0;
        const bool isGround = tracer.geometry().faces[charts[i].faces[0]].instance == tracer.geometry().terrain;
        if ((front || back) && !isGround) errors[i] = surveyor.errorOf(charts[i], front, back, areaPerSample);
    });
    return errors;
}

}  // namespace sconce::baking
