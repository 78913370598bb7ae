#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "sconce/emitter.hpp"

namespace sconce {

namespace world {
class ParticleSystem;
struct State;
}  // namespace world

/// Names an emitter. No other, in any world, is ever given the same one.
enum class EmitterId : std::uint64_t {};

/// A living particle, as it is now.
struct Particle {
    glm::vec3 position{0};
    float age = 0;  ///< In seconds.
    float life = 0;
    float scale = 1;
    float rotation = 0;  ///< In degrees.
};

/// The emitters of a world, and their particles. These depend on the seeds and the time alone, never on the steps in
/// which that time passed. A malformed emitter, or an id that names none, throws `Error` and changes nothing.
class Particles {
public:
    /// An emitter is refused if all of them together could then have more particles than this at once.
    static constexpr std::size_t kMostParticles = kMostLiveParticles;

    /// Emitters may name any of the scene's first `materialCount` materials.
    explicit Particles(std::span<const ParticleEmitter> emitters = {}, std::size_t materialCount = 0);
    ~Particles();
    Particles(Particles&&) noexcept;
    Particles& operator=(Particles&&) noexcept;

    /// Starts an emitter, which stays until it is removed.
    EmitterId add(const ParticleEmitter& emitter);
    /// Emits `emitter.burst` particles once, and forgets the emitter with the last of them. Each call adds one more
    /// to the seed, so that no two explosions look alike.
    void burst(const ParticleEmitter& emitter);

    /// The first emitter of that name. The error lists the names that exist.
    EmitterId find(std::string_view name) const;
    bool contains(EmitterId id) const;
    const ParticleEmitter& emitter(EmitterId id) const;

    /// Particles in flight stay where they are. Those of the next step are strewn along the way, as a smooth trail.
    void move(EmitterId id, const glm::vec3& position);
    void aim(EmitterId id, const glm::vec3& direction);
    /// It makes no more particles until it is restarted.
    void stop(EmitterId id);
    /// Begins again with its delay and its burst.
    void restart(EmitterId id);
    /// Its particles live out their lives.
    void remove(EmitterId id);
    /// Removes every emitter and particle at once.
    void clear();

    std::size_t count() const;
    std::size_t count(EmitterId id) const;
    /// Oldest first.
    std::vector<Particle> list(EmitterId id) const;

    // A `World` calls these two. Time cannot run back for particles, so a negative step leaves them as they are.
    void advance(double seconds);
    void setMaterialCount(std::size_t count) { materialCount_ = count; }

private:
    friend struct world::State;

    std::size_t placeFor(EmitterId id) const;
    std::size_t indexOf(EmitterId id) const;

    std::vector<world::ParticleSystem> systems_;  // By rising id.
    std::size_t materialCount_;
    double reserved_ = 0;  // The most particles that the systems can have at once.
    std::uint32_t bursts_ = 0;
    double time_ = 0;
};

}  // namespace sconce
