// Copies the frame to the host, and stretches it if it was drawn smaller.
#include "math.glsl"

uniform sampler2D uFrame;
uniform sampler2D uHud;  // Premultiplied.
uniform sampler2D uDepth;
uniform vec2 uHostFromOwnDepth;  // A scale and an offset.

in vec2 vClip;
out vec4 fragColor;

void main() {
    vec2 uv = 0.5 + 0.5 * vClip;
    vec3 color = textureLod(uFrame, uv, 0.0).rgb;
#ifdef HUD
    vec4 hud = textureLod(uHud, uv, 0.0);
    color = hud.rgb + (1.0 - hud.a) * color;
#endif
#ifdef ENCODE_SRGB
    vec3 curved = (1.0 + SRGB_OFFSET) * pow(color, vec3(1.0 / SRGB_POWER)) - SRGB_OFFSET;
    color = mix(SRGB_SLOPE * color, curved, step(SRGB_FOOT, color));
#endif
    fragColor = vec4(color, 1.0);
#ifdef WRITE_DEPTH
    float depth = textureLod(uDepth, uv, 0.0).r;
    gl_FragDepth = depth < 1.0 ? clamp(depth * uHostFromOwnDepth.x + uHostFromOwnDepth.y, 0.0, 1.0) : 1.0;
#endif
}
