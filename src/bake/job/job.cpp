#include "bake/job/job.hpp"

#include <algorithm>
#include <utility>

#include <oneapi/tbb/parallel_for.h>

#include "bake/job/settings.hpp"

namespace sconce::baking {
namespace {

constexpr std::array kStageNames{"unwrap", "texels", "lamps",  "bounces",     "gather",   "denoise",
                                 "probes", "layers", "stitch", "reflections", "compress", "materials"};

// A stage's usual time, in that of one gathered sample for every texel. It only paces the progress.
float costOf(Stage stage, const BakeOptions& options, int samples) {
    const auto bakes = [&](Target target) { return std::ranges::count(options.targets, target) > 0 ? 1.0f : 0.0f; };
    if (stage == Stage::Gather) return static_cast<float>(samples);
    if (stage == Stage::Denoise) return options.denoiser == Denoiser::Off ? 0 : 8;
    if (stage == Stage::Compress) return 1 + 3 * bakes(Target::Desktop) + 15 * bakes(Target::Mobile);
    if (stage == Stage::Materials) return 4 * bakes(Target::Desktop) + 45 * bakes(Target::Mobile);
    if (stage == Stage::Layers || stage == Stage::Reflections) return 1;
    return stage == Stage::Texels || stage == Stage::Bounces ? 12 : 5;
}

}  // namespace

Job::Job(const BakeOptions& options)
    : options_(options), memory_(options, [this](const std::string& message) { warn(message); }) {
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

void Job::reuseStage(Stage stage) {
    beginStage(stage);
    report_.stages.back().reused = true;
}

void Job::finish() {
    memory_.forgetTheRest();
    addUpRays();
    endStage();
    finishedCost_ = totalCost_;
    advance(0);
}

void Job::forEach(std::size_t count, const Body& body) {
    // Short runs keep the progress smooth and a cancellation prompt.
    const std::size_t run = std::clamp<std::size_t>(count / 1024, 1, 64);
    std::atomic<std::size_t> done = 0;
    const auto work = [&](const tbb::blocked_range<std::size_t>& range) {
        for (std::size_t i = range.begin(); i < range.end(); ++i) body(i);
        advance(static_cast<float>(done += range.size()) / static_cast<float>(count));
    };
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count, run), work, tbb::simple_partitioner());
}

void Job::share(std::size_t count, const Body& body, const Outputs& outputs) {
    BakeTeam* team = options_.team;
    if (team == nullptr) return forEach(count, body);

    // Runs are dealt out in turn: neighbours share their part of the level, and the costly regions go to everyone.
    const auto members = static_cast<std::size_t>(team->size());
    const std::size_t run = std::clamp<std::size_t>(count / (64 * members), 1, 256);
    const auto shareOf = [&](std::size_t rank) {
        std::vector<std::size_t> indices;
        for (std::size_t first = rank * run; first < count; first += members * run) {
            for (std::size_t i = first; i < std::min(first + run, count); ++i) indices.push_back(i);
        }
        return indices;
    };
    const std::vector<std::size_t> own = shareOf(team->rank());
    forEach(own.size(), [&](std::size_t i) { body(own[i]); });

    ArchiveWriter writer;
    for (const std::size_t index : own) outputs(index, writer);
    const std::vector<Bytes> all = team->exchange(std::move(writer.bytes));
    for (int rank = 0; rank < team->size(); ++rank) {
        if (rank == team->rank()) continue;
        ArchiveReader reader(all[rank]);
        for (const std::size_t index : shareOf(rank)) outputs(index, reader);
    }
}

bool Job::rememberListed(const Key& key, const std::function<void()>& make, const Listing& results) {
    std::vector<std::string> warnings;
    const auto withWarnings = [&](Archive& archive) {
        results(archive);
        archive(warnings);
    };
    const bool reused = memory_.recall(key, withWarnings);
    if (reused) {
        for (const std::string& message : warnings) warn(message);
    } else {
        const std::size_t earlier = report_.warnings.size();
        make();
        warnings.assign(report_.warnings.begin() + static_cast<std::ptrdiff_t>(earlier), report_.warnings.end());
        memory_.keep(key, withWarnings);
    }
    stage().reused = reused;
    return reused;
}

void Job::checkCancelled() const {
    if (options_.cancel != nullptr && *options_.cancel) throw BakeCancelled();
}

void Job::warn(const std::string& message) {
    report_.warnings.push_back(message);
    if (options_.warn) options_.warn(message);
}

void Job::addUpRays() {
    if (options_.team == nullptr) return;
    ArchiveWriter writer;
    for (BakeReport::Stage& each : report_.stages) writer(std::exchange(each.rays, 0));
    for (const Bytes& counts : options_.team->exchange(std::move(writer.bytes))) {
        ArchiveReader reader(counts);
        for (BakeReport::Stage& each : report_.stages) {
            std::uint64_t rays = 0;
            reader(rays);
            each.rays += rays;
        }
    }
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

void parallelFor(std::size_t count, const Job::Body& body) {
    tbb::parallel_for(std::size_t{0}, count, body);
}

}  // namespace sconce::baking
