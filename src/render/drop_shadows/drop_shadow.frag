#include "math.glsl"

// See footprints.hpp.
in vec4 vPlace;  // Along the footprint's sides; below it, as a share of its reach; and above, of its lift.
in vec4 vShape;  // Its half size, penumbra and darkness.
in vec3 vBlack;  // How a black floor would look here.
out vec4 fragColor;

void main() {
    const float ROUNDNESS = 0.8;  // The radius of its corners, as a share of its shorter half side.
    float radius = ROUNDNESS * min(vShape.x, vShape.y);
    vec2 beyond = abs(vPlace.xy) - vShape.xy + radius;
    float outside = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - radius;

    float drop = saturate(vPlace.z);
    float penumbra = vShape.z * (1.0 + drop);
    // It fades out with the drop, and over the upper half of the lift.
    float fade = square(1.0 - drop) * saturate(2.0 - 2.0 * vPlace.w);
    fragColor = vec4(vBlack, 1.0) * (vShape.w * fade * (1.0 - smoothstep(-penumbra, penumbra, outside)));
}
