// The corridor game, built for the browser from the same main() as for the desktop.

import assert from 'node:assert/strict';
import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {after, before, test} from 'node:test';

import {eventually, folder, launchBrowser, newPage, picture, serve, whenPlaying} from './support.js';

let browser, address;

before(async () => {
    const assets = path.join(folder, 'assets'), site = path.join(folder, 'game');
    execFileSync('examples/corridor/make-assets',
        [assets, '--quality', 'draft', '--atlas', '256', '--samples', '2', '--bounces', '1', '--no-cache'],
        {stdio: 'pipe'});
    fs.mkdirSync(site);
    for (const file of ['index.html', 'start.js', 'game.js', 'game.wasm'])
        fs.copyFileSync(path.join('build/web/examples/corridor/dist', file), path.join(site, file));
    execFileSync('cmake', [`-DASSETS=${assets}`, `-DFOLDER=${site}`, '-P', 'cmake/SconceGameAssets.cmake']);
    address = await serve((name) => path.join(site, name));
    browser = await launchBrowser();
});
after(() => browser?.close());

/** Runs in the page, and keeps each title that it has had and the length of each sound that it has started. */
function listen() {
    window.titles = [];
    window.sounds = [];
    new MutationObserver(() => {
        if (document.title !== window.titles.at(-1)) window.titles.push(document.title);
    }).observe(document, {subtree: true, childList: true, characterData: true});
    const {start} = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.start = function(...words) {
        window.sounds.push(this.buffer.duration);
        start.apply(this, words);
    };
}

/** The mean of each channel, in codes. */
function meanColor({data}) {
    const sums = [0, 0, 0, 0];
    data.forEach((code, i) => sums[i % 4] += code);
    return sums.map((sum) => 4 * sum / data.length);
}

test('the autopilot plays the game to its end, with sound', async (t) => {
    const {page, faults} = await newPage(t, browser);
    await page.addInitScript(listen);
    await page.goto(`${address}/?arg=--demo&arg=3`);
    await whenPlaying(page);
    await page.waitForFunction(() => /won|lost/.test(document.title) || document.body.dataset.state !== 'playing');
    assert.deepEqual(faults, []);
    await whenPlaying(page);
    const titles = await page.evaluate(() => window.titles.filter((title) => title.startsWith('Corridor: ')));
    assert.deepEqual(titles, ['title', 'house', 'cellar', 'won'].map((state) => `Corridor: ${state}`));
    const sounds = await page.evaluate(() => window.sounds);
    assert.ok(sounds.some((seconds) => Math.abs(seconds - 0.7) < 0.01), 'a shot');
    await eventually('the furnace shows behind the last words', async () => {
        const shown = await picture(page), [red, , blue] = meanColor(shown);
        return red > 2 * blue && shown.data.some((code, i) => i % 4 === 2 && code > 200);
    });
});
