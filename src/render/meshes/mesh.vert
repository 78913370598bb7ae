#define VARYING out
#include "camera.glsl"
#include "light_curve.glsl"
#include "math.glsl"
#include "mesh_varyings.glsl"
#include "morph.glsl"
#include "placement.glsl"
#include "sky_light.glsl"
#include "surface.glsl"

// As vertex_buffers.cpp packs them. A phone's GPU takes a cycle for each attribute, however small.
layout(location = 0) in vec4 aPositionAndTangent;
layout(location = 1) in uvec4 aUvsAndNormal;
layout(location = 2) in vec2 aUv1;
layout(location = 3) in vec4 aColor;
layout(location = 4) in vec3 aChartColor;

uniform float uNormalScale;
uniform float uDecalPull;

vec2 codesIn(uint word, int bits) {
    return vec2(uvec2(word, word >> bits) & ((1u << bits) - 1u));
}

// Not of unit length. Cigolle et al., "A Survey of Efficient Representations for Independent Unit Vectors", 2014.
vec3 octahedralIn(uint word, int bits) {
    float middle = float(1 << (bits - 1));
    vec2 xy = (codesIn(word, bits) - middle) / (middle - 1.0);
    float z = 1.0 - abs(xy.x) - abs(xy.y);
    return vec3(xy + mix(vec2(-min(z, 0.0)), vec2(min(z, 0.0)), greaterThanEqual(xy, vec2(0.0))), z);
}

#ifdef GOURAUD
#include "lights.glsl"

vec4 vertexLight(vec3 position, vec3 normal) {
    return vec4(ambientLight() + skyLight(normal) + lampLight(position, normal), max(dot(normal, uTowardsSun), 0.0));
}
#endif

#ifdef VERTEX_REFLECTIONS
#include "rooms.glsl"

uniform float uUsualRoughness;

Reflection vertexReflection(vec3 position, vec3 normal) {
    vec3 toEye = unit(uLookingFrom - position);
#ifdef DOUBLE_SIDED
    normal = faceforward(normal, -toEye, normal);
#endif
    return reflectionAlong(position, normal, mirrorDirection(normal, toEye, uUsualRoughness), uUsualRoughness);
}
#endif

#ifdef CUSTOM_VERTEX
// Only the snippet's change to the position is kept, since far from the origin its own would be coarse.
void runSnippet(inout vec3 position, inout vec3 normal, inout vec2 uv) {
#ifdef VERTEX_COLORS
    Vertex v = Vertex(position + uEye, normal, uv, aColor);
#else
    Vertex v = Vertex(position + uEye, normal, uv, vec4(1.0));
#endif
    vec3 before = v.position;
    snippet_vertex(v);
    position += v.position - before;
    normal = unit(v.normal);
    uv = v.uv;
}
#endif

void main() {
    const int NORMAL_BITS = 16, LIGHTMAP_UV_BITS = 16, TANGENT_BITS = 11;
    vec3 ownPosition = aPositionAndTangent.xyz;
    vec3 ownNormal = octahedralIn(aUvsAndNormal.w, NORMAL_BITS);
    vec3 ownTangent = octahedralIn(uint(abs(aPositionAndTangent.w)), TANGENT_BITS);
#ifdef MORPHS
    ownNormal = unit(ownNormal);
    morph(ownPosition, ownNormal, ownTangent);
#endif
    mat3x4 placing = placingRows();
    vec3 position = vec4(ownPosition, 1.0) * placing;
    vOne = min(float(aUvsAndNormal.w), 1.0);  // No normal's code is 0.

    // The cofactors are the inverse transpose up to a scale, whose sign tells a mirroring.
    mat3 rows = mat3(placing);
    mat3 cofactorRows = mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    float handedness = dot(rows[0], cofactorRows[0]) < 0.0 ? -1.0 : 1.0;
    vec3 normal = unit(ownNormal * cofactorRows) * handedness;
    vec2 uv = uintBitsToFloat(aUvsAndNormal.xy);
#ifdef CUSTOM_VERTEX
    runSnippet(position, normal, uv);
#endif
#ifdef DECAL
    gl_Position = clipOfPulled(position, uDecalPull);
#else
    gl_Position = uClipFromRelative * vec4(position, 1.0);
#endif
    vCenterNormal = normal;
    vec3 tangent = unit(ownTangent * rows) * uNormalScale;
    vec3 bitangent = cross(normal, tangent) * (aPositionAndTangent.w < 0.0 ? -handedness : handedness) * uGreenUp;
    vNormal = vec4(normal, bitangent.x);
    vTangent = vec4(tangent, bitangent.y);
    vPosition = vec4(position, bitangent.z);

    vec4 uvSets = vec4(uv, aUv1);
    vUvSets = uvSets;
    vCentroidUvSets = uvSets;
#ifdef COMMON_UVS
    vUv = mapUv(COMMON_TRANSFORM, uvSets.COMMON_UVS);
#endif
    vec2 lightmapUv = codesIn(aUvsAndNormal.z, LIGHTMAP_UV_BITS) * LIGHTMAP_RECT.xy + LIGHTMAP_RECT.zw;
    vLightmapUv = lightmapUv;
    vLightCurve = lightCurveAt(lightmapUv);
    vMaskedSunCosine = dot(normal, uTowardsMaskedSun);
    vColor = aColor;
    // Large unrelated factors, so that a chart has another colour in each placement's rectangle.
    const mat2x3 RECOLORING = mat2x3(37.7, 91.3, 59.1, 71.9, 23.3, 43.7);
    vChartColor = fract(aChartColor + RECOLORING * LIGHTMAP_RECT.zw);
#ifdef GOURAUD
    vFrontLight = vertexLight(position, normal);
    vBackLight = vertexLight(position, -normal);
#endif
#ifdef VERTEX_REFLECTIONS
    Reflection reflection = vertexReflection(position, normal);
    vReflection = vec4(reflection.radiance / max(reflection.share, SMALL), reflection.fullLight + FAINTEST_LIGHT);
#endif
}
