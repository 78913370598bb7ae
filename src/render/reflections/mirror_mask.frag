// Where a wall hides the floor, the mirrored view looks under the wall at what is behind it. This gives those pixels
// no weight, so that blurring leaves them out. With DISTANCES, it writes in place of a colour the share of the way
// from the eye to what is mirrored that lies beyond the floor.
#include "camera.glsl"
#include "math.glsl"

uniform sampler2D uDirectDepth;
uniform sampler2D uMirrored;  // Its colour, or its depth.
// The floor in each view's clip space, which gives a point's height over its depth.
uniform vec4 uDirectPlane, uMirroredPlane;

in vec2 vClip;
out vec4 fragColor;

bool floorIsHidden() {
    vec2 clip = vec2(vClip.x, -vClip.y);  // The mirrored view is upside down.
    float depth = textureLod(uDirectDepth, 0.5 + 0.5 * clip, 0.0).r;
    return depth < 1.0 && dot(uDirectPlane, vec4(clip, 2.0 * depth - 1.0, 1.0)) > 0.0;
}

void main() {
    vec3 value = textureLod(uMirrored, 0.5 + 0.5 * vClip, 0.0).rgb;
#ifdef DISTANCES
    float rise = dot(uMirroredPlane, vec4(vClip, 2.0 * value.r - 1.0, 1.0));
    value = vec3(saturate(rise / max(rayThrough(vClip).y, SMALL)));
#endif
    fragColor = floorIsHidden() ? vec4(0.0) : vec4(value, 1.0);
}
