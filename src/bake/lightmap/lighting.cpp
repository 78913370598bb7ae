#include "bake/lightmap/lighting.hpp"

#include "bake/lightmap/denoise.hpp"
#include "bake/lightmap/final_gather.hpp"
#include "bake/lightmap/lamps.hpp"
#include "core/random.hpp"

namespace sconce::baking {
namespace {

constexpr int kMostBounces = 400;  // Enough for a closed room that reflects 98%.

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

std::vector<Incoming> computeLighting(Tracer& tracer, const Atlas& atlas, const TexelSet& set,
                                      const BakeOptions& options, const Preview& preview, Job& job) {
    const int samples = job.report().samples;
    job.beginStage(Stage::Lamps);
    std::vector<Incoming> light = lightByLamps(tracer, set, samples, hash(options.seed, 1), job);
    job.stage().rays = tracer.takeRayCount();

    job.beginStage(Stage::Bounces);
    const Gatherer gatherer(tracer, atlas, set);
    const std::vector<Neighbors> neighbors = findNeighbors(tracer, set);
    std::vector<glm::vec3> reflected;
    std::vector<Forecast> forecasts;
    {
        BounceSolver solver(tracer.geometry(), atlas, set, light);
        solver.link(gatherer, std::clamp(samples, 32, 192), hash(options.seed, 2), job);
        reflected = solveBounces(solver, neighbors, options, job);
        forecasts = solver.forecast(!reflected.empty());
        if (preview) preview(withPatchLight(light, set, solver.gathered()));
    }
    job.stage().rays = tracer.takeRayCount();

    job.beginStage(Stage::Gather);
    const bool denoises = options.denoiser == Denoiser::Builtin;
    std::vector<Estimate> estimates =
        gatherAll(gatherer, set, neighbors, {samples, hash(options.seed, 3), denoises, reflected, forecasts}, job);
    reflected = std::vector<glm::vec3>();
    job.report().noise = relativeNoise(light, estimates);
    job.stage().rays = tracer.takeRayCount();

    // The lamps' light is added afterwards, so that their shadows stay sharp.
    if (denoises) {
        job.beginStage(Stage::Denoise);
        denoise(tracer.geometry(), set, neighbors, estimates, job);
    }
    for (std::size_t i = 0; i < light.size(); ++i) light[i] += estimates[i].light;
    return light;
}

}  // namespace sconce::baking
