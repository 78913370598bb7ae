// The encodings are those of sconce/lightmap.hpp.
#include "math.glsl"
#include "shadows.glsl"
#include "surface.glsl"

// The longer side of the pixel, by which OpenGL chooses a mip.
float footprintOf(vec2 uv) {
    vec2 dx = dFdx(uv), dy = dFdy(uv);
    return sqrt(max(dot(dx, dx), dot(dy, dy)));
}

#ifdef BAKED
uniform sampler2D uLightmap;
uniform sampler2D uLightChroma;
uniform sampler2D uLightDirection;
uniform sampler2D uLightLayers;
uniform vec3 uLightDecoding;  // Scale, range and bias.

vec4 readPage(sampler2D page, Surface s) {
#if defined(MULTISAMPLED) || defined(LIGHTMAP_CUTS)
    return textureLod(page, s.lightmapUv, log2(max(s.lightmapFootprint * float(textureSize(page, 0).x), 1.0)));
#else
    return texture(page, s.lightmapUv);
#endif
}

#ifdef LIGHT_TINTED
uniform sampler2D uLightCurves;
uniform vec2 uTintCenter;
uniform vec4 uTintDecoding;  // Range and bias.

float chartBrightness(Surface s, float code) {
    float curve = floor(255.0 * textureLod(uLightCurves, s.lightmapUv, 0.0).r + 0.5) / 8.0;
    float stops = 2.0 + 16.0 * fract(curve);
    float toe = uLightDecoding.x * exp2(floor(curve) - 31.0);
    return toe * max(exp2(stops * (uLightDecoding.y * code + uLightDecoding.z)) - 1.0, 0.0);
}

vec3 lightTint(Surface s) {
    vec2 axes = uTintCenter;
#ifdef LIGHT_CHROMA
#ifdef GREENNESS_IN_ALPHA
    vec2 u = uTintDecoding.xy * readPage(uLightChroma, s).ra + uTintDecoding.zw;
#else
    vec2 u = uTintDecoding.xy * readPage(uLightChroma, s).rg + uTintDecoding.zw;
#endif
    axes += u * (abs(u) + 0.2);
#endif
    return max(1.0 + axes.x * vec3(1.0, 0.0, -1.0) + axes.y * vec3(-0.5, 1.0, -0.5), 0.0);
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

vec3 bakedLight(Surface s) {
    vec3 light = decodedLight(s);
#ifdef LIGHT_LAYERS
    light = max(light + readPage(uLightLayers, s).rgb, 0.0);
#endif
    return light * s.bakedShare;
}

// The direction was baked with every switch on. It counts only as far as that light is still there, or a lamp that is
// off would keep its highlight.
float shareStillOn(Surface s, vec3 light) {
#ifdef LIGHT_LAYERS
    return 1.0 / (1.0 + readPage(uLightLayers, s).a / max(brightness(light), 1e-9));
#else
    return 1.0;
#endif
}

#if defined(MOVING_SHADOWS) && !defined(SUN)
// What the level lets through of the sun around a point, as far out as the lightmap blurs its shadows.
struct SunAround {
    float open;     // The share that nothing solid hides.
    vec3 clearest;  // The most that glass passes,
    vec3 dimmest;   // and the least.
};

SunAround sunAround(Surface s, float texelWidth) {
    const float USUAL_WAY = 4.0;  // From a shadow to its caster, in metres.
    float reach = 1.5 * texelWidth + USUAL_WAY * uSunSpread;
    vec3 n = s.vertexNormal;
    vec3 a = reach * unit(cross(n, abs(n.x) < 0.6 ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 1.0, 0.0)));
    vec3 b = cross(n, a);
    SunAround around = SunAround(0.0, vec3(0.0), vec3(1.0));
    for (int i = 0; i < 4; ++i) {
        vec3 position = s.position + (i < 2 ? a : -a) + (i == 0 || i == 2 ? b : -b);
        around.open += 0.25 * texture(uLevelShadows, placeInMaps(uLevelMaps, SUN_MAP_TEXELS.x, position, n));
        vec3 passed = glassVisibility(position, n);
        around.clearest = max(around.clearest, passed);
        around.dimmest = min(around.dimmest, passed);
    }
    return around;
}

// Takes away the sun that moving things hide, but only what the lightmap has of it. In the open that is all of it,
// behind glass what that passes, and in the level's shadows none. At the soft edges between those, it is whatever the
// light has above the shade's.
vec3 withMovingShadows(Surface s, vec3 light) {
#ifdef LIGHTMAP_CUTS
    vec2 texel = s.position.xz * LIGHTMAP_UVS.xy * vec2(textureSize(uLightmap, 0));  // Its own UVs jump at the cuts.
#else
    vec2 texel = s.lightmapUv * vec2(textureSize(uLightmap, 0));
#endif
    float texelArea = length(cross(dFdx(s.position), dFdy(s.position))) /
                      max(abs(determinant(mat2(dFdx(texel), dFdy(texel)))), 1e-12);
    float hidden = 1.0 - movingVisibility(s.position, s.vertexNormal);
    if (hidden == 0.0) return light;
    SunAround around = sunAround(s, min(sqrt(texelArea), 4.0));
    vec3 sun = uSunLight * around.clearest * (max(dot(s.vertexNormal, uTowardsSun), 0.0) * saturate(4.0 * around.open));
    float even = around.open - maxComponent(around.clearest - around.dimmest);
    vec3 shade = uShade * mix(1.0, 0.6, smoothstep(0.75, 1.0, even));
    return light - hidden * clamp(light - shade, vec3(0.0), sun);
}
#else
vec3 withMovingShadows(Surface s, vec3 light) {
    return light;
}
#endif
#endif
