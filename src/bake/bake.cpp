// The stages of a bake, in order. docs/baking.md says what each does and why.

#include "sconce/bake.hpp"

#include <algorithm>

#include <oneapi/tbb/task_arena.h>

#include "bake/assemble.hpp"
#include "bake/compress/materials.hpp"
#include "bake/lightmap/lighting.hpp"
#include "bake/lightmap/mips.hpp"
#include "bake/settings.hpp"
#include "bake/survey.hpp"
#include "bake/targets.hpp"
#include "bake/unwrap/unwrap.hpp"
#include "scene/validation.hpp"

namespace sconce {
namespace baking {
namespace {

bool showsDirection(const Material& material) {
    const bool glossy = material.shading == Shading::Pbr || maxComponent(material.specular) * material.gloss > 0;
    return material.shading != Shading::Unlit && (glossy || material.map(MapSlot::Normal));
}

Scene previewOf(const Geometry& geometry, const Atlas& atlas, const TexelSet& set, std::span<const Incoming> light) {
    Scene scene = *geometry.scene;
    replaceWithUnwrapped(scene, geometry, atlas);
    BakeReport unused;
    for (const LightMips& page : makeLightMips(atlas, set, light, {}, unused)) {
        scene.lightmaps.push_back(packLight(page, Target::Float).lightmap);
    }
    return scene;
}

std::vector<LightMips> bakeLightmaps(const Geometry& geometry, const Atlas& atlas, const BakeOptions& options,
                                     Job& job) {
    job.beginStage(Stage::Texels);
    Tracer tracer(geometry, Tracer::Use::ManyRays);
    const TexelSet set = placeTexels(tracer, atlas, job);
    reportTexels(geometry, atlas, set, job);
    reportLamps(tracer, atlas, job);
    job.stage().rays = tracer.takeRayCount();

    Preview preview;
    if (options.onPreview)
        preview = [&](const auto& light) { options.onPreview(previewOf(geometry, atlas, set, light)); };
    const std::vector<Incoming> light = computeLighting(tracer, atlas, set, options, preview, job);

    job.beginStage(Stage::Stitch);
    const std::vector<SeamPoint> seams = findSeams(tracer, atlas);
    job.stage().rays = tracer.takeRayCount();
    std::vector<LightMips> pages = makeLightMips(atlas, set, light, seams, job.report());
    if (options.directional && std::ranges::any_of(geometry.scene->materials, showsDirection)) {
        addDirectionMips(atlas, set, light, seams, pages);
    }
    return pages;
}

BakedLevel runStages(Scene scene, const BakeOptions& options) {
    Job job(options);
    job.beginStage(Stage::Unwrap);
    Geometry geometry =
        collectGeometry(scene, addTerrainStandIn(scene, presetFor(options.quality).largestPage / 2 + 1));
    if (geometry.faces.empty()) throw Error("there is nothing to bake: the level has no static triangles");
    const Atlas atlas = unwrap(geometry, options, job);
    reportAtlas(geometry, atlas, job);
    job.setSamples(samplesFor(options, atlas.addressCount()));

    std::vector<LightMips> pages = bakeLightmaps(geometry, atlas, options, job);

    job.beginStage(Stage::Compress);
    replaceWithUnwrapped(scene, geometry, atlas);
    separateTextureUses(scene);
    BakedLevel level{.scene = std::move(scene)};
    for (const Target target : {Target::Desktop, Target::Mobile, Target::Float}) {
        if (std::ranges::count(options.targets, target) > 0)
            level.targets.push_back(packTarget(level.scene, pages, target, job));
    }
    for (LightMips& page : pages) level.light.push_back(std::move(page.light[0]));
    job.finish();
    level.report = job.report();
    return level;
}

}  // namespace
}  // namespace baking

BakedLevel bake(Scene scene, const BakeOptions& options) {
    baking::checkOptions(options);
    validate(scene);
    if (!scene.lightmaps.empty()) throw Error("this level is already baked; bake the scene or model that it came from");
    const int cores = tbb::this_task_arena::max_concurrency();
    tbb::task_arena arena(options.threads > 0 ? std::min(options.threads, cores) : cores);
    return arena.execute([&] { return baking::runStages(std::move(scene), options); });
}

}  // namespace sconce
