#pragma once

#include <chrono>
#include <map>
#include <mutex>

#include "bake/run/workers.hpp"

namespace sconce::baking {

/// The usual time of each stage, by its name, in any unit.
using StageCosts = std::map<std::string, float>;

/// Lists and times the stages as they run, and passes progress and warnings on to the bake's caller.
class Progress {
public:
    using Clock = std::chrono::steady_clock;

    Progress(const BakeOptions& options, RayCounter& rays) : options_(options), rays_(rays) {}

    /// Paces the progress. Call it before the first stage, and again once more is known.
    void expect(StageCosts costs);

    /// Ends the current stage and starts the next, which must have a cost.
    void begin(const std::string& name, Clock::time_point start = Clock::now());

    /// Any thread may call it. It throws `BakeCancelled` if the caller has asked for that.
    void advance(float shareOfStage);

    void warn(const std::string& message);

    /// A stage counts as reused if it looked for results in the cache, and found them all.
    void noteLookup(bool found);

    /// The stages and the warnings so far.
    const BakeReport& report() const { return report_; }

    /// Ends the last stage. The rays of a team's members are added up.
    BakeReport finish();

private:
    void endStage(Clock::time_point end);

    const BakeOptions& options_;
    RayCounter& rays_;
    BakeReport report_;
    StageCosts costs_;
    float totalCost_ = 0;
    float finishedCost_ = 0;
    float stageCost_ = 0;
    float fraction_ = 0;
    bool foundAll_ = true;
    Clock::time_point stageStart_;
    std::mutex mutex_;
};

}  // namespace sconce::baking
