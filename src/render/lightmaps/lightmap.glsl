// The encodings are those of sconce/lightmap.hpp.
#include "layer_pool.glsl"
#include "light_curve.glsl"
#include "math.glsl"
#include "surface.glsl"

// OpenGL chooses a mip by the pixel's longer side. At a slant that would blur light, which is too smooth to shimmer.
// This also covers the derivatives of centroid UVs, which may come out twice as large at a triangle's edge.
const float LIGHT_MIP_BIAS = -1.5;

// The mip that a page of one texel would be read at.
float footprintOf(vec2 uv) {
    vec2 steps = max(abs(dFdx(uv)), abs(dFdy(uv)));
    return log2(maxComponent(vec3(steps, TINY))) + LIGHT_MIP_BIAS;
}

#ifdef BAKED
uniform sampler2D uLightmap;
uniform mediump sampler2D uLightChroma;
uniform mediump sampler2D uLightDirection;
uniform vec3 uLightDecoding;  // Scale, range and bias.

#ifdef LIGHTMAP_CUTS  // There the UVs jump.
#define readPage(page, at) textureLod(page, at.uv, at.footprint + log2(float(textureSize(page, 0).x)))
#define readDirection(at) readPage(uLightDirection, at)
#else
#define readPage(page, at) texture(page, at.uv, LIGHT_MIP_BIAS)
#define readDirection(at) texture(uLightDirection, at.uv)  // A blur does not show in it.
#endif

#ifdef LIGHT_TINTED
uniform mediump vec2 uTintCenter;
uniform mediump vec4 uTintDecoding;  // Range and bias.

float chartBrightness(PagePlace at, float code) {
    float toe = at.curve.x * at.share, stops = at.curve.y;
    return toe * exp2(stops * max(uLightDecoding.y * code + uLightDecoding.z, 0.0)) - toe;
}

mediump vec3 lightTint(PagePlace at) {
    const mediump float SLOPE_AT_CENTER = 0.2;  // The codes lie closest together there, where most light is.
    mediump vec2 axes = uTintCenter;            // Warmth and greenness.
#ifdef LIGHT_CHROMA
#ifdef GREENNESS_IN_ALPHA
    mediump vec2 u = uTintDecoding.xy * readPage(uLightChroma, at).ra + uTintDecoding.zw;
#else
    mediump vec2 u = uTintDecoding.xy * readPage(uLightChroma, at).rg + uTintDecoding.zw;
#endif
    axes += u * (abs(u) + SLOPE_AT_CENTER);
#endif
    mediump float notGreen = 1.0 - 0.5 * axes.y;
    return vec3(max(notGreen + axes.x, 0.0), max(1.0 + axes.y, 0.0), max(notGreen - axes.x, 0.0));
}
#endif

vec3 decodedLight(PagePlace at) {
    vec3 texel = readPage(uLightmap, at).rgb;
    float scale = uLightDecoding.x * at.share;
#if defined(LIGHT_TINTED)
    return chartBrightness(at, texel.r) * lightTint(at);
#elif defined(LIGHT_LOG_RGB)
    return scale * max(exp2(uLightDecoding.y * texel + uLightDecoding.z) - 1.0, 0.0);
#elif defined(LIGHT_LOG_BRIGHTNESS)
    vec3 light = vec3(scale * max(exp2(uLightDecoding.y * texel.r + uLightDecoding.z) - 1.0, 0.0));
#ifdef LIGHT_CHROMA
    vec2 chroma = readPage(uLightChroma, at).rg;
    light *= 3.0 * vec3(chroma.r, max(1.0 - chroma.r - chroma.g, 0.0), chroma.g);
#endif
    return light;
#else
    return scale * texel;
#endif
}

#ifdef SUN_MASK
uniform sampler2D uSunEdges;
uniform mediump sampler2D uSunTint;
uniform vec3 uMaskedSun;

vec3 maskedSunLight(PagePlace at) {
    const float GAIN = 1.1, NARROWEST = 1.0 / 16.0;
#ifdef SUN_WIDTH_IN_ALPHA
    vec2 edge = readPage(uSunEdges, at).ra;
#else
    vec2 edge = readPage(uSunEdges, at).rg;
#endif
    float width = clamp(max(edge.y, 0.7 * fwidth(edge.x)), NARROWEST, 1.0);  // An edge is about a pixel wide at least.
    float open = saturate(0.5 + GAIN * (edge.x - 0.5) / width);
    vec3 light = uMaskedSun * (open * max(at.sunCosine * at.share, 0.0));
#ifdef SUN_TINT
    light *= readPage(uSunTint, at).rgb;
#endif
    return light;
}
#endif

struct BakedLight {
    vec3 light;
    vec3 maskedSun, layers;  // Two parts of it.
};

BakedLight readLightmap(PagePlace at) {
    BakedLight baked = BakedLight(decodedLight(at), vec3(0.0), vec3(0.0));
#ifdef SUN_MASK
    baked.maskedSun = maskedSunLight(at);
    baked.light += baked.maskedSun;
#endif
#ifdef LIGHT_LAYERS
    baked.layers = layerLightAt(at.uv, at.footprint) * at.share;
    baked.light = max(baked.light + baked.layers, 0.0);
#endif
    return baked;
}

// The direction was baked with every switch on. It counts only as far as that light is still there, or a lamp that is
// off would keep its highlight.
float shareStillOn(PagePlace at, vec3 light) {
#ifdef LIGHT_OFF
    float on = sumOf(light) + TINY;
    return on / (on + lightOffAt(at.uv));
#else
    return 1.0;
#endif
}
#endif
