// Where a vertex goes. The rows lead from the mesh to positions relative to the eye, and the rectangle is a scale and
// an offset from its lightmap UVs to the page's. An attribute costs each vertex a load, so a lone mesh has uniforms.

#ifdef INSTANCED
layout(location = 7) in mat3x4 aInstanceRows;
layout(location = 10) in vec4 aLightmapRect;
#define INSTANCE_ROWS aInstanceRows
#define LIGHTMAP_RECT aLightmapRect
#else
uniform vec4 uPlacement[4];
#define INSTANCE_ROWS mat3x4(uPlacement[0], uPlacement[1], uPlacement[2])
#define LIGHTMAP_RECT uPlacement[3]
#endif

#ifdef JOINTS
layout(location = 5) in vec4 aJoints;  // Over 255.
layout(location = 6) in vec4 aWeights;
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
           INSTANCE_ROWS;
}
#else
mat3x4 placingRows() {
    return INSTANCE_ROWS;
}
#endif
