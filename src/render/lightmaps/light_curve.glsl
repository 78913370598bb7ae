// What a lightmap says that changes little or not at all across a triangle, so that a vertex can look it up.

uniform vec3 uTowardsMaskedSun;

#ifdef LIGHT_TINTED
uniform sampler2D uLightCurves;
uniform float uHighestToe;

// The toe of a chart's curve, and the stops that it spans.
vec2 lightCurveAt(vec2 uv) {
    // The chart's byte is one of 32 toes, each twice the last, and one of 8 spans, from 2 to 16 stops.
    const float SPANS = 8.0, STOPS_PER_SPAN = 2.0, LAST_TOE = 31.0;
    float curve = floor(255.0 * textureLod(uLightCurves, uv, 0.0).r + 0.5) / SPANS;
    return vec2(uHighestToe * exp2(floor(curve) - LAST_TOE), STOPS_PER_SPAN + STOPS_PER_SPAN * SPANS * fract(curve));
}
#else
vec2 lightCurveAt(vec2 uv) {
    return vec2(0.0);
}
#endif
