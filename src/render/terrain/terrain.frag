#include "centroid.glsl"
#include "terrain_cuts.glsl"
#include "terrain_layers.glsl"
#include "views.glsl"

// RELIEF_UVS and LIGHTMAP_UVS are a scale and an offset from the world's X and Z.
const vec2 HALF_SIZE = GROUND_SCALES.xy;
const float VARIATIONS_PER_METRE = GROUND_SCALES.z;
const float LAYER_REACH = GROUND_SCALES.w;
uniform sampler2D uRelief;  // See relief_map.hpp.
uniform vec3 uEye;

CENTROID in vec4 vPosition;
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
    float perTexel = samples.x * RELIEF_UVS.x / (float(textureSize(uLightmap, 0).x) * LIGHTMAP_UVS.x);
    float perPixel = max(length(dFdx(uv) * samples), length(dFdy(uv) * samples));
    return normalOf(textureLod(uRelief, uv, log2(max(perTexel, perPixel))));
}
#endif

Surface groundSurface(vec3 position, vec3 world) {
#ifdef WALL
    vec2 gap = abs(abs(world.xz) - HALF_SIZE);
    Surface s = plainSurface(position, gap.x < gap.y ? vec3(sign(world.x), 0.0, 0.0) : vec3(0.0, 0.0, sign(world.z)));
#else
    vec2 uv = world.xz * RELIEF_UVS.xy + RELIEF_UVS.zw;
    vec4 relief = texture(uRelief, uv);
    Surface s = plainSurface(position, normalOf(relief));
    s.sunShare = relief.b;
    s.occlusion = relief.a;
#if defined(BAKED) && defined(LIGHT_DIRECTION) && defined(SHOW_FINAL)
    s.vertexNormal = bakedNormal(uv);
#endif
#endif
    s.lightmapUv = onOwnPiece((position + uEye).xz * LIGHTMAP_UVS.xy + LIGHTMAP_UVS.zw);
    s.lightmapFootprint = footprintOf(vCenter.xz * LIGHTMAP_UVS.xy);
    return s;
}

// Noise that spans hillsides. It is laid on from above, so it fades out on cliffs, where it would be stretched.
vec4 broadVariation(vec3 world, vec3 normal) {
#ifdef WALL
    return texture(uVariation, vec2(world.x + world.z, 6.0 * world.y) * VARIATIONS_PER_METRE) - 0.5;
#else
    const mat2 OFF_AXIS = mat2(0.8, 0.6, -0.6, 0.8);
    vec4 variation = texture(uVariation, OFF_AXIS * world.xz * VARIATIONS_PER_METRE) - 0.5;
    return vec4(variation.xy, variation.zw * OFF_AXIS) * saturate(4.0 * normal.y - 0.8);
#endif
}

void paint(inout Surface s, vec3 world) {
    vec3 normal = s.normal;
    vec4 variation = broadVariation(world, normal);
    vec3 bump = vec3(variation.z, 0.0, variation.w);
#ifdef LAYER_MAPS
    float strength = 1.0 - smoothstep(0.4, 1.0, length(s.position) / LAYER_REACH);
    Projection projection = project(vCenter, world, normal);
    vec4 close = closeVariation(projection);
    variation.xy += 0.7 * strength * close.xy;
    bump += strength * (projection.right * close.z + projection.down * close.w);
#endif
    Blend blend = blendLayers(s.position.y + uEye.y, normal, 6.0 * variation.xy);
    s.albedo = blend.albedo * (1.0 + 0.4 * variation.x + vec3(0.15, 0.0, -0.1) * variation.y);
#ifdef NORMAL_MAP
    s.normal -= bump * min(0.1 + 2.5 * (1.0 - normal.y), 0.7);  // Steep ground is rugged.
#endif
#ifdef LAYER_MAPS
    applyLayerMaps(s, blend, projection, close.xy, strength);
#endif
    s.albedo = min(s.albedo, 1.0);
    s.normal = unit(s.normal);
}

void main() {
    Surface s = groundSurface(AT_CENTROID(vPosition.xyz), vWorld);
    paint(s, vWorld);
    fragColor = surfaceColor(s);
}
