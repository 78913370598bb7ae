#include "bake/layers/layer_solver.hpp"

#include "scene/weld.hpp"

namespace sconce::baking {

LayerSolver::LayerSolver(const Transport& transport) : transport_(transport), rooms_(transport.set.patches.size()) {
    IndexSets sets(rooms_.size());
    for (Index patch = 0; patch < rooms_.size(); ++patch) {
        for (const Index seen : transport.solver->patchesSeenBy(patch)) sets.join(patch, seen);
    }
    for (Index patch = 0; patch < rooms_.size(); ++patch) rooms_[patch] = sets.find(patch);
}

glm::vec3 LayerSolver::estimateLamps(const Layer& layer, const Tracer& shadows, const Patch& patch) const {
    constexpr int kRays = 3;
    glm::vec3 light(0);
    for (const Lamp& lamp : layer.lamps) {
        if (!layer.mayPass(lamp.rayFrom(patch.center.position, {0, 0}), kPatchSide * patch.texelSize)) continue;
        for (int i = 0; i < kRays; ++i) {
            const Texel& texel = transport_.set.texels[patch.first + (2 * i + 1) * patch.count / (2 * kRays)];
            const SurfacePoint site = surfaceAt(transport_.geometry(), texel.sites[0].point());
            const Ray ray = lamp.rayFrom(site.position, DiscPoint(randomPair(texel.address)).position());
            const glm::vec3 unshadowed = lamp.strengthAt(site.position) * glm::dot(site.normal, ray.direction);
            if (maxComponent(unshadowed) > 0 && !shadows.occluded(ray)) light += unshadowed / float{kRays};
        }
    }
    return light;
}

void LayerSolver::estimateDirect(Layer& layer) const {
    const std::vector<Patch>& patches = transport_.set.patches;
    const Tracer shadows = transport_.tracer.through(layer.doors());
    layer.direct.assign(patches.size(), glm::vec3(0));
    if (layer.doorway == nullptr) {
        parallelFor(patches.size(),
                    [&](std::size_t i) { layer.direct[i] = estimateLamps(layer, shadows, patches[i]); });
        return;
    }
    const std::span<const Index> viewers = layer.doorway->viewers();
    parallelFor(viewers.size(), [&](std::size_t i) {
        glm::vec3& light = layer.direct[viewers[i]];
        light = estimateLamps(layer, shadows, patches[viewers[i]]);
        for (const Glimpse& glimpse : layer.doorway->glimpsesOf(viewers[i]))
            light += layer.admitted(glimpse) * glimpse.weight;
    });
}

std::vector<Index> LayerSolver::patchesReachedBy(const Layer& layer) const {
    std::vector<bool> lit(rooms_.size());
    for (Index patch = 0; patch < rooms_.size(); ++patch) {
        const bool seesDoor = layer.doorway != nullptr && !layer.doorway->glimpsesOf(patch).empty();
        if (seesDoor || layer.direct[patch] != glm::vec3(0)) lit[rooms_[patch]] = true;
    }
    std::vector<Index> patches;
    for (Index patch = 0; patch < rooms_.size(); ++patch) {
        if (lit[rooms_[patch]]) patches.push_back(patch);
    }
    return patches;
}

void LayerSolver::bounce(Layer& layer) const {
    const BounceSolver& links = *transport_.solver;
    const std::vector<Index> patches = patchesReachedBy(layer);
    const int most = transport_.options.bounces.value_or(kMostBounces);
    layer.bounced.assign(rooms_.size(), glm::vec3(0));
    layer.reflected.assign(rooms_.size(), glm::vec3(0));
    layer.lastBounce.clear();
    if (most == 0) return;

    const auto reflect = [&] {
        for (const Index patch : patches)
            layer.reflected[patch] = links.patchAlbedo(patch) * (layer.direct[patch] + layer.bounced[patch]);
    };
    const auto gatherAt = [&](Index patch) {
        glm::vec3 light = links.gatherAt(patch, layer.reflected);
        if (layer.doorway == nullptr) return light;
        for (const Glimpse& glimpse : layer.doorway->glimpsesOf(patch))
            light += glimpse.gain(layer.reflected) * glimpse.weight;
        return light;
    };
    std::vector<glm::vec3> before(patches.size());
    std::vector<glm::vec3> after(patches.size());
    Settling settling;
    // The last bounce is the final gather's.
    for (int count = 1; count < most && !settling.settled(); ++count) {
        reflect();
        parallelFor(patches.size(),
                    [&](std::size_t i) { layer.bounced[patches[i]] = after[i] = gatherAt(patches[i]); });
        settling.add(before, after);
        std::swap(before, after);
    }
    layer.bounced = smoothed(transport_.set, transport_.neighbors, layer.bounced);
    reflect();
    if (settling.settled()) return;

    // With few bounces, the last one alone may reach a wall, which must then count as lit.
    layer.lastBounce.resize(rooms_.size());
    parallelFor(patches.size(), [&](std::size_t i) {
        layer.lastBounce[patches[i]] = gatherAt(patches[i]) - layer.bounced[patches[i]];
    });
}

}  // namespace sconce::baking
