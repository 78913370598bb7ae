// What only Babylon.js has: two handednesses, instances, standard materials. engines_test.js has the rest.
import assert from 'node:assert/strict';
import {after, test} from 'node:test';

import {bakeScene, ballGltf} from './engines/levels.js';
import {errorOf, openStage, renderLinear, urlOf} from './engines/stage.js';
import {eventually, launchBrowser, setContext} from './support.js';

const browser = await launchBrowser();
after(() => browser.close());

const COPIES = [...Array(24).keys()];
// Its map is on a second UV set, which the lightmap's displaces. Its occlusion must not darken a lightmap.
const MAPPED = {pbrMetallicRoughness: {metallicFactor: 0, baseColorTexture: {index: 0, texCoord: 1}},
    occlusionTexture: {index: 0}};
const WALL = ballGltf(() => ({
    images: [{uri: 'paving.png'}],
    textures: [{source: 0}],
    scenes: [{nodes: COPIES}],
    nodes: COPIES.map((i) => ({mesh: 0, translation: [0.7 * (i % 8) - 2.5, 0.3 + 0.6 * (i >> 3), -1],
        scale: [i % 7 === 6 ? -0.6 : 0.6, 0.6, 0.6]})),
}), MAPPED);
const {attributes} = WALL.meshes[0].primitives[0];
attributes.TEXCOORD_1 = attributes.TEXCOORD_0;
delete attributes.TEXCOORD_0;

const PLACES = [[-1.2, 0.5, 1], [1.2, 0.5, 1]], MOVES = {kind: 'dynamic', drop_shadow: false};
const level = bakeScene('babylon', {
    camera: {position: [0.5, 2.5, 4], look_at: [0, 0.3, 0], fov: 45},
    sky: {zenith: [0.05, 0.1, 0.3], horizon: [0.2, 0.2, 0.2]},
    lights: [{position: [-2.5, 2.5, 2], color: [1, 0.6, 0.3], intensity: 30, radius: 0.2}],
    materials: {white: {shading: 'lambert'}, shiny: {color: [0.2, 0.5, 0.2], specular: [0.8, 0.8, 0.8], shininess: 8}},
    objects: [
        {model: 'block.obj', material: 'shiny', position: [0, -0.1, 0], scale: [7, 0.1, 4]},
        {model: 'wall.gltf'},
        ...PLACES.map((position, i) => ({name: `ball${i}`, model: 'ball.gltf', material: 'white', position, ...MOVES})),
        {model: 'hero.gltf', position: [0, 0, 0.3], scale: 0.6, animation: 'Walk', ...MOVES},
    ],
}, {'wall.gltf': WALL, 'ball.gltf': ballGltf(() => ({}))}, ['--texels-per-metre', '24']);
const rendered = renderLinear(level.baked);

test('babylon', async (t) => {
    const {run, draw, page, faults} = await openStage(t, browser, 'babylon', level.file);
    const assertShows = async (t, most, expected, region) => {
        const {error} = errorOf(await draw(), expected, region);
        t.diagnostic(`error ${(100 * error).toFixed(2)}%`);
        assert.ok(error < most, `the error is ${error}`);
    };

    await t.test('instances keep their own light, though mirrored or on another page', async (t) => {
        await assertShows(t, 0.03, rendered);
        const batches = await run(({scene}) => scene.meshes
            .filter((mesh) => mesh.instancedBuffers && !mesh.isAnInstance).map((mesh) => mesh.instances.length + 1));
        assert.equal(batches.length, 2);
        assert.equal(batches[0] + batches[1], COPIES.length);
    });

    await t.test('a right-handed scene shows the same, and plays the level\'s clips', async (t) => {
        await run((stage, url) => {
            stage.unload();
            stage.scene.useRightHandedSystem = true;
            return stage.load(url);
        }, urlOf(level.file));
        await assertShows(t, 0.03, rendered);
        assert.deepEqual(await run(({scene}) => scene.animationGroups.map(({isPlaying}) => isPlaying)), [true]);
    });

    await t.test('a clone of a material is lit as the material was, even frozen', async (t) => {
        const before = await draw();
        await run(({level}) => {
            for (const mesh of level.container.meshes.filter((each) => each.material && !each.isAnInstance))
                (mesh.material = mesh.material.clone('clone')).freeze();
        });
        await assertShows(t, 1e-4, before);
    });

    await t.test('the light comes back with a context that was lost', async () => {
        const before = await draw();
        await setContext(page, false);
        await run((stage) => void stage.scene.getEngine().onContextRestoredObservable.add(() => stage.isBack = true));
        await setContext(page, true);
        await eventually('the engine', () => run((stage) => stage.isBack));
        await eventually('the picture', async () => errorOf(await draw(), before).error < 1e-3);
    });

    await t.test('a standard material and its instance are each lit where they are, until unlit', async (t) => {
        const BALLS = [0.2, 0.2, 0.8, 0.5], before = await draw();
        await run(async (stage, places) => {
            const {CreateSphere} = await import('@babylonjs/core/Meshes/Builders/sphereBuilder.js');
            const {StandardMaterial} = await import('@babylonjs/core/Materials/standardMaterial.js');
            const ball = CreateSphere('own', {segments: 14}, stage.scene);
            ball.material = new StandardMaterial('own', stage.scene);
            stage.balls = [ball, ball.createInstance('copy')];
            stage.balls.forEach((each, i) => {
                stage.scene.getNodeByName(`ball${i}`).setEnabled(false);
                each.position = stage.pointOf(places[i]);
                stage.level.light(each);
            });
        }, PLACES);
        await assertShows(t, 0.02, before, BALLS);
        await run(({level, balls}) => balls.forEach((ball) => level.unlight(ball)));
        const {data, width, height} = await draw({eye: [1.2, 0.5, 3], at: PLACES[1], fov: 40});
        assert.equal(data[4 * (width * height / 2 + width / 2)], 0);
    });

    await t.test('disposing of a level leaves only what the user made', async () => {
        const left = await run(({level, scene}) => {
            level.dispose();
            return scene.getNodes().map(({name}) => name);
        });
        assert.deepEqual(left.sort(), ['copy', 'own']);
        assert.deepEqual(faults, []);
    });

    await t.test('WebGL 1 is refused', async () => {
        await assert.rejects(run(async ({scene}) => {
            const {loadLevel} = await import('sconce/babylon');
            const Engine = scene.getEngine().constructor, canvas = document.createElement('canvas');
            const engine = new Engine(canvas, false, {disableWebGL2Support: true});
            await loadLevel('level.glb', new scene.constructor(engine));
        }), /needs WebGL 2/);
    });
});
