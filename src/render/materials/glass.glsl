// Each face of glass is a thin sheet. One draw multiplies what is behind it by its hue, and the next blends as any
// surface does, covering as much as the glass dims. Grey glass needs only the second.
#include "views.glsl"

// The share of light that goes through where the face is fully there, at some cosine to it.
vec3 transmittance(Surface s, float cosine) {
    return s.albedo * (glassShare(s) * (1.0 - dielectricFresnel(abs(cosine))));
}

// The same, with its opacity.
vec3 passedLight(Surface s, float cosine) {
    return mix(vec3(1.0), transmittance(s, cosine), s.opacity);
}

// For a sun's map of what passes. As in the bake, a blended surface lends that its hue, fully once it is half opaque.
vec4 glassShadow(Surface s) {
    const float HUELESS = 0.01;   // A colour this dark has little hue to lend.
    const float FAINTEST = 0.02;  // What passes less is in the sun's maps of depth, which are finer.
    float cosine = dot(s.normal, uForward), peak = maxComponent(s.albedo);
    vec3 hue = 1.0 - (peak - s.albedo) / (peak + HUELESS) * min(2.0 * s.opacity, 1.0);
    if (maxComponent(passedLight(s, 1.0)) <= FAINTEST) return vec4(1.0);
    return vec4(mix(hue, transmittance(s, cosine), s.opacity), gl_FragCoord.z);
}

vec4 glassTint(Surface s) {
    vec3 passed = passedLight(s, dot(s.normal, unit(uLookingFrom - s.position))) + TINY;
    vec3 hue = passed / maxComponent(passed);
    return vec4(hue, 1.0 - brightness(hue));
}

// Premultiplied. What the glass reflects is added whole, however little it covers.
vec4 glassColor(vec3 radiance, Surface s) {
    const float GLARE = 0.6;  // A reflection that shows brighter than this starts to hide what is behind.
    vec3 passed = transmittance(s, dot(s.normal, unit(uLookingFrom - s.position)));
    // What is behind has been through all the fog already.
    vec3 shown = displayed(throughFog(radiance, s.position) - throughFog(vec3(0.0), s.position) * passed);
    // It has been tone-mapped too, so it must fade behind a bright reflection, or their sum would clip.
    float fade = saturate(uDisplayed) * saturate((maxComponent(shown) - GLARE) / (1.0 - GLARE));
    return vec4(shown, 1.0 - maxComponent(passed) * (1.0 - fade)) * s.opacity;
}
