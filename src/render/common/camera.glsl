// Positions in shaders are relative to the eye, on the world's axes. `shareCamera` sets these for every program.
#ifdef MULTIVIEW
uniform vec4 uEyes[2 * 8];  // As below, for each.
#define OF_EYE(index) uEyes[8 * int(gl_ViewID_OVR) + index]
#define uClipFromRelative mat4(OF_EYE(0), OF_EYE(1), OF_EYE(2), OF_EYE(3))
#define uRight OF_EYE(4).xyz
#define uUp OF_EYE(5).xyz
#define uMiddle OF_EYE(6).xyz
#define uLookingFrom OF_EYE(7).xyz
#else
uniform mat4 uClipFromRelative;
uniform vec3 uRight, uUp;  // From the picture's middle to its edges, at a depth of 1.
uniform vec3 uMiddle;
uniform vec3 uLookingFrom;  // The eye; in a mirror its image; in an orthographic view, a place far behind it.
#endif
uniform vec3 uForward;
uniform vec3 uEye;  // In the world.
uniform bool uOrthographic;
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

// The slope and offset that give clip z from depth, and whether the view is orthographic.
vec3 depthLine() {
    return vec3((uClipFromRelative * vec4(uForward, 0.0)).z, uClipFromRelative[3].z, uOrthographic);
}

float depthFromBuffer(float stored, vec3 line) {
    float z = 2.0 * stored - 1.0;
    return line.z > 0.0 ? (z - line.y) / line.x : line.y / (z - line.x);
}

// Pulls a point towards the eye by a share of its distance, which changes nothing in the picture but its depth.
vec4 clipOfPulled(vec3 position, float share) {
    const float OF_ORTHOGRAPHIC = 0.002;  // There the eye is said to be far away.
    vec4 clip = uClipFromRelative * vec4(mix(position, uLookingFrom, uOrthographic ? OF_ORTHOGRAPHIC * share : share), 1.0);
    clip.z -= clip.w * DEPTH_NUDGE;  // For where the depth buffer's steps are coarser than the pull.
    return clip;
}

vec3 throughFog(vec3 radiance, vec3 position) {
#ifdef FOG
    return mix(uFog.rgb, radiance, exp(-uFog.a * length(position)));
#else
    return radiance;
#endif
}
