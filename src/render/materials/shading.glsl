#include "brdf.glsl"
#include "lightmap.glsl"
#include "lights.glsl"
#include "moving_shadows.glsl"
#include "probes.glsl"
#include "reflections.glsl"

// All the light on the vertex normal, whatever the material.
vec3 incomingLight(Surface s) {
    vec3 light = ambientLight() + lampLight(s.position, s.vertexNormal);
#ifdef SUN
    light += sunBeam(s).light * max(dot(s.vertexNormal, uTowardsSun), 0.0);
#endif
#if defined(BAKED)
    return light + withMovingShadows(s, bakedLight(s));
#elif defined(PROBES)
    return light + probeLightOn(s);
#elif defined(LIGHT_PLANE)
    return light + planeLightOn(s.position, s.vertexNormal);
#else
    return light + skyLight(s.vertexNormal);
#endif
}

// The light that no real-time beam carries.
struct Surroundings {
    vec3 light;      // On the mapped normal.
    vec3 mirrored;   // The radiance in the mirror direction.
    vec3 highlight;  // The radiance that a baked lamp adds.
};

#if defined(BAKED)
// How a bump changes the baked light. Under one lamp, that is by the `change` in its cosine, down to black. Any other
// light starts out the same but soon flattens out, since a slope that turns away from some of it faces the rest.
float relief(float change, float focus) {
    const float DEEPEST_IN_A_GLOW = 0.35;  // The most that a bump changes light which comes from all around.
    const float MOST_GAIN = 2.0;           // Under one lamp, a slope gets at most three times the light.
    float deepest = mix(DEEPEST_IN_A_GLOW, 1.0, focus * focus * focus);
    change = clamp(change, -1.0, MOST_GAIN);
    return 1.0 + change * inversesqrt(1.0 + square(change) * (1.0 / square(deepest) - 1.0));
}

Surroundings surroundingsOf(Surface s, vec3 toEye) {
    vec3 unshaded = bakedLight(s);
    vec3 light = withMovingShadows(s, unshaded);
    Surroundings around = Surroundings(light, light, vec3(0.0));
#ifdef LIGHT_DIRECTION
    const float LEAST_COSINE = 0.2;                // Grazing light would magnify every error.
    const float SMOOTHEST = 0.2;                   // Eight bits of direction cannot place a sharper highlight.
    const vec2 MIRROR_TO_GLOSS = vec2(0.03, 0.2);  // The roughnesses over which a baked highlight fades in.
    const float LAMP_SHARE = 0.7;                  // Even beside a single lamp, a mirror has a lit room to show.
    vec4 texel = readPage(uLightDirection, s);
    vec3 toLight = unit(2.0 * texel.rgb - 1.0);
    float focus = texel.a * shareStillOn(s, unshaded);
#ifdef MOVING_SHADOWS
    focus *= brightness(light) / max(brightness(unshaded), TINY);
#endif
    float bakedCosine = dot(s.vertexNormal, toLight);
    float perCosine = 1.0 / max(bakedCosine, LEAST_COSINE);
#ifdef NORMAL_MAP
    around.light *= relief((dot(s.normal, toLight) - bakedCosine) * perCosine, focus);
#endif
    // The wider the source, the duller its highlight.
    Surface dulled = s;
    dulled.roughness = max(mix(1.0, s.roughness, focus), SMOOTHEST);
    around.highlight = light * (focus * perCosine) * highlight(dulled, toEye, toLight);
#if defined(PBR) && (defined(MIRRORS_SKY) || defined(PLANAR_MIRROR))
    // A reflection has all but the lamps already, and on a mirror this would be a smear.
    float glossy = smoothstep(MIRROR_TO_GLOSS.x, MIRROR_TO_GLOSS.y, s.roughness);
    around.highlight *= mix(1.0, focus * glossy, reflectionWeight(s));
#endif
    around.mirrored *= 1.0 - LAMP_SHARE * focus;
#endif
    around.light += ambientLight();
    around.mirrored = bakedReflection(s, toEye, light, around.mirrored + ambientLight());
    return around;
}
#elif defined(PROBES) && !defined(LOW_DETAIL)
Surroundings surroundingsOf(Surface s, vec3 toEye) {
    ProbeLight probe = probeLightAt(s);
    Beam beam = beamOf(probe);
    vec3 blurred = glowOn(probe, unit(mirrorDirection(s, toEye)));
    vec3 mirrored = bakedReflection(s, toEye, blurred + beam.light, blurred + ambientLight());
    return Surroundings((glowOn(probe, s.normal) + ambientLight()) * s.occlusion, mirrored * s.occlusion,
                        beam.light * reflectBeam(s, toEye, beam.towards));
}
#elif defined(PROBES) || defined(LIGHT_PLANE)
Surroundings surroundingsOf(Surface s, vec3 toEye) {
#ifdef PROBES
    vec3 light = probeLightOn(s) + ambientLight();
    vec3 mirrored = light;
#else
    vec3 light = planeLightOn(s.position, s.normal) + ambientLight();
    vec3 mirrored = bakedReflection(s, toEye, planeLightAt(s.position), light);
#endif
    return Surroundings(light * s.occlusion, mirrored * s.occlusion, vec3(0.0));
}
#else
Surroundings surroundingsOf(Surface s, vec3 toEye) {
    vec3 mirrored = skyRadiance(mirrorDirection(s, toEye), reflectionRoughness(s)) + ambientLight();
#ifdef PLANAR_MIRROR
    mirrored = mix(mirrored, planarRadiance(s, toEye), reflectionWeight(s));
#endif
    return Surroundings((skyLight(s.normal) + ambientLight()) * s.occlusion, mirrored * s.occlusion, vec3(0.0));
}
#endif

// The radiance that leaves towards the eye.
vec3 shade(Surface s) {
#ifdef UNLIT
    return s.albedo + s.emission;
#else
    vec3 toEye = unit(uLookingFrom - s.position);
    Surroundings around = surroundingsOf(s, toEye);
    vec3 radiance = reflectSurroundings(s, toEye, around.light, around.mirrored) + around.highlight;
#ifdef SUN
    radiance += sunBeam(s).light * reflectBeam(s, toEye, uTowardsSun);
#endif
#ifdef LAMPS
    for (int i = 0; i < uLampCount; ++i) {
        float sine;
        Beam beam = lampBeam(i, s.position, s.vertexNormal, sine);
        radiance += beam.light * reflectBeam(dulledBy(s, sine), toEye, beam.towards);
    }
#endif
#ifdef REFLECTIVE
    radiance = mix(radiance, around.mirrored, s.reflectivity * pow5(1.0 - saturate(dot(toEye, s.normal))));
#endif
    return radiance + s.emission;
#endif
}
