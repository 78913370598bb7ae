// What mesh.vert hands to mesh.frag, which define VARYING as `out` and `in`. The linker drops those that go unread.
#include "centroid.glsl"

CENTROID VARYING vec4 vPosition;
CENTROID VARYING vec3 vNormal;
CENTROID VARYING vec4 vTangent;
CENTROID VARYING vec4 vColor;
CENTROID VARYING vec3 vChartColor;
CENTROID VARYING vec2 vLightmapUv;
CENTROID VARYING vec4 vCentroidUvSets;  // For the maps that are not filtered.
#ifdef GOURAUD
// All the light but the sun's, whose shadows are per pixel, and then the sun's cosine.
CENTROID VARYING vec4 vFrontLight;
CENTROID VARYING vec4 vBackLight;
#endif

// A filtered map is read at the pixel's centre, since its filter spans the whole pixel anyway.
VARYING vec2 vUv;  // For the maps that are placed like the first.
VARYING vec4 vUvSets;
VARYING vec2 vCenterLightmapUv;
VARYING vec3 vCenterNormal;

const int COMMON_TRANSFORM = 11;  // After those of the map slots.
uniform mat3x2 uUvTransforms[COMMON_TRANSFORM + 1];

vec2 mapUv(int slot, vec2 uv) {
    return uUvTransforms[slot] * vec3(uv, 1.0);
}
