#include "camera.glsl"

vec3 throughFog(vec3 radiance, vec3 position) {
#ifdef FOG
    return mix(uFogColor, radiance, exp(-uFogDensity * length(position)));
#else
    return radiance;
#endif
}
