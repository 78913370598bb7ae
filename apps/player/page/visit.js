/** @import {Camera, Player, Switch} from './runtime.js' */

export const LARGEST = 1e9;
export const FOV_RANGE = /** @type {const} */ ([0.01, 179]);

/** @typedef {{camera: Camera, walking: boolean, switches: Switch[]}} Place What a visitor has made of a level. */

/** @type {(a: number[], b: number[]) => boolean} */
const isSamePoint = (a, b) => a.every((value, i) => Math.fround(value) === Math.fround(b[i]));

/** @type {(a: Camera, b: Camera) => boolean} */
export const isSameSight = (a, b) => isSamePoint([...a.eye, ...a.at, ...a.up], [...b.eye, ...b.at, ...b.up]);

/** @type {(value: unknown, least: number, most: number) => boolean} */
const isWithin = (value, least, most) => typeof value === 'number' && value >= least && value <= most;

/** @param {unknown} point */
const isPoint = (point) =>
    Array.isArray(point) && point.length === 3 && [...point].every((value) => isWithin(value, -LARGEST, LARGEST));

/**
 * All that the controls, the address and a host page can ask of a level. What cannot be done throws, and does nothing.
 */
export class Visit {
    #player;
    #changed;
    #reported = '';

    /**
     * @param {Player} player As it was loaded.
     * @param {() => void} changed
     */
    constructor(player, changed) {
        this.#player = player;
        this.#changed = changed;
        this.viewpoints = player.viewpoints();
        /** As the level's author left it. */
        this.start = this.place();
        /** Where `reset` leads. */
        this.home = this.start;
    }

    /** @returns {Place} */
    place() {
        return {camera: this.#player.camera(), walking: this.#player.walking(), switches: this.#player.switches()};
    }

    /** @returns {Sconce.State} */
    state() {
        const {camera, walking, switches} = this.place(), {eye, at, fov} = camera;
        const viewpoint = this.viewpoints.find((other) => isSameSight(other.camera, camera) &&
            other.camera.fov === fov)?.name ?? null;
        const viewpoints = this.viewpoints.map(({name}) => name);
        return {eye, at, fov, mode: walking ? 'walk' : 'fly', viewpoint, viewpoints, switches};
    }

    /** The state, if it has changed since the last call. */
    news() {
        const state = this.state(), before = this.#reported;
        this.#reported = JSON.stringify(state);
        return this.#reported === before ? undefined : state;
    }

    /** @param {string} name A viewpoint's. */
    isStart(name) {
        return this.viewpoints.some((other) => other.name === name && isSameSight(other.camera, this.start.camera));
    }

    /** @param {string} name */
    goTo(name) {
        const viewpoint = this.viewpoints.find((other) => other.name === name);
        if (viewpoint) return this.#look(viewpoint.camera);
        const names = this.viewpoints.map((other) => `"${other.name}"`).join(', ') || 'none';
        throw new Error(`there is no viewpoint "${name}"; the level has ${names}`);
    }

    /**
     * What is not given stays as it is.
     * @param {Sconce.View} view
     */
    lookFrom({eye, at, fov, lens}) {
        const now = this.#player.camera();
        const camera = {eye: eye ?? now.eye, at: at ?? now.at, up: eye || at ? [0, 1, 0] : now.up,
            fov: fov ?? lens ?? now.fov, exactFov: fov !== undefined || (lens === undefined && now.exactFov)};
        if (!isPoint(camera.eye) || !isPoint(camera.at)) throw new Error('eye and at must each be three numbers');
        if (isSamePoint(camera.eye, camera.at)) throw new Error('eye and at are the same point');
        if ((fov ?? lens) !== undefined && !isWithin(camera.fov, ...FOV_RANGE)) {
            throw new Error(`fov and lens must be from ${FOV_RANGE.join(' to ')}`);
        }
        this.#look(camera);
    }

    /**
     * @param {string} name
     * @param {number | boolean} value A number holds at once. A boolean works it as its checkbox does.
     */
    set(name, value) {
        if (typeof name !== 'string') throw new Error('the name must be a string');
        if (typeof value === 'boolean') this.#player.turn(name, value);
        else if (isWithin(value, 0, 1)) this.#player.set(name, value);
        else throw new Error('the value must be from 0 to 1, true or false');
        this.#changed();
    }

    /** @param {string} mode */
    setMode(mode) {
        if (mode !== 'walk' && mode !== 'fly') throw new Error('the mode must be walk or fly');
        this.#player.setWalking(mode === 'walk');
        const refusal = mode === 'walk' && !this.#player.walking() && this.#player.takeNotice();
        if (refusal) throw new Error('there is no floor to walk on');
        this.#changed();
    }

    reset() {
        this.#player.setWalking(this.home.walking);
        this.#look(this.home.camera);
    }

    /** @param {Place} place In another bake of the level. */
    resume({camera, walking, switches}) {
        this.#player.setWalking(walking);
        for (const {name, value} of this.#player.switches()) {
            const before = switches.find((other) => other.name === name);
            if (before && before.value !== value) this.#player.set(name, before.value);
        }
        this.#look(camera);
    }

    /** @param {Camera} camera */
    #look(camera) {
        this.#player.lookFrom(camera);
        this.#changed();
    }
}
