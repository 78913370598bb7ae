import assert from 'node:assert/strict';
import {execFileSync, spawnSync} from 'node:child_process';
import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';

import {chromium} from 'playwright-core';
import {PNG} from 'pngjs';

export const SIZE = {width: 320, height: 200};
export const YARD = 'examples/first_game/level';

export const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'sconce-web-'));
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

export function render(level, ...options) {
    const file = path.join(folder, 'render.png');
    sconce('render', level, '-o', file, '--size', `${SIZE.width}x${SIZE.height}`, ...options);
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

/** Serves files on loopback as the plainest host would. `fileFor` maps a path to a file. */
export async function serve(fileFor) {
    const types = {'.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css'};
    const server = http.createServer((request, response) => {
        const {pathname} = new URL(request.url, 'http://localhost');
        const name = decodeURIComponent(pathname).replace(/\/$/, '/index.html');
        fs.readFile(fileFor(name), (error, bytes) => {
            response.writeHead(error ? 404 : 200, {'Content-Type': types[path.extname(name)] ?? 'text/plain'});
            response.end(bytes);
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
    assert.equal(await page.getAttribute('body', 'data-state'), 'playing', await page.textContent('body'));
}

/** What the screen shows, without the player's labels and buttons. */
export async function picture(page) {
    return PNG.sync.read(await page.screenshot({style: '#overlay { opacity: 0; }'}));
}
