// Targets for a display are sRGB, and encode what these return.
#include "camera.glsl"
#include "math.glsl"

const float SHOULDER = 0.6;  // The tone curve leaves exposed values below this as they are.

// Where a view spans more than a display can, all above a knee follows a logarithm, and pales so that it still looks
// bright. As the compression goes from 0 to 1, the knee comes down to the midtones. As compressed() in exposure.cpp.
vec3 compressHighlights(vec3 color) {
    const float LOWEST_KNEE = 0.15;  // About middle grey.
    const float STEEPEST = 8.0;      // Any more would leave the picture flat.
    const float PALING = 0.05;       // The share of white that each e-fold mixes in.
    float knee = mix(LOWEST_KNEE, SHOULDER, square(1.0 - uCompression));
    float steepness = STEEPEST * uCompression;
    float peak = max(maxComponent(color), knee);
    float folds = log(1.0 + (peak - knee) * steepness);
    return mix(color / peak, vec3(1.0), saturate(PALING * folds)) * (knee + folds / steepness);
}

// The shoulder of Khronos' PBR Neutral curve, which keeps hues and leaves all below it untouched. It starts lower,
// to leave room for sunlight. That curve's toe is left out: it would crush shadows on surfaces with no gloss.
vec3 toneMap(vec3 color) {
    const float HEADROOM = 1.0 - SHOULDER;
    const float DESATURATION = 0.15;  // Khronos' rate at which what is compressed turns white.
    if (uCompression > 0.0) color = compressHighlights(color);
    float peak = max(maxComponent(color), SHOULDER);
    float newPeak = 1.0 - HEADROOM * HEADROOM / (peak + HEADROOM - SHOULDER);
    return mix(vec3(newPeak), color * (newPeak / peak), 1.0 / (DESATURATION * (peak - newPeak) + 1.0));
}

vec3 displayed(vec3 radiance) {
    return uDisplayed > 0.0 ? toneMap(radiance * uExposure) : min(radiance, uBrightest);
}
