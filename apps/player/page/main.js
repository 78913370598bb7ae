/** @import {Files, Player, Runtime, Settings} from './runtime.js' */
/** @import {Cover, Site} from './site.js' */
import {Address} from './address.js';
import {Controls} from './controls.js';
import {Downloads} from './download.js';
import {Failure, messageOf, REPAIR, report} from './failure.js';
import {Gpu} from './gpu.js';
import {completePage, element, Overlay} from './overlay.js';
import startRuntime from './runtime.js';

const LONGEST_FRAME = 0.25;  // Seconds. A hidden tab gets no frames, and must not leap when it is shown again.
const MOST_PIXEL_RATIO = 2;  // A phone's third pixel costs more than it shows.
const MANIFEST = 'manifest.json';

/**
 * Fetches the runtime, and then those of the level's files that suit this GPU.
 * @param {Site} site
 * @param {Downloads} downloads
 * @param {Gpu} gpu
 * @param {Settings} settings
 */
async function load(site, downloads, gpu, settings) {
    /** @param {string} name */
    const pathOf = (name) => {
        if (site.level[name] in site.sizes) return site.level[name];
        throw new Failure(`site.json does not list the level's ${name}.`, REPAIR);
    };
    const [wasmBinary, manifest] = await downloads.get([`${site.player}runtime.wasm`, pathOf(MANIFEST)], false);
    const runtime = await startRuntime({wasmBinary}).catch((error) => {
        throw new Failure(`This browser cannot start the runtime: ${messageOf(error)}`,
            'Close other tabs, or use a current Chrome, Edge, Firefox or Safari.');
    });

    // A context that comes back may be another GPU's, which takes other files.
    for (const files = /** @type {Files} */ (new Map()); ;) {
        await gpu.open(runtime);
        let names = /** @type {string[]} */ ([]);
        try {
            names = runtime.filesToLoad(files.set(MANIFEST, manifest)).filter((name) => !files.has(name));
            if (names.length === 0) return {runtime, player: runtime.load(files, settings)};
        } catch (error) {
            if (gpu.intact) throw error;
        }
        (await downloads.get(names.map(pathOf), true)).forEach((bytes, i) => files.set(names[i], bytes));
    }
}

/**
 * Returns a function that takes the player on by some seconds, and draws it.
 * @param {Player} player
 * @param {HTMLCanvasElement} canvas
 * @param {Address} address
 */
function prepareFrames(player, canvas, address) {
    address.applyTo(player);
    /** @type {[string, boolean][]} */
    const turns = [];
    const controls = new Controls(canvas, element('stick'));
    const overlay = new Overlay(player, controls, (name, on) => turns.push([name, on]));
    if (address.faults.length > 0) overlay.tell(address.faults.join('\n'));
    canvas.focus({preventScroll: true});

    let shown = '';
    /** @type {(seconds: number, isFirst: boolean) => void} */
    return (seconds, isFirst) => {
        const ratio = Math.min(devicePixelRatio, MOST_PIXEL_RATIO);
        const [width, height] =
            [canvas.clientWidth, canvas.clientHeight].map((side) => Math.max(Math.round(side * ratio), 1));
        for (const [name, on] of turns.splice(0)) player.turn(name, on);
        player.update(controls.take(seconds));
        const still = address.paused ? JSON.stringify([width, height, player.camera(), player.switches()]) : '';
        if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, {width, height});
        if (isFirst || !address.paused || still !== shown) player.draw(width, height);
        shown = still;
        overlay.refresh();
    };
}

/**
 * Ends when the context is lost, or with the error of a frame.
 * @param {(seconds: number, isFirst: boolean) => void} frame
 * @param {Gpu} gpu
 * @param {Cover} cover
 * @returns {Promise<void>}
 */
function runFrames(frame, gpu, cover) {
    return new Promise((end, fail) => {
        /** @type {(now: number, before?: number) => void} */
        const next = (now, before) => {
            if (!gpu.intact) return end();
            try {
                frame(Math.min((now - (before ?? now)) / 1000, LONGEST_FRAME), before === undefined);
            } catch (error) {
                return gpu.intact ? fail(error) : end();
            }
            if (before === undefined) cover.show('playing', '');
            requestAnimationFrame((then) => next(then, now));
        };
        requestAnimationFrame((now) => next(now));
    });
}

/**
 * @param {Site} site
 * @param {Cover} cover
 */
export default async function play(site, cover) {
    try {
        completePage(site.title);
        const canvas = /** @type {HTMLCanvasElement} */ (element('view'));
        const gpu = new Gpu(canvas, cover), address = new Address();
        const downloads = new Downloads(site, cover, document.querySelector('progress'));
        const {runtime, player} = await load(site, downloads, gpu, address.settings());
        for (const frame = prepareFrames(player, canvas, address); ;) {
            await runFrames(frame, gpu, cover);
            player.forgetContext();
            await gpu.open(runtime);
        }
    } catch (error) {
        report(cover, error);
    }
}
