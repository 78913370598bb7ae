#include "camera.glsl"
#include "light_block.glsl"

// A point is lifted along its normal by the filter's reach, in texels, so that its own surface cannot shade it.
// Unlike a bias in depth, this lets no light in at the corners of a room.
#ifdef LOW_DETAIL
const float SHADOW_LIFT = 1.5;
#else
const float SHADOW_LIFT = 2.2;
#endif

float filterShadow(sampler2DArrayShadow maps, vec3 point, float layer) {
    vec4 center = vec4(point.xy, layer, min(point.z, 1.0));
#ifdef LOW_DETAIL
    return texture(maps, center);
#else
    // Four bilinear comparisons make a tent over three texels each way.
    vec4 a = vec4(0.5, 0.5, 0.0, 0.0) / float(textureSize(maps, 0).x);
    vec4 b = vec4(a.x, -a.y, 0.0, 0.0);
    return 0.25 * (texture(maps, center + a) + texture(maps, center - a) + texture(maps, center + b) +
                   texture(maps, center - b));
#endif
}

#ifdef SUN
uniform sampler2DArrayShadow uSunShadows;

float sunVisibility(vec3 position, vec3 normal) {
    bvec3 beyond = greaterThan(vec3(depthOf(position)), uCascadeEnds.xyz);
    vec4 cascade = beyond.z ? uCascades[3] : beyond.y ? uCascades[2] : beyond.x ? uCascades[1] : uCascades[0];
    vec3 point = (uSunFromRelative * vec4(position + normal * (SHADOW_LIFT * cascade.w), 1.0)).xyz;
    point.xy = point.xy * cascade.z + cascade.xy;
    float visibility = filterShadow(uSunShadows, point, dot(vec3(beyond), vec3(1.0)));
    return point.xy == clamp(point.xy, 0.0, 1.0) ? visibility : 1.0;  // Terrain and water reach beyond the maps.
}
#endif

#ifdef SPOT_SHADOWS
uniform sampler2DArrayShadow uSpotShadows;

float spotVisibility(vec3 position, vec3 normal, float layer, float texelWidth) {
    vec4 point = uSpotMapFromRelative[int(layer)] * vec4(position + normal * (SHADOW_LIFT * texelWidth), 1.0);
    bool onMap = point.w > 0.0 && point.xy == clamp(point.xy, 0.0, point.w);
    return onMap ? filterShadow(uSpotShadows, point.xyz / point.w, layer) : 1.0;
}
#endif
