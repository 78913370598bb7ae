#pragma once

#include <array>
#include <atomic>
#include <csignal>

namespace sconce::app {

/// While one lives, Ctrl-C and its like are only noted, so that files can be tidied. They take effect when it ends.
class HeldSignals {
public:
    HeldSignals() {
        for (std::size_t i = 0; i < kSignals.size(); ++i) {
            earlier_[i] = std::signal(kSignals[i], [](int number) { noted_ = number; });
            if (earlier_[i] == SIG_IGN) std::signal(kSignals[i], SIG_IGN);  // As under nohup.
        }
    }

    ~HeldSignals() {
        for (std::size_t i = 0; i < kSignals.size(); ++i) std::signal(kSignals[i], earlier_[i]);
        if (const int number = noted_.exchange(0)) std::raise(number);
    }

    HeldSignals(const HeldSignals&) = delete;
    HeldSignals& operator=(const HeldSignals&) = delete;

    static bool anyCame() { return noted_ != 0; }

private:
    static constexpr std::array kSignals{SIGINT, SIGTERM, SIGHUP};
    static inline std::atomic<int> noted_ = 0;

    std::array<void (*)(int), kSignals.size()> earlier_{};
};

}  // namespace sconce::app
