// What a client is sent: the link, the viewpoints, a phone's screen, a still picture's rest, and embedding.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {after, test} from 'node:test';
import {setTimeout as delay} from 'node:timers/promises';

import {assertAlike, bakeYard, difference, eventually, exportSite, launchBrowser, newPage, picture, render, serve,
    sites, whenPlaying, whenShowing} from './support.js';

const PORCH = 'Porch <b>& a=b';
const LONG_NAME = 'Pendant_lamp_over_the_kitchen_island_north_side.001 (warm white)';
const QUICK = 'detail=low&msaa=1&anisotropy=1';
const PHONE = {viewport: {width: 360, height: 740}, hasTouch: true, isMobile: true};

// Nothing in it moves by itself.
const level = bakeYard('yard', ['desktop'], (scene) => {
    scene.objects.pop();
    delete scene.emitters;
    scene.lights[1].name = LONG_NAME;
    scene.lights.push(...[...Array(14).keys()].map((i) => ({name: `spare ${i}`, mode: 'dynamic', level: 0})));
    scene.viewpoints = [{name: PORCH, position: [-2, 1.7, 2], look_at: [0, 1, -2], fov: 40},
        {name: 'Above', position: [0, 12, 0], look_at: [0, 0, 0], up: [0, 0, -1]}];
});
exportSite(level, 'yard');
const serveSites = () => serve((name) => path.join(sites, name));
const site = `${await serveSites()}/yard/`;
const browser = await launchBrowser();
after(() => browser.close());

const rendered = (...options) =>
    render(level, '--api', 'gles', '--detail', 'low', '--msaa', '1', '--anisotropy', '1', ...options);
const button = (page, name) => page.getByRole('button', {name});
const option = (page, name) => new URL(page.url()).searchParams.get(name);
const whenOption = (page, name, value) =>
    eventually(`the address has ${name}`, () => value ? option(page, name) === value : option(page, name));

/** Runs in the page. Counts animation frames, and keeps the narrowest viewport of each that draws. */
function watchFrames() {
    Object.assign(window, {ticks: 0, widths: []});
    const gl = WebGL2RenderingContext.prototype, {viewport} = gl, request = requestAnimationFrame;
    let width;
    gl.viewport = function(...box) {
        const isView = Math.abs(box[2] / box[3] - this.canvas.width / this.canvas.height) < 0.05;
        if (isView) width = Math.min(width ?? Infinity, box[2]);
        viewport.apply(this, box);
    };
    window.requestAnimationFrame = (frame) => request((now) => {
        width = undefined;
        frame(now + (window.lateness ?? 0) * ++window.ticks);
        if (width) window.widths.push(width);
    });
}

async function play(t, query = '', options = {}) {
    const opened = await newPage(t, browser, options);
    await opened.page.addInitScript(watchFrames);
    await opened.page.goto(`${site}?${QUICK}${query}`);
    await whenPlaying(opened.page);
    return opened;
}

/** Waits until no animation frame is asked for, and returns how many have drawn. */
async function whenAtRest(page) {
    const ticks = () => page.evaluate(() => window.ticks);
    await eventually('the player rests', async () => await ticks() === await delay(600).then(ticks));
    return page.evaluate(() => window.widths.length);
}

test('it starts at the level\'s camera, a click walks there, and the address gives the same picture', async (t) => {
    const {page, faults} = await play(t, '&utm=a%20b#top');
    const start = rendered(), entries = await page.evaluate(() => history.length);
    assertAlike(t, await picture(page), start);
    assert.equal(await page.textContent('#mode'), 'Walking');
    assert.ok(await page.isVisible('.help.for-mouse'));
    assert.equal(page.url(), `${site}?${QUICK}&utm=a%20b#top`);

    await page.mouse.click(150, 170);
    await whenOption(page, 'eye');
    const [, height, z] = option(page, 'eye').split(',').map(Number);
    assert.ok(Math.abs(height - 1.7) < 0.01 && z > 0 && z < 3, option(page, 'eye'));
    assert.ok(!await page.isVisible('.help.for-mouse'));
    await button(page, 'Switches').click();
    await page.getByLabel('gate').check();
    await whenOption(page, 'set', 'gate=1');
    const there = rendered('--eye', option(page, 'eye'), '--at', option(page, 'at'), '--set', 'gate=1');
    assert.ok(difference(there, start).unlike > 0.1);
    await whenShowing('the visitor arrives', page, there);
    assert.match(page.url(), /&utm=a%20b&.*#top$/);
    assert.equal(await page.evaluate(() => history.length), entries);

    // As on plain http.
    await page.context().grantPermissions(['clipboard-read']);
    await page.evaluate(() => {
        window.clipboard = navigator.clipboard;
        delete Navigator.prototype.clipboard;
    });
    await button(page, 'Copy link').click();
    await page.getByText('Link copied').waitFor();
    assert.equal(await page.evaluate(() => window.clipboard.readText()), page.url());

    await page.reload();
    await whenPlaying(page);
    assertAlike(t, await picture(page), there);
    await button(page, 'Reset view').click();
    await whenShowing('a reload has not moved the start', page, rendered('--set', 'gate=1'));

    await button(page, 'Full screen').click();
    await button(page, 'Leave full screen').waitFor();
    assert.deepEqual(faults, []);
});

test('a viewpoint is chosen from its list or by a link, and its lens stays in the address', async (t) => {
    const {page, faults} = await play(t, '&view=Above');
    assert.deepEqual(await page.locator('#viewpoints button').allTextContents(), [PORCH, 'Above']);
    assert.equal(await page.textContent('[aria-current=true]'), 'Above');
    for (const key of ['Tab', 'Enter', 'Enter']) await page.keyboard.press(key);
    await whenOption(page, 'view', PORCH);
    await whenShowing('the porch', page, rendered('--eye', '-2,1.7,2', '--at', '0,1,-2', '--fov', '40'));

    await page.keyboard.press('f');
    await page.keyboard.press('e');
    await whenOption(page, 'lens', '40');
    assert.deepEqual([option(page, 'view'), option(page, 'mode')], [null, 'fly']);
    assert.deepEqual(faults, []);
});

test('a still picture draws no frames, a slow moving one is drawn smaller, and it rests at full size', async (t) => {
    const {page} = await play(t);
    assert.equal(await whenAtRest(page), 16);
    await page.evaluate(() => window.lateness = 100);
    await page.keyboard.down('ArrowLeft');
    await page.waitForFunction(() => window.widths.at(-1) < 320, null, {polling: 50});
    await page.keyboard.up('ArrowLeft');
    await whenAtRest(page);
    assert.equal(await page.evaluate(() => window.widths.at(-1)), 320);

    await page.goto(`${site}?${QUICK}&scale=0.5`);
    await whenPlaying(page);
    await whenAtRest(page);
    assert.equal(await page.evaluate(() => window.widths.at(-1)), 160);
});

/** Runs in the page. Names what is too small to touch, is cut short, overlaps, or lies outside the safe area. */
function layoutFaults({top, left, bottom, right}) {
    const shown = (selector) => [...document.querySelectorAll(selector)]
        .filter((part) => part.checkVisibility({opacityProperty: true}))
        .map((part) => ({part, name: part.id || part.textContent, box: part.getBoundingClientRect()}));
    const faults = shown('#overlay :is(button, input)').filter(({box}) => Math.min(box.width, box.height) < 44)
        .map(({name}) => `${name} is small`);
    faults.push(...shown('.panel, .panel *, #help').filter(({part}) => part.scrollWidth > part.clientWidth ||
        (!part.matches('.panel') && part.scrollHeight > part.clientHeight)).map(({name}) => `${name} is cut`));
    const pieces = shown('#hud > * > *');
    pieces.forEach(({name, box}, i) => {
        if (box.top < top || box.left < left || box.bottom > innerHeight - bottom || box.right > innerWidth - right) {
            faults.push(`${name} is outside`);
        }
        for (const {name: other, box: next} of pieces.slice(i + 1)) {
            const overlap = Math.min(box.right - next.left, next.right - box.left, box.bottom - next.top,
                next.bottom - box.top);
            if (overlap > 0.5) faults.push(`${name} covers ${other}`);
        }
    });
    return faults;
}

test('an upright phone sees over 60 degrees across, and its controls fit around a notch either way up', async (t) => {
    const {page, faults} = await play(t, '&view=nowhere', PHONE);
    const fov = 2 * Math.atan(Math.tan(31 * Math.PI / 180) * 740 / 360) * 180 / Math.PI;
    assertAlike(t, await picture(page), rendered('--size', '360x740', '--fov', `${fov}`));

    const session = await page.context().newCDPSession(page);
    for (const [width, height, insets] of [[360, 740, {top: 47, left: 0, bottom: 34, right: 0}],
        [740, 360, {top: 0, left: 47, bottom: 21, right: 47}], [320, 568, {top: 20, left: 0, bottom: 0, right: 0}]]) {
        await page.setViewportSize({width, height});
        await session.send('Emulation.setSafeAreaInsetsOverride', {insets});
        for (const name of ['Switches', 'Views', 'Help']) {
            await button(page, name).tap();
            assert.equal(await button(page, name).getAttribute('aria-expanded'), 'true');
            assert.deepEqual(await page.evaluate(layoutFaults, insets), [], `${name} at ${width} by ${height}`);
        }
    }
    assert.deepEqual(faults, []);
});

test('players of two origins obey their host page alone, and leave it its address, keys and scrolling', async (t) => {
    fs.writeFileSync(path.join(sites, 'host.html'), `<!doctype html><link rel="icon" href="data:,">
        <meta name="viewport" content="width=device-width"><input autofocus><div id="near"></div>
        <div id="far" style="margin-top: 2000px"></div><script src="${site}embed.js"></script>`);
    assert.ok(fs.existsSync(path.join(sites, 'yard/embed.d.ts')));
    const {page, faults} = await newPage(t, browser, {...PHONE, viewport: {width: 336, height: 400}});
    const host = `${await serveSites()}/host.html`;
    await page.addInitScript(watchFrames);
    await page.goto(host);
    const states = await page.evaluate((address) => {
        const quick = {detail: 'low', msaa: 1, anisotropy: 1}, {embed} = window.Sconce;
        window.one = embed(document.querySelector('#near'), address, {...quick, set: {gate: 0.5}});
        window.two = embed(document.querySelector('#far'), 'yard/', {...quick, view: 'Above', set: {gate: true}});
        window.heard = [];
        window.one.on('change', (state) => window.heard.push(state.viewpoint));
        return Promise.all([window.one.state(), window.two.state()]);
    }, site);
    assert.deepEqual(states.map(({viewpoint, switches}) => [viewpoint, switches[0].value]),
        [[null, 0.5], ['Above', 1]]);
    const [, near, far] = page.frames();
    await whenPlaying(near);

    const answers = await page.evaluate(async (name) => {
        // The second player's greeting, were another frame to send it, must not take its place.
        const {port1, port2} = new MessageChannel();
        port1.onmessage = () => window.heard.push('a stranger');
        dispatchEvent(new MessageEvent('message',
            {data: 'sconce-player', origin: location.origin, source: window.one.frame.contentWindow, ports: [port2]}));
        const refused = await Promise.all([window.one.goTo('attic'), window.one.set('gate', 2),
            window.one.lookFrom({eye: [1, 2]})].map((call) => call.catch((error) => error.message)));
        await window.one.goTo(name);
        return {refused, link: await window.one.link(), other: await window.two.state(), heard: window.heard};
    }, PORCH);
    assert.match(answers.refused.join('\n'), /no viewpoint "attic".*\n.*from 0 to 1.*\n.*three numbers/);
    assert.equal(new URL(answers.link).searchParams.get('view'), PORCH);
    assert.deepEqual([answers.heard, answers.other.viewpoint], [[PORCH], 'Above']);
    assert.equal(await page.evaluate(() => document.activeElement.tagName), 'INPUT');
    await whenAtRest(near);
    assert.equal(await far.evaluate(() => window.widths.length), 0, 'a player that is out of sight draws nothing');

    const touchAction = () => near.evaluate(() => getComputedStyle(document.querySelector('canvas')).touchAction);
    assert.match(await touchAction(), /pan-y/);
    await page.touchscreen.tap(168, 110);
    await eventually('the player has the swipes', async () => await touchAction() === 'none');
    for (const key of ['ArrowDown', 'Space']) await page.keyboard.press(key);
    await whenAtRest(near);
    assert.deepEqual([page.url(), await page.evaluate(() => scrollY)], [host, 0]);

    await page.evaluate(() => scrollTo(0, 9999));
    await far.waitForFunction(() => window.widths.length > 0, null, {polling: 50});
    assert.match(await page.evaluate(() => {
        window.one.remove();
        return window.one.state().catch((error) => error.message);
    }), /removed/);
    assert.deepEqual(faults, []);

    await page.route('**/runtime*wasm*', (route) => route.fulfill({status: 404}));
    const failureAt = (address) => page.evaluate((typed) =>
        window.Sconce.embed(document.querySelector('#far'), typed).state().catch((error) => error.message), address);
    assert.match(await failureAt('yard/'), /404 for .*wasm/);
    await page.route('**/site.json', (route) => route.fulfill({status: 404}));
    assert.match(await failureAt('yard/'), /404 for site.json/);
    assert.match(await failureAt('yrad/'), /no player answers at .*yrad/);
});

test('a page that its owner edited before these controls existed gets them, and keeps the edits', async (t) => {
    const html = fs.readFileSync(path.join(sites, 'yard/index.html'), 'utf8');
    fs.writeFileSync(path.join(sites, 'yard/own.html'), html.replace('</style>', '#switches { display: none; }</style>')
        .replace(/<div id="overlay">[^]*?<\/div>/, `<div id="overlay"><p class="help for-mouse">Bienvenue</p>
            <button id="own" data-key="KeyF" style="left: 100px; top: 60px">Voler</button></div>`));
    const {page, faults} = await newPage(t, browser);
    await page.goto(`${site}own.html?${QUICK}`);
    await whenPlaying(page);
    assert.ok(await page.getByText('Bienvenue').isVisible() && await button(page, 'Views').isVisible());
    assert.ok(!await page.isVisible('#show-switches'));
    assert.equal((await page.locator('#own').boundingBox()).x, 100);
    await button(page, 'Voler').click();
    await whenOption(page, 'mode', 'fly');
    assert.deepEqual(faults, []);
});
