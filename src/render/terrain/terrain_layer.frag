// Copies one layer's maps for layer_maps.cpp, top row first.
#include "tiling.glsl"

uniform sampler2D uColorMap, uNormalMap, uRoughnessMap;
uniform float uRoughness;
uniform int uRoughnessChannel;
uniform float uNormalScale;
uniform float uGreenUp;

in vec2 vClip;
out vec4 fragColor;

void main() {
    vec2 uv = 0.5 + vec2(0.5, -0.5) * vClip;
#ifdef NORMALS
    vec3 normal = vec3(0.0, 0.0, 1.0);
#ifdef NORMAL_MAP
    normal = normalize(readNormalMap(uNormalMap, uv, uGreenUp) * vec3(uNormalScale, uNormalScale * uGreenUp, 1.0));
#endif
    const float CODE_OF_ZERO = 128.0, CODES_PER_UNIT = 127.0;  // As in terrain_layers.glsl.
    fragColor = vec4((CODE_OF_ZERO + CODES_PER_UNIT * normal) / 255.0, 1.0);
#else
    fragColor = vec4(1.0, 1.0, 1.0, uRoughness);
#ifdef COLOR_MAP
    fragColor.rgb = readMap(uColorMap, uv).rgb;
#endif
#ifdef ROUGHNESS_MAP
    fragColor.a *= readMap(uRoughnessMap, uv)[uRoughnessChannel];
#endif
#endif
}
