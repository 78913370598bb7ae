/** @import {Camera, Files, Player, Runtime, Switch} from './runtime.js' */
/** @import {Cover} from './site.js' */
import {Address} from './address.js';
import {Controls} from './controls.js';
import {Failure, messageOf} from './failure.js';
import {Gpu} from './gpu.js';
import {completePage, element, Overlay} from './overlay.js';
import startRuntime from './runtime.js';

const LONGEST_FRAME = 0.25;  // Seconds. A hidden tab gets no frames, and must not leap when it is shown again.
const MOST_PIXEL_RATIO = 2;  // A phone's third pixel costs more than it shows.

export const MANIFEST = 'manifest.json';

/**
 * @typedef {object} Level A baked folder.
 * @property {Uint8Array} manifest
 * @property {(names: string[]) => Promise<Uint8Array[]>} read Gives its other files.
 */

/** @typedef {{camera: Camera, walking: boolean, switches: Switch[]}} Place What a visitor has made of a level. */

/** @param {Uint8Array} wasmBinary The bytes of runtime.wasm. */
export function runtimeFrom(wasmBinary) {
    return startRuntime({wasmBinary}).catch((error) => {
        throw new Failure(`This browser cannot start the runtime: ${messageOf(error)}`,
            'Close other tabs, or use a current Chrome, Edge, Firefox or Safari.');
    });
}

/** The page's view and its controls. It plays one level after another, all in one WebGL context. */
export class Stage {
    #cover;
    #canvas;
    #gpu;
    #controls;
    #overlay;
    #address = new Address();
    #playing = new AbortController();
    /** @type {Player | undefined} */
    #player;
    /** @type {[string, boolean][]} */
    #turns = [];
    /** @type {Camera | undefined} Where R leads, if that is not where the player started. */
    #home;
    #still = '';

    /**
     * @param {string} title
     * @param {Cover} cover
     */
    constructor(title, cover) {
        completePage(title);
        this.#cover = cover;
        this.#canvas = /** @type {HTMLCanvasElement} */ (element('view'));
        this.#gpu = new Gpu(this.#canvas, cover);
        this.#controls = new Controls(this.#canvas, element('stick'));
        this.#overlay = new Overlay(this.#controls, (name, on) => this.#turns.push([name, on]));
    }

    /**
     * Goes on until the stage is cleared or plays another level, or else fails.
     * @param {Runtime} runtime The same at each call.
     * @param {Level} level
     * @param {boolean} keepsPlace Whether it is another bake of the last level, in which the visitor stays put.
     */
    async play(runtime, level, keepsPlace = false) {
        const last = keepsPlace ? this.#player : undefined;
        const place = last && {camera: last.camera(), walking: last.walking(), switches: last.switches()};
        this.clear();
        const {signal} = this.#playing = new AbortController();
        try {
            const player = await this.#load(runtime, level, signal);
            signal.throwIfAborted();
            this.#enter(player, place);
            for (;;) {
                await this.#runFrames(player, signal);
                signal.throwIfAborted();
                player.forgetContext();
                await this.#gpu.open(runtime);
            }
        } catch (error) {
            if (!signal.aborted) throw error;
        }
    }

    /** Frees all that the level holds, on the GPU too. */
    clear() {
        this.#playing.abort();
        if (!this.#gpu.intact) this.#player?.forgetContext();
        this.#player?.delete();
        this.#player = this.#home = undefined;
        this.#turns = [];
    }

    /**
     * Reads those of the level's files that suit this GPU. A context that comes back may be another GPU's.
     * @param {Runtime} runtime
     * @param {Level} level
     * @param {AbortSignal} signal
     */
    async #load(runtime, {manifest, read}, signal) {
        const settings = this.#address.settings();
        for (const files = /** @type {Files} */ (new Map()); ;) {
            await this.#gpu.open(runtime);
            signal.throwIfAborted();
            let names = /** @type {string[]} */ ([]);
            try {
                names = runtime.filesToLoad(files.set(MANIFEST, manifest)).filter((name) => !files.has(name));
                if (names.length === 0) return this.#player = runtime.load(files, settings);
            } catch (error) {
                if (this.#gpu.intact) throw error;
            }
            (await read(names)).forEach((bytes, i) => files.set(names[i], bytes));
        }
    }

    /**
     * @param {Player} player
     * @param {Place} [place]
     */
    #enter(player, place) {
        this.#address.applyTo(player);
        const faults = this.#address.faults.splice(0);
        this.#controls.take(0);
        this.#overlay.list(player.switches());
        if (place) return this.#resume(player, place);
        if (faults.length > 0) this.#overlay.tell(faults.join('\n'));
        this.#canvas.focus({preventScroll: true});
    }

    /**
     * @param {Player} player
     * @param {Place} place
     */
    #resume(player, {camera, walking, switches}) {
        if (JSON.stringify(camera) !== JSON.stringify(player.camera())) {
            this.#home = player.camera();
            player.lookFrom(camera);
        }
        if (walking) this.#controls.press('KeyF');
        for (const {name, isDoor, on} of player.switches()) {
            if (!switches.some((before) => before.name === name && before.on !== on)) continue;
            if (isDoor) player.set(name, on ? 0 : 1);
            else player.turn(name, !on);
        }
    }

    /**
     * Ends with the signal, when the context is lost, or with the error of a frame.
     * @param {Player} player
     * @param {AbortSignal} signal
     */
    async #runFrames(player, signal) {
        for (let before; ;) {
            const now = await new Promise(requestAnimationFrame), isFirst = before === undefined;
            if (signal.aborted || !this.#gpu.intact) return;
            try {
                this.#frame(player, Math.min((now - (before ?? now)) / 1000, LONGEST_FRAME), isFirst);
            } catch (error) {
                if (this.#gpu.intact) throw error;
                return;
            }
            if (isFirst) this.#cover.show('playing', '');
            before = now;
        }
    }

    /**
     * Takes the player on by some seconds, and draws it.
     * @param {Player} player
     * @param {number} seconds
     * @param {boolean} isFirst
     */
    #frame(player, seconds, isFirst) {
        const canvas = this.#canvas, {paused} = this.#address, input = this.#controls.take(seconds);
        const ratio = Math.min(devicePixelRatio, MOST_PIXEL_RATIO);
        const [width, height] =
            [canvas.clientWidth, canvas.clientHeight].map((side) => Math.max(Math.round(side * ratio), 1));
        for (const [name, on] of this.#turns.splice(0)) player.turn(name, on);
        if (this.#home && input.wentDown.has('KeyR')) player.lookFrom(this.#home);
        player.update(input);
        const still = paused ? JSON.stringify([width, height, player.camera(), player.switches()]) : '';
        if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, {width, height});
        if (isFirst || !paused || still !== this.#still) player.draw(width, height);
        this.#still = still;
        this.#overlay.refresh(player);
    }
}
