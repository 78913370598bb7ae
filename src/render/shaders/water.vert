#include "camera.glsl"
#include "waves.glsl"

layout(location = 0) in vec2 aClip;
uniform float uCastLevel;  // The level, unless the eye is among the waves.
uniform vec2 uGridStep;

out vec3 vPosition;

// Where the ray through a point of the picture meets the water. One that misses is bent down to the horizon.
vec2 castOnWater(vec2 clip) {
    const float LEAST_DIP = 1e-4;
    vec3 ray = uForward + clip.x * uRight + clip.y * uUp;
    return ray.xz * (abs(uCastLevel) / max(ray.y * sign(uCastLevel), LEAST_DIP * length(ray)));
}

void main() {
    vec2 xz = castOnWater(aClip);
    vec2 dx = castOnWater(aClip + vec2(uGridStep.x, 0.0)) - xz;
    vec2 dy = castOnWater(aClip + vec2(0.0, uGridStep.y)) - xz;
    vPosition = vec3(xz.x, uLevel + wavesAt(xz, dx, dy).x, xz.y);
    gl_Position = uClipFromRelative * vec4(vPosition, 1.0);
    // A few steps of the depth buffer nearer, so that the water wins where that cannot tell it from its bed.
    gl_Position.z -= gl_Position.w * 1e-6;
}
