// The models, chosen by PBR, PHONG or BLINN_PHONG; Lambert otherwise. Each function gives the share of some light
// that leaves towards the eye.
#include "math.glsl"
#include "surface.glsl"

const mediump float DIELECTRIC_F0 = 0.04;  // What an index of refraction of 1.5 reflects head on.

// Schlick's approximation.
float dielectricFresnel(float cosine) {
    return DIELECTRIC_F0 + (1.0 - DIELECTRIC_F0) * pow5(saturate(1.0 - cosine));
}

// How much of the surface is thin glass, which reflects by Fresnel and passes the rest.
mediump float glassShare(Surface s) {
    return s.transmission * (1.0 - s.metallic);
}

#ifdef PBR
// As in appendix B of the glTF 2.0 specification.
const float LEAST_ROUGHNESS = 0.045;  // Below this, a point light's highlight falls between pixels.

mediump vec3 diffuseColor(Surface s) {
    return s.albedo * (1.0 - s.metallic - glassShare(s));
}

mediump vec3 headOnReflectance(Surface s) {
    return s.albedo * s.metallic + (DIELECTRIC_F0 - DIELECTRIC_F0 * s.metallic);
}

// The GGX distribution times the height-correlated Smith visibility, times pi.
float microfacets(float roughness, float nl, float nv, float nh) {
    float alphaSquared = square(square(max(roughness, LEAST_ROUGHNESS)));
    float distribution = alphaSquared / square((1.0 - nh * nh) + nh * nh * alphaSquared);
    float masking = nl * sqrt(mix(nv * nv, 1.0, alphaSquared)) + nv * sqrt(mix(nl * nl, 1.0, alphaSquared));
    return distribution * 0.5 / max(masking, SMALL);
}

// The scale and bias of the head-on reflectance under even light.
// Karis, "Physically Based Shading on Mobile", 2014.
mediump vec2 evenReflectance(mediump float roughness, float nv) {
    const mediump vec4 FIT_SLOPES = vec4(-1.0, -0.0275, -0.572, 0.022), FIT_STARTS = vec4(1.0, 0.0425, 1.04, -0.04);
    const mediump float FIT_GAIN = 1.04;
    const float FRESNEL_STOPS = 9.28;  // It stands in for Schlick's fifth power.
    mediump vec4 fit = roughness * FIT_SLOPES + FIT_STARTS;
    mediump float glance = exp2(-FRESNEL_STOPS * nv);
    return vec2(-FIT_GAIN, FIT_GAIN) * (min(fit.x * fit.x, glance) * fit.x + fit.y) + fit.zw;
}
#else
mediump vec3 diffuseColor(Surface s) {
    return s.albedo * (1.0 - glassShare(s));
}
#endif

// Of a beam's light, as a highlight.
vec3 highlight(Surface s, vec3 toEye, vec3 toLight) {
    float nl = dot(s.normal, toLight);
    vec3 halfway = unit(toEye + toLight);
#if defined(PBR)
    vec3 fresnel = mix(headOnReflectance(s), vec3(1.0), pow5(1.0 - saturate(dot(toEye, halfway))));
    nl = max(nl, 0.0);
    return fresnel * (nl * microfacets(s.roughness, nl, abs(dot(s.normal, toEye)), saturate(dot(s.normal, halfway))));
#elif defined(PHONG) || defined(BLINN_PHONG)
#ifdef PHONG
    float cosine = dot(reflect(-toLight, s.normal), toEye);
#else
    float cosine = dot(s.normal, halfway);
#endif
    const float LEAST_COSINE = 1e-30;  // pow(0, 0) is undefined.
    return nl > 0.0 ? s.specular * pow(clamp(cosine, LEAST_COSINE, 1.0), s.shininess) : vec3(0.0);
#else
    return vec3(0.0);
#endif
}

// Of a beam's light, in all.
vec3 reflectBeam(Surface s, vec3 toEye, vec3 toLight) {
    float nl = max(dot(s.normal, toLight), 0.0);
#ifdef PBR
    float fresnel = dielectricFresnel(dot(toEye, unit(toEye + toLight)));
    return diffuseColor(s) * ((1.0 - fresnel) * nl) + highlight(s, toEye, toLight);
#else
    return diffuseColor(s) * nl + highlight(s, toEye, toLight);
#endif
}

// Of the light from all around: what a surface scatters of that on it, and what it mirrors.
struct Reflectance {
    mediump vec3 diffuse;
    mediump vec3 specular;
};

Reflectance reflectanceOf(Surface s, float nv) {
#ifdef PBR
    mediump vec2 even = evenReflectance(s.roughness, nv);
    mediump vec3 f0 = headOnReflectance(s);
    // Light that bounces among the microfacets is put back, as in Filament, or rough metals would be too dark.
    mediump vec3 specular = (f0 * even.x + even.y) * (1.0 + f0 * (1.0 / (even.x + even.y) - 1.0));
    mediump float dielectric = DIELECTRIC_F0 * even.x + even.y;
#ifdef GLASS
    specular += glassShare(s) * (dielectricFresnel(nv) - dielectric);  // Exactly what glass does not pass.
#endif
    return Reflectance(s.albedo * ((1.0 - s.metallic - glassShare(s)) * (1.0 - dielectric)), specular);
#elif defined(GLASS) && defined(LOW_DETAIL)
    return Reflectance(diffuseColor(s) + glassShare(s) * dielectricFresnel(nv), vec3(0.0));
#elif defined(GLASS)
    return Reflectance(diffuseColor(s), vec3(glassShare(s) * dielectricFresnel(nv)));
#else
    return Reflectance(s.albedo, vec3(0.0));
#endif
}

#ifdef PBR
// A highlight as radiance in the mirror direction, for each unit of light, so that it shares the reflection's Fresnel
// term: Karis, as above. The visibility is Hammon's, from "PBR Diffuse Lighting for GGX+Smith Microsurfaces", 2017.
float broadHighlight(float roughness, float nl, float nv, float vl) {
    float nhSquared = saturate(square(nl + nv) / max(2.0 + 2.0 * vl, SMALL));
    float alpha = square(roughness), alphaSquared = square(alpha);
    float spread = nhSquared * alphaSquared + (1.0 - nhSquared);
    float masking = alpha * (nl + nv) + (2.0 - 2.0 * alpha) * nl * nv;
    return 0.5 * alphaSquared * nl / (square(spread) * masking + TINY);
}
#endif
