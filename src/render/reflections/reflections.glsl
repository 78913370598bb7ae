// What a surface mirrors. With MIRRORS_SKY that is the rooms and the sky, which with VERTEX_REFLECTIONS its vertices
// have looked up already.
#include "lights.glsl"
#include "planar_mirror.glsl"
#include "rooms.glsl"

mediump float reflectionRoughness(Surface s) {
#ifdef PBR
    return s.roughness;
#else
    return 0.0;
#endif
}

// How much a surface shows of a cubemap or a mirror. For the rest, the baked light serves. As in scene/reflections.cpp.
mediump float reflectionWeight(Surface s) {
#if defined(PLANAR_MIRROR) || defined(MIRRORS_SKY)
    const mediump float ROUGHEST = 0.55, ROUGHEST_METAL = 0.9, FADE = 0.2;  // Beyond these it shows none.
    return saturate(((ROUGHEST_METAL - ROUGHEST) * s.metallic - reflectionRoughness(s)) / FADE + ROUGHEST / FADE);
#else
    return 0.0;
#endif
}

// Part of the radiance in the mirror direction, and the share that is left for the baked light to stand in for.
struct Mirroring {
    vec3 radiance;
    mediump float gain;  // Of that radiance.
    mediump float rest;
};

// `light` is the baked light on the surface.
Mirroring mirroringOf(Surface s, vec3 toEye, vec3 light) {
    mediump float weight = reflectionWeight(s), roughness = reflectionRoughness(s);
    float lit = maxComponent(light + ambientLight());
#if defined(PLANAR_MIRROR)
    return Mirroring(planarRadiance(s, toEye, roughness), weight, 1.0 - weight);
#elif defined(VERTEX_REFLECTIONS)
    mediump float seen = min(abs(s.vertexReflectionUnit), lit / abs(s.vertexReflection.a));
    return Mirroring(abs(s.vertexReflection.rgb), weight * seen, 1.0 - weight);
#elif defined(MIRRORS_SKY)
    if (weight == 0.0) return Mirroring(vec3(0.0), 0.0, 1.0);
    vec3 direction = mirrorDirection(s.normal, toEye, roughness);
    Reflection reflection = reflectionAlong(s.position, s.vertexNormal, direction, roughness);
    mediump float seen = lit < reflection.fullLight ? lit / reflection.fullLight : 1.0;
    return Mirroring(reflection.radiance, weight * seen, 1.0 - weight * reflection.share);
#else
    return Mirroring(vec3(0.0), 0.0, 1.0);
#endif
}

// All the radiance in the mirror direction, of which `blurred` is what the baked light alone says.
vec3 bakedReflection(Surface s, vec3 toEye, vec3 light, vec3 blurred) {
    Mirroring mirroring = mirroringOf(s, toEye, light);
    return blurred * mirroring.rest + mirroring.radiance * mirroring.gain;
}
