// The models, chosen by PBR, PHONG or BLINN_PHONG; Lambert otherwise. Each function gives the share of some light
// that leaves towards the eye.
#include "math.glsl"
#include "surface.glsl"

const float DIELECTRIC_F0 = 0.04;  // What an index of refraction of 1.5 reflects head on.

// Schlick's approximation.
float dielectricFresnel(float cosine) {
    return mix(DIELECTRIC_F0, 1.0, pow5(1.0 - saturate(cosine)));
}

// How much of the surface is thin glass, which reflects by Fresnel and passes the rest.
float glassShare(Surface s) {
    return s.transmission * (1.0 - s.metallic);
}

#ifdef PBR
// As in appendix B of the glTF 2.0 specification.
const float LEAST_ROUGHNESS = 0.045;  // Below this, a point light's highlight falls between pixels.

vec3 diffuseColor(Surface s) {
    return s.albedo * (1.0 - s.metallic - glassShare(s));
}

vec3 headOnReflectance(Surface s) {
    return mix(vec3(DIELECTRIC_F0), s.albedo, s.metallic);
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
vec2 evenReflectance(float roughness, float nv) {
    const vec4 FIT_SLOPES = vec4(-1.0, -0.0275, -0.572, 0.022), FIT_STARTS = vec4(1.0, 0.0425, 1.04, -0.04);
    const float FIT_GAIN = 1.04, FRESNEL_STOPS = 9.28;  // The second stands in for Schlick's fifth power.
    vec4 fit = roughness * FIT_SLOPES + FIT_STARTS;
    return vec2(-FIT_GAIN, FIT_GAIN) * (min(fit.x * fit.x, exp2(-FRESNEL_STOPS * nv)) * fit.x + fit.y) + fit.zw;
}
#else
vec3 diffuseColor(Surface s) {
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

// The radiance due to the surroundings, given their light on the surface and their radiance in its mirror direction.
vec3 reflectSurroundings(Surface s, vec3 toEye, vec3 light, vec3 mirrored) {
    float nv = abs(dot(s.normal, toEye));
#ifdef PBR
    vec2 even = evenReflectance(s.roughness, nv);
    vec3 f0 = headOnReflectance(s);
    // Light that bounces among the microfacets is put back, as in Filament, or rough metals would be too dark.
    vec3 specular = (f0 * even.x + even.y) * (1.0 + f0 * (1.0 / (even.x + even.y) - 1.0));
    float dielectric = DIELECTRIC_F0 * even.x + even.y;
    specular += glassShare(s) * (dielectricFresnel(nv) - dielectric);  // Exactly what glass does not pass.
    return diffuseColor(s) * (1.0 - dielectric) * light + specular * mirrored;
#elif defined(GLASS) && defined(LOW_DETAIL)
    return (diffuseColor(s) + glassShare(s) * dielectricFresnel(nv)) * light;
#elif defined(GLASS)
    return diffuseColor(s) * light + glassShare(s) * dielectricFresnel(nv) * mirrored;
#else
    return s.albedo * light;
#endif
}
