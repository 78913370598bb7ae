// Prints lines for bench/table: the size of a folder's export, and how far each engine's picture is from Sconce's.
//
//     node bench/engines.js NAME FOLDER [SHOTS]
//
// SHOTS is a JSON list of {view, set}, each as tests/web/engines/stage.js takes it. Settings carry on to the next.
import fs from 'node:fs';
import path from 'node:path';

import {keysOfLevel, LevelLight} from '../apps/npm/light/level_light.js';
import {channelOfRgb9e5} from '../apps/npm/light/picture.js';
import {Volume} from '../apps/npm/light/volume.js';
import {ENGINES, errorOf, openStage, readExr, renderLinear} from '../tests/web/engines/stage.js';
import {folder, launchBrowser, sconce} from '../tests/web/support.js';

const PICTURE = {width: 480, height: 270, anisotropy: 8};
const [name, baked, shots = '[{}]'] = process.argv.slice(2), file = path.join(folder, 'level.glb');
const report = (/** @type {string[]} */ ...cells) => console.log(cells.join('\t'));
const percent = (/** @type {number} */ share) => `${(100 * share).toFixed(1)}%`;

/** @type {(job: (round: number) => void) => string} The median of 21 runs. */
function timeOf(job) {
    const times = Array.from({length: 21}, (_, round) => {
        const start = performance.now();
        job(round);
        return performance.now() - start;
    });
    return `${times.sort((a, b) => a - b)[10].toFixed(1)} ms`;
}

async function measureFile() {
    const bytes = fs.readFileSync(file), length = bytes.readUInt32LE(12);
    const json = JSON.parse(bytes.toString('utf8', 20, 20 + length)), start = performance.now();
    report(`${name}: the file`, `${(bytes.length / 1e6).toFixed(1)} MB`);
    const light = await LevelLight.read(keysOfLevel(json), async (index) =>
        bytes.subarray(28 + length + json.bufferViews[index].byteOffset).subarray(0,
            json.bufferViews[index].byteLength));
    report(`${name}: unpacking its light`, `${(performance.now() - start).toFixed(0)} ms`);

    const volume = new Volume(light);
    report(`${name}: lighting a character that has moved`,
        timeOf((round) => volume.follow([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -round / 20, 1], [-0.3, 0, -0.3],
            [0.3, 1.8, 0.3])));
    for (const each of light.switches.byName.keys()) {
        report(`${name}: a change of "${each}"`, timeOf((round) => {
            light.switches.set(each, (round + 1) / 21);
            light.update();
        }));
    }
    if (light.keys.layers.length === 0) report(`${name}: a texel's error`, errorOfPage(light.pages[0].light));
}

/** @param {import('../apps/npm/light/picture.js').Picture<Uint32Array>} page Against the float target's. */
function errorOfPage({mips: [{width, height, data}], unit}) {
    const SEEN = 1e-5;  // Of the brightest. What is darker lies inside walls.
    const exact = readExr(path.join(baked, 'lightmap-0.exr')).data, errors = [];
    const brightest = exact.reduce((most, value) => Math.max(most, value));
    for (let i = 0; i < 3 * data.length; ++i) {
        const texel = Math.floor(i / 3), at = 4 * ((height - 1 - Math.floor(texel / width)) * width + texel % width);
        if (exact[at + 3] > 0 && exact[at + i % 3] > SEEN * brightest)
            errors.push(Math.abs(unit * channelOfRgb9e5(data[texel], i % 3) / exact[at + i % 3] - 1));
    }
    const sorted = Float32Array.from(errors).sort(), mean = errors.reduce((a, b) => a + b) / errors.length;
    const worst = sorted[Math.floor(0.99 * sorted.length)];
    return `${(100 * mean).toFixed(2)}%, and ${(100 * worst).toFixed(2)}% at the 99th percentile`;
}

sconce('export', baked, '-o', file);
await measureFile();
const browser = await launchBrowser();
for (const engine of ENGINES) {
    const {run, draw, page} = await openStage({after() {}}, browser, engine, file, PICTURE);
    const results = [], settings = {};
    for (const {view, set = {}} of JSON.parse(shots)) {
        await run((/** @type {any} */ stage, /** @type {object} */ all) =>
            Object.entries(all).forEach((entry) => stage.set(...entry)), set);
        const {error, light} =
            errorOf(await draw(view), renderLinear(baked, {...PICTURE, view, set: Object.assign(settings, set)}));
        results.push(`${percent(error)} (${percent(light)} of the light)`);
    }
    report(`${name}: ${engine}`, results.join(', '));
    await page.close();
}
await browser.close();
