// Positions in shaders are relative to the eye, on the world's axes.
layout(std140) uniform CameraBlock {
    mat4 uClipFromRelative;
    vec3 uRight;  // From the picture's middle to its edge, at a depth of 1.
    float uExposure;
    vec3 uUp;  // Likewise.
    float uDisplayed;  // 0 where the target takes linear values as they are.
    vec3 uForward;
    float uFarthest;
    vec3 uMiddle;
    float uBrightest;  // That the target can hold.
    vec3 uLookingFrom;  // The eye, or in a mirror its image.
    float uCompression;
};

// To a depth of 1.
vec3 rayThrough(vec2 clip) {
    return uMiddle + clip.x * uRight + clip.y * uUp;
}

float depthOf(vec3 position) {
    return dot(position, uForward);
}
