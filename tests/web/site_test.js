// The site between its server and the browser: all that can fail, and exporting again.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {after, test} from 'node:test';
import {pathToFileURL} from 'node:url';

import {PNG} from 'pngjs';

import {assertAlike, bakeYard, difference, eventually, exportSite, launchBrowser, newPage, picture, render, serve,
    setContext, sites, whenPlaying, whenRefined} from './support.js';

const STILL = '?paused&detail=low';
const level = bakeYard('yard', ['desktop']);
const yard = exportSite(level, 'yard');
const PACK = JSON.parse(fs.readFileSync(`${yard}/site.json`, 'utf8')).level[0].path;
const browser = await launchBrowser();
after(() => browser.close());

const serveSite = async (name, meddle) => `${await serve((file) => path.join(sites, name, file), meddle)}/`;

/** Waits for a failure that matches, and has a way on. */
async function assertFails(page, cause) {
    await page.waitForSelector('body[data-state=failed]', {state: 'attached'});
    assert.match(await page.innerText('#message'), cause);
    assert.notEqual(await page.innerText('#advice'), '');
    assert.ok(await page.getByRole('button', {name: 'Try again'}).isVisible());
}

async function assertPlaysAfter(page, label) {
    await Promise.all([page.waitForEvent('load'), page.getByRole('button', {name: label}).click()]);
    await whenPlaying(page);
}

// Each answers in the file's place, and the page must then say so.
const FAULTS = {
    missing: [(response) => response.writeHead(404).end(), 'The server answers 404 for FILE'],
    refused: [(response) => response.writeHead(503).end(), 'The server answers 503 for FILE'],
    cut: [(response, bytes) => response.end(bytes.subarray(0, 10)), 'FILE is damaged'],
    dropped: [(response, bytes) => response.write(bytes.subarray(0, 10), () => response.destroy()),
        'The connection was lost while fetching FILE'],
    unanswered: [(response) => response.destroy(), 'The connection was lost while fetching FILE'],
};

for (const file of ['site.json', 'main.js', 'controls.js', 'runtime.js', 'runtime.wasm.bin', PACK]) {
    test(`${file} is named when it is ${Object.keys(FAULTS).join(', ')}`, async (t) => {
        const {page} = await newPage(t, browser);
        for (const [answer, cause] of Object.values(FAULTS)) {
            const meddle = (name, response, bytes) => name.endsWith(file) && (answer(response, bytes), true);
            await page.goto(await serveSite('yard', meddle));
            await assertFails(page, new RegExp(cause.replace('FILE', `\\S*${file}`)));
        }
    });
}

test('a file of the right size and the wrong content, status or type is named', async (t) => {
    const {page} = await newPage(t, browser);
    const flip = (response, bytes) => bytes[bytes.length - 9] ^= 1;
    for (const [file, spoil, cause] of [
        [PACK, flip, /first\.\w+\.bin is damaged/], ['.wasm.bin', flip, /runtime\.wasm\.bin is damaged/],
        ['controls.js', (response, bytes) => bytes.fill(0), /A script in player.* is damaged/],
        ['style.css', (response) => response.statusCode = 404, /404 for \S*style\.css/],
        ['main.js', (response) => response.setHeader('Content-Type', 'text/plain'), /main\.js as text\/plain/]]) {
        await page.goto(await serveSite('yard', (name, ...rest) => void (name.endsWith(file) && spoil(...rest))));
        await assertFails(page, cause);
    }
});

test('trying again gets past a damaged file that the cache has kept', async (t) => {
    let damaged = true;
    const {page} = await newPage(t, browser);
    const address = await serveSite('yard', (name, response, bytes) => {
        response.setHeader('Cache-Control', 'max-age=31536000');
        if (damaged && name.endsWith(PACK)) bytes.fill(0);
    });
    await page.goto(address + STILL);
    await assertFails(page, /first\.\w+\.bin is damaged/);
    damaged = false;
    await assertPlaysAfter(page, 'Try again');
});

for (const file of ['controls.js', PACK]) {
    test(`a stall in ${file} is named, and the level plays if the rest comes after all`, async (t) => {
        let finish;
        const address = await serveSite('yard', (name, response, bytes) => {
            if (finish || !name.endsWith(file)) return false;
            finish = () => response.end(bytes.subarray(10));
            response.write(bytes.subarray(0, 10));
            return true;
        });
        const {page} = await newPage(t, browser);
        await page.clock.install();
        await page.goto(address + STILL);
        const stalled = new RegExp(`${file} has stalled`);
        await eventually('the stall is noticed', async () => {
            await page.clock.runFor(finish ? 5000 : 1);
            return stalled.test(await page.innerText('#message'));
        });
        await assertFails(page, stalled);
        finish();
        await page.waitForSelector('body[data-state=playing]', {state: 'attached'});
    });
}

for (const [lack, remove] of [
    ['WebGL 2', () => HTMLCanvasElement.prototype.getContext = () => null],
    ['WebAssembly with exceptions', () => WebAssembly.validate = () => false],
    ['WebAssembly', () => delete window.WebAssembly]]) {
    test(`a browser without ${lack} is told before anything is fetched`, async (t) => {
        const {page, requests} = await newPage(t, browser);
        await page.addInitScript(remove);
        await page.goto(await serveSite('yard'));
        await assertFails(page, new RegExp(`has no ${lack}`));
        assert.equal(requests.length, 1);
    });
}

test('a page that is opened as a file, or without JavaScript, says what it needs', async (t) => {
    const {page} = await newPage(t, browser);
    await page.goto(pathToFileURL(path.join(yard, 'index.html')).href);
    await assertFails(page, /needs a web server/);

    const {page: plain} = await newPage(t, browser, {javaScriptEnabled: false});
    await plain.goto(await serveSite('yard'));
    assert.match(await plain.innerText('#cover'), /Switch JavaScript on/);
});

test('an error while playing offers low detail, and a GPU that stays away is named', async (t) => {
    const {page} = await newPage(t, browser);
    await page.clock.install();
    await page.goto(`${await serveSite('yard')}?set=gate=1&detail=low`);
    await whenPlaying(page);
    await page.evaluate(() => {
        WebGL2RenderingContext.prototype.viewport = () => {
            throw new Error('the driver gave up');
        };
    });
    await page.keyboard.press('ArrowLeft');
    await assertFails(page, /the driver gave up/);
    await assertPlaysAfter(page, 'Use low detail');
    assert.match(page.url(), /set=gate.*detail=low&msaa=1/);

    await setContext(page, false);
    await page.getByText('Waiting for the GPU').waitFor();
    await page.clock.fastForward(20_000);
    await assertFails(page, /has not given it back/);
});

test('a large level can be walked in before its fine textures come, and then sharpens', async (t) => {
    const noise = new PNG({width: 1024, height: 1024});
    for (let i = 0, seed = 1; i < noise.data.length; ++i) {
        seed = Math.imul(seed, 1664525) + 1013904223;
        noise.data[i] = i % 4 === 3 ? 255 : seed >>> 24;
    }
    const large = bakeYard('large', ['desktop'], (scene, source) => {
        scene.materials = {...scene.materials};
        fs.writeFileSync(`${source}/poster.obj`,
            'v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n' +
            'f 1/1 2/2 3/3 4/4\n');
        for (const i of [0, 1, 2]) {
            noise.data[0] = i;
            fs.writeFileSync(`${source}/${i}.png`, PNG.sync.write(noise));
            scene.materials[i] = {color_map: `${i}.png`, uv_scale: 0.03};
            scene.objects.push({model: 'poster.obj', material: `${i}`, position: [2 * i - 3, 0, 1], scale: 2});
        }
    });
    exportSite(large, 'large');
    const held = [];
    let isHolding = true;
    const address = await serveSite('large', (name, response, bytes) =>
        isHolding && name.includes('/later.') && held.push(() => response.end(bytes)) > 0);
    const {page, faults} = await newPage(t, browser);
    await page.goto(`${address}?paused`);
    await whenPlaying(page);
    await eventually('the later packs are asked for', () => held.length > 0);
    const expected = render(large, '--api', 'gles'), coarse = difference(await picture(page), expected).mean;

    isHolding = false;
    for (const send of held) send();
    await whenRefined(page);
    const fine = difference(await picture(page), expected).mean;
    assert.ok(fine < 2 && fine < coarse / 2, `from ${coarse} codes to ${fine}`);
    assert.deepEqual(faults, []);
});

function edit(file, from, to) {
    fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(from, to));
}

test('a browser that caches everything shows a new export whole, in the owner\'s page', async (t) => {
    const site = exportSite(level, 'again'), asked = [];
    edit(`${site}/index.html`, '<title>Sconce', '<title>Palace');
    const {player} = JSON.parse(fs.readFileSync(`${site}/site.json`, 'utf8'));
    edit(`${site}/${player}controls.js`, 'STICK_RADIUS = 60', 'STICK_RADIUS = 100');
    const address = await serveSite('again', (name, response) => {
        asked.push(name);
        response.setHeader('Cache-Control', 'max-age=31536000, immutable');
    });
    const {page, faults} = await newPage(t, browser);
    await page.goto(address + STILL);
    await whenPlaying(page);

    const moved = bakeYard('moved', ['desktop'], (scene) => scene.objects[7].position = [0, 0, 2]);
    const expected = render(moved, '--api', 'gles', '--detail', 'low');
    assert.ok(difference(await picture(page), expected).unlike > 0.01);
    exportSite(moved, 'again');
    asked.length = 0;
    await page.goto('about:blank');
    await page.goto(address + STILL);
    await whenPlaying(page);
    assertAlike(t, await picture(page), expected);
    assert.deepEqual(asked.filter((name) => /\.(html|wasm\.bin)$/.test(name)), [],
        'what is unchanged comes from the cache');
    assert.match(fs.readFileSync(`${site}/index.html`, 'utf8'), /<title>Palace/);
    assert.match(fs.readFileSync(`${site}/kept/${player}controls.js`, 'utf8'), /STICK_RADIUS = 100/);
    assert.equal(await page.title(), 'Palace');
    assert.deepEqual(faults, []);
});

test('an edited site of the first version plays after an export, with its edits', async (t) => {
    const site = path.join(sites, 'first');
    fs.cpSync('tests/data/site-v1', site, {recursive: true});
    const sizes = Object.fromEntries(fs.readdirSync(site).map((name) => [name, fs.statSync(`${site}/${name}`).size]));
    fs.writeFileSync(`${site}/site.json`, JSON.stringify({format: 'sconce-site', title: 'yard', sizes}));
    edit(`${site}/index.html`, 'Click to look around.', 'Welcome.');
    edit(`${site}/style.css`, 'color: #f2ede4', 'color: #00ff00');
    exportSite(level, 'first');

    const {page, faults} = await newPage(t, browser);
    await page.goto(await serveSite('first') + STILL);
    await whenPlaying(page);
    assert.equal(await page.getByText('Welcome.').evaluate((help) => getComputedStyle(help).color), 'rgb(0, 255, 0)');
    await page.keyboard.press('f');
    await page.locator('#mode', {hasText: 'Flying'}).waitFor();
    assert.deepEqual(faults, []);
});
