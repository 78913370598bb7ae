#include "bake/lightmap/lighting.hpp"

#include "bake/lightmap/denoise.hpp"
#include "bake/lightmap/final_gather.hpp"
#include "bake/lightmap/lamps.hpp"
#include "core/random.hpp"

namespace sconce::baking {
namespace {

// The radiance that each address reflects after all bounces but the last, which is the final gather's.
std::vector<glm::vec3> solveBounces(BounceSolver& solver, std::span<const Neighbors> neighbors,
                                    const BakeOptions& options, Job& job) {
    const int most = options.bounces.value_or(kMostBounces);
    if (most == 0) return {};
    job.report().bounces = solver.bounce(most - 1) + 1;
    if (!solver.settled() && !options.bounces)
        job.warn("the light was still growing after " + std::to_string(most) +
                 " bounces: a closed room reflects nearly all of it; darken its materials");
    solver.smooth(neighbors);
    return solver.reflectedByAddress();
}

std::vector<Incoming> withPatchLight(std::vector<Incoming> light, const TexelSet& set,
                                     std::span<const glm::vec3> gathered) {
    for (std::size_t i = 0; i < set.patches.size(); ++i) {
        const Patch& patch = set.patches[i];
        for (Incoming& texel : std::span(light).subspan(patch.first, patch.count)) texel.color += gathered[i];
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
    for (std::size_t i = 0; i < estimates.size(); ++i) sum += estimates[i].variance / std::pow(total(i) + mean / 10, 2);
    return static_cast<float>(std::sqrt(sum / count));
}

}  // namespace

std::vector<Incoming> computeLighting(Transport& transport, const Preview& preview, Job& job) {
    Tracer& tracer = transport.tracer;
    const TexelSet& set = transport.set;
    const BakeOptions& options = transport.options;
    const int samples = job.report().samples;
    job.beginStage(Stage::Lamps);
    std::vector<Incoming> light =
        lightByLamps(tracer, fixedLamps(tracer.geometry()), set, samples, hash(options.seed, 1), job);
    job.stage().rays = tracer.takeRayCount();

    job.beginStage(Stage::Bounces);
    transport.neighbors = findNeighbors(tracer, set);
    BounceSolver& solver = transport.solver.emplace(tracer.geometry(), transport.atlas, set, light);
    solver.link(transport.gatherer, std::clamp(samples, 32, 192), hash(options.seed, 2), job);
    std::vector<glm::vec3> reflected = solveBounces(solver, transport.neighbors, options, job);
    transport.reflected = reflected.empty() ? std::vector<glm::vec3>(set.patches.size()) : solver.reflectedByPatch();
    const std::vector<Forecast> forecasts = solver.forecast(transport.reflected);
    if (preview) preview(withPatchLight(light, set, solver.gathered()));
    job.stage().rays = tracer.takeRayCount();

    job.beginStage(Stage::Gather);
    const bool denoises = options.denoiser == Denoiser::Builtin;
    std::vector<Estimate> estimates = gatherAll(transport.gatherer, set, transport.neighbors,
                                                {samples, hash(options.seed, 3), denoises, reflected, forecasts}, job);
    reflected = std::vector<glm::vec3>();
    job.report().noise = relativeNoise(light, estimates);
    job.stage().rays = tracer.takeRayCount();

    // The lamps' light is added afterwards, so that their shadows stay sharp.
    if (denoises) {
        job.beginStage(Stage::Denoise);
        denoise(tracer.geometry(), set, transport.neighbors, estimates, job);
    }
    for (std::size_t i = 0; i < light.size(); ++i)
        light[i] += {glm::max(estimates[i].light.color, 0.0f), estimates[i].light.flow};
    return light;
}

}  // namespace sconce::baking
