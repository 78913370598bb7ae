const float PI = 3.14159265;
// Floors that keep a divisor or a logarithm's argument from zero: for lengths and cosines, and for light.
const float SMALL = 1e-6;
const float TINY = 1e-9;
const float FAINTEST_LIGHT = 1e-30;  // Below any that an exposure could show.

// As macros, these keep the precision of what they are given. Colours and a surface's finish are `mediump`, which may
// be 16 bits. Light has no fixed unit, and a highlight needs exact directions, so those and positions are `highp`.
#define square(x) ((x) * (x))
#define saturate(x) clamp(x, 0.0, 1.0)
#define ramp(from, to, x) saturate((x) * (1.0 / ((to) - (from))) - (from) / ((to) - (from)))

float pow5(float x) {
    return square(square(x)) * x;
}

float maxComponent(vec3 v) {
    return max(v.x, max(v.y, v.z));
}

float sumOf(vec3 v) {
    return v.x + v.y + v.z;
}

float brightness(vec3 color) {
    return sumOf(color) / 3.0;
}

float inverseLength(vec3 v) {
    const float LEAST_SQUARE = 1e-36;  // Near the least that a float holds.
    return inversesqrt(v.x * v.x + (v.y * v.y + (v.z * v.z + LEAST_SQUARE)));
}

// Gives zero for zero, where normalize() gives NaN.
vec3 unit(vec3 v) {
    return v * inverseLength(v);
}

// An entry of a list that fills a texture row after row.
vec4 tableEntry(sampler2D table, int index) {
    const int WIDTH_BITS = 10;  // A row has 1024.
    return texelFetch(table, ivec2(index & ((1 << WIDTH_BITS) - 1), index >> WIDTH_BITS), 0);
}

// Mixes a cell's coordinates with two large odd numbers. Wellons' "lowbias32" has the multipliers that then stir it.
const uint HASH_FIRST_STIR = 0x7feb352du, HASH_SECOND_STIR = 0x846ca68bu;
uint seedOfCell(vec2 cell) {
    const uvec2 ODD = uvec2(0x9e3779b9u, 0x85ebca6bu);
    uvec2 products = uvec2(ivec2(cell)) * ODD;
    return products.x + products.y;
}

// The sRGB curve of IEC 61966-2-1: a straight foot, and then a power.
const float SRGB_SLOPE = 12.92, SRGB_FOOT = 0.0031308, SRGB_OFFSET = 0.055, SRGB_POWER = 2.4;

// Two square roots cost less than a power. Their weights are fitted to it, and miss by under a tenth of a code.
vec3 srgbFromLinear(vec3 color) {
    vec3 root = sqrt(color);
    vec3 curved = 0.83374 * root + 0.29812 * sqrt(root) - 0.05531 * color - 0.07691;
    return mix(SRGB_SLOPE * color, curved, step(SRGB_FOOT, color));
}

vec3 linearFromSrgb(vec3 code) {
    vec3 curved = pow((code + SRGB_OFFSET) / (1.0 + SRGB_OFFSET), vec3(SRGB_POWER));
    return mix(code / SRGB_SLOPE, curved, step(SRGB_FOOT * SRGB_SLOPE, code));
}
