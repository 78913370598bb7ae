// One step down or up a chain of ever smaller pictures. Bjorge, "Bandwidth-Efficient Rendering", 2015.
#include "math.glsl"

uniform sampler2D uSource;
uniform vec2 uTexel;       // Of the source.
uniform float uThreshold;  // In its units.
uniform float uShare;      // Of what is in the target already, this much is replaced.

in vec2 vClip;
out vec4 fragColor;

vec3 tap(float x, float y) {
    vec3 color = textureLod(uSource, 0.5 + 0.5 * vClip + vec2(x, y) * uTexel, 0.0).rgb;
#ifdef FIRST
    float peak = maxComponent(color);
    // One pixel that is no number, as a material's own code may give, would spread over the whole picture.
    color = peak > uThreshold && !any(isnan(color)) ? color * (1.0 - uThreshold / peak) : vec3(0.0);
#endif
    return color;
}

void main() {
#ifdef UP
    vec3 sides = tap(-1.0, 0.0) + tap(1.0, 0.0) + tap(0.0, -1.0) + tap(0.0, 1.0);
    vec3 corners = tap(-0.5, -0.5) + tap(0.5, -0.5) + tap(-0.5, 0.5) + tap(0.5, 0.5);
    fragColor = vec4((sides + 2.0 * corners) / 12.0, 1.0) * uShare;
#else
    vec3 corners = tap(-1.0, -1.0) + tap(1.0, -1.0) + tap(-1.0, 1.0) + tap(1.0, 1.0);
    fragColor = vec4((4.0 * tap(0.0, 0.0) + corners) / 8.0, 1.0);
#endif
}
