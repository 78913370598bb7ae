#include "bake/layers/switch_reach.hpp"

#include "bake/gather/light_reach.hpp"

namespace sconce::baking {

std::vector<SwitchReach> reachOfEach(const Transport& transport, std::span<const Switch> switches) {
    struct Part {
        std::size_t owner;
        const Lamp* lamp;  // Null for the sky or an emission.
    };
    std::vector<Part> parts;
    for (std::size_t i = 0; i < switches.size(); ++i) {
        if (switches[i].lamps.empty()) parts.push_back({i, nullptr});
        for (const Lamp& lamp : switches[i].lamps) parts.push_back({i, &lamp});
    }
    const Geometry& geometry = transport.geometry();
    std::vector<LightReach> lights(parts.size());
    parallelFor(parts.size() > kFewLights ? parts.size() : 0, [&](std::size_t i) {
        const int light = switches[parts[i].owner].light;
        if (parts[i].lamp != nullptr) lights[i] = reachOf(transport.tracer, *parts[i].lamp);
        if (geometry.scene->lights[light].type == LightType::Emission)
            lights[i] = reachOf(transport.tracer, EmitterTree(geometry, light));
    });

    std::vector<SwitchReach> all(switches.size());
    for (std::size_t i = 0; i < parts.size(); ++i) all[parts[i].owner].lit.add(lights[i].lit);
    const LightFinder finder(std::move(lights));
    const std::vector<Patch>& patches = transport.set.patches;
    std::vector<std::vector<Index>> near(patches.size());
    parallelFor(patches.size(), [&](std::size_t i) { near[i] = finder.near(boxAround(patches[i])); });
    for (Index patch = 0; patch < patches.size(); ++patch) {
        for (const Index part : near[patch]) {
            std::vector<Index>& own = all[parts[part].owner].patches;
            if (own.empty() || own.back() != patch) own.push_back(patch);
        }
    }
    return all;
}

}  // namespace sconce::baking
