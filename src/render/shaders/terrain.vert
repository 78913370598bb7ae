#include "camera.glsl"

layout(location = 0) in vec3 aPosition;
uniform vec3 uEye;
uniform int uOrthographic;

out vec3 vPosition;
out vec3 vWorld;

void main() {
    vPosition = aPosition;
    vWorld = aPosition + uEye;
    gl_Position = uClipFromRelative * vec4(aPosition, 1.0);
#ifdef DEPTH_ONLY
    // A sun's maps are only as deep as the objects, and a mountain between those and the sun must still shade them.
    if (uOrthographic == 1) gl_Position.z = max(gl_Position.z, -1.0);
#endif
}
