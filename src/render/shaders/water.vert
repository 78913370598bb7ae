#include "camera.glsl"
#include "waves.glsl"

layout(location = 0) in vec2 aClip;
uniform vec3 uEye;
uniform vec4 uRippleUvs[2];  // Each a scale and an offset.
uniform float uLevel;      // Relative to the eye.
uniform float uCastLevel;  // The level, unless the eye is among the waves.
uniform vec2 uGridStep;
uniform mat4 uReflectionFromDirection;

out vec3 vPosition;
out vec3 vWorld;  // With Y from the level.
out vec4 vRippleUvs;
flat out mat3 vReflectionFromDirection;  // To X, Y and W.

// Where the ray through a point of the picture meets the water. One that misses is bent down to the horizon.
vec2 castOnWater(vec2 clip) {
    const float LEAST_DIP = 1e-4;
    vec3 ray = rayThrough(clip);
    return ray.xz * (abs(uCastLevel) / max(ray.y * sign(uCastLevel), LEAST_DIP * length(ray)));
}

void main() {
    vec2 xz = castOnWater(aClip);
    vec2 dx = castOnWater(aClip + vec2(uGridStep.x, 0.0)) - xz;
    vec2 dy = castOnWater(aClip + vec2(0.0, uGridStep.y)) - xz;
    float height = wavesAt(xz, dx, dy).x;
    vPosition = vec3(xz.x, uLevel + height, xz.y);
    vWorld = vec3(uEye.x + xz.x, height, uEye.z + xz.y);
    vRippleUvs = vec4(xz * uRippleUvs[0].xy + uRippleUvs[0].zw, xz * uRippleUvs[1].xy + uRippleUvs[1].zw);
    mat4 mirror = uReflectionFromDirection;
    vReflectionFromDirection = mat3(mirror[0].xyw, mirror[1].xyw, mirror[2].xyw);
    gl_Position = uClipFromRelative * vec4(vPosition, 1.0);
    // A few steps of the depth buffer nearer, so that the water wins where that cannot tell it from its bed.
    gl_Position.z -= gl_Position.w * 1e-6;
}
