#define VARYING out
#include "camera.glsl"
#include "math.glsl"
#include "mesh_varyings.glsl"

layout(location = 0) in vec3 aPosition;
layout(location = 1) in vec3 aNormal;
layout(location = 2) in vec4 aTangent;
layout(location = 3) in vec2 aUv0;
layout(location = 4) in vec2 aUv1;
layout(location = 5) in vec2 aLightmapUv;
layout(location = 6) in vec4 aColor;
layout(location = 7) in vec3 aChartColor;
layout(location = 8) in mat3x4 aInstanceRows;  // From the mesh to positions relative to the eye.

#ifdef GOURAUD
#include "lights.glsl"
#include "sky_light.glsl"

vec4 vertexLight(vec3 position, vec3 normal) {
    return vec4(ambientLight() + skyLight(normal) + lampLight(position, normal), max(dot(normal, uTowardsSun), 0.0));
}
#endif

void main() {
    vec3 position = vec4(aPosition, 1.0) * aInstanceRows;
    gl_Position = uClipFromRelative * vec4(position, 1.0);
    vPosition = position;

    // The cofactors are the inverse transpose up to a scale, whose sign tells a mirroring.
    mat3 rows = mat3(aInstanceRows);
    mat3 cofactorRows = mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    float handedness = dot(rows[0], cofactorRows[0]) < 0.0 ? -1.0 : 1.0;
    vec3 normal = unit(aNormal * cofactorRows) * handedness;
    vNormal = normal;
    vTangent = vec4(unit(aTangent.xyz * rows), aTangent.w * handedness);

    vec4 uvSets = vec4(aUv0, aUv1);
    vUvSets = uvSets;
#ifdef COMMON_UVS
    vUv = mapUv(COMMON_TRANSFORM, uvSets.COMMON_UVS);
#endif
    vLightmapUv = aLightmapUv;
    vColor = aColor;
    vChartColor = aChartColor;
#ifdef GOURAUD
    vFrontLight = vertexLight(position, normal);
    vBackLight = vertexLight(position, -normal);
#endif
}
