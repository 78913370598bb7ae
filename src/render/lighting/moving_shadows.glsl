// The shadows that moving things cast on a lightmap.
#include "lightmap.glsl"
#include "shadows.glsl"

#if defined(BAKED) && defined(MOVING_SHADOWS) && !defined(SUN)
// What the level lets through of the sun around a point, as far out as the lightmap blurs its shadows.
struct SunAround {
    float open;     // The share that nothing solid hides.
    vec3 clearest;  // The most that glass passes,
    vec3 dimmest;   // and the least.
};

float texelWidthAt(Surface s) {
    const float LEAST_AREA = 1e-12;  // Of a pixel, in texels.
    const float WIDEST_TEXEL = 4.0;  // In metres. More means a degenerate chart.
#ifdef LIGHTMAP_CUTS
    vec2 texel = s.position.xz * uLightmapUvs.xy * vec2(textureSize(uLightmap, 0));  // Its own UVs jump at the cuts.
#else
    vec2 texel = s.page.uv * vec2(textureSize(uLightmap, 0));
#endif
    float texelArea = length(cross(dFdx(s.position), dFdy(s.position))) /
                      max(abs(determinant(mat2(dFdx(texel), dFdy(texel)))), LEAST_AREA);
    return min(sqrt(texelArea), WIDEST_TEXEL);
}

SunAround sunAround(Surface s, float texelWidth) {
    const float BLUR_TEXELS = 1.5;  // How far a lightmap's filters spread an edge.
    const float USUAL_WAY = 4.0;    // From a shadow to its caster, in metres.
    const float NEAR_X_AXIS = 0.6;  // A normal with more X than this is crossed with Y instead.
    float reach = BLUR_TEXELS * texelWidth + USUAL_WAY * uSunSpread;
    vec3 n = s.vertexNormal;
    vec3 a = reach * unit(cross(n, abs(n.x) < NEAR_X_AXIS ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 1.0, 0.0)));
    vec3 b = cross(n, a);
    SunAround around = SunAround(0.0, vec3(0.0), vec3(1.0));
    for (int i = 0; i < 4; ++i) {
        vec3 position = s.position + (i < 2 ? a : -a) + (i == 0 || i == 2 ? b : -b);
        around.open += 0.25 * texture(uLevelShadows, placeInMaps(uLevelMaps, LEVEL_MAP_TEXEL, position, n));
        vec3 passed = glassVisibility(position, n);
        around.clearest = max(around.clearest, passed);
        around.dimmest = min(around.dimmest, passed);
    }
    return around;
}

vec3 mostSunlight(Surface s, SunAround around) {
    const float SAMPLES = 4.0;  // One that sees the sun is enough for the lightmap to hold all of it.
    return uSunLight * around.clearest * (max(dot(s.vertexNormal, uTowardsSun), 0.0) * saturate(SAMPLES * around.open));
}

#ifdef SHADOWS_OF_MASKED_SUN
// Takes away the sun that the mask lets in, and so never darkens a baked shadow.
vec3 withMovingShadows(Surface s, BakedLight baked) {
    vec3 light = baked.light;
    vec3 sun = baked.maskedSun;
#if defined(LIGHT_LAYERS) && defined(DOORS)
    // An open door lets more of it in, or shades it.
    vec3 most = mostSunlight(s, sunAround(s, texelWidthAt(s)));
    sun = clamp(sun + baked.layers, vec3(0.0), max(sun, most));
#endif
    return max(light - (1.0 - movingVisibility(s.position, s.vertexNormal)) * sun, 0.0);
}
#else
// With no mask, the level's shadow maps say what the lightmap has of the sun. In the open that is all of it, behind
// glass what that passes, and in the level's shadows none. At the soft edges between those, it is whatever the light
// has above the shade's.
vec3 withMovingShadows(Surface s, BakedLight baked) {
    vec3 light = baked.light;
    const float EVEN_FROM = 0.75;  // All of the samples agree above this.
    const float OPEN_SHADE = 0.6;  // There the guess at the shade is lowered, so that it never weakens a shadow.
    float texelWidth = texelWidthAt(s);
    float hidden = 1.0 - movingVisibility(s.position, s.vertexNormal);
    if (hidden == 0.0) return light;
    SunAround around = sunAround(s, texelWidth);
    float even = around.open - maxComponent(around.clearest - around.dimmest);
    vec3 shade = uShade * mix(1.0, OPEN_SHADE, smoothstep(EVEN_FROM, 1.0, even));
    return light - hidden * clamp(light - shade, vec3(0.0), mostSunlight(s, around));
}
#endif
#elif defined(BAKED)
vec3 withMovingShadows(Surface s, BakedLight baked) {
    return baked.light;
}
#endif
