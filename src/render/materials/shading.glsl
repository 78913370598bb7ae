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
    return light + withMovingShadows(s, readLightmap(s.page));
#elif defined(PROBES)
    return light + probeLightOn(s);
#elif defined(LIGHT_PLANE)
    return light + planeLightOn(s.position, s.vertexNormal);
#else
    return light + skyLight(s.vertexNormal);
#endif
}

// What the light that no real-time beam carries makes of a surface.
struct Surroundings {
    vec3 radiance;  // Towards the eye.
    vec3 mirrored;  // The radiance in the mirror direction.
};

// `light` is on the mapped normal.
Surroundings surroundedBy(Surface s, vec3 toEye, vec3 light, vec3 mirrored) {
    Reflectance reflectance = reflectanceOf(s, abs(dot(s.normal, toEye)));
    return Surroundings((reflectance.diffuse * light + reflectance.specular * mirrored) * s.occlusion + s.emission,
                        mirrored * s.occlusion);
}

#if defined(BAKED)
// How a bump changes the baked light. Under one lamp, that is by the `change` in its cosine, down to black. Any other
// light starts out the same but soon flattens out, since a slope that turns away from some of it faces the rest.
mediump float relief(mediump float change, mediump float focus) {
    const mediump float DEEPEST_IN_A_GLOW = 0.35;  // The most that a bump changes light which comes from all around.
    const mediump float MOST_GAIN = 2.0;           // Under one lamp, a slope gets at most three times the light.
    mediump float flatness = 1.0 / (DEEPEST_IN_A_GLOW + (1.0 - DEEPEST_IN_A_GLOW) * focus * square(focus));
    change = clamp(change, -1.0, MOST_GAIN);
    return 1.0 + change * inversesqrt(1.0 + square(change) * (square(flatness) - 1.0));
}

// The lamp that the baked light seems to come from.
struct BakedLamp {
    vec3 towards;
    mediump float focus;  // From 0 for an even glow to 1 for a single lamp.
    float vertexCosine, cosine, eyeCosine;
};

// How the baked light is spread over the directions, for each unit of it.
struct Spread {
    mediump float onBump;   // What the mapped normal gets.
    mediump float blurred;  // The radiance in the mirror direction, without the lamp,
    mediump float gleam;    // and the lamp's, under PBR.
    vec3 highlight;         // The lamp's under any other model, towards the eye.
};

BakedLamp bakedLampOf(Surface s, vec3 toEye) {
#ifdef LIGHT_DIRECTION
    mediump vec4 texel = readDirection(s.page) - vec4(0.5, 0.5, 0.5, 0.0);
#else
    mediump vec4 texel = vec4(0.0);  // A browser counts each sampler that is named, even where nothing comes of it.
#endif
    vec3 towards = unit(texel.rgb);
    return BakedLamp(towards, texel.a, dot(s.vertexNormal, towards), dot(s.normal, towards), dot(toEye, towards));
}

Spread spreadOf(Surface s, vec3 toEye, BakedLamp lamp) {
    Spread spread = Spread(1.0, 1.0, 0.0, vec3(0.0));
#ifdef LIGHT_DIRECTION
    const mediump float LEAST_COSINE = 0.2;  // Grazing light would magnify every error.
    const mediump float SMOOTHEST = 0.2;     // Eight bits of direction cannot place a sharper highlight.
    const mediump float LAMP_SHARE = 0.7;    // Even beside a single lamp, a mirror has a lit room to show.
    mediump float focus = lamp.focus, perCosine = 1.0 / max(lamp.vertexCosine, LEAST_COSINE);
    mediump float strength = focus * perCosine;
    spread.blurred -= LAMP_SHARE * focus;
#if defined(NORMAL_MAP) || defined(CUSTOM_SURFACE)
    spread.onBump = relief((lamp.cosine - lamp.vertexCosine) * perCosine, focus);
#endif
#ifdef PBR
#if defined(MIRRORS_SKY) || defined(PLANAR_MIRROR)
    // A reflection has all but the lamps already, and on a mirror this would be a smear.
    const mediump float MIRROR = 0.06, GLOSSY = 0.17;  // The roughnesses between which a baked highlight fades in.
    strength *= 1.0 - reflectionWeight(s) * (1.0 - focus * ramp(MIRROR, GLOSSY, s.roughness));
#endif
    mediump float dulled = max(1.0 - focus * (1.0 - s.roughness), SMOOTHEST);  // The wider the source, the duller.
    spread.gleam = strength * broadHighlight(dulled, saturate(lamp.cosine), abs(dot(s.normal, toEye)), lamp.eyeCosine);
#else
    spread.highlight = strength * highlight(s, toEye, lamp.towards);
#endif
#endif
    return spread;
}

Surroundings surroundingsOf(Surface s, vec3 toEye) {
    // The vectors become cosines first. The usual materials then fit the 32 registers at which a Mali runs all threads.
    BakedLamp lamp = bakedLampOf(s, toEye);
    float nv = abs(dot(s.normal, toEye));

    BakedLight baked = readLightmap(s.page);
    vec3 light = withMovingShadows(s, baked);
    lamp.focus *= shareStillOn(s.page, baked.light);
#ifdef MOVING_SHADOWS
    lamp.focus *= brightness(light) / max(brightness(baked.light), TINY);
#endif
    Spread spread = spreadOf(s, toEye, lamp);
    Reflectance reflectance = reflectanceOf(s, nv);
    Mirroring mirroring = mirroringOf(s, toEye, light);

    // All that is not light is multiplied first, where 16 bits will do.
    mediump vec3 ofLight =
        reflectance.diffuse * spread.onBump + reflectance.specular * (spread.blurred * mirroring.rest + spread.gleam);
    mediump vec3 ofAmbient = reflectance.diffuse + reflectance.specular * mirroring.rest;
    mediump vec3 ofMirrored = reflectance.specular * mirroring.gain;
    vec3 radiance = s.emission + light * (ofLight + spread.highlight);
    return Surroundings(radiance + mirroring.radiance * ofMirrored + ambientLight() * ofAmbient,
                        (light * spread.blurred + ambientLight()) * mirroring.rest + mirroring.radiance * mirroring.gain);
}
#elif defined(PROBES) && !defined(LOW_DETAIL)
Surroundings surroundingsOf(Surface s, vec3 toEye) {
    ProbeLight probe = probeLightAt(s);
    Beam beam = beamOf(probe);
    vec3 blurred = glowOn(probe, unit(mirrorDirection(s.normal, toEye, reflectionRoughness(s))));
    vec3 mirrored = bakedReflection(s, toEye, blurred + beam.light, blurred + ambientLight());
    Surroundings around = surroundedBy(s, toEye, glowOn(probe, s.normal) + ambientLight(), mirrored);
    around.radiance += beam.light * reflectBeam(s, toEye, beam.towards);
    return around;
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
    return surroundedBy(s, toEye, light, mirrored);
}
#else
Surroundings surroundingsOf(Surface s, vec3 toEye) {
    float roughness = reflectionRoughness(s);
    vec3 mirrored = skyRadiance(mirrorDirection(s.normal, toEye, roughness), roughness) + ambientLight();
#ifdef PLANAR_MIRROR
    mirrored = mix(mirrored, planarRadiance(s, toEye, roughness), reflectionWeight(s));
#endif
    return surroundedBy(s, toEye, skyLight(s.normal) + ambientLight(), mirrored);
}
#endif

// The radiance that leaves towards the eye.
vec3 shade(Surface s) {
#ifdef UNLIT
    return s.albedo + s.emission;
#else
    vec3 toEye = unit(uLookingFrom - s.position);
    Surroundings around = surroundingsOf(s, toEye);
    vec3 radiance = around.radiance;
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
    radiance = mix(radiance, around.mirrored + s.emission, s.reflectivity * pow5(1.0 - saturate(dot(toEye, s.normal))));
#endif
    return radiance;
#endif
}
