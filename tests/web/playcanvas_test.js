// What sconce/playcanvas must do beyond engines_test.js.
import assert from 'node:assert/strict';
import {test} from 'node:test';

import {bakeScene, ballGltf} from './engines/levels.js';
import {errorOf, openStage, renderLinear} from './engines/stage.js';
import {launchBrowser} from './support.js';

const hero = (x) => ({model: 'hero.gltf', kind: 'dynamic', position: [x, 0, 0], animation: 'Walk', drop_shadow: false});
const block = (material, position, scale) => ({model: 'block.obj', material, position, scale});

// Its colour comes from a second UV set, which the export moves to make room for the lightmap's.
const BALL = ballGltf((addAccessor, {meshes}) => {
    const uvs = Array.from({length: 25 * 17}, (_, i) => [i % 25 / 48, 0.3]).flat();
    meshes[0].primitives[0].attributes.TEXCOORD_1 = addAccessor(uvs, 2);
    const nodes = [{name: 'globe', mesh: 0, extras: {points: 3}}];
    return {nodes, images: [{uri: 'paving.png'}], textures: [{source: 0}]};
}, {pbrMetallicRoughness: {metallicFactor: 0, baseColorTexture: {index: 0, texCoord: 1}},
    emissiveTexture: {index: 0}, emissiveFactor: [0.01, 0.01, 0.01]});

// Of one face, since PlayCanvas tints only by the nearest.
const PANE = ballGltf((addAccessor) => ({meshes: [{primitives: [{attributes: {
    POSITION: addAccessor([1.5, 0, 0, 2.1, 0, 0, 1.8, 2, 0], 3, {min: [1.5, 0, 0], max: [2.1, 2, 0]})}}]}]}));

const SCENE = {
    camera: {position: [0, 1.5, 4], look_at: [0, 0.8, 0], fov: 40},
    sky: {color: [0.6, 0.6, 0.7]},
    materials: {
        floor: {color: [0.6, 0.5, 0.4]},
        sign: {shading: 'unlit', color: [0.1, 0.9, 0.2]},
        glass: {shading: 'pbr', color: [1, 0.3, 0.3], roughness: 0, transmission: 1},
    },
    objects: [block('floor', [0, -0.1, 0], [8, 0.1, 8]), block('sign', [-1.8, 1.4, 0], 0.4),
        {model: 'pane.gltf', material: 'glass'}, {model: 'ball.gltf', position: [0, 0.5, 0]}, hero(-1), hero(1)],
};

const ABOVE = {eye: [0, 4, 3.01], at: [0, 0, 3], fov: 40};

test('PlayCanvas', async (t) => {
    const {baked, file} = bakeScene('playcanvas', SCENE, {'ball.gltf': BALL, 'pane.gltf': PANE});
    const browser = await launchBrowser();
    t.after(() => browser.close());
    const {run, draw, page, faults} = await openStage(t, browser, 'playcanvas', file);
    const redAt = ({data, width, height}, x, y) => data[4 * (Math.floor(y * height) * width + Math.floor(x * width))];

    await t.test('draws namesake characters, a map on the third UV set, tinted glass and an unlit block', async (t) => {
        const picture = await draw(), expected = renderLinear(baked);
        for (const left of [0, 0.2, 0.4, 0.6, 0.8]) {
            const {error} = errorOf(picture, expected, [left, 0.1, left + 0.2, 0.9]);
            t.diagnostic(`error ${(100 * error).toFixed(2)}%`);
            assert.ok(error < 0.03, `${error} at ${left}`);
        }
    });

    await t.test('each character plays its clip', async () => {
        const turns = () => run(({level}) => level.root.find('name', 'left leg').map((leg) => leg.getRotation().x));
        const before = await turns();
        await run(({app}) => app.update(0.2));
        assert.deepEqual((await turns()).map((turn, i) => Math.abs(turn - before[i]) > 0.05), [true, true]);
    });

    await t.test('keeps the extras', async () => {
        assert.deepEqual(await run(({level}) => level.extrasOf(level.root.findByName('globe'))), {points: 3});
    });

    await t.test('one material serves baked, lit and unlit meshes, and may be cloned and edited', async () => {
        const reds = async () => {
            const picture = await draw(ABOVE);
            return [0.29, 0.5, 0.71].map((x) => Math.round(10 * redAt(picture, x, 0.5)) / 10);
        };
        await run((stage) => {
            const {app, pc, level} = stage;
            stage.material = level.asset.resource.materials.find(({resource}) => resource.name === 'floor').resource;
            [stage.lit] = [-0.9, 0.9].map((x) => {
                const box = new pc.Entity();
                box.addComponent('render', {type: 'box', material: stage.material});
                box.setPosition(x, 0.1, 3);
                app.root.addChild(box);
                return box;
            });
            level.light(stage.lit);
        });
        assert.deepEqual(await reds(), [0.4, 0.4, 0]);
        await run(({lit, material}) => {
            lit.render.material = material.clone();
            material.diffuse.r = 1;
            material.update();
        });
        assert.deepEqual(await reds(), [0.4, 0.6, 0]);
        await run(({level, lit}) => level.unlight(lit));
        assert.deepEqual(await reds(), [0, 0.6, 0]);
    });

    await t.test('the user\'s own light adds to the baked one, with shadows', async () => {
        const before = await draw(ABOVE);
        await run(({app, pc}) => {
            const sun = new pc.Entity();
            sun.addComponent('light', {castShadows: true, shadowResolution: 256, shadowDistance: 8, shadowBias: 0.2});
            sun.setEulerAngles(0, 0, 30);
            app.root.addChild(sun);
        });
        const after = await draw(ABOVE), gainAt = (x) => redAt(after, x, 0.5) - redAt(before, x, 0.5);
        assert.ok(gainAt(0.55) > 0.8 && Math.abs(gainAt(0.45)) < 0.01, `${gainAt(0.55)} and ${gainAt(0.45)}`);
    });

    await t.test('destroying an entity frees its light', async () => {
        const count = () => page.evaluate(() => window.liveObjects.size);
        await run(({level, lit}) => level.light(lit));
        await draw();
        const before = await count();
        await run(({lit}) => lit.destroy());
        assert.ok(await count() < before);
    });

    await t.test('WebGPU is refused in plain words', async () => {
        await assert.rejects(page.evaluate(async () =>
            (await import('sconce/playcanvas')).loadLevel('level.glb', {graphicsDevice: {isWebGPU: true}})), /WebGL 2/);
    });

    assert.deepEqual(faults, []);
});
