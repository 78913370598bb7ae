// Turns a surface into the output of any mode. A pass fills a Surface, and writes surfaceColor().
#include "meter.glsl"
#include "output.glsl"
#include "shading.glsl"

// Premultiplied, for blending.
vec4 finalColor(vec3 radiance, Surface s) {
    return vec4(displayed(throughFog(radiance, s.position)), 1.0) * s.opacity;
}

// A lamp at the eye, so that a flat colour still shows the shape.
vec4 headlit(vec3 color, Surface s) {
    const float EDGE_ON = 0.4;  // The brightness of a face that is seen edge on.
    return vec4(color * mix(EDGE_ON, 1.0, abs(dot(s.vertexNormal, unit(s.position)))), 1.0);
}

const vec3 NEUTRAL_GREY = vec3(0.4);  // For what a view has nothing to say about.

// Metering the light alone would leave a level of dark stone gloomy, and metering the picture alone would turn coal
// and snow the same grey. The radiance that should show as white lies halfway between the two readings.
vec4 meterReading(Surface s) {
    float depth = -log2(gl_FragCoord.w);
#ifdef UNLIT
    return vec4(meterCodes(vec3(0.0, stopsOf(maxComponent(s.albedo)), depth)), 1.0);
#else
    const float USUAL_ALBEDO = 0.55;     // For this, the two readings agree.
    const float DARKEST_ALBEDO = 0.125;  // Darker surfaces raise the exposure no further.
    const float WHITE_OVER_LIGHT = 1.1;  // So that a white wall keeps some detail.
    vec3 incoming = incomingLight(s);
    float light = stopsOf(maxComponent(throughFog(incoming + s.emission, s.position)));
    float shown = stopsOf(maxComponent(throughFog(s.albedo * incoming + s.emission, s.position)));
    float white = 0.5 * (light + max(shown, light + log2(DARKEST_ALBEDO)));
    return vec4(meterCodes(vec3(white + log2(WHITE_OVER_LIGHT / sqrt(USUAL_ALBEDO)), shown, depth)), 1.0);
#endif
}

vec4 texelChequer(Surface s) {
#ifdef BAKED
    const vec3 DARK_SQUARE = vec3(0.03, 0.1, 0.3), LIGHT_SQUARE = vec3(0.9);
    vec2 texel = s.page.uv * vec2(textureSize(uLightmap, 0));
    float odd = mod(floor(texel.x) + floor(texel.y), 2.0);
    float tooFine = smoothstep(0.5, 1.0, length(fwidth(texel)));  // Where it would only shimmer.
    return headlit(mix(DARK_SQUARE, LIGHT_SQUARE, mix(odd, 0.5, tooFine)), s);
#else
    return headlit(NEUTRAL_GREY, s);
#endif
}

vec4 surfaceColor(Surface s) {
#if defined(SHOW_FINAL)
    return finalColor(shade(s), s);
#elif defined(SHOW_LIGHTING)
    return vec4(displayed(incomingLight(s)), 1.0);
#elif defined(SHOW_ALBEDO)
    return vec4(s.albedo, 1.0);
#elif defined(SHOW_NORMAL)
    // A display gets the usual colours of a normal map, by undoing the target's sRGB encoding.
    return vec4(uDisplayed > 0.0 ? linearFromSrgb(0.5 * s.normal + 0.5) : s.normal, 1.0);
#elif defined(SHOW_DEPTH)
    float depth = depthOf(s.position);
    return vec4(vec3(uDisplayed > 0.0 ? square(depth / uFarthest) : depth), 1.0);
#elif defined(SHOW_TEXELS)
    return texelChequer(s);
#elif defined(SHOW_METER)
    return meterReading(s);
#else
    return headlit(NEUTRAL_GREY, s);
#endif
}
