// The level's light is a sum over the ways that it takes through the doors, as in the theory of multiple scattering.
// Each way is a layer, solved with its leaves gone and multiplied by a curve for each door. What the curves get wrong
// at each quarter of a door's travel, such as the edge of a beam or the leaf's own shadow, is a further layer.

#include "bake/layers/layers.hpp"

#include <algorithm>
#include <cassert>
#include <list>
#include <memory>

#include "bake/gather/final_gather.hpp"
#include "bake/layers/layer_store.hpp"
#include "bake/layers/relays.hpp"
#include "bake/layers/significance.hpp"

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
    std::vector<float> otherLight;  // What each patch has whenever the routes after it show.
};

// The light of a route with its leaves gone, which its variants are measured against.
struct Baseline {
    std::vector<glm::vec3> all;
    std::vector<glm::vec3> refinement;  // What its texels added to the rough direct light of its patches.
    StoredLight stored;                 // Empty if it shows nowhere.
    Exits exits;
    std::vector<LayerFeed> feeds;
};

void addLight(const Layer& layer, float share, std::vector<float>& light) {
    for (const Index patch : layer.reach) light[patch] += share * layer.brightnessAt(patch);
}

class LayerBaker {
public:
    LayerBaker(const Transport& transport, std::span<const Incoming> base, std::span<const SeamPoint> seams,
               const ProbeBaker& probes, Workers& workers)
        : transport_(transport),
          workers_(workers),
          rooms_(transport.solver, transport.set.patches.size()),
          doorways_(findDoorways(transport, rooms_, workers)),
          solver_(transport, rooms_),
          store_(transport, solver_, seams, probes, workers),
          relays_(transport, solver_, doorways_),
          alwaysLit_(transport.set.patches.size()),
          litByDoors_(alwaysLit_) {
        result_.usual = result_.ajar = {base.begin(), base.end()};
        result_.variances.resize(base.size());
    }

    BakedLayers run(std::span<const Switch> switches) {
        const std::vector<Lamp> lamps = fixedLamps(transport_.geometry());
        std::vector<Source> sources{{.lamps = lamps, .gatherer = &transport_.gatherer}};
        for (const Switch& each : switches)
            sources.push_back({.light = each.light, .lamps = each.lamps, .storedScale = 1 / each.strength});
        std::vector<Route> roots(sources.size());
        for (std::size_t i = 0; i < roots.size(); ++i) {
            workers_.checkCancelled();
            const std::unique_ptr<Gatherer> gatherer = lendGatherer(sources[i]);
            roots[i].layer = i == 0 ? fixedLayer(sources[i]) : switchedLayer(sources[i]);
            const float mean = meanOfLit(roots[i].layer);
            sources[i].floor = kFloorShare * (mean > 0 ? mean : relays_.brightestSide(roots[i].layer));
            addLight(roots[i].layer, i == 0 ? 1 : kSwitchedShare, alwaysLit_);
        }
        for (std::size_t i = 0; i < roots.size(); ++i) {
            const std::unique_ptr<Gatherer> gatherer = lendGatherer(sources[i]);
            if (sources[i].floor > 0) addRoot(std::move(roots[i]));
        }
        while (const std::optional<std::pair<int, float>> next = relays_.takeNext())
            addRelay(next->first, next->second, sources);
        std::erase_if(result_.layers, [](const LightLayer& layer) {
            return !layer.doors.empty() && layer.tiles.empty() && layer.probes.empty() && layer.feeds.empty();
        });
        renumberRelays(result_.layers);
        return std::move(result_);
    }

private:
    // That of a switched sky or emission is as large as the level, so a source has one only while it is worked on.
    std::unique_ptr<Gatherer> lendGatherer(Source& source) const {
        if (source.isFixed() || !source.lamps.empty()) return nullptr;
        const Geometry& geometry = transport_.geometry();
        auto gatherer = std::make_unique<Gatherer>(transport_.tracer, geometry, transport_.atlas,
                                                   skySwitchedBy(source.light, *geometry.scene), source.light);
        source.gatherer = gatherer.get();
        return gatherer;
    }

    Layer fixedLayer(const Source& source) const {
        const std::vector<glm::vec3> black(transport_.set.patches.size());
        Layer layer{.source = &source,
                    .beams = black,
                    .glow = black,
                    .bounced = black,
                    .reflected = transport_.solver.reflected()};
        for (Index patch = 0; patch < black.size(); ++patch) {
            layer.reach.push_back(patch);
            const auto texels = transport_.set.partOf(result_.usual, patch);
            for (const Incoming& texel : texels) layer.glow[patch] += texel.color / static_cast<float>(texels.size());
        }
        return layer;
    }

    Layer switchedLayer(const Source& source) const {
        Layer layer{.source = &source};
        solver_.estimateDirect(layer);
        solver_.bounce(layer);
        return layer;
    }

    void addRoot(Route root) {
        root.otherLight = alwaysLit_;
        if (root.layer.source->light >= 0) {
            if (const std::vector<float> fade = fadeOf(transport_, root.layer, alwaysLit_); !fade.empty())
                keep(root.layer, fade, alwaysLit_, {});
            addLight(root.layer, 1, root.otherLight);
        }
        for (const Doorway* doorway : relays_.claimExits(root.layer, root.otherLight).doorways) addDoor(root, *doorway);
    }

    void addRelay(int relay, float brightness, std::span<const Source> sources) {
        Source source{.relay = relay, .storedScale = 1 / brightness, .floor = std::numeric_limits<float>::max()};
        for (const Source& other : sources)
            source.floor = other.floor > 0 ? std::min(source.floor, other.floor) : source.floor;
        const Doorway& doorway = doorways_[relay / 2];
        Route root{.layer = {.source = &source, .reflected = relays_.glowOf(relay)}, .otherLight = alwaysLit_};
        for (Index patch = 0; patch < alwaysLit_.size(); ++patch)
            root.otherLight[patch] += kSwitchedShare * litByDoors_[patch];
        addDoor(root, doorway);
    }

    void addDoor(const Route& parent, const Doorway& doorway) {
        Route route{.layer = directLayer(parent.layer, doorway, kLeafGone),
                    .curves = parent.curves,
                    .otherLight = parent.otherLight};
        route.curves.push_back({doorway.door()});
        const Exits exits = keepRoute(parent, route);
        for (const Doorway* next : exits.doorways) addDoor(route, *next);
    }

    Exits keepRoute(const Route& parent, Route& route) {
        const Doorway& doorway = *route.layer.doorway;
        const std::size_t first = result_.layers.size();
        const Baseline baseline = keepBaseline(route, parent.otherLight);
        for (const Route::Variant& variant : parent.variants) {
            if (baseline.stored.texels.empty() || variant.door + kMostPosedDoors < route.curves.size()) continue;
            addVariant({variant.door, variant.pose, directLayer(variant.layer, doorway, kLeafGone)}, baseline,
                       parent.otherLight, route);
        }
        for (Pose pose = 0; pose < kLeafGone; ++pose)
            addVariant({parent.curves.size(), pose, directLayer(parent.layer, doorway, pose)}, baseline,
                       parent.otherLight, route);
        setCurves(route, std::span(result_.layers).subspan(first));
        route.layer.keepOnlyReflected();
        return baseline.exits;
    }

    Baseline keepBaseline(Route& route, std::span<const float> otherLight) {
        Layer& layer = route.layer;
        solver_.bounce(layer);
        Baseline baseline{.all = smoothedLight(transport_, layer)};
        const std::vector<float> fade = fadeOf(transport_, layer, otherLight);
        if (fade.empty()) return baseline;
        baseline.refinement = layer.glow;
        for (const Index patch : layer.reach) baseline.refinement[patch] += layer.beams[patch];
        baseline.stored = keep(layer, fade, otherLight, {});
        for (const Index patch : layer.reach)
            baseline.refinement[patch] = layer.beams[patch] + layer.glow[patch] - baseline.refinement[patch];
        for (const Index patch : layer.reach) {
            // A door may take most of a room's light away, if a beam fell on its leaf.
            float& light = route.otherLight[patch];
            light = std::max(light + brightness(baseline.all[patch]), kLeastLeft * light);
        }
        addLight(layer, 1, litByDoors_);
        baseline.exits = relays_.claimExits(layer, route.otherLight);
        baseline.feeds = result_.layers.back().feeds = relays_.feedsOf(layer, baseline.exits);
        return baseline;
    }

    void addVariant(Route::Variant variant, const Baseline& baseline, std::span<const float> otherLight, Route& route) {
        Layer& layer = variant.layer;
        solver_.bounce(layer);
        const std::vector<glm::vec3> light = smoothedLight(transport_, layer);
        float& share = route.curves[variant.door].weights[variant.pose];
        share = shareLeft(layer, share, light, baseline.all, otherLight);
        const std::vector<float> fade = fadeOfCorrection(transport_, layer, light, baseline.all, share, otherLight);
        if (fade.empty()) return;

        // Where it gets no texels it must agree with the route's, or the doors after it would inherit their noise.
        for (std::size_t patch = 0; patch < baseline.refinement.size(); ++patch)
            layer.glow[patch] += share * baseline.refinement[patch];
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

    Layer directLayer(const Layer& parent, const Doorway& doorway, Pose pose) const {
        workers_.checkCancelled();
        Layer layer{.source = parent.source, .parent = &parent, .doorway = &doorway, .pose = pose};
        solver_.estimateDirect(layer);
        return layer;
    }

    StoredLight keep(Layer& layer, std::span<const float> fade, std::span<const float> otherLight,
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
    std::vector<float> litByDoors_;
    BakedLayers result_;
};

}  // namespace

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
