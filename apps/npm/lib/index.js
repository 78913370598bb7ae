// The package's API. index.d.ts documents it.

/** @import * as Api from './index.js' */
import fs from 'node:fs/promises';
import path from 'node:path';
import {fileURLToPath} from 'node:url';

import {messageReader} from './module.js';
import {runCommand} from './node/command.js';
import {BAKE_FLAGS, flagsFor, GLTF_FLAGS, HEIGHTMAP_FLAGS} from './node/flags.js';

const BAD_USAGE = 2;

export class SconceError extends Error {
    name = 'SconceError';
}

/** @param {Api.Path} place */
function pathOf(place) {
    if (place instanceof URL) return fileURLToPath(place);
    if (typeof place !== 'string') throw new TypeError(`a value of the type ${typeof place} is not a path or a URL`);
    if (place === '') throw new TypeError('an empty string is not a path');
    return place;
}

/**
 * Resolves to what the command printed to stdout.
 * @param {string[]} words
 * @param {Api.Path} input
 * @param {Api.CommonOptions & Pick<Api.BakeOptions, 'onProgress'>} listeners
 */
async function run(words, input, {signal, onProgress, onWarning = (message) => console.warn(`warning: ${message}`)}) {
    const printed = {stdout: '', stderr: ''};
    let failure = '';
    const read = messageReader((kind, message) => kind === 'warning' ? onWarning(message) : failure = message);
    const status = await runCommand([...words, '--', pathOf(input)], {
        signal,
        onProgress,
        write(stream, text) {
            printed[stream] += text;
            if (stream === 'stderr') read(text);
        },
    });
    if (status === BAD_USAGE) throw new TypeError(printed.stderr.split('\n')[0]);
    if (status !== 0) throw new SconceError(failure);
    return printed.stdout;
}

/** @type {typeof Api.bake} */
export async function bake(input, output, {signal, onProgress, onWarning, ...options} = {}) {
    const folder = pathOf(output), report = path.resolve(folder, 'report.json');
    if (/\.glb$/i.test(folder)) throw new TypeError('bake writes a folder; bakeGltf writes a .glb');
    await run(['bake', `--output=${folder}`, ...flagsFor(options, BAKE_FLAGS)], input, {signal, onProgress, onWarning});
    return JSON.parse(await fs.readFile(report, 'utf8'));
}

/** @type {typeof Api.bakeGltf} */
export async function bakeGltf(input, file, {signal, onProgress, onWarning, ...options} = {}) {
    const output = pathOf(file), flags = flagsFor(options, {...BAKE_FLAGS, ...GLTF_FLAGS});
    if (!/\.glb$/i.test(output)) throw new TypeError(`${output} must end in .glb`);
    await run(['bake', `--output=${output}`, ...flags], input, {signal, onProgress, onWarning});
}

/** @type {typeof Api.info} */
export async function info(input, {signal, onWarning, ...options} = {}) {
    return JSON.parse(await run(['info', '--json', ...flagsFor(options, HEIGHTMAP_FLAGS)], input, {signal, onWarning}));
}

/** @type {typeof Api.exportGltf} */
export async function exportGltf(folder, file, {signal, onWarning, ...options} = {}) {
    await run(['export', `--output=${pathOf(file)}`, ...flagsFor(options, GLTF_FLAGS)], folder, {signal, onWarning});
}

/** @type {typeof Api.exportSite} */
export async function exportSite(folder, site, {signal, onWarning, ...options} = {}) {
    await run(['export', '--web', `--output=${pathOf(site)}`, ...flagsFor(options, {})], folder, {signal, onWarning});
}
