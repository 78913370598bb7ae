// Each map that the material has is a macro that reads it: see gpu_material.cpp.
#define VARYING in
#include "glass.glsl"
#include "mesh_varyings.glsl"
#include "tiling.glsl"
#include "views.glsl"

uniform mediump vec4 uColor;
uniform mediump float uAlphaCutoff;
uniform vec3 uEmission;
uniform vec3 uTint, uGlow;  // An actor's. Where that gives the same, they are part of the colour and the emission.
uniform vec4 uSpecular;        // With the shininess.
uniform mediump vec4 uFinish;  // Metallic, roughness, reflectivity and the strength of occlusion.
uniform mediump float uTransmission;
uniform mediump sampler2D uColorMap, uEmissionMap, uSpecularMap, uNormalMap, uGlossMap, uShininessMap, uRoughnessMap,
    uMetallicMap, uOcclusionMap, uOpacityMap, uTransmissionMap;
uniform float uLeastPassed;  // What passes more light than this is left out of a shadow map.
uniform mat4 uCuts;          // See blend_order.hpp.
uniform vec4 uCutSides;

out vec4 fragColor;

mediump vec4 baseColor() {
    mediump vec4 color = uColor;
#ifdef VERTEX_COLORS
    color *= AT_CENTROID(vColor);
#endif
#ifdef COLOR_MAP
    color *= COLOR_MAP;
#endif
#ifdef OPACITY_MAP
    color.a *= OPACITY_MAP;
#endif
    return color;
}

mediump float transmission() {
#if defined(TRANSMISSION_MAP)
    return uTransmission * TRANSMISSION_MAP;
#elif defined(GLASS)
    return uTransmission;
#else
    return 0.0;
#endif
}

bool seenFromBehind() {
#ifdef DOUBLE_SIDED
    return !gl_FrontFacing;
#else
    return false;
#endif
}

// A centroid's normal as a unit vector, on the side that is seen.
vec3 facing(vec3 normal) {
    return normal * (inverseLength(normal) * (seenFromBehind() != IS_NEGATED_AT_CENTROID ? -1.0 : 1.0));
}

// One pixel of a curved mirror shows a wide patch. A thin chrome pipe would sparkle with texels of the sharpest mip.
float roughnessOfCurve() {
    const float PER_TURN = 2.0;  // Fitted to the mips' lobes. The turn is the normal's, in radians a pixel.
    const float ROUGHEST = 0.35;  // Beyond this, polished metal would look brushed.
    return min(PER_TURN * maxComponent(fwidth(vCenterNormal)), ROUGHEST);
}

void readMaterial(inout Surface s) {
    s.emission = uEmission;
    s.specular = uSpecular.rgb;
    s.shininess = uSpecular.a;
    s.metallic = uFinish.x;
    s.roughness = uFinish.y;
    s.reflectivity = uFinish.z;
#ifdef EMISSION_MAP
    s.emission *= EMISSION_MAP.rgb;
#if !defined(BAKED) && !defined(CUSTOM_SURFACE)
    s.emission += uGlow;
#endif
#endif
#ifdef SPECULAR_MAP
    s.specular *= SPECULAR_MAP.rgb;
#endif
#ifdef GLOSS_MAP
    s.specular *= GLOSS_MAP;
#endif
#ifdef SHININESS_MAP
    s.shininess *= SHININESS_MAP;
#endif
#ifdef ROUGHNESS_MAP
    mediump float roughness = ROUGHNESS_MAP;
    s.roughness *= roughness;
    s.specular *= 1.0 - roughness;
#endif
#if defined(PBR) && defined(ROOMS) && !defined(VERTEX_REFLECTIONS)
    s.roughness = max(s.roughness, roughnessOfCurve());
#endif
#ifdef METALLIC_MAP
    s.metallic *= METALLIC_MAP;
#endif
    s.transmission = transmission();
#ifdef OCCLUSION_MAP
    s.occlusion = mix(1.0, OCCLUSION_MAP, uFinish.w);
#endif
}

#ifdef GOURAUD
vec3 gouraudRadiance(Surface s) {
    vec4 light = AT_CENTROID(seenFromBehind() ? vBackLight : vFrontLight);
#ifdef SUN
    light.rgb += sunBeam(s).light * light.a;
#endif
    return s.albedo * light.rgb + s.emission;
}
#endif

vec4 colorOf(Surface s) {
#if defined(GOURAUD)
    return finalColor(gouraudRadiance(s), s);
#elif defined(GLASS) && defined(SHOW_FINAL)
    return glassColor(shade(s), s);
#elif defined(SHOW_TINT)
    return glassTint(s);
#elif defined(GLASS_SHADOW)
    return glassShadow(s);
#elif defined(SHOW_BACKFACES)
    const vec3 BLUE = vec3(0.1, 0.25, 0.8), RED = vec3(1.0, 0.0, 0.0);
    return headlit(gl_FrontFacing ? NEUTRAL_GREY : seenFromBehind() ? BLUE : RED, s);
#elif defined(SHOW_CHARTS) && defined(BAKED)
    const float DARKEST = 0.03, BRIGHTEST = 0.93;  // Clear of the black background, and of white.
    vec3 code = AT_CENTROID(vChartColor);
    return headlit(mix(vec3(DARKEST), vec3(BRIGHTEST), code * code), s);
#else
    return surfaceColor(s);
#endif
}

PagePlace placeOnPage(vec3 normal) {
#ifdef LOW_DETAIL
    float sunCosine = AT_CENTROID(seenFromBehind() ? -vMaskedSunCosine : vMaskedSunCosine);
#else
    float sunCosine = dot(normal, uTowardsMaskedSun);
#endif
    vec2 uv = AT_CENTROID(vLightmapUv);
    return PagePlace(uv, footprintOf(uv), vLightCurve, sunCosine, seenFromBehind() ? transmission() : 1.0);
}

vec3 mappedNormal() {
#ifdef NORMAL_MAP
    return mat3(vTangent.xyz, vec3(vNormal.w, vTangent.w, vPosition.w), vNormal.xyz) * NORMAL_MAP;
#else
    return vNormal.xyz;
#endif
}

#ifdef CUSTOM_SURFACE
void runSnippet(inout Surface s, inout mediump vec4 color) {
    Pixel p = Pixel(s.position + uEye, unit(uLookingFrom - s.position), vUvSets.xy, color.rgb, color.a, s.normal,
                    s.emission, s.roughness, s.metallic);
    snippet_surface(p);
    color = vec4(max(p.color, 0.0) * uTint, p.opacity);
    s.normal = unit(p.normal);
    s.emission = max(p.emission, 0.0) + uGlow;
    s.roughness = saturate(p.roughness);
    s.metallic = saturate(p.metallic);
    s.albedo = color.rgb;
#ifdef BLENDED
    s.opacity = saturate(color.a);
#endif
}
#endif

void main() {
    vec3 normal = facing(mappedNormal());
    Surface s = plainSurface(AT_CENTROID(vPosition.xyz), facing(vNormal.xyz));
    s.normal = normal;
    s.page = placeOnPage(s.vertexNormal);
#ifdef VERTEX_REFLECTIONS
    s.vertexReflection = vReflection;
    s.vertexReflectionUnit = AT_CENTROID(1.0);
#endif
    mediump vec4 color = baseColor();
    s.albedo = color.rgb;
#ifdef BLENDED
    s.opacity = saturate(color.a);
#endif
    readMaterial(s);
#ifdef CUSTOM_SURFACE
    runSnippet(s, color);
#endif
#ifdef DEPTH_ONLY
    fragColor = vec4(0.0);  // WebGL refuses to draw into a target that has colour without it.
#else
    fragColor = encoded(colorOf(s));
#endif

    // Discarding comes last, since reading a texture needs the neighbouring pixels alive.
#ifdef MASKED
    if (color.a < uAlphaCutoff) discard;
#endif
#ifdef CUT
    if (step(0.0, vec4(s.position, 1.0) * uCuts) != uCutSides) discard;
#endif
#if defined(DEPTH_ONLY) && (defined(GLASS) || defined(BLENDED))
    if (maxComponent(passedLight(s, 1.0)) > uLeastPassed) discard;
#elif defined(SHOW_METER) && defined(GLASS)
    if (glassShare(s) > 0.5) discard;  // What is behind it is what shows.
#endif
}
