#include "bake/doors/layer_solver.hpp"

#include <algorithm>
#include <cassert>

#include "bake/doors/portal_sampler.hpp"

namespace sconce::baking {
namespace {

constexpr int kBeamSites = 3;  // Of each patch.
constexpr float kDoorRaysPerSteradian = 48;
constexpr float kFewestDoorRays = 4;
constexpr float kMostDoorRays = 48;

glm::vec3 estimateBeams(const Transport& transport, const PortalSampler& portals, const Patch& patch) {
    glm::vec3 light(0);
    for (int i = 0; i < kBeamSites; ++i) {
        const Texel& texel = transport.set.texels[patch.first + (2 * i + 1) * patch.count / (2 * kBeamSites)];
        light += portals.beamsAt(surfaceAt(transport.geometry(), texel.sites[0].point()), randomPair(texel.address));
    }
    return light / float{kBeamSites};
}

// Appends the rays that it cast.
glm::vec3 estimateGlow(const PortalSampler& portals, const SurfacePoint& point, std::uint32_t seed,
                       std::vector<DoorRay>& rays) {
    const auto count = static_cast<int>(
        std::clamp(portals.solidAngleFrom(point) * kDoorRaysPerSteradian, kFewestDoorRays, kMostDoorRays));
    glm::vec3 light(0);
    const auto addAimed = [&](const glm::vec3& found, const Ray& ray) {
        light += found * std::max(glm::dot(point.normal, ray.direction), 0.0f);
    };
    portals.castRays(point, count, randomPair(seed), portals.sourcesFor({&point, 1}, count, seed), addAimed, rays);
    for (const DoorRay& ray : rays) light += ray.admitted * ray.weight;
    return light;
}

// With as many rays as the patch's links have.
void estimateSources(const Transport& transport, Index index, Layer& layer) {
    const Patch& patch = transport.set.patches[index];
    const auto texels = static_cast<float>(patch.count);
    const auto rays = static_cast<int>(std::lround(1 / (transport.solver.linksOf(index).weight * texels)));
    std::array<Estimate, kPatchTexels> estimates;
    layer.source->gatherer->gather(transport.set, patch,
                                   {.samples = rays, .seed = hash(transport.settings.seed, layer.source->light, index)},
                                   estimates);
    for (Index t = 0; t < patch.count; ++t) layer.glow[index] += estimates[t].light.color / texels;
    layer.glowVariance[index] = estimates[0].variance * static_cast<float>(rays);
}

glm::vec3 gainOf(std::span<const DoorRay> rays, std::span<const glm::vec3> reflected) {
    glm::vec3 light(0);
    for (const DoorRay& ray : rays) light += ray.gain(reflected) * ray.weight;
    return light;
}

}  // namespace

void LayerSolver::estimateDirect(Layer& layer) const {
    assert(layer.source != nullptr && (layer.parent == nullptr) == (layer.doorway == nullptr));
    const std::vector<Patch>& patches = transport_.set.patches;
    const PortalSampler portals(transport_, layer, transport_.tracer);
    layer.beams = layer.glow = layer.bounced = std::vector<glm::vec3>(patches.size());
    std::vector<Index> lit;
    if (layer.doorway == nullptr) {
        layer.glowVariance.assign(patches.size(), 0);
        parallelFor(patches.size(), [&](std::size_t i) {
            if (layer.seesSources()) return estimateSources(transport_, static_cast<Index>(i), layer);
            layer.beams[i] = estimateBeams(transport_, portals, patches[i]);
        });
        for (Index patch = 0; patch < patches.size(); ++patch) {
            if (layer.lightAt(patch) != glm::vec3(0)) lit.push_back(patch);
        }
        layer.reach = rooms_.around(lit);
        if (layer.seesSources()) layer.glow = smoothed(transport_.set, transport_.neighbors, layer.glow, layer.reach);
        return;
    }

    const Doorway& doorway = *layer.doorway;
    layer.doorRays.assign(doorway.receivers().size(), {});
    parallelFor(doorway.receivers().size(), [&](std::size_t i) {
        const Index patch = doorway.receivers()[i];
        layer.beams[patch] = estimateBeams(transport_, portals, patches[patch]);
        layer.glow[patch] = estimateGlow(portals, patches[patch].center,
                                         hash(transport_.settings.seed, doorway.door(), patch), layer.doorRays[i]);
    });
    std::ranges::set_difference(rooms_.around(doorway.receivers()), doorway.leaf(), std::back_inserter(layer.reach));
    for (const SensorLight& measured :
         measure(*layer.parent, transport_.tracer.with({doorway.door()}), doorway.leafSensors(layer.pose)))
        layer.onLeaf.push_back(measured.all);
}

void LayerSolver::bounce(Layer& layer) const {
    const BounceSolver& shut = transport_.solver;
    const std::size_t patchCount = transport_.set.patches.size();
    assert(layer.beams.size() == patchCount);
    const std::vector<Index>& reach = layer.reach;
    const int most = transport_.settings.bounces.value_or(kMostBounces);
    for (const Index patch : reach) layer.bounced[patch] = glm::vec3(0);
    layer.reflected.assign(patchCount + layer.onLeaf.size(), glm::vec3(0));
    layer.lastBounce.clear();
    if (most == 0) return;

    const auto reflect = [&] {
        for (std::size_t i = 0; i < layer.onLeaf.size(); ++i) {
            const glm::vec3 gathered = layer.doorway->leafSensors(layer.pose)[i].links.gather(layer.reflected);
            layer.reflected[patchCount + i] = shut.patchAlbedo(layer.doorway->leaf()[i]) * (layer.onLeaf[i] + gathered);
        }
        for (const Index patch : reach) layer.reflected[patch] = shut.patchAlbedo(patch) * layer.lightAt(patch);
    };
    const auto gatherInto = [&](std::vector<glm::vec3>& light) {
        parallelFor(reach.size(),
                    [&](std::size_t i) { light[reach[i]] = shut.linksOf(reach[i]).gather(layer.reflected); });
        parallelFor(layer.doorRays.size(), [&](std::size_t i) {
            light[layer.doorway->receivers()[i]] += gainOf(layer.doorRays[i], layer.reflected);
        });
    };
    std::vector<glm::vec3> before(reach.size());
    std::vector<glm::vec3> after(reach.size());
    Settling settling;
    // The last bounce is the final gather's.
    for (int count = 1; count < most && !settling.settled(); ++count) {
        reflect();
        gatherInto(layer.bounced);
        std::ranges::transform(reach, after.begin(), [&](Index patch) { return layer.bounced[patch]; });
        settling.add(before, after);
        std::swap(before, after);
    }
    layer.bounced = smoothed(transport_.set, transport_.neighbors, layer.bounced, reach);
    reflect();
    if (settling.settled()) return;

    // With few bounces, the last one alone may reach a wall, which must then count as lit.
    layer.lastBounce.resize(patchCount);
    gatherInto(layer.lastBounce);
    for (const Index patch : reach) layer.lastBounce[patch] -= layer.bounced[patch];
}

std::vector<SensorLight> LayerSolver::measure(const Layer& layer, const Tracer& tracer,
                                              std::span<const Sensor> sensors) const {
    std::vector<SensorLight> light(sensors.size());
    const PortalSampler portals(transport_, layer, tracer);
    parallelFor(sensors.size(), [&](std::size_t i) {
        const Sensor& sensor = sensors[i];
        const std::uint32_t seed = hash(transport_.settings.seed, i);
        const glm::vec3 beams = portals.beamsAt(sensor.point, randomPair(~seed));
        glm::vec3 rest = sensor.links.gather(layer.reflected);
        if (layer.doorway != nullptr) {
            std::vector<DoorRay> rays;
            rest += estimateGlow(portals, sensor.point, seed, rays);
            rest += gainOf(rays, layer.reflected);
        } else if (layer.source->isFixed()) {
            rest += sensor.links.unbounced;
        } else if (const Gatherer* own = layer.source->gatherer) {
            rest += lightOfSources(own->emitters(), own->sky(), tracer, sensor.point, kSensorSourceRays, seed);
        }
        light[i] = {beams, beams + rest};
    });
    return light;
}

}  // namespace sconce::baking
