// Each map that the material has is a macro that reads it: see gpu_material.cpp.
#define VARYING in
#include "glass.glsl"
#include "mesh_varyings.glsl"
#include "tiling.glsl"
#include "views.glsl"

uniform vec4 uColor;
uniform float uAlphaCutoff;
uniform vec3 uEmission;
uniform vec4 uSpecular;  // With the shininess.
uniform vec4 uFinish;    // Metallic, roughness, reflectivity and the strength of occlusion.
uniform float uTransmission;
uniform float uNormalScale;
uniform float uGreenUp;
uniform sampler2D uColorMap, uEmissionMap, uSpecularMap, uNormalMap, uGlossMap, uShininessMap, uRoughnessMap,
    uMetallicMap, uOcclusionMap, uOpacityMap, uTransmissionMap;
uniform float uLeastPassed;  // What passes more light than this is left out of a shadow map.
uniform mat4 uCuts;          // See blend_order.hpp.
uniform vec4 uCutSides;

out vec4 fragColor;

vec4 baseColor() {
    vec4 color = uColor;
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

bool seenFromBehind() {
#ifdef DOUBLE_SIDED
    return !gl_FrontFacing;
#else
    return false;
#endif
}

// One pixel of a curved mirror shows a wide patch. A thin chrome pipe would sparkle with texels of the sharpest mip.
float roughnessOfCurve() {
    const float PER_TURN = 2.0;  // Fitted to the mips' lobes. The turn is the normal's, in radians a pixel.
    const float ROUGHEST = 0.35;  // Beyond this, polished metal would look brushed.
    vec3 dx = dFdx(vCenterNormal), dy = dFdy(vCenterNormal);
    return min(PER_TURN * sqrt(max(dot(dx, dx), dot(dy, dy))), ROUGHEST);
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
    float roughness = ROUGHNESS_MAP;
    s.roughness *= roughness;
    s.specular *= 1.0 - roughness;
#endif
#if defined(PBR) && defined(ROOMS)
    s.roughness = max(s.roughness, roughnessOfCurve());
#endif
#ifdef METALLIC_MAP
    s.metallic *= METALLIC_MAP;
#endif
#ifdef GLASS
    s.transmission = uTransmission;
#endif
#ifdef TRANSMISSION_MAP
    s.transmission *= TRANSMISSION_MAP;
#endif
#ifdef OCCLUSION_MAP
    s.occlusion = mix(1.0, OCCLUSION_MAP, uFinish.w);
#endif
#ifdef NORMAL_MAP
    // As MikkTSpace asks: the interpolated frame is used as it is, and the bitangent is made per pixel.
    vec4 tangent = AT_CENTROID(vTangent);
    vec3 normal = AT_CENTROID(vNormal);
    mat3 frame = mat3(tangent.xyz, cross(normal, tangent.xyz) * (tangent.w < 0.0 ? -1.0 : 1.0), normal);
    s.normal = unit(frame * (NORMAL_MAP * vec3(uNormalScale, uNormalScale, 1.0)));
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

void main() {
    vec4 color = baseColor();
    Surface s = plainSurface(AT_CENTROID(vPosition.xyz), unit(AT_CENTROID(vNormal)));
    s.lightmapUv = AT_CENTROID(vLightmapUv);
    s.lightmapFootprint = footprintOf(vCenterLightmapUv);
    s.albedo = color.rgb;
#ifdef BLENDED
    s.opacity = saturate(color.a);
#endif
    readMaterial(s);
    if (seenFromBehind()) {
        s.vertexNormal = -s.vertexNormal;
        s.normal = -s.normal;
        s.bakedShare = s.transmission;
    }
#ifndef DEPTH_ONLY
    fragColor = colorOf(s);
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
