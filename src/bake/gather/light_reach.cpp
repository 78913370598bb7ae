#include "bake/gather/light_reach.hpp"

#include <algorithm>

#include "bake/trace/sampling.hpp"

namespace sconce::baking {
namespace {

constexpr int kReachRays = 2048;
constexpr float kReachMargin = 0.05f;  // Of a reach's diagonal, for the corners that lie between its rays.
constexpr std::size_t kKeyholeLights = 4;

// `rayOut` spreads two points of the unit square over the ways that the light leaves, and the places.
template <class RayOut>
LightReach traceReach(const Tracer& tracer, const RayOut& rayOut, const Bulb& bulb, float intensity) {
    const Geometry& geometry = tracer.geometry();
    const std::function<bool(const Face&)> stopsAll = [&](const Face& face) {
        const auto index = static_cast<Index>(&face - geometry.faces.data());
        return isOpaque(geometry.materialOf(face)) && geometry.instanceOf(face).castsShadow &&
               !std::ranges::binary_search(bulb.faces, std::min(index, face.twin));
    };
    LightReach reach{.lit = {}, .intensity = intensity};
    bool escapes = false;
    for (int i = 0; i < kReachRays; ++i) {
        const Ray ray = rayOut(latticePoint(i, kReachRays, {0.5f / kReachRays, 0}), randomPair(i));
        reach.origin.add(ray.origin);
        if (const Hit hit = tracer.findFront(ray, stopsAll)) {
            reach.lit.add(ray.at(hit.distance));
            continue;
        }
        escapes = true;
        if (const auto [entry, exit] = clip(ray, geometry.bounds); entry <= exit) reach.lit.add(ray.at(exit));
    }
    reach.lit.add(reach.origin);
    const float margin = kReachMargin * glm::length(reach.lit.size());
    reach.lit = {reach.lit.min - margin, reach.lit.max + margin};
    // Probes lie beyond the level's box too.
    for (int axis = 0; axis < 3 && escapes; ++axis) {
        if (reach.lit.min[axis] <= geometry.bounds.min[axis]) reach.lit.min[axis] = kEverywhere.min[axis];
        if (reach.lit.max[axis] >= geometry.bounds.max[axis]) reach.lit.max[axis] = kEverywhere.max[axis];
    }
    return reach;
}

}  // namespace

LightReach reachOf(const Tracer& tracer, const Lamp& lamp) {
    if (lamp.isSun()) return {};
    const auto rayOut = [&](const glm::vec2& way, const glm::vec2& place) { return lamp.rayOut(way, place); };
    return traceReach(tracer, rayOut, lamp.bulb(), lamp.intensity());
}

LightReach reachOf(const Tracer& tracer, const EmitterTree& emitters) {
    if (emitters.empty()) return {.lit = {}};
    const auto rayOut = [&](const glm::vec2& way, const glm::vec2& place) { return emitters.rayOut(way, place); };
    return traceReach(tracer, rayOut, {}, emitters.intensity());
}

LightFinder::LightFinder(const Tracer& tracer, std::span<const Lamp> lamps) : lights_(lamps.size()) {
    if (lamps.size() > kFewLights)
        parallelFor(lamps.size(), [&](std::size_t i) { lights_[i] = reachOf(tracer, lamps[i]); });
}

std::vector<Index> LightFinder::near(const Bounds& place) const {
    std::vector<Index> found;
    std::array<std::pair<float, Index>, kKeyholeLights> strongest{};  // The weakest first.
    const glm::vec3 middle = place.center();
    for (Index i = 0; i < lights_.size(); ++i) {
        const LightReach& light = lights_[i];
        if (overlap(light.lit, place)) {
            found.push_back(i);
            continue;
        }
        const glm::vec3 nearest = glm::min(glm::max(middle, light.origin.min), light.origin.max);
        const float strength = light.intensity / lengthSquared(nearest - middle);
        if (!(strength > strongest[0].first)) continue;
        strongest[0] = {strength, i};
        std::ranges::sort(strongest);
    }
    for (const auto& [strength, light] : strongest) {
        if (strength > 0) found.push_back(light);
    }
    std::ranges::sort(found);
    return found;
}

}  // namespace sconce::baking
