// Opens a level in one engine, in a browser, and draws it in linear light. Each file beside this one exports
// `open(url, canvas, {msaa, anisotropy})`, which gives a stage with these. Places are in glTF's right-handed space.
//
//   load(url), unload()                      Another level; `unload` disposes of the one that is there.
//   set(name, value), tint(name, color)
//   placeLevel(position, turn, scale)        The turn is about Y, in radians.
//   addBall({radius, metallic, roughness})   White, and lit by the probes. Returns a function that moves it.
//   addEnvironment()                         The engine's own image-based light, of a white sky.
//   placeOf(name)                            Of a node, in the world.
//   draw(view)                               RGBA floats, bottom row first. Without {eye, at, fov}, the level's view.
import fs from 'node:fs';
import path from 'node:path';

import {FloatType} from 'three';
import {EXRLoader} from 'three/addons/loaders/EXRLoader.js';

import {folder, newPage, sconce, serve} from '../support.js';

export const ENGINES = ['three', 'babylon', 'playcanvas'];

/** Where the package lies: its sources, or else an installed copy. */
const PACKAGE = process.env.SCONCE_PACKAGE ?? 'apps/npm';

const IMPORTS = {
    ...Object.fromEntries(ENGINES.map((engine) => [`sconce/${engine}`, `/node_modules/sconce/${engine}/index.js`])),
    'three': '/node_modules/three/build/three.module.js',
    'three/addons/': '/node_modules/three/examples/jsm/',
    '@babylonjs/': '/node_modules/@babylonjs/',
    'playcanvas': '/node_modules/playcanvas/build/playcanvas.mjs',
};

/** The file for a path of a project that has installed the package and the engines. */
export function installedFile(name) {
    if (name === '/node_modules/sconce/vendor/meshopt_decoder.js' && !process.env.SCONCE_PACKAGE)
        return 'node_modules/meshoptimizer/meshopt_decoder.mjs';
    return name.startsWith('/node_modules/sconce/') ? PACKAGE + name.slice('/node_modules/sconce'.length) : `.${name}`;
}

fs.writeFileSync(path.join(folder, 'stage.html'),
    `<link rel="icon" href="data:,">
    <script type="importmap">${JSON.stringify({imports: IMPORTS})}</script>
    <canvas></canvas>`);
const address = await serve((name) =>
    name === '/index.html' ? path.join(folder, 'stage.html') : name.startsWith('/files/') ? name.slice(6) :
        installedFile(name));

export const urlOf = (file) => `/files${path.resolve(file)}`;

// Counts the GPU's objects, whichever engine makes them.
function countObjects() {
    window.liveObjects = new Set();
    const {prototype} = WebGL2RenderingContext;
    for (const kind of ['Texture', 'Buffer', 'Program', 'VertexArray']) {
        const create = prototype[`create${kind}`], remove = prototype[`delete${kind}`];
        prototype[`create${kind}`] = function() {
            const object = create.call(this);
            window.liveObjects.add(object);
            return object;
        };
        prototype[`delete${kind}`] = function(object) {
            window.liveObjects.delete(object);
            remove.call(this, object);
        };
    }
}

/** `run(f, argument)` calls `f(stage, argument)` in the page. */
export async function openStage(test, browser, engine, file,
    {width = 160, height = 100, msaa = 1, anisotropy = 1} = {}) {
    const {page, faults, requests} = await newPage(test, browser);
    await page.addInitScript(countObjects);
    await page.goto(address);
    const stage = await page.evaluateHandle(async ([module, url, size, settings]) =>
        (await import(module)).open(url, Object.assign(document.querySelector('canvas'), size), settings),
    [`/tests/web/engines/${engine}.js`, urlOf(file), {width, height}, {msaa, anisotropy}]);
    const run = (job, argument) => stage.evaluate(job, argument);
    const draw = async (view) => {
        const text = await run(async (own, given) => {
            const bytes = new Uint8Array((await own.draw(given)).buffer);
            return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
        }, view);
        return {width, height, data: new Float32Array(new Uint8Array(Buffer.from(text, 'base64')).buffer)};
    };
    return {page, faults, requests, address, run, draw};
}

/** What `sconce render` draws, in the form that a stage gives. */
export function renderLinear(level, {width = 160, height = 100, msaa = 1, anisotropy = 1, view, set = {}} = {}) {
    const file = path.join(folder, 'linear.exr');
    sconce('render', level, '-o', file, `--size=${width}x${height}`, `--msaa=${msaa}`, `--anisotropy=${anisotropy}`,
        ...view ? [`--eye=${view.eye}`, `--at=${view.at}`, `--fov=${view.fov}`] : [],
        ...Object.entries(set).map(([name, value]) => `--set=${name}=${value}`));
    return readExr(file);
}

/** Its bottom row comes first. */
export function readExr(file) {
    return new EXRLoader().setDataType(FloatType).parse(new Uint8Array(fs.readFileSync(file)).buffer);
}

/**
 * The mean relative error over blocks of 4x4 pixels, and the ratio of the total light. Below a tenth of the mean, error
 * counts as absolute. A `region` is [left, bottom, right, top], from 0 to 1.
 */
export function errorOf(picture, reference, region = [0, 0, 1, 1]) {
    const BLOCK = 4, DARK = 0.1;
    const blocksOf = ({width, height, data}) => {
        const [left, bottom, right, top] =
            region.map((share, i) => Math.floor(share * (i % 2 ? height : width) / BLOCK));
        const sums = [];
        for (let y = bottom * BLOCK; y < top * BLOCK; ++y) {
            for (let x = left * BLOCK; x < right * BLOCK; ++x) {
                const block = (Math.floor(y / BLOCK) - bottom) * (right - left) + Math.floor(x / BLOCK) - left;
                for (let c = 0; c < 3; ++c)
                    sums[3 * block + c] = (sums[3 * block + c] ?? 0) + data[4 * (y * width + x) + c];
            }
        }
        return sums;
    };
    const ours = blocksOf(picture), theirs = blocksOf(reference);
    const mean = (all) => all.reduce((a, b) => a + b) / all.length;
    const floor = DARK * mean(theirs);
    return {error: mean(ours.map((value, i) => Math.abs(value - theirs[i]) / (theirs[i] + floor))),
        light: mean(ours) / mean(theirs)};
}
