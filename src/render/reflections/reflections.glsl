// What a surface mirrors. A baked one has the ROOMS' cubemaps, and with MIRRORS_SKY the sky beyond them.
// A PLANAR_MIRROR has a picture of its own.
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
uniform sampler2DArray uRoomAtlases;  // See cubemap_atlas.hpp.
uniform int uRoomCount;
uniform vec4 uRooms[4 * ROOMS];
uniform float uRoomSteps;  // How often in a metre a room's weight doubles.

const float ROOM_REACH = 0.5;

vec3 readAtlas(float layer, vec3 d, float roughness) {
    vec3 size = abs(d);
    // Across the face, down it, towards it, and its column.
    vec4 face = size.x >= max(size.y, size.z) ? vec4(-d.z * sign(d.x), -d.y, d.x, 0.0)
                : size.y >= size.z            ? vec4(d.x, d.z * sign(d.y), d.y, 1.0)
                                              : vec4(d.x * sign(d.z), -d.y, d.z, 2.0);
    float lod = ROOM_SIDE_AND_LAST_MIP.y * sqrt(roughness);
    float inset = 0.5 * exp2(ceil(lod)) / ROOM_SIDE_AND_LAST_MIP.x;
    vec2 uv = clamp(0.5 * face.xy / max(abs(face.z), 1e-9) + 0.5, inset, 1.0 - inset);
    return textureLod(uRoomAtlases, vec3((uv + vec2(face.w, step(face.z, 0.0))) / vec2(3.0, 2.0), layer), lod).rgb;
}

// How far inside a room a surface is; negative outside. One that lies on the walls is in the room that it faces.
float depthInRoom(int room, Surface s) {
    vec3 place = s.position - uRooms[4 * room].xyz;
    vec3 halfSize = uRooms[4 * room + 1].xyz;
    float here = -maxComponent(abs(place) - halfSize);
    float ahead = -maxComponent(abs(place + s.vertexNormal * ROOM_REACH) - halfSize);
    return here > 0.02 ? max(here, ahead) : ahead;
}

// Lagarde and Zanuttini, "Local Image-based Lighting with Parallax-corrected Cubemaps", 2012.
vec3 roomRadiance(int room, Surface s, vec3 direction, float light) {
    vec4 centerAndLayer = uRooms[4 * room];
    vec3 halfSize = uRooms[4 * room + 1].xyz;
    vec4 captureAndMean = uRooms[4 * room + 2];
    float outdoors = uRooms[4 * room + 3].w;

    vec3 place = s.position - centerAndLayer.xyz;
    vec3 ways = (halfSize - place * sign(direction)) / max(abs(direction), 1e-6);
    float way = max(-maxComponent(-ways), 0.0);
    vec3 fromCapture = place + direction * way - captureAndMean.xyz;
    // A wall that is nearer to the surface than to the capture is less blurred.
    float roughness = reflectionRoughness(s);
    float blur = roughness * mix(saturate(way / max(length(fromCapture), 1e-6)), 1.0, sqrt(roughness));
    // A spot that gets far less light than the room holds cannot see most of it. A mirror shows what it shows, unless
    // it is so dark that it cannot be outdoors at all.
    float lit = light / max(captureAndMean.w, 1e-9);
    float seen = mix(mix(1.0, saturate(16.0 * lit), outdoors), saturate(2.0 * lit), smoothstep(0.05, 0.4, roughness));
    return readAtlas(centerAndLayer.w, fromCapture, blur) * seen;
}

// The blend of the two rooms that the surface is most in, and how far it is in any.
vec4 roomsRadiance(Surface s, vec3 direction, float light) {
#if ROOMS == 1
    float deepest = depthInRoom(0, s);
    vec3 radiance = roomRadiance(0, s, direction, light);
#else
    const float WELL_INSIDE = 4.0;  // In steps. Rooms that overlap share evenly, but one within another wins.
    float deepest = -ROOM_REACH, stepsIndoors = -1e3;
    vec2 first = vec2(-1e3, 0.0), second = vec2(-2e3, 0.0);  // A score and a room.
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
    float secondShare = saturate(1.1 / (1.0 + exp2(min(first.x - second.x, 9.0))) - 0.05);
    // Most pixels need one room. Some drivers run both sides of a branch, but all of them leave a loop.
    vec2 reading = vec2(1.0 - secondShare, first.y);
    vec3 radiance = vec3(0.0);
    do {
        radiance += reading.x * roomRadiance(int(reading.y), s, direction, light);
        reading = vec2(secondShare, second.y);
        secondShare = 0.0;
    } while (reading.x > 0.0);
#endif
    return vec4(radiance, smoothstep(-0.9 * ROOM_REACH, -0.6 * ROOM_REACH, deepest));
}
#endif

#ifdef PLANAR_MIRROR
uniform sampler2D uMirror, uMirrorDistances;  // See mirror_mask.frag.
uniform mat4 uMirrorFromRelative;
uniform vec2 uMirrorScales;  // The picture's heights in a radian, and its rows.

vec2 placeInMirror(vec3 position) {
    vec4 clip = uMirrorFromRelative * vec4(position, 1.0);
    return 0.5 + 0.5 * clip.xy / max(clip.w, 1e-6);
}

float mirrorMip(float blur) {
    return log2(max(blur * uMirrorScales.y, 1.0));
}

// What stands on the floor is sharp at its foot, and more blurred and bent the further it is from the floor.
vec3 planarRadiance(Surface s, vec3 toEye) {
    const float FARTHEST = 0.75;  // Beyond this, bumps would bend most rays out of the picture.
    vec2 here = placeInMirror(s.position);
    // A lobe is about twice the square of the roughness wide, and is drawn out towards the eye.
    float lobe = 2.0 * square(reflectionRoughness(s)) * uMirrorScales.x;
    vec4 distances = textureLod(uMirrorDistances, here, max(mirrorMip(0.2 * lobe), 1.0));
    float beyond = min(distances.r / max(distances.a, 1e-4), FARTHEST);

    vec2 uv = placeInMirror(s.position + reflect(-toEye, s.normal) * (length(s.position) * beyond / (1.0 - beyond)));
    float mip = mirrorMip(lobe * beyond);
    vec2 a = lobe * beyond * vec2(0.15, 0.9), b = lobe * beyond * vec2(-0.3, 0.3);
    vec4 sum = textureLod(uMirror, uv + a, mip) + textureLod(uMirror, uv - a, mip) +
               textureLod(uMirror, uv + b, mip) + textureLod(uMirror, uv - b, mip);
    sum += 0.01 * textureLod(uMirror, here, mip + 3.0);  // For where all four are hidden.
    return sum.rgb / max(sum.a, 1e-6);
}
#endif

// How much of a picture a surface shows. Rough ones, non-metals above all, show next to none. As in shine.cpp.
float pictureShare(Surface s) {
#if defined(PLANAR_MIRROR) || defined(MIRRORS_SKY)
    float limit = mix(0.55, 0.9, s.metallic);
    return saturate((limit - reflectionRoughness(s)) / 0.2);
#else
    return 0.0;
#endif
}

// The radiance in the mirror direction. `light` is the baked light on the surface, and `blurred` is what that
// alone says of the reflection.
vec3 bakedReflection(Surface s, vec3 toEye, vec3 light, vec3 blurred) {
#if defined(PLANAR_MIRROR)
    return mix(blurred, planarRadiance(s, toEye), pictureShare(s));
#elif defined(MIRRORS_SKY)
    if (pictureShare(s) == 0.0) return blurred;
    vec3 direction = unit(mirrorDirection(s, toEye));
    float roughness = reflectionRoughness(s);
    // Nothing says what hides the sky, but the baked light says how much of it is hidden.
    float open = saturate(4.0 * brightness(light) / max(brightness(uSkyColor), 1e-9));
    vec3 picture = mix(skyRadiance(direction, roughness) * open + uAmbient, blurred, smoothstep(0.2, 0.8, roughness));
#ifdef ROOMS
    vec4 rooms = roomsRadiance(s, direction, brightness(light + uAmbient));
    picture = mix(picture, rooms.rgb, rooms.a);
#endif
    return mix(blurred, picture, pictureShare(s));
#else
    return blurred;
#endif
}
