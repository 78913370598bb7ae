#include "math.glsl"

#if WAVE_COUNT > 0
uniform vec4 uWaves[WAVE_COUNT];  // The radians per metre along X and Z, the amplitude, and the phase at the eye.
#endif

// The height above still water, and its derivatives along X and Z. The water is sampled at steps of `dx` and `dy`,
// and waves that are too short for those fade out.
vec3 wavesAt(vec2 xz, vec2 dx, vec2 dy) {
    const float MOST_RADIANS_PER_STEP = 2.0;  // Well below pi, where a wave would alias.
    vec3 sum = vec3(0.0);
#if WAVE_COUNT > 0
    for (int i = 0; i < WAVE_COUNT; ++i) {
        vec4 wave = uWaves[i];
        float radiansPerStep = max(abs(dot(wave.xy, dx)), abs(dot(wave.xy, dy)));
        float phase = dot(wave.xy, xz) + wave.w;
        sum += wave.z * saturate(MOST_RADIANS_PER_STEP - radiansPerStep) * vec3(sin(phase), wave.xy * cos(phase));
    }
#endif
    return sum;
}
