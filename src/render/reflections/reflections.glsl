// What a surface mirrors. A baked one has the ROOMS' cubemaps, and with MIRRORS_SKY the sky beyond them.
// A PLANAR_MIRROR has a picture of its own, which a PLAIN_MIRROR shows as it is.
#include "math.glsl"
#include "sky_light.glsl"
#include "surface.glsl"

float reflectionRoughness(Surface s) {
#ifdef PBR
    return s.roughness;
#else
    return 0.0;
#endif
}

// A rough lobe leans towards the normal. Lagarde and de Rousiers, "Moving Frostbite to PBR", 2014.
vec3 mirrorDirection(Surface s, vec3 toEye) {
    return mix(reflect(-toEye, s.normal), s.normal, square(square(reflectionRoughness(s))));
}

#ifdef ROOMS
uniform sampler2DArray uRoomAtlases;  // See room_cubemaps.cpp.
uniform int uRoomCount;
uniform vec4 uRooms[4 * ROOMS];
uniform float uRoomSteps;  // How often in a metre a room's weight doubles.

const float ROOM_REACH = 0.5;  // How far beyond its box a room shows, in metres.
const vec2 ATLAS_FACES = vec2(3.0, 2.0);

vec3 readAtlas(float layer, vec3 d, float roughness) {
    vec3 size = abs(d);
    // Across the face, down it, towards it, and its column.
    vec4 face = size.x >= max(size.y, size.z) ? vec4(-d.z * sign(d.x), -d.y, d.x, 0.0)
                : size.y >= size.z            ? vec4(d.x, d.z * sign(d.y), d.y, 1.0)
                                              : vec4(d.x * sign(d.z), -d.y, d.z, 2.0);
    float lod = float(ROOM_MIPS - 1) * sqrt(roughness);
    float inset = 0.5 * exp2(ceil(lod)) / float(ROOM_SIDE);
    vec2 uv = clamp(0.5 * face.xy / max(abs(face.z), TINY) + 0.5, inset, 1.0 - inset);
    return textureLod(uRoomAtlases, vec3((uv + vec2(face.w, step(face.z, 0.0))) / ATLAS_FACES, layer), lod).rgb;
}

// Along the axes of a room's box.
vec3 inRoom(int room, vec3 v) {
#ifdef TURNED_ROOMS
    vec2 turn = uRooms[4 * room + 3].xy;
    return vec3(turn.x * v.x + turn.y * v.z, v.y, turn.x * v.z - turn.y * v.x);
#else
    return v;
#endif
}

// How far inside a room a surface is; negative outside. One that lies on the walls is in the room that it faces.
float depthInRoom(int room, Surface s) {
    const float ON_WALL = 0.02;  // In metres.
    vec3 place = inRoom(room, s.position - uRooms[4 * room].xyz);
    vec3 halfSize = uRooms[4 * room + 1].xyz;
    float here = -maxComponent(abs(place) - halfSize);
    float ahead = -maxComponent(abs(place + inRoom(room, s.vertexNormal) * ROOM_REACH) - halfSize);
    return here > ON_WALL ? max(here, ahead) : ahead;
}

// Lagarde and Zanuttini, "Local Image-based Lighting with Parallax-corrected Cubemaps", 2012.
vec3 roomRadiance(int room, Surface s, vec3 direction, float light) {
    vec4 centerAndLayer = uRooms[4 * room];
    vec3 halfSize = uRooms[4 * room + 1].xyz;
    vec4 captureAndMean = uRooms[4 * room + 2];
    float outdoors = uRooms[4 * room + 3].w;

    vec3 place = s.position - centerAndLayer.xyz;
    vec3 heading = inRoom(room, direction);
    vec3 ways = (halfSize - inRoom(room, place) * sign(heading)) / max(abs(heading), SMALL);
    float way = max(-maxComponent(-ways), 0.0);
    vec3 fromCapture = place + direction * way - captureAndMean.xyz;
    // A wall that is nearer to the surface than to the capture is less blurred.
    float roughness = reflectionRoughness(s);
    float blur = roughness * mix(saturate(way / max(length(fromCapture), SMALL)), 1.0, sqrt(roughness));
    // A spot that gets far less light than the room holds cannot see most of it. A mirror shows what it shows, unless
    // it is so dark that it cannot be outdoors at all.
    const float GLOSSY_IN_FULL = 2.0, MIRROR_IN_FULL = 16.0;  // From a half and a sixteenth of the room's light on.
    const vec2 MIRROR_TO_GLOSSY = vec2(0.05, 0.4);            // In roughness.
    float lit = light / max(captureAndMean.w, TINY);
    float seen = mix(mix(1.0, saturate(MIRROR_IN_FULL * lit), outdoors), saturate(GLOSSY_IN_FULL * lit),
                     smoothstep(MIRROR_TO_GLOSSY.x, MIRROR_TO_GLOSSY.y, roughness));
    return readAtlas(centerAndLayer.w, fromCapture, blur) * seen;
}

// The blend of the two rooms that the surface is most in, and how far it is in any.
vec4 roomsRadiance(Surface s, vec3 direction, float light) {
#if ROOMS == 1
    float deepest = depthInRoom(0, s);
    vec3 radiance = roomRadiance(0, s, direction, light);
#else
    const float WELL_INSIDE = 4.0;  // In steps. Rooms that overlap share evenly, but one within another wins.
    const float NO_ROOM = -1e3;     // A score below any that counts.
    const float MOST_LEAD = 9.0;    // Keeps the power of two finite.
    const float TAIL = 0.05;        // Cut off the ends of the blend, so that a room well behind is not read.
    float deepest = -ROOM_REACH, stepsIndoors = NO_ROOM;
    vec2 first = vec2(NO_ROOM, 0.0), second = vec2(2.0 * NO_ROOM, 0.0);  // A score and a room.
    for (int room = 0; room < uRoomCount; ++room) {
        float depth = depthInRoom(room, s);
        deepest = max(deepest, depth);
        // An outdoor box may hold whole buildings, but ends before their rooms begin.
        float steps = depth * uRoomSteps;
        if (uRooms[4 * room + 3].w > 0.0) {
            steps = min(steps, -stepsIndoors - WELL_INSIDE - 1.0);
        } else {
            stepsIndoors = max(stepsIndoors, steps);
        }
        vec2 next = vec2(min(steps, WELL_INSIDE * (1.0 + 2.0 * uRooms[4 * room + 1].w)), room);
        second = next.x > first.x ? first : next.x > second.x ? next : second;
        first = next.x > first.x ? next : first;
    }
    float secondShare = saturate((1.0 + 2.0 * TAIL) / (1.0 + exp2(min(first.x - second.x, MOST_LEAD))) - TAIL);
    // Most pixels need one room. Some drivers run both sides of a branch, but all of them leave a loop.
    vec2 reading = vec2(1.0 - secondShare, first.y);
    vec3 radiance = vec3(0.0);
    do {
        radiance += reading.x * roomRadiance(int(reading.y), s, direction, light);
        reading = vec2(secondShare, second.y);
        secondShare = 0.0;
    } while (reading.x > 0.0);
#endif
    const vec2 FADE = vec2(-0.9, -0.6) * ROOM_REACH;  // The depths over which the rooms take over from the sky.
    return vec4(radiance, smoothstep(FADE.x, FADE.y, deepest));
}
#endif

#ifdef PLANAR_MIRROR
uniform sampler2D uMirror, uMirrorDistances;  // See mirror_mask.frag.
uniform mat4 uMirrorFromRelative;
uniform vec4 uMirrorScales;  // The view's heights in a radian, its rows, and how many such pictures span it.

vec2 placeInMirror(vec3 position) {
    vec4 clip = uMirrorFromRelative * vec4(position, 1.0);
    return 0.5 + 0.5 * clip.xy / max(clip.w, SMALL);
}

#ifdef PLAIN_MIRROR
vec3 planarRadiance(Surface s, vec3 toEye) {
    return textureLod(uMirror, placeInMirror(s.position), 0.0).rgb;
}
#else
float mirrorMip(float blur) {
    return log2(max(blur * uMirrorScales.y, 1.0));
}

// What stands on the floor is sharp at its foot, and more blurred and bent the further it is from the floor.
vec3 planarRadiance(Surface s, vec3 toEye) {
    const float FARTHEST = 0.75;      // Beyond this, bumps would bend most rays out of the picture.
    const float DISTANCE_BLUR = 0.2;  // In lobes. It lets a thing's blur spread beyond its outline.
    const float LEAST_COVER = 1e-4;   // The alpha is 0 where the mirror is hidden.
    const vec2 LONG_TAP = vec2(0.15, 0.9), WIDE_TAP = vec2(-0.3, 0.3);  // In lobes, and each to both sides.
    const float FALLBACK_WEIGHT = 0.01, FALLBACK_MIPS = 3.0;            // A wide tap, for where all four are hidden.
    vec2 here = placeInMirror(s.position);
    // A lobe is about twice the square of the roughness wide, and is drawn out towards the eye.
    float lobe = 2.0 * square(reflectionRoughness(s)) * uMirrorScales.x;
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

// How much a surface shows of a cubemap or a mirror. For the rest, the baked light serves. As in scene/reflections.cpp.
float reflectionWeight(Surface s) {
#if defined(PLANAR_MIRROR) || defined(MIRRORS_SKY)
    const float ROUGHEST = 0.55, ROUGHEST_METAL = 0.9, FADE = 0.2;  // In roughness. Beyond these it shows none.
    return saturate((mix(ROUGHEST, ROUGHEST_METAL, s.metallic) - reflectionRoughness(s)) / FADE);
#else
    return 0.0;
#endif
}

// The radiance in the mirror direction. `light` is the baked light on the surface, and `blurred` is what that
// alone says of the reflection.
vec3 bakedReflection(Surface s, vec3 toEye, vec3 light, vec3 blurred) {
#if defined(PLANAR_MIRROR)
    return mix(blurred, planarRadiance(s, toEye), reflectionWeight(s));
#elif defined(MIRRORS_SKY)
    if (reflectionWeight(s) == 0.0) return blurred;
    vec3 direction = unit(mirrorDirection(s, toEye));
    float roughness = reflectionRoughness(s);
    // Nothing says what hides the sky, but the baked light says how much of it is hidden.
    const float OPEN_IN_FULL = 4.0;        // From a quarter of the sky's light on.
    const vec2 SKY_FADE = vec2(0.2, 0.8);  // The roughnesses over which the baked light takes over.
    float open = saturate(OPEN_IN_FULL * brightness(light) / max(brightness(uSkyColor), TINY));
    vec3 sky = skyRadiance(direction, roughness) * open + uAmbient;
    vec3 picture = mix(sky, blurred, smoothstep(SKY_FADE.x, SKY_FADE.y, roughness));
#ifdef ROOMS
    vec4 rooms = roomsRadiance(s, direction, brightness(light + uAmbient));
    picture = mix(picture, rooms.rgb, rooms.a);
#endif
    return mix(blurred, picture, reflectionWeight(s));
#else
    return blurred;
#endif
}
