// Walks the trees of `LightmapCuts`, which terrain_pass.cpp lays out.
#include "math.glsl"

uniform vec4 uLightmapUvs;  // A scale and an offset from the world's X and Z.

#ifdef LIGHTMAP_CUTS
uniform sampler2D uCutTable;
uniform vec2 uCutTiles;  // How many tiles one UV spans, and how many a row of the table's roots has.

// Where the light of a point of the planar map is stored.
vec2 onOwnPiece(vec2 uv) {
    ivec2 tile = ivec2(clamp(uv * uCutTiles.x, 0.0, uCutTiles.y - 1.0));
    int place = tile.y * int(uCutTiles.y) + tile.x;
    float next = tableEntry(uCutTable, place >> 2)[place & 3];
    while (next > 0.0) {
        vec4 node = tableEntry(uCutTable, int(next));
        if (node.w == 0.0) return uv + node.xy;
        next = node.w + (dot(node.xy, uv) > node.z ? 1.0 : 0.0);
    }
    return uv;
}
#else
vec2 onOwnPiece(vec2 uv) {
    return uv;
}
#endif
