// A PLANAR_MIRROR has a picture of its own, which a PLAIN_MIRROR shows as it is.
#include "math.glsl"
#include "surface.glsl"

#ifdef PLANAR_MIRROR
uniform sampler2D uMirror, uMirrorDistances;  // See mirror_mask.frag.
uniform mat4 uMirrorFromRelative;
uniform vec4 uMirrorScales;  // The view's heights in a radian, its rows, and how many such pictures span it.

vec2 placeInMirror(vec3 position) {
    vec4 clip = uMirrorFromRelative * vec4(position, 1.0);
    return 0.5 + 0.5 * clip.xy / max(clip.w, SMALL);
}

#ifdef PLAIN_MIRROR
vec3 planarRadiance(Surface s, vec3 toEye, float roughness) {
    return textureLod(uMirror, placeInMirror(s.position), 0.0).rgb;
}
#else
float mirrorMip(float blur) {
    return log2(max(blur * uMirrorScales.y, 1.0));
}

// What stands on the floor is sharp at its foot, and more blurred and bent the further it is from the floor.
vec3 planarRadiance(Surface s, vec3 toEye, float roughness) {
    const float FARTHEST = 0.75;      // Beyond this, bumps would bend most rays out of the picture.
    const float DISTANCE_BLUR = 0.2;  // In lobes. It lets a thing's blur spread beyond its outline.
    const float LEAST_COVER = 1e-4;   // The alpha is 0 where the mirror is hidden.
    const vec2 LONG_TAP = vec2(0.15, 0.9), WIDE_TAP = vec2(-0.3, 0.3);  // In lobes, and each to both sides.
    const float FALLBACK_WEIGHT = 0.01, FALLBACK_MIPS = 3.0;            // A wide tap, for where all four are hidden.
    vec2 here = placeInMirror(s.position);
    // A lobe is about twice the square of the roughness wide, and is drawn out towards the eye.
    float lobe = 2.0 * square(roughness) * uMirrorScales.x;
    vec4 distances = textureLod(uMirrorDistances, here, max(mirrorMip(DISTANCE_BLUR * lobe), 1.0));
    float beyond = min(distances.r / max(distances.a, LEAST_COVER), FARTHEST);

    vec2 uv = placeInMirror(s.position + reflect(-toEye, s.normal) * (length(s.position) * beyond / (1.0 - beyond)));
    float mip = mirrorMip(lobe * beyond);
    vec2 reach = lobe * beyond * uMirrorScales.zw, a = reach * LONG_TAP, b = reach * WIDE_TAP;
    vec4 sum = textureLod(uMirror, uv + a, mip) + textureLod(uMirror, uv - a, mip) +
               textureLod(uMirror, uv + b, mip) + textureLod(uMirror, uv - b, mip);
    sum += FALLBACK_WEIGHT * textureLod(uMirror, here, mip + FALLBACK_MIPS);
    return sum.rgb / max(sum.a, SMALL);
}
#endif
#endif
