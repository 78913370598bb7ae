// As fullscreen.vert, at the farthest depth.
#include "camera.glsl"

out vec3 vRay;

void main() {
    vec2 clip = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
    gl_Position = vec4(clip, 1.0, 1.0);
    vRay = rayThrough(clip);
}
