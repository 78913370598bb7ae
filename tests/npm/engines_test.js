// Each example in a project of its own, made from the tarball: from an import map, and built by Vite.

import assert from 'node:assert/strict';
import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {after, test} from 'node:test';

import {ENGINES} from '../web/engines/stage.js';
import {difference, eventually, launchBrowser, newPage, picture, render, serve, YARD} from '../web/support.js';
import {installPackage} from './support.js';

const project = installPackage(), at = (...names) => path.join(project, ...names);
const npm = (...words) => execFileSync('npm', words, {cwd: project, encoding: 'utf8'});
const wanted = ENGINES.flatMap((engine) =>
    Object.entries(JSON.parse(fs.readFileSync(`examples/${engine}/package.json`)).dependencies));
npm('install', '--no-audit', ...wanted.map((entry) => entry.join('@')), 'vite@6', 'typescript@5', '@types/three');
for (const output of ['public/level.glb', 'baked'])
    npm('exec', '--', 'sconce', 'bake', path.resolve(YARD, 'scene.json'), '-o', output, '--quality=draft',
        '--no-cache');
const expected = render(at('baked'));
const browser = await launchBrowser();
after(() => browser.close());

async function assertLitAndMoving(t, folder) {
    const {page, faults} = await newPage(t, browser);
    await page.goto(await serve((name) => name === '/level.glb' ? at('public', name) : path.join(folder, name)));
    // Each engine has a tone curve of its own, and none has the particles.
    await eventually('the level is lit', async () => difference(await picture(page), expected).mean < 20);
    const first = await picture(page);
    await eventually('the ball moves', async () => difference(await picture(page), first).unlike > 0.002);
    assert.deepEqual(faults, []);
}

for (const engine of ENGINES) {
    test(`the example for ${engine}`, async (t) => {
        for (const name of ['index.html', 'main.js']) fs.copyFileSync(`examples/${engine}/${name}`, at(name));
        await t.test('runs from its import map', (t) => assertLitAndMoving(t, project));
        await t.test('is built by Vite', (t) => {
            npm('exec', '--', 'vite', 'build', '--target=es2022', '--logLevel=error');
            return assertLitAndMoving(t, at('dist'));
        });
        await t.test('has types', () => {
            npm('exec', '--', 'tsc', 'main.js', '--checkJs', '--noEmit', '--strict', '--skipLibCheck', '--target',
                'es2022',
                '--module', 'esnext', '--moduleResolution', 'bundler');
        });
    });
}
