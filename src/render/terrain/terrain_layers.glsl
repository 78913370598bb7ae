// The cost of a pixel does not grow with the layers. Their mean colours are blended, and only the one that shows most
// lends its pattern. Where the layer, the projection or the tile changes, it does so at once, along an edge so ragged
// that it passes for part of the ground.
#include "brdf.glsl"

// For each layer: its mean albedo; its band of heights, with its tiles per metre; and its band of slopes.
uniform vec4 uLayers[3 * LAYER_COUNT];
uniform sampler2D uVariation;

vec2 signedCodes(vec2 texel) {
    const float CODE_OF_ZERO = 128.0, CODES_PER_UNIT = 127.0;  // So that flat ground is exactly flat.
    return (255.0 * texel - CODE_OF_ZERO) / CODES_PER_UNIT;
}

// As in scene/terrain/terrain_mesh.cpp.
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
    Blend blend = Blend(uLayers[0].rgb, 0.0, uLayers[1].w);
    for (int i = 1; i < LAYER_COUNT; ++i) {
        float share = shareWithin(uLayers[3 * i + 1], height) * shareWithin(uLayers[3 * i + 2], slope);
        share = saturate(share + min(share, 1.0 - share) * (i % 2 == 0 ? noise.x : noise.y));
        blend.albedo = mix(blend.albedo, uLayers[3 * i].rgb, share);
        blend.layer = share > 0.5 ? float(i) : blend.layer;
        blend.tilesPerMetre = share > 0.5 ? uLayers[3 * i + 1].w : blend.tilesPerMetre;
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
    const vec2 WOBBLES_PER_METRE = vec2(0.83, 0.37);  // Unrelated, so that the edge between sides does not repeat.
    const float WOBBLE_DEPTH = 0.12;                  // How far it wanders, in the normal.
    vec3 wobble = abs(fract(world.yzx * WOBBLES_PER_METRE.x + world.zxy * WOBBLES_PER_METRE.y) - 0.5);
    vec3 facing = abs(normal) + WOBBLE_DEPTH * wobble;
    bool top = facing.y > max(facing.x, facing.z);
    vec3 side = facing.x > facing.z ? vec3(0.0, 0.0, -sign(normal.x)) : vec3(sign(normal.z), 0.0, 0.0);
    mat2x3 axes = mat2x3(top ? vec3(1.0, 0.0, 0.0) : side, top ? vec3(0.0, 0.0, 1.0) : vec3(0.0, -1.0, 0.0));
    return Projection(axes[0], axes[1], world * axes, dFdx(position) * axes, dFdy(position) * axes);
}

vec4 closeVariation(Projection p) {
    const float PER_METRE = 1.0 / 37.0;  // Unrelated to any usual size of tile.
    return textureGrad(uVariation, p.place * PER_METRE, p.dx * PER_METRE, p.dy * PER_METRE) - 0.5;
}

// Each tile starts at a random place in the maps, so that they do not repeat.
vec2 tileOffset(vec2 tile) {
    const uint PLACES = 1024u;  // Each way, from the hash's top ten bits and the next ten.
    uint hash = seedOfCell(floor(tile));
    hash = (hash ^ (hash >> 15)) * HASH_SECOND_STIR;
    return vec2(ivec2(hash >> 22, (hash >> 12) & (PLACES - 1u))) / float(PLACES);
}

void applyLayerMaps(inout Surface s, Blend blend, Projection p, vec2 noise, float strength) {
    const float MEAN_TONE = 64.0 / 255.0;  // As in layer_maps.cpp. It leaves room for four times the mean.
    const float TILES_PER_REPEAT = 0.7;    // So that the tiles' edges do not fall on the maps' own.
    const float RAGGEDNESS = 2.0;          // How far the noise moves those edges, in tiles.
    float scale = blend.tilesPerMetre;
    vec2 offset = tileOffset(TILES_PER_REPEAT * p.place * scale + RAGGEDNESS * noise);
    vec3 place = vec3(p.place * scale + offset, blend.layer);
    vec4 tone = textureGrad(uLayerTones, place, p.dx * scale, p.dy * scale);
    s.albedo *= mix(vec3(1.0), tone.rgb / MEAN_TONE, strength);
#ifdef NORMAL_MAP
    vec2 tilt = strength * signedCodes(textureGrad(uLayerNormals, place, p.dx * scale, p.dy * scale).xy);
    s.normal += p.right * tilt.x - p.down * tilt.y;
    // The highlight of a dielectric that is this rough. Walter et al., "Microfacet Models for Refraction", 2007.
    const float LEAST_ALPHA_SQUARED = 0.002;  // A shininess of about 1000.
    const float LOBE_NORM = 8.0;              // A lobe keeps its power if scaled by its shininess over this.
    s.shininess = 2.0 / max(square(square(tone.a)), LEAST_ALPHA_SQUARED) - 2.0;
    s.specular = vec3(strength * DIELECTRIC_F0 * s.shininess / LOBE_NORM);
#endif
}
#endif
