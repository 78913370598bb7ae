#include "math.glsl"

// As in Hud::Quad::Kind. The rest are sprites.
const int PLAIN = 0, GLYPH = 1, GLYPH_OUTLINE = 2;

uniform sampler2D uImage;  // The sprite, or the font.
uniform vec2 uImageSize;   // The GPU may hold it smaller.
uniform bool uHoldsCoverage;  // As a TrueType glyph does. The plain font holds distances.

in vec2 vTexel;
in vec4 vColor;
in float vKind;
in vec4 vPart;
out vec4 fragColor;

// Lengths are in the font's texels, of which a line has 54.
float inkOf(int kind, float code, float pixel) {
    const float FIELD_REACH = 9.0;  // The distance that a code of 1 stands for, as in plain_font.cpp.
    const float PEN_RADIUS = 2.2, OUTLINE_WIDTH = 2.8;  // Together they fit in that, with room for antialiasing.
    float radius = PEN_RADIUS + (kind == GLYPH_OUTLINE ? max(OUTLINE_WIDTH, pixel) : 0.0);
    return saturate(0.5 + (min(radius, FIELD_REACH - 0.5 * pixel) - code * FIELD_REACH) / pixel);
}

void main() {
    int kind = int(vKind + 0.5);
    // Filtering stays within a sprite's part, since its neighbours on a sheet touch it.
    vec2 reach = max(vPart.zw - 0.5 * max(fwidth(vTexel), 1.0), 0.0);
    vec2 place = kind <= GLYPH_OUTLINE ? vTexel : clamp(vTexel, vPart.xy - reach, vPart.xy + reach);
    vec4 texel = textureGrad(uImage, place / uImageSize, dFdx(vTexel) / uImageSize, dFdy(vTexel) / uImageSize);
    float ink = uHoldsCoverage ? texel.r : inkOf(kind, texel.r, max(abs(dFdx(vTexel.x)), SMALL));
    vec4 color = vColor * (kind == PLAIN ? vec4(1.0) : kind <= GLYPH_OUTLINE ? vec4(1.0, 1.0, 1.0, ink) : texel);
    fragColor = vec4(color.rgb, 1.0) * color.a;
}
