// Copies the frame to the host, through the post stage if there is one, and stretches it if it was drawn smaller.
#include "output.glsl"

#ifdef LAYERED
uniform sampler2DArray uFrame;
uniform float uLayer;
#else
uniform sampler2D uFrame;
#endif
uniform sampler2D uHud;  // Premultiplied.
uniform sampler2D uDepth;
uniform vec2 uHostFromOwnDepth;  // A scale and an offset.
uniform sampler2D uBloom;
uniform float uBloomShare, uVignette;
uniform sampler3D uGrading;
uniform vec4 uFade;  // Its colour and its share.

in vec2 vClip;
out vec4 fragColor;

#ifdef GRADING
// A table is made for sRGB codes, and its outermost entries lie at the middles of its texels.
vec3 graded(vec3 color) {
    float side = float(textureSize(uGrading, 0).x);
    return linearFromSrgb(textureLod(uGrading, (srgbFromLinear(saturate(color)) * (side - 1.0) + 0.5) / side, 0.0).rgb);
}
#endif

vec3 afterPost(vec3 color, vec2 uv) {
#ifdef BLOOM
    color += uBloomShare * textureLod(uBloom, uv, 0.0).rgb;
#endif
#ifdef TONE_MAP
    color = toneMap(color);
#endif
#ifdef GRADING
    color = graded(color);
#endif
    float outwards = 0.5 * dot(vClip, vClip);  // From 0 in the middle to 1 in a corner.
    return mix(color * (1.0 - uVignette * outwards * sqrt(outwards)), uFade.rgb, uFade.a);
}

void main() {
#ifdef TOP_ROW_FIRST
    vec2 uv = 0.5 + vec2(0.5, -0.5) * vClip;
#else
    vec2 uv = 0.5 + 0.5 * vClip;
#endif
#ifdef LAYERED
    vec3 color = textureLod(uFrame, vec3(uv, uLayer), 0.0).rgb;
#else
    vec3 color = textureLod(uFrame, uv, 0.0).rgb;
#endif
#ifdef POST
    color = afterPost(color, uv);
#endif
#ifdef HUD
    vec4 hud = textureLod(uHud, uv, 0.0);
    color = hud.rgb + (1.0 - hud.a) * color;
#endif
#ifdef ENCODE_SRGB
    color = srgbFromLinear(color);
#endif
    fragColor = vec4(color, 1.0);
#ifdef WRITE_DEPTH
    float depth = textureLod(uDepth, uv, 0.0).r;
    gl_FragDepth = depth < 1.0 ? clamp(depth * uHostFromOwnDepth.x + uHostFromOwnDepth.y, 0.0, 1.0) : 1.0;
#endif
}
