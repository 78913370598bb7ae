/** @import {Planes} from './codes.js' */
/** @import {Door} from './door.js' */
/** @import {Picture} from './picture.js' */
/** @import * as Schema from './schema.js' */
/** @import {Vector} from './schema.js' */
import {readCodes} from './codes.js';
import {transform, vector} from './matrix.js';
import {packHalf} from './picture.js';

const BIAS = 2;  // One texel, in the map's depth.

/** A baked sun, which the probes do not hold, and the shadows that the level casts in it. */
export class Sun {
    #depths;
    /** @type {Picture<Uint16Array> | undefined} */
    #picture;

    /**
     * The brightest comes first.
     * @type {(read: Schema.ViewReader, level: Schema.Level) => Promise<Sun[]>}
     */
    static async readAll(read, {lights, probes}) {
        const suns = [];
        for (const [index, {sun}] of probes.holdSuns ? [] : lights.entries()) {
            if (!sun?.shadow) continue;
            const [depths] = await readCodes(read, sun.shadow.depths);
            suns.push(new Sun(index, sun.direction, sun.shadow.matrix, depths));
        }
        return suns.sort((a, b) => Math.max(...lights[b.light].color) - Math.max(...lights[a.light].color));
    }

    /**
     * @param {number} light Its number among the level's.
     * @param {Vector} direction The way that its light travels.
     * @param {number[]} mapFromLevel
     * @param {Planes} depths
     */
    constructor(light, direction, mapFromLevel, depths) {
        this.light = light;
        this.towards = vector((i) => -direction[i]);
        this.mapFromLevel = mapFromLevel;
        this.#depths = depths;
    }

    /** A texel holds the depths at which the shade begins in 2x2 texels of the map, so one fetch filters them. */
    get picture() {
        if (this.#picture) return this.#picture;
        const {width, height} = this.#depths, data = new Uint16Array(4 * width * height);
        for (let i = 0; i < data.length; ++i)
            data[i] = packHalf(this.#shadeAt((i >> 2) % width + (i & 1), Math.floor((i >> 2) / width) + (i >> 1 & 1)));
        return this.#picture = {format: 'rgba16f', mips: [{width, height, data}], unit: 1, version: 0};
    }

    /** @type {(x: number, y: number) => number} */
    #shadeAt(x, y) {
        const {width, height, codes} = this.#depths;
        return x >= 0 && x < width && y >= 0 && y < height ? codes[y * width + x] + BIAS : Infinity;
    }

    /** @param {Vector} point From 0 in the level's shade to 1. */
    shareAt(point) {
        const [u, v, depth] = transform(this.mapFromLevel, point);
        let share = 0;
        for (let i = 0; i < 4; ++i) {
            const x = Math.floor(u - 0.5) + (i & 1), y = Math.floor(v - 0.5) + (i >> 1);
            if (depth < this.#shadeAt(x, y)) share += (1 - Math.abs(u - 0.5 - x)) * (1 - Math.abs(v - 0.5 - y));
        }
        return share;
    }

    /** @type {(doors: Door[], point: Vector) => boolean} */
    isBehind(doors, point) {
        const FAR = 1e6, sun = vector((i) => point[i] + FAR * this.towards[i]);
        return doors.some((door) => door.blocks(point, sun));
    }
}
