#include "bake/doors/layer_solver.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "bake/doors/portal_sampler.hpp"
#include "bake/doors/significance.hpp"

namespace sconce::baking {
namespace {

constexpr int kBeamSites = 3;  // Of each patch.
constexpr float kDoorRaysPerSteradian = 48;
constexpr float kFewestDoorRays = 4;
constexpr float kMostDoorRays = 48;

glm::vec3 estimateBeams(const Transport& transport, const PortalSampler& portals, const Patch& patch) {
    glm::vec3 light(0);
    if (!portals.mayHaveBeams(patch.center.position, kPatchSide * patch.texelSize)) return light;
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
DirectLight estimateSources(const Transport& transport, const Source& source, Index index) {
    const Patch& patch = transport.set.patches[index];
    const auto texels = static_cast<float>(patch.count);
    const auto rays = static_cast<int>(std::lround(1 / (transport.solver.linksOf(index).weight * texels)));
    std::array<Estimate, kPatchTexels> estimates;
    source.gatherer->gather(transport.set, patch,
                            {.samples = rays, .seed = hash(transport.settings.seed, source.light, index)}, estimates);
    DirectLight light{.patch = index, .glowVariance = estimates[0].variance * static_cast<float>(rays)};
    for (Index t = 0; t < patch.count; ++t) light.glow += estimates[t].light.color / texels;
    return light;
}

glm::vec3 gainOf(std::span<const DoorRay> rays, std::span<const glm::vec3> reflected) {
    glm::vec3 light(0);
    for (const DoorRay& ray : rays) light += ray.gain(reflected) * ray.weight;
    return light;
}

// Estimates the glow where it is bright, at a few of the other receivers, and around any of those that stands out.
// The rest take the share of the likeness that the few have. `estimate` takes a receiver's place in the list.
void estimateGlowSparsely(const Transport& transport, const Likeness& like, const LoopBody& estimate, Layer& layer) {
    constexpr std::uint32_t kOneIn = 6;
    const std::span<const Index> receivers = layer.doorway->receivers();
    const auto isSeen = [&](const glm::vec3& light, Index patch) {
        return brightness(glm::abs(light)) > leastCorrection(like.otherLight[patch], glm::vec3(0));
    };
    std::vector<bool> done(receivers.size());
    const auto estimateAll = [&](std::span<const Index> places) {
        for (const Index i : places) done[i] = true;
        parallelFor(places.size(), [&](std::size_t i) { estimate(places[i]); });
    };
    std::vector<Index> ring;
    for (Index i = 0; i < receivers.size(); ++i) {
        if (hash(receivers[i], 0) % kOneIn == 0 || isSeen(like.glow[receivers[i]], receivers[i])) ring.push_back(i);
    }
    estimateAll(ring);

    float left = 0, whole = 0;
    for (const Index i : ring) {
        const Index patch = receivers[i];
        if (isSeen(like.glow[patch], patch)) continue;
        left += brightness(layer.glow[patch] * glm::sign(like.glow[patch]));
        whole += brightness(glm::abs(like.glow[patch]));
    }
    const float share = whole > 0 ? std::clamp(left / whole, 0.0f, 1.0f) : 0;

    while (!ring.empty()) {
        std::vector<Index> next;
        for (const Index i : ring) {
            const Index patch = receivers[i];
            if (!isSeen(2.0f * (layer.glow[patch] - share * like.glow[patch]), patch)) continue;
            for (const Index other : transport.neighbors[patch]) {
                if (const Index place = placeIn(receivers, other); place != kNone && !done[place])
                    next.push_back(place);
            }
        }
        estimateAll(ring = asSet(std::move(next)));
    }
    for (std::size_t i = 0; i < receivers.size(); ++i) {
        if (!done[i]) layer.glow.edit(receivers[i]) = share * like.glow[receivers[i]];
    }
}

}  // namespace

Layer LayerSolver::unlit(Layer layer) {
    for (PatchLight* table : {&layer.beams, &layer.glow, &layer.bounced, &layer.reflected}) *table = blackTable();
    return layer;
}

std::vector<DirectLight> LayerSolver::estimateDirect(const Source& source, std::span<const Index> patches) const {
    const PortalSampler portals(transport_, {.source = &source}, transport_.tracer);
    std::vector<DirectLight> all(patches.size());
    parallelFor(patches.size(), [&](std::size_t i) {
        all[i] = source.gatherer != nullptr
                     ? estimateSources(transport_, source, patches[i])
                     : DirectLight{patches[i], estimateBeams(transport_, portals, transport_.set.patches[patches[i]])};
    });
    std::vector<DirectLight> lit;
    std::ranges::copy_if(all, std::back_inserter(lit),
                         [](const DirectLight& light) { return light.beams + light.glow != glm::vec3(0); });
    return lit;
}

Layer LayerSolver::rootLayer(const Source& source, std::span<const DirectLight> direct) {
    Layer layer = unlit({.source = &source, .glowVariance = zeroTable()});
    for (const DirectLight& light : direct) {
        layer.reach.push_back(light.patch);
        layer.beams.edit(light.patch) = light.beams;
        layer.glow.edit(light.patch) = light.glow;
        layer.glowVariance.edit(light.patch) = light.glowVariance;
    }
    extend(layer, rooms_.roomsOf(layer.reach));
    if (layer.seesSources()) layer.glow = smoothedWithin(transport_, layer.glow, layer.reach);
    return layer;
}

Layer LayerSolver::doorLayer(const Layer& parent, const Doorway& doorway, Pose pose, const Likeness* likeness) {
    Layer layer = unlit({.source = parent.source, .parent = &parent, .doorway = &doorway, .pose = pose});
    layer.reach = {doorway.receivers().begin(), doorway.receivers().end()};
    layer.doorRays.resize(layer.reach.size());
    const PortalSampler portals(transport_, layer, transport_.tracer);
    parallelFor(layer.reach.size(), [&](std::size_t i) {
        layer.beams.edit(layer.reach[i]) = estimateBeams(transport_, portals, transport_.set.patches[layer.reach[i]]);
    });
    const auto estimate = [&](std::size_t i) {
        const Index patch = layer.reach[i];
        layer.glow.edit(patch) = estimateGlow(portals, transport_.set.patches[patch].center,
                                              hash(transport_.settings.seed, doorway.door(), patch), layer.doorRays[i]);
    };
    if (likeness != nullptr) {
        estimateGlowSparsely(transport_, *likeness, estimate, layer);
    } else {
        parallelFor(layer.reach.size(), estimate);
    }
    for (const SensorLight& measured :
         measure(parent, transport_.tracer.with({doorway.door()}), doorway.leafSensors(pose)))
        layer.onLeaf.push_back(measured.all);
    return layer;
}

void LayerSolver::extend(Layer& layer, std::span<const Index> rooms) const {
    std::vector<Index> beyond;  // What a curtain or a shade passes lights the room on its other side.
    for (const Index patch : rooms_.patchesIn(rooms)) {
        const Translucence::Side* side = transport_.solver.translucence().sideOf(patch);
        if (side != nullptr && side->behind != kNone) beyond.push_back(side->behind);
    }
    const std::vector<Index> added = unionOf(rooms, rooms_.roomsOf(beyond));
    layer.rooms = unionOf(layer.rooms, added);
    layer.reach = unionOf(layer.reach, rooms_.patchesIn(added));
    if (layer.doorway == nullptr) return;
    std::erase_if(layer.reach, [&](Index patch) { return std::ranges::binary_search(layer.doorway->leaf(), patch); });
}

bool LayerSolver::spread(Layer& layer, const OtherLight& otherLight) const {
    // As shares of what is just seen, with room to spare for the bounces that are still to come.
    constexpr float kOverRoom = 0.1f;
    constexpr float kAroundPatch = 0.4f;
    std::vector<Index> outside;
    std::ranges::copy_if(layer.reach, std::back_inserter(outside),
                         [&](Index patch) { return !std::ranges::binary_search(layer.rooms, rooms_.roomOf(patch)); });
    outside = unionOf(outside, rooms_.onlookersOf(layer.rooms));
    if (outside.empty()) return false;

    const float faintest = faintestOf(layer);
    PatchLight ratios = layer.glow.blank();
    parallelFor(outside.size(), [&](std::size_t i) {
        const Index patch = outside[i];
        const float gathered = brightness(glm::abs(transport_.solver.linksOf(patch).gather(layer.reflected)));
        const float light = std::max(layer.brightnessAt(patch), gathered);
        if (light > 0) ratios.edit(patch).x = light / (kLeastShown * otherLight[patch] + faintest);
    });
    // One patch alone may only lie partly under a door, and see to both sides of it.
    const auto isSeenAround = [&](Index patch) {
        const Neighbors& around = transport_.neighbors[patch];
        return 2 * std::ranges::count_if(around, [&](Index other) { return ratios[other].x > kAroundPatch; }) >
               static_cast<std::ptrdiff_t>(around.count);
    };
    std::map<Index, float> sums;
    std::vector<Index> seen;
    for (const Index patch : outside) {
        const Texel& texel = transport_.set.texels[transport_.set.patches[patch].first];
        if (ratios[patch].x == 0 || texel.burial == Burial::Covered) continue;
        const Index room = rooms_.roomOf(patch);
        if (!seen.empty() && seen.back() == room) continue;
        if ((sums[room] += ratios[patch].x) > kOverRoom * static_cast<float>(rooms_.sizeOf(room)) ||
            isSeenAround(patch))
            seen.push_back(room);
    }
    if (seen.empty()) return false;
    extend(layer, asSet(std::move(seen)));
    return true;
}

void LayerSolver::bounce(Layer& layer, const OtherLight* otherLight) const {
    const BounceSolver& shut = transport_.solver;
    const std::size_t patchCount = transport_.set.patches.size();
    const std::vector<Index>& reach = layer.reach;
    const int most = transport_.settings.bounces.value_or(kMostBounces);
    const auto spreads = [&] { return otherLight != nullptr && spread(layer, *otherLight); };
    layer.bounced = layer.glow.blank();
    layer.reflected = layer.glow.blank();
    layer.lastBounce = {};
    spreads();
    if (most == 0) return;

    const auto reflect = [&] {
        for (std::size_t i = 0; i < layer.onLeaf.size(); ++i) {
            const glm::vec3 gathered = layer.doorway->leafSensors(layer.pose)[i].links.gather(layer.reflected);
            layer.reflected.edit(patchCount + i) =
                shut.patchAlbedo(layer.doorway->leaf()[i]) * (layer.onLeaf[i] + gathered);
        }
        const auto lightAt = [&](Index patch) { return layer.lightAt(patch); };
        for (const Index patch : reach)
            layer.reflected.edit(patch) = shut.patchAlbedo(patch) * shut.translucence().mixedAt(patch, lightAt);
    };
    const auto gatherInto = [&](PatchLight& light) {
        parallelFor(reach.size(),
                    [&](std::size_t i) { light.edit(reach[i]) = shut.linksOf(reach[i]).gather(layer.reflected); });
        parallelFor(layer.doorRays.size(), [&](std::size_t i) {
            light.edit(layer.doorway->receivers()[i]) += gainOf(layer.doorRays[i], layer.reflected);
        });
    };
    const auto bouncedLight = [&] {
        std::vector<glm::vec3> light(reach.size());
        std::ranges::transform(reach, light.begin(), [&](Index patch) { return layer.bounced[patch]; });
        return light;
    };
    Settling settling;
    // The last bounce is the final gather's.
    for (int count = 1; count < most; ++count) {
        reflect();
        if ((settling.settled() || std::has_single_bit(static_cast<unsigned>(count))) && spreads()) settling = {};
        if (settling.settled()) break;
        const std::vector<glm::vec3> before = bouncedLight();
        gatherInto(layer.bounced);
        settling.add(before, bouncedLight());
    }
    layer.bounced = smoothedWithin(transport_, layer.bounced, reach);
    reflect();
    if (settling.settled()) return;

    // With few bounces, the last one alone may reach a wall, which must then count as lit.
    spreads();
    layer.lastBounce = layer.glow.blank();
    gatherInto(layer.lastBounce);
    for (const Index patch : reach) layer.lastBounce.edit(patch) -= layer.bounced[patch];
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
