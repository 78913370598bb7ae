#define VARYING out
#include "camera.glsl"
#include "math.glsl"
#include "mesh_varyings.glsl"
#include "morph.glsl"

layout(location = 0) in vec4 aPosition;
layout(location = 1) in vec3 aNormal;
layout(location = 2) in vec4 aTangent;
layout(location = 3) in vec2 aUv0;
layout(location = 4) in vec2 aUv1;
layout(location = 5) in vec2 aLightmapUv;
layout(location = 6) in vec4 aColor;
layout(location = 7) in vec3 aChartColor;
layout(location = 8) in vec4 aJoints;  // Over 255.
layout(location = 9) in vec4 aWeights;
layout(location = 10) in mat3x4 aInstanceRows;  // From the mesh to positions relative to the eye.
layout(location = 13) in vec4 aLightmapRect;    // A scale and an offset from the mesh's UVs to the page's.

#ifdef JOINTS
layout(std140) uniform JointBlock {
    vec4 uJointRows[3 * JOINTS];
};

mat3x4 rowsOfJoint(float code) {
    int first = 3 * int(code * 255.0 + 0.5);
    return mat3x4(uJointRows[first], uJointRows[first + 1], uJointRows[first + 2]);
}

mat3x4 placingRows() {
    vec4 weights = aWeights / dot(aWeights, vec4(1.0));
    return mat4(rowsOfJoint(aJoints.x) * weights.x + rowsOfJoint(aJoints.y) * weights.y +
                rowsOfJoint(aJoints.z) * weights.z + rowsOfJoint(aJoints.w) * weights.w) *
           aInstanceRows;
}
#else
mat3x4 placingRows() {
    return aInstanceRows;
}
#endif

#ifdef GOURAUD
#include "lights.glsl"
#include "sky_light.glsl"

vec4 vertexLight(vec3 position, vec3 normal) {
    return vec4(ambientLight() + skyLight(normal) + lampLight(position, normal), max(dot(normal, uTowardsSun), 0.0));
}
#endif

void main() {
    vec4 ownPosition = aPosition;
    vec3 ownNormal = aNormal, ownTangent = aTangent.xyz;
#ifdef MORPHS
    morph(ownPosition.xyz, ownNormal, ownTangent);
#endif
    mat3x4 placing = placingRows();
    vec3 position = ownPosition * placing;
    gl_Position = uClipFromRelative * vec4(position, 1.0);
    vPosition = vec4(position, aPosition.w);

    // The cofactors are the inverse transpose up to a scale, whose sign tells a mirroring.
    mat3 rows = mat3(placing);
    mat3 cofactorRows = mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    float handedness = dot(rows[0], cofactorRows[0]) < 0.0 ? -1.0 : 1.0;
    vec3 normal = unit(ownNormal * cofactorRows) * handedness;
    vNormal = normal;
    vCenterNormal = normal;
    vTangent = vec4(unit(ownTangent * rows), aTangent.w * handedness);

    vec4 uvSets = vec4(aUv0, aUv1);
    vUvSets = uvSets;
    vCentroidUvSets = uvSets;
#ifdef COMMON_UVS
    vUv = mapUv(COMMON_TRANSFORM, uvSets.COMMON_UVS);
#endif
    vec2 lightmapUv = aLightmapUv * aLightmapRect.xy + aLightmapRect.zw;
    vLightmapUv = lightmapUv;
    vCenterLightmapUv = lightmapUv;
    vColor = aColor;
    // Large unrelated factors, so that a chart has another colour in each placement's rectangle.
    const mat2x3 RECOLORING = mat2x3(37.7, 91.3, 59.1, 71.9, 23.3, 43.7);
    vChartColor = fract(aChartColor + RECOLORING * aLightmapRect.zw);
#ifdef GOURAUD
    vFrontLight = vertexLight(position, normal);
    vBackLight = vertexLight(position, -normal);
#endif
}
