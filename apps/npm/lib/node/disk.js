/** @import {FileSystem} from '../../wasm/threads.js' */
/** @import {Paths} from './paths.js' */
import fs from 'node:fs';
import path from 'node:path';

/**
 * Makes the machine's files the baker's. Emscripten's NODEFS does that, with the mends below.
 * @param {FileSystem} files
 * @param {Paths} paths
 * @param {string} workingFolder
 */
export function mountDisk(files, paths, workingFolder) {
    const {NODEFS} = files.filesystems, {getattr, setattr, readlink} = NODEFS.node_ops;
    const umask = process.umask();

    NODEFS.realPath = (node) => paths.outward(files.getPath(node));
    NODEFS.node_ops.lookup = (parent, name) =>
        NODEFS.createNode(parent, name, NODEFS.getMode(paths.outward(path.posix.join(files.getPath(parent), name))));
    NODEFS.node_ops.readlink = (node) => paths.inward(readlink(node));
    // It numbers files by their names, and the baker must know when two names are one file. A share may give 0.
    NODEFS.node_ops.getattr = (node) =>
        ({...getattr(node), ino: fs.lstatSync(NODEFS.realPath(node), {bigint: true}).ino || node.id});
    // It would let everyone write to each file that it makes.
    NODEFS.node_ops.setattr = (node, {mode, ...rest}) =>
        setattr(node, {...rest, mode: mode === undefined || files.isDir(node.mode) ? mode : mode & ~umask});

    // Windows calls a folder with an icon of its own, such as Documents, read-only, and lets anyone write in it.
    files.ignorePermissions = process.platform === 'win32';
    files.root = null;
    files.mount(NODEFS, {root: paths.outward('/')}, '/');
    files.chdir(paths.inward(workingFolder));
}
