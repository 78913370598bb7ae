#include "camera.glsl"

layout(location = 0) in vec3 aCorner;
uniform vec3 uOrigin;
out vec3 vPosition;

#ifndef LIGHT_PLANE
layout(location = 1) in vec4 aCenterAndRadius;
layout(location = 2) in mat3x4 aFirstBands;
layout(location = 5) in mat3x4 aRest;
out vec3 vNormal;
out mat3x4 vFirstBands;
out mat3x4 vRest;
#endif

void main() {
#ifdef LIGHT_PLANE
    vPosition = uOrigin + aCorner;
#else
    vPosition = uOrigin + aCenterAndRadius.xyz + aCorner * aCenterAndRadius.w;
    vNormal = aCorner;
    vFirstBands = aFirstBands;
    vRest = aRest;
#endif
    gl_Position = uClipFromRelative * vec4(vPosition, 1.0);
    // The depth range was fitted to the level alone, so what lies outside it is pressed against its ends.
    const float NEAREST = -0.9999;  // Just inside the near plane, so that rounding does not clip it.
    if (gl_Position.w > 0.0) gl_Position.z = clamp(gl_Position.z, NEAREST * gl_Position.w, gl_Position.w);
}
