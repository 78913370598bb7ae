#include "sconce/particles.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "core/change_log.hpp"
#include "scene/validation/emitter_limits.hpp"
#include "sconce/error.hpp"
#include "world/particles/swarm.hpp"

namespace sconce {
namespace {

std::string placeOfEmitter(const ParticleEmitter& emitter) {
    return emitter.name.empty() ? "an emitter" : fmt::format("emitter \"{}\"", emitter.name);
}

void requireFinite(const glm::vec3& vector, const char* where) {
    if (!std::isfinite(vector.x + vector.y + vector.z)) throw Error(where, "a coordinate is not finite");
}

}  // namespace

Particles::Particles(std::span<const ParticleEmitter> emitters, std::size_t materialCount)
    : materialCount_(materialCount) {
    for (const ParticleEmitter& emitter : emitters) add(emitter);
}

Particles::~Particles() = default;
Particles::Particles(Particles&&) noexcept = default;
Particles& Particles::operator=(Particles&&) noexcept = default;

EmitterId Particles::add(const ParticleEmitter& emitter) {
    validate(emitter, placeOfEmitter(emitter), materialCount_, reserved_);
    reserved_ += peakCount(emitter);
    return swarms_.emplace_back(EmitterId{nextStamp()}, emitter, world::ticksIn(time_)).id();
}

void Particles::burst(const ParticleEmitter& emitter) {
    if (emitter.burst < 1) throw Error(placeOfEmitter(emitter), "its burst must be at least 1");
    ParticleEmitter once = emitter;
    once.seed += bursts_;
    once.rate = 0;
    once.burstInterval = 0;
    add(once);
    swarms_.back().abandon();
    ++bursts_;
}

EmitterId Particles::find(std::string_view name) const {
    std::string names;
    for (const world::Swarm& swarm : swarms_) {
        const std::string& own = swarm.emitter().name;
        if (swarm.abandoned() || own.empty()) continue;
        if (own == name) return swarm.id();
        names += fmt::format("{}\"{}\"", names.empty() ? "" : ", ", own);
    }
    throw Error(fmt::format("there is no emitter \"{}\"; {}", name,
                            names.empty() ? "none has a name" : "the emitters are " + names));
}

std::size_t Particles::placeFor(EmitterId id) const {
    const auto before = [id](const world::Swarm& swarm) { return swarm.id() < id; };
    return std::partition_point(swarms_.begin(), swarms_.end(), before) - swarms_.begin();
}

bool Particles::contains(EmitterId id) const {
    const std::size_t index = placeFor(id);
    return index < swarms_.size() && swarms_[index].id() == id && !swarms_[index].abandoned();
}

std::size_t Particles::indexOf(EmitterId id) const {
    if (!contains(id)) throw Error("that emitter was removed, or never added");
    return placeFor(id);
}

const ParticleEmitter& Particles::emitter(EmitterId id) const {
    return swarms_[indexOf(id)].emitter();
}

void Particles::move(EmitterId id, const glm::vec3& position) {
    requireFinite(position, "moving an emitter");
    swarms_[indexOf(id)].move(position);
}

void Particles::aim(EmitterId id, const glm::vec3& direction) {
    requireFinite(direction, "aiming an emitter");
    if (direction == glm::vec3(0)) throw Error("aiming an emitter", "the direction has no length");
    swarms_[indexOf(id)].aim(direction);
}

void Particles::stop(EmitterId id) {
    swarms_[indexOf(id)].stop();
}

void Particles::restart(EmitterId id) {
    world::Swarm& swarm = swarms_[indexOf(id)];
    validate(swarm.emitter(), placeOfEmitter(swarm.emitter()), materialCount_, static_cast<double>(count()));
    swarm.restart();
}

void Particles::remove(EmitterId id) {
    world::Swarm& swarm = swarms_[indexOf(id)];
    swarm.stop();
    swarm.abandon();
}

void Particles::clear() {
    swarms_.clear();
    reserved_ = 0;
}

std::size_t Particles::count() const {
    std::size_t total = 0;
    for (const world::Swarm& swarm : swarms_) total += swarm.count();
    return total;
}

std::size_t Particles::count(EmitterId id) const {
    return swarms_[indexOf(id)].count();
}

std::vector<Particle> Particles::list(EmitterId id) const {
    return swarms_[indexOf(id)].list();
}

void Particles::advance(double seconds) {
    if (!(seconds > 0)) return;
    time_ += seconds;
    for (world::Swarm& swarm : swarms_) swarm.advanceTo(world::ticksIn(time_));
    std::erase_if(swarms_, [](const world::Swarm& swarm) { return swarm.abandoned() && swarm.spent(); });
    reserved_ = 0;
    for (const world::Swarm& swarm : swarms_) reserved_ += peakCount(swarm.emitter());
}

}  // namespace sconce
