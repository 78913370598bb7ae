// What the page makes of a model, each by the command line that a user would type.

/** @import {Listeners} from './command.js' */
/** @import {Folder} from './dropped.js' */
import {runCommand} from './command.js';
import {fetchFolder, fetchOwn} from './own_files.js';
import {zipOf} from './zip.js';

/** @typedef {{name: string, path: string, files: Folder}} Model `path` is the input among the files. */

const ROUGH_ATLAS = 256;
const ADDRESS_FLAGS = ['atlas', 'texels-per-metre', 'samples', 'bounces'];

const address = new URLSearchParams(location.search);

/**
 * The flags of a first look, for a GPU with these WebGL extensions.
 * @param {string[]} extensions
 */
export function roughFlags(extensions) {
    /** @param {string} format */
    const has = (format) => extensions.some((name) => name.endsWith(format));
    const target = has('astc') && !(has('s3tc') && has('rgtc')) ? 'mobile' : 'desktop';
    const atlas = Math.min(Number(address.get('atlas')) || ROUGH_ATLAS, ROUGH_ATLAS);
    return ['--quality=draft', `--atlas=${atlas}`, '--samples=8', '--bounces=2', `--target=${target}`];
}

/**
 * The flags of the bake that is kept. With both targets, it suits this GPU and that of any visitor to its site.
 * @param {string} quality
 */
export function fullFlags(quality) {
    const asked = ADDRESS_FLAGS.filter((flag) => address.has(flag)).map((flag) => `--${flag}=${address.get(flag)}`);
    return [`--quality=${quality}`, '--target=desktop', '--target=mobile', ...asked];
}

/** @type {(files: Folder, rename: (path: string) => string) => Folder} */
const renamed = (files, rename) => new Map([...files].map(([path, blob]) => [rename(path), blob]));

/** @type {(words: string[], input: string, files: Folder, listeners: Listeners) => Promise<Folder>} */
async function folderFrom(words, input, files, listeners) {
    const output = await runCommand([...words, '--output=/out/folder', '--', input], files, listeners);
    return renamed(output, (path) => path.slice('folder/'.length));
}

/** @type {(model: Model, flags: string[], listeners: Listeners) => Promise<Folder>} */
export const bake = ({path, files}, flags, listeners) =>
    folderFrom(['bake', '--no-cache', ...flags], path, files, listeners);

/** @type {Record<string, (name: string, baked: Folder, listeners: Listeners) => Promise<File>>} */
export const DOWNLOADS = {
    folder: async (name, baked, {signal}) => fileOf(await zipOf(baked, signal), `${name}.zip`),

    async glb(name, baked, listeners) {
        const files = renamed(baked, (path) => `baked/${name}/${path}`);
        const output = await runCommand(['export', '--output=/out/level.glb', `baked/${name}`], files, listeners);
        return new File([...output.values()], `${name}.glb`, {type: 'model/gltf-binary'});
    },

    async site(name, baked, listeners) {
        const player = await fetchFolder('player', JSON.parse(await (await fetchOwn('page/player.json')).text()));
        const files = new Map([...renamed(baked, (path) => `baked/${name}/${path}`), ...player]);
        const site = await folderFrom(['export', '--web'], `baked/${name}`, files, listeners);
        return fileOf(await zipOf(site, listeners.signal), `${name}-site.zip`);
    },
};

/** @type {(blob: Blob, name: string) => File} */
const fileOf = (blob, name) => new File([blob], name, {type: blob.type});
