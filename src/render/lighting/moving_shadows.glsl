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

SunAround sunAround(Surface s, float texelWidth) {
    const float USUAL_WAY = 4.0;  // From a shadow to its caster, in metres.
    float reach = 1.5 * texelWidth + USUAL_WAY * uSunSpread;
    vec3 n = s.vertexNormal;
    vec3 a = reach * unit(cross(n, abs(n.x) < 0.6 ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 1.0, 0.0)));
    vec3 b = cross(n, a);
    SunAround around = SunAround(0.0, vec3(0.0), vec3(1.0));
    for (int i = 0; i < 4; ++i) {
        vec3 position = s.position + (i < 2 ? a : -a) + (i == 0 || i == 2 ? b : -b);
        around.open += 0.25 * texture(uLevelShadows, placeInMaps(uLevelMaps, SUN_MAP_TEXELS.x, position, n));
        vec3 passed = glassVisibility(position, n);
        around.clearest = max(around.clearest, passed);
        around.dimmest = min(around.dimmest, passed);
    }
    return around;
}

// Takes away the sun that moving things hide, but only what the lightmap has of it. In the open that is all of it,
// behind glass what that passes, and in the level's shadows none. At the soft edges between those, it is whatever the
// light has above the shade's.
vec3 withMovingShadows(Surface s, vec3 light) {
#ifdef LIGHTMAP_CUTS
    vec2 texel = s.position.xz * LIGHTMAP_UVS.xy * vec2(textureSize(uLightmap, 0));  // Its own UVs jump at the cuts.
#else
    vec2 texel = s.lightmapUv * vec2(textureSize(uLightmap, 0));
#endif
    float texelArea = length(cross(dFdx(s.position), dFdy(s.position))) /
                      max(abs(determinant(mat2(dFdx(texel), dFdy(texel)))), 1e-12);
    float hidden = 1.0 - movingVisibility(s.position, s.vertexNormal);
    if (hidden == 0.0) return light;
    SunAround around = sunAround(s, min(sqrt(texelArea), 4.0));
    vec3 sun = uSunLight * around.clearest * (max(dot(s.vertexNormal, uTowardsSun), 0.0) * saturate(4.0 * around.open));
    float even = around.open - maxComponent(around.clearest - around.dimmest);
    vec3 shade = uShade * mix(1.0, 0.6, smoothstep(0.75, 1.0, even));
    return light - hidden * clamp(light - shade, vec3(0.0), sun);
}
#else
vec3 withMovingShadows(Surface s, vec3 light) {
    return light;
}
#endif
