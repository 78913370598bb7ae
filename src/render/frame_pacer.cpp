// All that a host can measure everywhere is the time between frames. That hides any room to spare under a display's
// beat, and does not say whether pixels are to blame. So each step is a trial, and one that fails is put off for
// longer.

#include "sconce/frame_pacer.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/checks.hpp"

namespace sconce {
namespace {

constexpr float kStepsPerHalving = 8;
constexpr float kPixelsPerStep = 1.19f;  // Two to the power of 2 / 8.
constexpr float kSecondsToRest = 0.25f;  // Longer than the gaps in a slow drag.

constexpr int kFramesInFlight = 2;  // After a step, these still show the cost of the scale before.
constexpr float kHitch = 3.5f;      // Times the median frame. One that misses a display's beat takes two.
constexpr float kLeastFramesInRun = 5;
constexpr float kLeastSecondsInRun = 0.5f;
constexpr float kTolerance = 1.1f;
constexpr float kWideTolerance = 1.3f;  // For a goal that was itself measured.

constexpr float kShortestWait = 1, kLongestWait = 120, kBackOff = 4;

const PacerOptions& checked(const PacerOptions& options) {
    require(options.framesPerSecond > 0 && std::isfinite(options.framesPerSecond), "PacerOptions::framesPerSecond",
            "it must be above 0");
    require(options.leastScale > 0 && options.leastScale <= options.mostScale && options.mostScale <= 1, "PacerOptions",
            "the scales must be above 0 and at most 1, with the least no larger than the most");
    return options;
}

float backedOff(float wait) {
    return std::clamp(kBackOff * wait, kShortestWait, kLongestWait);
}

}  // namespace

FramePacer::FramePacer(const PacerOptions& options)
    : options_(checked(options)),
      lastStep_(static_cast<int>(
          std::ceil(kStepsPerHalving * (std::log2(options.mostScale) - std::log2(options.leastScale))))),
      goal_(1 / options.framesPerSecond),
      waitToRaise_(kShortestWait) {}

std::optional<float> FramePacer::next(Change change, float seconds) {
    if (!(seconds > 0 && std::isfinite(seconds))) seconds = 0;
    if (timing_ && seconds > 0) addFrame(seconds);
    stillFor_ = change == Change::Moving ? 0 : stillFor_ + seconds;
    const bool rests = stillFor_ >= kSecondsToRest;
    const bool draws = change != Change::None || (rests && shownScale_ < options_.mostScale);
    timing_ = draws && !rests;
    if (!draws) return std::nullopt;
    return shownScale_ = rests ? options_.mostScale : scale();
}

float FramePacer::scaleAt(int step) const {
    return std::max(options_.mostScale * std::exp2(-static_cast<float>(step) / kStepsPerHalving), options_.leastScale);
}

void FramePacer::addFrame(float seconds) {
    if (framesToSkip_ > 0) {
        --framesToSkip_;
        return;
    }
    run_.insert(std::upper_bound(run_.begin(), run_.end(), seconds), seconds);
    const float median = run_[run_.size() / 2];
    const auto hitches = std::upper_bound(run_.begin(), run_.end(), kHitch * median);
    const auto frames = static_cast<float>(hitches - run_.begin());
    if (frames < kLeastFramesInRun || frames * median < kLeastSecondsInRun) return;
    const float total = std::accumulate(run_.begin(), hitches, 0.0f);
    run_.clear();
    judge(total / frames, total);
}

void FramePacer::judge(float frameSeconds, float runSeconds) {
    heldFor_ += runSeconds;
    const float wanted = 1 / options_.framesPerSecond;
    if (frameSeconds > goal_ * (goal_ > wanted && !raised_ ? kWideTolerance : kTolerance)) {
        slowFor_ += runSeconds;
        if (!raised_) return lower(frameSeconds);
        waitToRaise_ = backedOff(waitToRaise_);
        return moveTo(step_ + 1);
    }
    slowFor_ = 0;
    if (std::exchange(descent_, std::nullopt)) waitToLower_ = 0;
    if (frameSeconds * kWideTolerance < goal_) goal_ = frameSeconds;
    if (frameSeconds < kTolerance * wanted) goal_ = wanted;
    if (step_ > 0) raise(frameSeconds);
}

void FramePacer::lower(float frameSeconds) {
    if (step_ < lastStep_) {
        if (!descent_ && slowFor_ < waitToLower_) return;
        constexpr float kNewLoad = 1.8f;  // Less may be the old one, at a scale that only just held.
        if (!descent_) waitToRaise_ = frameSeconds > kNewLoad * goal_ ? kShortestWait : backedOff(waitToRaise_);
        if (!descent_) descent_ = {step_, frameSeconds};
        const float steps = std::ceil(std::log(frameSeconds / goal_) / std::log(kPixelsPerStep));
        return moveTo(step_ + static_cast<int>(std::min(steps, static_cast<float>(lastStep_))));
    }
    // No scale reaches the goal. If fewer pixels did not even help, the processor or the display sets the pace.
    goal_ = frameSeconds;
    const std::optional<Trial> start = std::exchange(descent_, std::nullopt);
    constexpr float kLeastGainPerStep = 1.03f;
    if (!start ||
        start->frameSeconds > frameSeconds * std::pow(kLeastGainPerStep, static_cast<float>(step_ - start->step)))
        return;
    waitToLower_ = backedOff(std::max(waitToLower_, kShortestWait));
    moveTo(start->step);
}

void FramePacer::raise(float frameSeconds) {
    const bool surelyFits = frameSeconds * kPixelsPerStep < goal_;
    // If the last step up has held, the load has changed, and the failures before it say nothing.
    if (!surelyFits && heldFor_ < (raised_ ? kShortestWait : waitToRaise_)) return;
    moveTo(step_ - 1);
    raised_ = true;
}

void FramePacer::moveTo(int step) {
    step_ = std::min(step, lastStep_);
    run_.clear();
    framesToSkip_ = kFramesInFlight;
    heldFor_ = slowFor_ = 0;
    raised_ = false;
}

}  // namespace sconce
