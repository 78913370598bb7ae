// Morph targets, as `GpuMorphs` lays them out.

#ifdef MORPHS
layout(std140) uniform MorphBlock {
    // For each target in play: its first vertex, its number of vertices, its first texel and the bits of its weight.
    ivec4 uMorphRuns[MORPHS];
};
uniform int uMorphCount;
uniform sampler2D uMorphOffsets;

void morph(inout vec3 position, inout vec3 normal, inout vec3 tangent) {
    for (int i = 0; i < uMorphCount; ++i) {
        ivec4 run = uMorphRuns[i];
        int vertex = gl_VertexID - run.x;
        if (vertex < 0 || vertex >= run.y) continue;
        int texel = run.z + 2 * vertex;
        ivec2 place = ivec2(texel & 2047, texel >> 11);
        float weight = intBitsToFloat(run.w);
        position += weight * texelFetch(uMorphOffsets, place, 0).xyz;
        normal += weight * texelFetch(uMorphOffsets, place + ivec2(1, 0), 0).xyz;
    }
    normal = unit(normal);
    tangent -= normal * dot(normal, tangent);
}
#endif
