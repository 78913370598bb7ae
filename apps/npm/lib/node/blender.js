// Finds and runs Blender, as src/formats/import/blend/blender_process.cpp does natively, and on Windows too.

import {spawn} from 'node:child_process';
import {once} from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const onWindows = process.platform === 'win32';
const PROGRAM = onWindows ? 'blender.exe' : 'blender';

/** @param {string} file */
function isProgram(file) {
    try {
        fs.accessSync(file, fs.constants.X_OK);
        return fs.statSync(file).isFile();
    } catch {
        return false;
    }
}

/** @param {string} place The program, its folder, or a macOS bundle. */
const programsAt = (place) => [place, path.join(place, PROGRAM), path.join(place, 'Contents/MacOS/Blender')];

/** @param {string} name */
const onPath = (name) =>
    (process.env.PATH ?? '').split(path.delimiter).filter(path.isAbsolute).map((folder) => path.join(folder, name));

/** @param {string} folder An install or a download has its version in its name, so the newest comes first. */
function installsIn(folder) {
    try {
        return fs.readdirSync(folder).filter((name) => /^blender/i.test(name))
            .sort((a, b) => b.localeCompare(a, 'en', {numeric: true})).map((name) => path.join(folder, name))
            .filter((place) => path.basename(place) === PROGRAM || fs.statSync(place).isDirectory());
    } catch {
        return [];
    }
}

function usualFolders() {
    const home = os.homedir();
    if (onWindows) {
        return [process.env.ProgramFiles, process.env['ProgramFiles(x86)']].flatMap((programs) => programs ?
            [path.join(programs, 'Blender Foundation'), path.join(programs, 'Steam/steamapps/common')] : []);
    }
    const steam = process.platform === 'darwin' ? 'Library/Application Support/Steam' : '.local/share/Steam';
    return ['/snap/bin', '/Applications', `${home}/Applications`, '/opt', home, `${home}/${steam}/steamapps/common`,
        `${home}/${steam}/steamapps/common/Blender`];
}

function findBlender() {
    const named = process.env.SCONCE_BLENDER;
    if (!named) {
        const installs = () => usualFolders().flatMap(installsIn).flatMap(programsAt);
        return onPath(PROGRAM).find(isProgram) ?? installs().find(isProgram);
    }
    const places = [...named === path.basename(named) ? onPath(named) : [], ...programsAt(path.resolve(named))];
    const found = places.find(isProgram);
    if (!found) throw new Error(`SCONCE_BLENDER names ${named}, which is not a program; get Blender from blender.org`);
    return found;
}

/**
 * Resolves to null if there is no Blender.
 * @param {string[]} words
 * @param {string} scratch For its temporary files.
 * @param {AbortSignal} signal
 * @returns {Promise<{status: number, output: string} | null>}
 */
export async function runBlender(words, scratch, signal) {
    const blender = findBlender();
    if (!blender) return null;
    const kept = Object.entries(process.env).filter(([name]) => !/^(PYTHON.*|PATH|TMPDIR|TMP|TEMP)$/i.test(name));
    // A distribution's Blender takes its Python's library from beside the first Python on the PATH, be it conda's.
    const PATH = path.dirname(fs.realpathSync(blender)) + path.delimiter + process.env.PATH;
    const env = {...Object.fromEntries(kept), PATH, TMPDIR: scratch, TMP: scratch, TEMP: scratch};
    const child = spawn(blender, words, {env, signal, stdio: ['ignore', 'pipe', 'pipe'], windowsHide: true});
    let output = '';
    for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', (text) => output += text);
    const [status, killer] = await once(child, 'close').catch((error) => {
        throw new Error(`${blender} cannot be started: ${error.code}`);
    });
    return {status: status ?? 128 + os.constants.signals[/** @type {NodeJS.Signals} */ (killer)], output};
}
