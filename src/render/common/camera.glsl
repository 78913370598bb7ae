// Positions in shaders are relative to the eye, on the world's axes. `shareCamera` sets these for every program.
uniform mat4 uClipFromRelative;
uniform vec3 uRight, uUp;  // From the picture's middle to its edges, at a depth of 1.
uniform vec3 uMiddle;
uniform vec3 uForward;
uniform vec3 uLookingFrom;  // The eye, or in a mirror its image.
uniform float uFarthest;
uniform vec4 uFog;  // Its colour and density.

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
