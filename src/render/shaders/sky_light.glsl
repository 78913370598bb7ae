#include "light_block.glsl"

#ifdef SKY_CUBES
uniform samplerCube uSkyRadiance;
uniform samplerCube uSkyIrradiance;
#endif

vec3 skyLight(vec3 normal) {
#ifdef SKY_CUBES
    return uSkyColor * textureLod(uSkyIrradiance, normal, 0.0).rgb;
#else
    return uSkyColor;
#endif
}

// The sky in a direction, as a surface of some roughness mirrors it.
vec3 skyRadiance(vec3 direction, float roughness) {
#ifdef SKY_CUBES
    const float LAST_MIP = 5.0;
    return uSkyColor * textureLod(uSkyRadiance, direction, LAST_MIP * sqrt(roughness)).rgb;
#else
    return uSkyColor;
#endif
}
