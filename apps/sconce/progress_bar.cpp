#include "progress_bar.hpp"

#include <cmath>

#include <fmt/core.h>

#include "host.hpp"

namespace sconce::app {
namespace {

constexpr std::size_t kBarWidth = 30;
constexpr float kEnoughToJudge = 0.08f;  // The share of the work before which an estimate would be a guess.

std::string timeLeft(float fraction, double elapsed) {
    if (fraction < kEnoughToJudge) return "";
    const long seconds = std::lround(elapsed * (1 - fraction) / fraction);
    return fmt::format("{}:{:02} left", seconds / 60, seconds % 60);
}

}  // namespace

ProgressBar::ProgressBar() : inTerminal_(errorsGoToTerminal()) {}

void ProgressBar::show(const BakeProgress& progress) {
    using namespace std::chrono_literals;
    const Clock::time_point now = Clock::now();
    const bool due = now - lastShown_ >= (inTerminal_ ? 100ms : 5000ms);
    // Nothing shows before the first stage is through or slow, so that a refusal stands alone.
    if (!due && (progress.stage == lastStage_ || progress.fraction < kEnoughToJudge)) return;
    lastShown_ = now;
    lastStage_ = progress.stage;

    const auto filled = static_cast<std::size_t>(progress.fraction * kBarWidth);
    clear();
    fmt::print(stderr, "[{:<{}}] {:3.0f}%  {:<11}  {}{}", std::string(filled, '#'), kBarWidth, progress.fraction * 100,
               progress.stage, timeLeft(progress.fraction, std::chrono::duration<double>(now - start_).count()),
               inTerminal_ ? "" : "\n");
    drawn_ = inTerminal_;
}

void ProgressBar::clear() {
    if (drawn_) std::fputs("\r\x1b[K", stderr);
    drawn_ = false;
}

}  // namespace sconce::app
