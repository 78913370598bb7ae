// What mesh.vert hands to mesh.frag, which define VARYING as `out` and `in`. The linker drops those that go unread.
VARYING vec3 vPosition;
VARYING vec3 vNormal;
VARYING vec4 vTangent;
VARYING vec2 vUv;  // For the maps that are placed like the first.
VARYING vec4 vUvSets;
VARYING vec4 vColor;
VARYING vec3 vChartColor;
#ifdef GOURAUD
// All the light but the sun's, whose shadows are per pixel, and then the sun's cosine.
VARYING vec4 vFrontLight;
VARYING vec4 vBackLight;
#endif
#ifdef MULTISAMPLED
centroid VARYING vec2 vLightmapUv;  // A pixel's centre may lie outside the triangle, and so outside the chart.
#else
VARYING vec2 vLightmapUv;
#endif

const int COMMON_TRANSFORM = 11;  // After those of the map slots.
uniform mat3x2 uUvTransforms[COMMON_TRANSFORM + 1];

vec2 mapUv(int slot, vec2 uv) {
    return uUvTransforms[slot] * vec3(uv, 1.0);
}
