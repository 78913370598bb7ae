// From radiance to what a target holds.
#include "camera.glsl"
#include "math.glsl"

// See `Display`.
uniform float uDisplayed;  // 0 where the target takes linear values as they are, and 2 where the shader encodes.
uniform float uExposure;
uniform float uBrightest;
uniform vec4 uCompression;  // A scale and an offset before the logarithm, and the same after it.

// Each colour keeps its hue. Its peak channel follows a curve, and what that has pressed down pales, so that it still
// looks bright.
vec3 toneMap(vec3 radiance) {
    const float PALING = 0.035;  // The share of white that each doubling above the knee mixes in.
    const float SHOULDER = 0.6, HEADROOM = 1.0 - SHOULDER;
    const float DESATURATION = 0.15;  // Khronos' rate at which what is on the shoulder turns white.
    float peak = maxComponent(radiance) + FAINTEST_LIGHT;

    // Where a view spans more than a display can, all above a knee follows a logarithm.
    float doublings = log2(max(peak * uCompression.x + uCompression.y, 1.0));
    float exposed = min(peak * uExposure, uCompression.z * doublings + uCompression.w);
    float saturation = saturate(1.0 - PALING * doublings);

    // The shoulder of Khronos' PBR Neutral curve, which leaves all below it untouched. It starts lower, to leave room
    // for sunlight. That curve's toe is left out: it would crush shadows on surfaces with no gloss.
    float shown = min(exposed, 1.0 - HEADROOM * HEADROOM / max(exposed + (HEADROOM - SHOULDER), HEADROOM));
    float colored = shown * saturation / (1.0 + DESATURATION * (exposed - shown));
    return radiance * (colored / peak) + (shown - colored);
}

vec3 displayed(vec3 radiance) {
    return uDisplayed > 0.0 ? toneMap(radiance) : min(radiance, uBrightest);
}

// For a surface that hides what is behind it, which may go straight to a target that is not sRGB.
vec4 encoded(vec4 color) {
#ifdef MAY_ENCODE
    if (uDisplayed > 1.0) return vec4(srgbFromLinear(color.rgb), color.a);
#endif
    return color;
}
