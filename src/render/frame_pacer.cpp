// All that a host can measure everywhere is the time between frames. That hides any room to spare under a display's
// beat, and does not say whether pixels are to blame. So each step is a trial, and one that fails is put off for
// longer.

#include "sconce/frame_pacer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/checks.hpp"

namespace sconce {
namespace {

constexpr float kStepsPerHalving = 8;
constexpr float kPixelsPerStep = 1.19f;  // Two to the power of 2 / 8.
constexpr float kSecondsToRest = 0.25f;  // Longer than the gaps in a slow drag.

constexpr int kFramesInFlight = 2;  // After a step, these still show the cost of the scale before.
constexpr int kLeastFramesInRun = 6;
constexpr float kLeastSecondsInRun = 0.5f;
constexpr float kTolerance = 1.1f;

constexpr float kShortestWait = 1, kLongestWait = 120, kBackOff = 4;
constexpr float kSecondsOnTrial = 10;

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

// A run is judged by its mean without its two slowest frames, so that a hitch changes nothing.
void FramePacer::addFrame(float seconds) {
    if (++run_.frames <= 0) return;
    if (seconds > run_.slowest) std::swap(seconds, run_.slowest);
    if (seconds > run_.secondSlowest) std::swap(seconds, run_.secondSlowest);
    run_.seconds += seconds;
    if (run_.frames < kLeastFramesInRun || run_.seconds < kLeastSecondsInRun) return;

    const Run run = std::exchange(run_, {});
    const float frameSeconds = run.seconds / static_cast<float>(run.frames - 2);
    heldFor_ += run.seconds;
    if (frameSeconds > kTolerance * goal_) {
        slowFor_ += run.seconds;
        return lower(frameSeconds);
    }
    slowFor_ = 0;
    if (std::exchange(descent_, std::nullopt)) waitToLower_ = 0;
    if (frameSeconds * kTolerance < goal_) goal_ = std::max(frameSeconds, 1 / options_.framesPerSecond);
    if (step_ > 0) raise(frameSeconds);
}

void FramePacer::lower(float frameSeconds) {
    if (raised_ && heldFor_ < kSecondsOnTrial) {
        waitToRaise_ = backedOff(waitToRaise_);
        return moveTo(step_ + 1);
    }
    if (step_ < lastStep_) {
        if (!descent_ && slowFor_ < waitToLower_) return;
        if (!descent_) descent_ = {step_, frameSeconds};
        waitToRaise_ = kShortestWait;
        const float steps = std::ceil(std::log(frameSeconds / goal_) / std::log(kPixelsPerStep));
        return moveTo(step_ + static_cast<int>(std::min(steps, static_cast<float>(lastStep_))));
    }
    // No scale reaches the goal. If fewer pixels did not even help, the processor or the display sets the pace.
    goal_ = frameSeconds;
    const std::optional<Trial> start = std::exchange(descent_, std::nullopt);
    if (!start || start->frameSeconds > kTolerance * frameSeconds) return;
    waitToLower_ = backedOff(std::max(waitToLower_, kShortestWait));
    moveTo(start->step);
}

void FramePacer::raise(float frameSeconds) {
    const bool surelyFits = frameSeconds * kPixelsPerStep < goal_;
    if (!surelyFits && heldFor_ < waitToRaise_) return;
    if (raised_) waitToRaise_ = kShortestWait;  // The last step held, so the load has changed.
    moveTo(step_ - 1);
    raised_ = true;
}

void FramePacer::moveTo(int step) {
    step_ = std::min(step, lastStep_);
    run_ = {.frames = -kFramesInFlight};
    heldFor_ = slowFor_ = 0;
    raised_ = false;
}

}  // namespace sconce
