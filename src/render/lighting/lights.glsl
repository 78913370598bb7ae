#include "lamp_shapes.glsl"
#include "math.glsl"
#include "shadows.glsl"
#include "surface.glsl"

#ifdef SUN
Beam sunBeam(Surface s) {
#ifdef NO_SUN_MAPS
    return Beam(uTowardsSun, uSunLight * s.sunShare);
#else
    return Beam(uTowardsSun, uSunLight * (s.sunShare * sunVisibility(s.position, s.vertexNormal)));
#endif
}
#endif

#ifdef LAMPS
const int MOST_LAMPS = 32;  // As in lamps.hpp.
uniform int uLampCount;
uniform vec4 uLamps[4 * MOST_LAMPS];
#if defined(AREA_LAMPS) || defined(LAMP_PROFILES)
uniform vec4 uLampShapes[MOST_LAMPS];  // Its tangent, and then half its height or minus the rows of its profile.
#endif
uniform vec3 uLampGlow;  // Stands in for the lamps that did not fit.

// `sine` is that of the angle which an area light's radius takes up, and otherwise 0.
Beam lampBeam(int lamp, vec3 position, vec3 vertexNormal, out float sine) {
    vec4 place = uLamps[4 * lamp];      // A position and 1, or a direction and 0.
    vec4 light = uLamps[4 * lamp + 1];  // With 1 / range^2.
    vec4 cone = uLamps[4 * lamp + 2];
    vec4 extras = uLamps[4 * lamp + 3];  // Radius^2, its first shadow map, how many it has, and a shape's other number.

    vec3 offset = place.xyz - position * place.w;
    float distanceSquared = dot(offset, offset);
    vec3 towards = unit(offset);
    float inRange = saturate(1.0 - square(distanceSquared * light.w));
    float share = inRange / max(distanceSquared, extras.x);
    share *= square(saturate(cone.w - dot(cone.xyz, towards)));
    sine = 0.0;
#if defined(AREA_LAMPS) || defined(LAMP_PROFILES)
    vec4 shape = uLampShapes[lamp];
    vec3 forward = unit(cone.xyz);
    mat3 frame = mat3(shape.xyz, cross(shape.xyz, forward), forward);
#endif
#ifdef LAMP_PROFILES
    if (shape.w < 0.0) share *= profileTowards(-towards * frame, extras.w, -shape.w);
#endif
#ifdef AREA_LAMPS
    if (shape.w > 0.0) {
        vec3 vector = frame * rectangleVector(offset * frame, vec2(extras.w, shape.w));
        float strength = length(vector);
        sine = sqrt(strength);
        towards = raisedOverHorizon(unit(vector), vertexNormal, sine);
        share = inRange * strength * PI;
    }
#endif
#ifdef LAMP_SHADOWS
    share *= lampVisibility(position, vertexNormal, int(extras.y), int(extras.z), offset);
#endif
    return Beam(towards, light.rgb * share);
}
#endif

// The light that comes evenly from all around.
vec3 ambientLight() {
#if defined(AMBIENT) && !defined(LIGHT_PLANE)  // That one's formula has it.
    vec3 light = uAmbient;
#else
    vec3 light = vec3(0.0);
#endif
#ifdef LAMPS
    light += uLampGlow;
#endif
    return light;
}

vec3 lampLight(vec3 position, vec3 normal) {
    vec3 sum = vec3(0.0);
#ifdef LAMPS
    for (int i = 0; i < uLampCount; ++i) {
        float sine;
        Beam beam = lampBeam(i, position, normal, sine);
        sum += beam.light * max(dot(normal, beam.towards), 0.0);
    }
#endif
    return sum;
}
