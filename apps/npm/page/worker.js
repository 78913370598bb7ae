// Holds one run of the `sconce` command, with its files in memory. command.js starts it, and ends it.
/* global FileReaderSync */

/** @import {default as Create, FileSystem} from '../wasm/threads.js' */
/** @import {Job, Report} from './job.js' */
import {messageReader, runModule} from '../lib/module.js';

const SMALLEST_STEP = 0.002;  // Of the progress that is passed on.
const BAD_USAGE = 2;

/** @type {(report: Report, transfer?: Transferable[]) => void} */
const tell = (report, transfer) => postMessage(report, {transfer});

/**
 * A file is read only if the command reads it, so a project's folder may hold gigabytes of other things.
 * @param {FileSystem} files
 * @param {string} path
 * @param {Blob} blob
 */
function addInput(files, path, blob) {
    /** @type {Uint8Array | undefined} */
    let bytes;
    const get = () => {
        try {
            return bytes ??= new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob));
        } catch (error) {
            if (error instanceof DOMException) tell({kind: 'unreadable', path});
            throw error;
        }
    };
    files.mkdirTree(`/in/${path}`.replace(/[^/]*$/, ''));
    Object.defineProperty(files.create(`/in/${path}`), 'contents', {get}).usedBytes = blob.size;
}

/**
 * @param {FileSystem} files
 * @param {string} folder Within /out, with its last slash.
 */
function sendOutput(files, folder) {
    for (const name of files.readdir(`/out/${folder}`)) {
        if (name === '.' || name === '..') continue;
        const path = folder + name;
        if (files.isDir(files.stat(`/out/${path}`).mode)) {
            sendOutput(files, `${path}/`);
        } else {
            const bytes = files.readFile(`/out/${path}`);
            files.unlink(`/out/${path}`);
            tell({kind: 'file', path, bytes}, [bytes.buffer]);
        }
    }
}

/** @param {number} cores */
function hostWith(cores) {
    let last = {stage: '', fraction: 0};
    return {
        cores: () => cores,
        pathFromUser: (/** @type {string} */ typed) => typed,
        errorsGoToTerminal: () => false,
        playerFolder: () => 'player',
        /** @type {(stage: string, fraction: number) => void} */
        progress(stage, fraction) {
            if (stage === last.stage && fraction < last.fraction + SMALLEST_STEP) return;
            last = {stage, fraction};
            tell({kind: 'progress', ...last});
        },
        // Its files go with the worker, so that may be ended at any moment.
        hold() {},
        release() {},
        isCancelled: () => false,
        runBlender: () => ({error: 'a page cannot run Blender; export it as glTF, or bake with the sconce command'}),
    };
}

/** @param {Job} job */
async function run({build, compiled, cores, words, files: inputs}) {
    /** @type {typeof Create} */
    const create = (await import(`../wasm/${build}.js`)).default;
    /** @type {(imports: WebAssembly.Imports, take: (...made: object[]) => void) => void} */
    const instantiateWasm = (imports, take) => take(new WebAssembly.Instance(compiled, imports), compiled);
    const read = messageReader((kind, message) => tell({kind, message}));
    /** @type {FileSystem | undefined} */
    let disk;
    let opening = '';
    const status = await runModule((settings) => create({...settings, instantiateWasm}), {
        words,
        host: hostWith(cores),
        prepare(files) {
            disk = files;
            // macOS keeps an accent apart from its letter, and finds the file however a model spells it.
            const composed = [...inputs].map(([path, blob]) => /** @type {const} */ ([path.normalize(), blob]));
            for (const [path, blob] of new Map([...composed, ...inputs])) addInput(files, path, blob);
            files.mkdirTree('/out');
            files.chdir('/in');
        },
        write(_, text) {
            opening ||= text;
            read(text);
        },
    });
    if (status === BAD_USAGE) return tell({kind: 'usage', message: opening.split('\n')[0]});
    if (status !== 0 || !disk) throw new Error(`its exit status is ${status}`);
    sendOutput(disk, '');
    tell({kind: 'done'});
}

addEventListener('message', ({data}) => run(data).catch((error) => tell({kind: 'crash', message: String(error)})));
