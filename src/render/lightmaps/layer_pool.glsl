// The sum of a page's light layers, as layer_pool.cpp writes it: a quadtree of tiles under each tile of the last mip.
// One texture holds both the trees and the tiles, since no sampler is to spare.
//
// A slot has a tile with a border for filtering, and below that a row of entries: those of its four children, and in a
// root that of the light which is switched off. The roots' own entries lie below all the slots.
// An entry is a slot's column, its row plus 1, and its flags. All are 0 where there is no tile.
#include "math.glsl"

#ifdef LIGHT_LAYERS
uniform sampler2D uLayerPool;
// Just under the number of roots that one UV spans on each axis; the first row of their entries; and the footprint at
// which they are sharp enough.
uniform vec4 uLayerRoots;
uniform vec2 uLayerTexel;  // In the pool's UVs.

const float LAYER_TILE_SIDE = 8.0;
const vec2 SLOT_SIZE = vec2(10.0, 11.0);
const float LIGHT_OFF_ENTRY = 4.0;

// Whole numbers are kept in floats, since a phone's GPU shifts and multiplies integers on its slowest pipe.
struct PoolTile {
    vec3 entry;
    vec2 within;  // From 0 to 1.
};

vec3 poolEntry(vec2 texel) {
    return texelFetch(uLayerPool, ivec2(texel), 0).rgb;
}

vec3 entryBelow(PoolTile tile, float index) {
    return poolEntry(tile.entry.xy * SLOT_SIZE + vec2(index, -1.0));
}

PoolTile rootTileAt(vec2 uv) {
    vec2 place = saturate(uv) * uLayerRoots.xy;
    return PoolTile(poolEntry(vec2(place.x, floor(place.y) + uLayerRoots.z)), fract(place));
}

vec3 storedIn(PoolTile tile) {
    vec2 texel = tile.entry.xy * SLOT_SIZE + (tile.within * LAYER_TILE_SIDE + vec2(1.0, 1.0 - SLOT_SIZE.y));
    return textureLod(uLayerPool, texel * uLayerTexel, 0.0).rgb;
}

// The flags, from the lowest bit: whether it has children; whether the light was negated; and the code of a power of
// two that was then added, which is 0 if there is none.
bool hasChildren(PoolTile tile) {
    return fract(0.5 * tile.entry.z) > 0.0;
}

vec3 lightOfTile(PoolTile tile, float weight) {
    const float BIAS_EXPONENT_OFFSET = 25.0;
    float flags = 0.25 * tile.entry.z, biasCode = floor(flags);
    float bias = saturate(biasCode) * exp2(biasCode - BIAS_EXPONENT_OFFSET);
    return (storedIn(tile) - bias) * (flags - biasCode < 0.5 ? weight : -weight);
}

// It may be negative. `footprint` is as footprintOf() gives it. Smooth light takes two fetches, and none takes one.
vec3 layerLightAt(vec2 uv, float footprint) {
    PoolTile tile = rootTileAt(uv);
    float mipsToGo = max(uLayerRoots.w - footprint, 0.0);
#ifdef LOW_DETAIL
    mipsToGo = round(mipsToGo);
#endif
    // Each tile on the way down has the share that its child does not take.
    vec3 light = vec3(0.0);
    for (float share = 1.0; share > 0.0 && tile.entry.y > 0.0; mipsToGo -= 1.0) {
        vec2 quadrant = floor(2.0 * tile.within);
        PoolTile child = PoolTile(vec3(0.0), 2.0 * tile.within - quadrant);
        if (mipsToGo > 0.0 && hasChildren(tile)) child.entry = entryBelow(tile, quadrant.x + 2.0 * quadrant.y);
        float passed = min(saturate(mipsToGo), child.entry.y);
        if (passed < share) light += lightOfTile(tile, share - passed);
        share = passed;
        tile = child;
    }
    return light;
}

// The sum over the channels of what the lamps that are off would add, in the last mip. Its tile has no flags.
float lightOffAt(vec2 uv) {
    PoolTile tile = rootTileAt(uv);
    if (tile.entry.y == 0.0) return 0.0;
    tile.entry = entryBelow(tile, LIGHT_OFF_ENTRY);
    return sumOf(storedIn(tile)) * saturate(tile.entry.y);
}
#endif
