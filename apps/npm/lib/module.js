// Runs the `sconce` command once in WebAssembly, under Node or in a browser. Call it in a worker, and end that after.

/** @import {default as Create, FileSystem, Module} from '../wasm/threads.js' */

/**
 * The JavaScript side of apps/sconce/host.hpp. Each answer must be there at once.
 * @typedef {object} Host
 * @property {() => number} cores
 * @property {(typed: string) => string} pathFromUser
 * @property {() => boolean} errorsGoToTerminal
 * @property {(stage: string, fraction: number) => void} progress
 * @property {() => string} playerFolder
 * @property {() => void} hold Files are about to be written, so the worker must not be ended before `release`.
 * @property {() => void} release
 * @property {() => boolean} isCancelled
 * @property {(words: (string | {path: string})[], scratch: string) =>
 *     {status: number, output: string} | {error: string} | null} runBlender Null if there is none.
 */

/**
 * @typedef {object} Run
 * @property {string[]} words The command line, after `sconce`.
 * @property {Host} host
 * @property {(files: FileSystem) => void} prepare Puts the input in place.
 * @property {(stream: 'stdout' | 'stderr', text: string) => void} write
 * @property {Record<string, string>} [environment]
 */

/**
 * Resolves to the exit status, and rejects only if the module itself fails.
 * @param {typeof Create} create
 * @param {Run} run
 * @returns {Promise<number>}
 */
export function runModule(create, {words, host, prepare, write, environment}) {
    return new Promise((resolve, reject) => {
        create({
            host,
            preRun: [(/** @type {Module} */ module) => Object.assign(module.ENV, environment)],
            printErr: () => {},  // Emscripten's own account of a failure, which also comes as an error.
            onExit: resolve,
            onAbort: (/** @type {unknown} */ cause) => reject(new Error(`the baker aborted ${cause}`.trim())),
        }).then((module) => {
            redirect(module.FS, 1, (text) => write('stdout', text));
            redirect(module.FS, 2, (text) => write('stderr', text));
            prepare(module.FS);
            module.callMain([...words]);
        }).catch((error) => {
            reject(error instanceof Error ? error : new Error(`the files cannot be reached (errno ${error.errno})`));
        });
    });
}

/**
 * Emscripten's own streams pass on only whole lines, which a progress bar never ends.
 * @param {FileSystem} files
 * @param {number} descriptor
 * @param {(text: string) => void} write
 */
function redirect(files, descriptor, write) {
    const decoder = new TextDecoder(), stream = files.getStream(descriptor);
    stream.stream_ops = {
        write(_, heap, offset, length) {
            if (length > 0) write(decoder.decode(heap.slice(offset, offset + length), {stream: true}));
            return length;
        },
    };
}

/**
 * Returns a function that takes stderr in any pieces, and passes on the command's warnings and errors.
 * @param {(kind: 'warning' | 'error', message: string) => void} onMessage
 * @returns {(text: string) => void}
 */
export function messageReader(onMessage) {
    let rest = '';
    return (text) => {
        const lines = (rest + text).split('\n');
        rest = lines.pop() ?? '';
        for (const line of lines) {
            const [, kind, message] = /^(warning|error): (.*)/s.exec(line) ?? [];
            if (kind === 'warning' || kind === 'error') onMessage(kind, message);
        }
    };
}
