// For the modes that need nothing but the terrain's shape.
#include "views.glsl"

in vec3 vPosition;
out vec4 fragColor;

void main() {
#ifndef DEPTH_ONLY
    fragColor = surfaceColor(plainSurface(vPosition, vec3(0.0, 1.0, 0.0)));
#endif
}
