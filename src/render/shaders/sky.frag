#include "output.glsl"
#include "sky_light.glsl"

uniform sampler2D uSkyImage;
uniform float uSkyImageTurns;
uniform float uSkyImageScale;
uniform int uDiscCount;
uniform vec4 uDiscs[2 * 4];  // For each sun, its direction with its radius as a chord, and then its radiance.

in vec2 vClip;
out vec4 fragColor;

vec3 sunDiscs(vec3 direction) {
    float pixel = length(fwidth(direction)) / 2.0;
    vec3 radiance = vec3(0.0);
    for (int i = 0; i < uDiscCount; ++i) {
        float inside = uDiscs[2 * i].w - distance(direction, uDiscs[2 * i].xyz);
        radiance += uDiscs[2 * i + 1].rgb * smoothstep(-pixel, pixel, inside);
    }
    return radiance;
}

vec3 background(vec3 direction) {
#if defined(SKY_IMAGE)
    // As equirectFromDirection() in scene/sky.cpp.
    float u = atan(direction.z, direction.x) / (2.0 * PI) + 0.5 + uSkyImageTurns;
    return uSkyImageScale * textureLod(uSkyImage, vec2(u, acos(clamp(direction.y, -1.0, 1.0)) / PI), 0.0).rgb;
#elif defined(SKY_CUBES)
    return skyRadiance(direction, 0.0) + sunDiscs(direction);
#else
    return uSkyColor;
#endif
}

void main() {
    vec3 radiance = background(normalize(uForward + vClip.x * uRight + vClip.y * uUp));
#ifdef SHOW_METER
    fragColor = vec4(0.0, meterCode(maxComponent(radiance)), 0.0, 0.0);
#else
    fragColor = vec4(displayed(radiance), 0.0);
#endif
}
