// The package in Windows' own build of Node.js, under Wine.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {after, before, test} from 'node:test';

import {folder, YARD} from '../web/support.js';
import {contentsOf, installPackage, run} from './support.js';

const SMALL = ['--quality', 'draft', '--atlas', '64', '--samples', '8'];
const NODE = path.resolve('build/wasm/windows/node.exe'), WINEPREFIX = path.resolve('build/wasm/wine');
const env = {...process.env, WINEPREFIX, WINEDEBUG: '-all', WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe=',
    LC_ALL: 'C.UTF-8'};

// The project is on the drive P:, and the art is on Q: and on a share.
const project = installPackage(), art = path.join(folder, 'art');
fs.cpSync(YARD, path.join(art, 'Zoë 灯'), {recursive: true});

before(() => {
    run('wine', ['winecfg', '-v', 'win10'], {env, stdio: 'ignore'});
    for (const [device, target] of [['p:', project], ['q:', art], ['unc/server/art', art]]) {
        const link = path.join(WINEPREFIX, 'dosdevices', device);
        fs.mkdirSync(path.dirname(link), {recursive: true});
        fs.rmSync(link, {force: true});
        fs.symlinkSync(target, link);
    }
});
after(() => run('wineserver', ['--kill'], {env}));

function sconce(...words) {
    const log = path.join(folder, 'wine.log'), file = fs.openSync(log, 'w');  // Node takes no pipe from Wine.
    const {status} = run('wine', [NODE, 'node_modules\\sconce\\bin\\sconce.js', ...words],
        {cwd: project, env, stdio: [fs.openSync(NODE), file, file]});
    fs.closeSync(file);
    return {status, output: fs.readFileSync(log, 'utf8')};
}

function succeed(...words) {
    const {status, output} = sconce(...words);
    assert.equal(status, 0, output);
    return output;
}

const levelIn = (place) => ({...contentsOf(place), 'report.json': null});

test('a bake from one drive to another has the same bytes as on Linux, and replaces the last', () => {
    const linux = path.join(folder, 'linux');
    run(path.join(project, 'node_modules/.bin/sconce'), ['bake', `${YARD}/scene.json`, '-o', linux, ...SMALL]);
    succeed('bake', 'Q:\\Zoë 灯\\scene.json', '-o', '.\\out\\my level\\', ...SMALL);
    fs.writeFileSync(path.join(project, 'out/my level/notes.txt'), 'mine');
    assert.match(succeed('bake', 'q:/ZOË 灯/Scene.JSON', '-o', 'P:\\out\\my level', ...SMALL),
        /Baked P:\/out.*\n.*reused/);
    assert.deepEqual(levelIn(path.join(project, 'out/my level')),
        {...levelIn(linux), 'notes.txt': Buffer.from('mine')});
});

test('a share is read and written', () => {
    succeed('bake', '\\\\server\\art\\Zoë 灯\\scene.json', '-o', '\\\\server\\art\\baked', ...SMALL);
    succeed('export', '\\\\server\\art\\baked', '--web', '-o', 'site');
    succeed('export', 'Q:\\baked', '-o', '\\level.glb');
    for (const file of ['site/index.html', 'level.glb']) assert.ok(fs.existsSync(path.join(project, file)), file);
});

test('a scene file names a model on another drive', () => {
    const scene = {version: 1, objects: [{model: 'Q:\\Zoë 灯\\block.obj'}]};
    fs.writeFileSync(path.join(project, 'far.json'), JSON.stringify(scene));
    assert.match(succeed('info', 'far.json'), /^triangles +12$/m);
});

test('an error names the path as Windows takes it', () => {
    assert.deepEqual(sconce('info', 'Q:\\absent.fbx'),
        {status: 1, output: 'error: Q:/absent.fbx: no such file or folder\n'});
});
