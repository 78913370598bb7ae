#include "bake/job.hpp"

#include <algorithm>

#include <oneapi/tbb/parallel_for.h>

#include "bake/settings.hpp"

namespace sconce::baking {
namespace {

constexpr std::array kStageNames{"unwrap", "texels", "lamps",  "bounces",     "gather",  "denoise",
                                 "probes", "layers", "stitch", "reflections", "compress"};

// A stage's usual time, in that of one gathered sample for every texel. It only paces the progress.
float costOf(Stage stage, const BakeOptions& options, int samples) {
    const auto bakes = [&](Target target) { return std::ranges::count(options.targets, target) > 0 ? 1.0f : 0.0f; };
    if (stage == Stage::Gather) return static_cast<float>(samples);
    if (stage == Stage::Denoise) return options.denoiser == Denoiser::Off ? 0 : 8;
    if (stage == Stage::Compress) return 1 + 10 * bakes(Target::Desktop) + 60 * bakes(Target::Mobile);
    if (stage == Stage::Layers || stage == Stage::Reflections) return 1;
    return stage == Stage::Texels || stage == Stage::Bounces ? 12 : 5;
}

}  // namespace

Job::Job(const BakeOptions& options) : options_(options) {
    setSamples(samplesFor(options, 1));
}

void Job::setSamples(int samples) {
    report_.samples = samples;
    totalCost_ = 0;
    for (std::size_t i = 0; i < kStageNames.size(); ++i) totalCost_ += costOf(static_cast<Stage>(i), options_, samples);
}

void Job::beginStage(Stage stage) {
    endStage();
    report_.stages.push_back({.name = kStageNames[static_cast<int>(stage)]});
    stageCost_ = costOf(stage, options_, report_.samples);
    stageStart_ = std::chrono::steady_clock::now();
    advance(0);
}

void Job::finish() {
    endStage();
    finishedCost_ = totalCost_;
    advance(0);
}

void Job::forEach(std::size_t count, const std::function<void(std::size_t)>& body) {
    // Short runs keep the progress smooth and a cancellation prompt.
    const std::size_t run = std::clamp<std::size_t>(count / 1024, 1, 64);
    std::atomic<std::size_t> done = 0;
    const auto work = [&](const tbb::blocked_range<std::size_t>& range) {
        for (std::size_t i = range.begin(); i < range.end(); ++i) body(i);
        advance(static_cast<float>(done += range.size()) / static_cast<float>(count));
    };
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count, run), work, tbb::simple_partitioner());
}

void Job::checkCancelled() const {
    if (options_.cancel != nullptr && *options_.cancel) throw BakeCancelled();
}

void Job::warn(const std::string& message) {
    report_.warnings.push_back(message);
    if (options_.warn) options_.warn(message);
}

void Job::endStage() {
    if (report_.stages.empty()) return;
    stage().seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - stageStart_).count();
    finishedCost_ += stageCost_;
}

void Job::advance(float shareOfStage) {
    checkCancelled();
    const std::unique_lock lock(progressMutex_, std::try_to_lock);
    if (!lock || !options_.onProgress) return;
    fraction_ = std::clamp((finishedCost_ + stageCost_ * shareOfStage) / totalCost_, fraction_, 1.0f);
    options_.onProgress({.stage = stage().name, .fraction = fraction_});
}

void parallelFor(std::size_t count, const std::function<void(std::size_t)>& body) {
    tbb::parallel_for(std::size_t{0}, count, body);
}

}  // namespace sconce::baking
