#include "output.glsl"
#include "probes.glsl"

in vec3 vPosition;
#ifndef LIGHT_PLANE
in vec3 vNormal;
in mat3x4 vFirstBands;
in mat3x4 vRest;
#endif
out vec4 fragColor;

void main() {
#ifdef LIGHT_PLANE
    vec3 light = planeLightAt(vPosition);
#else
    vec3 light = lightOn(ProbeLight(vFirstBands, vRest), unit(vNormal)) + uAmbient;
#endif
    fragColor = encoded(vec4(displayed(light), 1.0));
}
