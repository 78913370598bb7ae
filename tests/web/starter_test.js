// The starter project, copied out of an installed Sconce and built for the browser.

import assert from 'node:assert/strict';
import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {after, test} from 'node:test';

import {difference, eventually, folder, launchBrowser, newPage, picture, serve, whenPlaying} from './support.js';

const game = path.join(folder, 'starter');
execFileSync('tests/package/package_test.sh', ['build', 'starter_for_web', game]);
const browser = await launchBrowser();
after(() => browser.close());

test('the starter draws its yard, and a walk forward collects a coin', async (t) => {
    const {page, faults} = await newPage(t, browser);
    await page.goto(await serve((name) => path.join(game, name)));
    await whenPlaying(page);
    await eventually('the game counts its coins', async () => (await page.title()).startsWith('Coins left: '));
    const title = await page.title(), start = await picture(page);
    await page.keyboard.down('w');
    await eventually('a coin has gone', async () => await page.title() !== title);
    assert.ok(difference(await picture(page), start).unlike > 0.02);
    assert.deepEqual(faults, []);
});

test('a file that the host lacks is named', async (t) => {
    const {page} = await newPage(t, browser);
    assert.ok(fs.existsSync(path.join(game, 'assets/shine.glsl')));
    await page.goto(await serve((name) => path.join(game, name.replace('shine', 'absent'))));
    await page.getByText('404 for assets/shine.glsl').waitFor();
});
