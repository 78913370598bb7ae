// For the modes that need nothing but the terrain's shape.
#include "centroid.glsl"
#include "views.glsl"

CENTROID in vec3 vPosition;
CENTROID in float vOne;
out vec4 fragColor;

void main() {
#ifdef DEPTH_ONLY
    fragColor = vec4(0.0);  // As in mesh.frag.
#else
    fragColor = encoded(surfaceColor(plainSurface(AT_CENTROID(vPosition), vec3(0.0, 1.0, 0.0))));
#endif
}
