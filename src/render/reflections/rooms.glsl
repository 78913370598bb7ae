// What a baked level has to mirror: the cubemaps of its ROOMS, and the sky beyond them.
#include "math.glsl"
#include "sky_light.glsl"
#include "surface.glsl"

// What shows in some direction.
struct Reflection {
    vec3 radiance;    // Times its share.
    float fullLight;  // A spot that gets less light than this cannot see all of it.
    float share;      // For the rest, the baked light serves.
};

// A rough lobe leans towards the normal, and is then longer than a unit.
// Lagarde and de Rousiers, "Moving Frostbite to PBR", 2014.
vec3 mirrorDirection(vec3 normal, vec3 toEye, float roughness) {
    const float OVER_ONE = 1.001;
    float lean = square(square(roughness));
    return normal * (lean / (OVER_ONE - lean) + 2.0 * dot(normal, toEye)) - toEye;
}

#ifdef ROOMS
// See room_cubemaps.cpp.
uniform sampler2DArray uRoomAtlases;
uniform sampler2D uRoomTable;  // A row for each room of each draw.
uniform int uFirstRoom, uEndOfRooms;
uniform vec3 uRoomClaims;  // How often in a metre a claim doubles; what is cut off it; and 1 / one that hides the sky.

const float ROOM_REACH = 0.5;  // How far beyond its box a room shows, in metres.

vec3 readAtlas(float layer, vec3 d, float roughness) {
    const vec2 FACES = vec2(3.0, 2.0);
    vec3 size = abs(d);
    // Across the face, down it, towards it, and its column.
    vec4 face = size.y >= size.z ? vec4(d.xzy, 1.0) : vec4(d, 2.0);
    if (size.x >= abs(face.z)) face = vec4(d.zyx, 0.0);
    float lod = float(ROOM_MIPS - 1) * sqrt(roughness);
    float edge = 1.0 - exp2(ceil(lod)) / float(ROOM_SIDE);  // Filtering stays on the face.
    vec2 onFace = clamp(face.xy / (abs(face.z) + TINY), -edge, edge);
    vec2 middle = vec2(face.w, step(face.z, 0.0)) / FACES + 0.5 / FACES;
    return textureLod(uRoomAtlases, vec3(onFace * (0.5 / FACES) + middle, layer), lod).rgb;
}

struct Room {
    vec3 center;
    float layer;
    vec3 halfSize;
    float capacity;  // The share of a point that it and those before it may claim: 1 indoors, and little outdoors.
    vec2 turn;
};

vec4 roomEntry(int row, int column) {
    return texelFetch(uRoomTable, ivec2(column, row), 0);
}

Room roomAt(int row) {
    vec4 first = roomEntry(row, 0), second = roomEntry(row, 1);
    return Room(first.xyz, first.w, second.xyz, second.w, roomEntry(row, 3).xy);
}

// Along the axes of a room's box.
vec3 inRoom(Room room, vec3 v) {
#ifdef TURNED_ROOMS
    return vec3(room.turn.x * v.x + room.turn.y * v.z, v.y, room.turn.x * v.z - room.turn.y * v.x);
#else
    return v;
#endif
}

// How far inside a room a surface is; negative outside. One that lies on the walls is in the room that it faces.
float depthInRoom(Room room, vec3 place, vec3 normal) {
    const float ON_WALL = 0.02;  // In metres.
    float here = -maxComponent(abs(inRoom(room, place)) - room.halfSize);
    float ahead = -maxComponent(abs(inRoom(room, place + normal * ROOM_REACH)) - room.halfSize);
    return here > ON_WALL ? max(here, ahead) : ahead;
}

// Lagarde and Zanuttini, "Local Image-based Lighting with Parallax-corrected Cubemaps", 2012.
vec3 roomRadiance(Room room, vec3 capture, vec3 place, vec3 direction, float roughness) {
    vec3 perHeading = 1.0 / (inRoom(room, direction) + TINY);
    vec3 ways = room.halfSize * abs(perHeading) - inRoom(room, place) * perHeading;
    float way = max(-maxComponent(-ways), 0.0);
    vec3 fromCapture = place + direction * way - capture;
    // A wall that is nearer to the surface than to the capture is less blurred.
    float nearness = saturate(way * inverseLength(fromCapture));
    return readAtlas(room.layer, fromCapture, roughness * mix(nearness, 1.0, sqrt(roughness)));
}

// The rooms claim a point in their order, the more the deeper it is in them, until they have all of it. So a room
// within another wins, two that meet share their doorway, and most points read only one.
Reflection roomsAlong(vec3 position, vec3 normal, vec3 direction, float roughness) {
    const float DOUBLINGS_FROM_WALL = 2.0;  // To a whole claim.
    // A spot that gets far less light than the room holds cannot see most of it. A mirror shows what it shows, unless
    // it is so dark that it cannot be outdoors at all.
    const float MIRROR = 0.05, GLOSSY = 0.4;  // In roughness.
    const float MIRROR_IN_FULL = 1.0 / 8.0;   // As a share of the light that a glossy spot needs.
    float inFull = ramp(MIRROR, GLOSSY, roughness);

    vec4 sum = vec4(0.0);  // Of the radiance, and of the light that shows it in full.
    float claimed = TINY;
    for (int row = uFirstRoom; row < uEndOfRooms && claimed < 1.0; ++row) {
        Room room = roomAt(row);
        vec3 place = position - room.center;
        float claim = exp2(uRoomClaims.x * depthInRoom(room, place, normal) - DOUBLINGS_FROM_WALL) - uRoomClaims.y;
        float weight = min(claim, room.capacity - claimed);
        if (weight <= 0.0) continue;
        vec4 captureAndLight = roomEntry(row, 2);
        float fullLight = captureAndLight.w * max(inFull, MIRROR_IN_FULL - MIRROR_IN_FULL * room.capacity);
        sum += weight * vec4(roomRadiance(room, captureAndLight.xyz, place, direction, roughness), fullLight);
        claimed += weight;
    }
    float share = saturate(claimed * uRoomClaims.z);
    sum *= share / claimed;
    return Reflection(sum.rgb, sum.a, share);
}
#endif

Reflection reflectionAlong(vec3 position, vec3 normal, vec3 direction, float roughness) {
#ifdef ROOMS
    Reflection rooms = roomsAlong(position, normal, direction, roughness);
#else
    Reflection rooms = Reflection(vec3(0.0), 0.0, 0.0);
#endif
    // Nothing says what hides the sky, but the baked light says how much of it is hidden.
    const float SHARP = 0.275, BLURRED = 0.725;  // The roughnesses between which the baked light takes over.
    float open = 1.0 - rooms.share, share = open * ramp(BLURRED, SHARP, roughness);
    return Reflection(rooms.radiance + (skyRadiance(direction, roughness) + uAmbient) * share,
                      rooms.fullLight + open * uLightUnderOpenSky, rooms.share + share);
}
