// As fullscreen.vert. What is the same for every pixel goes through here, which costs llvmpipe less than a uniform.
#include "camera.glsl"

#if DISC_COUNT > 0
uniform vec4 uDiscs[2 * DISC_COUNT];  // For each sun, its direction with its radius as a chord, and then its radiance.
flat out vec4 vDiscs[2 * DISC_COUNT];
#endif
out vec3 vRay;

void main() {
    vec2 clip = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
    gl_Position = vec4(clip, 1.0, 1.0);
    vRay = rayThrough(clip);
#if DISC_COUNT > 0
    for (int i = 0; i < 2 * DISC_COUNT; ++i) vDiscs[i] = uDiscs[i];
#endif
}
