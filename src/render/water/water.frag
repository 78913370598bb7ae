#include "centroid.glsl"
#include "views.glsl"
#include "waves.glsl"

// SEABED_UVS is a scale and an offset from the world's X and Z.
const vec2 HALF_SIZE = WATER_SCALES.xy;
const float CLARITY = WATER_SCALES.z;
const float RIPPLES = WATER_SCALES.w;
uniform sampler2D uVariation;
uniform sampler2D uSeabed;  // See seabed.hpp.
uniform sampler2D uObjectDepth;
uniform sampler2D uReflection;
uniform mat4 uReflectionFromDirection;

CENTROID in vec4 vPosition;
in vec3 vCenter;
in vec3 vWorld;
in vec4 vRippleUvs;
out vec4 fragColor;

const float OPEN_SEA = 1e4;

// In metres, and negative beyond the terrain.
float gapToEdge(vec2 xz) {
    vec2 gaps = HALF_SIZE - abs(xz);
    return min(gaps.x, gaps.y);
}

// The depth of still water, and its share of the sun.
vec2 seabedAt(vec2 xz) {
#ifdef SEABED
    vec2 texel = texture(uSeabed, xz * SEABED_UVS.xy + SEABED_UVS.zw).xy;
    return gapToEdge(xz) > 0.0 ? texel : vec2(OPEN_SEA, 1.0);
#else
    return vec2(OPEN_SEA, 1.0);
#endif
}

// How deep the object that shows through a point of the surface lies.
float depthOfObject(vec3 position) {
#ifdef SUNKEN_OBJECTS
    float stored = texelFetch(uObjectDepth, ivec2(gl_FragCoord.xy), 0).r;
    float slope = (uClipFromRelative * vec4(uForward, 0.0)).z;  // Clip z is a linear function of depth.
    float beyond = uClipFromRelative[3].z / (2.0 * stored - 1.0 - slope) / depthOf(position) - 1.0;
    // With MSAA, the one sample that was copied may show something in front.
    if (stored < 1.0 && beyond > 0.0) return beyond * abs(position.y);
#endif
    return OPEN_SEA;
}

// How much of what lies at a depth is hidden.
float murkAt(float depth, vec3 toEye) {
    return 1.0 - exp(-depth * (1.5 - 0.5 * abs(toEye.y)) / CLARITY);
}

// The terrain's edge is always hidden, so that it does not show as a step in the sea.
float murkOfBed(float depth, vec3 toEye) {
    float murk = murkAt(depth, toEye);
#ifdef SEABED
    vec2 onBed = vWorld.xz - toEye.xz * (min(depth, 4.0 * CLARITY) / max(toEye.y, 0.1));
    murk = mix(1.0, murk, saturate(gapToEdge(onBed) / (0.05 * HALF_SIZE.x)));
#endif
    return murk;
}

// At a glance, waves hide the slopes that would mirror what is lower than flat water does.
vec3 reflectionIn(vec3 normal, vec3 toEye) {
    vec3 direction = reflect(-toEye, mix(vec3(0.0, 1.0, 0.0), normal, saturate(0.2 + 2.0 * toEye.y)));
    direction.y = max(direction.y, 0.4 * toEye.y);
    vec3 clip = (uReflectionFromDirection * vec4(direction, 0.0)).xyw;
    return texture(uReflection, 0.5 + 0.5 * clip.xy / max(clip.z, 1e-3)).rgb;
}

vec4 waterColor(Surface s, float depth, vec2 slope) {
    vec3 toEye = unit(-s.position);
    float murk = min(murkOfBed(depth, toEye), murkAt(depthOfObject(s.position), toEye));
    // Red is absorbed first, so light that comes back from a shallow bed is turquoise.
    vec3 color = WATER_COLOR.rgb * mix(vec3(5.0, 7.0, 4.0), vec3(1.0), murk * murk);
    s.vertexNormal = vec3(0.0, 1.0, 0.0);  // Light enters the water whatever its slope.
    vec3 light = incomingLight(s);
    vec4 sum = vec4(color * light, 1.0) * murk;  // Premultiplied.
#ifndef LOW_DETAIL
    vec4 ripple = texture(uVariation, vRippleUvs.xy) - 0.5;
    vec4 gust = texture(uVariation, vRippleUvs.zw) - 0.5;
    slope += RIPPLES * (ripple.zw * (0.3 + 0.5 * gust.y) + 0.12 * gust.zw);
    s.normal = unit(vec3(-slope.x, 1.0, -slope.y));
    // The ripples within one pixel widen the sun's glints.
    float footprint = length(fwidth(vCenter.xz));
    s.roughness = 0.12 + 0.2 * min(RIPPLES, 1.0) * footprint / (footprint + 1.0);

    float facing = saturate(dot(s.normal, toEye) + 0.3 * s.roughness);
    float fresnel = toEye.y > 0.0 ? mix(0.02, 1.0, pow5(1.0 - facing)) : 0.0;
    sum = mix(sum, vec4(reflectionIn(s.normal, toEye), 1.0), fresnel);
#ifdef SUN
    // Water reflects half as much as the usual dielectric. The dark troughs of the ripples break the glint up.
    float sparkle = square(saturate(1.0 + min(RIPPLES, 1.0) * (2.0 * (ripple.y + gust.x) - 0.45)));
    sum.rgb += sunBeam(s).light * highlight(s, toEye, uTowardsSun) * 0.5 * sparkle;
#endif
    float foam = min(RIPPLES, 1.0) * saturate(0.55 - 1.6 * depth + 1.6 * ripple.x) * saturate(1.0 - depth);
    sum = mix(sum, vec4(0.7 * light, 1.0), 0.8 * foam);
#endif
    const float SHORE_DEPTH = 0.08;
    s.opacity = sum.a * saturate(depth / SHORE_DEPTH);
    return finalColor(sum.rgb / max(sum.a, 1e-3), s);
}

void main() {
#ifdef SHOW_FINAL
    vec3 position = AT_CENTROID(vPosition.xyz);
    vec3 waves = wavesAt(position.xz, dFdx(vCenter.xz), dFdy(vCenter.xz));
    float height = vWorld.y;
#else
    vec3 position = vCenter;
    vec3 waves = wavesAt(position.xz, vec2(0.0), vec2(0.0));
    float height = waves.x;  // Exact, however short the waves are for the grid.
#endif
    vec2 seabed = seabedAt(vWorld.xz);
    float depth = seabed.x + height;
    Surface s = plainSurface(position + vec3(0.0, height - vWorld.y, 0.0), unit(vec3(-waves.y, 1.0, -waves.z)));
    s.albedo = WATER_COLOR.rgb;
    s.sunShare = seabed.y;
#ifdef SHOW_FINAL
    fragColor = waterColor(s, max(depth, 0.0), waves.yz);
#else
    fragColor = surfaceColor(s);
    if (depth < 0.0) discard;
#endif
}
