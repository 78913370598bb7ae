#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include "sconce/emitter.hpp"

namespace sconce::world {

/// Particles keep time in whole ticks, which are as exact after a week as in the first second.
using Tick = std::int64_t;
inline constexpr float kTicksPerSecond = 65536;

inline Tick ticksIn(double seconds) {
    constexpr double kNever = 1e12;  // Seconds. A few of these still fit in a tick.
    return std::llround(std::fmin(seconds, kNever) * kTicksPerSecond);
}

/// When an emitter's particles are born: the steady stream and the bursts, merged in order.
class Schedule {
public:
    struct Birth {
        Tick time;
        std::uint32_t key;  ///< Its own random number, whatever became of those before it.
        bool inBurst;
    };

    Schedule(const ParticleEmitter& emitter, Tick now);

    /// Takes the next birth, if that is due by `now`.
    std::optional<Birth> take(Tick now);
    /// Passes over births before `time`, however many, though it may leave the last few.
    void skipTo(Tick time);
    void stop() { end_ = start_; }
    bool finished() const { return std::min(nextOfStream(), nextBurst()) >= end_; }

private:
    Tick nextOfStream() const;
    Tick nextBurst() const;

    double rate_;
    double burstInterval_;
    int burstSize_;
    std::uint32_t seed_;
    Tick start_;
    Tick end_;  // Nothing is born from here on.
    std::int64_t streamed_ = 0;
    std::int64_t bursts_ = 0;
    int takenOfBurst_ = 0;
};

}  // namespace sconce::world
