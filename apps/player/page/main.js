/** @import {Player, Runtime} from './runtime.js' */
import {applyAddress, paused, renderSettings} from './address.js';
import {Controls} from './controls.js';
import {Downloads, request} from './download.js';
import startRuntime from './runtime.js';

const LONGEST_FRAME = 0.25;  // Seconds. A hidden tab gets no frames, and must not leap when it is shown again.
const MOST_PIXEL_RATIO = 2;  // A phone's third pixel costs more than it shows.

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const canvas = /** @type {HTMLCanvasElement} */ (element('view'));

/**
 * @param {'loading' | 'playing' | 'failed'} state
 * @param {string} message
 */
function show(state, message = '') {
    document.body.dataset.state = state;
    element('message').textContent = message;
}

/** @param {unknown} error */
function fail(error) {
    show('failed', `This level cannot be shown: ${error instanceof Error ? error.message : error}`);
    document.exitPointerLock?.();
}

/** Fetches the runtime, and then those of the level's files that suit this GPU. */
async function load() {
    show('loading', 'Loading');
    /** @type {{title: string, sizes: Record<string, number>}} */
    const site = await (await request('site.json')).json();
    document.title = element('title').textContent = site.title;
    const downloads = new Downloads(site.sizes, /** @type {HTMLProgressElement} */ (element('progress')));

    const [wasmBinary, manifest] =
        await Promise.all([downloads.get('runtime.wasm'), downloads.get('level/manifest.json')]);
    const runtime = await startRuntime({wasmBinary});
    runtime.openContext('#view');
    const files = new Map([['manifest.json', manifest]]);
    const names = runtime.filesToLoad(files).filter((name) => !files.has(name));
    downloads.expect(names.reduce((sum, name) => sum + downloads.sizeOf(`level/${name}`), 0));
    await Promise.all(names.map(async (name) => files.set(name, await downloads.get(`level/${name}`))));
    return {runtime, player: runtime.load(files, renderSettings())};
}

/**
 * Lists the doors and lights. Returns a function that brings their boxes up to date.
 * @param {Player} player
 */
function addSwitches(player) {
    const boxes = player.switches().map(({name, isDoor}) => {
        const box = Object.assign(document.createElement('input'), {type: 'checkbox'});
        box.addEventListener('change', () => player.turn(name, box.checked));
        const label = Object.assign(document.createElement('label'), {title: isDoor ? 'Open' : 'On'});
        label.append(box, name);
        element('switches').append(label);
        return box;
    });
    return () => player.switches().forEach(({on}, i) => boxes[i].checked = on);
}

/**
 * @param {Runtime} runtime
 * @param {Player} player
 */
function play(runtime, player) {
    const controls = new Controls(canvas, element('stick'));
    for (const button of document.querySelectorAll('button')) {
        button.addEventListener('click', () => controls.press(button.dataset.key ?? ''));
    }
    const refreshSwitches = addSwitches(player);

    let pending = 0;
    let shown = '';
    /** @type {number | undefined} */
    let before;
    /** @param {number} now */
    const frame = (now) => {
        const seconds = paused ? 0 : Math.min((now - (before ?? now)) / 1000, LONGEST_FRAME);
        before = now;
        const ratio = Math.min(devicePixelRatio, MOST_PIXEL_RATIO);
        const [width, height] =
            [canvas.clientWidth, canvas.clientHeight].map((side) => Math.max(Math.round(side * ratio), 1));
        try {
            player.update(controls.take(seconds));
            const still = paused ? JSON.stringify([width, height, player.camera(), player.switches()]) : '';
            if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, {width, height});
            if (!paused || still !== shown) player.draw(width, height);
            shown = still;
        } catch (error) {
            // A context that is lost within a frame is reported only after it.
            if (!canvas.getContext('webgl2')?.isContextLost()) fail(error);
            return;
        }
        refreshSwitches();
        element('walk').textContent = player.walking() ? 'Fly' : 'Walk';
        element('jump').hidden = !player.walking();
        if (document.body.dataset.state !== 'playing') show('playing');
        pending = requestAnimationFrame(frame);
    };

    canvas.addEventListener('webglcontextlost', (event) => {
        event.preventDefault();  // Asks for it back.
        cancelAnimationFrame(pending);
        player.forgetContext();
        show('loading', 'Waiting for the GPU');
    });
    canvas.addEventListener('webglcontextrestored', () => {
        runtime.openContext('#view');
        shown = '';
        pending = requestAnimationFrame(frame);
    });
    pending = requestAnimationFrame(frame);
    canvas.focus({preventScroll: true});
}

try {
    const {runtime, player} = await load();
    applyAddress(player);
    play(runtime, player);
} catch (error) {
    fail(error);
}
