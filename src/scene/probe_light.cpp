// Ramamoorthi and Hanrahan, "An Efficient Representation for Irradiance Environment Maps", 2001.

#include "scene/probe_light.hpp"

#include <algorithm>

#include "core/color.hpp"
#include "core/math.hpp"

namespace sconce {
namespace {

// A lamp's place is only an average, so its light may grow by no more than this on the way towards it.
constexpr float kMostLampGain = 6;

// max(n.d, 0) is 1/4 + P1(n.d) / 2 + 5/16 P2(n.d) + ..., and the addition theorem splits each P between n and d.
void addClampedCosine(std::array<glm::vec3, 9>& harmonics, const glm::vec3& light, const glm::vec3& direction) {
    constexpr std::array<float, 9> kWeights{1.0f / 4,   1.0f / 2,   1.0f / 2,   1.0f / 2, 15.0f / 16,
                                            15.0f / 16, 15.0f / 16, 15.0f / 64, 5.0f / 64};
    const std::array<float, 9> basis = harmonicBasis(direction);
    for (std::size_t i = 0; i < basis.size(); ++i) harmonics[i] += light * (kWeights[i] * basis[i]);
}

}  // namespace

glm::vec3 lightOn(const ProbeLight& probe, const glm::vec3& normal) {
    glm::vec3 light = probe.beam * std::max(glm::dot(normal, normalizeOr(probe.toLamp, glm::vec3(0))), 0.0f);
    const std::array<float, 9> basis = harmonicBasis(normal);
    for (std::size_t i = 0; i < basis.size(); ++i) light += probe.harmonics[i] * basis[i];
    return glm::max(light, 0.0f);
}

glm::vec3 meanLight(const ProbeLight& probe) {
    return probe.harmonics[0] + probe.beam / 4.0f;
}

void ProbeSum::addGlow(const glm::vec3& light, const glm::vec3& direction) {
    addClampedCosine(harmonics_, light, direction);
}

void ProbeSum::addLamp(const glm::vec3& light, const glm::vec3& toLamp) {
    const float distance = glm::length(toLamp);
    if (!(distance > 0)) return;
    addGlow(light, toLamp / distance);
    lamps_ += light;
    directions_ += toLamp * (brightness(light) / distance);
    nearness_ += brightness(light) / distance;
}

void ProbeSum::add(const ProbeLight& probe, const glm::vec3& weight, const glm::vec3& offset) {
    for (std::size_t i = 0; i < harmonics_.size(); ++i) harmonics_[i] += probe.harmonics[i] * weight;
    if (probe.beam == glm::vec3(0)) return;
    const glm::vec3 toLamp = probe.toLamp - offset;
    const float gain = std::min(lengthSquared(probe.toLamp) / lengthSquared(toLamp), kMostLampGain);
    addLamp(probe.beam * weight * gain, toLamp);
}

ProbeLight ProbeSum::total() const {
    ProbeLight light{.harmonics = harmonics_};
    // A layer's lamps may be negative, so as to take the beam from a probe that an open door shades.
    const glm::vec3 meanDirection = directions_ / brightness(lamps_);
    const float focus = std::min(glm::length(meanDirection), 1.0f);
    if (brightness(lamps_) * nearness_ > 0 && focus > 0) {
        const glm::vec3 direction = normalizeOr(meanDirection, glm::vec3(0));
        // A wide source is smooth enough for the harmonics, and has no place to come nearer to.
        light.beam = lamps_ * square(square(focus));
        light.toLamp = direction * (brightness(lamps_) / nearness_);
        addClampedCosine(light.harmonics, -light.beam, direction);
    }
    return light;
}

}  // namespace sconce
