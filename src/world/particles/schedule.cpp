#include "world/particles/schedule.hpp"

#include <limits>

#include "core/random.hpp"

namespace sconce::world {

Schedule::Schedule(const ParticleEmitter& emitter, Tick now)
    : rate_(emitter.rate),
      burstInterval_(emitter.burstInterval),
      burstSize_(emitter.burst),
      seed_(emitter.seed),
      start_(now + ticksIn(emitter.delay)),
      // Even an emitter that lasts no time has its first burst.
      end_(start_ + std::max<Tick>(ticksIn(emitter.duration.value_or(std::numeric_limits<float>::max())), 1)) {}

Tick Schedule::nextOfStream() const {
    return rate_ > 0 ? start_ + ticksIn(static_cast<double>(streamed_) / rate_) : end_;
}

Tick Schedule::nextBurst() const {
    const bool another = burstSize_ > 0 && (bursts_ == 0 || burstInterval_ > 0);
    return another ? start_ + ticksIn(static_cast<double>(bursts_) * burstInterval_) : end_;
}

std::optional<Schedule::Birth> Schedule::take(Tick now) {
    const Tick stream = nextOfStream();
    const Tick burst = nextBurst();
    const Tick time = std::min(stream, burst);
    if (time > now || time >= end_) return std::nullopt;
    if (stream < burst) return Birth{time, hash(seed_, streamed_++), false};

    const Birth birth{time, hash(seed_, bursts_, takenOfBurst_), true};
    if (++takenOfBurst_ == burstSize_) {
        takenOfBurst_ = 0;
        ++bursts_;
    }
    return birth;
}

void Schedule::skipTo(Tick time) {
    const double seconds = static_cast<double>(std::min(time, end_) - start_) / kTicksPerSecond;
    if (seconds <= 0) return;
    streamed_ = std::max(streamed_, static_cast<std::int64_t>(seconds * rate_));
    if (burstSize_ == 0) return;
    bursts_ = std::max(bursts_, burstInterval_ > 0 ? static_cast<std::int64_t>(seconds / burstInterval_) : 1);
}

}  // namespace sconce::world
