#include "sconce/particles.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/change_log.hpp"
#include "core/checks.hpp"
#include "scene/validation/validation.hpp"
#include "world/particles/particle_system.hpp"

namespace sconce {
namespace {

std::string placeOfEmitter(const ParticleEmitter& emitter) {
    return emitter.name.empty() ? "an emitter" : fmt::format("emitter \"{}\"", emitter.name);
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
    return systems_.emplace_back(EmitterId{nextStamp()}, emitter, world::ticksIn(time_)).id();
}

void Particles::burst(const ParticleEmitter& emitter) {
    if (emitter.burst < 1) throw Error(placeOfEmitter(emitter), "its burst must be at least 1");
    ParticleEmitter once = emitter;
    once.seed += bursts_;
    once.rate = 0;
    once.burstInterval = 0;
    add(once);
    systems_.back().abandon();
    ++bursts_;
}

EmitterId Particles::find(std::string_view name) const {
    std::string names;
    for (const world::ParticleSystem& system : systems_) {
        const std::string& own = system.emitter().name;
        if (system.abandoned() || own.empty()) continue;
        if (own == name) return system.id();
        names += fmt::format("{}\"{}\"", names.empty() ? "" : ", ", own);
    }
    throw Error(fmt::format("there is no emitter \"{}\"; {}", name,
                            names.empty() ? "none has a name" : "the emitters are " + names));
}

std::size_t Particles::placeFor(EmitterId id) const {
    const auto before = [id](const world::ParticleSystem& system) { return system.id() < id; };
    return std::partition_point(systems_.begin(), systems_.end(), before) - systems_.begin();
}

bool Particles::contains(EmitterId id) const {
    const std::size_t index = placeFor(id);
    return index < systems_.size() && systems_[index].id() == id && !systems_[index].abandoned();
}

std::size_t Particles::indexOf(EmitterId id) const {
    if (!contains(id)) throw Error("that emitter was removed, or never added");
    return placeFor(id);
}

const ParticleEmitter& Particles::emitter(EmitterId id) const {
    return systems_[indexOf(id)].emitter();
}

void Particles::move(EmitterId id, const glm::vec3& position) {
    require(isFinite(position), "moving an emitter", "a coordinate is not finite");
    systems_[indexOf(id)].move(position);
}

void Particles::aim(EmitterId id, const glm::vec3& direction) {
    require(isFinite(direction), "aiming an emitter", "a coordinate is not finite");
    if (direction == glm::vec3(0)) throw Error("aiming an emitter", "the direction has no length");
    systems_[indexOf(id)].aim(direction);
}

void Particles::stop(EmitterId id) {
    systems_[indexOf(id)].stop();
}

void Particles::restart(EmitterId id) {
    world::ParticleSystem& system = systems_[indexOf(id)];
    validate(system.emitter(), placeOfEmitter(system.emitter()), materialCount_, static_cast<double>(count()));
    system.restart();
}

void Particles::remove(EmitterId id) {
    world::ParticleSystem& system = systems_[indexOf(id)];
    system.stop();
    system.abandon();
}

void Particles::clear() {
    systems_.clear();
    reserved_ = 0;
}

std::size_t Particles::count() const {
    std::size_t total = 0;
    for (const world::ParticleSystem& system : systems_) total += system.count();
    return total;
}

std::size_t Particles::count(EmitterId id) const {
    return systems_[indexOf(id)].count();
}

std::vector<Particle> Particles::list(EmitterId id) const {
    return systems_[indexOf(id)].list();
}

void Particles::advance(double seconds) {
    if (!(seconds > 0)) return;
    time_ += seconds;
    for (world::ParticleSystem& system : systems_) system.advanceTo(world::ticksIn(time_));
    std::erase_if(systems_, [](const world::ParticleSystem& system) { return system.abandoned() && system.spent(); });
    reserved_ = 0;
    for (const world::ParticleSystem& system : systems_) reserved_ += peakCount(system.emitter());
}

}  // namespace sconce
