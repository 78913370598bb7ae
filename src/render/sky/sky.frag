#include "meter.glsl"
#include "output.glsl"
#include "sky_light.glsl"

uniform sampler2D uSkyImage;
uniform float uSkyImageTurns;
uniform vec3 uSkyImageScale;
uniform vec3 uZenith, uHorizon, uGround;
#if DISC_COUNT > 0
uniform vec4 uDiscs[2 * DISC_COUNT];  // For each sun, its direction with its radius as a chord, and then its radiance.
#endif

in vec3 vRay;
out vec4 fragColor;

vec3 sunDiscs(vec3 direction) {
    vec3 radiance = vec3(0.0);
#if DISC_COUNT > 0
    float pixel = length(fwidth(direction)) / 2.0;
    for (int i = 0; i < DISC_COUNT; ++i) {
        float inside = uDiscs[2 * i].w - distance(direction, uDiscs[2 * i].xyz);
        radiance += uDiscs[2 * i + 1].rgb * smoothstep(-pixel, pixel, inside);
    }
#endif
    return radiance;
}

vec3 background(vec3 direction) {
#if defined(SKY_IMAGE)
    // As equirectFromDirection() in scene/sky.cpp.
    float u = atan(direction.z, direction.x) / (2.0 * PI) + 0.5 + uSkyImageTurns;
    return uSkyImageScale * textureLod(uSkyImage, vec2(u, acos(clamp(direction.y, -1.0, 1.0)) / PI), 0.0).rgb;
#elif defined(SKY_GRADIENT)
    // As gradientRadiance() in scene/sky.cpp.
    const float GROUND_FADE = 0.2;  // The sine of the angle below the horizon over which the ground takes over.
    vec3 above = mix(uZenith, uHorizon, square(square(1.0 - max(direction.y, 0.0))));
    return mix(above, uGround, smoothstep(0.0, GROUND_FADE, -direction.y)) + sunDiscs(direction);
#else
    return uSkyColor;
#endif
}

void main() {
    vec3 radiance = background(normalize(vRay));
#ifdef SHOW_METER
    fragColor = vec4(0.0, meterCodes(vec3(stopsOf(maxComponent(radiance)))).g, 0.0, 0.0);
#else
    fragColor = encoded(vec4(displayed(radiance), 0.0));
#endif
}
