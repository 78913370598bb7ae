#include "camera.glsl"

vec3 throughFog(vec3 radiance, vec3 position) {
#ifdef FOG
    return mix(FOG_COLOR_AND_DENSITY.rgb, radiance, exp(-FOG_COLOR_AND_DENSITY.a * length(position)));
#else
    return radiance;
#endif
}
