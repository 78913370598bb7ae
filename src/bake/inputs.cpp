#include "bake/inputs.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "bake/assemble.hpp"
#include "bake/cache/scene_fields.hpp"
#include "bake/probes/placement.hpp"
#include "bake/reflections/rooms.hpp"
#include "bake/unwrap/kept/checks.hpp"
#include "sconce/error.hpp"

namespace sconce::baking {
namespace {

struct QualityPreset {
    int samples;
    float texelsPerMetre;
    int largestPage;
};

QualityPreset presetFor(Quality quality) {
    if (quality == Quality::Draft) return {.samples = 12, .texelsPerMetre = 10, .largestPage = 768};
    if (quality == Quality::Final) return {.samples = 128, .texelsPerMetre = 40, .largestPage = 4096};
    return {.samples = 28, .texelsPerMetre = 20, .largestPage = 2048};
}

bool showsDirection(const Material& material) {
    const bool glossy = material.shading == Shading::Pbr || maxComponent(material.specular) * material.gloss > 0;
    return material.shading != Shading::Unlit && (glossy || material.map(MapSlot::Normal));
}

template <class Number>
void checkRange(const char* name, const std::optional<Number>& value, Number least, Number most) {
    if (value && !(*value >= least && *value <= most)) {
        throw Error(fmt::format("{} is {}, and must be from {} to {}", name, *value, least, most));
    }
}

constexpr float kMostProbes = 1 << 20;
constexpr float kLongestLightPlane = 2048;  // In texels.

void checkProbeSpacing(const ProbeSettings& settings, float area, float seenShare) {
    if (settings.type != ProbeType::Grid || !settings.spacing) return;
    if (*settings.spacing >= probeSpacingFor(area * seenShare, kMostProbes)) return;
    constexpr float kRoomForRounding = 1.05f;
    throw Error(fmt::format("a probe spacing of {} m is over the limit of 1 million probes; use {:.2g} m or more",
                            *settings.spacing, kRoomForRounding * probeSpacingFor(area, kMostProbes)));
}

// Before any work. Surfaces that turn out to be hidden get no probes, so what is only just over passes here.
void checkProbeLimitsRoughly(const Geometry& geometry) {
    double area = 0;
    for (const Face& face : geometry.faces) area += geometry.area(face);
    checkProbeSpacing(geometry.scene->probeSettings, static_cast<float>(area), kLeastSeenShare);
    const ProbeSettings& settings = geometry.scene->probeSettings;
    if (settings.type != ProbeType::Plane || !settings.spacing) return;
    if (std::max(geometry.bounds.size().x, geometry.bounds.size().z) / *settings.spacing <= kLongestLightPlane) return;
    throw Error(fmt::format("a probe spacing of {} m is over the limit of {} texels along the light plane",
                            *settings.spacing, kLongestLightPlane));
}

}  // namespace

int samplesFor(const BakeOptions& options, std::size_t atlasTexels) {
    const QualityPreset preset = presetFor(options.quality);
    const double smallness = std::clamp(std::pow(preset.largestPage / std::sqrt(atlasTexels), 1.5), 0.5, 8.0);
    return options.samples.value_or(static_cast<int>(preset.samples * smallness));
}

void checkOptions(const BakeOptions& options) {
    checkRange("the atlas", options.atlas, 16, 4096);
    checkRange("the density", options.texelsPerMetre, 1e-6f, 1e6f);
    checkRange("the detail density", options.detailTexelsPerMetre, 1e-6f, 1e6f);
    checkRange("the number of samples", options.samples, 1, 65536);
    checkRange("the number of bounces", options.bounces, 0, 1000);
    checkRange("the number of threads", std::optional(options.threads), 0, 4096);
    if (options.keepUvs && (options.texelsPerMetre || options.detailTexelsPerMetre))
        throw Error("a bake that keeps the UVs takes no density, since they and the atlas decide it");
    if (options.targets.empty()) throw Error("a bake needs at least one target");
}

UnwrapSettings unwrapSettings(const BakeOptions& options) {
    const QualityPreset preset = presetFor(options.quality);
    return {options.atlas, options.texelsPerMetre, options.detailTexelsPerMetre, preset.texelsPerMetre,
            preset.largestPage};
}

LightSettings lightSettings(const BakeOptions& options, const Scene& scene, const Atlas& atlas,
                            const OidnLibrary& oidn) {
    return {.quality = options.quality,
            .samples = samplesFor(options, atlas.addressCount()),
            .seed = options.seed,
            .bounces = options.bounces,
            .denoiser = options.denoiser,
            .oidn = oidn,
            .directional = options.directional && std::ranges::any_of(scene.materials, showsDirection)};
}

// The unit is the time of one gathered sample for every texel.
StageCosts stageCosts(const BakeOptions& options, int samples) {
    const auto bakes = [&](Target target) { return std::ranges::count(options.targets, target) > 0 ? 1.0f : 0.0f; };
    return {{"unwrap", 3},
            {"pack", 2},
            {"sketch", 2},
            {"texels", 12},
            {"lamps", 5},
            {"bounces", 12},
            {"gather", samples},
            {"denoise", options.denoiser == Denoiser::Off ? 0 : 8},
            {"probes", 5},
            {"layers", 1},
            {"stitch", 5},
            {"reflections", 1},
            {"compress", 1 + 3 * bakes(Target::Desktop) + 15 * bakes(Target::Mobile)},
            {"visibility", 1},
            {"materials", 4 * bakes(Target::Desktop) + 45 * bakes(Target::Mobile)}};
}

Geometry geometryToBake(Scene& scene, const BakeOptions& options, const WarningSink& warn) {
    if (freezeLoneActor(scene)) warn("the level is one moving model, so it is baked standing still, in its rest pose");
    if (scene.probeSettings.type == ProbeType::Plane && scene.ambient == glm::vec3(0))
        warn("the light plane lights upright faces by the ambient light alone, and this level has none");
    std::optional<std::vector<Index>> keptPages;
    if (options.keepUvs) keptPages = pagesOfModels(scene);
    for (Material& material : scene.materials) material.doubleSided = material.doubleSided || material.translucency > 0;
    addDoorLeaves(scene);
    const Index terrain = addTerrainStandIn(scene, presetFor(options.quality).largestPage / 2 + 1);
    Geometry geometry = collectGeometry(scene, terrain, std::move(keptPages));
    if (geometry.faces.empty()) throw Error("there is nothing to bake: the level has no static triangles");
    checkProbeLimitsRoughly(geometry);
    return geometry;
}

Keyed<const Scene&> keyedByLighting(const Scene& scene, const Cache& cache) {
    std::vector<int> materials(scene.instances.size());
    std::ranges::transform(scene.instances, materials.begin(), &Instance::material);
    std::vector<Door> doors;
    for (const Actor& actor : scene.actors) doors.push_back(actor.door.value_or(Door()));
    return {cache.key(scene.lights, scene.sky, scene.ambient, doors, scene.materials, materials, wantsCubemaps(scene),
                      scene.probeSettings, scene.reflections),
            scene};
}

void checkProbeLimit(const Geometry& geometry, const Atlas& atlas) {
    float seenArea = 0;
    for (const Chart& chart : atlas.charts) {
        if (chart.frontSeen && !chart.faces.empty()) seenArea += chart.area;
    }
    checkProbeSpacing(geometry.scene->probeSettings, seenArea, 1);
}

}  // namespace sconce::baking
