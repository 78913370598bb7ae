// Reads a material's maps. With HIDE_TILING each repeat gets a random number of quarter turns, which keeps grids of
// tiles in line, and neighbours are blended across their join. After Quilez, "Texture Repetition", 2015.
#include "math.glsl"

#ifdef HIDE_TILING
mat2 turnOf(vec2 repeat) {
    const uint SEED = 0x2545f491u;  // Any but 0, which would stay 0.
    uint hash = seedOfCell(repeat) + SEED;
    hash = (hash ^ (hash >> 16)) * HASH_FIRST_STIR;
    hash = (hash ^ (hash >> 15)) * HASH_SECOND_STIR;
    vec2 axis = ((hash >> 31) == 0u ? vec2(1.0, 0.0) : vec2(0.0, 1.0)) * (((hash >> 30) & 1u) == 0u ? 1.0 : -1.0);
    return mat2(axis, -axis.y, axis.x);
}

// The gradients are those of the unturned UVs, which do not jump at a join and so draw no line of tiny mips there.
mediump vec4 readRepeat(mediump sampler2D map, vec2 uv, vec2 repeat, bool holdsSlopes, float greenUp) {
    mat2 turn = turnOf(repeat);
    vec4 texel = textureGrad(map, turn * (uv - repeat - 0.5) + 0.5, turn * dFdx(uv), turn * dFdy(uv));
    if (holdsSlopes) {
        vec2 toUv = vec2(1.0, -greenUp);  // V runs down the image.
        texel.xy = ((texel.xy - 0.5) * toUv * turn) * toUv + 0.5;
    }
    return texel;
}

// Blends the nearest even and odd repeats each way. So each read changes its repeat only where it has no weight, and
// even a filter that ignores the gradients draws no line.
mediump vec4 readTurned(mediump sampler2D map, vec2 uv, bool holdsSlopes, float greenUp) {
    const float JOIN_WIDTH = 0.1;  // To each side, in repeats.
    vec2 even = 2.0 * floor(0.5 * uv + 0.25), odd = 2.0 * floor(0.5 * uv - 0.25) + 1.0;
    vec2 weight = smoothstep(-JOIN_WIDTH, JOIN_WIDTH, abs(uv - even - 0.5) - 0.5);
    return mix(mix(readRepeat(map, uv, even, holdsSlopes, greenUp),
                   readRepeat(map, uv, vec2(odd.x, even.y), holdsSlopes, greenUp), weight.x),
               mix(readRepeat(map, uv, vec2(even.x, odd.y), holdsSlopes, greenUp),
                   readRepeat(map, uv, odd, holdsSlopes, greenUp), weight.x),
               weight.y);
}
#endif

mediump vec4 readMap(mediump sampler2D map, vec2 uv) {
#ifdef HIDE_TILING
    return readTurned(map, uv, false, 1.0);
#else
    return texture(map, uv);
#endif
}

// For pixel art, whose neighbours on a sheet would show along the edges of its triangles. See centroid.glsl.
mediump vec4 readAtCentroid(mediump sampler2D map, vec2 uv, vec2 centroidUv) {
    return textureGrad(map, centroidUv, dFdx(uv), dFdy(uv));
}

// A unit normal in tangent space, with Y as the map has it. Z is rebuilt, as the map may lack it.
mediump vec3 normalFrom(mediump vec4 texel) {
    mediump vec2 xy = 2.0 * texel.xy - 1.0;
    return vec3(xy, sqrt(saturate(1.0 - xy.x * xy.x - xy.y * xy.y)));
}

// `greenUp` is 1 or -1.
mediump vec3 readNormalMap(mediump sampler2D map, vec2 uv, float greenUp) {
#ifdef HIDE_TILING
    return normalFrom(readTurned(map, uv, true, greenUp));
#else
    return normalFrom(texture(map, uv));
#endif
}
