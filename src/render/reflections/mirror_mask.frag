// Where a wall hides a mirror, the mirrored view looks past the wall at what is behind it. This gives those pixels
// no weight, so that blurring leaves them out. With DISTANCES, it writes in place of a colour the share of the way
// from the eye to what is mirrored that lies beyond the mirror.
#include "camera.glsl"
#include "math.glsl"

uniform sampler2D uDirectDepth;
uniform sampler2D uMirrored;  // Its colour, or its depth.
// The mirror in each view's clip space, which gives a point's height before it over its depth.
uniform vec4 uDirectPlane, uMirroredPlane;
uniform vec3 uMirrorNormal;
uniform vec2 uFlip;  // From one view to the other.

in vec2 vClip;
out vec4 fragColor;

bool mirrorIsHidden() {
    vec2 clip = vClip * uFlip;
    float depth = textureLod(uDirectDepth, 0.5 + 0.5 * clip, 0.0).r;
    return depth < 1.0 && dot(uDirectPlane, vec4(clip, 2.0 * depth - 1.0, 1.0)) > 0.0;
}

void main() {
    vec3 value = textureLod(uMirrored, 0.5 + 0.5 * vClip, 0.0).rgb;
#ifdef DISTANCES
    float rise = dot(uMirroredPlane, vec4(vClip, 2.0 * value.r - 1.0, 1.0));
    value = vec3(saturate(rise / max(dot(rayThrough(vClip), uMirrorNormal), SMALL)));
#endif
    fragColor = mirrorIsHidden() ? vec4(0.0) : vec4(value, 1.0);
}
