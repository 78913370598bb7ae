#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "core/checks.hpp"
#include "scene/validation/validation.hpp"

namespace sconce {
namespace {

constexpr float kHugeForParticles = 1e9f;
constexpr float kLongestLife = 10000;   // Seconds. Ages are counted in 31 bits.
constexpr float kBrightestKey = 60000;  // Keys reach the GPU as half floats.
constexpr std::size_t kMostKeys = 64;

}  // namespace

double peakCount(const ParticleEmitter& emitter) {
    const double span = std::min(emitter.life.most, emitter.duration.value_or(emitter.life.most));
    const double bursts = emitter.burstInterval > 0 ? std::max(std::ceil(span / emitter.burstInterval), 1.0) : 1;
    return std::ceil(emitter.rate * span) + emitter.burst * bursts;
}

void validate(const ParticleEmitter& emitter, const std::string& where, std::size_t materialCount, double others) {
    const auto checkNumber = [&](const char* what, float value, float least, float most = kHugeForParticles) {
        if (isWithin(value, least, most)) return;
        throw Error(where, fmt::format("its {} must lie between {:g} and {:g}, not {:g}", what, least, most, value));
    };
    const auto checkVector = [&](const char* what, const glm::vec3& value, float least,
                                 float most = kHugeForParticles) {
        for (int axis = 0; axis < 3; ++axis) checkNumber(what, value[axis], least, most);
    };
    const auto checkInterval = [&](const char* what, const Interval& value, float least,
                                   float most = kHugeForParticles) {
        for (const float end : {value.least, value.most}) checkNumber(what, end, least, most);
        if (value.least > value.most) throw Error(where, fmt::format("its {} must give the lesser value first", what));
    };
    const auto checkKeys = [&](const char* what, std::size_t count) {
        if (count >= 1 && count <= kMostKeys) return;
        throw Error(where, fmt::format("it must have from 1 to {} {}, not {}", kMostKeys, what, count));
    };

    checkNumber("rate", emitter.rate, 0);
    checkNumber("burst", static_cast<float>(emitter.burst), 0);
    if (emitter.burstInterval != 0) checkNumber("burst_interval", emitter.burstInterval, 0.001f);
    checkNumber("delay", emitter.delay, 0);
    checkNumber("duration", emitter.duration.value_or(0), 0);

    checkVector("position", emitter.position, -kHugeForParticles);
    checkVector("box", emitter.box, 0);
    checkVector("direction", emitter.direction, -kHugeForParticles);
    if (emitter.direction == glm::vec3(0)) throw Error(where, "its direction has no length");
    checkNumber("spread", emitter.spread, 0, 180);
    checkInterval("speed", emitter.speed, -kHugeForParticles);
    checkInterval("life", emitter.life, 0, kLongestLife);
    checkInterval("scale", emitter.scale, 0);
    checkInterval("rotation", emitter.rotation, -kHugeForParticles);
    checkInterval("spin", emitter.spin, -kHugeForParticles);

    checkVector("gravity", emitter.gravity, -kHugeForParticles);
    checkNumber("drag", emitter.drag, 0);
    checkNumber("floor", emitter.floor.value_or(0), -kHugeForParticles);
    checkNumber("bounce", emitter.bounce, 0, 1);

    checkKeys("sizes", emitter.sizes.size());
    for (const float size : emitter.sizes) checkNumber("size", size, 0, kBrightestKey);
    checkKeys("colours", emitter.colors.size());
    for (const glm::vec4& color : emitter.colors) {
        checkVector("color", color, 0, kBrightestKey);
        checkNumber("alpha", color.a, 0, 1);
    }
    checkNumber("softness", emitter.softness, 0, kBrightestKey);
    if (emitter.material != -1) validateIndex(emitter.material, materialCount, where, "material");

    const double total = others + peakCount(emitter);
    if (total > kMostLiveParticles) {
        throw Error(where, fmt::format("with it there could be {:.0f} particles at once, and the limit is {}", total,
                                       kMostLiveParticles));
    }
}

}  // namespace sconce
