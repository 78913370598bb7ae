// Makes a quad that faces the camera from each instance, with the size and colour for its age.
#include "camera.glsl"
#include "math.glsl"

layout(location = 0) in vec4 aPositionAndScale;
layout(location = 1) in float aStyle;
layout(location = 2) in vec2 aPhase;  // Its share of its life, and of a turn.
layout(location = 3) in vec3 aLight;

// For each emitter: its numbers of colours and sizes; whether it is additive and a disc, and its softness; its colours;
// and its sizes.
uniform sampler2D uStyles;
uniform mat3x2 uColorUvs, uOpacityUvs;

// Of the two maps. With no colour map, the first is from the middle of a disc, or 0 for a square.
UVS_QUALIFIER out vec4 vUvs;
out vec4 vColor;
out vec4 vFogAndCover;  // What fog adds; and whether it hides what is behind it.
#ifdef SOFT
out vec4 vFading;  // The first two of depthLine(); its own depth; and 1 / softness.
#endif

vec4 overLife(int firstKey, float keyCount) {
    float place = aPhase.x * (keyCount - 1.0);
    int key = firstKey + int(place);
    return mix(tableEntry(uStyles, key), tableEntry(uStyles, firstKey + int(ceil(place))), fract(place));
}

void main() {
    int style = int(aStyle);
    vec2 keyCounts = tableEntry(uStyles, style).xy;
    vec3 traits = tableEntry(uStyles, style + 1).xyz;
    float cover = 1.0 - traits.x;
    vec4 color = overLife(style + 2, keyCounts.x);
    float size = aPositionAndScale.w * overLife(style + 2 + int(keyCounts.x), keyCounts.y).x;

    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) - 0.5;
    vec2 turn = vec2(cos(2.0 * PI * aPhase.y), sin(2.0 * PI * aPhase.y));
    vec2 offset = size * (mat2(turn, -turn.y, turn.x) * corner);
    vec3 middle = aPositionAndScale.xyz;
    gl_Position = uClipFromRelative * vec4(middle + offset.x * normalize(uRight) + offset.y * normalize(uUp), 1.0);
    vec3 uv = vec3(0.5 + corner.x, 0.5 - corner.y, 1.0);
#ifdef COLOR_MAP
    vUvs = vec4(uColorUvs * uv, uOpacityUvs * uv);
#else
    vUvs = vec4(2.0 * corner * traits.y, uOpacityUvs * uv);
#endif

    // One that is nearer than half its size fades, or it would fill the picture and then vanish.
    float depth = uOrthographic ? depthOf(middle) : gl_Position.w;
    color.a *= saturate(2.0 * depth / max(size, SMALL));
    vec3 fog = throughFog(vec3(0.0), middle);
    vColor = vec4(throughFog(color.rgb * aLight, middle) - fog, color.a);
    vFogAndCover = vec4(fog, 1.0) * cover;
#ifdef SOFT
    vFading = vec4(depthLine().xy, depth, 1.0 / max(traits.z, TINY));
#endif
}
