// The baker has POSIX paths on every system. On Windows, each drive or share is a folder of its root:
// C:\levels\hall.glb is /C:/levels/hall.glb, and \\server\art\hall.glb is /\\server\art/hall.glb.

import path from 'node:path';

/**
 * @typedef {object} Paths
 * @property {(typed: string) => string} inward The baker's path for the system's. A relative one stays relative.
 * @property {(absolute: string) => string} outward The system's path for the baker's.
 * @property {(text: string) => string} shown A message, with paths that the system takes.
 */

/** @type {Paths} */
const POSIX = {inward: (typed) => typed, outward: (absolute) => absolute, shown: (text) => text};

/**
 * @param {string} platform As `process.platform`.
 * @param {string} workingFolder
 * @returns {Paths}
 */
export function pathsOn(platform, workingFolder) {
    if (platform !== 'win32') return POSIX;
    return {
        inward(typed) {
            const plain = typed.replace(/^\\\\\?\\UNC\\/i, '\\\\').replace(/^\\\\\?\\/, '');
            if (path.win32.parse(plain).root === '') return plain.replaceAll('\\', '/');
            const absolute = path.win32.resolve(workingFolder, plain), {root} = path.win32.parse(absolute);
            const top = root.slice(0, -1).replace(/^[a-z]:/, (drive) => drive.toUpperCase());
            return `/${top}/${absolute.slice(root.length).replaceAll('\\', '/')}`;
        },
        outward(absolute) {
            const [, top, rest = ''] = /^\/([A-Za-z]:|\\\\[^/]+)(?:\/(.*))?$/s.exec(absolute) ?? [];
            return (top ? `${top}/${rest}` : absolute).replaceAll('/', '\\');
        },
        shown: (text) => text.replace(/(?<=^|[\s'"(])\/(?=[A-Za-z]:\/|\\\\)/g, ''),
    };
}
