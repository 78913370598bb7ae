#pragma once

#include <chrono>
#include <string>

#include "sconce/bake.hpp"

namespace sconce::app {

/// Shows a bake's progress on stderr: one line redrawn in a terminal, and a line now and then in a log.
class ProgressBar {
public:
    ProgressBar();
    ~ProgressBar() { clear(); }

    void show(const BakeProgress& progress);

    /// Makes way for other output.
    void clear();

private:
    using Clock = std::chrono::steady_clock;

    bool inTerminal_;
    bool drawn_ = false;
    Clock::time_point start_ = Clock::now();
    Clock::time_point lastShown_ = start_;
    std::string lastStage_;
};

}  // namespace sconce::app
