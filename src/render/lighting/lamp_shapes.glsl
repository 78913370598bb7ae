// Area lights and profiles. Each works in its lamp's frame: right, up and forward.
#include "math.glsl"
#include "surface.glsl"

#ifdef AREA_LAMPS
// The light that a rectangle of radiance 1 gives a surface is the dot product of this with its normal, so long as none
// of it is below the horizon. It is Lambert's sum over the four edges. `offset` leads to the rectangle's middle.
vec3 rectangleVector(vec3 offset, vec2 halfSize) {
    const float FAR = 256.0;    // In square radii. Further off it is as good as a point, and the sum would cancel.
    const float FLUSH = 0.001;  // In metres.
    float height = -offset.z;
    // The ceiling that it lies in must get none, whichever side rounding puts that on.
    if (height <= min(FLUSH, 0.01 * (halfSize.x + halfSize.y))) return vec3(0.0);
    float distanceSquared = dot(offset, offset);
    if (distanceSquared > FAR * dot(halfSize, halfSize))
        return offset * (4.0 / PI * halfSize.x * halfSize.y * height / square(distanceSquared));

    const vec4 SIDES = vec4(-1.0, 1.0, -1.0, 1.0);
    vec4 edges = offset.xxyy + SIDES * halfSize.xxyy;
    vec4 reach = sqrt(edges * edges + height * height);
    vec4 angles = atan(2.0 * halfSize.yyxx * reach, reach * reach + edges.zzxx * edges.wwyy);
    vec4 terms = SIDES * angles / (2.0 * PI * reach);
    return vec3(-height * (terms.xz + terms.yw), -dot(terms, edges));
}

// A wide lamp lights a surface even after its middle has set, as a sphere with this sine of its radius does.
// Lagarde and de Rousiers, "Moving Frostbite to Physically Based Rendering", 2014.
vec3 raisedOverHorizon(vec3 towards, vec3 normal, float sine) {
    float cosine = dot(towards, normal);
    if (abs(cosine) >= sine) return towards;
    float wrapped = square(sine + cosine) / (4.0 * sine);
    return unit(cross(cross(normal, towards), normal)) * sqrt(saturate(1.0 - wrapped * wrapped)) + normal * wrapped;
}
#endif

#ifdef LAMP_PROFILES
uniform sampler2D uLampProfiles;  // See lamp_profiles.hpp.

float profileTowards(vec3 way, float firstRow, float rows) {
    vec2 size = vec2(textureSize(uLampProfiles, 0));
    vec2 angles = atan(vec2(length(way.xy), way.y), vec2(way.z, way.x) + TINY) / vec2(PI, 2.0 * PI);
    vec2 texel = vec2(angles.x * (size.x - 1.0), firstRow + fract(angles.y) * rows);
    return textureLod(uLampProfiles, (texel + 0.5) / size, 0.0).r;
}
#endif

// The wider a lamp looks, the duller its highlight. `sine` is that of its radius.
Surface dulledBy(Surface s, float sine) {
#ifdef AREA_LAMPS
    s.roughness = min(sqrt(length(vec2(square(s.roughness), 0.5 * sine))), 1.0);
#endif
    return s;
}
