// Images in the forms that WebGL 2 can filter.

/** @import {Planes} from './codes.js' */
import {forEachLight} from './codes.js';

/**
 * What an engine makes a texture of. Its top row comes first, and its mips may stop short of 1x1.
 * @template {Uint32Array | Uint16Array | Uint8Array} [Texels=Uint32Array | Uint16Array | Uint8Array]
 * @typedef {object} Picture
 * @property {'rgb9e5' | 'rgba16f' | 'rgba8'} format
 * @property {{width: number, height: number, data: Texels}[]} mips
 * @property {number} [slices] Makes it a 3D texture, whose one mip lists its slices one below the other.
 * @property {number} unit The light that a texel of 1 stands for.
 * @property {number} version Rises whenever its texels change.
 */

const float = new Float32Array(1), bits = new Int32Array(float.buffer);
const STEPS = Float32Array.from({length: 32}, (_, exponent) => 2 ** (exponent - 24));
const PER_STEP = STEPS.map((step) => 1 / step);

/**
 * The unit in which RGB9E5 holds the most stops, with five to spare for what layers add.
 * @param {number} brightest
 */
export function unitFor(brightest) {
    return brightest > 0 ? brightest / 2048 : 1;
}

/**
 * Section 3.8.3.2 of the OpenGL ES 3.0 specification.
 * @type {(red: number, green: number, blue: number) => number}
 */
export function packRgb9e5(red, green, blue) {
    const LARGEST = 65408, ROOM_TO_ROUND = 1.001;
    const r = red > 0 ? red < LARGEST ? red : LARGEST : 0, g = green > 0 ? green < LARGEST ? green : LARGEST : 0;
    const b = blue > 0 ? blue < LARGEST ? blue : LARGEST : 0, most = r > g ? r : g;
    float[0] = ROOM_TO_ROUND * (most > b ? most : b);
    const exponent = Math.max((bits[0] >> 23) - 111, 0), perStep = PER_STEP[exponent];
    return exponent << 27 | b * perStep + 0.5 << 18 | g * perStep + 0.5 << 9 | r * perStep + 0.5;
}

/** @type {(word: number, red: number, green: number, blue: number) => number} */
export function addToRgb9e5(word, red, green, blue) {
    const step = STEPS[word >> 27 & 31];
    return packRgb9e5((word & 511) * step + red, (word >> 9 & 511) * step + green, (word >> 18 & 511) * step + blue);
}

/** @type {(word: number, channel: number) => number} */
export function channelOfRgb9e5(word, channel) {
    return (word >>> 9 * channel & 511) * STEPS[word >>> 27];
}

/** @param {number} value Within the range of a half float. What is too small for one becomes 0. */
export function packHalf(value) {
    float[0] = value;
    const rest = (bits[0] & 0x7fffffff) + 0x1000 - (112 << 23);
    return bits[0] >>> 16 & 0x8000 | (rest < 1 << 23 ? 0 : Math.min(rest >> 13, 0x7bff));
}

/** @param {number} half */
export function unpackHalf(half) {
    const exponent = half >> 10 & 31, size = exponent > 0 ? (1024 + (half & 1023)) * STEPS[exponent] / 2 :
        (half & 1023) * STEPS[0];
    return half & 0x8000 ? -size : size;
}

/**
 * @param {Planes[]} mips
 * @param {number} scale That of its codes.
 * @param {number} unit
 * @returns {Picture<Uint32Array>}
 */
export function lightPicture(mips, scale, unit) {
    const packed = mips.map((planes) => {
        const data = new Uint32Array(planes.width * planes.height);
        forEachLight(planes, scale / unit, (i, red, green, blue) => data[i] = packRgb9e5(red, green, blue));
        return {width: planes.width, height: planes.height, data};
    });
    return {format: 'rgb9e5', mips: packed, unit, version: 0};
}

/**
 * In RGB is half the way to the light plus a half, and in alpha its focus.
 * @param {Planes[]} mips
 * @returns {Picture<Uint8Array>}
 */
export function directionPicture(mips) {
    const OCTAHEDRON_STEPS = 40, FOCUS_STEPS = 31;
    const packed = mips.map(({width, height, codes}) => {
        const count = width * height, data = new Uint8Array(4 * count);
        for (let i = 0; i < count; ++i) {
            const u = codes[i] / OCTAHEDRON_STEPS, v = codes[count + i] / OCTAHEDRON_STEPS;
            const y = 1 - Math.abs(u) - Math.abs(v), fold = Math.max(-y, 0);
            const x = u - Math.sign(u) * fold, z = v - Math.sign(v) * fold;
            const size = 127.5 / Math.sqrt(x * x + y * y + z * z);
            data[4 * i] = 128 + size * x;
            data[4 * i + 1] = 128 + size * y;
            data[4 * i + 2] = 128 + size * z;
            data[4 * i + 3] = 0.5 + 255 * codes[2 * count + i] / FOCUS_STEPS;
        }
        return {width, height, data};
    });
    return {format: 'rgba8', mips: packed, unit: 1, version: 0};
}
