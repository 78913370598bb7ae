// Positions in shaders are relative to the eye, on the world's axes.
layout(std140) uniform CameraBlock {
    mat4 uClipFromRelative;
    vec3 uRight;  // To the picture's edge, at a depth of 1.
    float uExposure;
    vec3 uUp;  // Likewise.
    float uDisplayed;  // 0 where the target takes linear values as they are.
    vec3 uForward;
    float uFarthest;
};

float depthOf(vec3 position) {
    return dot(position, uForward);
}
