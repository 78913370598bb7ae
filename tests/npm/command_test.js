// `npx sconce`, installed from the tarball, against the native command.

import assert from 'node:assert/strict';
import {spawn} from 'node:child_process';
import {once} from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import {test} from 'node:test';

import {assertAlike, folder, render, sconce as native, YARD} from '../web/support.js';
import {contentsOf, installPackage, run} from './support.js';

const NATIVE = path.resolve(process.env.SCONCE_PROGRAM ?? 'build/sconce');
const SMALL = ['--quality', 'draft', '--atlas', '128'];
const project = installPackage(), program = path.join(project, 'node_modules/.bin/sconce');
const scene = 'le niveau é/scene.json', at = (name) => path.join(project, name);
fs.cpSync(YARD, at('le niveau é'), {recursive: true});

const attempt = (words, options) => run(program, words, {cwd: project, ...options});

function sconce(...words) {
    const outcome = attempt(words);
    assert.equal(outcome.status, 0, outcome.stderr);
    return outcome;
}

function assertSameFacts(file) {
    const [{bounds, size, ...ours}, {bounds: nativeBounds, size: nativeSize, ...theirs}] =
        [sconce('info', file, '--json'), run(NATIVE, ['info', file, '--json'])].map(({stdout}) => JSON.parse(stdout));
    assert.deepEqual(ours, theirs, file);
    const expected = [nativeBounds, nativeSize].flat(2);
    [bounds, size].flat(2).forEach((value, i) =>
        assert.ok(Math.abs(value - expected[i]) <= 1e-4 * Math.max(...nativeSize), `${file}: ${bounds}`));
}

test('npx finds the command', () => {
    const {stdout} = run('npx', ['--no', '--', 'sconce', '--version'], {cwd: project});
    assert.equal(stdout, run(NATIVE, ['--version']).stdout);
});

test('the verbs take the native flags', () => {
    const flagsOf = ({stdout}) => stdout.match(/--[a-z-]+/g);
    for (const verb of ['bake', 'info', 'export']) {
        assert.deepEqual(flagsOf(sconce(verb, '--help')), flagsOf(run(NATIVE, [verb, '--help'])));
    }
});

test('a bake has the native light, on every target', (t) => {
    for (const target of ['desktop', 'mobile', 'float']) {
        sconce('bake', scene, '-o', `out/${target}`, ...SMALL, '--target', target);
        native('bake', at(scene), '-o', path.join(folder, target), ...SMALL, '--target', target);
        assertAlike(t, render(at(`out/${target}`)), render(path.join(folder, target)));
    }
});

test('threads and the cache leave the bytes alone', () => {
    const [one, all, again] = [['--threads', '1', '--no-cache'], [], []].map((flags) => {
        const {stderr} = sconce('bake', scene, '-o', 'out/same', ...SMALL, ...flags);
        const files = {...contentsOf(at('out/same')), 'report.json': null};
        return {files, reused: stderr.includes('nothing has changed')};
    });
    assert.deepEqual(all.files, one.files);
    assert.deepEqual(again.files, one.files);
    assert.deepEqual([all.reused, again.reused], [false, true]);
});

test('exports are the native ones', () => {
    sconce('bake', scene, '-o', 'out/yard', ...SMALL);
    sconce('export', 'out/yard', '--web', '-o', 'out/site');
    native('export', at('out/yard'), '--web', '-o', path.join(folder, 'site'));
    assert.deepEqual(contentsOf(at('out/site')), contentsOf(path.join(folder, 'site')));
    sconce('export', 'out/yard', '-o', 'new/folder/yard.glb');
    native('export', at('out/yard'), '-o', path.join(folder, 'yard.glb'));
    const factsOf = (file) => run(NATIVE, ['info', file]).stdout;
    assert.match(factsOf(at('new/folder/yard.glb')), /^triangles +[1-9]/);
    assert.equal(factsOf(at('new/folder/yard.glb')), factsOf(path.join(folder, 'yard.glb')));
});

test('files follow the umask, and the user\'s own are kept', () => {
    const umask = process.umask(0o027);
    sconce('bake', scene, '-o', 'out/private', ...SMALL);
    fs.writeFileSync(at('out/private/notes.txt'), 'mine');
    sconce('bake', scene, '-o', 'out/private', ...SMALL);
    process.umask(umask);
    assert.equal(fs.statSync(at('out/private/level.glb')).mode & 0o777, 0o640);
    assert.equal(fs.readFileSync(at('out/private/notes.txt'), 'utf8'), 'mine');
});

test('it reads each format as the native command does', () => {
    const models = /\.(obj|gltf|glb|fbx|dae|ply|stl)$/;
    const places = ['tests/data/source', `${process.env.SCONCE_DATA ?? '../shared'}/formats`].filter(fs.existsSync);
    const files = places.flatMap((place) => fs.readdirSync(place, {recursive: true})
        .filter((name) => models.test(name)).map((name) => path.resolve(place, name)));
    assert.ok(files.length > 0);
    for (const file of [...files, path.resolve('tests/data/baked-v1/every-key')]) assertSameFacts(file);
});

test('a .blend goes through Blender, or is told how to get it', (t) => {
    const script = 'import bpy, sys; bpy.ops.wm.save_as_mainfile(filepath=sys.argv[-1])';
    const words = ['--background', '--factory-startup', '--python-expr', script, '--', at('a cube.blend')];
    if (run('blender', words).error) return t.skip('Blender is not installed');
    assertSameFacts(at('a cube.blend'));
    const {status, stderr} = attempt(['info', 'a cube.blend'], {env: {...process.env, SCONCE_BLENDER: 'nowhere'}});
    assert.equal(status, 1);
    assert.match(stderr, /^error: .*blender\.org/);
});

test('what it cannot do is refused with the reason', () => {
    fs.writeFileSync(at('cut.glb'), 'glTF');
    for (const [words, status, message] of [
        [['info', 'absent.obj'], 1, /^error: absent.obj: no such file/],
        [['info', 'cut.glb'], 1, /^error: cut.glb: /],
        [['bake', scene, '-o', 'out/x', '--denoise', 'oidn'], 1, /does not run in WebAssembly/],
        [['bake', scene, '-o', '.'], 1, /working folder/],
        [['render', scene, '-o', 'x.png'], 1, /has no renderer/],
        [['bake', scene], 2, /--output is required/],
        [['view'], 2, /takes its input first/],
        [['view', scene, '--watch'], 2, /only the native/],
        [['page', '--port', 'x'], 2, /--port takes/],
    ]) {
        const outcome = attempt(words);
        assert.equal(outcome.status, status, words.join(' '));
        assert.match(outcome.stderr, message);
    }
});

test('a bake does not replace its input, under any name', () => {
    sconce('bake', scene, '-o', 'out/own', ...SMALL, '--target', 'float');
    fs.linkSync(at('out/own/level.glb'), at('linked.glb'));
    const before = contentsOf(at('out/own'));
    assert.equal(attempt(['bake', 'linked.glb', '-o', 'out/own', ...SMALL]).status, 1);
    assert.deepEqual(contentsOf(at('out/own')), before);
});

// On the way, Embree builds and frees a tree of millions of triangles.
test('a level that needs more than 4 GB is refused for that', () => {
    const side = 8192, heights = at('wide.r16');
    fs.writeFileSync(heights, Buffer.alloc(2 * side * side, 1));
    const terrain = {heightmap: heights, size: [100, 100], height: 1};
    fs.writeFileSync(at('wide.json'), JSON.stringify({version: 1, terrain}));
    const {status, stderr} = attempt(['bake', 'wide.json', '-o', 'out/wide', '--atlas', '4096']);
    assert.equal(status, 1);
    assert.match(stderr, /^error: wide.json: out of memory: WebAssembly has 4 GB/m);
});

test('Ctrl-C leaves the earlier bake', async () => {
    sconce('bake', scene, '-o', 'out/kept', ...SMALL);
    const before = contentsOf(at('out/kept'));
    const endless = ['--atlas', '512', '--samples', '60000'];
    const child = spawn(program, ['bake', scene, '-o', 'out/kept', ...endless], {cwd: project});
    await once(child.stderr, 'data');
    child.kill('SIGINT');
    assert.deepEqual(await once(child, 'exit'), [130, null]);
    assert.deepEqual(contentsOf(at('out/kept')), before);
});

test('view serves the level, and nothing beside it', async (t) => {
    const child = spawn(program, ['view', scene, ...SMALL], {cwd: project});
    t.after(() => child.kill());
    const [address] = String(await once(child.stdout, 'data')).match(/http:\S+/);
    assert.equal((await (await fetch(`${address}site.json`)).json()).title, 'scene');
    assert.equal((await fetch(`${address}..%2Fbaked%2Fscene%2Freport.json`)).status, 404);
});
