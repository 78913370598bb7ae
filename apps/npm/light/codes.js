// Unpacks the extension's binary data.

/** @import * as Schema from './schema.js' */

export const TILE_SIDE = 8;
export const TILE_VALUES = 3 * TILE_SIDE * TILE_SIDE;
const BRIGHTEST_CODE = 2048, CODES_PER_STOP = 64;

/**
 * @typedef {object} Planes One mip: three images of whole numbers, one after another.
 * @property {number} width
 * @property {number} height
 * @property {Int16Array} codes
 */

/**
 * @typedef {object} Tile
 * @property {number} page
 * @property {number} mip
 * @property {number} column
 * @property {number} row
 * @property {number} scale
 * @property {Int8Array} codes Red, green and blue of each texel. A code c stands for `scale * c * |c|`.
 */

/**
 * @param {Schema.ViewReader} read
 * @param {Schema.Deflated} data
 */
export async function inflate(read, {bufferView}) {
    const packed = new Blob([/** @type {Uint8Array<ArrayBuffer>} */ (await read(bufferView))]);
    try {
        return new Uint8Array(await new Response(packed.stream().pipeThrough(new DecompressionStream('deflate')))
            .arrayBuffer());
    } catch (cause) {
        throw new Error(`the level's light is damaged, or the file is cut off (buffer view ${bufferView})`, {cause});
    }
}

/**
 * @param {Schema.ViewReader} read
 * @param {Schema.Codes} image
 * @returns {Promise<Planes[]>}
 */
export async function readCodes(read, image) {
    const bytes = await inflate(read, image), mips = [];
    let next = 0;
    for (let mip = 0; mip < image.mips; ++mip) {
        const width = image.width >> mip, height = image.height >> mip;
        if (!(width > 0 && height > 0 && 3 * width * height <= bytes.length - next)) break;
        const planes = {width, height, codes: new Int16Array(3 * width * height)};
        next = readResiduals(bytes, next, planes.codes);
        if (mip === 0) addNeighbors(planes); else addSharper(planes, mips[mip - 1]);
        mips.push(planes);
    }
    if (mips.length === image.mips && next === bytes.length) return mips;
    throw new Error(`the level's light is damaged: buffer view ${image.bufferView} has the wrong length`);
}

/** @type {(bytes: Uint8Array, next: number, residuals: Int16Array) => number} */
function readResiduals(bytes, next, residuals) {
    for (let i = 0; i < residuals.length; ++i) {
        let byte = bytes[next++], folded = byte & 127;
        for (let shift = 7; byte > 127; shift += 7) folded |= ((byte = bytes[next++]) & 127) << shift;
        residuals[i] = folded >> 1 ^ -(folded & 1);
    }
    return next;
}

/** @param {Planes} planes */
function addNeighbors({width, height, codes}) {
    for (let row = 0, i = 0; row < 3 * height; ++row) {
        const isTop = row % height === 0;
        for (let x = 0, left = 0, between = 0; x < width; ++x, ++i) {
            const above = isTop ? 0 : codes[i - width];
            const least = Math.min(left, above), most = Math.max(left, above);
            codes[i] += Math.min(Math.max(left + above - between, least), most);
            left = codes[i];
            between = above;
        }
    }
}

/** @type {(planes: Planes, sharper: Planes) => void} */
function addSharper({width, height, codes}, sharper) {
    const from = sharper.codes, down = sharper.width;
    for (let row = 0, i = 0; row < 3 * height; ++row) {
        let at = (Math.floor(row / height) * sharper.height + 2 * (row % height)) * down;
        for (let x = 0; x < width; ++x, at += 2)
            codes[i++] += from[at] + from[at + 1] + from[at + down] + from[at + down + 1] + 2 >> 2;
    }
}

/**
 * Calls `visit` with each texel of an image of light, in which the brightest is `brightest`.
 * @param {Planes} planes
 * @param {number} brightest
 * @param {(texel: number, red: number, green: number, blue: number) => void} visit
 */
export function forEachLight({width, height, codes}, brightest, visit) {
    const values = Float32Array.from({length: BRIGHTEST_CODE + 2},
        (_, code) => code === 0 ? 0 : brightest * 2 ** ((code - BRIGHTEST_CODE) / CODES_PER_STOP));
    const count = width * height;
    for (let i = 0; i < count; ++i) {
        const green = codes[i];
        visit(i, values[Math.max(green + codes[count + i], 0)], values[green],
            values[Math.max(green + codes[2 * count + i], 0)]);
    }
}

/**
 * @param {Schema.ViewReader} read
 * @param {Schema.Tiles | undefined} tiles
 * @returns {Promise<Tile[]>}
 */
export async function readTiles(read, tiles) {
    if (!tiles) return [];
    const RECORD = 12;
    const [places, [{codes: planes}]] = await Promise.all([inflate(read, tiles.places), readCodes(read, tiles.codes)]);
    const count = planes.length / 3, codes = new Int8Array(planes.length), view = new DataView(places.buffer);
    for (let i = 0; i < count; ++i) {
        codes[3 * i] = planes[i] + planes[count + i];
        codes[3 * i + 1] = planes[i];
        codes[3 * i + 2] = planes[i] + planes[2 * count + i];
    }
    return Array.from({length: places.length / RECORD}, (_, i) => ({
        page: view.getInt16(RECORD * i, true),
        mip: view.getUint16(RECORD * i + 2, true),
        column: view.getUint16(RECORD * i + 4, true),
        row: view.getUint16(RECORD * i + 6, true),
        scale: view.getFloat32(RECORD * i + 8, true),
        codes: codes.subarray(TILE_VALUES * i, TILE_VALUES * (i + 1)),
    }));
}

/**
 * Adds a tile's texels, times a colour, to `sum`.
 * @type {(tile: Tile, weight: ArrayLike<number>, sum: Float32Array) => void}
 */
export function addTile({codes, scale}, weight, sum) {
    const red = scale * weight[0], green = scale * weight[1], blue = scale * weight[2];
    if (red === 0 && green === 0 && blue === 0) return;
    for (let i = 0; i < TILE_VALUES; i += 3) {
        sum[i] += red * codes[i] * Math.abs(codes[i]);
        sum[i + 1] += green * codes[i + 1] * Math.abs(codes[i + 1]);
        sum[i + 2] += blue * codes[i + 2] * Math.abs(codes[i + 2]);
    }
}
