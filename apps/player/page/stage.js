/** @import {Files, Player, Runtime} from './runtime.js' */
/** @import {Cover} from './site.js' */
/** @import {Place} from './visit.js' */
import {Address} from './address.js';
import {Controls} from './controls.js';
import {Failure, messageOf} from './failure.js';
import {Frames} from './frames.js';
import {Gpu} from './gpu.js';
import {hasHeadset, Headset} from './headset.js';
import {Host, IS_EMBEDDED} from './host.js';
import {Overlay} from './overlay.js';
import {completePage, element} from './parts.js';
import startRuntime from './runtime.js';
import {Visit} from './visit.js';

const LONGEST_STEP = 0.25;  // Seconds. After a hitch, the visitor must not leap.
const MOST_PIXEL_RATIO = 2;  // A phone's third pixel costs more than it shows.
const SECONDS_PER_REPORT = 0.15;
const REDUCED_MOTION = matchMedia('(prefers-reduced-motion: reduce)');

export const MANIFEST = 'manifest.json';

/**
 * @typedef {object} Level A baked folder.
 * @property {Uint8Array} manifest
 * @property {(names: string[]) => Promise<Uint8Array[]>} read Gives its other files.
 * @property {(player: Player, watcher: Watcher) => Promise<void>} [refine] Brings what `read` left coarse.
 */

/**
 * @typedef {object} Watcher
 * @property {AbortSignal} signal Once it is aborted, the player is not touched again.
 * @property {() => void} changed The picture would now differ.
 * @property {(message: string) => void} tell For the visitor, who goes on playing.
 */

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
    #frames;
    #controls;
    #overlay;
    #host;
    #ownsAddress;
    #address = new Address();
    #playing = new AbortController();
    /** @type {Player | undefined} */
    #player;
    /** @type {Visit | undefined} */
    #visit;
    #reportTimer = 0;
    #isInHeadset = false;

    /**
     * @param {string} title
     * @param {Cover} cover
     * @param {{isSite?: boolean}} options A site's level can be linked to, and embedded.
     */
    constructor(title, cover, {isSite = false} = {}) {
        completePage(title);
        this.#cover = cover;
        this.#canvas = /** @type {HTMLCanvasElement} */ (element('view'));
        this.#gpu = new Gpu(this.#canvas, cover, this.#address.settings.msaa === 1);
        this.#frames = new Frames(this.#canvas);
        this.#controls = new Controls(this.#canvas, element('stick'), () => this.#frames.wake());
        const link = () => this.#visit ? this.#address.linkTo(this.#visit) : location.href;
        this.#overlay = new Overlay(this.#controls, isSite ? link : undefined);
        this.#host = isSite && IS_EMBEDDED ? new Host(link) : undefined;
        this.#ownsAddress = isSite && !IS_EMBEDDED;
    }

    /** The quality that the address asks for. */
    get settings() {
        return this.#address.settings;
    }

    /**
     * Goes on until the stage is cleared or plays another level, or else fails.
     * @param {Runtime} runtime The same at each call.
     * @param {Level} level
     * @param {boolean} keepsPlace Whether it is another bake of the last level, in which the visitor stays put.
     */
    async play(runtime, level, keepsPlace = false) {
        const place = keepsPlace ? this.#visit?.place() : undefined;
        this.clear();
        const {signal} = this.#playing = new AbortController();
        try {
            const player = await this.#load(runtime, level, signal);
            signal.throwIfAborted();
            this.#enter(player, place);
            this.#offerHeadset(runtime, player, signal);
            /** @type {Promise<void> | undefined} */
            let refining;
            for (;;) {
                await this.#runFrames(player, signal, () => refining ??= this.#refine(player, level, signal));
                signal.throwIfAborted();
                player.forgetContext();
                await this.#gpu.open(runtime);
                signal.throwIfAborted();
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
        this.#player = this.#visit = undefined;
        this.#overlay.serve(undefined);
        delete document.body.dataset.refined;
    }

    /**
     * Reads those of the level's files that suit this GPU. A context that comes back may be another GPU's.
     * @param {Runtime} runtime
     * @param {Level} level
     * @param {AbortSignal} signal
     */
    async #load(runtime, {manifest, read}, signal) {
        for (const files = /** @type {Files} */ (new Map()); ;) {
            await this.#gpu.open(runtime);
            signal.throwIfAborted();
            let names = /** @type {string[]} */ ([]);
            try {
                names = runtime.filesToLoad(files.set(MANIFEST, manifest)).filter((name) => !files.has(name));
                if (names.length === 0) return this.#player = runtime.load(files, this.settings);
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
        const visit = new Visit(player, () => {
            this.#report();
            this.#frames.wake();
        });
        this.#address.applyTo(visit, player);
        if (place) visit.resume(place);
        player.arrive();
        this.#controls.take(0);
        this.#visit = visit;
        this.#overlay.serve(visit);
        this.#host?.serve(visit);
        const faults = this.#address.faults.splice(0);
        if (place) return;
        this.#overlay.welcome();
        if (faults.length > 0) this.#overlay.tell(faults.join('\n'));
        if (!IS_EMBEDDED) this.#canvas.focus({preventScroll: true});
    }

    /** @type {(runtime: Runtime, player: Player, signal: AbortSignal) => Promise<void>} */
    async #offerHeadset(runtime, player, signal) {
        const visit = async () => {
            const gl = this.#canvas.getContext('webgl2');
            if (this.#isInHeadset || !gl) return;
            this.#isInHeadset = true;
            try {
                await (await Headset.open()).run({runtime, player, gl, signal});
            } catch (error) {
                this.#overlay.tell(`The headset cannot show the level: ${messageOf(error)}`);
            }
            this.#isInHeadset = false;
            this.#report();
            this.#frames.wake();
        };
        element('headset').addEventListener('click', visit, {signal});
        element('headset').hidden = !await hasHeadset();
    }

    /** @type {(player: Player, level: Level, signal: AbortSignal) => Promise<void>} */
    async #refine(player, level, signal) {
        const changed = () => this.#frames.wake();
        await level.refine?.(player, {signal, changed, tell: (message) => this.#overlay.tell(message)});
        if (!signal.aborted) document.body.dataset.refined = '';
    }

    /**
     * Ends with the signal, when the context is lost, or with the error of a frame.
     * @param {Player} player
     * @param {AbortSignal} signal
     * @param {() => void} onShown Called after the first frame.
     */
    async #runFrames(player, signal, onShown) {
        let isShown = false;
        /** @param {number} seconds */
        const frame = (seconds) => {
            if (this.#isInHeadset) return false;
            this.#advance(player, seconds);
            const drew = player.draw(seconds);
            if (drew) this.#reportTimer ||= setTimeout(() => this.#report(), 1000 * SECONDS_PER_REPORT);
            if (drew && !isShown && this.#gpu.intact) {
                isShown = true;
                this.#cover.show('playing', '');
                onShown();
            }
            return drew || this.#controls.held || player.isStale();
        };
        /** @param {number} seconds */
        const glance = (seconds) => {
            if (this.#isInHeadset) return false;
            this.#advance(player, seconds, false);
            return player.isStale();
        };
        try {
            this.#fit(player, true);
            player.prepare();
            if (!this.#frames.visible) this.#cover.show('playing', '');
            await this.#frames.run({frame, glance, ended: () => signal.aborted || !this.#gpu.intact});
        } catch (error) {
            if (this.#gpu.intact) throw error;
        }
    }

    /**
     * Takes the visitor and the world on by some seconds.
     * @param {Player} player
     * @param {number} seconds
     */
    #advance(player, seconds, draws = true) {
        const input = this.#controls.take(Math.min(seconds, LONGEST_STEP));
        this.#fit(player, draws);
        if (input.wentDown.has('KeyR')) this.#visit?.reset();
        for (const place of input.taps) {
            if (player.tap(place)) this.#overlay.mark(place);
        }
        player.update(input);
        if (REDUCED_MOTION.matches) player.arrive();
        const notice = player.takeNotice();
        if (notice) this.#overlay.mention(notice);
        if (input.wentDown.size > 0 || input.taps.length > 0) this.#report();
    }

    /**
     * @param {Player} player
     * @param {boolean} draws Resizing clears a canvas, so that waits for a frame.
     */
    #fit(player, draws) {
        const canvas = this.#canvas, ratio = Math.min(devicePixelRatio, MOST_PIXEL_RATIO);
        const [width, height] =
            [canvas.clientWidth, canvas.clientHeight].map((side) => Math.max(Math.round(side * ratio), 1));
        if (draws && (canvas.width !== width || canvas.height !== height)) Object.assign(canvas, {width, height});
        player.resize(width, height);
    }

    /** Tells the controls, the address and any host page how the visit stands, if that has changed. */
    #report() {
        clearTimeout(this.#reportTimer);
        this.#reportTimer = 0;
        const state = this.#visit?.news();
        if (!this.#visit || !state) return;
        this.#overlay.show(state);
        this.#host?.announce(state);
        if (this.#ownsAddress) this.#address.follow(this.#visit);
    }
}
