// The player in a headset, which the iwer emulator stands in for.

import assert from 'node:assert/strict';
import path from 'node:path';
import {after, test} from 'node:test';

import {PNG} from 'pngjs';

import {assertAlike, bakeYard, difference, eventually, exportSite, launchBrowser, newPage, render, serve, sites,
    whenPlaying, whenRefined} from './support.js';

const EYE = {width: 320, height: 400}, FOV = 70, HEAD_HEIGHT = 1.6, EYES_APART = 0.2;

const level = bakeYard('yard', ['desktop'], (scene) => {
    scene.objects.pop();
    delete scene.emitters;
});
exportSite(level, 'yard');
const site = `${await serve((name) => path.join(sites, name))}/yard/`;
const browser = await launchBrowser();
after(() => browser.close());

/** Runs in the page. It also notes whether a shader uses multiview, or takes that extension away. */
function wearHeadset({fov, height, apart, multiview}) {
    const device = window.device = new window.IWER.XRDevice(window.IWER.metaQuest3,
        {stereoEnabled: true, ipd: apart, fovy: fov * Math.PI / 180});
    device.installRuntime({forceInstall: true});
    device.position.set(0, height, 0);
    for (const hand of ['left', 'right']) device.controllers[hand].connected = false;

    const gl = WebGL2RenderingContext.prototype, {getExtension, getSupportedExtensions, shaderSource} = gl;
    const isOffered = (name) => multiview || !/multiview/i.test(name);
    gl.getExtension = function(name) {
        return isOffered(name) ? getExtension.call(this, name) : null;
    };
    gl.getSupportedExtensions = function() {
        return getSupportedExtensions.call(this).filter(isOffered);
    };
    gl.shaderSource = function(shader, text) {
        window.usedMultiview ||= /^#extension GL_OVR_multiview2/m.test(text);
        shaderSource.call(this, shader, text);
    };
}

const framesPass = (page) => page.evaluate(async () => {
    const session = window.device.activeSession;
    for (let i = 0; i < 3; ++i) await new Promise((resolve) => session.requestAnimationFrame(resolve));
});

// No vertex of the level is exactly abreast of the eye, as SwiftShader garbles a triangle with a w of 0.
async function enter(t, {multiview = true, msaa = 1} = {}) {
    const opened = await newPage(t, browser, {viewport: {width: 2 * EYE.width, height: EYE.height}}), {page} = opened;
    await page.addInitScript({path: 'node_modules/iwer/build/iwer.min.js'});
    await page.addInitScript(wearHeadset, {fov: FOV, height: HEAD_HEIGHT, apart: EYES_APART, multiview});
    await page.goto(`${site}?eye=0,1.7,3.7&at=0,1.7,0&msaa=${msaa}&anisotropy=8`);
    await whenPlaying(page);
    await whenRefined(page);
    await page.getByRole('button', {name: 'Enter VR'}).click();
    await page.waitForFunction(() => window.device.activeSession?.renderState.baseLayer);
    await framesPass(page);
    return opened;
}

async function eyesOf(page) {
    const both = PNG.sync.read(await page.screenshot({style: '#overlay { opacity: 0; }'}));
    return [0, 1].map((i) => {
        const eye = new PNG(EYE);
        PNG.bitblt(both, eye, i * EYE.width, 0, EYE.width, EYE.height);
        return eye;
    });
}

for (const [multiview, msaa] of [[true, 1], [false, 1], [true, 4]]) {
    test(`each eye sees what a camera there does, with multiview ${multiview} and MSAA ${msaa}`, async (t) => {
        const {page, faults} = await enter(t, {multiview, msaa});
        const eyes = await eyesOf(page);
        eyes.forEach((eye, i) => {
            const x = (i - 0.5) * EYES_APART;
            assertAlike(t, eye, render(level, '--api', 'gles', '--size', `${EYE.width}x${EYE.height}`, '--msaa',
                `${msaa}`, '--fov', `${FOV}`, '--eye', `${x},${HEAD_HEIGHT},3.7`, '--at', `${x},${HEAD_HEIGHT},0`));
        });
        assert.ok(difference(...eyes).unlike > 0.01);
        if (msaa === 1) assert.equal(await page.evaluate(() => window.usedMultiview), multiview);
        assert.deepEqual(faults, []);
    });
}

test('the trigger teleports along the arc, a stick turns, and the page goes on from there', async (t) => {
    const {page, faults} = await enter(t);
    const [before] = await eyesOf(page);
    const work = async (action, ...values) => {
        await page.evaluate(([name, given]) => window.device.controllers.right[name](...given), [action, values]);
        await framesPass(page);
    };
    // From 1 m up and 45 degrees down, at 9 m/s, the arc lands 0.89 m ahead.
    await page.evaluate(() => {
        const hand = Object.assign(window.device.controllers.right, {connected: true});
        hand.position.set(0, 1, -1.5);
        hand.quaternion.set(-Math.sin(Math.PI / 8), 0, 0, Math.cos(Math.PI / 8));
    });
    await framesPass(page);
    assert.ok(difference((await eyesOf(page))[0], before).unlike > 0.001, 'the arc shows');
    for (const pull of [1, 0]) await work('updateButtonValue', 'trigger', pull);
    for (const tilt of [1, 0]) await work('updateAxes', 'thumbstick', tilt, 0);
    await page.evaluate(() => window.device.activeSession.end());

    const point = (name) => new URL(page.url()).searchParams.get(name).split(',').map(Number);
    await eventually('the address follows', () => point('eye')[2] < 3.6);
    const eye = point('eye'), at = point('at');
    assert.ok(Math.abs(eye[0]) < 0.01 && Math.abs(eye[2] - 1.31) < 0.05, `${eye}`);
    assert.ok(Math.abs(Math.atan2(at[0] - eye[0], eye[2] - at[2]) * 180 / Math.PI - 30) < 0.5, `${at}`);
    assert.deepEqual(faults, []);
});

test('a browser with no headset shows no button', async (t) => {
    const {page} = await newPage(t, browser);
    await page.goto(`${site}?detail=low`);
    await whenPlaying(page);
    assert.ok(!await page.isVisible('#headset'));
});
