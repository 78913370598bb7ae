#include "brdf.glsl"
#include "lightmap.glsl"
#include "lights.glsl"
#include "sky_light.glsl"

// All the light on the vertex normal, whatever the material.
vec3 incomingLight(Surface s) {
    vec3 light = ambientLight() + lampLight(s.position, s.vertexNormal);
#ifdef SUN
    light += sunBeam(s).light * max(dot(s.vertexNormal, uTowardsSun), 0.0);
#endif
#ifdef BAKED
    return light + bakedLight(s.lightmapUv) * s.bakedShare;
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

#ifdef BAKED
Surroundings surroundingsOf(Surface s, vec3 toEye) {
    vec3 light = bakedLight(s.lightmapUv) * s.bakedShare;
    // The lightmap is all that is known of the room, so it serves as the reflection too.
    Surroundings around = Surroundings(light, light, vec3(0.0));
#ifdef LIGHT_DIRECTION
    vec4 texel = texture(uLightDirection, s.lightmapUv);
    vec3 toLight = unit(2.0 * texel.rgb - 1.0);
    float focus = texel.a;
    float bakedCosine = dot(s.vertexNormal, toLight);
    float perCosine = 1.0 / max(bakedCosine, 0.2);  // Grazing light would magnify every error.
#ifdef NORMAL_MAP
    // The new cosine over the baked one. A face that turns away still sees some of a wide glow.
    around.light *= clamp(1.0 + (dot(s.normal, toLight) - bakedCosine) * perCosine, 0.5 * (1.0 - focus), 3.0);
#endif
    // The wider the source, the duller its highlight. Eight bits of direction cannot place a sharp one.
    s.roughness = max(mix(1.0, s.roughness, focus), 0.2);
    around.highlight = light * (focus * perCosine) * highlight(s, toEye, toLight);
    around.mirrored *= 1.0 - 0.7 * focus;  // Even beside a single lamp, a mirror has a lit room to show.
#endif
    around.light += ambientLight();
    around.mirrored += ambientLight();
    return around;
}
#else
Surroundings surroundingsOf(Surface s, vec3 toEye) {
#ifdef PBR
    // A rough lobe leans towards the normal. Lagarde and de Rousiers, "Moving Frostbite to PBR", 2014.
    vec3 mirrored = skyRadiance(mix(reflect(-toEye, s.normal), s.normal, square(square(s.roughness))), s.roughness);
#else
    vec3 mirrored = skyRadiance(reflect(-toEye, s.normal), 0.0);
#endif
    return Surroundings((skyLight(s.normal) + ambientLight()) * s.occlusion, (mirrored + ambientLight()) * s.occlusion,
                        vec3(0.0));
}
#endif

// The radiance that leaves towards the eye.
vec3 shade(Surface s) {
#ifdef UNLIT
    return s.albedo + s.emission;
#else
    vec3 toEye = unit(-s.position);
    Surroundings around = surroundingsOf(s, toEye);
    vec3 radiance = reflectSurroundings(s, toEye, around.light, around.mirrored) + around.highlight;
#ifdef SUN
    radiance += sunBeam(s).light * reflectBeam(s, toEye, uTowardsSun);
#endif
#ifdef LAMPS
    for (int i = 0; i < uLampCount; ++i) {
        Beam beam = lampBeam(i, s.position, s.vertexNormal);
        radiance += beam.light * reflectBeam(s, toEye, beam.towards);
    }
#endif
#ifdef REFLECTIVE
    radiance = mix(radiance, around.mirrored, s.reflectivity * pow5(1.0 - saturate(dot(toEye, s.normal))));
#endif
    return radiance + s.emission;
#endif
}
