#include "bake/layers/significance.hpp"

#include <algorithm>

namespace sconce::baking {
namespace {

constexpr float kFaintestShare = 3e-4f;  // Of the mean brightness that a layer gives the surfaces it reaches.

std::vector<glm::vec3> smoothedTwice(const Transport& transport, std::span<const glm::vec3> values,
                                     std::span<const Index> reach) {
    return smoothed(transport.set, transport.neighbors, smoothed(transport.set, transport.neighbors, values, reach),
                    reach);
}

// `ratioAt` is 1 where a patch's light is just seen.
template <class Ratio>
std::vector<float> fadeBy(const Transport& transport, std::span<const Index> reach, const Ratio& ratioAt) {
    std::vector<glm::vec3> ratios(transport.set.patches.size());
    for (const Index patch : reach) ratios[patch].x = ratioAt(patch);
    ratios = smoothedTwice(transport, ratios, reach);
    std::vector<float> fade(ratios.size());
    for (const Index patch : reach) fade[patch] = glm::smoothstep(0.5f, 1.5f, ratios[patch].x);
    if (std::ranges::none_of(reach, [&](Index patch) { return fade[patch] > 0.5f; })) return {};
    return fade;
}

}  // namespace

float meanOfLit(const Layer& layer) {
    double sum = 0;
    double count = 0;
    for (const Index patch : layer.reach) {
        sum += layer.brightnessAt(patch);
        count += layer.brightnessAt(patch) > 0 ? 1 : 0;
    }
    return count > 0 ? static_cast<float>(sum / count) : 0;
}

float faintestOf(const Layer& layer) {
    return std::max(kFaintestShare * meanOfLit(layer), layer.source->floor);
}

std::vector<glm::vec3> smoothedLight(const Transport& transport, const Layer& layer) {
    std::vector<glm::vec3> light = smoothedTwice(transport, layer.glow, layer.reach);
    for (const Index patch : layer.reach) light[patch] += layer.lightAt(patch) - layer.glow[patch];
    return light;
}

// Each patch counts by how much of its light is the door's, or one sunbeam would decide for a whole room.
float shareLeft(const Layer& posed, float guess, std::span<const glm::vec3> light, std::span<const glm::vec3> gone,
                std::span<const float> otherLight) {
    double whole = square(kLeastShown) * static_cast<double>(posed.reach.size());
    double left = guess * whole;
    for (const Index patch : posed.reach) {
        const float without = brightness(gone[patch]);
        const float weight = without / (square(std::abs(without) + otherLight[patch] + posed.source->floor));
        if (!std::isfinite(weight)) continue;
        left += weight * std::clamp(brightness(light[patch]), -2 * std::abs(without), 2 * std::abs(without));
        whole += weight * without;
    }
    return whole > 0 ? std::clamp(static_cast<float>(left / whole), 0.0f, 1.0f) : guess;
}

std::vector<float> fadeOf(const Transport& transport, const Layer& layer, std::span<const float> otherLight) {
    const float faintest = faintestOf(layer);
    const std::vector<glm::vec3> light = smoothedLight(transport, layer);
    return fadeBy(transport, layer.reach, [&](Index patch) {
        return brightness(glm::abs(light[patch])) / (kLeastShown * otherLight[patch] + faintest);
    });
}

std::vector<float> fadeOfCorrection(const Transport& transport, const Layer& posed, std::span<const glm::vec3> light,
                                    std::span<const glm::vec3> gone, float share, std::span<const float> otherLight) {
    const float faintest = faintestOf(posed);
    return fadeBy(transport, posed.reach, [&](Index patch) {
        return brightness(glm::abs(light[patch] - share * gone[patch])) /
               (leastCorrection(otherLight[patch], light[patch]) + faintest);
    });
}

}  // namespace sconce::baking
