#include "camera.glsl"
#include "centroid.glsl"

layout(location = 0) in vec4 aPosition;
uniform bool uForSun;

CENTROID out vec3 vPosition;
CENTROID out float vOne;
out vec3 vCenter;  // The position at the pixel's centre.
out vec3 vWorld;

void main() {
    vPosition = aPosition.xyz;
    vOne = aPosition.w;
    vCenter = aPosition.xyz;
    vWorld = aPosition.xyz + uEye;
    gl_Position = uClipFromRelative * aPosition;
#ifdef DEPTH_ONLY
    // A sun's maps are only as deep as the objects, and a mountain between those and the sun must still shade them.
    if (uForSun) gl_Position.z = max(gl_Position.z, -1.0);
#endif
}
