#pragma once

#include <vector>

#include <glm/mat3x3.hpp>

#include "sconce/bounds.hpp"
#include "sconce/particles.hpp"
#include "world/particles/flight.hpp"
#include "world/particles/schedule.hpp"

namespace sconce::world {

/// One emitter and its particles, oldest first. Each property is an array, so that the loops over them vectorise.
/// A particle that dies keeps its place until all before it have died too: nothing is moved, and the order, which
/// settles ties when they are sorted, never changes.
class ParticleSystem {
public:
    /// Each array has `size` values. Positions are relative to `origin()`.
    struct Now {
        std::size_t size;
        const float* x;
        const float* y;
        const float* z;
        const float* shareOfLife;  ///< 1 or more for the dead.
        const float* turns;
        const float* scale;
    };

    ParticleSystem(EmitterId id, const ParticleEmitter& emitter, Tick now);

    void advanceTo(Tick now);

    void move(const glm::vec3& position) { emitter_.position = position; }
    void aim(const glm::vec3& direction) { emitter_.direction = direction; }
    void stop() { schedule_.stop(); }
    void restart();
    /// Nobody can name it any more, so it may go once it is spent.
    void abandon() { abandoned_ = true; }

    EmitterId id() const { return id_; }
    const ParticleEmitter& emitter() const { return emitter_; }
    bool abandoned() const { return abandoned_; }
    bool spent() const { return schedule_.finished() && first_ == born_.size(); }

    const glm::vec3& origin() const { return origin_; }
    Now now() const;
    /// Around the middles of the particles, relative to `origin()`.
    const Bounds& bounds() const { return bounds_; }
    std::size_t count() const;
    std::vector<Particle> list() const;

private:
    // The low bits of a tick. Differences of them are right for far longer than any life.
    using ShortTick = std::uint32_t;

    // Where a particle was, and how it moved, when it was born or last bounced.
    struct Launch {
        ShortTick time;
        glm::vec3 position;
        glm::vec3 velocity;
        float turns;
        float spin;
    };

    template <class Visit>
    void forEachArray(const Visit& visit);

    void dropDead(Tick elapsed);
    void emit(Tick since);
    void create(std::size_t index, const Schedule::Birth& birth, const glm::vec3& source, const glm::mat3& aim);
    void launch(std::size_t index, const Launch& launch);
    void bounce(std::size_t index);
    void fly();
    void flyBlock(std::size_t first, std::size_t count);

    EmitterId id_;
    ParticleEmitter emitter_;
    Schedule schedule_;
    Drag drag_;
    glm::vec3 origin_;
    glm::vec3 lastPosition_;  // The emitter's, at the last step.
    float floor_;             // Above the origin.
    Bounds bounds_;
    Tick now_;
    bool abandoned_ = false;

    std::size_t first_ = 0;  // All before it are dead.
    std::vector<ShortTick> born_, launched_, lands_;
    std::vector<float> life_, scale_;  // Lives are in ticks.
    std::vector<float> launchX_, launchY_, launchZ_, velocityX_, velocityY_, velocityZ_, launchTurns_, spin_;
    std::vector<float> x_, y_, z_, turns_, shareOfLife_;
};

}  // namespace sconce::world
