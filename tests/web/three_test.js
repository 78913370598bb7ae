// What only three.js's users meet. engines_test.js has the rest.
import assert from 'node:assert/strict';
import {test} from 'node:test';

import {houseLevel, VIEWS} from './engines/levels.js';
import {errorOf, openStage, urlOf} from './engines/stage.js';
import {launchBrowser} from './support.js';

test('three.js', async (t) => {
    const browser = await launchBrowser();
    t.after(() => browser.close());
    const {run, draw, faults} = await openStage(t, browser, 'three', houseLevel().file);
    const before = await draw(VIEWS.room);

    await t.test('its materials are its own, and their clones are lit as they were', async () => {
        const types = await run(({level}) => {
            const found = new Set();
            level.root.traverse((mesh) => mesh.isMesh && mesh !== level.sky &&
                found.add((mesh.material = mesh.material.clone()).type));
            return [...found];
        });
        assert.deepEqual(types, ['MeshStandardMaterial']);
        await draw(VIEWS.room);
        assert.ok(errorOf(await draw(VIEWS.room), before).error < 1e-4);
    });

    await t.test('objects that share a material each get the light of their place, and keep their hooks', async () => {
        await run(async (stage) => {
            const THREE = await import('three'), material = stage.shared = new THREE.MeshLambertMaterial();
            stage.hook = material.onBeforeCompile = (shader) =>
                shader.fragmentShader =
                    shader.fragmentShader.replace('#include <color_fragment>', 'diffuseColor.b = 0.0;');
            const box = new THREE.Mesh(new THREE.BoxGeometry(0.4, 0.4, 0.4), material);
            stage.level.light(box);
            stage.boxes = [box, box.clone()];
            stage.boxes.forEach((each, i) =>
                stage.scene.add(each.translateX(i === 0 ? -0.5 : 3).translateY(1.5).translateZ(i)));
            stage.set('lamp', 0);
        });
        const middleOf = async (at) => {
            const {data, width, height} = await draw({eye: [at[0] + 0.25, at[1] + 0.8, at[2]], at, fov: 20});
            return data.slice(4 * (width * height / 2 + width / 2));
        };
        const [inside, outside] = [await middleOf([-0.5, 1.5, 0]), await middleOf([3, 1.5, 1])];
        assert.ok(inside[0] < 0.01 && outside[0] > 1 &&
            outside[2] === 0, `${inside[0]}, ${outside[0]} and ${outside[2]}`);
    });

    await t.test('disposing frees all that the level made, and leaves what it lit as it was', async () => {
        const left = await run(({level, renderer, scene, boxes, shared, hook}) => {
            const made = renderer.info.memory.textures;
            level.dispose();
            boxes[0].geometry.dispose();
            const {textures, geometries} = renderer.info.memory;
            return {freed: made - textures, textures, geometries, children: scene.children.length,
                untouched: boxes.every((box) => box.material === shared) && shared.onBeforeCompile === hook};
        });
        // The target, and three.js's own table of its BRDF, stay.
        assert.ok(left.freed > 4 && left.textures <= 2 && left.untouched, JSON.stringify(left));
        assert.deepEqual([left.geometries, left.children], [0, 2]);
    });

    await t.test('a loader of the user\'s own reads levels with the plug-in, and shows the model without it',
        async () => {
        const seen = await run(async (_, [lit, unlit]) => {
            const {levelOf, withSconce} = await import('sconce/three');
            const {GLTFLoader} = await import('three/addons/loaders/GLTFLoader.js');
            const {MeshoptDecoder} = await import('three/addons/libs/meshopt_decoder.module.js');
            const loader = withSconce(withSconce(new GLTFLoader())), level = levelOf(await loader.loadAsync(lit));
            const bare = await new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).loadAsync(lit);
            return [level.switches, level.gltf.animations[0].name, (await loader.loadAsync(unlit)).scene.isGroup,
                bare.scene.getObjectByName('ball3').geometry.attributes.position.count > 100];
        }, [urlOf(houseLevel().file), urlOf(`${houseLevel().baked}/level.glb`)]);
        assert.deepEqual(seen, [[{name: 'gate', isDoor: true}, {name: 'lamp', isDoor: false}], 'Walk', true, true]);
    });

    assert.deepEqual(faults, []);
});
