// The stages that find the light, in order: once for a whole level, and once for the part that an edit has changed.

#include "bake/light_stages.hpp"

#include <algorithm>

#include "bake/findings/findings.hpp"
#include "bake/gather/final_gather.hpp"
#include "bake/layers/layers.hpp"
#include "bake/reflections/reflections.hpp"
#include "bake/relight/packed_canvas.hpp"
#include "bake/relight/touch_up.hpp"
#include "bake/report.hpp"
#include "bake/trace/sampling.hpp"

namespace sconce::baking {

// What a bake leaves for the next to touch up.
struct LastLight {
    std::vector<ObjectPrint> objects;
    SketchedLight sketch;
    PackedCanvas canvas;
    LightFigures figures;
};
SCONCE_FIELDS(LastLight, objects, sketch, canvas, figures);

// What lies outside a part of a level. It is empty for a whole one.
struct Outside {
    std::vector<glm::vec3> radiance;
    std::vector<std::vector<Glimpse>> glimpses;
};
SCONCE_FIELDS(Outside, radiance, glimpses);

namespace {

// These two are stored as one, since the noisy light is as large as the clean.
GatheredLight gatherAndDenoise(const Geometry& geometry, const Atlas& atlas, const TexelSet& set,
                               const std::vector<Neighbors>& neighbors, const Gatherer& gatherer,
                               const BounceSolver& bounces, const LampLight& direct, const Outside& outside,
                               int samples, std::uint32_t seed, Denoiser denoiser, const OidnLibrary& oidn,
                               Runner& run) {
    run.progress.begin("gather");
    const bool denoised = denoiser != Denoiser::Off;
    std::vector<glm::vec3> reflected = bounces.reflectedByAddress();
    for (std::size_t i = 0; i < outside.radiance.size(); ++i) reflected[i] += outside.radiance[i];
    std::vector<Estimate> estimates =
        gatherAll(gatherer, set, neighbors,
                  {.samples = samples,
                   .seed = hash(seed, kGatherStream),
                   .spreadsSpikes = denoised,
                   .reflected = reflected,
                   .forecasts = bounces.forecast(),
                   .glimpses = outside.glimpses.empty() ? bounces.glimpses(gatherer.sky()) : outside.glimpses},
                  run.workers);
    const float noise = relativeNoise(direct.all, estimates);

    if (denoised) run.progress.begin("denoise");
    // Many guided rays say well how noisy they are, so more of what stands out can be kept as detail.
    const float leniency = glm::mix(1.3f, 0.8f, glm::smoothstep(4.0f, 28.0f, static_cast<float>(samples)));
    if (denoiser == Denoiser::Builtin) denoise(geometry, set, neighbors, samples, estimates, run.workers, leniency);
    if (denoiser == Denoiser::Oidn) denoiseWithOidn(oidn, atlas, set, neighbors, estimates, run.workers);
    GatheredLight light{withDirectLight(estimates, direct.all), noise};
    bounces.translucence().mixTexels(light.texels);
    return light;
}

class LightStages {
public:
    LightStages(const KeyedLevel& level, const LightSettings& settings, Tracer::Use use, Runner& run)
        : level_(level),
          settings_(settings),
          run_(run),
          tracer_(run.cache.make<Tracer>(level.shape, use, run.rays)),
          gatherer_(run.cache.make<Gatherer>(tracer_, level.colors, level.atlas, skySwitchedBy(-1, level.scene.value))),
          lights_(fixedLights(level.scene)) {}

    // The better tree takes longer to build than it saves a draft, or a touch-up.
    static AllLight lightAfresh(const KeyedLevel& level, const LightSettings& settings, Runner& run, Canvas& canvas) {
        const Tracer::Use use = settings.quality == Quality::Draft ? Tracer::Use::FewRays : Tracer::Use::ManyRays;
        return LightStages(level, settings, use, run).lightAll(canvas);
    }

    AllLight lightAll(Canvas& canvas) {
        const auto& [scene, shape, colors, atlas] = level_;
        const auto& [quality, samples, seed, mostBounces, denoiser, oidn, directional] = settings_;
        auto& [rays, progress, workers, cache, warn, onPreview] = run_;

        const Keyed set = cache.call<placeTexels>(tracer_, atlas, workers);
        const Keyed neighbors = cache.call<findNeighbors>(tracer_, atlas, set);
        const Keyed seams = cache.call<findSeams>(tracer_, atlas);

        progress.begin("lamps");
        Keyed direct = cache.call<lightDirectly>(tracer_, set, lights_, samples, seed, workers);

        progress.begin("bounces");
        const Outside none;
        Keyed links = cache.call<findLinks>(gatherer_, atlas, set, samples, seed, none.radiance, workers);
        const Keyed<const std::vector<Incoming>&> lampLight{direct.key, direct->all};
        const Keyed bounces =
            cache.make<BounceSolver>(colors, atlas, set, neighbors, lampLight, std::move(links), mostBounces, warn);
        if (onPreview) onPreview(previewOf(shape, atlas, set, bounces->roughLight()));

        Keyed light = cache.call<gatherAndDenoise>(shape, atlas, set, neighbors, gatherer_, bounces, direct, none,
                                                   samples, seed, denoiser, oidn, run_);
        const Transport::Settings sampling{samples, seed, mostBounces, denoiser != Denoiser::Off};
        const Transport transport{tracer_, atlas, set, neighbors, gatherer_, bounces, sampling};

        progress.begin("probes");
        const ProbeBaker probes(transport, quality, workers);

        progress.begin("layers");
        BakedLayers layers = bakeLayers(transport, light->texels, seams.value, probes, workers);

        progress.begin("stitch");
        canvas = paint(set, light->texels, direct->sun, layers.ajar.empty() ? light->texels : layers.ajar);
        const LightFigures figures{set->texels.size(), countBuriedTexels(shape, set), probes.fixedLight().size(),
                                   bounces->count(), noiseWithSwitchesOn(layers, light->texels, light->noise)};
        PageImages usual;
        if (!layers.usual.empty()) usual = stitchedImages(atlas, set, seams.value, layers.usual);
        direct.value = {};  // The pages need their room, and nothing reads these again.
        light.value = {};
        return finish(transport, canvas, seams.value, std::move(usual), probes, std::move(layers.layers), figures);
    }

    AllLight lightWhatChanged() {
        constexpr float kMostRelit = 0.5f;  // Beyond this share, starting again is as quick.
        const Atlas& atlas = level_.atlas;
        Cache& cache = run_.cache;
        std::vector<int> sides(atlas.pages.size());
        std::ranges::transform(atlas.pages, sides.begin(), &Page::side);
        const Key context = cache.key(lights_, level_.scene->sky, settings_, sides, level_.shape->origin);
        const Sketch sketch(tracer_, gatherer_, atlas, lights_, run_.workers);
        LastLight now{objectPrintsOf(level_.shape, cache), sketch.light()};
        const std::optional<LastLight> last = cache.recall<LastLight>(context);
        std::optional<Changes> changes;
        if (last) changes = findChanges(tracer_, gatherer_->sky(), sketch, last->sketch, now.objects, last->objects);
        const bool isSmall = changes && changes->staleShare() < kMostRelit;

        run_.progress.begin("texels");
        cache.branchCheckpoints(isSmall ? cache.key(*last) : Key());
        Canvas canvas = isSmall ? unpackCanvas(last->canvas) : Canvas();
        AllLight light =
            isSmall ? touchUp(sketch, *changes, last->figures, canvas) : lightAfresh(level_, settings_, run_, canvas);
        now.canvas = packCanvas(canvas);
        now.figures = light.figures;
        cache.remember(context, now);
        return light;
    }

private:
    AllLight touchUp(const Sketch& sketch, const Changes& changes, LightFigures figures, Canvas& canvas) {
        const Atlas& atlas = level_.atlas;
        const std::vector<std::uint8_t> weights = relightWeights(atlas, sketch.cells(), changes);
        const TexelSet set = placeSomeTexels(tracer_, atlas, weights, run_.workers);
        const std::vector<SeamPoint> seams = findSeams(tracer_, atlas);
        addGains(atlas, sketch.cells(), changes, canvas);
        blendIn(atlas, weights, set.texels.empty() ? canvas : lightPart(set, sketch, weights, canvas), canvas);

        run_.progress.begin("probes");
        const TexelSet& cells = sketch.cells().set();
        const std::vector<glm::vec3> radiance = keptRadiance(atlas, sketch, {}, canvas);
        constexpr std::size_t kThrift = 3;  // With all of their rays, the probes would take as long as the rest.
        const auto samplesOfCell = static_cast<int>(settings_.samples * figures.texels / cells.texels.size() / kThrift);
        const Transport transport{tracer_,
                                  atlas,
                                  cells,
                                  sketch.neighbors(),
                                  gatherer_,
                                  sketch.solver(),
                                  {.samples = samplesOfCell, .seed = settings_.seed},
                                  radiance};
        const ProbeBaker probes(transport, settings_.quality, run_.workers);

        run_.progress.begin("stitch");
        figures.probes = probes.fixedLight().size();
        figures.relitShare = static_cast<float>(set.texels.size()) / static_cast<float>(figures.texels);
        return finish(transport, canvas, seams, {}, probes, {}, figures);
    }

    Canvas lightPart(const TexelSet& set, const Sketch& sketch, std::span<const std::uint8_t> weights,
                     const Canvas& canvas) {
        const auto& [scene, shape, colors, atlas] = level_;
        const auto& [quality, samples, seed, mostBounces, denoiser, oidn, directional] = settings_;
        const std::vector<Neighbors> neighbors = findNeighbors(tracer_, atlas, set);

        run_.progress.begin("lamps");
        const LampLight direct = lightDirectly(tracer_, set, lights_, samples, seed, run_.workers);

        run_.progress.begin("bounces");
        const Outside outside{keptRadiance(atlas, sketch, weights, canvas),
                              glimpsesOfCells(sketch, gatherer_->sky(), set)};
        const BounceSolver bounces(colors, atlas, set, neighbors, direct.all,
                                   findLinks(gatherer_, atlas, set, samples, seed, outside.radiance, run_.workers),
                                   mostBounces, run_.warn);
        const GatheredLight light = gatherAndDenoise(shape, atlas, set, neighbors, gatherer_, bounces, direct, outside,
                                                     samples, seed, denoiser, oidn, run_);
        return paint(set, light.texels, direct.sun, light.texels);
    }

    Canvas paint(const TexelSet& set, std::span<const Incoming> light, std::span<const Sunlit> sunlit,
                 std::span<const Incoming> directed) const {
        return paintCanvas(level_.shape, level_.atlas, set, light, sunlit,
                           settings_.directional ? directed : std::span<const Incoming>());
    }

    AllLight finish(const Transport& transport, const Canvas& canvas, std::span<const SeamPoint> seams,
                    PageImages usual, const ProbeBaker& probes, std::vector<LightLayer> layers,
                    const LightFigures& figures) {
        const std::vector<Light>& lights = level_.scene->lights;
        LightPages pages = finishPages(level_.atlas, canvas, seams, lights, maskedSunAmong(lights));
        pages.usual = std::move(usual);
        warnOfShutInLamps(tracer_, level_.atlas, lights, run_.warn);

        run_.progress.begin("reflections");
        std::vector<BakedCubemap> cubemaps =
            captureReflections(transport, pages.mips, layers, settings_.quality, run_.workers);
        dropUndrawnPages(level_.atlas, pages, layers);
        return {std::move(pages),
                {{}, probes.grid(), probes.plane(), std::move(layers), std::move(cubemaps)},
                figures,
                inspectLevel(tracer_, level_.atlas, lights, run_.warn)};
    }

    const KeyedLevel& level_;
    const LightSettings& settings_;
    Runner& run_;
    Keyed<Tracer> tracer_;
    Keyed<Gatherer> gatherer_;
    std::vector<Light> lights_;  // Those that cannot be switched.
};

}  // namespace

AllLight bakeLight(const KeyedLevel& level, const LightSettings& settings, Runner& run) {
    // Layers cannot be touched up, and neither can light that stops after so many bounces.
    const bool mayTouchUp = run.cache.remembers() && !settings.bounces && !hasLayers(level.scene);
    run.progress.begin(mayTouchUp ? "sketch" : "texels");
    if (mayTouchUp) return LightStages(level, settings, Tracer::Use::FewRays, run).lightWhatChanged();
    Canvas canvas;
    return LightStages::lightAfresh(level, settings, run, canvas);
}

}  // namespace sconce::baking
