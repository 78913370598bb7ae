// The baked light on things that move: from the probes with PROBES, or with LIGHT_PLANE from that.
#include "layer_pool.glsl"
#include "frame_light.glsl"
#include "math.glsl"
#include "surface.glsl"

// The texels of probe_volumes.hpp.
struct ProbeLight {
    mat3x4 firstBands;
    mat3x4 rest;
};

vec3 glowOn(ProbeLight probe, vec3 n) {
    // Signed layers may leave the mean below 0, where it gives the third band no hue.
    vec3 mean = max(vec3(probe.firstBands[0].w, probe.firstBands[1].w, probe.firstBands[2].w), TINY);
    float thirdBand = dot(probe.rest[0], vec4(n * n.yzx, n.x * n.x - n.z * n.z)) +
                      probe.rest[1].w * (3.0 * n.y * n.y - 1.0);
    return max(vec4(n, 1.0) * probe.firstBands + thirdBand * (mean / brightness(mean)), 0.0);
}

Beam beamOf(ProbeLight probe) {
    return Beam(unit(probe.rest[2].xyz), probe.rest[1].rgb);
}

vec3 lightOn(ProbeLight probe, vec3 normal) {
    Beam beam = beamOf(probe);
    return glowOn(probe, normal) + beam.light * max(dot(normal, beam.towards), 0.0);
}

#ifdef PROBES
const float GRID_COPIES = 6.0;  // One for each texel of a probe. They follow each other along Z.
uniform sampler3D uProbeVolume;
uniform mat4 uProbeCellFromRelative;
uniform vec3 uProbeCounts;
uniform float uProbeLift;  // So that the two sides of a thin thing differ.

vec3 placeInVolume(Surface s) {
    vec3 cell = (uProbeCellFromRelative * vec4(s.position + s.vertexNormal * uProbeLift, 1.0)).xyz;
    return (clamp(cell, vec3(0.0), uProbeCounts - 1.0) + 0.5) / uProbeCounts;
}

vec4 volumeTexel(vec3 place, float copy) {
    return textureLod(uProbeVolume, vec3(place.xy, (place.z + copy) / GRID_COPIES), 0.0);
}

#ifdef LOW_DETAIL
vec3 probeLightOn(Surface s) {
    vec3 place = placeInVolume(s);
    vec3 n = s.vertexNormal;
    const vec3 POSITIVE_SIDES = vec3(0.0, 2.0, 4.0);  // Of the ambient cube. Each negative one follows.
    vec3 copies = POSITIVE_SIDES + step(n, vec3(0.0));
    return mat3(volumeTexel(place, copies.x).rgb, volumeTexel(place, copies.y).rgb, volumeTexel(place, copies.z).rgb) *
           (n * n);
}
#else
ProbeLight probeLightAt(Surface s) {
    vec3 place = placeInVolume(s);
    return ProbeLight(mat3x4(volumeTexel(place, 0.0), volumeTexel(place, 1.0), volumeTexel(place, 2.0)),
                      mat3x4(volumeTexel(place, 3.0), volumeTexel(place, 4.0), volumeTexel(place, 5.0)));
}

vec3 probeLightOn(Surface s) {
    return lightOn(probeLightAt(s), s.vertexNormal);
}
#endif
#endif

#ifdef LIGHT_PLANE
uniform sampler2D uLightmap;

vec3 planeLightAt(vec3 position) {
    const float SHARPEST = -30.0;  // A footprint.
    vec2 uv = position.xz * uPlaneUvs.xy + uPlaneUvs.zw;
    vec3 light = textureLod(uLightmap, uv, 0.0).rgb;
#ifdef LIGHT_LAYERS
    light = max(light + layerLightAt(uv, SHARPEST), 0.0);
#endif
    return light;
}

// The ambient light is part of this.
vec3 planeLightOn(vec3 position, vec3 n) {
    const float AMBIENT_IN_DARK = 0.3, AMBIENT_PER_LIGHT = 0.6;  // The ambient light follows the plane's in part.
    const float FROM_ABOVE = 2.0, FLOOR_BOUNCE = 0.3;            // It acts as a lamp overhead, above a pale floor.
    float b = brightness(planeLightAt(position));
    return uAmbient * (AMBIENT_PER_LIGHT * b + AMBIENT_IN_DARK) +
           FROM_ABOVE * b * (max(n.y, 0.0) + FLOOR_BOUNCE * max(-n.y, 0.0));
}
#endif
