/** @import {Door} from './door.js' */
/** @import {Vector} from './schema.js' */
/** @import * as Schema from './schema.js' */
import {inflate} from './codes.js';
import {clamp, vector} from './matrix.js';
import {unpackHalf} from './picture.js';
import {PROBE_VALUES, ProbeSum, TO_LAMP} from './probe_sum.js';

const PROBE_BYTES = 88, LAYER_PROBE_BYTES = 72;
const SIGHT_SIDE = 4, SIGHT_BYTES = 6 * SIGHT_SIDE * SIGHT_SIDE, SIGHT_CODE_OF_ONE_CELL = 64;

/**
 * @typedef {object} Probe
 * @property {number} index
 * @property {Vector} position
 * @property {number} cell The size of its grid's cells.
 * @property {Float32Array} light With no layers.
 * @property {{layer: number, light: Float32Array}[]} terms
 * @property {Float32Array} [sum] With them, once that has been asked for.
 */

/**
 * @typedef {object} Search
 * @property {Vector} point
 * @property {Vector} from What counts is whether this sees a probe.
 * @property {(probe: Vector) => number} throughDoors
 * @property {{probe: Probe, weight: number}[]} found
 */

/** The probes, with their layers, and the search for those that light a point. */
export class Probes {
    /** @type {Map<number, Probe>[]} For each tier, by their corners. */
    #tiers = [];
    /** @type {Probe[][]} Those that each layer adds to. */
    #ofLayer = [];
    /** @type {Vector[]} */
    #weights = [];
    #least = vector(() => Infinity);
    #most = vector(() => -Infinity);
    #sight;

    /** @type {(read: Schema.ViewReader, level: Schema.Level) => Promise<Probes>} */
    static async read(read, {probes, layers}) {
        const records = await inflate(read, probes), sight = probes.sight && await inflate(read, probes.sight);
        const added = await Promise.all(layers.map(async ({probes: keys}) =>
            keys && {records: await inflate(read, keys), scale: keys.scale}));
        return new Probes(probes, records, sight, added);
    }

    /**
     * @param {Schema.Level['probes']} keys
     * @param {Uint8Array} records
     * @param {Uint8Array | undefined} sight
     * @param {({records: Uint8Array, scale: number} | undefined)[]} layers
     */
    constructor(keys, records, sight, layers) {
        this.keys = keys;
        this.#sight = sight;
        const view = new DataView(records.buffer);
        const probes = lightsOf(records, PROBE_BYTES, keys.scale).map((light, index) => {
            const at = index * PROBE_BYTES, tier = view.getUint16(at + 12, true), cell = keys.spacing * 2 ** tier;
            const corner = vector((i) => view.getInt32(at + 4 * i, true));
            const position =
                vector((i) => keys.origin[i] + corner[i] * cell + unpackHalf(view.getUint16(at + 14 + 2 * i, true)));
            /** @type {Probe} */
            const probe = {index, position, cell, light, terms: []};
            (this.#tiers[tier] ??= new Map()).set(cornerKey(...corner), probe);
            this.#least = vector((i) => Math.min(this.#least[i], position[i]));
            this.#most = vector((i) => Math.max(this.#most[i], position[i]));
            return probe;
        });
        this.#ofLayer = layers.map((added, layer) => !added ? [] :
            lightsOf(added.records, LAYER_PROBE_BYTES, added.scale).map((light, i) => {
                const probe = probes[new DataView(added.records.buffer).getUint32(i * LAYER_PROBE_BYTES, true)];
                probe.terms.push({layer, light});
                return probe;
            }));
    }

    /** @type {(weights: Vector[], changed: number[]) => void} */
    update(weights, changed) {
        this.#weights = weights;
        for (const layer of changed) {
            for (const probe of this.#ofLayer[layer]) probe.sum = undefined;
        }
    }

    /**
     * Adds the light at a point to `sum`, unless no probe is seen, and returns whether any is.
     * @param {ProbeSum} sum
     * @param {Vector} point
     * @param {{from?: Vector, doors: Door[], shut?: Door, blind?: boolean}} sight With `blind`, walls do not count.
     */
    addLightAt(sum, point, {from = point, doors, shut, blind = false}) {
        const NEGLIGIBLE = 0.01;
        const throughDoors = (/** @type {Vector} */ probe) =>
            doors.reduce((share, door) => share * door.passes(from, probe, door === shut), 1);
        /** @type {Search} */
        const search = {point, from, throughDoors, found: []};
        for (let tier = 0, left = 1; tier < this.#tiers.length && left > NEGLIGIBLE; ++tier)
            left = this.#searchCell(search, tier, left, blind);
        const total = search.found.reduce((all, {weight}) => all + weight, 0);
        for (const {probe, weight} of search.found)
            sum.add(this.#lightOf(probe), vector(() => weight / total), vector((i) => point[i] - probe.position[i]));
        return search.found.length > 0;
    }

    /** @param {Probe} probe */
    #lightOf(probe) {
        if (probe.terms.length === 0) return probe.light;
        if (probe.sum) return probe.sum;
        const sum = new ProbeSum();
        sum.add(probe.light, [1, 1, 1]);
        for (const {layer, light} of probe.terms) {
            if (this.#weights[layer].some(Boolean)) sum.add(light, this.#weights[layer]);
        }
        return probe.sum = sum.total();
    }

    /**
     * Shares `weight` out among the corners that are seen. Returns the part of those that have no probe.
     * @type {(search: Search, tier: number, weight: number, blind: boolean) => number}
     */
    #searchCell({point, from, throughDoors, found}, tier, weight, blind) {
        const LEAST_WEIGHT = 1e-3;  // So that a far corner serves, if it is the only one seen.
        const probes = this.#tiers[tier], {origin, spacing} = this.keys, size = spacing * 2 ** tier;
        const inCells = vector((i) => (clamp(point[i], this.#least[i], this.#most[i]) - origin[i]) / size);
        const [x, y, z] = inCells.map(Math.floor), first = found.length;
        let seen = 0, missing = 0;
        const addIfSeen = (/** @type {Probe} */ probe, /** @type {number} */ share) => {
            const passed = blind || this.#sees(probe, from) ? share * throughDoors(probe.position) : 0;
            if (passed > 0) found.push({probe, weight: passed});
            seen += passed;
        };

        /** @type {{corner: Vector, share: number}[]} */
        const empty = [];
        for (let i = 0; i < 8; ++i) {
            /** @type {Vector} */
            const corner = [x + (i & 1), y + (i >> 1 & 1), z + (i >> 2)];
            const share = corner.reduce((all, value, axis) => all * (1 - Math.abs(inCells[axis] - value)), 1);
            const probe = probes?.get(cornerKey(...corner));
            if (probe) addIfSeen(probe, share + LEAST_WEIGHT); else empty.push({corner, share});
        }
        if (empty.length === 8) return weight;
        // A corner lacks a probe in the open air, where the next tier takes over, or inside a wall.
        for (const {corner, share} of empty) {
            const place = vector((i) => origin[i] + corner[i] * size);
            if (found.slice(first).some(({probe}) => this.#sees(probe, place))) missing += share;
        }
        // In a nook, the probes of the cells around are better than those of a coarser tier.
        for (let i = 0, inNook = seen === 0; inNook && i < 64; ++i) {
            const corner = vector((axis) => [x, y, z][axis] + (i >> 2 * axis & 3) - 1);
            const probe = probes.get(cornerKey(...corner));
            const distanceSquared = corner.reduce((all, value, axis) => all + (inCells[axis] - value) ** 2, 0);
            if (probe) addIfSeen(probe, 1 / (1 + distanceSquared) ** 2);
        }
        if (seen === 0) return weight;
        for (let i = first; i < found.length; ++i) found[i].weight *= weight / (seen + missing);
        return weight * missing / (seen + missing);
    }

    /** @type {(probe: Probe, point: Vector) => boolean} */
    #sees({index, position, cell}, point) {
        const sight = this.#sight;
        const way = vector((i) => point[i] - position[i]), sizes = way.map(Math.abs), distance = Math.max(...sizes);
        if (!sight || distance === 0) return true;
        const axis = sizes.indexOf(distance);
        const face = index * SIGHT_BYTES + (2 * axis + Number(way[axis] < 0)) * SIGHT_SIDE ** 2;
        const [u, v] =
            [1, 2].map((turn) => Math.min((way[(axis + turn) % 3] / distance + 1) / 2, 0.9999) * (SIGHT_SIDE - 1));
        let nearness = 0;
        for (let i = 0; i < 4; ++i) {
            const code = sight[face + (Math.floor(v) + (i >> 1)) * SIGHT_SIDE + Math.floor(u) + (i & 1)];
            nearness += (code / SIGHT_CODE_OF_ONE_CELL) ** 2 * (i & 1 ? u % 1 : 1 - u % 1) *
                (i >> 1 ? v % 1 : 1 - v % 1);
        }
        return nearness * distance < cell;
    }
}

/**
 * Corners that are 131,072 cells apart share a key, which only a level that large could confuse.
 * @type {(x: number, y: number, z: number) => number}
 */
function cornerKey(x, y, z) {
    const SPAN = 1 << 17;
    return ((z & SPAN - 1) * SPAN + (y & SPAN - 1)) * SPAN + (x & SPAN - 1);
}

/**
 * The light at the end of each record, which has one half float of padding after it.
 * @type {(records: Uint8Array, stride: number, scale: number) => Float32Array[]}
 */
function lightsOf(records, stride, scale) {
    const count = records.length / stride, halves = new Uint16Array(records.buffer);
    const all = new Float32Array(count * PROBE_VALUES);
    return Array.from({length: count}, (_, record) => {
        const light = all.subarray(record * PROBE_VALUES, (record + 1) * PROBE_VALUES);
        const first = (record + 1) * stride / 2 - PROBE_VALUES - 1;
        for (let i = 0; i < PROBE_VALUES; ++i) light[i] = unpackHalf(halves[first + i]) * (i < TO_LAMP ? scale : 1);
        return light;
    });
}
