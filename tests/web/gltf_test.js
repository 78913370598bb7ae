// The file that `sconce export` writes, as programs that are not Sconce's read it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {test} from 'node:test';

import validator from 'gltf-validator';
import {MeshoptDecoder} from 'meshoptimizer/decoder';
import {PNG} from 'pngjs';
import {SphereGeometry} from 'three';

import {inflate, readCodes} from '../../apps/npm/light/codes.js';
import {keysOfLevel, LevelLight} from '../../apps/npm/light/level_light.js';
import {channelOfRgb9e5} from '../../apps/npm/light/picture.js';
import {bakeScene, ballGltf, houseLevel, lampLevel} from './engines/levels.js';
import {readExr} from './engines/stage.js';
import {bakeYard, folder, sconce, YARD} from './support.js';

await MeshoptDecoder.ready;

/** Asserts that the validator finds no fault. Gives the JSON, and readers of views and accessors. */
async function open(file) {
    const bytes = fs.readFileSync(file), length = bytes.readUInt32LE(12), buffer = bytes.subarray(28 + length);
    const {issues} = await validator.validateBytes(new Uint8Array(bytes));
    // Errors and warnings, but for that of a character's mesh being where its author put it: below the character.
    assert.deepEqual(issues.messages.filter(({severity, code}) => severity <= 1 &&
        code !== 'NODE_SKINNED_MESH_NON_ROOT'), []);
    const json = JSON.parse(bytes.subarray(20, 20 + length));
    const view = (index) => {
        const packed = json.bufferViews[index].extensions?.EXT_meshopt_compression;
        const {byteOffset, byteLength, count, byteStride, mode, filter} = packed ?? json.bufferViews[index];
        const stored = new Uint8Array(buffer.subarray(byteOffset, byteOffset + byteLength));
        if (!packed) return stored;
        const plain = new Uint8Array(count * byteStride);
        MeshoptDecoder.decodeGltfBuffer(plain, count, byteStride, stored, mode, filter);
        return plain;
    };
    const numbers = (index) => {
        const {bufferView, byteOffset = 0, count, type, componentType} = json.accessors[index];
        const Values = {5123: Uint16Array, 5126: Float32Array}[componentType];
        return [...new Values(view(bufferView).buffer, byteOffset, count * (Number(type[3]) || 1))];
    };
    const node = (name) => json.nodes.find((each) => each.name === name);
    return {json, view, numbers, node, primitivesOf: (owner) => json.meshes[owner.mesh].primitives};
}

function exported(level, ...options) {
    sconce('export', level, '-o', path.join(folder, 'level.glb'), ...options);
    return open(path.join(folder, 'level.glb'));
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

for (const [target, ...options] of [['desktop'], ['mobile', '--plain']]) {
    test(`the validator passes a level with most features, for ${target} ${options}`, async () => {
        const {json} = await exported(bakeYard(target, [target], withMostFeatures), ...options);
        for (const {material} of json.meshes.flatMap((mesh) => mesh.primitives))
            assert.ok(json.materials[material].extensions.MOZ_lightmap.intensity > 0);
        assert.equal(json.extensions.KHR_lights_punctual.lights.length, 1);
    });
}

for (const level of ['baked-v1/rooms', 'baked-v1/every-key', 'baked-v2/hut']) {
    test(`${level} exports whole, and its light can be read`, async () => {
        const {json, view} = await exported(`tests/data/${level}`);
        const light = await LevelLight.read(keysOfLevel(json), async (index) => view(index));
        assert.ok(light.pages.length > 0 && light.pages[0].light.mips[0].data.some(Boolean));
        for (const name of light.switches.byName.keys()) light.switches.set(name, 0.5);
        light.update();
        assert.ok(light.uniforms.every(Number.isFinite));
    });
}

const PAVING = fs.readFileSync(`${YARD}/paving.png`);
const VARNISH = {clearcoatFactor: 0.7, clearcoatTexture: {index: 1, texCoord: 1}};

/** A room as an author leaves it: with much that Sconce does not draw. */
const authored = () => ballGltf((addAccessor, {meshes: [ball]}) => {
    const {attributes} = ball.primitives[0];
    attributes.TEXCOORD_1 = attributes.TEXCOORD_0;
    const turns =
        {input: addAccessor([0, 1], 1, {min: [0], max: [1]}), output: addAccessor([0, 0, 0, 1, 0, 1, 0, 0], 4)};
    return {
        asset: {version: '2.0', copyright: 'Its author'},
        extras: {episode: 3},
        extensionsUsed: ['KHR_materials_clearcoat', 'KHR_materials_sheen', 'KHR_node_visibility',
            'KHR_lights_punctual'],
        extensions: {KHR_lights_punctual: {lights: [{type: 'point'}]}},
        images: [{uri: 'paving.png'}],
        textures: [{source: 0}, {source: 0, name: 'varnish'}],
        cameras: [{type: 'orthographic', orthographic: {xmag: 1, ymag: 1, znear: 0, zfar: 9}}],
        meshes: [ball, {name: 'wire', primitives: [{attributes: {POSITION: attributes.POSITION}, mode: 0}]}],
        animations: [{name: 'Spin', samplers: [turns], channels: [{sampler: 0, target: {node: 2, path: 'rotation'}}]}],
        scenes: [{name: 'Stage', nodes: [0]}],
        nodes: [
            {name: 'Room', children: [1, 3, 4, 5, 6], scale: [2, 1, -1],
                extras: {gps: [51.123456789012, 0], id: 2 ** 40}},
            {name: 'Table', translation: [3, 1, 0], rotation: [0, 0.6, 0, 0.8], children: [2]},
            {name: 'Globe', mesh: 0, translation: [0, 1, 0], extras: {pickable: true}},
            {name: 'Map view', camera: 0},
            {name: 'Dust', mesh: 1},
            {name: 'Secret', mesh: 0, extensions: {KHR_node_visibility: {visible: false}}},
            {name: 'Lamp', translation: [0, 4, 0], extensions: {KHR_lights_punctual: {light: 0}}},
        ],
    };
}, {
    name: 'oak',
    extras: {sound: 'knock'},
    pbrMetallicRoughness: {baseColorTexture: {index: 0}},
    extensions: {KHR_materials_clearcoat: VARNISH, KHR_materials_sheen: {sheenRoughnessFactor: 0.3}},
});

/** Asserts that all of that is in the file, below `top`. */
function assertAuthored({json, view, numbers, primitivesOf}, top) {
    const source = authored(), first = json.nodes.indexOf(top);
    source.nodes.forEach(({name, translation, rotation, scale, extras, children}, i) => {
        const node = json.nodes[first + i];
        assert.deepEqual([node.name, node.translation, node.rotation, node.scale, node.extras, node.children],
            [name, translation, rotation, scale, extras, children?.map((child) => first + child)]);
    });
    const [, , globe, lens, dust, secret, lamp] = json.nodes.slice(first), [surface] = primitivesOf(globe);
    assert.deepEqual(json.cameras[lens.camera], source.cameras[0]);
    assert.equal(primitivesOf(dust)[0].mode, 0);
    assert.ok(primitivesOf(secret)[0].indices >= 0 && !lamp.extensions);
    const spin = json.animations.find(({channels}) => channels[0].target.node === first + 2);
    assert.deepEqual([spin.name, numbers(spin.samplers[0].output)], ['Spin', [0, 0, 0, 1, 0, 1, 0, 0]]);

    // Its vertices are in the node's own space again.
    const positions = numbers(surface.attributes.POSITION);
    for (let i = 0; i < positions.length; i += 3)
        assert.ok(Math.abs(Math.hypot(...positions.slice(i, i + 3)) - 0.5) < 0.01);
    const {name, extras, extensions} = json.materials[surface.material];
    const {clearcoatTexture} = extensions.KHR_materials_clearcoat;
    assert.deepEqual([name, extras, extensions.KHR_materials_sheen],
        ['oak', {sound: 'knock'}, {sheenRoughnessFactor: 0.3}]);
    const texture = json.textures[clearcoatTexture.index];
    assert.ok(texture.name === 'varnish' && PAVING.equals(view(json.images[texture.source].bufferView)));
    assert.deepEqual(numbers(surface.attributes[`TEXCOORD_${clearcoatTexture.texCoord}`]),
        numbers(surface.attributes.TEXCOORD_0));
    assert.match(json.asset.copyright, /Its author/);
}

test('a model keeps its numbers, and all that Sconce does not draw', async () => {
    const file = await open(bakeScene('authored', {objects: [{model: 'a.gltf'}]}, {'a.gltf': authored()}).file);
    assertAuthored(file, file.json.nodes[0]);
    assert.deepEqual([file.json.scenes[0].name, file.json.extras.episode], ['Stage', 3]);
});

test('so does each placement of a model among others, with its images stored once', async () => {
    const objects = [{model: 'hero.gltf', kind: 'dynamic'}, {model: 'block.obj', name: 'plinth', position: [0, -2, 0]},
        {model: 'a.gltf', name: 'east', position: [20, 0, 0]}, {model: 'b.gltf', name: 'west', rotation: [0, 30, 0]}];
    const file = await open(bakeScene('placed', {objects}, {'a.gltf': authored(), 'b.gltf': authored()}).file);
    for (const name of ['east', 'west']) assertAuthored(file, file.json.nodes[file.node(name).children[0]]);
    assert.equal(file.json.bufferViews.filter(({byteLength}) => byteLength === PAVING.length).length, 1);
    assert.deepEqual(file.node('plinth').matrix.slice(12), [0, -2, 0, 1]);
});

test('copies of a mesh stay one mesh, unless the file is to be plain', async () => {
    const lightmapOf = (node) => node.extensions.SCONCE_baked_light.lightmaps[0];
    const {json, node} = await open(houseLevel().file), balls = [3, 4, 5].map((i) => node(`ball${i}`));
    assert.equal(new Set(balls.map(({mesh}) => mesh)).size, 1);
    assert.equal(new Set(balls.map((ball) => `${lightmapOf(ball).rects}`)).size, 3);
    assert.ok(json.nodes.some((each) => each.extensions?.EXT_mesh_gpu_instancing && lightmapOf(each).rects.length > 1));

    const plain = await exported(houseLevel().baked, '--plain'), [width, , left] = lightmapOf(balls[0]).rects[0];
    const across =
        plain.numbers(plain.primitivesOf(plain.node('ball3'))[0].attributes.TEXCOORD_1).filter((_, i) => i % 2 === 0);
    assert.ok(Math.min(...across) >= left && Math.max(...across) <= left + width && !plain.json.extensionsRequired);
});

test('a double-sided object that is partly seen from both sides stays one primitive, with one material', async () => {
    // A ball, which has no inside to see, and a sheet above it.
    const model = ballGltf((addAccessor, {meshes: [ball]}) => {
        const {attributes: {position}} = new SphereGeometry(0.5).toNonIndexed();
        ball.primitives = [{material: 0, attributes: {POSITION:
            addAccessor([...position.array, 0, 1, 0, 0, 1, 1, 1, 1, 0], 3,
                {min: [-0.5, -0.5, -0.5], max: [1, 1, 1]})}}];
        return {};
    }, {name: 'plaster', doubleSided: true});
    const {json} =
        await open(bakeScene('sides', {sky: {color: [1, 1, 1]}, objects: [{model: 'a.gltf'}]}, {'a.gltf': model}).file);
    const faces = new SphereGeometry(0.5).index.count / 3 + 2;
    assert.deepEqual(json.meshes[0].primitives.map(({indices}) => json.accessors[indices].count / 3), [faces]);
    assert.deepEqual(json.materials.map(({name, doubleSided}) => [name, doubleSided]), [['plaster', false]]);
});

test('kept UVs leave every vertex as it was', async () => {
    const corners = [0, 0, 0, 0, 0, 1.23456789, 1.1, 0, 0], uvs = [0.1, 0.1, 0.1, 0.87654321, 0.9, 0.1];
    const model = ballGltf((addAccessor) => ({meshes: [{primitives: [{attributes: {
        POSITION: addAccessor(corners, 3, {min: [0, 0, 0], max: [Math.fround(1.1), 0, Math.fround(1.23456789)]}),
        NORMAL: addAccessor([0, 1, 0, 0, 1, 0, 0, 1, 0], 3),
        TEXCOORD_0: addAccessor(uvs, 2), TEXCOORD_1: addAccessor(uvs, 2)}}]}]}));
    const scene = {sky: {color: [1, 1, 1]}, objects: [{model: 'a.gltf', position: [7, 1, 2], rotation: [0, 33, 0]}]};
    const {json, numbers} = await open(bakeScene('kept', scene, {'a.gltf': model}, ['--keep-uvs']).file);
    const {attributes} = json.meshes[0].primitives[0];
    assert.deepEqual([numbers(attributes.POSITION), numbers(attributes.TEXCOORD_1)],
        [corners, uvs].map((all) => all.map(Math.fround)));
});

test('MOZ_lightmap gives irradiance, as Hubs reads it', async () => {
    const sky = 0.25, scene = {sky: {color: [sky, sky, sky]}, objects: [{model: 'block.obj'}]};
    const {json, view, numbers} = await open(bakeScene('hubs', scene).file);
    const {attributes, material} = json.meshes[0].primitives[0];
    const {index, texCoord, intensity} = json.materials[material].extensions.MOZ_lightmap;
    const {data, width} = PNG.sync.read(Buffer.from(view(json.images[json.textures[index].source].bufferView)));
    const [x, y] = numbers(attributes[`TEXCOORD_${texCoord}`]).map((code) => Math.floor(width * code / 65535));
    const irradiance = intensity * ((data[4 * (y * width + x)] / 255 + 0.055) / 1.055) ** 2.4;
    assert.ok(Math.abs(irradiance / (Math.PI * sky) - 1) < 0.02, `${irradiance}`);
});

test('a page keeps each texel to about 1%, over five decades, and has the bake\'s mips', async () => {
    const {baked, file} = lampLevel(), {json, view} = await open(file), exact = readExr(`${baked}/lightmap-0.exr`);
    const {pages: [{light: {mips, unit}}]} = await LevelLight.read(keysOfLevel(json), async (index) => view(index));
    const errors = [], values = [], {width, height, data} = mips[0];
    data.forEach((word, i) => {
        const value = exact.data[4 * ((height - 1 - Math.floor(i / width)) * width + i % width)];
        if (value === 0) return assert.equal(word & 511, 0);
        values.push(value);
        errors.push(Math.abs(unit * channelOfRgb9e5(word, 0) / value - 1));
    });
    assert.ok(Math.max(...values) / Math.min(...values) > 1e5);
    assert.ok(Math.max(...errors) < 0.01 && errors.reduce((a, b) => a + b) / errors.length < 0.004);
    assert.equal(mips.length, JSON.parse(fs.readFileSync(`${baked}/report.json`)).pages[0].mips);
});

test('a door that a render loop moves is lit over several frames, and any other change at once', async (t) => {
    const {json, view} = await open(houseLevel().file);
    const [looped, still] =
        await Promise.all([0, 1].map(() => LevelLight.read(keysOfLevel(json), async (i) => view(i))));
    let clock = 1e9;
    t.mock.method(performance, 'now', () => ++clock);
    const frame = async (light, gap, openness) => {
        await null;
        clock += gap;
        const {version} = light.pages[0].light;
        if (openness !== undefined) light.switches.set('gate', openness);
        light.update();
        return light.pages[0].light.version > version;
    };
    assert.ok(await frame(still, 500, 0.05) && await frame(still, 500, 0.1));
    for (let i = 0; i < 10; ++i) await frame(looped, 16);
    assert.ok(await frame(looped, 16, 0.2));
    for (let i = 0; i < 10; ++i) await frame(looped, 16);
    assert.ok(!await frame(looped, 16, 0.15) && !await frame(looped, 16, 0.1));
    for (let i = 0; i < 500; ++i) await frame(looped, 16);
    assert.deepEqual(looped.pages[0].light.mips, still.pages[0].light.mips);
    assert.deepEqual(looped.rooms.picture.mips, still.rooms.picture.mips);
});

test('light that is damaged, or of a later version, is refused by name', async () => {
    const {json, view} = await open(lampLevel().file), keys = keysOfLevel(json), {light} = keys.pages[0];
    await assert.rejects(inflate(async (index) => view(index).subarray(0, 99), light), /damaged/);
    for (const change of [{width: 2 ** 20}, {height: light.height - 1}, {mips: 99}])
        await assert.rejects(readCodes(async (index) => view(index), {...light, ...change}), /damaged/);
    assert.throws(() => keysOfLevel({extensions: {SCONCE_baked_light: {...keys, version: 2}}}), /update the package/);
});
