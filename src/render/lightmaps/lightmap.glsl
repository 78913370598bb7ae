// The encodings are those of sconce/lightmap.hpp.
#include "layer_pool.glsl"
#include "math.glsl"
#include "surface.glsl"

// OpenGL chooses a mip by the pixel's longer side. At a slant that would blur light, which is too smooth to shimmer.
const float LIGHT_MIP_BIAS = -1.5;

float footprintOf(vec2 uv) {
    vec2 dx = dFdx(uv), dy = dFdy(uv);
    return sqrt(max(dot(dx, dx), dot(dy, dy))) * exp2(LIGHT_MIP_BIAS);
}

#ifdef BAKED
uniform sampler2D uLightmap;
uniform sampler2D uLightChroma;
uniform sampler2D uLightDirection;
uniform vec3 uLightDecoding;  // Scale, range and bias.

vec4 readPage(sampler2D page, Surface s) {
#if defined(MULTISAMPLED) || defined(LIGHTMAP_CUTS)
    return textureLod(page, s.lightmapUv, log2(max(s.lightmapFootprint * float(textureSize(page, 0).x), 1.0)));
#else
    return texture(page, s.lightmapUv, LIGHT_MIP_BIAS);
#endif
}

#ifdef LIGHT_TINTED
uniform sampler2D uLightCurves;
uniform vec2 uTintCenter;
uniform vec4 uTintDecoding;  // Range and bias.

float chartBrightness(Surface s, float code) {
    // The chart's byte is one of 32 toes, each twice the last, and one of 8 spans, from 2 to 16 stops.
    const float SPANS = 8.0, STOPS_PER_SPAN = 2.0, HIGHEST_TOE = 31.0;
    float curve = floor(255.0 * textureLod(uLightCurves, s.lightmapUv, 0.0).r + 0.5) / SPANS;
    float stops = STOPS_PER_SPAN + STOPS_PER_SPAN * SPANS * fract(curve);
    float toe = uLightDecoding.x * exp2(floor(curve) - HIGHEST_TOE);
    return toe * max(exp2(stops * (uLightDecoding.y * code + uLightDecoding.z)) - 1.0, 0.0);
}

vec3 lightTint(Surface s) {
    const vec3 WARMTH = vec3(1.0, 0.0, -1.0), GREENNESS = vec3(-0.5, 1.0, -0.5);
    const float SLOPE_AT_CENTER = 0.2;  // The codes lie closest together there, where most light is.
    vec2 axes = uTintCenter;
#ifdef LIGHT_CHROMA
#ifdef GREENNESS_IN_ALPHA
    vec2 u = uTintDecoding.xy * readPage(uLightChroma, s).ra + uTintDecoding.zw;
#else
    vec2 u = uTintDecoding.xy * readPage(uLightChroma, s).rg + uTintDecoding.zw;
#endif
    axes += u * (abs(u) + SLOPE_AT_CENTER);
#endif
    return max(1.0 + axes.x * WARMTH + axes.y * GREENNESS, 0.0);
}
#endif

vec3 decodedLight(Surface s) {
    vec3 texel = readPage(uLightmap, s).rgb;
#if defined(LIGHT_TINTED)
    return chartBrightness(s, texel.r) * lightTint(s);
#elif defined(LIGHT_LOG_RGB)
    return uLightDecoding.x * max(exp2(uLightDecoding.y * texel + uLightDecoding.z) - 1.0, 0.0);
#elif defined(LIGHT_LOG_BRIGHTNESS)
    vec3 light = vec3(uLightDecoding.x * max(exp2(uLightDecoding.y * texel.r + uLightDecoding.z) - 1.0, 0.0));
#ifdef LIGHT_CHROMA
    vec2 chroma = readPage(uLightChroma, s).rg;
    light *= 3.0 * vec3(chroma.r, max(1.0 - chroma.r - chroma.g, 0.0), chroma.g);
#endif
    return light;
#else
    return uLightDecoding.x * texel;
#endif
}

#ifdef SUN_MASK
uniform sampler2D uSunEdges;
uniform sampler2D uSunTint;
uniform vec3 uMaskedSun;
uniform vec3 uTowardsMaskedSun;

vec3 maskedSunLight(Surface s) {
    const float GAIN = 1.1, NARROWEST = 1.0 / 16.0;
#ifdef SUN_WIDTH_IN_ALPHA
    vec2 edge = readPage(uSunEdges, s).ra;
#else
    vec2 edge = readPage(uSunEdges, s).rg;
#endif
    float width = clamp(max(edge.y, 0.7 * fwidth(edge.x)), NARROWEST, 1.0);  // An edge is about a pixel wide at least.
    float share = saturate(0.5 + GAIN * (edge.x - 0.5) / width);
    vec3 light = uMaskedSun * (share * max(dot(s.vertexNormal, uTowardsMaskedSun), 0.0));
#ifdef SUN_TINT
    light *= readPage(uSunTint, s).rgb;
#endif
    return light;
}
#endif

vec3 bakedLight(Surface s) {
    vec3 light = decodedLight(s);
#ifdef SUN_MASK
    light += maskedSunLight(s);
#endif
#ifdef LIGHT_LAYERS
    light = max(light + layerLightAt(s.lightmapUv, s.lightmapFootprint), 0.0);
#endif
    return light * s.bakedShare;
}

// The direction was baked with every switch on. It counts only as far as that light is still there, or a lamp that is
// off would keep its highlight.
float shareStillOn(Surface s, vec3 light) {
#ifdef LIGHT_OFF
    return 1.0 / (1.0 + brightness(lightOffAt(s.lightmapUv)) / max(brightness(light), TINY));
#else
    return 1.0;
#endif
}
#endif
