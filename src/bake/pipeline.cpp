// The stages of a bake, in order. docs/baking.md says what each does and why.
//
// `cache.call<f>(arguments...)` is `f(arguments...)`, unless an earlier bake has stored the result. The key is made
// from the arguments, so a stage must read nothing else. A `Geometry` leads to its whole scene, but a stage may read
// only the part that its key covers: the shape or the colours. A new stage also needs its cost in `stageCosts`.

#include <algorithm>

#include <oneapi/tbb/task_arena.h>

#include "assets/images/pixel_source.hpp"
#include "bake/assemble.hpp"
#include "bake/compress/materials.hpp"
#include "bake/denoise/denoise.hpp"
#include "bake/findings/findings.hpp"
#include "bake/gather/final_gather.hpp"
#include "bake/gather/lamps.hpp"
#include "bake/geometry/keys.hpp"
#include "bake/inputs.hpp"
#include "bake/layers/layers.hpp"
#include "bake/reflections/reflections.hpp"
#include "bake/report.hpp"
#include "bake/targets.hpp"
#include "bake/trace/sampling.hpp"
#include "scene/validation/validation.hpp"

namespace sconce {
namespace baking {

// What the lists of stages below run with. No stage sees it.
struct Runner {
    explicit Runner(const BakeOptions& options)
        : progress(options, rays),
          workers(options.team, [this](float share) { progress.advance(share); }),
          cache(options.store, options.team, progress),
          onPreview(options.onPreview) {}

    RayCounter rays;
    Progress progress;
    Workers workers;
    Cache cache;
    WarningSink warn = [this](const std::string& message) { progress.warn(message); };
    std::function<void(Scene)> onPreview;
};
SCONCE_NOT_IN_KEYS(Runner);

namespace {

// These two are stored as one, since the noisy light is as large as the clean.
GatheredLight gatherAndDenoise(const Geometry& geometry, const Atlas& atlas, const TexelSet& set,
                               const std::vector<Neighbors>& neighbors, const Gatherer& gatherer,
                               const BounceSolver& bounces, const std::vector<Incoming>& direct, int samples,
                               std::uint32_t seed, Denoiser denoiser, const OidnLibrary& oidn, Runner& run) {
    run.progress.begin("gather");
    const bool denoised = denoiser != Denoiser::Off;
    std::vector<Estimate> estimates = gatherAll(
        gatherer, set, neighbors,
        {samples, hash(seed, kGatherStream), denoised, bounces.reflectedByAddress(), bounces.forecast()}, run.workers);
    const float noise = relativeNoise(direct, estimates);

    if (denoised) run.progress.begin("denoise");
    if (denoiser == Denoiser::Builtin) denoise(geometry, set, neighbors, samples, estimates, run.workers);
    if (denoiser == Denoiser::Oidn) denoiseWithOidn(oidn, atlas, set, neighbors, estimates, run.workers);
    return {withDirectLight(estimates, direct), noise};
}

// These are also stored as one, so that a bake whose light is unchanged builds no tree and reads no texels.
AllLight bakeLight(const Keyed<const Scene&>& scene, const Keyed<const Geometry&>& shape,
                   const Keyed<const Geometry&>& colors, const Keyed<const Atlas&>& atlas,
                   const LightSettings& settings, Runner& run) {
    const auto& [quality, samples, seed, mostBounces, denoiser, oidn, directional] = settings;
    auto& [rays, progress, workers, cache, warn, onPreview] = run;

    progress.begin("texels");
    const Tracer::Use use = quality == Quality::Draft ? Tracer::Use::FewRays : Tracer::Use::ManyRays;
    const Keyed tracer = cache.make<Tracer>(shape, use, rays);
    const Keyed set = cache.call<placeTexels>(tracer, atlas, workers);
    const Keyed neighbors = cache.call<findNeighbors>(tracer, atlas, set);
    const Keyed seams = cache.call<findSeams>(tracer, atlas);
    std::vector<BakeReport::Finding> findings = inspectLevel(tracer, atlas, scene->lights, warn);
    warnOfShutInLamps(tracer, atlas, scene->lights, warn);

    progress.begin("lamps");
    const Keyed direct = cache.call<lightByFixedLamps>(tracer, set, fixedLights(scene), samples, seed, workers);

    progress.begin("bounces");
    const Keyed gatherer = cache.make<Gatherer>(tracer, colors, atlas, skySwitchedBy(-1, scene.value));
    Keyed links = cache.call<findLinks>(gatherer, atlas, set, samples, seed, workers);
    const Keyed bounces =
        cache.make<BounceSolver>(colors, atlas, set, neighbors, direct, std::move(links), mostBounces, warn);
    if (onPreview) onPreview(previewOf(shape, atlas, set, bounces->roughLight()));

    const Keyed light = cache.call<gatherAndDenoise>(shape, atlas, set, neighbors, gatherer, bounces, direct, samples,
                                                     seed, denoiser, oidn, run);
    const Transport::Settings sampling{samples, seed, mostBounces, denoiser != Denoiser::Off};
    const Transport transport{tracer, atlas, set, neighbors, gatherer, bounces, sampling};

    progress.begin("probes");
    const ProbeBaker probes(transport, quality, workers);

    progress.begin("layers");
    BakedLayers layers = bakeLayers(transport, light->texels, seams.value, probes, workers);

    progress.begin("stitch");
    LightPages pages = makeLightPages(atlas, set, seams.value, light->texels, layers.usual);
    if (directional)
        addDirectionMips(atlas, set, seams.value, layers.ajar.empty() ? light->texels : layers.ajar, pages.mips);

    progress.begin("reflections");
    std::vector<BakedCubemap> cubemaps = captureReflections(transport, pages.mips, layers.layers, quality, workers);
    dropUndrawnPages(atlas, pages, layers.layers);

    return {std::move(pages),
            {{}, probes.grid(), probes.plane(), std::move(layers.layers), std::move(cubemaps)},
            {set->texels.size(), countBuriedTexels(shape, set), probes.fixedLight().size(), bounces->count(),
             noiseWithSwitchesOn(layers, light->texels, light->noise)},
            std::move(findings)};
}

BakedLevel runStages(Scene scene, const BakeOptions& options) {
    // A bake that lacks this fails before any work.
    const OidnLibrary oidn =
        options.denoiser == Denoiser::Oidn ? loadOidn(options.oidnLibrary, options.threads) : OidnLibrary();
    Runner run(options);
    auto& [rays, progress, workers, cache, warn, onPreview] = run;

    progress.expect(stageCosts(options, samplesFor(options, 1)));
    progress.begin("unwrap");
    Geometry geometry = geometryToBake(scene, options, warn);
    const Atlas atlas = unwrap(geometry, unwrapSettings(options), cache, workers, rays, warn);
    checkProbeLimit(geometry, atlas);

    const LightSettings settings = lightSettings(options, scene, atlas, oidn);
    progress.expect(stageCosts(options, settings.samples));
    const Keyed<const Atlas&> keyedAtlas{cache.key(atlas), atlas};
    Keyed light = cache.call<bakeLight>(keyedByLighting(scene, cache), keyedByShape(geometry, cache),
                                        keyedByColors(geometry, cache), keyedAtlas, settings, run);

    progress.begin("compress");
    const Keyed<const std::vector<LightMips>&> pages{light.key, light->pages.mips};
    std::vector<PackedTarget> targets = packLightmaps(pages, options.targets, cache, workers);
    std::vector<PortablePage> portablePages = cache.call<packPortablePages>(pages, !light->common.layers.empty()).value;
    replaceWithUnwrapped(scene, geometry, atlas);

    progress.begin("materials");
    separateTextureUses(scene);
    packMaterials(scene, options.quality, targets, cache, workers);

    cache.dropUnused();
    BakeReport report = progress.finish();
    addFigures(geometry, atlas, settings.samples, light, targets, report);
    BakedLevel level = levelFrom(std::move(scene), std::move(light.value), std::move(targets), std::move(report));
    level.portablePages = std::move(portablePages);
    return level;
}

}  // namespace
}  // namespace baking

BakedLevel bake(Scene scene, const BakeOptions& options) {
    baking::checkOptions(options);
    validate(scene);
    if (scene.baked) throw Error("this level is already baked; bake the scene or model that it came from");
    for (Texture& texture : scene.textures) restorePixels(texture);  // It may come from a world that has been drawn.
    const int cores = tbb::this_task_arena::max_concurrency();
    tbb::task_arena arena(options.threads > 0 ? std::min(options.threads, cores) : cores);
    BakedLevel level = arena.execute([&] { return baking::runStages(std::move(scene), options); });
    level.keptUvs = options.keepUvs;
    return level;
}

}  // namespace sconce
