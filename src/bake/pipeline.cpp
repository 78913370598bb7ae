// The stages of a bake, in order. docs/baking.md says what each does and why.

#include <algorithm>

#include <oneapi/tbb/task_arena.h>

#include "assets/images/pixel_source.hpp"
#include "bake/all_light.hpp"
#include "bake/assemble.hpp"
#include "bake/compress/materials.hpp"
#include "bake/denoise/oidn.hpp"
#include "bake/job/settings.hpp"
#include "bake/limits.hpp"
#include "bake/survey.hpp"
#include "bake/targets.hpp"
#include "bake/unwrap/unwrap.hpp"
#include "scene/validation/validation.hpp"
#include "sconce/bake.hpp"

namespace sconce {
namespace baking {
namespace {

BakedLevel runStages(Scene scene, const BakeOptions& options) {
    Job job(options);
    if (options.denoiser == Denoiser::Oidn) checkOidn(options);
    job.beginStage(Stage::Unwrap);
    if (freezeLoneActor(scene))
        job.warn("the level is one moving model, so it is baked standing still, in its rest pose");
    if (scene.probeSettings.type == ProbeType::Plane && scene.ambient == glm::vec3(0))
        job.warn("the light plane lights upright faces by the ambient light alone, and this level has none");
    addDoorLeaves(scene);
    Geometry geometry =
        collectGeometry(scene, addTerrainStandIn(scene, presetFor(options.quality).largestPage / 2 + 1));
    if (geometry.faces.empty()) throw Error("there is nothing to bake: the level has no static triangles");
    checkLimits(geometry, options);
    const Atlas atlas = unwrap(geometry, options, job);
    checkProbeLimit(geometry, atlas);
    reportAtlas(geometry, atlas, job);
    job.setSamples(samplesFor(options, atlas.addressCount()));

    const LightKeys keys(geometry, atlas, job);
    AllLight light = bakeAllLight(geometry, atlas, keys, job);

    job.beginStage(Stage::Compress);
    replaceWithUnwrapped(scene, geometry, atlas);
    separateTextureUses(scene);
    BakedLevel level{.scene = std::move(scene), .light = std::move(light.usual)};
    level.common = {.probeGrid = std::move(light.probeGrid),
                    .lightPlane = std::move(light.lightPlane),
                    .layers = std::move(light.layers),
                    .cubemaps = std::move(light.cubemaps)};
    level.targets = packTargets(level.scene, light.pages, keys.all, job);
    if (level.light.empty()) {
        for (LightMips& page : light.pages) level.light.push_back(std::move(page.light[0]));
    }
    job.finish();
    level.report = job.report();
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
    return arena.execute([&] { return baking::runStages(std::move(scene), options); });
}

}  // namespace sconce
