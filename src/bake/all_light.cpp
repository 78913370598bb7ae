#include "bake/all_light.hpp"

#include <algorithm>

#include "bake/assemble.hpp"
#include "bake/gather/lighting.hpp"
#include "bake/layers/layers.hpp"
#include "bake/pages/mips.hpp"
#include "bake/pages/pages.hpp"
#include "bake/reflections/reflections.hpp"
#include "bake/survey.hpp"

namespace sconce::baking {

SCONCE_FIELDS(LightMips, light, direction, charts, cell);
SCONCE_FIELDS(AllLight, pages, usual, probeGrid, lightPlane, layers, cubemaps);

namespace {

bool showsDirection(const Material& material) {
    const bool glossy = material.shading == Shading::Pbr || maxComponent(material.specular) * material.gloss > 0;
    return material.shading != Shading::Unlit && (glossy || material.map(MapSlot::Normal));
}

Scene previewOf(const Geometry& geometry, const Atlas& atlas, const TexelSet& set, std::span<const Incoming> light) {
    Scene scene = *geometry.scene;
    replaceWithUnwrapped(scene, geometry, atlas);
    const auto baked = std::make_shared<BakedLight>();
    scene.baked = baked;
    // Their layers come later, and until then they shine in real time.
    for (Light& lamp : scene.lights) {
        if (lamp.mode == LightMode::Switchable) lamp.mode = LightMode::Dynamic;
    }
    BakeReport unused;
    for (const LightMips& page : makeLightMips(atlas, set, light, {}, unused)) {
        baked->lightmaps.push_back(packLight(page, Target::Float).lightmap);
    }
    return scene;
}

std::vector<HdrImage> usualPages(const Transport& transport, std::span<const Incoming> light,
                                 std::span<const SeamPoint> seams) {
    PageImages pages =
        paintPages(transport.atlas, transport.set, [&](Index texel) { return glm::max(light[texel].color, 0.0f); });
    stitch(seams, 0, StitchScale::Logarithmic, pages);
    return pages;
}

AllLight runLightStages(const Geometry& geometry, const Atlas& atlas, const LightKeys& keys, Job& job) {
    const BakeOptions& options = job.options();
    Tracer tracer(geometry, options.quality == Quality::Draft ? Tracer::Use::FewRays : Tracer::Use::ManyRays);
    TexelSet set;
    std::vector<Neighbors> neighbors;
    std::vector<SeamPoint> seams;
    const auto findTexels = [&] {
        set = placeTexels(tracer, atlas, job);
        neighbors = findNeighbors(tracer, atlas, set);
        seams = findSeams(tracer, atlas);
    };
    job.remember(keys.texels, findTexels, set, neighbors, seams);
    reportTexels(geometry, atlas, set, job);
    reportLamps(tracer, atlas, job);
    job.stage().rays = tracer.takeRayCount();

    Preview preview;
    if (options.onPreview)
        preview = [&](const auto& light) { options.onPreview(previewOf(geometry, atlas, set, light)); };
    Transport transport{tracer, atlas, set, neighbors, options};
    const std::vector<Incoming> light = computeLighting(transport, keys, preview, job);

    job.beginStage(Stage::Probes);
    const ProbeBaker probes(transport, job);
    job.stage().rays = tracer.takeRayCount();

    job.beginStage(Stage::Layers);
    BakedLayers layers = bakeLayers(transport, light, seams, probes, job);
    reportLayers(layers.layers, job);
    job.stage().rays = tracer.takeRayCount();

    job.beginStage(Stage::Stitch);
    AllLight all{.pages = makeLightMips(atlas, set, light, seams, job.report()),
                 .probeGrid = probes.grid(),
                 .lightPlane = probes.plane(),
                 .layers = std::move(layers.layers)};
    if (options.directional && std::ranges::any_of(geometry.scene->materials, showsDirection)) {
        addDirectionMips(atlas, set, layers.ajar.empty() ? light : layers.ajar, seams, all.pages);
    }
    if (!layers.usual.empty()) all.usual = usualPages(transport, layers.usual, seams);

    job.beginStage(Stage::Reflections);
    std::vector<const HdrImage*> pages;
    for (const LightMips& page : all.pages) pages.push_back(page.light.data());
    all.cubemaps = captureReflections(transport, {pages, all.layers}, job);
    job.stage().rays = tracer.takeRayCount();
    return all;
}

}  // namespace

AllLight bakeAllLight(const Geometry& geometry, const Atlas& atlas, const LightKeys& keys, Job& job) {
    job.beginStage(Stage::Texels);
    AllLight all;
    BakeReport& report = job.report();
    const bool reused = job.remember(
        keys.all, [&] { all = runLightStages(geometry, atlas, keys, job); }, all, report.texels, report.buriedTexels,
        report.probes, report.cubemaps, report.layers, report.layerTexels, report.bounces, report.noise,
        report.unstitchedSeamError, report.seamError);
    if (!reused) return all;

    for (const Key& key : {keys.texels, keys.lamps, keys.links, keys.gathered}) job.memory().retain(key);
    for (const Stage stage : {Stage::Lamps, Stage::Bounces, Stage::Gather, Stage::Denoise, Stage::Probes, Stage::Layers,
                              Stage::Stitch, Stage::Reflections}) {
        if (stage != Stage::Denoise || job.options().denoiser != Denoiser::Off) job.reuseStage(stage);
    }
    return all;
}

}  // namespace sconce::baking
