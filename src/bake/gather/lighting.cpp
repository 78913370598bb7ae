#include "bake/gather/lighting.hpp"

#include "bake/denoise/denoise.hpp"
#include "bake/denoise/oidn.hpp"
#include "bake/gather/final_gather.hpp"
#include "bake/gather/lamps.hpp"
#include "core/random.hpp"

namespace sconce::baking {
namespace {

// The radiance that each patch reflects after all bounces but the last, which is the final gather's.
std::vector<glm::vec3> solveBounces(BounceSolver& solver, const Transport& transport, Job& job) {
    const int most = transport.options.bounces.value_or(kMostBounces);
    if (most == 0) return std::vector<glm::vec3>(transport.set.patches.size());
    job.report().bounces = solver.bounce(most - 1) + 1;
    if (!solver.settled() && !transport.options.bounces)
        job.warn("the light was still growing after " + std::to_string(most) +
                 " bounces: a closed room reflects nearly all of it; darken its materials");
    solver.smooth(transport.neighbors);
    return solver.reflectedByPatch();
}

std::vector<Incoming> withPatchLight(std::vector<Incoming> light, const TexelSet& set,
                                     std::span<const glm::vec3> gathered) {
    for (std::size_t i = 0; i < set.patches.size(); ++i) {
        for (Incoming& texel : set.partOf(light, i)) texel.color += gathered[i];
    }
    return light;
}

// The root mean square of each texel's standard error, relative to its light or to a tenth of the mean.
float relativeNoise(std::span<const Incoming> lampLight, std::span<const Estimate> estimates) {
    const auto total = [&](std::size_t i) { return brightness(lampLight[i].color + estimates[i].light.color); };
    const auto count = static_cast<double>(estimates.size());
    double mean = 0;
    for (std::size_t i = 0; i < estimates.size(); ++i) mean += total(i) / count;
    if (mean == 0) return 0;
    double sum = 0;
    // A patch's texels share one variance, but no texel's error can be more than its own light.
    for (std::size_t i = 0; i < estimates.size(); ++i)
        sum += std::min(estimates[i].variance / std::pow(total(i) + mean / 10, 2), 1.0);
    return static_cast<float>(std::sqrt(sum / count));
}

// The lamps' light is added after denoising, so that their shadows stay sharp.
void addGatheredLight(Transport& transport, std::vector<Incoming>& light, Job& job) {
    const BakeOptions& options = transport.options;
    const BounceSolver& solver = *transport.solver;
    std::vector<Estimate> estimates =
        gatherAll(transport.gatherer, transport.set, transport.neighbors,
                  {job.report().samples, hash(options.seed, 3), options.denoiser != Denoiser::Off,
                   options.bounces == 0 ? std::vector<glm::vec3>() : solver.reflectedByAddress(),
                   solver.forecast(transport.reflected)},
                  job);
    job.report().noise = relativeNoise(light, estimates);
    job.stage().rays = transport.tracer.takeRayCount();

    if (options.denoiser != Denoiser::Off) job.beginStage(Stage::Denoise);
    if (options.denoiser == Denoiser::Builtin)
        denoise(transport.geometry(), transport.set, transport.neighbors, estimates, job);
    if (options.denoiser == Denoiser::Oidn)
        denoiseWithOidn(transport.atlas, transport.set, transport.neighbors, estimates, job);
    for (std::size_t i = 0; i < light.size(); ++i)
        light[i] += {glm::max(estimates[i].light.color, 0.0f), estimates[i].light.flow};
}

}  // namespace

std::vector<Incoming> computeLighting(Transport& transport, const LightKeys& keys, const Preview& preview, Job& job) {
    Tracer& tracer = transport.tracer;
    const TexelSet& set = transport.set;
    const BakeOptions& options = transport.options;
    const int samples = job.report().samples;
    job.beginStage(Stage::Lamps);
    std::vector<Incoming> light;
    job.remember(
        keys.lamps,
        [&] { light = lightByLamps(tracer, fixedLamps(tracer.geometry()), set, samples, hash(options.seed, 1), job); },
        light);
    job.stage().rays = tracer.takeRayCount();

    job.beginStage(Stage::Bounces);
    std::vector<Links> links;
    job.remember(
        keys.links,
        [&] { links = findLinks(transport.gatherer, transport.atlas, set, samples, hash(options.seed, 2), job); },
        links);
    BounceSolver& solver = transport.solver.emplace(tracer.geometry(), transport.atlas, set, light, std::move(links));
    transport.reflected = solveBounces(solver, transport, job);
    if (preview) preview(withPatchLight(light, set, solver.gathered()));
    job.stage().rays = tracer.takeRayCount();

    job.beginStage(Stage::Gather);
    const bool reused = job.remember(
        keys.gathered, [&] { addGatheredLight(transport, light, job); }, light, job.report().noise);
    if (reused && options.denoiser != Denoiser::Off) job.reuseStage(Stage::Denoise);
    return light;
}

}  // namespace sconce::baking
