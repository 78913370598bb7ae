// What mesh.vert hands to mesh.frag, which define VARYING as `out` and `in`. The linker drops those that go unread.
#include "centroid.glsl"

// A phone's GPU stores and loads four numbers at a time. They are grouped by when a pixel needs them.
CENTROID VARYING vec4 vOnPage;
#define vLightmapUv vOnPage.xy
#define vOne vOnPage.z
#define vMaskedSunCosine vOnPage.w  // At low detail it spares a pixel its normal.
CENTROID VARYING vec4 vNormal, vTangent, vPosition;  // Their fourth numbers are the bitangent.
CENTROID VARYING vec4 vReflection;                   // The radiance of a `Reflection`, and its full light.
CENTROID VARYING mediump vec4 vColor;
CENTROID VARYING vec3 vChartColor;
CENTROID VARYING vec4 vCentroidUvSets;  // For the maps that are not filtered.
#ifdef GOURAUD
// All the light but the sun's, whose shadows are per pixel, and then the sun's cosine.
CENTROID VARYING vec4 vFrontLight;
CENTROID VARYING vec4 vBackLight;
#endif

// A filtered map is read at the pixel's centre, since its filter spans the whole pixel anyway.
VARYING vec2 vUv;  // For the maps that are placed like the first.
VARYING vec4 vUvSets;
VARYING vec2 vLightCurve;  // The same all over a chart.
VARYING vec3 vCenterNormal;

uniform float uGreenUp;  // 1 if the normal map's Y is up the image, and else -1.

const int COMMON_TRANSFORM = 11;  // After those of the map slots.
uniform mat3x2 uUvTransforms[COMMON_TRANSFORM + 1];

vec2 mapUv(int slot, vec2 uv) {
    return uUvTransforms[slot] * vec3(uv, 1.0);
}
