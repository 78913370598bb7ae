#include "output.glsl"

layout(location = 0) in vec4 aPositionAndPull;
layout(location = 1) in vec4 aPlace;
layout(location = 2) in vec4 aShape;

out vec4 vPlace;
out vec4 vShape;
out vec3 vBlack;

void main() {
    vec3 position = aPositionAndPull.xyz;
    gl_Position = clipOfPulled(position, aPositionAndPull.w);
    vPlace = aPlace;
    vShape = aShape;
#ifdef SHOW_FINAL
    vBlack = displayed(throughFog(vec3(0.0), position));
#else
    vBlack = vec3(0.0);
#endif
}
