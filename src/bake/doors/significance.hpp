#pragma once

#include "bake/doors/layer.hpp"

// Where a layer would be seen, and so must be kept.

namespace sconce::baking {

inline constexpr float kLeastShown = 0.015f;  ///< As a share of the other light.

/// The least that a pose must differ from what its door's curve predicts, where the posed layer gives this light.
inline float leastCorrection(float otherLight, const glm::vec3& posed) {
    constexpr float kOfOwnLight = 0.04f;
    constexpr float kOfOtherLight = 0.08f;
    return std::max(kOfOtherLight * otherLight + kOfOwnLight * brightness(posed), 0.0f);
}

/// The mean brightness of the patches that the layer lights.
float meanOfLit(const Layer& layer);

/// The brightness below which the layer is lost even in the dark.
float faintestOf(const Layer& layer);

/// A layer's light on each patch, with the noise of its few door rays smoothed away.
PatchLight smoothedLight(const Transport& transport, const Layer& layer);

/// How much of the light with a leaf gone there is with it posed, from 0 to 1. Both are as `smoothedLight` gives them.
/// Where that light is too faint to tell, the answer leans to `guess`.
float shareLeft(const Layer& posed, float guess, const PatchLight& light, const PatchLight& gone,
                const OtherLight& otherLight);

/// For each patch of its reach, from 0 where the layer would not be seen to 1 where it would, so that its region has no
/// visible edge. Empty if it is seen nowhere.
std::vector<float> fadeOf(const Transport& transport, const Layer& layer, const OtherLight& otherLight);

/// The same, for the difference between a posed layer's smoothed light and `share` of that with the leaf gone.
std::vector<float> fadeOfCorrection(const Transport& transport, const Layer& posed, const PatchLight& light,
                                    const PatchLight& gone, float share, const OtherLight& otherLight);

}  // namespace sconce::baking
