import assert from 'node:assert/strict';
import {execFileSync, spawnSync} from 'node:child_process';
import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import {setTimeout as delay} from 'node:timers/promises';

import {chromium} from 'playwright-core';
import {PNG} from 'pngjs';

export const SIZE = {width: 320, height: 200};
export const YARD = 'examples/first_game/level';

export const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'sconce-web-'));
export const sites = path.join(folder, 'sites');
process.on('exit', () => fs.rmSync(folder, {recursive: true}));

export function sconce(...words) {
    const outcome = spawnSync(process.env.SCONCE_PROGRAM ?? 'build/sconce', words, {encoding: 'utf8'});
    assert.equal(outcome.status, 0, outcome.stderr);
}

/** Bakes the first game's level, after `edit` has changed its scene file. */
export function bakeYard(name, targets, edit = () => {}) {
    const source = path.join(folder, `${name}-source`), baked = path.join(folder, name);
    fs.cpSync(YARD, source, {recursive: true});
    const scene = JSON.parse(fs.readFileSync(`${source}/scene.json`, 'utf8'));
    edit(scene, source);
    fs.writeFileSync(`${source}/scene.json`, JSON.stringify(scene));
    sconce('bake', `${source}/scene.json`, '-o', baked, '--quality', 'draft', '--atlas', '128', '--no-cache',
        ...targets.flatMap((target) => ['--target', target]));
    return baked;
}

/** Exports a level into `sites`, and returns the site's folder. */
export function exportSite(level, name) {
    sconce('export', level, '--web', '-o', path.join(sites, name));
    return path.join(sites, name);
}

/** Draws with a real GPU's defaults, unless `options` say otherwise. */
export function render(level, ...options) {
    const file = path.join(folder, 'render.png');
    const defaults = [['--size', `${SIZE.width}x${SIZE.height}`], ['--msaa', '4'], ['--anisotropy', '8']];
    sconce('render', level, '-o', file, ...defaults.filter(([name]) => !options.includes(name)).flat(), ...options);
    return PNG.sync.read(fs.readFileSync(file));
}

/** The mean difference in codes, and the share of pixels that are plainly unlike. */
export function difference(a, b) {
    assert.deepEqual([a.width, a.height], [b.width, b.height]);
    let sum = 0, unlike = 0;
    for (let i = 0; i < a.data.length; i += 4) {
        const gaps = [0, 1, 2].map((channel) => Math.abs(a.data[i + channel] - b.data[i + channel]));
        sum += (gaps[0] + gaps[1] + gaps[2]) / 3;
        if (Math.max(...gaps) > 40) ++unlike;
    }
    return {mean: sum / (a.width * a.height), unlike: unlike / (a.width * a.height)};
}

export function assertAlike(t, shown, rendered) {
    const {mean, unlike} = difference(shown, rendered);
    t.diagnostic(`mean difference ${mean.toFixed(2)} codes`);
    assert.ok(mean < 1.5 && unlike < 0.003, `${mean} codes, and ${unlike} of the pixels`);
}

export async function eventually(what, check) {
    for (const deadline = Date.now() + 60_000; !await check(); await delay(20)) {
        assert.ok(Date.now() < deadline, what);
    }
}

/**
 * Serves files on loopback as the plainest host would. `fileFor` maps a path to a file. `meddle` is given the path, the
 * response and the file's bytes first, and returns true if it has seen to the answer.
 */
export async function serve(fileFor, meddle = () => false) {
    const types = {'.html': 'text/html', '.js': 'text/javascript', '.mjs': 'text/javascript', '.css': 'text/css'};
    const server = http.createServer((request, response) => {
        const {pathname} = new URL(request.url, 'http://localhost');
        const name = decodeURIComponent(pathname).replace(/\/$/, '/index.html');
        fs.readFile(fileFor(name), (error, bytes) => {
            response.statusCode = error ? 404 : 200;
            response.setHeader('Content-Type', types[path.extname(name)] ?? 'text/plain');
            if (!meddle(name, response, bytes)) response.end(bytes);
        });
    });
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    server.unref();
    return `http://127.0.0.1:${server.address().port}`;
}

export function launchBrowser() {
    return chromium.launch({
        executablePath: process.env.CHROMIUM ?? execFileSync('which', ['chromium'], {encoding: 'utf8'}).trim(),
        args: ['--enable-unsafe-swiftshader', '--disable-quic', '--disable-sync'],
    });
}

/** A page that is closed when the test ends, and that keeps what it asked for and what went wrong. */
export async function newPage(test, browser, options = {}) {
    const page = await browser.newPage({viewport: SIZE, ...options});
    test.after(() => page.close());
    page.setDefaultTimeout(120_000);
    const requests = [], faults = [];
    page.on('request', (request) => requests.push(request.url()));
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => {
        if (message.type() === 'error' || /INVALID_|GL_ERROR/.test(message.text())) faults.push(message.text());
    });
    return {page, requests, faults};
}

export async function whenPlaying(page) {
    await page.waitForSelector('body[data-state=playing], body[data-state=failed]', {state: 'attached'});
    assert.equal(await page.getAttribute('body', 'data-state'), 'playing', await page.innerText('body'));
}

/** Waits for the finest textures, and for a frame that has them. */
export async function whenRefined(page) {
    await page.waitForSelector('body[data-refined]', {state: 'attached'});
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
}

/** What the screen shows, without the player's labels and buttons. */
export async function picture(page) {
    return PNG.sync.read(await page.screenshot({style: '#overlay { opacity: 0; }'}));
}

/** Waits until the page shows the rendered picture. */
export function whenShowing(what, page, rendered) {
    return eventually(what, async () => {
        const {mean, unlike} = difference(await picture(page), rendered);
        return mean < 1.5 && unlike < 0.003;
    });
}

/** Takes the context away, or gives it back. */
export function setContext(page, present) {
    return page.evaluate((restore) => {
        const canvas = document.querySelector('canvas');
        window.loser ??= canvas.getContext('webgl2').getExtension('WEBGL_lose_context');
        window.loser[restore ? 'restoreContext' : 'loseContext']();
        const event = restore ? 'webglcontextrestored' : 'webglcontextlost';
        return new Promise((resolve) => canvas.addEventListener(event, () => resolve(), {once: true}));
    }, present);
}
