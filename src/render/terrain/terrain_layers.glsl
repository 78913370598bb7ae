// The cost of a pixel does not grow with the layers. Their mean colours are blended, and only the one that shows most
// lends its pattern. Where the layer, the projection or the tile changes, it does so at once, along an edge so ragged
// that it passes for part of the ground.
#include "math.glsl"
#include "surface.glsl"

// LAYERS holds for each: its mean albedo; its band of heights, with its tiles per metre; and its band of slopes.
uniform sampler2D uVariation;

vec2 signedCodes(vec2 texel) {
    return (255.0 * texel - 128.0) / 127.0;
}

// As in scene/terrain_mesh.cpp.
float shareWithin(vec4 band, float value) {
    return saturate(0.5 + min(value - band.x, band.y - value) * band.z);
}

struct Blend {
    vec3 albedo;
    float layer;  // The one that shows most.
    float tilesPerMetre;
};

// `noise` is around 0. It turns a share into patches, which average to much the same.
Blend blendLayers(float height, vec3 normal, vec2 noise) {
    float slope = degrees(acos(min(normal.y, 1.0)));
    Blend blend = Blend(LAYERS[0].rgb, 0.0, LAYERS[1].w);
    for (int i = 1; i < LAYER_COUNT; ++i) {
        float share = shareWithin(LAYERS[3 * i + 1], height) * shareWithin(LAYERS[3 * i + 2], slope);
        share = saturate(share + min(share, 1.0 - share) * (i % 2 == 0 ? noise.x : noise.y));
        blend.albedo = mix(blend.albedo, LAYERS[3 * i].rgb, share);
        blend.layer = share > 0.5 ? float(i) : blend.layer;
        blend.tilesPerMetre = share > 0.5 ? LAYERS[3 * i + 1].w : blend.tilesPerMetre;
    }
    return blend;
}

#ifdef LAYER_MAPS
uniform sampler2DArray uLayerTones, uLayerNormals;

// The side of a box around the point that faces most nearly as it does, so that cliffs are not stretched.
struct Projection {
    vec3 right;
    vec3 down;
    vec2 place;  // In metres. The changes from pixel to pixel follow, since this jumps where the side does.
    vec2 dx;
    vec2 dy;
};

Projection project(vec3 position, vec3 world, vec3 normal) {
    vec3 wobble = abs(fract(world.yzx * 0.83 + world.zxy * 0.37) - 0.5);
    vec3 facing = abs(normal) + 0.12 * wobble;
    bool top = facing.y > max(facing.x, facing.z);
    vec3 side = facing.x > facing.z ? vec3(0.0, 0.0, -sign(normal.x)) : vec3(sign(normal.z), 0.0, 0.0);
    mat2x3 axes = mat2x3(top ? vec3(1.0, 0.0, 0.0) : side, top ? vec3(0.0, 0.0, 1.0) : vec3(0.0, -1.0, 0.0));
    return Projection(axes[0], axes[1], world * axes, dFdx(position) * axes, dFdy(position) * axes);
}

vec4 closeVariation(Projection p) {
    const float PER_METRE = 1.0 / 37.0;
    return textureGrad(uVariation, p.place * PER_METRE, p.dx * PER_METRE, p.dy * PER_METRE) - 0.5;
}

// Each tile starts at a random place in the maps, so that they do not repeat.
vec2 tileOffset(vec2 tile) {
    uvec2 cell = uvec2(ivec2(floor(tile)));
    uint hash = cell.x * 0x9e3779b9u + cell.y * 0x85ebca6bu;
    hash = (hash ^ (hash >> 15)) * 0x846ca68bu;
    return vec2(ivec2(hash >> 22, (hash >> 12) & 1023u)) / 1024.0;
}

void applyLayerMaps(inout Surface s, Blend blend, Projection p, vec2 noise, float strength) {
    const float MEAN_TONE = 64.0 / 255.0;
    float scale = blend.tilesPerMetre;
    vec3 place = vec3(p.place * scale + tileOffset(0.7 * p.place * scale + 2.0 * noise), blend.layer);
    vec4 tone = textureGrad(uLayerTones, place, p.dx * scale, p.dy * scale);
    s.albedo *= mix(vec3(1.0), tone.rgb / MEAN_TONE, strength);
#ifdef NORMAL_MAP
    vec2 tilt = strength * signedCodes(textureGrad(uLayerNormals, place, p.dx * scale, p.dy * scale).xy);
    s.normal += p.right * tilt.x - p.down * tilt.y;
    // The highlight of a dielectric that is this rough. Walter et al., "Microfacet Models for Refraction", 2007.
    s.shininess = 2.0 / max(square(square(tone.a)), 0.002) - 2.0;
    s.specular = vec3(strength * 0.04 * s.shininess / 8.0);
#endif
}
#endif
