// Each engine's loader against `sconce render`. SCONCE_ENGINES names some of them, with commas between.
import assert from 'node:assert/strict';
import {after, test} from 'node:test';

import {BALLS, duskLevel, foggyLevel, houseLevel, houseWithBalls, lampLevel, VIEWS} from './engines/levels.js';
import {ENGINES, errorOf, openStage, renderLinear, urlOf} from './engines/stage.js';
import {launchBrowser} from './support.js';

const browser = await launchBrowser();
after(() => browser.close());

const references = new Map();
function reference(level, options = {}) {
    const key = JSON.stringify([level.baked, options]);
    return references.get(key) ?? references.set(key, renderLinear(level.baked, options)).get(key);
}

function assertWithin(t, most, picture, expected, region) {
    const {error, light} = errorOf(picture, expected, region);
    t.diagnostic(`error ${(100 * error).toFixed(2)}%, light ${(100 * light).toFixed(1)}%`);
    assert.ok(error < most, `the error is ${error}, and the light ${light}`);
}

const MIDDLE = [0.4, 0.35, 0.6, 0.65];
const viewOf = ([x, y, z]) => ({eye: [x + 0.5, y + 0.3, z + (z < -3 ? -0.8 : 0.8)], at: [x, y, z], fov: 45});
const setAll = (stage, set) => Object.entries(set).forEach(([name, value]) => stage.set(name, value));

for (const engine of process.env.SCONCE_ENGINES?.split(',') ?? ENGINES) {
    test(engine, async (t) => {
        const house = houseLevel();
        const {run, draw, page, faults, requests, address} = await openStage(t, browser, engine, house.file);
        const load = (level) => run((stage, url) => (stage.unload(), stage.load(url)), urlOf(level.file));

        await t.test('shows the level, its sky, and each copy of a mesh in its own light', async (t) => {
            assertWithin(t, 0.04, await draw(), reference(house));
            assertWithin(t, 0.04, await draw(VIEWS.room), reference(house, {view: VIEWS.room}));
        });

        await t.test('a metal mirrors its room, as that is lit', async (t) => {
            assertWithin(t, 0.05, await draw(VIEWS.mirror), reference(house, {view: VIEWS.mirror}));
            const set = {lamp: 0, gate: 1};
            await run(setAll, set);
            assertWithin(t, 0.05, await draw(VIEWS.mirror), reference(house, {view: VIEWS.mirror, set}));
        });

        await t.test('doors and switches move and light the level', async (t) => {
            for (const set of [{lamp: 0, gate: 0.6}, {lamp: 0.3, gate: 1}, {lamp: 1, gate: 0}]) {
                await run(setAll, set);
                assertWithin(t, 0.05, await draw(VIEWS.gate), reference(house, {view: VIEWS.gate, set}));
            }
            await assert.rejects(run((stage) => stage.set('Gate', 1)),
                /no door or switchable light "Gate".*"gate", "lamp"/);
            await assert.rejects(run((stage) => stage.set('gate', 2)), /from 0 to 1/);
        });

        await t.test('the author\'s nodes are found by name, where they were', async () => {
            const place = await run((stage) => stage.placeOf('ball3'));
            assert.deepEqual(place.map((value) => Math.round(1e4 * value) / 1e4), [2, 0.3, -1.2]);
        });

        await t.test('the probes light a ball wherever it goes, and not through a wall', async (t) => {
            await run((stage) => void (stage.moveBall = stage.addBall({radius: 0.3, metallic: 0, roughness: 1})));
            for (const position of Object.values(BALLS)) {
                await run((stage, to) => void stage.moveBall(to), position);
                const view = viewOf(position);
                assertWithin(t, 0.05, await draw(view), reference(houseWithBalls(), {view}), MIDDLE);
            }
            // Against the inside of the sunlit wall, with the lamp off, it has only the ambient light.
            await run((stage) => (stage.set('lamp', 0), void stage.moveBall([-0.42, 1, 2])));
            const {data, width, height} = await draw({eye: [-1.4, 1, 1.8], at: [-0.42, 1, 2], fov: 30});
            const red = data[4 * (width * height / 2 + width / 2)];
            assert.ok(red > 0.0015 && red < 0.01, `${red}`);
            await run((stage) => (stage.set('lamp', 1), void stage.moveBall([0, -50, 0])));
        });

        await t.test('the light goes with a level that is moved, turned and scaled', async (t) => {
            const placed = ([x, y, z]) => [10 + 2 * z, 2 * y, -2 * x];
            await run((stage) => stage.placeLevel([10, 0, 0], Math.PI / 2, 2));
            const {eye, at, fov} = VIEWS.room;
            assertWithin(t, 0.04, await draw({eye: placed(eye), at: placed(at), fov}),
                reference(house, {view: VIEWS.room}));
            await run((stage) => stage.placeLevel([0, 0, 0], 0, 1));
        });

        await t.test('the engine\'s environment is not counted on top of the baked sky', async (t) => {
            const before = await draw();
            await run((stage) => stage.addEnvironment());
            assertWithin(t, 0.002, await draw(), before);
        });

        await t.test('light keeps its range, from beside a lamp to a ten-thousandth of that', async () => {
            await load(lampLevel());
            const {data, width, height} = await draw(), metresPerPixel = 12 * Math.tan(Math.PI / 8) / height;
            for (let x = 40; x < width - 5; ++x) {
                const across = (x + 0.5 - width / 2) * metresPerPixel + 3;
                const distance = Math.hypot(across, 0.1, metresPerPixel / 2);
                const share = data[4 * (height / 2 * width + x)] / (1000 * 0.1 / distance ** 3 / Math.PI);
                assert.ok(Math.abs(share - 1) < 0.015, `${share} at ${across} m`);
            }
        });

        await t.test('fog, glass, and a lamp that is not baked', async (t) => {
            await load(foggyLevel());
            assertWithin(t, 0.03, await draw(), reference(foggyLevel()));
            await run((stage) => stage.set('torch', 0.5));
            assertWithin(t, 0.04, await draw(), reference(foggyLevel(), {set: {torch: 0.5}}));
        });

        await t.test('the sky and an emitter are switched and tinted, in a room that is turned', async (t) => {
            await load(duskLevel());
            for (const set of [{sky: 1, panel: 0}, {sky: 0.1, panel: 0.5}]) {
                await run(setAll, set);
                assertWithin(t, 0.06, await draw(), reference(duskLevel(), {set}));
            }
            // With red taken from both switches, that channel is as it is when they are off.
            await run((stage) => ['sky', 'panel'].forEach((name) => stage.tint(name, [0, 1, 1])));
            const [on, off] = [{sky: 0.1, panel: 0.5}, {sky: 0, panel: 0}].map((set) => reference(duskLevel(), {set}));
            assertWithin(t, 0.06, await draw(), {...on, data: on.data.map((value, i) => i % 4 ? value : off.data[i])});
            await assert.rejects(run((stage) => stage.tint('sky', [2, 0, 0])), /three numbers from 0 to 1/);
        });

        await t.test('loading and disposing of a level leaves nothing on the GPU', async () => {
            const counts = [];
            for (let round = 0; round < 2; ++round) {
                await load(house);
                await draw(VIEWS.room);
                await load(lampLevel());
                await draw();
                counts.push(await page.evaluate(() => window.liveObjects.size));
            }
            assert.equal(counts[1], counts[0]);
        });

        await t.test('a file that is missing or has no light is named', async () => {
            const opening = (file) => run((stage, url) => stage.load(url), urlOf(file));
            await assert.rejects(opening(`${house.baked}/level.glb`), /level\.glb.*sconce bake/);
            assert.deepEqual(faults, []);
            await assert.rejects(opening(`${house.baked}/none.glb`), /none\.glb/);
        });

        assert.deepEqual(requests.filter((url) => !url.startsWith(address) && !/^(blob|data):/.test(url)), []);
    });
}
