import assert from 'node:assert/strict';
import fs from 'node:fs';
import {createRequire} from 'node:module';
import path from 'node:path';
import {test} from 'node:test';
import {pathToFileURL} from 'node:url';

import {YARD} from '../web/support.js';
import {contentsOf, installPackage, run} from './support.js';

const SMALL = {quality: 'draft', atlas: 128, cache: false};
const project = installPackage(), scene = `${YARD}/scene.json`, at = (name) => path.join(project, name);
const {bake, bakeGltf, exportGltf, exportSite, info, SconceError} =
    await import(pathToFileURL(createRequire(at('index.js')).resolve('sconce')));

test('a bake tells its progress, and gives its report', async () => {
    const steps = [];
    const report = await bake(pathToFileURL(scene), at('yard'),
        {...SMALL, samples: 5, targets: ['mobile', 'float'], onProgress: (step) => steps.push(step)});
    assert.deepEqual([report.samples, report.pages[0].width], [5, 128]);
    assert.deepEqual(report.compression.map(({target}) => target), ['mobile', 'float']);
    assert.ok(steps.some(({stage}) => stage === 'gather'));
    assert.deepEqual(steps, steps.toSorted((a, b) => a.fraction - b.fraction));
    assert.ok(steps.at(-1).fraction > 0.9 && steps.at(-1).fraction <= 1);

    assert.equal((await info(at('yard'))).lightmaps, report.pages.length);
    await exportGltf(at('yard'), at('yard.glb'), {onWarning: () => {}});
    assert.ok((await info(at('yard.glb'))).triangles > 0);
    await exportSite(at('yard'), at('site'));
    assert.ok(fs.existsSync(at('site/index.html')));
});

test('a bake into one file is a bake and an export', async () => {
    const options = {...SMALL, samples: 5, targets: ['mobile', 'float'], onWarning: () => {}};
    await bakeGltf(scene, at('one.glb'), options);
    assert.ok(fs.readFileSync(at('one.glb')).equals(fs.readFileSync(at('yard.glb'))));
    await assert.rejects(bake(scene, at('one.glb')), {name: 'TypeError', message: /bakeGltf/});
});

test('warnings and errors come as text', async () => {
    fs.writeFileSync(at('-a.obj'), 'mtllib absent.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n');
    const warnings = [];
    await info(at('-a.obj'), {onWarning: (message) => warnings.push(message)});
    assert.match(warnings.join(), /absent\.mtl/);
    await assert.rejects(info('--json'),
        (error) => error instanceof SconceError && /^--json: no such/.test(error.message));
    await assert.rejects(bake(scene, at('x'), {atlas: 3}), {name: 'TypeError', message: /--atlas/});
    await assert.rejects(bake(scene, at('x'), {atlass: 64}), {name: 'TypeError', message: /"atlass"/});
    await assert.rejects(bake(scene), {name: 'TypeError', message: /not a path/});
});

test('a cancelled bake leaves the earlier one, and so does a listener that throws', async () => {
    await bake(scene, at('kept'), SMALL);
    const before = contentsOf(at('kept')), endless = {...SMALL, atlas: 512, samples: 60_000};
    const stop = new AbortController();
    const onProgress = ({stage}) => stage === 'gather' && stop.abort();
    await assert.rejects(bake(scene, at('kept'), {...endless, signal: stop.signal, onProgress}), {name: 'AbortError'});
    await assert.rejects(bake(scene, at('kept'), {...endless, signal: stop.signal}), {name: 'AbortError'});
    await assert.rejects(bake(scene, at('kept'), {...endless, onProgress: () => assert.fail('mine')}), /mine/);
    assert.deepEqual(contentsOf(at('kept')), before);
});

test('bakes into one folder take turns', async () => {
    await Promise.all([1, 2, 3].map((seed) => bake(scene, at('shared/level'), {...SMALL, seed})));
    assert.deepEqual(fs.readdirSync(at('shared')), ['level']);
    assert.ok((await info(at('shared/level'))).lightmaps > 0);
});

test('the types fit a right call, and not a wrong one', () => {
    fs.writeFileSync(at('user.ts'), `import {bake, info} from 'sconce';
        const {texels}: {texels: number} = await bake('a.glb', 'out', {onProgress: ({fraction}) => fraction.toFixed()});
        const [[x]]: number[][] = (await info('a.glb')).bounds;
        // @ts-expect-error
        await bake('a.glb', 'out', {quality: 'best'});`);
    const flags = ['--strict', '--noEmit', '--module', 'nodenext', '--target', 'es2022', 'user.ts'];
    const {status, stdout} = run(path.resolve('node_modules/.bin/tsc'), flags, {cwd: project});
    assert.equal(status, 0, stdout);
});
