// GLSL ES 3.00 that finds the light on a surface. It follows src/render/materials/shading.glsl and what that includes.
// The engine's own material reflects that light. Every name begins with "sconce", to keep clear of the engine's.

/** @import {LevelLight} from './level_light.js' */
/** @import {Material} from './schema.js' */
import {AMBIENT, FOG, OBJECT_VECTORS, ROOM_VECTORS, ROOMS, SKY, SUN, SUN_LIGHT, SUN_MAP} from './level_light.js';
import {VOLUME_SIDE} from './volume.js';

/**
 * @typedef {object} Variant What one shader is for.
 * @property {'lightmap' | 'directional' | 'probes'} light The second is a lightmap whose page has a direction.
 * @property {NonNullable<Material['shading']> | 'pbr'} shading
 * @property {boolean} mirrors Whether the material may show a reflection.
 */

/** @type {Material} For an engine's material that has no highlights. */
export const LAMBERT = {shading: 'lambert'};

/** @type {(light: Variant['light'], material?: Material) => Variant} */
export const variantOf = (light, {shading, reflectivity = 0} = {}) =>
    ({light, shading: shading ?? 'pbr', mirrors: !shading || reflectivity > 0});

/** @type {(level: LevelLight) => string} The uniforms that are not samplers. An engine may declare them itself. */
export const uniformsGlsl = (level) => /* glsl */ `
uniform highp vec4 sconceLevel[${level.uniforms.length / 4}];
uniform highp vec4 sconceObject[${OBJECT_VECTORS}];
`;

const COMMON = /* glsl */ `
#define SCONCE_AMBIENT sconceLevel[${AMBIENT}].rgb
#define SCONCE_SKY_GAIN sconceLevel[${SKY}].rgb
#define SCONCE_UNIT sconceObject[4].x
#define SCONCE_EMISSION_GAIN sconceObject[6].rgb

struct SconceSurface {  // Its vectors are in the engine's space, and those but the position are of unit length.
    vec3 position;
    vec3 vertexNormal;  // On the side that is seen.
    vec3 normal;        // With the normal map.
    vec3 toEye;
    vec2 lightmapUv;    // TEXCOORD_1.
    float roughness;    // As the material gives it.
    float metallic;
    vec3 reflectance;   // Head on.
};

struct SconceLight {
    vec3 diffuse;    // Irradiance / pi, on the mapped normal.
    vec3 mirrored;   // The radiance in the mirror direction, blurred by the roughness.
    vec3 highlight;  // Radiance that leaves towards the eye as it is.
};

float sconceSquare(float x) { return x * x; }
float sconceMost(vec3 v) { return max(v.x, max(v.y, v.z)); }
float sconceBrightness(vec3 color) { return dot(color, vec3(1.0 / 3.0)); }
float sconceShare(float x) { return clamp(x, 0.0, 1.0); }
vec3 sconceUnit(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-36)); }
float sconceSchlick(float cosine) { float x = 1.0 - sconceShare(cosine); return x * sconceSquare(x * x); }

mat3 sconceAxes() { return mat3(sconceLevel[0].xyz, sconceLevel[1].xyz, sconceLevel[2].xyz); }

// A rough lobe leans towards the normal. Lagarde and de Rousiers, "Moving Frostbite to PBR", 2014.
vec3 sconceMirrorDirection(SconceSurface s) {
    return sconceUnit(mix(reflect(-s.toEye, s.normal), s.normal, sconceSquare(sconceSquare(s.roughness))));
}

// The way from the eye is in the engine's space.
vec3 sconceThroughFog(vec3 radiance, vec3 fromEye) {
    vec4 fog = sconceLevel[${FOG}];
    return fog.a > 0.0 ? mix(fog.rgb, radiance, exp(-fog.a * length(sconceAxes() * fromEye))) : radiance;
}
`;

// The share of a beam's light that leaves towards the eye as a highlight.
const HIGHLIGHTS = {
    // The GGX distribution times the height-correlated Smith visibility, times pi.
    'pbr': /* glsl */ `
    vec3 halfway = sconceUnit(s.toEye + toLight);
    float nl = max(dot(s.normal, toLight), 0.0);
    float nv = abs(dot(s.normal, s.toEye)), nh = sconceShare(dot(s.normal, halfway));
    float alphaSquared = sconceSquare(sconceSquare(max(s.roughness, 0.045)));
    float distribution = alphaSquared / sconceSquare((1.0 - nh * nh) + nh * nh * alphaSquared);
    float masking = nl * sqrt(mix(nv * nv, 1.0, alphaSquared)) + nv * sqrt(mix(nl * nl, 1.0, alphaSquared));
    return mix(s.reflectance, vec3(1.0), sconceSchlick(dot(s.toEye, halfway))) *
        (nl * distribution * 0.5 / max(masking, 1e-6));`,
    'lambert': 'return vec3(0.0);',
    'phong': classicHighlight('dot(reflect(-toLight, s.normal), s.toEye)'),
    'blinn-phong': classicHighlight('dot(s.normal, sconceUnit(s.toEye + toLight))'),
};

/** @param {string} cosine */
function classicHighlight(cosine) {
    return /* glsl */ `
    return dot(s.normal, toLight) > 0.0 ? sconceObject[5].rgb * pow(clamp(${cosine}, 1e-30, 1.0), sconceObject[5].a) :
        vec3(0.0);`;
}

const NO_REFLECTIONS = /* glsl */ `
float sconceReflectionWeight(SconceSurface s) { return 0.0; }
vec3 sconceReflection(SconceSurface s, vec3 light, vec3 blurred) { return blurred; }
`;

/** @type {(count: number, atlas: NonNullable<LevelLight['rooms']>) => string} */
const atlasGlsl = (count, {columns, rows, mipCount, skippedMips, picture}) => /* glsl */ `
uniform highp sampler2D sconceRooms;

vec3 sconceReadCube(float cube, vec3 d, float roughness) {
    const vec2 CELLS = vec2(${columns}, ${rows});
    vec3 size = abs(d);
    // Across the face, down it, towards it, and its column.
    vec4 face = size.x >= max(size.y, size.z) ? vec4(-d.z * sign(d.x), -d.y, d.x, 0.0)
                : size.y >= size.z            ? vec4(d.x, d.z * sign(d.y), d.y, 1.0)
                                              : vec4(d.x * sign(d.z), -d.y, d.z, 2.0);
    float lod = max(${mipCount - 1}.0 * sqrt(sconceShare(roughness)) - ${skippedMips}.0, 0.0);
    float inset = 0.5 * exp2(ceil(lod)) / ${picture.mips[0].height / rows / 2}.0, row = floor((cube + 0.5) / CELLS.x);
    vec2 uv = clamp(0.5 * face.xy / max(abs(face.z), 1e-9) + 0.5, inset, 1.0 - inset);
    uv = (uv + vec2(face.w, step(face.z, 0.0))) / vec2(3.0, 2.0) + vec2(cube - row * CELLS.x, row);
    return sconceLevel[${AMBIENT}].a * textureLod(sconceRooms, uv / CELLS, lod).rgb;
}

// How much a surface shows of a cubemap. For the rest, the baked light serves.
float sconceReflectionWeight(SconceSurface s) {
    return sconceShare((mix(0.55, 0.9, s.metallic) - s.roughness) / 0.2);
}

// Nothing says what hides the sky, but the baked light says how much of it is hidden.
vec3 sconceSkyReflection(SconceSurface s, vec3 direction, vec3 light, vec3 blurred) {
    float skyLight = sconceLevel[${SUN}].a * sconceBrightness(SCONCE_SKY_GAIN);
    float open = sconceShare(4.0 * sconceBrightness(light) / max(skyLight, 1e-9));
    vec3 sky = sconceReadCube(${count}.0, direction, s.roughness) * SCONCE_SKY_GAIN * open + SCONCE_AMBIENT;
    return mix(sky, blurred, smoothstep(0.2, 0.8, s.roughness));
}
`;

const SKY_REFLECTION = /* glsl */ `
vec3 sconceReflection(SconceSurface s, vec3 light, vec3 blurred) {
    return mix(blurred, sconceSkyReflection(s, sconceMirrorDirection(s), light, blurred), sconceReflectionWeight(s));
}
`;

/** @type {(order: number[], moves: boolean, anyTurned: boolean) => string} */
const roomsGlsl = (order, moves, anyTurned) => /* glsl */ `
vec4 sconceRoom(int room, int part) { return sconceLevel[${ROOMS} + ${ROOM_VECTORS} * room + part]; }

// Along the axes of a room's box.
vec3 sconceInRoom(int room, vec3 v) {
    vec2 turn = ${anyTurned ? 'sconceRoom(room, 3).xy' : 'vec2(1.0, 0.0)'};
    return vec3(turn.x * v.x - turn.y * v.z, v.y, turn.x * v.z + turn.y * v.x);
}

// Lagarde and Zanuttini, "Local Image-based Lighting with Parallax-corrected Cubemaps", 2012.
vec3 sconceRoomRadiance(int room, SconceSurface s, vec3 direction, float light) {
    vec4 halfSize = sconceRoom(room, 1), capture = sconceRoom(room, 2);
    vec3 place = s.position - sconceRoom(room, 0).xyz, heading = sconceInRoom(room, direction);
    vec3 ways = (halfSize.xyz - sconceInRoom(room, place) * sign(heading)) / max(abs(heading), 1e-6);
    float way = max(-sconceMost(-ways), 0.0);
    vec3 fromCapture = place + direction * way - capture.xyz;
    // A wall that is nearer to the surface than to the capture is less blurred.
    float blur = s.roughness * mix(sconceShare(way / max(length(fromCapture), 1e-6)), 1.0, sqrt(s.roughness));
    // A spot that gets far less light than the room holds cannot see most of it.
    float lit = light / max(capture.w, 1e-9);
    float seen =
        mix(mix(1.0, sconceShare(16.0 * lit), halfSize.w), sconceShare(2.0 * lit), smoothstep(0.05, 0.4, s.roughness));
    return sconceReadCube(float(room), fromCapture, blur) * seen;
}

struct SconceRanking {
    float deepest, stepsIndoors;
    vec2 first, second;  // A score and a room.
};

// A surface that lies on the walls is in the room that it faces. Rooms that overlap share evenly, but one within
// another wins. An outdoor box may hold whole buildings, but ends before their rooms begin.
void sconceRank(int room, SconceSurface s, inout SconceRanking ranking) {
    const float REACH = 0.5, ON_WALL = 0.02, STEP = ${moves ? '0.2' : '0.06'};
    const float WELL_INSIDE = 4.0;  // The last is in steps.
    vec4 center = sconceRoom(room, 0), halfSize = sconceRoom(room, 1);
    vec3 place = sconceInRoom(room, s.position - center.xyz);
    float here = -sconceMost(abs(place) - halfSize.xyz);
    float ahead = -sconceMost(abs(place + sconceInRoom(room, s.vertexNormal) * REACH) - halfSize.xyz);
    float depth = here > ON_WALL ? max(here, ahead) : ahead, steps = depth / STEP;
    ranking.deepest = max(ranking.deepest, depth);
    if (halfSize.w > 0.0) steps = min(steps, -ranking.stepsIndoors - WELL_INSIDE - 1.0);
    else ranking.stepsIndoors = max(ranking.stepsIndoors, steps);
    vec2 next = vec2(min(steps, WELL_INSIDE * (1.0 + 2.0 * center.w)), room);
    ranking.second = next.x > ranking.first.x ? ranking.first : next.x > ranking.second.x ? next : ranking.second;
    ranking.first = next.x > ranking.first.x ? next : ranking.first;
}

// The blend of the two rooms that the surface is most in, and beyond them the sky.
vec3 sconceReflection(SconceSurface s, vec3 light, vec3 blurred) {
    float weight = sconceReflectionWeight(s), brightness = sconceBrightness(light + SCONCE_AMBIENT);
    if (weight == 0.0) return blurred;
    SconceRanking ranking = SconceRanking(-1.0, -1e3, vec2(-1e3, 0.0), vec2(-2e3, 0.0));
    ${order.map((room) => `sconceRank(${room}, s, ranking);`).join(' ')}
    float second = sconceShare(1.1 / (1.0 + exp2(min(ranking.first.x - ranking.second.x, 9.0))) - 0.05);
    float inside = smoothstep(-0.45, -0.3, ranking.deepest);
    vec3 direction = sconceMirrorDirection(s);
    vec3 picture = sconceRoomRadiance(int(ranking.first.y), s, direction, brightness);
    if (second > 0.0)
        picture = mix(picture, sconceRoomRadiance(int(ranking.second.y), s, direction, brightness), second);
    if (inside < 1.0) picture = mix(sconceSkyReflection(s, direction, light, blurred), picture, inside);
    return mix(blurred, picture, weight);
}
`;

const PAGES = /* glsl */ `
uniform highp sampler2D sconceLightmap;

// Never anisotropic: a long footprint would reach across the gutters between charts.
vec4 sconceReadPage(highp sampler2D page, vec2 uv) {
    vec2 dx = dFdx(uv), dy = dFdy(uv);
    float width = float(textureSize(sconceLightmap, 0).x), share = float(textureSize(page, 0).x) / width;
    const float BIAS = -1.5;  // Light is too smooth to shimmer.
    float lod = 0.5 * log2(max(max(dot(dx, dx), dot(dy, dy)) * width * width, 1.0));
    lod = clamp(lod + BIAS, 0.0, sconceObject[4].z);
    return textureLod(page, uv, max(lod + log2(share), 0.0));
}

vec2 sconcePageUv(SconceSurface s) { return s.lightmapUv * sconceObject[0].xy + sconceObject[0].zw; }
`;

const NO_SUN = 'vec3 sconceSunAt(SconceSurface s) { return vec3(0.0); }';

const SUN_IN_SHADOWS = /* glsl */ `
uniform highp sampler2D sconceShadow;

vec3 sconceSunAt(SconceSurface s) {
    mat3x4 rows = mat3x4(sconceLevel[${SUN_MAP}], sconceLevel[${SUN_MAP + 1}], sconceLevel[${SUN_MAP + 2}]);
    // A texel off the surface, which may be in the map itself.
    vec3 place = vec4(s.position + s.vertexNormal / length(rows[0].xyz), 1.0) * rows - vec3(0.5, 0.5, 0.0);
    vec2 inside = clamp(place.xy, vec2(0.0), vec2(textureSize(sconceShadow, 0) - 1)), within = fract(inside);
    vec4 lit = step(min(place.z, 3e4), texelFetch(sconceShadow, ivec2(inside), 0));
    return sconceLevel[${SUN_LIGHT}].rgb * mix(mix(lit.x, lit.y, within.x), mix(lit.z, lit.w, within.x), within.y);
}
`;

// Each defines the light on a surface that is in the level's space.
const SOURCES = {
    lightmap: PAGES + /* glsl */ `
SconceLight sconceLightOn(SconceSurface s) {
    vec3 light = SCONCE_UNIT * sconceReadPage(sconceLightmap, sconcePageUv(s)).rgb;
    return SconceLight(light + SCONCE_AMBIENT, sconceReflection(s, light, light + SCONCE_AMBIENT), vec3(0.0));
}`,
    directional: PAGES + /* glsl */ `
uniform lowp sampler2D sconceDirection;

// How a bump changes the baked light. Under one lamp, that is by the change in its cosine, down to black. Any other
// light starts out the same but soon flattens out, since a slope that turns away from some of it faces the rest.
float sconceRelief(float change, float focus) {
    float deepest = mix(0.35, 1.0, focus * focus * focus);
    change = clamp(change, -1.0, 2.0);
    return 1.0 + change * inversesqrt(1.0 + change * change * (1.0 / (deepest * deepest) - 1.0));
}

SconceLight sconceLightOn(SconceSurface s) {
    const float LEAST_COSINE = 0.2;  // Grazing light would magnify every error.
    const float SMOOTHEST = 0.2;     // The direction is too coarse to place a sharper highlight.
    const float LAMP_SHARE = 0.7;    // Even beside a single lamp, a mirror has a lit room to show.
    vec3 light = SCONCE_UNIT * sconceReadPage(sconceLightmap, sconcePageUv(s)).rgb;
    vec4 texel = sconceReadPage(sconceDirection, sconcePageUv(s));
    vec3 toLight = sconceUnit(2.0 * texel.rgb - 1.0);
    float focus = texel.a, cosine = dot(s.vertexNormal, toLight), perCosine = 1.0 / max(cosine, LEAST_COSINE);
    // The wider the source, the duller its highlight. A mirror has all but the lamps already.
    SconceSurface dulled = s;
    dulled.roughness = max(mix(1.0, s.roughness, focus), SMOOTHEST);
    float shown = SCONCE_PBR ? mix(1.0, focus * smoothstep(0.03, 0.2, s.roughness), sconceReflectionWeight(s)) : 1.0;
    return SconceLight(light * sconceRelief((dot(s.normal, toLight) - cosine) * perCosine, focus) + SCONCE_AMBIENT,
                       sconceReflection(s, light, light * (1.0 - LAMP_SHARE * focus) + SCONCE_AMBIENT),
                       light * (focus * perCosine * shown) * sconceHighlight(dulled, toLight));
}`,
    probes: /* glsl */ `
uniform highp sampler3D sconceVolume;

vec4 sconceVolumeTexel(vec3 place, float copy) {
    return textureLod(sconceVolume, vec3(place.xy, (place.z + copy) / 6.0), 0.0);
}

vec3 sconceGlow(mat3x4 firstBands, vec4 third, float last, vec3 n) {
    // Signed layers may leave the mean below 0, where it gives the third band no hue.
    vec3 mean = max(vec3(firstBands[0].w, firstBands[1].w, firstBands[2].w), 1e-9);
    float band = dot(third, vec4(n * n.yzx, n.x * n.x - n.z * n.z)) + last * (3.0 * n.y * n.y - 1.0);
    return SCONCE_UNIT * max(vec4(n, 1.0) * firstBands + band * (mean / sconceBrightness(mean)), 0.0);
}

SconceLight sconceLightOn(SconceSurface s) {
    vec3 cell = vec4(s.position + s.vertexNormal * sconceObject[3].w, 1.0) *
        mat3x4(sconceObject[0], sconceObject[1], sconceObject[2]);
    vec3 place = (clamp(cell, vec3(0.0), sconceObject[3].xyz - 1.0) + 0.5) / ${VOLUME_SIDE}.0;
    mat3x4 firstBands =
        mat3x4(sconceVolumeTexel(place, 0.0), sconceVolumeTexel(place, 1.0), sconceVolumeTexel(place, 2.0));
    vec4 third = sconceVolumeTexel(place, 3.0);
    vec4 lamp = sconceVolumeTexel(place, 4.0), ways = sconceVolumeTexel(place, 5.0);
    vec3 beam = SCONCE_UNIT * max(lamp.rgb, 0.0), toLamp = sconceUnit(ways.xyz);
    vec3 sun = ways.w * sconceSunAt(s), toSun = sconceLevel[${SUN}].xyz;
    vec3 blurred = sconceGlow(firstBands, third, lamp.w, sconceMirrorDirection(s));
    return SconceLight(sconceGlow(firstBands, third, lamp.w, s.normal) + SCONCE_AMBIENT +
                           beam * max(dot(s.normal, toLamp), 0.0) + sun * max(dot(s.normal, toSun), 0.0),
                       sconceReflection(s, blurred + beam, blurred + SCONCE_AMBIENT),
                       beam * sconceHighlight(s, toLamp) + sun * sconceHighlight(s, toSun));
}`,
};

const ENTRY = /* glsl */ `
// Where the shading is not PBR, the surface shows its colour times the diffuse light, plus the highlight, and no more.
SconceLight sconceLight(SconceSurface s) {
    mat3 axes = sconceAxes();
    s.position = axes * s.position + sconceLevel[3].xyz;
    s.vertexNormal = sconceUnit(axes * s.vertexNormal);
    s.normal = sconceUnit(axes * s.normal);
    s.toEye = sconceUnit(axes * s.toEye);
    // One pixel of a curved mirror shows a wide patch. A thin chrome pipe would sparkle in the sharpest mip.
    vec3 dx = dFdx(s.vertexNormal), dy = dFdy(s.vertexNormal);
    if (SCONCE_IN_ROOMS) s.roughness = max(s.roughness, min(2.0 * sqrt(max(dot(dx, dx), dot(dy, dy))), 0.35));
    if (!SCONCE_PBR) s.roughness = s.metallic = 0.0;
    SconceLight light = sconceLightOn(s);
    if (SCONCE_PBR) return light;
    float mirror = sconceObject[4].y * sconceSchlick(dot(s.toEye, s.normal));
    return SconceLight(light.diffuse * (1.0 - mirror), vec3(0.0), mix(light.highlight, light.mirrored, mirror));
}
`;

/**
 * Defines `SconceLight sconceLight(SconceSurface)` and `sconceThroughFog`. It declares those of `SAMPLERS` that
 * it reads, and needs `uniformsGlsl` before it. The engine multiplies its emission by `SCONCE_EMISSION_GAIN`.
 * @type {(level: LevelLight, variant: Variant) => string}
 */
export function surfaceGlsl({keys: {rooms}, rooms: atlas, suns}, {light, shading, mirrors}) {
    // The rooms indoors are cut out of those outdoors, so they come first.
    const order = [...rooms.keys()].sort((a, b) => Number(rooms[a].outdoors) - Number(rooms[b].outdoors));
    const reflections = !atlas || !mirrors ? NO_REFLECTIONS : atlasGlsl(rooms.length, atlas) +
        (rooms.length > 0 ? roomsGlsl(order, light === 'probes', rooms.some(({turn}) => turn)) : SKY_REFLECTION);
    return `${COMMON}
const bool SCONCE_PBR = ${shading === 'pbr'}, SCONCE_IN_ROOMS = ${mirrors && rooms.length > 0};
vec3 sconceHighlight(SconceSurface s, vec3 toLight) { ${HIGHLIGHTS[shading]}
}${reflections}${light === 'probes' && suns.length > 0 ? SUN_IN_SHADOWS : NO_SUN}${SOURCES[light]}${ENTRY}`;
}

/**
 * Defines `vec3 sconceSky(vec3 direction)`, for a direction in the engine's space. It declares `sconceSkyImage`, which
 * must repeat from side to side, and needs `uniformsGlsl` before it.
 * @type {(level: LevelLight) => string}
 */
export const skyGlsl = ({keys, discs}) => /* glsl */ `${COMMON}
uniform highp sampler2D sconceSkyImage;

vec3 sconceSky(vec3 direction) {
    direction = sconceUnit(sconceAxes() * direction);
    vec2 uv = vec2(atan(direction.z, direction.x) / 6.2831853 + 0.5, acos(clamp(direction.y, -1.0, 1.0)) / 3.1415927);
    vec3 radiance = sconceLevel[${SUN_LIGHT}].a * SCONCE_SKY_GAIN * textureLod(sconceSkyImage, uv, 0.0).rgb;
    float pixel = length(fwidth(direction)) / 2.0;
    ${discs.map((_, i) => ROOMS + ROOM_VECTORS * keys.rooms.length + 2 * i).map((at) => `
    radiance += sconceLevel[${at + 1}].rgb *
        smoothstep(-pixel, pixel, sconceLevel[${at}].w - distance(direction, sconceLevel[${at}].xyz));`).join('')}
    return radiance;
}
`;
