import assert from 'node:assert/strict';
import {execFileSync, spawnSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

import {folder} from '../web/support.js';

/** Installs the tarball in an empty project, as a user does, and returns the project's folder. */
export function installPackage() {
    const project = path.join(folder, 'a project');
    fs.mkdirSync(project);
    fs.writeFileSync(path.join(project, 'package.json'), '{"type": "module"}');
    const tarballs = fs.readdirSync('build/npm');
    assert.equal(tarballs.length, 1);
    execFileSync('npm', ['install', '--offline', '--no-audit', path.resolve('build/npm', tarballs[0])], {cwd: project});
    return project;
}

/** Returns the status, and what was printed. */
export function run(program, words, options = {}) {
    return spawnSync(program, words, {encoding: 'utf8', ...options});
}

/** Every file below a folder, by its name. */
export function contentsOf(top) {
    const names = fs.readdirSync(top, {recursive: true}).filter((name) => fs.statSync(path.join(top, name)).isFile());
    return Object.fromEntries(names.sort().map((name) => [name, fs.readFileSync(path.join(top, name))]));
}
