// The page's only requests, besides its scripts: plain fetches of files in its own site.

/** @import {Folder} from './dropped.js' */
import {Failure, RECONNECT} from '../player/failure.js';

/** @param {string} path From the top of the site. */
export async function fetchOwn(path) {
    const dropped = () => Promise.reject(new Failure(`The connection was lost while fetching ${path}.`, RECONNECT));
    const response = await fetch(new URL(`../${path}`, import.meta.url)).catch(dropped);
    if (response.ok) return response.blob().catch(dropped);
    throw new Failure(`The server answers ${response.status} for ${path}.`,
        'If trying again does not help, the site\'s owner should upload all of it again.');
}

/**
 * @param {string} folder
 * @param {string[]} names
 * @returns {Promise<Folder>}
 */
export async function fetchFolder(folder, names) {
    const blobs = await Promise.all(names.map((name) => fetchOwn(`${folder}/${name}`)));
    return new Map(blobs.map((blob, i) => [`${folder}/${names[i]}`, blob]));
}

/**
 * Returns a function that fetches a file and makes something of it once, unless that fails.
 * @template T
 * @param {string} path
 * @param {(bytes: Uint8Array<ArrayBuffer>) => Promise<T>} make
 * @returns {() => Promise<T>}
 */
export function madeOnce(path, make) {
    /** @type {Promise<T> | undefined} */
    let made;
    return () => made ??= fetchOwn(path).then(async (blob) => make(new Uint8Array(await blob.arrayBuffer())))
        .catch((error) => {
            made = undefined;
            throw error;
        });
}
