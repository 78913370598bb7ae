#include "world/particles/particle_system.hpp"

#include <array>
#include <cassert>
#include <limits>

#include <glm/trigonometric.hpp>

#include "core/math.hpp"
#include "core/random.hpp"

namespace sconce::world {
namespace {

constexpr float kDegreesPerTurn = 360;
constexpr float kSecondsPerTick = 1 / kTicksPerSecond;
constexpr float kNoFloor = std::numeric_limits<float>::lowest();
constexpr std::size_t kFlightBlock = 512;  // Particles whose numbers all stay in the nearest cache.

float ticksBetween(std::uint32_t earlier, std::uint32_t later) {
    return static_cast<float>(static_cast<std::int32_t>(later - earlier));
}

// Folds the values in halves, since compilers will not reorder a running minimum of floats to vectorise it.
void widenTo(std::span<const float> values, float& least, float& most) {
    assert(!values.empty() && values.size() <= kFlightBlock);
    std::array<float, kFlightBlock / 2> lows, highs;
    const float* low = values.data();
    const float* high = values.data();
    for (std::size_t count = values.size(); count > 1; low = lows.data(), high = highs.data()) {
        const std::size_t other = count / 2;
        count -= other;
        for (std::size_t i = 0; i < count; ++i) lows[i] = std::min(low[i], low[i + other]);
        for (std::size_t i = 0; i < count; ++i) highs[i] = std::max(high[i], high[i + other]);
    }
    least = std::min(least, *low);
    most = std::max(most, *high);
}

}  // namespace

ParticleSystem::ParticleSystem(EmitterId id, const ParticleEmitter& emitter, Tick now)
    : id_(id),
      emitter_(emitter),
      schedule_(emitter, now),
      drag_(emitter.drag),
      origin_(emitter.position),
      lastPosition_(emitter.position),
      floor_(emitter.floor ? *emitter.floor - origin_.y : kNoFloor),
      now_(now) {
    advanceTo(now);
}

template <class Visit>
void ParticleSystem::forEachArray(const Visit& visit) {
    for (auto* stamps : {&born_, &launched_, &lands_}) visit(*stamps);
    for (auto* numbers : {&life_, &scale_, &launchX_, &launchY_, &launchZ_, &velocityX_, &velocityY_, &velocityZ_,
                          &launchTurns_, &spin_, &x_, &y_, &z_, &turns_, &shareOfLife_}) {
        visit(*numbers);
    }
}

void ParticleSystem::restart() {
    schedule_ = Schedule(emitter_, now_);
    advanceTo(now_);
}

void ParticleSystem::advanceTo(Tick now) {
    assert(now >= now_);
    const Tick since = now_;
    now_ = now;
    dropDead(now - since);
    emit(since);
    if (emitter_.floor) {
        for (std::size_t i = first_; i < lands_.size(); ++i) {
            while (static_cast<std::int32_t>(static_cast<ShortTick>(now) - lands_[i]) >= 0) bounce(i);
        }
    }
    fly();
}

void ParticleSystem::dropDead(Tick elapsed) {
    if (elapsed > ticksIn(emitter_.life.most)) first_ = born_.size();
    while (first_ < born_.size() && ticksBetween(born_[first_], static_cast<ShortTick>(now_)) >= life_[first_])
        ++first_;
    if (2 * first_ <= born_.size()) return;
    forEachArray([&](auto& values) { values.erase(values.begin(), values.begin() + first_); });
    first_ = 0;
}

void ParticleSystem::emit(Tick since) {
    schedule_.skipTo(now_ - ticksIn(emitter_.life.most) - 1);
    std::vector<Schedule::Birth> births;
    while (const std::optional<Schedule::Birth> birth = schedule_.take(now_)) {
        if (now_ - birth->time <= ticksIn(emitter_.life.most)) births.push_back(*birth);
    }
    const glm::vec3 way = emitter_.position - lastPosition_;
    lastPosition_ = emitter_.position;
    if (births.empty()) return;

    std::size_t index = born_.size();
    forEachArray([size = index + births.size()](auto& values) { values.resize(size); });
    const glm::mat3 aim = frameAround(normalizeOr(emitter_.direction, {0, 1, 0}));
    const auto step = static_cast<float>(std::max<Tick>(now_ - since, 1));
    for (const Schedule::Birth& birth : births) {
        const float lag = birth.inBurst ? 0 : static_cast<float>(now_ - birth.time) / step;
        create(index++, birth, emitter_.position - origin_ - way * lag, aim);
    }
}

void ParticleSystem::create(std::size_t index, const Schedule::Birth& birth, const glm::vec3& source,
                            const glm::mat3& aim) {
    auto random = [key = birth.key]() mutable { return unitFloat(hash(key += 0x9e3779b9U)); };
    const auto within = [&](const Interval& interval) {
        return interval.least + (interval.most - interval.least) * random();
    };
    born_[index] = static_cast<ShortTick>(birth.time);
    life_[index] = std::max(within(emitter_.life) * kTicksPerSecond, 1.0f);
    scale_[index] = within(emitter_.scale);

    // Even over the cap of a sphere, by Archimedes' theorem.
    const float cosine = within({std::cos(glm::radians(emitter_.spread)), 1});
    const float sine = std::sqrt(std::max(1 - cosine * cosine, 0.0f));
    const float around = 2 * kPi * random();
    const glm::vec3 direction = aim * glm::vec3(sine * std::cos(around), sine * std::sin(around), cosine);
    launch(index, {.time = born_[index],
                   .position = source + (glm::vec3{random(), random(), random()} - 0.5f) * emitter_.box,
                   .velocity = direction * within(emitter_.speed),
                   .turns = within(emitter_.rotation) / kDegreesPerTurn,
                   .spin = within(emitter_.spin) / kDegreesPerTurn});
}

void ParticleSystem::launch(std::size_t index, const Launch& launch) {
    launched_[index] = launch.time;
    launchX_[index] = launch.position.x;
    launchY_[index] = std::max(launch.position.y, floor_);
    launchZ_[index] = launch.position.z;
    velocityX_[index] = launch.velocity.x;
    velocityY_[index] = launch.velocity.y;
    velocityZ_[index] = launch.velocity.z;
    launchTurns_[index] = launch.turns;
    spin_[index] = launch.spin;
    if (!emitter_.floor) return;

    const float left = (life_[index] - ticksBetween(born_[index], launch.time)) * kSecondsPerTick;
    const std::optional<float> flight =
        timeToLand(launchY_[index] - floor_, launch.velocity.y, emitter_.gravity.y, drag_, left);
    constexpr ShortTick kBeyondAnyLife = 1U << 30;
    lands_[index] =
        launch.time + (flight && left > 0 ? static_cast<ShortTick>(*flight * kTicksPerSecond) + 1 : kBeyondAnyLife);
}

void ParticleSystem::bounce(std::size_t index) {
    const float seconds = ticksBetween(launched_[index], lands_[index]) * kSecondsPerTick;
    const Travel travel = drag_.after(seconds);
    const glm::vec3 start(launchX_[index], launchY_[index], launchZ_[index]);
    const glm::vec3 before(velocityX_[index], velocityY_[index], velocityZ_[index]);
    const glm::vec3 position = start + before * travel.perVelocity + emitter_.gravity * travel.perGravity;
    const glm::vec3 after = drag_.velocityAfter(travel, before, emitter_.gravity) * emitter_.bounce;

    // Ever shorter hops would never end, so it comes to rest. From then on `fly` holds it on the floor.
    constexpr float kShortestHop = 0.05f;  // Seconds.
    const bool rests = 2 * std::abs(after.y) < -emitter_.gravity.y * kShortestHop;
    launch(index, {.time = lands_[index],
                   .position = {position.x, floor_, position.z},
                   .velocity = rests ? glm::vec3(0) : glm::vec3(after.x, std::abs(after.y), after.z),
                   .turns = launchTurns_[index] + spin_[index] * seconds,
                   .spin = rests ? 0 : spin_[index] * emitter_.bounce});
}

void ParticleSystem::fly() {
    bounds_ = {};
    for (std::size_t first = first_; first < born_.size(); first += kFlightBlock) {
        const std::size_t count = std::min(kFlightBlock, born_.size() - first);
        flyBlock(first, count);
        widenTo({&x_[first], count}, bounds_.min.x, bounds_.max.x);
        widenTo({&y_[first], count}, bounds_.min.y, bounds_.max.y);
        widenTo({&z_[first], count}, bounds_.min.z, bounds_.max.z);
    }
}

// Each result has a loop of its own, over few arrays, which lets compilers prove that they may vectorise it.
void ParticleSystem::flyBlock(std::size_t first, std::size_t count) {
    const auto now = static_cast<ShortTick>(now_);
    const Drag drag = drag_;
    std::array<float, kFlightBlock> seconds, perVelocity, perGravity;
    for (std::size_t i = 0; i < count; ++i) {
        seconds[i] = ticksBetween(launched_[first + i], now) * kSecondsPerTick;
        const Travel travel = drag.after(seconds[i]);
        perVelocity[i] = travel.perVelocity;
        perGravity[i] = travel.perGravity;
    }
    const auto along = [&](float* to, const float* from, const float* velocity, float gravity, float least) {
        for (std::size_t i = 0; i < count; ++i) {
            to[i] = std::max(from[i] + velocity[i] * perVelocity[i] + gravity * perGravity[i], least);
        }
    };
    along(&x_[first], &launchX_[first], &velocityX_[first], emitter_.gravity.x, kNoFloor);
    along(&y_[first], &launchY_[first], &velocityY_[first], emitter_.gravity.y, floor_);
    along(&z_[first], &launchZ_[first], &velocityZ_[first], emitter_.gravity.z, kNoFloor);
    for (std::size_t i = first; i < first + count; ++i) turns_[i] = launchTurns_[i] + spin_[i] * seconds[i - first];
    for (std::size_t i = first; i < first + count; ++i) shareOfLife_[i] = ticksBetween(born_[i], now) / life_[i];
}

ParticleSystem::Now ParticleSystem::now() const {
    const auto from = [&](const std::vector<float>& values) { return values.data() + first_; };
    return {born_.size() - first_, from(x_), from(y_), from(z_), from(shareOfLife_), from(turns_), from(scale_)};
}

std::size_t ParticleSystem::count() const {
    return std::count_if(shareOfLife_.begin() + first_, shareOfLife_.end(), [](float share) { return share < 1; });
}

std::vector<Particle> ParticleSystem::list() const {
    std::vector<Particle> living;
    for (std::size_t i = first_; i < born_.size(); ++i) {
        if (shareOfLife_[i] >= 1) continue;
        living.push_back({.position = origin_ + glm::vec3(x_[i], y_[i], z_[i]),
                          .age = ticksBetween(born_[i], static_cast<ShortTick>(now_)) * kSecondsPerTick,
                          .life = life_[i] * kSecondsPerTick,
                          .scale = scale_[i],
                          .rotation = turns_[i] * kDegreesPerTurn});
    }
    return living;
}

}  // namespace sconce::world
