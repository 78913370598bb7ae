// Fetches a game and its assets, and calls its main(). Each `arg` in the address is one of its arguments.

import startGame from './game.js';

const element = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @type {(state: string, message: string) => void} */
function tell(state, message) {
    document.body.dataset.state = state;
    element('#message').textContent = state === 'failed' ? `The game cannot go on: ${message}` : message;
}

/** @type {(path: string, options?: RequestInit) => Promise<Uint8Array>} */
async function download(path, options) {
    const response = await fetch(path, options).catch(() => Promise.reject(new Error(`${path} could not be fetched`)));
    if (!response.ok) throw new Error(`the server answers ${response.status} for ${path}`);
    return new Uint8Array(await response.arrayBuffer());
}

async function downloadAssets() {
    /** @type {Record<string, {size: number, hash: string}>} */
    const list = JSON.parse(new TextDecoder().decode(await download('assets.json', {cache: 'no-cache'})));
    const bar = /** @type {HTMLProgressElement} */ (element('progress'));
    bar.max = Object.values(list).reduce((sum, {size}) => sum + size, 1);
    return Promise.all(Object.entries(list).map(async ([name, {size, hash}]) => {
        // The hash keeps a cache from mixing two versions.
        const bytes = await download(`assets/${name.split('/').map(encodeURIComponent).join('/')}?${hash}`);
        if (bytes.length !== size) throw new Error(`assets/${name} has ${bytes.length} bytes, but had ${size}`);
        bar.value += size;
        return {path: `/assets/${name}`, bytes};
    }));
}

async function play() {
    const [wasmBinary, assets] = await Promise.all([download('game.wasm', {cache: 'no-cache'}), downloadAssets()]);
    let lastComplaint = 'its main() has ended before any frame';
    const printErr = (/** @type {string} */ line) => console.error(lastComplaint = line);
    const game = await startGame({wasmBinary, printErr, tell});
    for (const {path, bytes} of assets) {
        game.FS.mkdirTree(path.slice(0, path.lastIndexOf('/')));
        game.FS.writeFile(path, bytes, {canOwn: true});
    }
    game.callMain(new URLSearchParams(location.search).getAll('arg'));
    if (document.body.dataset.state === 'loading') throw new Error(lastComplaint);
}

tell('loading', '');
element('#again').addEventListener('click', () => location.reload());
element('#view').addEventListener('contextmenu', (event) => event.preventDefault());
addEventListener('error', ({message}) => tell('failed', message));
play().catch((error) => tell('failed', error?.message ?? `${error}`));
