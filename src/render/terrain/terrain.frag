#include "centroid.glsl"
#include "terrain_cuts.glsl"
#include "terrain_layers.glsl"
#include "views.glsl"

uniform sampler2D uRelief;  // See relief_map.hpp.
uniform vec4 uReliefUvs;    // A scale and an offset from the world's X and Z.
uniform vec2 uHalfSize;
uniform float uVariationsPerMetre;
uniform float uLayerReach;

CENTROID in vec3 vPosition;
CENTROID in float vOne;
in vec3 vCenter;
in vec3 vWorld;
out vec4 fragColor;

vec3 normalOf(vec4 relief) {
    vec2 xz = signedCodes(relief.xy);
    return vec3(xz.x, sqrt(max(1.0 - dot(xz, xz), 0.0)), xz.y);
}

#if defined(BAKED) && defined(LIGHT_DIRECTION) && defined(SHOW_FINAL)
// The normal that the baked light fell on. What is finer than a lightmap's texel then acts as a normal map.
vec3 bakedNormal(vec2 uv) {
    vec2 samples = vec2(textureSize(uRelief, 0));
    float perTexel = samples.x * uReliefUvs.x / (float(textureSize(uLightmap, 0).x) * uLightmapUvs.x);
    float perPixel = max(length(dFdx(uv) * samples), length(dFdy(uv) * samples));
    return normalOf(textureLod(uRelief, uv, log2(max(perTexel, perPixel))));
}
#endif

Surface groundSurface(vec3 position, vec3 world) {
#ifdef WALL
    vec2 gap = abs(abs(world.xz) - uHalfSize);
    Surface s = plainSurface(position, gap.x < gap.y ? vec3(sign(world.x), 0.0, 0.0) : vec3(0.0, 0.0, sign(world.z)));
#else
    vec2 uv = world.xz * uReliefUvs.xy + uReliefUvs.zw;
    vec4 relief = texture(uRelief, uv);
    Surface s = plainSurface(position, normalOf(relief));
    s.sunShare = relief.b;
    s.occlusion = relief.a;
#if defined(BAKED) && defined(LIGHT_DIRECTION) && defined(SHOW_FINAL)
    s.vertexNormal = bakedNormal(uv);
#endif
#endif
    vec2 onPage = onOwnPiece((position + uEye).xz * uLightmapUvs.xy + uLightmapUvs.zw);
    s.page = PagePlace(onPage, footprintOf(vCenter.xz * uLightmapUvs.xy), lightCurveAt(onPage),
                       dot(s.vertexNormal, uTowardsMaskedSun), 1.0);
    return s;
}

// Noise that spans hillsides. It is laid on from above, so it fades out on cliffs, where it would be stretched.
vec4 broadVariation(vec3 world, vec3 normal) {
#ifdef WALL
    const float STRATA = 6.0;  // Squeezes the noise into layers of rock.
    return texture(uVariation, vec2(world.x + world.z, STRATA * world.y) * uVariationsPerMetre) - 0.5;
#else
    const mat2 OFF_AXIS = mat2(0.8, 0.6, -0.6, 0.8);  // A turn, so that its repeats do not follow the grid.
    const float FADE_RATE = 4.0, FADE_START = 0.8;    // None below a normal's Y of 0.2, and all from 0.45.
    vec4 variation = texture(uVariation, OFF_AXIS * world.xz * uVariationsPerMetre) - 0.5;
    return vec4(variation.xy, variation.zw * OFF_AXIS) * saturate(FADE_RATE * normal.y - FADE_START);
#endif
}

void paint(inout Surface s, vec3 world) {
    const float MAPS_IN_FULL = 0.4;                  // Up to this share of their reach.
    const float CLOSE_SHARE = 0.7;                   // Of the close noise, beside the broad.
    const float RAGGEDNESS = 6.0;                    // Of the edges between layers.
    const float MOTTLING = 0.4;                      // How far the noise changes the brightness,
    const vec3 WARMING = vec3(0.15, 0.0, -0.1);      // and the hue.
    const float FLAT_BUMPS = 0.1, MOST_BUMPS = 0.7;  // Steep ground is rugged,
    const float BUMPS_PER_SLOPE = 2.5;               // by this much for each unit that the normal's Y falls.
    vec3 normal = s.normal;
    vec4 variation = broadVariation(world, normal);
    vec3 bump = vec3(variation.z, 0.0, variation.w);
#ifdef LAYER_MAPS
    float strength = 1.0 - smoothstep(MAPS_IN_FULL, 1.0, length(s.position) / uLayerReach);
    Projection projection = project(vCenter, world, normal);
    vec4 close = closeVariation(projection);
    variation.xy += CLOSE_SHARE * strength * close.xy;
    bump += strength * (projection.right * close.z + projection.down * close.w);
#endif
    Blend blend = blendLayers(s.position.y + uEye.y, normal, RAGGEDNESS * variation.xy);
    s.albedo = blend.albedo * (1.0 + MOTTLING * variation.x + WARMING * variation.y);
#ifdef NORMAL_MAP
    s.normal -= bump * min(FLAT_BUMPS + BUMPS_PER_SLOPE * (1.0 - normal.y), MOST_BUMPS);
#endif
#ifdef LAYER_MAPS
    applyLayerMaps(s, blend, projection, close.xy, strength);
#endif
    s.albedo = min(s.albedo, 1.0);
    s.normal = unit(s.normal);
}

void main() {
    Surface s = groundSurface(AT_CENTROID(vPosition), vWorld);
    paint(s, vWorld);
    fragColor = encoded(surfaceColor(s));
}
