#include "bake/doors/significance.hpp"

#include <algorithm>

namespace sconce::baking {
namespace {

constexpr float kFaintestShare = 3e-4f;  // Of the mean brightness that a layer gives the surfaces it reaches.

PatchLight smoothedTwice(const Transport& transport, const PatchLight& values, std::span<const Index> reach) {
    return smoothedWithin(transport, smoothedWithin(transport, values, reach), reach);
}

// `ratioAt` is 1 where a patch's light is just seen.
template <class Ratio>
std::vector<float> fadeBy(const Transport& transport, const Layer& layer, const Ratio& ratioAt) {
    PatchLight ratios = layer.glow.blank();
    for (const Index patch : layer.reach) ratios.edit(patch).x = ratioAt(patch);
    ratios = smoothedTwice(transport, ratios, layer.reach);
    std::vector<float> fade(layer.reach.size());
    std::ranges::transform(layer.reach, fade.begin(),
                           [&](Index patch) { return glm::smoothstep(0.5f, 1.5f, ratios[patch].x); });
    if (std::ranges::none_of(fade, [](float share) { return share > 0.5f; })) return {};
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

PatchLight smoothedLight(const Transport& transport, const Layer& layer) {
    PatchLight light = smoothedTwice(transport, layer.glow, layer.reach);
    for (const Index patch : layer.reach) light.edit(patch) += layer.lightAt(patch) - layer.glow[patch];
    return light;
}

// Each patch counts by how much of its light is the door's, or one sunbeam would decide for a whole room.
float shareLeft(const Layer& posed, float guess, const PatchLight& light, const PatchLight& gone,
                const OtherLight& otherLight) {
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

std::vector<float> fadeOf(const Transport& transport, const Layer& layer, const OtherLight& otherLight) {
    const float faintest = faintestOf(layer);
    const PatchLight light = smoothedLight(transport, layer);
    return fadeBy(transport, layer, [&](Index patch) {
        return brightness(glm::abs(light[patch])) / (kLeastShown * otherLight[patch] + faintest);
    });
}

std::vector<float> fadeOfCorrection(const Transport& transport, const Layer& posed, const PatchLight& light,
                                    const PatchLight& gone, float share, const OtherLight& otherLight) {
    const float faintest = faintestOf(posed);
    return fadeBy(transport, posed, [&](Index patch) {
        return brightness(glm::abs(light[patch] - share * gone[patch])) /
               (leastCorrection(otherLight[patch], light[patch]) + faintest);
    });
}

}  // namespace sconce::baking
