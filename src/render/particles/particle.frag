#include "output.glsl"

uniform sampler2D uColorMap, uOpacityMap;
uniform sampler2D uSceneDepth;

UVS_QUALIFIER in vec4 vUvs;
in vec4 vColor;
in vec4 vFogAndCover;
#ifdef SOFT
in vec4 vFading;
#endif
out vec4 fragColor;

// Lorach, "Soft Particles", 2007.
float fadeNearSurfaces() {
#ifdef SOFT
    float stored = texelFetch(uSceneDepth, ivec2(gl_FragCoord.xy), 0).r;
    // With MSAA, the one sample that was copied may show something in front, which is no reason to fade.
    float gap = abs(depthFromBuffer(stored, vec3(vFading.xy, uOrthographic)) - vFading.z) + TINY;
    return stored < 1.0 ? min(gap * vFading.w, 1.0) : 1.0;
#else
    return 1.0;
#endif
}

void main() {
#ifdef COLOR_MAP
    vec4 color = vColor * texture(uColorMap, vUvs.xy);
#else
    vec4 color = vec4(vColor.rgb, vColor.a * square(saturate(1.0 - dot(vUvs.xy, vUvs.xy))));
#endif
#ifdef OPACITY_CHANNEL
    color.a *= texture(uOpacityMap, vUvs.zw)[OPACITY_CHANNEL];
#endif
    color.a *= fadeNearSurfaces();
    // What covers is tone-mapped and then blended. What adds is weakened first, so that a bright glow has a soft rim.
    float cover = vFogAndCover.a;
    vec3 radiance = color.rgb * mix(color.a, 1.0, cover) + vFogAndCover.rgb;
    fragColor = vec4(displayed(radiance), cover) * mix(1.0, color.a, cover);
}
