// The page that bakes, in a real browser. SCONCE_PACKAGE names the unpacked npm package.

import assert from 'node:assert/strict';
import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {after, test} from 'node:test';
import {pathToFileURL} from 'node:url';

import {PNG} from 'pngjs';

import {assertAlike, difference, eventually, folder, launchBrowser, newPage, render, serve, setContext, sites,
    SIZE, whenPlaying, YARD} from '../web/support.js';

const COMMAND = path.join(process.env.SCONCE_PACKAGE ?? 'build/wasm/baker/package', 'bin/sconce.js');
const MARKUP = '<img src=x onerror=alert(1)>é&amp;';
const QUICK = '?paused&atlas=32&samples=4';
const ENDLESS = '?paused&atlas=64&samples=65536';  // Only its rough bake ends.
const CORES = 2;

const command = (...words) => execFileSync(process.execPath, [COMMAND, ...words], {stdio: 'pipe'});
command('page', '-o', path.join(sites, 'tools/bake'));

/** The address of the page, in a subfolder of a new host. */
const host = async (meddle) => `${await serve((name) => path.join(sites, name), meddle)}/tools/bake/`;
const plainHost = await host();
const isolatingHost = await host((_, response) => {
    response.setHeader('Cross-Origin-Opener-Policy', 'same-origin');
    response.setHeader('Cross-Origin-Embedder-Policy', 'require-corp');
});

const browser = await launchBrowser();
after(() => browser.close());

/** Writes files by their paths, and returns their folder. */
function folderWith(name, files) {
    for (const [file, content] of Object.entries(files)) {
        fs.mkdirSync(path.dirname(path.join(folder, name, file)), {recursive: true});
        fs.writeFileSync(path.join(folder, name, file), content);
    }
    return path.join(folder, name);
}

const BLOCK = fs.readFileSync(`${YARD}/block.obj`, 'utf8'), PAVING = fs.readFileSync(`${YARD}/paving.png`);

// A scene among all that it might be mistaken for, and more files than a browser lists at once.
const project = folderWith('porch', {
    'scene.json': `// A comment.\n${JSON.stringify({
        version: 1,
        camera: {position: [2, 2, 4], look_at: [0, 0.5, 0]},
        sky: {color: [0.2, 0.3, 0.5]},
        exposure: 1,
        lights: [{name: 'lamp', position: [1.5, 2, 1], intensity: 9, mode: 'switchable'}],
        probes: {type: 'none'},
        materials: {paving: {color_map: 'art/maps/paving.png'}},
        objects: [{model: 'art\\Block.obj', material: 'paving', position: [0, -0.2, 0], scale: [9, 0.2, 9]},
            {model: 'art/block.obj'}],
    })}`,
    'art/block.obj': BLOCK,
    'art/._block.obj': 'macOS',
    'art/maps/paving.png': PAVING,
    'package.json': '{"version": "1.0.0"}',
    'out/manifest.json': '{"format": "sconce-baked-level"}',
    'out/level.glb': '',
    ...Object.fromEntries(Array.from({length: 120}, (_, i) => [`art/maps/${i}.txt`, ''])),
});
const loose = folderWith('loose', {
    'block.obj': BLOCK,
    [`${MARKUP}.obj`]: `mtllib ${MARKUP.replaceAll(' ', '')}.mtl\n${BLOCK}`,
    'hut.gltf': JSON.stringify({asset: {version: '2.0'}, buffers: [{uri: 'hut.bin', byteLength: 4}]}),
    'hut.blend': 'BLENDER',
    'hut.zip': 'PK',
    'cut.glb': 'glTF',
    'notes.txt': '',
    'paving.png': PAVING,
});

/** The view has the size that `render` draws, whatever the panel below it holds. */
async function open(t, url, options) {
    const opened = await newPage(t, browser, {viewport: {width: 640, height: 480}, ...options});
    await opened.page.addInitScript(({cores, size}) => {
        Object.defineProperty(navigator, 'hardwareConcurrency', {value: cores});
        addEventListener('DOMContentLoaded', () => Object.assign(document.querySelector('canvas').style,
            {width: `${size.width}px`, height: `${size.height}px`}));
    }, {cores: CORES, size: SIZE});
    await opened.page.goto(url);
    return opened;
}

/** As from a file manager. */
async function drop(page, ...files) {
    await page.waitForSelector('#panel');
    const session = await page.context().newCDPSession(page);
    const data = {items: [], files, dragOperationsMask: 1};
    for (const type of ['dragEnter', 'dragOver', 'drop']) {
        await session.send('Input.dispatchDragEvent', {type, x: 9, y: 9, data});
    }
}

const button = (page, name) => page.getByRole('button', {name, exact: true});
const whenStatus = (page, hasText) => page.locator('#status', {hasText}).waitFor();
const whenNoWorkers = (page) => eventually('the workers end', async () => {
    await page.evaluate(() => new Promise(requestAnimationFrame));
    return page.workers().length === 0;
});

/** The view alone. The page's policy would refuse the style that `picture` adds. */
async function shown(page) {
    await page.evaluate(() => document.querySelector('#overlay').style.opacity = 0);
    return PNG.sync.read(await page.screenshot({clip: {x: 0, y: 0, ...SIZE}, caret: 'initial'}));
}

async function whenBaked(page) {
    await page.waitForSelector('#downloads:not([hidden]), dialog[open]');
    assert.ok(!await page.isVisible('dialog'), await page.textContent('dialog'));
    await whenPlaying(page);
}

async function assertSays(page, cause, advice) {
    await page.waitForSelector('dialog[open]');
    assert.match(await page.innerText('#dialog-text'), cause);
    assert.match(await page.innerText('#dialog-advice'), advice);
    await button(page, 'OK').click();
}

async function download(page, label, name) {
    const [file] = await Promise.all([page.waitForEvent('download'), button(page, label).click()]);
    assert.equal(file.suggestedFilename(), name);
    const place = path.join(fs.mkdtempSync(path.join(folder, 'download-')), name);
    await file.saveAs(place);
    return place;
}

/** Python's reader checks each file's CRC. */
function unzip(zip, place) {
    execFileSync('python3', ['-m', 'zipfile', '--extract', zip, place]);
    return place;
}

const contentsOf = (place) => new Map(fs.readdirSync(place, {recursive: true})
    .filter((name) => fs.statSync(path.join(place, name)).isFile())
    .map((name) => [name, fs.readFileSync(path.join(place, name))]));

for (const [kind, address, build, cores] of [
    ['plain', plainHost, 'single', '1 core'], ['isolating', isolatingHost, 'threads', `${CORES} cores`]]) {
    test(`on the ${kind} host, a dropped folder is baked, shown and downloaded as the command would`, async (t) => {
        const {page, faults} = await open(t, address + QUICK), requests = [];
        page.context().on('request', (request) => requests.push(request));
        await page.waitForSelector('#welcome');
        assert.equal(await page.isVisible('#faster'), kind === 'plain');
        await drop(page, project);
        await whenBaked(page);
        assert.equal(await page.innerText('#name'), 'porch/scene.json');
        assert.match(await page.innerText('#status'), new RegExp(`^Draft bake, .* on ${cores}$`));
        assert.ok(!await page.isVisible('#warnings'));

        const baked = unzip(await download(page, 'Folder', 'porch.zip'), path.join(folder, kind, 'porch'));
        const lit = render(baked, '--api', 'gles');
        assertAlike(t, await shown(page), lit);
        assert.ok(difference(render(baked, '--api', 'gles', '--set', 'lamp=0'), lit).unlike > 0.1);

        const own = path.join(folder, kind, 'own');
        command('bake', `${project}/scene.json`, '-o', `${own}/porch`, '--no-cache', '--quality=draft', '--atlas=32',
            '--samples=4', '--target=desktop', '--target=mobile');
        const [got, wanted] = [baked, `${own}/porch`].map(contentsOf);
        assert.ok(got.delete('report.json') && wanted.delete('report.json'));  // It holds timings.
        assert.deepEqual(got, wanted);

        command('export', baked, '-o', `${own}/porch.glb`);
        const glb = await download(page, '.glb', 'porch.glb');
        assert.deepEqual(fs.readFileSync(glb), fs.readFileSync(`${own}/porch.glb`));
        command('export', baked, '--web', '-o', `${own}/site`);
        const site = unzip(await download(page, 'Web site', 'porch-site.zip'), path.join(sites, kind));
        assert.deepEqual(contentsOf(site), contentsOf(`${own}/site`));

        const fetched = requests.filter((request) => !request.url().startsWith('blob:'));
        assert.deepEqual(fetched.map((request) => request.url()).filter((url) => /wasm\/.*\.wasm/.test(url)),
            [`${address}wasm/${build}.wasm`]);
        for (const request of fetched) {
            const url = request.url(), file = path.join(sites, 'tools/bake', url.slice(address.length));
            assert.ok(request.method() === 'GET' && url.startsWith(address) && fs.existsSync(file), url);
        }
        await whenNoWorkers(page);
        assert.deepEqual(faults, []);
    });

    test(`on the ${kind} host, a rough bake can be walked in during the next, which can be cancelled`, async (t) => {
        const {page, faults} = await open(t, address + ENDLESS);
        await drop(page, project);
        await whenStatus(page, 'Draft bake: gathering light');
        await whenPlaying(page);
        assert.ok(await page.evaluate(() => document.querySelector('progress').position < 1));
        const bakers = page.workers().filter((worker) => !worker.url().endsWith('unpack_worker.js'));
        assert.equal(bakers.length > 1, kind === 'isolating');
        await page.keyboard.press('f');
        await page.locator('#mode', {hasText: 'Flying'}).waitFor();

        await button(page, 'Cancel').click();
        await whenStatus(page, 'Rough bake only');
        await whenNoWorkers(page);
        assert.ok(await page.isVisible('#overlay') && !await page.isVisible('#downloads'));
        await button(page, 'Bake').click();
        await whenStatus(page, 'Draft bake: ');
        assert.deepEqual(faults, []);
    });
}

test('a better bake replaces the last where the visitor stands, and all share one context', async (t) => {
    const {page, faults} = await open(t, plainHost + QUICK);
    await page.waitForSelector('#welcome');
    await page.evaluate(() => {
        const gl = WebGL2RenderingContext.prototype;
        Object.assign(window, {held: 0, contexts: new Set()});
        for (const thing of ['Buffer', 'Texture', 'Framebuffer', 'Renderbuffer', 'Program', 'VertexArray']) {
            for (const [name, change] of [[`create${thing}`, 1], [`delete${thing}`, -1]]) {
                const original = gl[name];
                gl[name] = function(...rest) {
                    window.contexts.add(this);
                    window.held += change;
                    return original.apply(this, rest);
                };
            }
        }
    });
    await page.setInputFiles('#folder', project);
    await whenBaked(page);
    const start = await shown(page);
    await page.mouse.move(100, 150);
    await page.mouse.down();
    await page.mouse.move(250, 170, {steps: 2});
    await page.mouse.up();
    await button(page, 'Switches').click();
    await page.getByLabel('lamp').uncheck();
    await page.keyboard.press('w');
    await eventually('the walker stands', async () => difference(await shown(page), await shown(page)).mean === 0);
    const moved = await shown(page);

    await page.getByLabel('Standard').check();
    await whenStatus(page, 'Standard bake, ');
    const isLike = async (before) => difference(await shown(page), before).unlike < 0.01;
    assert.ok(await isLike(moved) && !await isLike(start));
    assert.equal(await page.innerText('#mode'), 'Walking');
    await page.getByLabel('lamp').check();
    await page.keyboard.press('r');
    await eventually('the view is as it began', () => isLike(start));

    await setContext(page, false);
    await page.getByText('Waiting for the GPU').waitFor();
    await setContext(page, true);
    await whenPlaying(page);
    assert.ok(await isLike(start));

    await button(page, 'Close').click();
    await page.evaluate(() => window.held = 0);
    await button(page, 'Try a sample').press('Enter');
    await whenBaked(page);
    assert.ok(!await page.isVisible('#warnings') && await page.evaluate(() => window.held > 0));
    assert.deepEqual(await page.locator('#switches label').allTextContents(), ['lamp']);
    await button(page, 'Close').click();
    assert.deepEqual(await page.evaluate(() => [window.held, window.contexts.size]), [0, 1]);
    await whenNoWorkers(page);
    assert.deepEqual(faults, []);
});

test('what cannot be baked gets its reason and a way on, and names stay text', async (t) => {
    const {page, faults} = await open(t, plainHost + QUICK, {viewport: {width: 360, height: 640}});
    for (const [names, cause, advice] of [
        [['hut.gltf'], /hut\.gltf: .*"hut\.bin" is missing/, /whole folder/],
        [['cut.glb'], /^cut\.glb: /, /export it again/],
        [['hut.blend', 'paving.png'], /hut\.blend needs Blender/, /npx sconce view "hut\.blend"/],
        [['hut.zip'], /hut\.zip is an archive/, /Unpack/],
        [['notes.txt', 'paving.png'], /None of these 2 files/, /\.glb/],
        [['../porch/out'], /baked already/, /npx sconce view/]]) {
        await drop(page, ...names.map((name) => path.join(loose, name)));
        await assertSays(page, cause, advice);
        assert.ok(await page.isVisible('#welcome'));
    }
    await drop(page, `${loose}/paving.png`);
    await page.getByText('as a heightmap?').waitFor();
    await page.keyboard.press('Escape');

    const chooser = page.waitForEvent('filechooser');
    await button(page, 'Choose files').press('Space');
    await (await chooser).setFiles([`${loose}/block.obj`, `${loose}/${MARKUP}.obj`, `${loose}/paving.png`]);
    await page.waitForSelector('#choices button');
    assert.deepEqual(await page.locator('#choices button').allTextContents(), [`${MARKUP}.obj`, 'block.obj']);
    await page.keyboard.press('Enter');
    await whenBaked(page);
    assert.equal(await page.innerText('#name'), `${MARKUP}.obj`);
    assert.match(await page.innerText('#warnings'), /whole folder[^]*<img.*\.mtl" is missing/);
    assert.equal(await page.locator('img').count(), 0);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    assert.deepEqual(faults, []);
});

test('a file that has changed since it was opened, and a wrong option, are named', async (t) => {
    const {page} = await open(t, plainHost + QUICK);
    const file = path.join(folderWith('changing', {'block.obj': BLOCK}), 'block.obj');
    await drop(page, file);
    await whenBaked(page);
    fs.rmSync(file);
    await page.getByLabel('Final').check();
    await assertSays(page, /cannot read block\.obj/, /Open it again/);
    assert.ok(await page.isVisible('#downloads'), 'the last bake is kept');

    await page.goto(`${plainHost}?paused&atlas=many`);
    await drop(page, `${loose}/block.obj`);
    await assertSays(page, /--atlas.*many/, /address/);
});

test('no worker outlives its command, whether that ends or is cancelled', async (t) => {
    const {page} = await open(t, isolatingHost);
    await page.evaluate(async (block) => {
        const {runCommand} = await import('./page/command.js'), files = new Map([['a.obj', new Blob([block])]]);
        const bake = ['bake', 'a.obj', '--output=/out/a', '--quality=draft', '--atlas=32'];
        const quiet = {signal: new AbortController().signal, onProgress() {}, onWarning() {}};
        const baked = await runCommand([...bake, '--samples=1'], files, quiet);
        for (let round = 0; round < 20; ++round) {
            await runCommand(['export', 'a', '--output=/out/a.glb'], baked, quiet);
            const cancel = new AbortController();
            const onProgress = (stage) => stage === 'fetch' || stage === 'read' || cancel.abort();
            await runCommand([...bake, '--samples=65536'], files, {...quiet, signal: cancel.signal, onProgress})
                .catch((error) => error === cancel.signal.reason || Promise.reject(error));
        }
    }, BLOCK);
    await whenNoWorkers(page);
});

test('the policy keeps the page, and the worker that holds the files, from any other server', async (t) => {
    const asked = [];
    const other = await serve((name) => path.join(sites, name), (name) => void asked.push(name));
    const {page} = await open(t, isolatingHost + ENDLESS);
    await drop(page, project);
    await whenStatus(page, 'Draft bake: gathering light');
    // An earlier command's worker may still be listed while it ends.
    const holder = page.workers().findLast((worker) => worker.url().startsWith('blob:'));
    for (const place of [page, holder]) {
        const directive = await place.evaluate((url) => new Promise((resolve) => {
            addEventListener('securitypolicyviolation', (event) => resolve(event.effectiveDirective));
            fetch(url, {method: 'POST', mode: 'no-cors', body: 'a model'}).catch(() => {});
        }), other);
        assert.equal(directive, 'connect-src');
    }
    assert.deepEqual(asked, []);
});

test('a baker that is missing, or that gets no more memory, says so', async (t) => {
    const refusal = 'WebAssembly.Memory.prototype.grow = () => { throw new RangeError(); };';
    let isMissing = true;
    const {page} = await open(t, await host((name, response, bytes) => {
        if (name.endsWith('single.wasm') && isMissing) response.statusCode = 404;
        return name.endsWith('single.js') && response.end(refusal + bytes);
    }) + '?paused&atlas=4096');
    await drop(page, project);
    await assertSays(page, /404 for wasm\/single\.wasm/, /upload all of it/);
    isMissing = false;
    await drop(page, project);
    await assertSays(page, /run out of memory/, /lower quality/);
    await whenNoWorkers(page);
});

test('a tab that was ended during a bake says so when it is loaded again, unlike one that was left', async (t) => {
    const {page} = await open(t, plainHost + ENDLESS);
    await drop(page, project);
    await page.waitForSelector('#cancel');
    const marks = await page.evaluate(() => ({...sessionStorage}));
    await page.reload();
    await page.waitForSelector('#welcome');
    assert.ok(!await page.isVisible('dialog'));

    await page.addInitScript((left) => Object.assign(sessionStorage, left), marks);
    await page.reload();
    await assertSays(page, /ended while it worked on porch\/scene\.json/, /lower quality/);
});

test('an old browser, and a page that is opened as a file, say what they lack', async (t) => {
    for (const [cause, remove, url = plainHost] of [
        [/no WebGL 2/, () => HTMLCanvasElement.prototype.getContext = () => null],
        [/no WebAssembly with SIMD and exceptions/, () => WebAssembly.validate = () => false],
        [/no module workers/, () => window.Worker = class { terminate() {} }],
        [/needs a web server/, () => {}, pathToFileURL(path.join(sites, 'tools/bake/index.html')).href]]) {
        const {page} = await newPage(t, browser);
        await page.addInitScript(remove);
        await page.goto(url);
        await page.waitForSelector('body[data-state=unfit]');
        assert.match(await page.innerText('#cover'), cause);
        assert.ok(!await page.isVisible('#welcome'));
    }
});
