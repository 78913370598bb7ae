// A level's light as any engine needs it: pictures, uniforms and GLSL. The folders beside this one join it to each.

/** @import {Picture} from './picture.js' */
/** @import * as Schema from './schema.js' */
/** @import {Vector} from './schema.js' */
/** @import {Volume} from './volume.js' */
import {readCodes, readTiles} from './codes.js';
import {rowsOf, vector} from './matrix.js';
import {Pacer} from './pacer.js';
import {Page} from './page.js';
import {directionPicture, lightPicture, unitFor} from './picture.js';
import {Probes} from './probes.js';
import {peakOf, RoomAtlas} from './rooms.js';
import {Sun} from './sun.js';
import {Switches} from './switches.js';

export const EXTENSION = 'SCONCE_baked_light';
const VERSION = 1;

// The vectors of `sconceLevel`, after the four of its matrix. Each room has four, and each sun's disc two.
export const AMBIENT = 4, FOG = 5, SUN = 6, SUN_LIGHT = 7, SUN_MAP = 8, SKY = 11, ROOMS = 12, ROOM_VECTORS = 4;
export const SAMPLERS = ['sconceRooms', 'sconceLightmap', 'sconceDirection', 'sconceVolume', 'sconceShadow'];
export const OBJECT_VECTORS = 7;
const MOST_DISCS = 4, WHOLE_PAGE = [1, 1, 0, 0], NO_HIGHLIGHT = [0, 0, 0], ALWAYS_ON = [1, 1, 1];

/**
 * Throws unless the file has light that this package can read.
 * @param {{extensions?: Record<string, unknown>}} json
 */
export function keysOfLevel(json) {
    const keys = /** @type {Schema.Level | undefined} */ (json.extensions?.[EXTENSION]);
    if (!keys?.sky)
        throw new Error('the file has no light of Sconce\'s; make one with `sconce bake INPUT -o FILE.glb`');
    if (keys.version > VERSION)
        throw new Error(`the file's light is of version ${keys.version}; update the package sconce`);
    return keys;
}

/** @typedef {{on: Vector[], off: Vector[]}} Weights Of each layer, and what it would add if it were not off. */

/** @type {(a: Weights, b: Weights) => number[]} */
function changedLayers(a, b) {
    const differs = (/** @type {number} */ layer) =>
        [0, 1, 2].some((i) => a.on[layer][i] !== b.on[layer][i] || a.off[layer][i] !== b.off[layer][i]);
    return [...a.on.keys()].filter(differs);
}

/** @type {(point: Vector, pivot: Vector, radians: number) => Vector} About the upright. */
function turned(point, pivot, radians) {
    const x = point[0] - pivot[0], z = point[2] - pivot[2], cosine = Math.cos(radians), sine = Math.sin(radians);
    return [pivot[0] + cosine * x + sine * z, point[1], pivot[2] + cosine * z - sine * x];
}

export class LevelLight {
    /** @type {Weights} */
    #weights;
    /** @type {Weights} Those that the pictures have, or are being given. */
    #summed;
    #pacer = new Pacer();
    #version = -1;

    /** @type {(keys: Schema.Level, read: Schema.ViewReader) => Promise<LevelLight>} */
    static async read(keys, read) {
        const layers = await Promise.all(keys.layers.map(({tiles}) => readTiles(read, tiles)));
        const readPage = async (/** @type {Schema.Page} */ {light, direction}, /** @type {number} */ index) => {
            const own = layers.map((tiles) => tiles.filter(({page}) => page === index));
            const brightest =
                own.reduce((most, tiles, i) => Math.max(most, peakOf(tiles, keys.layers[i], keys)), light.scale);
            return new Page(lightPicture(await readCodes(read, light), light.scale, unitFor(brightest)),
                direction && directionPicture(await readCodes(read, direction)), own);
        };
        const {image} = keys.sky;
        const [pages, rooms, probes, suns, sky] = await Promise.all([Promise.all(keys.pages.map(readPage)),
            RoomAtlas.read(read, keys), Probes.read(read, keys), Sun.readAll(read, keys), readCodes(read, image)]);
        return new LevelLight(keys,
            {pages, rooms, probes, suns, sky: lightPicture(sky, image.scale, unitFor(image.scale))});
    }

    /**
     * @param {Schema.Level} keys
     * @param {{pages: Page[], rooms?: RoomAtlas, probes: Probes, suns: Sun[], sky: Picture<Uint32Array>}} parts
     */
    constructor(keys, {pages, rooms, probes, suns, sky}) {
        this.keys = keys;
        this.pages = pages;
        this.rooms = rooms;
        this.probes = probes;
        this.suns = suns;
        this.sky = sky;
        this.switches = new Switches(keys);
        const none = keys.layers.map(() => vector(() => 0));
        this.#weights = this.#summed = {on: none, off: none};
        /** The lights that show in the sky. */
        this.discs =
            keys.lights.flatMap(({sun}, i) => sun && keys.sky.discs ? [{light: i, ...sun}] : []).slice(0, MOST_DISCS);
        /** Whether there is any sky to draw. */
        this.hasSky = keys.sky.image.scale > 0 || this.discs.length > 0;
        /**
         * The uniform `sconceLevel`. The engine keeps its first 16 numbers up to date: the matrix from the space
         * that its shaders work in to the level's.
         */
        this.uniforms = new Float32Array(4 * (ROOMS + ROOM_VECTORS * keys.rooms.length + 2 * this.discs.length));
        this.uniforms.set([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]);
        this.update();
    }

    /**
     * Catches up with the switches. Call it before drawing, and then upload each picture whose version has risen.
     * While a render loop moves a door or dims a lamp by small steps, the pictures follow some frames behind.
     */
    update() {
        const pacer = this.#pacer, isNewFrame = pacer.beginFrame(), hasJumped = this.switches.takeJump();
        if (this.#version !== this.switches.version) this.#followSwitches();
        const atOnce = hasJumped || !pacer.isLooping;
        if (atOnce) pacer.advance(true);
        if (!pacer.isBusy && this.#summed !== this.#weights && (atOnce || isNewFrame)) pacer.start(this.#sumPictures());
        if (atOnce || isNewFrame) pacer.advance(atOnce);
    }

    #followSwitches() {
        const before = this.#weights;
        this.#version = this.switches.version;
        this.#weights = {on: this.switches.weights(), off: this.switches.weightsWhileOff()};
        this.probes.update(this.#weights.on, changedLayers(before, this.#weights));
        this.#writeUniforms();
    }

    * #sumPictures() {
        const weights = this.#weights, changed = changedLayers(this.#summed, weights);
        this.#summed = weights;
        for (const page of this.pages) yield* page.update(weights.on, weights.off, changed);
        if (this.rooms) yield* this.rooms.update(weights.on, this.switches);
        this.#writeUniforms();
    }

    /**
     * What a surface's shader may read, by the name of each sampler.
     * @type {(source: Page | Volume) => Record<string, Picture | undefined>}
     */
    picturesFor(source) {
        const sconceRooms = this.rooms?.picture;
        return source instanceof Page ? {sconceRooms, sconceLightmap: source.light, sconceDirection: source.direction} :
            {sconceRooms, sconceVolume: source.picture, sconceShadow: this.suns[0]?.picture};
    }

    /**
     * Fills the uniform `sconceObject`, which has `OBJECT_VECTORS` vectors, for one draw.
     * @param {Float32Array} uniform
     * @param {Volume | Page} source
     * @param {{rect?: number[], material?: Schema.Material}} [surface]
     */
    writeObject(uniform, source, {rect = WHOLE_PAGE, material} = {}) {
        const picture = source instanceof Page ? source.light : source.picture;
        uniform.set(source instanceof Page ? rect : source.uniforms);
        uniform[16] = picture.unit;
        uniform[17] = material?.reflectivity ?? 0;
        uniform[18] = picture.mips.length - 1;
        uniform.set(material?.specular ?? NO_HIGHLIGHT, 20);
        uniform[23] = material?.shininess ?? 1;
        // A material may have come along from another level, whose lights are not these.
        const light = material?.emissionSwitch, isOwn = light !== undefined && light < this.keys.lights.length;
        uniform.set(isOwn ? this.switches.strengthOf(light) : ALWAYS_ON, 24);
    }

    #writeUniforms() {
        const SMALLEST_DISC = 0.5;  // In degrees. Our own sun's, so that a sun of no size still shows.
        const {ambient, fog, rooms} = this.keys, [sun] = this.suns, brightness = this.rooms?.brightness ?? [0];
        const volumeOf = (/** @type {Schema.Room} */ {min, max}) =>
            (max[0] - min[0]) * (max[1] - min[1]) * (max[2] - min[2]);
        this.uniforms.set([
            ...ambient, this.rooms?.picture.unit ?? 0,
            ...fog?.color ?? [0, 0, 0], fog?.density ?? 0,
            ...sun?.towards ?? [0, 1, 0], brightness[brightness.length - 1],
            ...vector((i) => sun ? this.switches.strengthOf(sun.light)[i] / Math.PI : 0), this.sky.unit,
            ...sun ? rowsOf(sun.mapFromLevel) : Array(12).fill(0),
            ...this.switches.strengthOf(this.keys.sky.light), 0,
            ...rooms.flatMap((room, index) => {
                const {min, max, position, outdoors, turn = 0} = room;
                const center = turned(vector((i) => (min[i] + max[i]) / 2), position, turn);
                const around = rooms.filter((other) => volumeOf(other) > volumeOf(room) &&
                    turned(center, other.position, -(other.turn ?? 0))
                        .every((value, i) => value >= other.min[i] && value <= other.max[i]));
                return [...center, around.length, ...vector((i) => (max[i] - min[i]) / 2), Number(outdoors),
                    ...vector((i) => position[i] - center[i]), brightness[index], Math.cos(turn), Math.sin(turn), 0, 0];
            }),
            ...this.discs.flatMap(({light, direction, angle}) => {
                const chord = 2 * Math.sin(Math.min(Math.max(angle, SMALLEST_DISC), 180) * Math.PI / 720);
                return [...direction.map((value) => -value), chord,
                    ...this.switches.strengthOf(light).map((value) => value / (Math.PI * chord * chord)), 0];
            }),
        ], 4 * AMBIENT);
    }
}
