#include "centroid.glsl"
#include "views.glsl"
#include "waves.glsl"

uniform vec3 uWaterColor;
uniform float uClarity, uRipples;
uniform sampler2D uVariation;
uniform sampler2D uSeabed;
uniform vec4 uSeabedUvs;  // A scale and an offset from the world's X and Z.
uniform vec2 uHalfSize;   // Of the terrain.
uniform sampler2D uObjectDepth;
uniform sampler2D uReflection;
uniform mat4 uReflectionFromDirection;

CENTROID in vec3 vPosition;
CENTROID in float vOne;
in vec3 vCenter;
in vec3 vWorld;
in vec4 vRippleUvs;
out vec4 fragColor;

const float OPEN_SEA = 1e4;  // A depth in metres that hides any bed.

// In metres, and negative beyond the terrain.
float gapToEdge(vec2 xz) {
    vec2 gaps = uHalfSize - abs(xz);
    return min(gaps.x, gaps.y);
}

// The depth of still water, and its share of the sun.
vec2 seabedAt(vec2 xz) {
#ifdef SEABED
    vec2 texel = texture(uSeabed, xz * uSeabedUvs.xy + uSeabedUvs.zw).xy;
    return gapToEdge(xz) > 0.0 ? texel : vec2(OPEN_SEA, 1.0);
#else
    return vec2(OPEN_SEA, 1.0);
#endif
}

// How deep the object that shows through a point of the surface lies.
float depthOfObject(vec3 position) {
#ifdef SUNKEN_OBJECTS
    float stored = texelFetch(uObjectDepth, ivec2(gl_FragCoord.xy), 0).r;
    float beyond = depthFromBuffer(stored, depthLine()) / depthOf(position) - 1.0;
    // With MSAA, the one sample that was copied may show something in front.
    if (stored < 1.0 && beyond > 0.0) return beyond * abs(uOrthographic ? depthOf(position) * uForward.y : position.y);
#endif
    return OPEN_SEA;
}

// How much of what lies at a depth is hidden.
float murkAt(float depth, vec3 toEye) {
    const float WAY_AT_A_GLANCE = 1.5;  // For each metre of depth. Refraction keeps it this short.
    return 1.0 - exp(-depth * mix(WAY_AT_A_GLANCE, 1.0, abs(toEye.y)) / uClarity);
}

// The terrain's edge is always hidden, so that it does not show as a step in the sea.
float murkOfBed(float depth, vec3 toEye) {
    float murk = murkAt(depth, toEye);
#ifdef SEABED
    const float DEEPEST_SEEN = 4.0;  // In clarities.
    const float LEAST_RISE = 0.1;    // Of the ray, so that it stays near where it entered.
    const float EDGE_FADE = 0.05;    // As a share of the way from the terrain's edge to its middle.
    vec2 onBed = vWorld.xz - toEye.xz * (min(depth, DEEPEST_SEEN * uClarity) / max(toEye.y, LEAST_RISE));
    murk = mix(1.0, murk, saturate(gapToEdge(onBed) / (EDGE_FADE * uHalfSize.x)));
#endif
    return murk;
}

// At a glance, waves hide the slopes that would mirror what is lower than flat water does.
vec3 reflectionIn(vec3 normal, vec3 toEye) {
    const float TILT_AT_A_GLANCE = 0.2, TILT_PER_RISE = 2.0;  // The share of the slope that counts.
    const float LOWEST = 0.4;                                 // The least rise of the ray, beside the eye's.
    const float LEAST_W = 1e-3;                               // For a ray that is bent back past the eye.
    float tilt = saturate(TILT_AT_A_GLANCE + TILT_PER_RISE * toEye.y);
    vec3 direction = reflect(-toEye, mix(vec3(0.0, 1.0, 0.0), normal, tilt));
    direction.y = max(direction.y, LOWEST * toEye.y);
#ifdef SKY_ALONE
    return skyRadiance(direction, 0.0);
#else
    vec3 clip = (uReflectionFromDirection * vec4(direction, 0.0)).xyw;
    return texture(uReflection, 0.5 + 0.5 * clip.xy / max(clip.z, LEAST_W)).rgb;
#endif
}

vec4 waterColor(Surface s, float depth, vec2 slope) {
    vec3 toEye = unit(uLookingFrom - s.position);
    float murk = min(murkOfBed(depth, toEye), murkAt(depthOfObject(s.position), toEye));
    // Red is absorbed first, so light that comes back from a shallow bed is turquoise.
    const vec3 SHALLOW_GAIN = vec3(5.0, 7.0, 4.0);
    vec3 color = uWaterColor * mix(SHALLOW_GAIN, vec3(1.0), murk * murk);
    s.vertexNormal = vec3(0.0, 1.0, 0.0);  // Light enters the water whatever its slope.
    vec3 light = incomingLight(s);
    vec4 sum = vec4(color * light, 1.0) * murk;  // Premultiplied.
#ifndef LOW_DETAIL
    const float CALM_SLOPE = 0.3, SLOPE_PER_GUST = 0.5;  // Of the fine ripples, which gusts roughen.
    const float GUST_SLOPE = 0.12;                       // Of the gusts' own broad swell.
    vec4 ripple = texture(uVariation, vRippleUvs.xy) - 0.5;
    vec4 gust = texture(uVariation, vRippleUvs.zw) - 0.5;
    slope += uRipples * (ripple.zw * (CALM_SLOPE + SLOPE_PER_GUST * gust.y) + GUST_SLOPE * gust.zw);
    s.normal = unit(vec3(-slope.x, 1.0, -slope.y));
    // The ripples within one pixel widen the sun's glints, by half of the most where a pixel spans a metre.
    const float NEAR_ROUGHNESS = 0.12, MOST_WIDENING = 0.2;
    float footprint = length(fwidth(vCenter.xz)), choppiness = min(uRipples, 1.0);
    s.roughness = NEAR_ROUGHNESS + MOST_WIDENING * choppiness * footprint / (footprint + 1.0);

    const float WATER_F0 = 0.02;  // What an index of refraction of 1.33 reflects head on.
    const float LEAN = 0.3;       // The ripples that can be seen lean towards the eye, by this much of the roughness.
    float facing = saturate(dot(s.normal, toEye) + LEAN * s.roughness);
    float fresnel = toEye.y > 0.0 ? mix(WATER_F0, 1.0, pow5(1.0 - facing)) : 0.0;
    sum = mix(sum, vec4(reflectionIn(s.normal, toEye), 1.0), fresnel);
#ifdef SUN
    const float SPARKLE_CONTRAST = 2.0, SPARKLE_GAPS = 0.45;  // The dark troughs of the ripples break the glint up.
    float sparkle = square(saturate(1.0 + choppiness * (SPARKLE_CONTRAST * (ripple.y + gust.x) - SPARKLE_GAPS)));
    sum.rgb += sunBeam(s).light * highlight(s, toEye, uTowardsSun) * (WATER_F0 / DIELECTRIC_F0) * sparkle;
#endif
    const float FOAM_AT_SHORE = 0.55, FOAM_PER_METRE = 1.6;  // It thins with depth, and the ripples fray it as much.
    const float FOAM_ALBEDO = 0.7, FOAM_OPACITY = 0.8;
    float foam = saturate(FOAM_AT_SHORE + FOAM_PER_METRE * (ripple.x - depth)) * saturate(1.0 - depth);
    sum = mix(sum, vec4(FOAM_ALBEDO * light, 1.0), FOAM_OPACITY * choppiness * foam);
#endif
    const float SHORE_DEPTH = 0.08;  // It fades in over this many metres, so that the shore has no hard edge.
    const float LEAST_COVER = 1e-3;  // Below this its colour does not show.
    s.opacity = sum.a * saturate(depth / SHORE_DEPTH);
    return finalColor(sum.rgb / max(sum.a, LEAST_COVER), s);
}

void main() {
#ifdef SHOW_FINAL
    vec3 position = AT_CENTROID(vPosition);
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
    s.albedo = uWaterColor;
    s.sunShare = seabed.y;
#ifdef SHOW_FINAL
    fragColor = waterColor(s, max(depth, 0.0), waves.yz);
#else
    fragColor = encoded(surfaceColor(s));
    if (depth < 0.0) discard;
#endif
}
