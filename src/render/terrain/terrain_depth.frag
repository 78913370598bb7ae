// For the modes that need nothing but the terrain's shape.
#include "centroid.glsl"
#include "views.glsl"

CENTROID in vec4 vPosition;
out vec4 fragColor;

void main() {
#ifndef DEPTH_ONLY
    fragColor = surfaceColor(plainSurface(AT_CENTROID(vPosition.xyz), vec3(0.0, 1.0, 0.0)));
#endif
}
