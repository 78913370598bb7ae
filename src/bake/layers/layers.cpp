// The level's light is a sum over the ways that it takes through the doors, as in the theory of multiple scattering.
// Each way is a layer, solved with its leaves gone and multiplied by a curve for each door. What the curves get wrong
// at each quarter of a door's travel, such as the edge of a beam or the leaf's own shadow, is a further layer.

#include "bake/layers/layers.hpp"

#include <algorithm>
#include <cassert>
#include <list>
#include <memory>
#include <utility>

#include "bake/doors/significance.hpp"
#include "bake/gather/final_gather.hpp"
#include "bake/layers/layer_store.hpp"
#include "bake/layers/relays.hpp"
#include "bake/layers/switch_reach.hpp"

namespace sconce::baking {
namespace {

constexpr float kFloorShare = 1e-7f;    // Of the mean brightness that a source gives the surfaces it reaches.
constexpr float kSwitchedShare = 0.1f;  // How far other switches and doors count as masking a layer: they may be off.
constexpr float kLeastLeft = 0.1f;      // Of the light before a door opened, whatever its noisy patches say.
constexpr float kAjar = 0.5f;
constexpr std::size_t kMostPosedDoors = 3;  // The doors before these act on a layer by their curves alone.

// One way through the doors.
struct Route {
    // The same with one leaf posed.
    struct Variant {
        std::size_t door;  // Index into `curves`.
        Pose pose;
        Layer layer;
    };

    Layer layer;
    std::vector<DoorCurve> curves;  // In the order that the light passes the doors.
    std::list<Variant> variants;    // Those that the curves do not predict.
    OtherLight otherLight;          // What each patch has whenever the routes after it show.
};

// The light of a route with its leaves gone, which its variants are measured against.
struct Baseline {
    PatchLight all;
    std::vector<Index> rooms;
    PatchLight refinement;  // What its texels added to the rough direct light of its patches.
    StoredLight stored;     // Empty if it shows nowhere.
    Exits exits;
    std::vector<LayerFeed> feeds;
};

void addLight(const Layer& layer, SparseTable<float>& light) {
    for (const Index patch : layer.reach) light.edit(patch) += layer.brightnessAt(patch);
}

std::size_t largestLeafOf(std::span<const Doorway> doorways) {
    std::size_t most = 0;
    for (const Doorway& doorway : doorways) most = std::max(most, doorway.leaf().size());
    return most;
}

class LayerBaker {
public:
    LayerBaker(const Transport& transport, std::span<const Incoming> base, std::span<const SeamPoint> seams,
               const ProbeBaker& probes, Workers& workers)
        : transport_(transport),
          workers_(workers),
          rooms_(transport.solver, transport.set.patches.size()),
          doorways_(findDoorways(transport, rooms_, workers)),
          solver_(transport, rooms_, largestLeafOf(doorways_)),
          store_(transport, solver_, rooms_, seams, probes, workers),
          relays_(transport, solver_, doorways_),
          alwaysLit_(transport.set.patches.size()),
          litByDoors_(solver_.zeroTable()) {
        result_.usual = result_.ajar = {base.begin(), base.end()};
        result_.variances.resize(base.size());
    }

    BakedLayers run(std::span<const Switch> switches) {
        const std::vector<Lamp> lamps = fixedLamps(transport_.geometry());
        std::list<LightFinder> finders;
        const auto finderOf = [&](std::span<const Lamp> own) { return &finders.emplace_back(transport_.tracer, own); };
        Source fixed{.lamps = lamps, .finder = finderOf(lamps), .gatherer = &transport_.gatherer};
        Layer fixedRoot = fixedLayer(fixed);
        countAsAlwaysLit(fixedRoot, 1, fixed);

        // Each is masked by all of the others, so all are solved roughly before any is kept.
        std::vector<SwitchReach> reaches = reachOfEach(transport_, switches);
        std::vector<Source> sources;
        std::vector<std::vector<DirectLight>> direct;
        for (std::size_t i = 0; i < switches.size(); ++i) {
            workers_.checkCancelled();
            Source& source = sources.emplace_back(Source{.light = switches[i].light,
                                                         .lamps = switches[i].lamps,
                                                         .finder = finderOf(switches[i].lamps),
                                                         .lit = reaches[i].lit,
                                                         .storedScale = 1 / switches[i].strength});
            const std::unique_ptr<Gatherer> gatherer = lendGatherer(source);
            direct.push_back(solver_.estimateDirect(source, std::exchange(reaches[i].patches, {})));
            Layer root = solver_.rootLayer(source, direct.back());
            solver_.bounce(root);
            countAsAlwaysLit(root, kSwitchedShare, source);
        }

        if (fixed.floor > 0) addRoot(std::move(fixedRoot));
        for (std::size_t i = 0; i < sources.size(); ++i) {
            const std::unique_ptr<Gatherer> gatherer = lendGatherer(sources[i]);
            if (sources[i].floor > 0) addRoot(solver_.rootLayer(sources[i], std::exchange(direct[i], {})));
        }
        while (const std::optional<std::pair<int, float>> next = relays_.takeNext())
            addRelay(next->first, next->second);
        std::erase_if(result_.layers, [](const LightLayer& layer) {
            return !layer.doors.empty() && layer.tiles.empty() && layer.probes.empty() && layer.feeds.empty();
        });
        renumberRelays(result_.layers);
        return std::move(result_);
    }

private:
    // That of a switched sky or emission is as large as the level, so a source has one only while it is worked on.
    std::unique_ptr<Gatherer> lendGatherer(Source& source) const {
        if (!source.lamps.empty()) return nullptr;
        const Geometry& geometry = transport_.geometry();
        auto gatherer = std::make_unique<Gatherer>(transport_.tracer, geometry, transport_.atlas,
                                                   skySwitchedBy(source.light, *geometry.scene), source.light);
        source.gatherer = gatherer.get();
        return gatherer;
    }

    Layer fixedLayer(const Source& source) {
        Layer layer = solver_.unlit({.source = &source});
        for (Index patch = 0; patch < transport_.set.patches.size(); ++patch) {
            layer.reach.push_back(patch);
            layer.reflected.edit(patch) = transport_.solver.reflected()[patch];
            const auto texels = transport_.set.partOf(result_.usual, patch);
            for (const Incoming& texel : texels)
                layer.glow.edit(patch) += texel.color / static_cast<float>(texels.size());
        }
        return layer;
    }

    // It also sets the source's floor.
    void countAsAlwaysLit(const Layer& root, float share, Source& source) {
        const float mean = meanOfLit(root);
        source.floor = kFloorShare * (mean > 0 ? mean : relays_.brightestSide(root));
        if (source.floor > 0) leastFloor_ = std::min(leastFloor_, source.floor);
        for (const Index patch : root.reach) alwaysLit_[patch] += share * root.brightnessAt(patch);
    }

    void addRoot(Layer layer) {
        Route root{.layer = std::move(layer), .otherLight = {alwaysLit_, solver_.zeroTable()}};
        const Source& source = *root.layer.source;
        if (!source.isFixed()) {
            solver_.bounce(root.layer, &root.otherLight);
            if (const std::vector<float> fade = fadeOf(transport_, root.layer, root.otherLight); !fade.empty())
                keep(root.layer, fade, root.otherLight, {});
            addLight(root.layer, root.otherLight.own);
        }
        for (const Doorway* doorway : relays_.claimExits(root.layer, root.otherLight).doorways) {
            // Only the lamps that shine on the first door can shine through the rest.
            std::vector<Lamp> lamps;
            source.forEachLampNear(doorway->sweep(), [&](const Lamp& lamp) { lamps.push_back(lamp); });
            Source narrowed = source;
            narrowed.lamps = lamps;
            narrowed.finder = nullptr;
            root.layer.source = &narrowed;
            addDoor(root, *doorway);
        }
    }

    void addRelay(int relay, float brightness) {
        std::exchange(litByDoors_, solver_.zeroTable()).forEach([&](std::size_t patch, float light) {
            alwaysLit_[patch] += kSwitchedShare * light;
        });
        const Source source{.relay = relay, .storedScale = 1 / brightness, .floor = leastFloor_};
        addDoor({.layer = {.source = &source, .reflected = relays_.glowOf(relay)},
                 .otherLight = {alwaysLit_, solver_.zeroTable()}},
                doorways_[relay / 2]);
    }

    void addDoor(const Route& parent, const Doorway& doorway) {
        Route route{.layer = directLayer(parent.layer, doorway, kLeafGone),
                    .curves = parent.curves,
                    .otherLight = parent.otherLight.copy()};
        route.curves.push_back({doorway.door()});
        const Exits exits = keepRoute(parent, route);
        for (const Doorway* next : exits.doorways) addDoor(route, *next);
    }

    Exits keepRoute(const Route& parent, Route& route) {
        const Doorway& doorway = *route.layer.doorway;
        const std::size_t first = result_.layers.size();
        // A source's first door is what a player watches, so no pose of it is guessed at.
        const PatchLight roughGlow = route.layer.glow.copy();
        const Likeness likeness{roughGlow, parent.otherLight};
        const Likeness* like = parent.curves.empty() && route.layer.source->relay < 0 ? nullptr : &likeness;
        const Baseline baseline = keepBaseline(route, parent.otherLight);
        for (const Route::Variant& variant : parent.variants) {
            if (baseline.stored.texels.empty() || variant.door + kMostPosedDoors < route.curves.size()) continue;
            addVariant({variant.door, variant.pose, directLayer(variant.layer, doorway, kLeafGone, like)}, baseline,
                       parent.otherLight, route);
        }
        for (Pose pose = 0; pose < kLeafGone; ++pose)
            addVariant({parent.curves.size(), pose, directLayer(parent.layer, doorway, pose, like)}, baseline,
                       parent.otherLight, route);
        setCurves(route, std::span(result_.layers).subspan(first));
        route.layer.keepOnlyReflected();
        return baseline.exits;
    }

    Baseline keepBaseline(Route& route, const OtherLight& otherLight) {
        Layer& layer = route.layer;
        solver_.bounce(layer, &otherLight);
        Baseline baseline{.all = smoothedLight(transport_, layer), .rooms = layer.rooms};
        const std::vector<float> fade = fadeOf(transport_, layer, otherLight);
        if (fade.empty()) return baseline;
        baseline.refinement = layer.glow.copy();
        for (const Index patch : layer.reach) baseline.refinement.edit(patch) += layer.beams[patch];
        baseline.stored = keep(layer, fade, otherLight, {});
        for (const Index patch : layer.reach)
            baseline.refinement.edit(patch) = layer.beams[patch] + layer.glow[patch] - baseline.refinement[patch];
        for (const Index patch : layer.reach) {
            // A door may take most of a room's light away, if a beam fell on its leaf.
            const float mostTaken = (1 - kLeastLeft) * route.otherLight[patch];
            route.otherLight.own.edit(patch) += std::max(brightness(baseline.all[patch]), -mostTaken);
        }
        addLight(layer, litByDoors_);
        baseline.exits = relays_.claimExits(layer, route.otherLight);
        baseline.feeds = result_.layers.back().feeds = relays_.feedsOf(layer, baseline.exits);
        return baseline;
    }

    void addVariant(Route::Variant variant, const Baseline& baseline, const OtherLight& otherLight, Route& route) {
        Layer& layer = variant.layer;
        solver_.extend(layer, baseline.rooms);
        solver_.bounce(layer, &otherLight);
        const PatchLight light = smoothedLight(transport_, layer);
        float& share = route.curves[variant.door].weights[variant.pose];
        share = shareLeft(layer, share, light, baseline.all, otherLight);
        const std::vector<float> fade = fadeOfCorrection(transport_, layer, light, baseline.all, share, otherLight);
        if (fade.empty()) return;

        // Where it gets no texels it must agree with the route's, or the doors after it would inherit their noise.
        for (std::size_t i = 0; i < layer.reach.size() && !baseline.refinement.empty(); ++i)
            layer.glow.edit(layer.reach[i]) += share * baseline.refinement[layer.reach[i]];
        keep(layer, fade, otherLight, {&baseline.stored, share});
        std::vector<LayerFeed>& feeds = result_.layers.back().feeds = relays_.feedsOf(layer, baseline.exits);
        for (std::size_t i = 0; i < feeds.size(); ++i) feeds[i].light -= share * baseline.feeds[i].light;
        layer.keepOnlyReflected();
        route.variants.push_back(std::move(variant));
    }

    // The layers that a route kept are its own, if it shows, and then one for each variant.
    static void setCurves(const Route& route, std::span<LightLayer> kept) {
        for (LightLayer& layer : kept) layer.doors = route.curves;
        auto layer = kept.end() - std::ssize(route.variants);
        for (const Route::Variant& variant : route.variants) {
            DoorCurve& curve = layer++->doors[variant.door];
            curve.weights = {};
            curve.weights[variant.pose] = 1;
        }
    }

    Layer directLayer(const Layer& parent, const Doorway& doorway, Pose pose, const Likeness* likeness = nullptr) {
        workers_.checkCancelled();
        return solver_.doorLayer(parent, doorway, pose, likeness);
    }

    StoredLight keep(Layer& layer, std::span<const float> fade, const OtherLight& otherLight,
                     const Prediction& prediction) {
        LightLayer& kept =
            result_.layers.emplace_back(LightLayer{.light = layer.source->light, .relay = layer.source->relay});
        StoredLight light = store_.store(layer, fade, otherLight, faintestOf(layer), prediction, kept);
        if (prediction.baseline == nullptr) addToTotals(layer, light);
        return light;
    }

    void addToTotals(const Layer& layer, const StoredLight& light) {
        glm::vec3 tint(1);
        if (layer.source->light >= 0) {
            const Light& lamp = transport_.geometry().scene->lights[layer.source->light];
            tint = lamp.color * (lamp.intensity * layer.source->storedScale);
        }
        for (std::size_t i = 0; i < light.region.patches.size(); ++i) {
            Index texel = transport_.set.patches[light.region.patches[i]].first;
            for (const Incoming& own : light.region.set.partOf(light.texels, i)) {
                const Incoming tinted{own.color * tint, own.flow * brightness(tint)};
                if (layer.doorway == nullptr) result_.usual[texel] += tinted;
                if (brightness(tinted.color) > 0)
                    result_.ajar[texel] += tinted * (layer.doorway == nullptr ? 1 : kAjar);
                ++texel;
            }
            if (layer.doorway != nullptr) continue;
            const std::span<float> totals = transport_.set.partOf(result_.variances, light.region.patches[i]);
            const std::span<const float> own = light.region.set.partOf(light.variances, i);
            for (std::size_t t = 0; t < own.size(); ++t) totals[t] += own[t] * square(brightness(tint));
        }
    }

    const Transport& transport_;
    Workers& workers_;
    PatchRooms rooms_;
    std::vector<Doorway> doorways_;
    LayerSolver solver_;
    LayerStore store_;
    Relays relays_;
    std::vector<float> alwaysLit_;
    SparseTable<float> litByDoors_;  // It masks only the relays, so it joins `alwaysLit_` before each of them.
    float leastFloor_ = std::numeric_limits<float>::max();
    BakedLayers result_;
};

}  // namespace

bool hasLayers(const Scene& scene) {
    return std::ranges::any_of(scene.actors, [](const Actor& actor) { return actor.door.has_value(); }) ||
           std::ranges::count(scene.lights, LightMode::Switchable, &Light::mode) > 0;
}

BakedLayers bakeLayers(const Transport& transport, std::span<const Incoming> base, std::span<const SeamPoint> seams,
                       const ProbeBaker& probes, Workers& workers) {
    assert(base.size() == transport.set.texels.size());
    const std::vector<Switch> switches = findSwitches(transport.geometry());
    const auto isDoor = [](const Actor& actor) { return actor.door.has_value(); };
    if (switches.empty() && std::ranges::none_of(transport.geometry().scene->actors, isDoor)) return {};
    return LayerBaker(transport, base, seams, probes, workers).run(switches);
}

// The base's variances are gone by now, so each of its texels is taken to be as noisy as any other.
float noiseWithSwitchesOn(const BakedLayers& layers, std::span<const Incoming> base, float baseNoise) {
    if (layers.usual.empty()) return baseNoise;
    double mean = 0;
    for (const Incoming& texel : base) mean += brightness(texel.color) / static_cast<double>(base.size());
    std::vector<Estimate> errors(base.size());
    for (std::size_t i = 0; i < base.size(); ++i) {
        const float error = baseNoise * (brightness(base[i].color) + static_cast<float>(mean) / 10);
        errors[i].variance = square(error) + layers.variances[i];
    }
    return relativeNoise(layers.usual, errors);
}

}  // namespace sconce::baking
