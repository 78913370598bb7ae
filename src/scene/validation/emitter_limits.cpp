#include "scene/validation/emitter_limits.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "scene/validation/validation.hpp"
#include "sconce/error.hpp"

namespace sconce {
namespace {

constexpr float kHugeForParticles = 1e9f;
constexpr float kLongestLife = 10000;   // Seconds. Ages are counted in 31 bits.
constexpr float kBrightestKey = 60000;  // Keys reach the GPU as half floats.
constexpr std::size_t kMostKeys = 64;

class EmitterCheck {
public:
    explicit EmitterCheck(const std::string& where) : where_(where) {}

    void number(const char* what, float value, float least, float most = kHugeForParticles) const {
        if (value >= least && value <= most) return;
        throw Error(where_, fmt::format("its {} must lie between {:g} and {:g}, not {:g}", what, least, most, value));
    }

    void vector(const char* what, const glm::vec3& value, float least = -kHugeForParticles,
                float most = kHugeForParticles) const {
        for (int axis = 0; axis < 3; ++axis) number(what, value[axis], least, most);
    }

    void interval(const char* what, const Interval& value, float least, float most = kHugeForParticles) const {
        number(what, value.least, least, most);
        number(what, value.most, least, most);
        if (value.least > value.most) throw Error(where_, fmt::format("its {} must give the lesser value first", what));
    }

    void keys(const char* what, std::size_t count) const {
        if (count >= 1 && count <= kMostKeys) return;
        throw Error(where_, fmt::format("it must have from 1 to {} {}, not {}", kMostKeys, what, count));
    }

private:
    const std::string& where_;
};

}  // namespace

double peakCount(const ParticleEmitter& emitter) {
    const double span = std::min(emitter.life.most, emitter.duration.value_or(emitter.life.most));
    const double bursts = emitter.burstInterval > 0 ? std::max(std::ceil(span / emitter.burstInterval), 1.0) : 1;
    return std::ceil(emitter.rate * span) + emitter.burst * bursts;
}

void validate(const ParticleEmitter& emitter, const std::string& where, std::size_t materialCount, double others) {
    const EmitterCheck check(where);
    check.number("rate", emitter.rate, 0);
    check.number("burst", static_cast<float>(emitter.burst), 0);
    if (emitter.burstInterval != 0) check.number("burst_interval", emitter.burstInterval, 0.001f);
    check.number("delay", emitter.delay, 0);
    check.number("duration", emitter.duration.value_or(0), 0);

    check.vector("position", emitter.position);
    check.vector("box", emitter.box, 0);
    check.vector("direction", emitter.direction);
    if (emitter.direction == glm::vec3(0)) throw Error(where, "its direction has no length");
    check.number("spread", emitter.spread, 0, 180);
    check.interval("speed", emitter.speed, -kHugeForParticles);
    check.interval("life", emitter.life, 0, kLongestLife);
    check.interval("scale", emitter.scale, 0);
    check.interval("rotation", emitter.rotation, -kHugeForParticles);
    check.interval("spin", emitter.spin, -kHugeForParticles);

    check.vector("gravity", emitter.gravity);
    check.number("drag", emitter.drag, 0);
    check.number("floor", emitter.floor.value_or(0), -kHugeForParticles);
    check.number("bounce", emitter.bounce, 0, 1);

    check.keys("sizes", emitter.sizes.size());
    for (const float size : emitter.sizes) check.number("size", size, 0, kBrightestKey);
    check.keys("colours", emitter.colors.size());
    for (const glm::vec4& color : emitter.colors) {
        check.vector("color", color, 0, kBrightestKey);
        check.number("alpha", color.a, 0, 1);
    }
    check.number("softness", emitter.softness, 0, kBrightestKey);
    if (emitter.material != -1) validateIndex(emitter.material, materialCount, where, "material");

    const double total = others + peakCount(emitter);
    if (total > kMostLiveParticles) {
        throw Error(where, fmt::format("with it there could be {:.0f} particles at once, and the limit is {}", total,
                                       kMostLiveParticles));
    }
}

}  // namespace sconce
