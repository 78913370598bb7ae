#pragma once

#include <cstddef>
#include <string>

#include "sconce/emitter.hpp"

namespace sconce {

/// The most particles that a valid emitter can have at once.
double peakCount(const ParticleEmitter& emitter);

/// Throws `Error`, which starts with `where`, unless the emitter is well formed and its particles fit beside `others`.
void validate(const ParticleEmitter& emitter, const std::string& where, std::size_t materialCount, double others = 0);

}  // namespace sconce
