import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {test} from 'node:test';

import validator from 'gltf-validator';

import {bakeYard, difference, folder, launchBrowser, newPage, picture, render, sconce, serve, whenPlaying, YARD}
    from './support.js';

async function exportValid(level) {
    const file = path.join(folder, 'level.glb');
    sconce('export', level, '-o', file);
    const bytes = fs.readFileSync(file);
    const {issues} = await validator.validateBytes(new Uint8Array(bytes));
    assert.deepEqual(issues.messages.filter((message) => message.severity <= 1), []);  // Errors and warnings.
    return JSON.parse(bytes.subarray(20, 20 + bytes.readUInt32LE(12)));
}

// An export has no particles, and what moves casts no shadow there. The hut's shadow hides the hero's.
function withoutEffects(scene) {
    delete scene.emitters;
    Object.assign(scene.objects.at(-1), {drop_shadow: false, position: [3, 0, -3]});
}

// The lights are in real units, and so the exposure is far from 1. A pane stands before the sky.
function withWindowAtNoon(scene) {
    const brighter = 1000;
    withoutEffects(scene);
    scene.exposure /= brighter;
    scene.sky.color = scene.sky.color.map((value) => value * brighter);
    for (const light of scene.lights) light.intensity *= brighter;
    scene.materials.glass = {shading: 'pbr', roughness: 0, transmission: 1};
    scene.objects.push({model: 'block.obj', material: 'glass', position: [-5, 0, -5], scale: [4, 4, 0.01]});
}

function withMostFeatures(scene, source) {
    fs.copyFileSync(`${YARD}/paving.png`, `${source}/ground.png`);
    scene.terrain = {heightmap: 'ground.png', size: [30, 30], height: 0.1};
    scene.water = {level: -1};
    scene.materials.wood = {shading: 'pbr', roughness_map: 'paving.png', normal_map: 'paving.png', normal_y: 'down'};
    scene.materials.paint = {color_map: 'paving.png', opacity_map: 'paving.png', emission: [3, 0, 0]};
    scene.objects.push({model: 'block.obj', material: 'plaster', kind: 'detail', position: [3, 0, 2],
        scale: [-1, 1, 1]});
    scene.lights.push({type: 'spot', mode: 'dynamic', position: [0, 3, 0], direction: [0, -1, 0], color: [2, 1, 1]});
}

for (const target of ['desktop', 'mobile', 'float']) {
    test(`the validator passes an export of the ${target} target, with a lightmap on all of it`, async () => {
        const gltf = await exportValid(bakeYard(target, [target], withMostFeatures));
        assert.ok(gltf.meshes.length > 10);
        for (const {attributes, material} of gltf.meshes.flatMap((mesh) => mesh.primitives)) {
            const {texCoord, intensity} = gltf.materials[material].extensions.MOZ_lightmap;
            assert.ok('TEXCOORD_1' in attributes && texCoord === 1 && intensity > 0);
        }
        assert.equal(gltf.extensions.KHR_lights_punctual.lights.length, 1);
    });
}

test('the three.js example shows the level as Sconce does', async (t) => {
    const level = bakeYard('plain', ['desktop'], withWindowAtNoon);
    await exportValid(level);
    const address = await serve((name) => name === '/level.glb' ? folder + name :
        name.startsWith('/node_modules/') ? `.${name}` : `examples/three${name}`);
    const browser = await launchBrowser();
    t.after(() => browser.close());
    const {page, faults} = await newPage(t, browser);
    await page.goto(address);
    await whenPlaying(page);

    const {mean, unlike} = difference(await picture(page), render(level));
    t.diagnostic(`mean difference ${mean.toFixed(2)} codes`);
    assert.ok(mean < 2.5 && unlike < 0.01, `${mean} codes, and ${unlike} of the pixels`);
    assert.deepEqual(faults, []);
});
