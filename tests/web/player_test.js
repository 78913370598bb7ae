import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {after, test} from 'node:test';

import {bakeYard, difference, folder, launchBrowser, newPage, picture, render, sconce, serve, whenPlaying}
    from './support.js';

const MARKUP = '<img src=x onerror="document.title=1">é&amp;';

function siteOf(level, name) {
    sconce('export', level, '--web', '-o', path.join(folder, 'sites', name));
    return `${address}/${name}/`;
}

const address = await serve((name) => path.join(folder, 'sites', name));
const level = bakeYard(`yard ${MARKUP}`, ['desktop', 'mobile'], (scene) => scene.lights[1].name = MARKUP);
const site = siteOf(level, 'yard');
const browser = await launchBrowser();
after(() => browser.close());

/** Opens a site in a browser that lacks the WebGL extensions which match `hidden`. */
async function open(t, url, {hidden = '^$', ...options} = {}) {
    const opened = await newPage(t, browser, options);
    await opened.page.addInitScript((pattern) => {
        const {getExtension, getSupportedExtensions} = WebGL2RenderingContext.prototype;
        const offered = (name) => !new RegExp(pattern).test(name);
        Object.assign(WebGL2RenderingContext.prototype, {
            getExtension(name) { return offered(name) ? getExtension.call(this, name) : null; },
            getSupportedExtensions() { return getSupportedExtensions.call(this)?.filter(offered); },
        });
    }, hidden);
    await opened.page.goto(url);
    return opened;
}

async function play(t, query, options) {
    const opened = await open(t, `${site}?${query}`, options);
    await whenPlaying(opened.page);
    return opened;
}

function assertAlike(t, shown, rendered) {
    const {mean, unlike} = difference(shown, rendered);
    t.diagnostic(`mean difference ${mean.toFixed(2)} codes`);
    assert.ok(mean < 1.5 && unlike < 0.003, `${mean} codes, and ${unlike} of the pixels`);
}

async function eventually(what, check) {
    for (const deadline = Date.now() + 60_000; !await check();) assert.ok(Date.now() < deadline, what);
}

// The door is half open, the hero in mid-stride, and the embers are flying.
const MOMENT = 'paused&time=1.4&set=gate=0.5';
const moment = render(level, '--api', 'gles', '--time', '1.4', '--set', 'gate=0.5');

for (const [gpu, hidden, fetched, skipped] of [
    ['BC', 'astc', 'desktop', 'mobile'], ['ASTC', 's3tc|rgtc', 'mobile', 'desktop'],
    ['neither', 's3tc|rgtc|astc', 'desktop', 'mobile']]) {
    test(`a GPU with ${gpu} fetches the ${fetched} textures alone, and draws what render does`, async (t) => {
        const {page, requests, faults} = await play(t, MOMENT, {hidden});
        assertAlike(t, await picture(page), moment);
        assert.ok(requests.some((url) => url.includes(`/${fetched}/`)));
        assert.deepEqual(requests.filter((url) => url.includes(`/${skipped}/`) || !url.startsWith(site)), []);
        assert.deepEqual(faults, []);
    });
}

test('the comparison would notice a wrong pose, no embers or a shut door', () => {
    assert.ok(difference(render(level, '--set', 'gate=0.5'), moment).unlike > 0.003);
    assert.ok(difference(render(level, '--time', '1.4'), moment).unlike > 0.003);
});

test('names from the scene stay text, and a box switches its light', async (t) => {
    const {page} = await play(t, MOMENT);
    assert.equal(await page.title(), `yard ${MARKUP}`);
    assert.deepEqual(await page.locator('#switches label').allTextContents(), ['gate', MARKUP]);
    assert.equal(await page.locator('img').count(), 0);

    await page.locator('#switches input').last().uncheck();
    const dark = render(level, '--api', 'gles', '--time', '1.4', '--set', 'gate=0.5', '--set', `${MARKUP}=0`);
    assert.ok(difference(dark, moment).unlike > 0.003);
    await eventually('the lamp goes out', async () => difference(await picture(page), dark).unlike < 0.003);
});

test('a lost context is rebuilt', async (t) => {
    const {page, faults} = await play(t, MOMENT);
    await page.evaluate(() => {
        window.loser = document.querySelector('canvas').getContext('webgl2').getExtension('WEBGL_lose_context');
        window.loser.loseContext();
    });
    await page.waitForSelector('body[data-state=loading]', {state: 'attached'});
    await page.evaluate(() => window.loser.restoreContext());
    await whenPlaying(page);
    assertAlike(t, await picture(page), moment);
    assert.deepEqual(faults, []);
});

// Level with the door, so that backing away keeps it in the middle, and the sky comes into view over the roof.
const AT_THE_DOOR = 'detail=low&eye=0,1.2,0.5&at=0,1.2,-2';
const SMALL = {width: 160, height: 240};

async function colorAt(page, x, y) {
    const shown = await picture(page);
    const start = 4 * (Math.floor(y * shown.height) * shown.width + Math.floor(x * shown.width));
    return [...shown.data.subarray(start, start + 3)];
}
const isSky = ([red, green, blue]) => red > 130 && blue > green + 20 && green > red + 8;
const isLamplit = ([red, , blue]) => red > blue + 40;

test('keys move and work a door, and the mouse turns', async (t) => {
    const {page, faults} = await play(t, AT_THE_DOOR, {viewport: SMALL});
    assert.ok(!isLamplit(await colorAt(page, 0.5, 0.5)) && !isSky(await colorAt(page, 0.5, 0.2)));
    await page.keyboard.press('Enter');
    await eventually('the door opens', async () => isLamplit(await colorAt(page, 0.5, 0.5)));
    assert.ok(await page.locator('#switches input').first().isChecked());

    await page.keyboard.down('s');
    await eventually('the eye backs away', async () => isSky(await colorAt(page, 0.5, 0.2)));
    await page.keyboard.up('s');

    await page.mouse.move(20, 230);
    await page.mouse.down();
    await page.mouse.move(20, 0, {steps: 3});
    await eventually('the eye looks up', async () => isSky(await colorAt(page, 0.5, 0.6)));
    assert.deepEqual(faults, []);
});

test('a tap works a door, the left thumb moves and the right one turns', async (t) => {
    const {page, faults} = await play(t, AT_THE_DOOR, {viewport: SMALL, hasTouch: true, isMobile: true});
    await page.touchscreen.tap(100, 140);
    await eventually('the door opens', async () => isLamplit(await colorAt(page, 0.5, 0.5)));

    const session = await page.context().newCDPSession(page);
    const touch = (type, ...touchPoints) => session.send('Input.dispatchTouchEvent', {type, touchPoints});
    await touch('touchStart', {x: 40, y: 100});
    await touch('touchMove', {x: 40, y: 170});
    await eventually('the eye backs away', async () => isSky(await colorAt(page, 0.5, 0.2)));
    await touch('touchEnd');

    await page.locator('#walk').tap();
    await page.waitForSelector('#jump');

    await touch('touchStart', {x: 85, y: 170});
    await touch('touchMove', {x: 85, y: 50});
    await eventually('the eye looks up', async () => isSky(await colorAt(page, 0.5, 0.6)));
    assert.deepEqual(faults, []);
});

test('the bar shows how much has come', async (t) => {
    const {page} = await newPage(t, browser);
    const held = new Promise((resolve) => page.route('**/level.glb', resolve));
    await page.goto(`${site}?paused`);
    const route = await held;
    await page.waitForFunction(() => document.querySelector('progress').value > 0);
    assert.ok(await page.isVisible('progress'));
    assert.ok(await page.evaluate(() => document.querySelector('progress').value < 1));
    await route.continue();
    await whenPlaying(page);
    assert.ok(!await page.isVisible('progress'));
});

test('a missing, cut or damaged file, or a wrong address, is named on the page', async (t) => {
    const broken = siteOf(level, 'broken'), file = path.join(folder, 'sites/broken/level/level.glb');
    const assertSays = async (url, pattern) => {
        const {page} = await open(t, url);
        await page.waitForSelector('body[data-state=failed]', {state: 'attached'});
        assert.match(await page.textContent('#message'), pattern);
    };
    await assertSays(`${broken}?set=<b>=1`, /"<b>".*"gate"/);
    fs.writeFileSync(file, Buffer.alloc(fs.statSync(file).size, 1));
    await assertSays(broken, /level\.glb: /);
    fs.truncateSync(file, 10);
    await assertSays(broken, /level\.glb: has 10 bytes/);
    fs.rmSync(file);
    await assertSays(broken, /level\.glb: the server answers 404/);
});
