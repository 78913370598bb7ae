/** @import {Planes, Tile} from './codes.js' */
/** @import {Picture} from './picture.js' */
/** @import * as Schema from './schema.js' */
/** @import {Vector} from './schema.js' */
/** @import {Switches} from './switches.js' */
import {addTile, forEachLight, readCodes, readTiles, TILE_SIDE, TILE_VALUES} from './codes.js';
import {clamp, vector} from './matrix.js';
import {packRgb9e5, unitFor} from './picture.js';

/**
 * @typedef {object} Cube
 * @property {Planes[]} mips
 * @property {number} scale
 * @property {{keys: Schema.Room['layers'][0], tiles: Tile[], weight: Vector}[]} layers
 */

/** @typedef {{side: number, values: Float32Array}} Faces One mip, with its faces one below the other. */

// Every WebGL 2 device of the last decade takes this.
const LARGEST_TEXTURE = 4096;
// The ways that a face's columns and rows run. OpenGL 3.3 core specification, table 3.21.
const ACROSS = [[0, 0, -1], [0, 0, 1], [1, 0, 0], [1, 0, 0], [1, 0, 0], [-1, 0, 0]];
const DOWN = [[0, -1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1], [0, -1, 0], [0, -1, 0]];

/**
 * The cubemaps of the rooms, and last that of the sky, in one flat picture: WebGL has no arrays of cubes. In a cell of
 * it, the faces towards +X, +Y and +Z lie side by side, with the opposite ones below them.
 */
export class RoomAtlas {
    #cubes;
    #firstMip = 0;

    /**
     * Undefined for a level that has no reflections.
     * @type {(read: Schema.ViewReader, level: Schema.Level) => Promise<RoomAtlas | undefined>}
     */
    static async read(read, {rooms, sky}) {
        if (!sky.faces) return undefined;
        const readCube = async (/** @type {Pick<Schema.Room, 'faces' | 'layers'>} */ {faces, layers}) => ({
            mips: await readCodes(read, faces),
            scale: faces.scale,
            layers: await Promise.all(layers.map(async (keys) =>
                ({keys, tiles: await readTiles(read, keys.tiles), weight: vector(() => NaN)}))),
        });
        return new RoomAtlas(await Promise.all([...rooms, {faces: sky.faces, layers: []}].map(readCube)));
    }

    /** @param {Cube[]} cubes */
    constructor(cubes) {
        this.#cubes = cubes;
        this.columns = Math.ceil(Math.sqrt(2 * cubes.length / 3));
        this.rows = Math.ceil(cubes.length / this.columns);
        const sides = cubes[0].mips.map(({width}) => width);
        while (Math.max(3 * this.columns, 2 * this.rows) * sides[this.#firstMip] > LARGEST_TEXTURE) ++this.#firstMip;
        /** The mips of a cube, and how many of the sharpest are left out. */
        this.mipCount = sides.length;
        this.skippedMips = this.#firstMip;
        /** The mean radiance of each cube. */
        this.brightness = cubes.map(() => NaN);
        /** @type {Picture<Uint32Array>} */
        this.picture = {
            format: 'rgb9e5',
            mips: sides.slice(this.#firstMip).map((side) => {
                const width = 3 * side * this.columns, height = 2 * side * this.rows;
                return {width, height, data: new Uint32Array(width * height)};
            }),
            unit: 1,
            version: 0,
        };
    }

    /**
     * Sums again each cube whose layers have changed. It yields now and then, and the version rises at its end.
     * @param {Vector[]} weights
     * @param {Switches} switches
     */
    * update(weights, switches) {
        if (this.picture.version === 0) this.picture.unit = unitFor(this.#brightest(switches));
        const opennesses = switches.doors.map((door) => door?.openness ?? 0);
        let anyChanged = false;
        for (const [index, cube] of this.#cubes.entries()) {
            let changed = Number.isNaN(this.brightness[index]);
            for (const layer of cube.layers) {
                const {layer: source, door} = layer.keys, openness = door === undefined ? 1 : opennesses[door];
                const weight = vector((i) => openness * (source === undefined ? 1 : weights[source][i]));
                changed ||= weight.some((value, i) => value !== layer.weight[i]);
                layer.weight = weight;
            }
            if (changed) yield* this.#write(index, yield* sumOf(cube));
            anyChanged ||= changed;
        }
        if (anyChanged) ++this.picture.version;
    }

    /** @param {Switches} switches With any one of them on. */
    #brightest({keys}) {
        let brightest = 0;
        for (const {scale, layers} of this.#cubes) {
            brightest = Math.max(brightest, scale);
            for (const {keys: {layer}, tiles} of layers)
                brightest = Math.max(brightest, peakOf(tiles, layer === undefined ? {} : keys.layers[layer], keys));
        }
        return brightest;
    }

    /** @type {(index: number, mips: Faces[]) => Generator<void>} */
    * #write(index, mips) {
        const blurred = mips[mips.length - 1].values, perUnit = 1 / this.picture.unit;
        this.brightness[index] = blurred.reduce((sum, value) => sum + Math.max(value, 0), 0) / blurred.length;
        for (const [mip, {width, data}] of this.picture.mips.entries()) {
            // The sharpest mip is for mirrors, and is left exact.
            const faces = mips[this.#firstMip + mip], {side} = faces;
            const values = mip > 0 ? withSeamsHidden(faces) : faces.values;
            const left = index % this.columns * 3 * side, top = Math.floor(index / this.columns) * 2 * side;
            for (let row = 0, i = 0; row < 6 * side; ++row) {
                const face = Math.floor(row / side);
                const first = (top + face % 2 * side + row % side) * width + left + (face >> 1) * side;
                for (let texel = first; texel < first + side; ++texel, i += 3)
                    data[texel] = packRgb9e5(perUnit * values[i], perUnit * values[i + 1], perUnit * values[i + 2]);
            }
            yield;
        }
    }
}

/**
 * The most light that a layer's tiles can add. That of a relay has come from another layer, and is not counted.
 * @type {(tiles: Tile[], layer: Schema.Layer, level: Schema.Level) => number}
 */
export function peakOf(tiles, {light, relay}, {lights}) {
    const MOST_CODE = 127;
    const gain = relay !== undefined ? 0 : light === undefined ? 1 : Math.max(...lights[light].color);
    return gain * MOST_CODE ** 2 * tiles.reduce((most, {scale}) => Math.max(most, scale), 0);
}

/** @param {Cube} cube */
function* sumOf({mips, scale, layers}) {
    const sums = mips.map((planes) => {
        const values = new Float32Array(planes.codes.length);
        forEachLight(planes, scale, (i, red, green, blue) => {
            values[3 * i] = red;
            values[3 * i + 1] = green;
            values[3 * i + 2] = blue;
        });
        return {side: planes.width, values};
    });
    /**
     * For each first mip, the sum of the layers that start there, which the sharper mips then share.
     * @type {Faces[]}
     */
    const firsts = [];
    for (const {keys: {firstMip}, tiles, weight} of layers) {
        if (!weight.some(Boolean)) continue;
        yield;
        const {side, values} = sums[firstMip];
        if (firstMip > 0) firsts[firstMip] ??= {side, values: new Float32Array(values.length)};
        for (const tile of tiles) {
            addToFaces(tile, weight, sums[tile.mip]);
            if (firstMip > 0 && tile.mip === firstMip) addToFaces(tile, weight, firsts[firstMip]);
        }
    }
    for (const [mip, first] of firsts.entries()) {
        for (const sharper of first ? sums.slice(0, mip) : []) yield addEnlarged(first, sharper);
    }
    return sums;
}

const tileValues = new Float32Array(TILE_VALUES);

/** @type {(tile: Tile, weight: Vector, faces: Faces) => void} */
function addToFaces(tile, weight, {side, values}) {
    addTile(tile, weight, tileValues.fill(0));
    const reach = Math.min(TILE_SIDE, side);
    for (let y = 0; y < reach; ++y) {
        const first = 3 * ((tile.page * side + tile.row * TILE_SIDE + y) * side + tile.column * TILE_SIDE);
        for (let i = 0; i < 3 * reach; ++i) values[first + i] += tileValues[3 * TILE_SIDE * y + i];
    }
}

/** @type {(small: Faces, large: Faces) => void} Bilinearly, within each face. */
function addEnlarged({side, values: from}, large) {
    const places = Float32Array.from({length: large.side},
        (_, texel) => clamp((texel + 0.5) * side / large.side - 0.5, 0, side - 1.001));
    const line = new Float32Array(3 * side), {values} = large;
    for (let row = 0, i = 0; row < 6 * large.side; ++row) {
        const y = places[row % large.side], down = y - (y | 0);
        const above = 3 * side * (Math.floor(row / large.side) * side + (y | 0)), below = above + 3 * side;
        for (let k = 0; k < line.length; ++k) line[k] = from[above + k] + (from[below + k] - from[above + k]) * down;
        for (const x of places) {
            const across = x - (x | 0);
            for (let at = 3 * (x | 0), end = at + 3; at < end; ++at)
                values[i++] += line[at] + (line[at + 3] - line[at]) * across;
        }
    }
}

/**
 * A flat picture is not filtered across the cube's edges. Giving the texels that meet there their mean hides that.
 * Isidoro, "Filtering Cubemaps: Angular Extent Filtering and Edge Seam Fixup Methods", 2005.
 * @param {Faces} faces
 */
function withSeamsHidden({side, values}) {
    const hidden = values.slice(), edge = side - 1;
    for (let row = 0; row < 6 * side; ++row) {
        const face = Math.floor(row / side), y = row % side;
        for (let x = 0; x < side; x += y === 0 || y === edge ? 1 : edge) {
            // On a cube whose outermost texels lie on its edges, those that meet share a point.
            const point = vector((i) => ACROSS[face][i] * (2 * x - edge) + DOWN[face][i] * (2 * y - edge));
            point[face >> 1] = face % 2 === 0 ? edge : -edge;
            const along = (/** @type {number[]} */ way) =>
                (way[0] * point[0] + way[1] * point[1] + way[2] * point[2] + edge) / 2;
            const meeting = [0, 1, 2].filter((axis) => Math.abs(point[axis]) === edge).map((axis) => {
                const other = 2 * axis + (point[axis] < 0 ? 1 : 0);
                return 3 * ((other * side + along(DOWN[other])) * side + along(ACROSS[other]));
            });
            for (let i = 0; i < 3; ++i)
                hidden[3 * (row * side + x) + i] =
                    meeting.reduce((sum, at) => sum + values[at + i], 0) / meeting.length;
        }
    }
    return hidden;
}
