#include "frame_light.glsl"

#ifdef SKY_CUBES
uniform samplerCube uSkyRadiance;
uniform samplerCube uSkyIrradiance;
#endif

vec3 skyLight(vec3 normal) {
#if defined(SKY_CUBES) && defined(SKY_HARMONICS)
    // Trades some exactness for a fetch.
    vec3 n = normal;
    vec4 light = uSkyHarmonics[0] + mat3x4(uSkyHarmonics[1], uSkyHarmonics[2], uSkyHarmonics[3]) * n +
                 mat3x4(uSkyHarmonics[4], uSkyHarmonics[5], uSkyHarmonics[6]) * (n * n.yzx) +
                 uSkyHarmonics[7] * (n.x * n.x - n.z * n.z) + uSkyHarmonics[8] * (3.0 * n.y * n.y - 1.0);
    return max(light.rgb, 0.0);
#elif defined(SKY_CUBES)
    return uSkyColor * textureLod(uSkyIrradiance, normal, 0.0).rgb;
#else
    return uSkyColor;
#endif
}

// The sky in a direction, as a surface of some roughness mirrors it.
vec3 skyRadiance(vec3 direction, float roughness) {
#ifdef SKY_CUBES
    const float LAST_MIP = 5.0;  // As in sky_light.cpp.
    return uSkyColor * textureLod(uSkyRadiance, direction, LAST_MIP * sqrt(roughness)).rgb;
#else
    return uSkyColor;
#endif
}
