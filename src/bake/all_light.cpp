#include "bake/all_light.hpp"

#include <algorithm>

#include "bake/assemble.hpp"
#include "bake/layers/layers.hpp"
#include "bake/lightmap/lighting.hpp"
#include "bake/lightmap/mips.hpp"
#include "bake/lightmap/pages.hpp"
#include "bake/reflections/reflections.hpp"
#include "bake/survey.hpp"

namespace sconce::baking {
namespace {

bool showsDirection(const Material& material) {
    const bool glossy = material.shading == Shading::Pbr || maxComponent(material.specular) * material.gloss > 0;
    return material.shading != Shading::Unlit && (glossy || material.map(MapSlot::Normal));
}

Scene previewOf(const Geometry& geometry, const Atlas& atlas, const TexelSet& set, std::span<const Incoming> light) {
    Scene scene = *geometry.scene;
    replaceWithUnwrapped(scene, geometry, atlas);
    scene.reflections.cubemaps.clear();
    BakeReport unused;
    for (const LightMips& page : makeLightMips(atlas, set, light, {}, unused)) {
        scene.lightmaps.push_back(packLight(page, Target::Float).lightmap);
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

}  // namespace

AllLight bakeAllLight(const Geometry& geometry, const Atlas& atlas, Job& job) {
    const BakeOptions& options = job.options();
    job.beginStage(Stage::Texels);
    Tracer tracer(geometry, Tracer::Use::ManyRays);
    const TexelSet set = placeTexels(tracer, atlas, job);
    const std::vector<SeamPoint> seams = findSeams(tracer, atlas);
    reportTexels(geometry, atlas, set, job);
    reportLamps(tracer, atlas, job);
    job.stage().rays = tracer.takeRayCount();

    Preview preview;
    if (options.onPreview)
        preview = [&](const auto& light) { options.onPreview(previewOf(geometry, atlas, set, light)); };
    Transport transport{tracer, atlas, set, options};
    const std::vector<Incoming> light = computeLighting(transport, preview, job);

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
    std::vector<const HdrImage*> shown;
    for (std::size_t i = 0; i < all.pages.size(); ++i)
        shown.push_back(all.usual.empty() ? all.pages[i].light.data() : &all.usual[i]);
    all.cubemaps = captureReflections(transport, shown, job);
    job.stage().rays = tracer.takeRayCount();
    return all;
}

}  // namespace sconce::baking
