// The stages of a bake, in order, with those that find the light in light_stages.cpp. docs/baking.md says what each
// does and why.
//
// `cache.call<f>(arguments...)` is `f(arguments...)`, unless an earlier bake has stored the result. The key is made
// from the arguments, so a stage must read nothing else. A new stage also needs its cost in `stageCosts`.

#include <algorithm>

#include <oneapi/tbb/task_arena.h>

#include "assets/images/pixel_source.hpp"
#include "bake/assemble.hpp"
#include "bake/compress/materials.hpp"
#include "bake/geometry/keys.hpp"
#include "bake/light_stages.hpp"
#include "bake/report.hpp"
#include "bake/visibility/draw_plans.hpp"
#include "scene/validation/validation.hpp"

namespace sconce {
namespace baking {

namespace {

// Stored as one, so that a bake whose light is unchanged builds no tree and reads no texels.
FinishedLight bakeAndPack(const KeyedLevel& level, const LightSettings& settings, const std::vector<Target>& targets,
                          bool keepsImages, Runner& run) {
    Keyed light = run.cache.call<bakeLight>(level, settings, run);
    run.progress.begin("compress");
    return finishLight(std::move(light.value), targets, keepsImages, run.workers);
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
    const Atlas atlas = unwrap(geometry, unwrapSettings(options), run);
    checkProbeLimit(geometry, atlas);

    const LightSettings settings = lightSettings(options, scene, atlas, oidn);
    progress.expect(stageCosts(options, settings.samples));
    const KeyedLevel level{keyedByLighting(scene, cache),
                           keyedByShape(geometry, cache),
                           keyedByColors(geometry, cache),
                           {cache.key(atlas), atlas}};
    const bool keepsImages = options.keepImages || std::ranges::count(options.targets, Target::Float) > 0;
    FinishedLight light = cache.call<bakeAndPack>(level, settings, options.targets, keepsImages, run).value;
    replaceWithUnwrapped(scene, geometry, atlas);

    progress.begin("visibility");
    addDrawPlans(scene, light.targets[0].textures.lightmaps, options.keepUvs, cache, workers);

    progress.begin("materials");
    separateTextureUses(scene);
    packMaterials(scene, options.quality, light.targets, cache, workers);

    cache.dropUnused();
    BakeReport report = progress.finish();
    addFigures(geometry, atlas, settings.samples, light, report);
    return levelFrom(std::move(scene), std::move(light), std::move(report));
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
