#include "bake/run/progress.hpp"

#include <algorithm>
#include <utility>

namespace sconce::baking {

void Progress::expect(StageCosts costs) {
    costs_ = std::move(costs);
    totalCost_ = 0;
    for (const auto& [name, cost] : costs_) totalCost_ += cost;
}

void Progress::begin(const std::string& name, Clock::time_point start) {
    if (!report_.stages.empty()) endStage(start);
    report_.stages.push_back({.name = name});
    stageCost_ = costs_.at(name);
    stageStart_ = start;
    foundAll_ = true;
    advance(0);
}

void Progress::advance(float shareOfStage) {
    if (options_.cancel != nullptr && *options_.cancel) throw BakeCancelled();
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock || !options_.onProgress) return;
    fraction_ = std::clamp((finishedCost_ + stageCost_ * shareOfStage) / totalCost_, fraction_, 1.0f);
    options_.onProgress({.stage = report_.stages.back().name, .fraction = fraction_});
}

void Progress::warn(const std::string& message) {
    report_.warnings.push_back(message);
    if (options_.warn) options_.warn(message);
}

void Progress::noteLookup(bool found) {
    report_.stages.back().reused = foundAll_ = foundAll_ && found;
}

BakeReport Progress::finish() {
    endStage(Clock::now());
    finishedCost_ = totalCost_;
    advance(0);
    if (options_.team == nullptr) return report_;

    ArchiveWriter writer;
    for (BakeReport::Stage& stage : report_.stages) writer(std::exchange(stage.rays, 0));
    for (const Bytes& counts : options_.team->exchange(std::move(writer.bytes))) {
        ArchiveReader reader(counts);
        for (BakeReport::Stage& stage : report_.stages) {
            std::uint64_t rays = 0;
            reader(rays);
            stage.rays += rays;
        }
    }
    return report_;
}

void Progress::endStage(Clock::time_point end) {
    report_.stages.back().seconds = std::chrono::duration<double>(end - stageStart_).count();
    report_.stages.back().rays = rays_.combine(std::plus<>());
    rays_.clear();
    finishedCost_ += stageCost_;
}

}  // namespace sconce::baking
