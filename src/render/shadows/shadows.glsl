#include "camera.glsl"
#include "frame_light.glsl"

// A point is lifted along its normal by the filter's reach, in texels, so that its own surface cannot shade it.
// Unlike a bias in depth, this lets no light in at the corners of a room.
#ifdef LOW_DETAIL
const float SHADOW_LIFT = 1.5;
#else
const float SHADOW_LIFT = 2.2;
#endif

float filterShadow(sampler2DArrayShadow maps, vec4 center, float texel) {
#ifdef LOW_DETAIL
    return texture(maps, center);
#else
    // Four bilinear comparisons make a tent over three texels each way.
    vec4 a = vec4(0.5, 0.5, 0.0, 0.0) * texel;
    vec4 b = vec4(a.x, -a.y, 0.0, 0.0);
    return 0.25 * (texture(maps, center + a) + texture(maps, center - a) + texture(maps, center + b) +
                   texture(maps, center - b));
#endif
}

#if defined(SUN) || defined(MOVING_SHADOWS)
uniform mat4 uLevelMaps, uMovingMaps, uGlassMaps;  // Their columns are the members of a `SunMapsBlock`.
uniform sampler2DArrayShadow uLevelShadows;
uniform sampler2DArrayShadow uMovingShadows;
uniform sampler2DArray uGlassShadows;

// In UVs. The maps of what moves and of glass have half the side.
const float LEVEL_MAP_TEXEL = 1.0 / float(SUN_MAP_SIDE), SMALL_MAP_TEXEL = 1.0 / float(SUN_MAP_SIDE / 2);

vec3 inSunFrame(vec3 v) {
    return v * mat3(uSunRight, uSunUp, uTowardsSun);
}

// The UV, layer and depth of a point in the finest cascade that holds it. Off them all, it lies before every caster.
vec4 placeInMaps(mat4 maps, float texel, vec3 position, vec3 normal) {
    const float USABLE = 0.49;        // From the middle. The rest is a border for the filter, as in cascades.cpp.
    const float LEAST_SCALE = 1e-20;  // The scale is 0 off all maps.
    vec3 point = inSunFrame(position);
    vec4 scales = maps[0], x = point.x * scales + maps[1], y = point.y * scales + maps[2];
    vec4 off = step(USABLE, max(abs(x), abs(y)));
    vec4 chosen = (1.0 - off) * vec4(1.0, off.x, off.x * off.y, off.x * off.y * off.z);
    float scale = dot(chosen, scales);
    vec3 lift = inSunFrame(normal) * (SHADOW_LIFT * texel);
    float depth = (point.z + lift.z / max(scale, LEAST_SCALE)) * maps[3].x + maps[3].y;
    return vec4(vec2(dot(chosen, x), dot(chosen, y)) + lift.xy + 0.5, dot(chosen, vec4(0.0, 1.0, 2.0, 3.0)),
                scale > 0.0 ? clamp(depth, 0.0, 1.0) : 0.0);
}

float movingVisibility(vec3 position, vec3 normal) {
#ifdef MOVING_SHADOWS
    return filterShadow(uMovingShadows, placeInMaps(uMovingMaps, SMALL_MAP_TEXEL, position, normal), SMALL_MAP_TEXEL);
#else
    return 1.0;
#endif
}

// What the level's glass and blended surfaces pass. Alpha is the depth of the first of them.
vec3 glassVisibility(vec3 position, vec3 normal) {
#ifdef GLASS_SHADOWS
    const float DEPTH_ROUNDING = 1.0 / 255.0;  // Alpha has 8 bits.
    vec4 place = placeInMaps(uGlassMaps, SMALL_MAP_TEXEL, position, normal);
    vec4 glass = textureLod(uGlassShadows, place.xyz, 0.0);
    return place.w > glass.a + DEPTH_ROUNDING ? glass.rgb : vec3(1.0);
#else
    return vec3(1.0);
#endif
}

vec3 sunVisibility(vec3 position, vec3 normal) {
    vec4 place = placeInMaps(uLevelMaps, LEVEL_MAP_TEXEL, position, normal);
    return filterShadow(uLevelShadows, place, LEVEL_MAP_TEXEL) * movingVisibility(position, normal) *
           glassVisibility(position, normal);
}
#endif

#ifdef LAMP_SHADOWS
// See lamp_shadows.hpp.
struct LampMap {
    mat4 fromRelative;
    vec4 texelWidth;
};

const int MOST_LAMP_MAPS = 16;

layout(std140) uniform LampMapBlock {
    LampMap uLampMaps[MOST_LAMP_MAPS];
};
uniform sampler2DArrayShadow uLampShadows;

// By the first of a lamp's maps that holds the point. A sun is at a distance of 1.
float lampVisibility(vec3 position, vec3 normal, int firstMap, int mapCount, vec3 toLamp) {
    const float BORDER = 0.01;  // Keeps the filter inside the map.
    const int MAPS_OF_POINT = 6;
    float distanceToLamp = length(toLamp);
    if (mapCount == MAPS_OF_POINT) {
        vec3 size = abs(toLamp);
        int axis = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
        firstMap += 2 * axis + int((axis == 0 ? toLamp.x : axis == 1 ? toLamp.y : toLamp.z) > 0.0);
        mapCount = 1;
    }
    for (int map = firstMap; map < firstMap + mapCount; ++map) {
        float lift = SHADOW_LIFT * uLampMaps[map].texelWidth.x * distanceToLamp;
        vec4 point = uLampMaps[map].fromRelative * vec4(position + normal * lift, 1.0);
        if (point.w <= 0.0 || point.xy != clamp(point.xy, BORDER * point.w, (1.0 - BORDER) * point.w)) continue;
        vec4 place = vec4(point.xy / point.w, map, min(point.z / point.w, 1.0));
        return filterShadow(uLampShadows, place, 1.0 / float(textureSize(uLampShadows, 0).x));
    }
    return 1.0;
}
#endif
