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
    vec4 uFog;  // Its colour and density.
};

// A few steps of a 24-bit depth buffer, in clip space at a w of 1.
const float DEPTH_NUDGE = 1e-6;

// To a depth of 1.
vec3 rayThrough(vec2 clip) {
    return uMiddle + clip.x * uRight + clip.y * uUp;
}

float depthOf(vec3 position) {
    return dot(position, uForward);
}

vec3 throughFog(vec3 radiance, vec3 position) {
#ifdef FOG
    return mix(uFog.rgb, radiance, exp(-uFog.a * length(position)));
#else
    return radiance;
#endif
}
