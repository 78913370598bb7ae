// Runs the `sconce` command in a worker of its own, so that the tab stays free, and all its memory goes with it.

/** @import {Folder} from './dropped.js' */
/** @import {Job, Report} from './job.js' */
import {Failure, messageOf} from '../player/failure.js';
import {madeOnce} from './own_files.js';

const BUILD = crossOriginIsolated ? 'threads' : 'single';
export const CORES = crossOriginIsolated ? navigator.hardwareConcurrency : 1;

// A command's threads end as it exits. Chromium may never free a worker that is ended while they do, nor its memory.
const THREADS_END_MS = 1000;

export const NAMES_A_MISSING_FILE = /\b(is|are) missing|no such file/;
export const BRING_ALL = 'A page sees only the files that you give it. Open the model\'s whole folder, or the model ' +
    'together with the files that it names.';
export const SPARE_MEMORY = 'Close other tabs, choose a lower quality, or use smaller textures. A page has 4 GB at ' +
    'most; the native sconce command has no such limit.';

// Each browser has its own words for it.
const OUT_OF_MEMORY = /out of memory|\bOOM\b|RangeError.*(alloc|memory)|could not allocate/i;

const compiledBaker = madeOnce(`wasm/${BUILD}.wasm`, (bytes) => WebAssembly.compile(bytes).catch((error) => {
    throw failureOf('crash', messageOf(error));
}));

// A worker from a blob is bound by the page's Content Security Policy. One from an address would have only the host's.
const WORKER = URL.createObjectURL(
    new Blob([`import ${JSON.stringify(new URL('worker.js', import.meta.url))};`], {type: 'text/javascript'}));

/** @type {(kind: 'error' | 'usage' | 'crash', message: string) => Failure} */
function failureOf(kind, message) {
    if (OUT_OF_MEMORY.test(message)) return new Failure('This tab has run out of memory.', SPARE_MEMORY);
    if (kind === 'usage') return new Failure(message, 'Correct that option in this page\'s address.');
    if (kind === 'crash') {
        return new Failure(`The baker has stopped: ${message}`,
            'Load the page again. If that does not help, try another browser, or the command: npx sconce bake');
    }
    return new Failure(message, NAMES_A_MISSING_FILE.test(message) ? BRING_ALL :
        'Mend the file or export it again, and open it once more.');
}

/**
 * @typedef {object} Listeners
 * @property {AbortSignal} signal Ends the run at once.
 * @property {(stage: string, fraction: number) => void} onProgress The baker's stages come after "fetch" and "read".
 * @property {(message: string) => void} onWarning
 */

/**
 * Resolves to what the command wrote to /out.
 * @param {string[]} words
 * @param {Folder} files Its working folder.
 * @param {Listeners} listeners
 * @returns {Promise<Folder>}
 */
export async function runCommand(words, files, {signal, onProgress, onWarning}) {
    signal.throwIfAborted();
    onProgress('fetch', 0);
    /** @type {Job} */
    const job = {build: BUILD, compiled: await compiledBaker(), cores: CORES, words, files};
    signal.throwIfAborted();
    onProgress('read', 0);

    const worker = new Worker(WORKER, {type: 'module'}), ended = new AbortController();
    return new Promise((resolve, reject) => {
        /** @type {Folder} */
        const output = new Map(), whileRunning = {signal: ended.signal};
        signal.addEventListener('abort', () => reject(signal.reason), whileRunning);
        worker.addEventListener('error', ({message}) => {
            reject(failureOf('crash', message ?? 'its scripts could not be loaded'));
        }, whileRunning);
        worker.addEventListener('message', ({data}) => {
            const report = /** @type {Report} */ (data);
            switch (report.kind) {
            case 'progress': return onProgress(report.stage, report.fraction);
            case 'warning': return onWarning(report.message);
            case 'file': return output.set(report.path, new Blob([report.bytes]));
            case 'done': return resolve(output);
            case 'unreadable': return reject(new Failure(`The browser cannot read ${report.path}.`,
                'It may have changed or moved since you opened it, or be over 2 GB. Open it again.'));
            default: return reject(failureOf(report.kind, report.message));
            }
        }, whileRunning);
        worker.postMessage(job);
    }).finally(() => {
        ended.abort();
        if (signal.aborted) worker.terminate();
        else setTimeout(() => worker.terminate(), THREADS_END_MS);
    });
}
