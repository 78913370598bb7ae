#include "views.glsl"
#include "waves.glsl"

uniform vec3 uWaterColor;
uniform float uClarity;
uniform float uRipples;
uniform vec4 uRippleUvs[2];  // Each a scale and an offset.
uniform sampler2D uVariation;
uniform sampler2D uSeabed;  // See seabed.hpp.
uniform vec4 uSeabedUvs;
uniform vec3 uEye;
uniform vec2 uHalfSize;
uniform sampler2D uReflection;
uniform mat4 uReflectionFromDirection;

in vec3 vPosition;
out vec4 fragColor;

const float OPEN_SEA = 1e4;

// In metres, and negative beyond the terrain.
float gapToEdge(vec2 xz) {
    vec2 gaps = uHalfSize - abs(xz + uEye.xz);
    return min(gaps.x, gaps.y);
}

// The depth of still water, and its share of the sun.
vec2 seabedAt(vec2 xz) {
#ifdef SEABED
    vec2 texel = textureLod(uSeabed, xz * uSeabedUvs.xy + uSeabedUvs.zw, 0.0).xy;
    return gapToEdge(xz) > 0.0 ? texel : vec2(OPEN_SEA, 1.0);
#else
    return vec2(OPEN_SEA, 1.0);
#endif
}

// How much of the bed is hidden. The terrain's edge always is, so that it does not show as a step in the sea.
float murkOf(float depth, vec3 toEye) {
    float murk = 1.0 - exp(-depth * (1.5 - 0.5 * abs(toEye.y)) / uClarity);
#ifdef SEABED
    vec2 onBed = vPosition.xz - toEye.xz * (min(depth, 4.0 * uClarity) / max(toEye.y, 0.1));
    murk = mix(1.0, murk, saturate(gapToEdge(onBed) / (0.05 * uHalfSize.x)));
#endif
    return murk;
}

vec3 reflectionAlong(vec3 direction) {
    vec4 clip = uReflectionFromDirection * vec4(direction.x, abs(direction.y), direction.z, 0.0);
    return textureLod(uReflection, 0.5 + 0.5 * clip.xy / max(clip.w, 1e-3), 0.0).rgb;
}

vec4 waterColor(Surface s, float depth, vec2 slope) {
    vec3 toEye = unit(-vPosition);
    float murk = murkOf(depth, toEye);
    // Red is absorbed first, so light that comes back from a shallow bed is turquoise.
    vec3 color = uWaterColor * mix(vec3(5.0, 7.0, 4.0), vec3(1.0), murk * murk);
    vec3 light = incomingLight(s);
    vec4 sum = vec4(color * light, 1.0) * murk;  // Premultiplied.
#ifndef LOW_DETAIL
    vec4 ripple = texture(uVariation, vPosition.xz * uRippleUvs[0].xy + uRippleUvs[0].zw) - 0.5;
    vec4 gust = texture(uVariation, vPosition.xz * uRippleUvs[1].xy + uRippleUvs[1].zw) - 0.5;
    slope += uRipples * (ripple.zw * (0.3 + 0.5 * gust.y) + 0.12 * gust.zw);
    s.normal = unit(vec3(-slope.x, 1.0, -slope.y));
    // The ripples within one pixel widen the sun's glints.
    float footprint = length(fwidth(vPosition.xz));
    s.roughness = 0.12 + 0.2 * min(uRipples, 1.0) * footprint / (footprint + 1.0);

    float fresnel = toEye.y > 0.0 ? mix(0.02, 1.0, pow5(1.0 - saturate(dot(s.normal, toEye) + 0.3 * s.roughness))) : 0.0;
    sum = mix(sum, vec4(reflectionAlong(reflect(-toEye, s.normal)), 1.0), fresnel);
#ifdef SUN
    sum.rgb += sunBeam(s).light * highlight(s, toEye, uTowardsSun);
#endif
    float foam = min(uRipples, 1.0) * saturate(0.55 - 1.6 * depth + 1.6 * ripple.x) * saturate(1.0 - depth);
    sum = mix(sum, vec4(0.7 * light, 1.0), 0.8 * foam);
#endif
    const float SHORE_DEPTH = 0.08;
    s.opacity = sum.a * saturate(depth / SHORE_DEPTH);
    return finalColor(sum.rgb / max(sum.a, 1e-3), s);
}

void main() {
#ifdef SHOW_FINAL
    vec3 waves = wavesAt(vPosition.xz, dFdx(vPosition.xz), dFdy(vPosition.xz));
    vec3 position = vPosition;
#else
    vec3 waves = wavesAt(vPosition.xz, vec2(0.0), vec2(0.0));
    vec3 position = vec3(vPosition.x, uLevel + waves.x, vPosition.z);
#endif
    vec2 seabed = seabedAt(position.xz);
    float depth = seabed.x + position.y - uLevel;
    Surface s = plainSurface(position, unit(vec3(-waves.y, 1.0, -waves.z)));
    s.albedo = uWaterColor;
    s.sunShare = seabed.y;
#ifdef SHOW_FINAL
    fragColor = waterColor(s, max(depth, 0.0), waves.yz);
#else
    fragColor = surfaceColor(s);
    if (depth < 0.0) discard;
#endif
}
