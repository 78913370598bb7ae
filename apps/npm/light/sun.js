/** @import {Planes} from './codes.js' */
/** @import {Door} from './door.js' */
/** @import * as Schema from './schema.js' */
/** @import {Vector} from './schema.js' */
import {readCodes} from './codes.js';
import {transform, vector} from './matrix.js';

/** A baked sun, which the probes do not hold, and the shadows that the level casts in it. */
export class Sun {
    #mapFromLevel;
    #depths;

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
        this.#mapFromLevel = mapFromLevel;
        this.#depths = depths;
    }

    /** @type {(point: Vector, doors: Door[]) => number} From 0 in the shade to 1. */
    shareAt(point, doors) {
        const BIAS = 2, FAR = 1e6;  // The first is one texel, in the map's depth.
        const {width, height, codes} = this.#depths, [u, v, depth] = transform(this.#mapFromLevel, point);
        const left = Math.floor(u - 0.5), top = Math.floor(v - 0.5);
        let share = 0;
        for (let i = 0; i < 4; ++i) {
            const x = left + (i & 1), y = top + (i >> 1);
            const isLit = !(x >= 0 && x < width && y >= 0 && y < height) || depth < codes[y * width + x] + BIAS;
            if (isLit) share += (1 - Math.abs(u - 0.5 - x)) * (1 - Math.abs(v - 0.5 - y));
        }
        const sun = vector((i) => point[i] + FAR * this.towards[i]);
        return share > 0 && doors.some((door) => door.blocks(point, sun)) ? 0 : share;
    }
}
