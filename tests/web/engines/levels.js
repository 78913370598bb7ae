// Small levels, each baked once, with all that an engine must light.
import fs from 'node:fs';
import path from 'node:path';

import {SphereGeometry} from 'three';

import {folder, sconce, YARD} from '../support.js';

/** A .gltf with a ball of radius 0.5 as its one mesh. `more(addAccessor, gltf)` gives its other keys. */
export function ballGltf(more, material = {pbrMetallicRoughness: {metallicFactor: 0}}) {
    const gltf = {asset: {version: '2.0'}, buffers: [], bufferViews: [], accessors: []};
    const addAccessor = (numbers, width, keys = {}) => {
        const values = ArrayBuffer.isView(numbers) ? numbers : new Float32Array(numbers), {byteLength} = values;
        const uri = `data:application/octet-stream;base64,${Buffer.from(values.buffer).toString('base64')}`;
        const bufferView = gltf.bufferViews.push({buffer: gltf.buffers.push({uri, byteLength}) - 1, byteLength}) - 1;
        return gltf.accessors.push({bufferView, componentType: values instanceof Uint16Array ? 5123 : 5126,
            count: values.length / width, type: width > 1 ? `VEC${width}` : 'SCALAR', ...keys}) - 1;
    };
    const {attributes: {position, normal, uv}, index} = new SphereGeometry(0.5, 24, 16);
    const attributes = {POSITION: addAccessor(position.array, 3, {min: [-0.5, -0.5, -0.5], max: [0.5, 0.5, 0.5]}),
        NORMAL: addAccessor(normal.array, 3), TEXCOORD_0: addAccessor(uv.array, 2)};
    const meshes = [{name: 'ball', primitives: [{attributes, indices: addAccessor(index.array, 1), material: 0}]}];
    Object.assign(gltf, {meshes, materials: [material], nodes: [{mesh: 0}], scenes: [{nodes: [0]}]});
    return Object.assign(gltf, more(addAccessor, gltf));
}

/** Bakes a scene beside the first game's files and these. Returns its folder and its file. */
export function bakeScene(name, scene, files = {}, options = []) {
    const source = path.join(folder, `${name}-source`), baked = path.join(folder, name), file = `${baked}.glb`;
    fs.cpSync(YARD, source, {recursive: true});
    for (const [file, json] of Object.entries({...files, 'scene.json': {version: 1, ...scene}}))
        fs.writeFileSync(path.join(source, file), JSON.stringify(json));
    sconce('bake', `${source}/scene.json`, '-o', baked, '--quality', 'draft', '--atlas', '256', '--no-cache',
        '--target', 'float', ...options);
    sconce('export', baked, '-o', file);
    return {baked, file};
}

const block = (material, position, scale, more = {}) => ({model: 'block.obj', material, position, scale, ...more});

/** A shut room at -X, with a lamp and a gate. At +X is a yard in the sun. */
function house() {
    return {
        camera: {position: [5.5, 1.8, 1.5], look_at: [0, 0.9, 0], fov: 60},
        sky: {zenith: [0.1, 0.2, 0.6], horizon: [0.5, 0.6, 0.7]},
        ambient: [0.002, 0.002, 0.002],
        lights: [
            {type: 'directional', direction: [-0.5, -0.8, -0.35], color: [1, 0.9, 0.75], intensity: 5, angle: 1},
            {name: 'lamp', position: [-3, 2.2, 0], color: [1, 0.5, 0.2], intensity: 6, radius: 0.1, mode: 'switchable'},
        ],
        materials: {
            paving: {shading: 'pbr', color_map: 'paving.png', roughness: 0.6, uv_scale: 4},
            plaster: {color: [0.75, 0.7, 0.6]},
            red: {color: [0.7, 0.1, 0.1], specular: [0.3, 0.3, 0.3], shininess: 30},
            mirror: {shading: 'pbr', color: [0.9, 0.8, 0.6], metallic: 1, roughness: 0.1},
        },
        objects: [
            block('paving', [0, -0.2, 0], [12, 0.2, 6]),
            block('plaster', [-3, 2.6, 0], [6.4, 0.2, 6.4]),
            block('red', [-6, 0, 0], [0.2, 2.6, 6]),
            ...[-1, 1].flatMap((side) => [block('plaster', [-3, 0, 3 * side], [6, 2.6, 0.2]),
                block('plaster', [0, 0, 1.8 * side], [0.2, 2.6, 2.4])]),
            block('red', [0, 0, 0], [0.08, 2.6, 1.2], {name: 'gate', door: {angle: 90, hinge: [0, 0, -0.6]}}),
            {model: 'ball.gltf', material: 'mirror', position: [-4, 1, -1], scale: 1.4},
            {model: 'balls.gltf'},
            {name: 'hero', model: 'hero.gltf', kind: 'dynamic', position: [-4.5, 0, 1.5], animation: 'Walk',
                drop_shadow: false},
        ],
    };
}

// Each row runs from the shade into the sun. One is of nodes that share a mesh, and the other of one node's copies.
const rowAt = (z) => [-2, -1, 1, 2, 3, 4].map((x) => [x, 0.3, z]);
const MODELS = {
    'ball.gltf': ballGltf(() => ({})),
    'balls.gltf': ballGltf((addAccessor) => ({
        extensionsUsed: ['EXT_mesh_gpu_instancing'],
        scenes: [{nodes: [0, 1]}],
        nodes: [
            {mesh: 0, extensions: {EXT_mesh_gpu_instancing: {attributes: {
                TRANSLATION: addAccessor(rowAt(-2).flat(), 3), SCALE: addAccessor(Array(18).fill(0.6), 3)}}}},
            {name: 'shelf', translation: [0, 0, -1.2], children: [2, 3, 4, 5, 6, 7]},
            ...rowAt(0).map((translation, i) => ({name: `ball${i}`, mesh: 0, translation, scale: [0.6, 0.6, 0.6]})),
        ],
    })),
};

export const VIEWS = {
    room: {eye: [-0.5, 1.5, 2.2], at: [-5, 0.8, -1], fov: 70},
    gate: {eye: [-4, 1.5, 1], at: [0, 0.6, -0.5], fov: 70},
    mirror: {eye: [-2.6, 1.1, -0.3], at: [-4, 1, -1], fov: 35},
};

/** Where a white ball of radius 0.3 stands in `withBalls`: under the lamp, in the sun, and outside the room's wall. */
export const BALLS = {room: [-2.2, 1, 1], yard: [3, 1, 0.5], shade: [-3, 1, -3.5]};

const baked = new Map();
const once = (name, bake) => baked.get(name) ?? baked.set(name, bake()).get(name);

export const houseLevel = () => once('house', () => bakeScene('house', house(), MODELS));

/** The same light, with the balls as the scene's own, for `sconce render` to draw. */
export const houseWithBalls = () => once('balls', () => {
    const scene = house();
    scene.objects.push(...Object.values(BALLS).map((position) =>
        ({model: 'ball.gltf', kind: 'dynamic', position, scale: 0.6, drop_shadow: false})));
    return bakeScene('balls', scene, MODELS);
});

/** A white floor under a lamp that nearly touches it. */
export const lampLevel = () => once('lamp', () => bakeScene('lamp', {
    camera: {position: [0, 6, 0.01], look_at: [0, 0, 0], fov: 45},
    lights: [{position: [-3, 0.1, 0], intensity: 1000}],
    materials: {white: {shading: 'lambert'}},
    objects: [block('white', [0, -0.1, 0], [8, 0.1, 8])],
}, {}, ['--denoise', 'off']));

/** A turned room with a polished floor and no roof. Its sky and its glowing panel have switches. */
export const duskLevel = () => once('dusk', () => {
    const cosine = Math.cos(Math.PI / 6);
    const turned = (material, [x, y, z], scale, more = {}) =>
        block(material, [x * cosine + z / 2, y, z * cosine - x / 2], scale, {rotation: [0, 30, 0], ...more});
    return bakeScene('dusk', {
        camera: {position: [0.5, 1.5, 2], look_at: [0, 1, -3], fov: 80},
        sky: {zenith: [0.1, 0.2, 0.6], horizon: [0.5, 0.6, 0.7], mode: 'switchable'},
        materials: {
            floor: {shading: 'pbr', color: [0.8, 0.8, 0.8], metallic: 1, roughness: 0.12},
            red: {color: [0.7, 0.1, 0.1]},
            white: {color: [0.7, 0.7, 0.7]},
            glow: {shading: 'pbr', color: [0.1, 0.1, 0.1], emission: [3, 3, 2]},
        },
        objects: [
            turned('floor', [0, -0.2, 0], [6, 0.2, 6]),
            ...[-3, 3].flatMap((side) =>
                [turned('red', [side, 0, 0], [0.2, 2.4, 6]), turned('white', [0, 0, side], [6, 2.4, 0.2])]),
            turned('glow', [1, 0.5, -2.85], [1, 1, 0.1], {name: 'panel', mode: 'switchable'}),
            turned('glow', [2.85, 0.5, -1], [0.1, 0.4, 0.4]),
        ],
    });
});

/** Fog, glass, and a lamp that is not baked. */
export const foggyLevel = () => once('foggy', () => bakeScene('foggy', {
    camera: {position: [0, 2, 4], look_at: [0, 0.5, 0], fov: 50},
    sky: {color: [0.3, 0.3, 0.4]},
    fog: {color: [0.5, 0.2, 0.2], density: 0.1},
    lights: [{name: 'torch', mode: 'dynamic', position: [2, 1.5, 1.5], intensity: 4, level: 0}],
    materials: {grey: {shading: 'pbr', color: [0.6, 0.6, 0.6]}, glass: {shading: 'pbr', roughness: 0, transmission: 1}},
    objects: [block('grey', [0, -0.1, -5], [20, 0.1, 20]), block('glass', [-2, 0, 0], [1, 1, 0.01])],
}));
