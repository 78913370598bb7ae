// The sum of a page's light layers, as layer_pool.cpp writes it: a quadtree of tiles under each tile of the last mip.
// One texture holds both the trees and the tiles, since no sampler is to spare.
//
// A slot has a tile with a border for filtering, and below that a row of entries: those of its four children, and in a
// root that of the light which is switched off. The roots' own entries lie below all the slots.
// An entry is a slot's column, its row plus 1, and its flags. All are 0 where there is no tile.

#ifdef LIGHT_LAYERS
uniform sampler2D uLayerPool;
uniform vec3 uLayerRoots;  // How many roots one UV spans on each axis, and the first row of their entries.

const float LAYER_TILE_SIDE = 8.0;
const ivec2 SLOT_SIZE = ivec2(10, 11);
const int LIGHT_OFF_ENTRY = 4;
// The flags. What is stored is the light, perhaps negated, plus a power of two, whose code is 0 if there is none.
const int HAS_CHILDREN = 1, NEGATED = 2, BIAS_SHIFT = 2;
const int BIAS_EXPONENT_OFFSET = 25;

struct PoolTile {
    ivec3 entry;
    vec2 within;  // From 0 to 1.
};

ivec3 poolEntry(ivec2 texel) {
    return ivec3(texelFetch(uLayerPool, texel, 0).rgb + 0.5);
}

ivec3 entryBelow(PoolTile tile, int index) {
    return poolEntry(tile.entry.xy * SLOT_SIZE + ivec2(index, -1));
}

PoolTile rootTileAt(vec2 uv) {
    const float BELOW_ONE = 0.999999;
    vec2 place = clamp(uv, 0.0, BELOW_ONE) * uLayerRoots.xy;
    return PoolTile(poolEntry(ivec2(place) + ivec2(0, int(uLayerRoots.z))), fract(place));
}

vec3 lightOfTile(PoolTile tile) {
    vec2 texel = vec2((tile.entry.xy - ivec2(0, 1)) * SLOT_SIZE + 1) + tile.within * LAYER_TILE_SIDE;
    vec3 light = textureLod(uLayerPool, texel / vec2(textureSize(uLayerPool, 0)), 0.0).rgb;
    int biasCode = tile.entry.z >> BIAS_SHIFT;
    if (biasCode > 0) light -= exp2(float(biasCode - BIAS_EXPONENT_OFFSET));
    return (tile.entry.z & NEGATED) != 0 ? -light : light;
}

// It may be negative. `footprint` is the pixel's width in UVs. Smooth light takes two fetches, and none takes one.
vec3 layerLightAt(vec2 uv, float footprint) {
    PoolTile tile = rootTileAt(uv);
    if (tile.entry.y == 0) return vec3(0.0);
    float mipsToGo = -log2(clamp(footprint * uLayerRoots.x * LAYER_TILE_SIDE, 1e-6, 1.0));
#ifdef LOW_DETAIL
    mipsToGo = round(mipsToGo);
#endif
    PoolTile parent = tile;
    while (mipsToGo > 0.0 && (tile.entry.z & HAS_CHILDREN) != 0) {
        ivec2 quadrant = ivec2(2.0 * tile.within);
        ivec3 child = entryBelow(tile, 2 * quadrant.y + quadrant.x);
        if (child.y == 0) break;
        parent = tile;
        tile = PoolTile(child, fract(2.0 * tile.within));
        mipsToGo -= 1.0;
    }
    vec3 light = lightOfTile(tile);
    return mipsToGo < 0.0 ? mix(light, lightOfTile(parent), -mipsToGo) : light;
}

// What the lamps that are off would add, in the last mip.
vec3 lightOffAt(vec2 uv) {
    PoolTile tile = rootTileAt(uv);
    if (tile.entry.y != 0) tile.entry = entryBelow(tile, LIGHT_OFF_ENTRY);
    return tile.entry.y != 0 ? lightOfTile(tile) : vec3(0.0);
}
#endif
