#include "camera.glsl"
#include "centroid.glsl"
#include "waves.glsl"

layout(location = 0) in vec4 aClip;
uniform vec4 uRippleUvs[2];  // Each a scale and an offset.
uniform float uWaterHeight;  // Of still water, relative to the eye.
uniform float uCastHeight;   // The same, unless the eye is among the waves.
uniform vec2 uGridStep;
uniform float uOrthographicScale;  // From `uRight` and `uUp` to metres.

CENTROID out vec3 vPosition;
CENTROID out float vOne;
out vec3 vCenter;  // The position at the pixel's centre.
out vec3 vWorld;  // With Y from still water.
out vec4 vRippleUvs;

// Where the ray through a point of the picture meets the water. One that misses is bent down to the horizon.
vec2 castOnWater(vec2 clip) {
    const float LEAST_DIP = 1e-4;  // In radians. Far less than a pixel.
    if (uOrthographic) {
        vec3 start = (rayThrough(clip) - uForward) * uOrthographicScale;
        float rise = abs(uForward.y) < LEAST_DIP ? LEAST_DIP : uForward.y;
        return start.xz + uForward.xz * ((uWaterHeight - start.y) / rise);
    }
    vec3 ray = rayThrough(clip);
    return ray.xz * (abs(uCastHeight) / max(ray.y * sign(uCastHeight), LEAST_DIP * length(ray)));
}

void main() {
    vec2 xz = castOnWater(aClip.xy);
    vec2 dx = castOnWater(aClip.xy + vec2(uGridStep.x, 0.0)) - xz;
    vec2 dy = castOnWater(aClip.xy + vec2(0.0, uGridStep.y)) - xz;
    float height = wavesAt(xz, dx, dy).x;
    vec3 position = vec3(xz.x, uWaterHeight + height, xz.y);
    vPosition = position;
    vOne = aClip.w;
    vCenter = position;
    vWorld = vec3(uEye.x + xz.x, height, uEye.z + xz.y);
    vRippleUvs = vec4(xz * uRippleUvs[0].xy + uRippleUvs[0].zw, xz * uRippleUvs[1].xy + uRippleUvs[1].zw);
    gl_Position = uClipFromRelative * vec4(position, 1.0);
    // A little nearer, so that the water wins where the depth buffer cannot tell it from its bed.
    gl_Position.z -= gl_Position.w * DEPTH_NUDGE;
}
