import assert from 'node:assert/strict';
import path from 'node:path';
import {after, test} from 'node:test';

import {assertAlike, bakeYard, difference, eventually, exportSite, launchBrowser, newPage, picture, render, serve,
    setContext, sites, whenPlaying, whenShowing} from './support.js';

const MARKUP = '<img src=x onerror="document.title=1">é&amp;';

const level = bakeYard(`yard ${MARKUP}`, ['desktop', 'mobile'], (scene) => {
    Object.assign(scene.lights[1], {name: MARKUP, level: 0.3});
});
exportSite(level, 'yard');
const address = await serve((name) => path.join(sites, name)), site = `${address}/yard/`;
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

const unfold = (page) => page.getByRole('button', {name: 'Switches'}).click();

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

test('tinted glass and its shadow look as they do in render', async (t) => {
    const glazed = bakeYard('glazed', ['desktop'], (scene) => {
        scene.materials = {...scene.materials, amber: {color: [0.9, 0.5, 0.1], transmission: 1}};
        scene.objects.find((object) => object.name === 'gate').material = 'amber';
    });
    exportSite(glazed, 'glazed');
    const {page, faults} = await open(t, `${address}/glazed/?paused`);
    await whenPlaying(page);
    const expected = render(glazed, '--api', 'gles');
    assert.ok(difference(render(level, '--api', 'gles'), expected).unlike > 0.003);
    assertAlike(t, await picture(page), expected);
    assert.deepEqual(faults, []);
});

test('a level that was baked for phones alone opens on a GPU without ASTC', async (t) => {
    const mobile = bakeYard('mobile', ['mobile']);
    exportSite(mobile, 'mobile');
    const {page, faults} = await open(t, `${address}/mobile/?paused`, {hidden: 'astc'});
    await whenPlaying(page);
    assertAlike(t, await picture(page), render(mobile, '--api', 'gles'));
    assert.deepEqual(faults, []);
});

test('the comparison would notice a wrong pose, no embers or a shut door', () => {
    assert.ok(difference(render(level, '--set', 'gate=0.5'), moment).unlike > 0.003);
    assert.ok(difference(render(level, '--time', '1.4'), moment).unlike > 0.003);
});

test('names from the scene stay text, and a box switches its light off and back to its own level', async (t) => {
    const {page} = await play(t, MOMENT);
    assert.equal(await page.title(), `yard ${MARKUP}`);
    assert.deepEqual(await page.locator('#switches label').allTextContents(), ['gate', MARKUP]);
    assert.equal(await page.locator('img').count(), 0);

    const [dark, full] = [0, 1].map((lamp) =>
        render(level, '--api', 'gles', '--time', '1.4', '--set', 'gate=0.5', '--set', `${MARKUP}=${lamp}`));
    assert.ok(difference(dark, moment).unlike > 0.003 && difference(full, moment).unlike > 0.003);
    await unfold(page);
    await page.locator('#switches input').last().uncheck();
    await whenShowing('the lamp goes out', page, dark);
    await page.locator('#switches input').last().check();
    await whenShowing('the lamp is dimmed again', page, moment);
});

test('while paused, a ticked gate opens', async (t) => {
    const {page} = await play(t, 'paused');
    const opened = render(level, '--api', 'gles', '--set', 'gate=1');
    assert.ok(difference(await picture(page), opened).unlike > 0.003);
    await unfold(page);
    await page.getByLabel('gate').check();
    await whenShowing('the gate opens', page, opened);
});

test('a lost context is rebuilt', async (t) => {
    const {page, faults} = await play(t, MOMENT);
    await setContext(page, false);
    await page.waitForSelector('body[data-state=loading]', {state: 'attached'});
    await setContext(page, true);
    await whenPlaying(page);
    assertAlike(t, await picture(page), moment);
    assert.deepEqual(faults, []);
});

for (const [file, comesBackFirst] of [['runtime.wasm.bin', false], ['desktop/first.*', true],
    ['desktop/first.*', false]]) {
    const when = comesBackFirst ? 'before' : 'after';
    test(`a context that is lost while ${file} downloads, and comes back ${when} it, is used`, async (t) => {
        const {page, faults} = await newPage(t, browser);
        const held = new Promise((resolve) => page.route(`**/${file}`, resolve));
        await page.goto(`${site}?${MOMENT}`);
        const route = await held;
        await setContext(page, false);
        if (comesBackFirst) await setContext(page, true);
        await route.continue();
        if (!comesBackFirst) {
            await page.getByText('Waiting for the GPU').waitFor();
            await setContext(page, true);
        }
        await whenPlaying(page);
        assertAlike(t, await picture(page), moment);
        assert.deepEqual(faults, []);
    });
}

const whenMode = (page, mode) => page.locator('#mode', {hasText: mode}).waitFor();

test('F lands on the nearest floor, whose edge holds, a fall is undone, and the view can be reset', async (t) => {
    const {page, faults} = await play(t, 'paused&detail=low&mode=fly');
    const start = await picture(page);
    await whenMode(page, 'Flying');
    await page.keyboard.press('f');
    await whenMode(page, 'Walking');

    // The camera starts beyond the paving's near edge, and backs towards it again.
    await page.keyboard.down('s');
    await eventually('the edge stops the walker', async () =>
        difference(await picture(page), await picture(page)).mean === 0);
    assert.ok(!isSky(await colorAt(page, 0.5, 0.95)), 'the paving is underfoot');
    await page.keyboard.press('Space');
    await page.getByText('You fell off the level').waitFor();
    await page.keyboard.up('s');
    assert.equal(await page.textContent('#mode'), 'Walking');

    await page.getByRole('button', {name: 'Reset view'}).click();
    await whenMode(page, 'Flying');
    await whenShowing('the view is as it began', page, start);
    assert.deepEqual(faults, []);
});

test('the keys work after a box is clicked, and a box that is reached by Tab takes Space', async (t) => {
    const {page} = await play(t, 'paused&detail=low&mode=fly');
    const gate = page.getByLabel('gate');
    await unfold(page);
    await gate.check();
    await page.keyboard.press('Space');
    await page.keyboard.press('f');
    await whenMode(page, 'Walking');
    assert.ok(await gate.isChecked());

    for (const key of ['Escape', 'Tab', 'Enter', 'Space', 'r']) await page.keyboard.press(key);
    await whenMode(page, 'Flying');
    assert.ok(!await gate.isChecked());
});

// Level with the door, so that backing away keeps it in the middle, and the sky comes into view over the roof.
const AT_THE_DOOR = `detail=low&mode=fly&eye=0,1.2,0.5&at=0,1.2,-2&fov=50&set=${encodeURIComponent(MARKUP)}=1`;
const SMALL = {width: 240, height: 360};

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
    await page.touchscreen.tap(150, 210);
    await eventually('the door opens', async () => isLamplit(await colorAt(page, 0.5, 0.5)));

    const session = await page.context().newCDPSession(page);
    const touch = (type, ...touchPoints) => session.send('Input.dispatchTouchEvent', {type, touchPoints});
    await touch('touchStart', {x: 60, y: 150});
    await touch('touchMove', {x: 60, y: 220});
    await eventually('the eye backs away', async () => isSky(await colorAt(page, 0.5, 0.2)));
    await touch('touchEnd');

    assert.ok(!await page.isVisible('#jump'));
    await page.locator('#walk').tap();
    await page.waitForSelector('#jump');

    await touch('touchStart', {x: 130, y: 190});
    await touch('touchMove', {x: 130, y: 70});
    await eventually('the eye looks up', async () => isSky(await colorAt(page, 0.5, 0.6)));
    assert.deepEqual(faults, []);
});

test('with a thumb on the stick, a second finger works the switches and the buttons', async (t) => {
    const {page} = await play(t, 'paused&detail=low&mode=fly', {viewport: {width: 360, height: 400}, hasTouch: true,
        isMobile: true});
    const gate = page.getByLabel('gate');
    await page.getByRole('button', {name: 'Switches'}).tap();
    await gate.tap();
    assert.ok(await gate.isChecked(), 'a lone finger clicks once');

    const session = await page.context().newCDPSession(page);
    const touch = (type, ...touchPoints) => session.send('Input.dispatchTouchEvent', {type, touchPoints});
    const thumb = {id: 0, x: 60, y: 260};
    const tapToo = async (target) => {
        const {x, y, width, height} = await target.boundingBox();
        const finger = {id: 1, x: x + width / 2, y: y + height / 2};
        await touch('touchStart', thumb, finger);
        await touch('touchEnd', finger);
    };
    await touch('touchStart', {...thumb, y: 200});
    await touch('touchMove', thumb);
    await tapToo(gate);
    await eventually('the gate is unticked', async () => !await gate.isChecked());
    await tapToo(page.locator('#walk'));
    await whenMode(page, 'Walking');
    await tapToo(page.locator('#jump'));
    await page.getByText('You fell off the level').waitFor();  // Only a jump gets over the edge.
    assert.ok(await page.isVisible('#stick'));
});

test('the bar shows how much has come', async (t) => {
    const {page} = await newPage(t, browser);
    const held = new Promise((resolve) => page.route('**/desktop/first.*', resolve));
    await page.goto(`${site}?paused`);
    const route = await held;
    await page.waitForFunction(() => document.querySelector('progress').value > 0);
    assert.ok(await page.isVisible('progress'));
    assert.ok(await page.evaluate(() => document.querySelector('progress').value < 1));
    await route.continue();
    await whenPlaying(page);
    assert.ok(!await page.isVisible('progress'));
});

test('what is wrong in the address is named and left out, and the rest holds', async (t) => {
    const wrong = ['set=olddoor=1', 'set=<b>=1', 'set=gate', 'set=gate=2', 'eye=1,2', 'fov=200', 'msaa=many',
        'anisotropy=0', 'detail=lo', 'view=attic', 'mode=swim', 'scale=2'];
    const {page, faults} = await play(t, `${wrong.join('&')}&${MOMENT}`);
    const notice = await page.innerText('#notice');
    for (const option of wrong) assert.ok(notice.includes(`${option} in the address is ignored`), option);
    assert.match(notice, /"olddoor".*"gate"/);
    await page.getByRole('button', {name: 'OK'}).click();
    assert.ok(!await page.isVisible('#notice'));
    assertAlike(t, await picture(page), moment);

    await page.goto(`${site}?paused&detail=low&eye=1,1,1&at=1,1,1&time=soon`);
    await whenPlaying(page);
    assert.match(await page.innerText('#notice'), /same point[^]*time=soon/);
    assert.deepEqual(faults, []);
});
