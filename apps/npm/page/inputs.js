// Finds what a visitor may mean to bake, among all the files that came with it.

/** @import {Folder} from './dropped.js' */
import {Failure} from '../player/failure.js';

const MODEL = /\.(gltf|glb|fbx|obj|dae|ply|stl|r16|hgt)$/i;
const IMAGE = /\.(png|jpe?g)$/i;
const JSON_FILE = /\.json$/i;
const SNIFFED_BYTES = 1 << 20;  // Of each JSON file.

/** @param {string} path */
const fileNameOf = (path) => path.replace(/.*[/\\]/s, '');

/** @param {string} path With its last slash, or empty. */
const folderOf = (path) => path.slice(0, path.lastIndexOf('/') + 1);

/**
 * It is not parsed, so that a scene file with a slip in it is still found, and the baker can point to the slip.
 * @param {string} text
 */
function isScene(text) {
    /** @param {string} key */
    const has = (key) => text.includes(`"${key}"`);
    return (has('objects') && (has('model') || has('prefab'))) || (has('version') && has('terrain'));
}

/** @param {string} name A scene may spell a file's name in any letter case. */
const plain = (name) => fileNameOf(name).normalize().toLowerCase();

/** @param {string} text */
function namesIn(text) {
    return [...text.matchAll(/"((?:[^"\\\n]|\\.)*)"/g)].map(([, name]) =>
        plain(name.replace(/\\u([\da-f]{4})/gi, (_, code) => String.fromCharCode(parseInt(code, 16)))));
}

/**
 * @param {string[]} paths
 * @param {boolean} holdsResults
 */
function refusalOf(paths, holdsResults) {
    const blend = paths.find((path) => /\.blend$/i.test(path));
    if (blend) {
        return new Failure(`${blend} needs Blender to read it, which a page cannot run.`,
            `Export it from Blender as glTF, or bake it with the command: npx sconce view "${fileNameOf(blend)}"`);
    }
    const archive = paths.find((path) => /\.(zip|7z|rar|tar|t?gz)$/i.test(path));
    if (archive) return new Failure(`${archive} is an archive.`, 'Unpack it, and open the folder.');
    if (holdsResults) {
        return new Failure('This level is baked already.',
            'Open the model that it was made from. To walk through a baked folder, run: npx sconce view FOLDER');
    }
    const cause = paths.length === 0 ? 'There are no files in that.' :
        paths.length === 1 ? `${paths[0]} is not a kind of file that Sconce bakes.` :
        `None of these ${paths.length} files is a model or a scene file.`;
    return new Failure(cause, 'Export the model as .glb, .gltf, .fbx, .obj, .dae, .ply or .stl, and open that.');
}

/**
 * Scene files come first, and then the models that none of them names. Throws if there is nothing to bake.
 * @param {Folder} folder
 * @returns {Promise<{paths: string[], question?: string}>} With no question, the one path is obvious.
 */
export async function inputsIn(folder) {
    const all = [...folder.keys()].sort();
    const scenes = /** @type {string[]} */ ([]), results = /** @type {string[]} */ ([]), named = new Set();
    for (const [path, file] of folder) {
        if (!JSON_FILE.test(path)) continue;
        const text = await file.slice(0, SNIFFED_BYTES).text().catch(() => '');
        if (/"format"\s*:\s*"sconce-(baked-level|site)"/.test(text)) {
            results.push(folderOf(path));
        } else if (isScene(text) || all.length === 1) {
            scenes.push(path);
            for (const name of namesIn(text)) named.add(name);
        }
    }
    const models = all.filter((path) => MODEL.test(path) && !named.has(plain(path)));
    const paths = [...scenes.sort(), ...models].filter((path) => !results.some((result) => path.startsWith(result)));
    if (paths.length > 1) return {paths, question: 'Which of these do you want to bake?'};
    if (paths.length === 1) return {paths};
    if (all.length === 1 && IMAGE.test(all[0])) return {paths: all, question: 'Bake this picture as a heightmap?'};
    throw refusalOf(all, results.length > 0);
}

/**
 * What the results are called. A name such as scene.gltf says less than its folder's.
 * @param {string} path
 */
export function levelNameOf(path) {
    const stem = fileNameOf(path).replace(/\.[^.]*$/, ''), folder = fileNameOf(folderOf(path).slice(0, -1));
    return ((/^(scene|level|model)$/i.test(stem) && folder) || stem).replace(/^\.+/, '') || 'level';
}
