#include "math.glsl"

// WAVES holds for each its radians per metre along X and Z, and its amplitude.
#if WAVE_COUNT > 0
uniform vec4 uPhasesAtEye[WAVE_COUNT];
#endif

// The height above the level, and its derivatives along X and Z. The water is sampled at steps of `dx` and `dy`,
// and waves that are too short for those fade out.
vec3 wavesAt(vec2 xz, vec2 dx, vec2 dy) {
    vec3 sum = vec3(0.0);
#if WAVE_COUNT > 0
    for (int i = 0; i < WAVE_COUNT; ++i) {
        vec4 wave = WAVES[i];
        float radiansPerStep = max(abs(dot(wave.xy, dx)), abs(dot(wave.xy, dy)));
        float phase = dot(wave.xy, xz) + uPhasesAtEye[i].x;
        sum += wave.z * saturate(2.0 - radiansPerStep) * vec3(sin(phase), wave.xy * cos(phase));
    }
#endif
    return sum;
}
