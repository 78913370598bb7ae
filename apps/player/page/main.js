/** @import {Cover, Site} from './site.js' */
import {Downloads} from './download.js';
import {Failure, REPAIR, report} from './failure.js';
import {MANIFEST, runtimeFrom, Stage} from './stage.js';

/**
 * @param {Site} site
 * @param {Cover} cover
 */
export default async function play(site, cover) {
    /** @param {string} name */
    const pathOf = (name) => {
        if (site.level[name] in site.sizes) return site.level[name];
        throw new Failure(`site.json does not list the level's ${name}.`, REPAIR);
    };
    try {
        const stage = new Stage(site.title, cover, {isSite: true});
        const downloads = new Downloads(site, cover, document.querySelector('progress'));
        const [wasmBinary, manifest] = await downloads.get([`${site.player}runtime.wasm`, pathOf(MANIFEST)], false);
        const runtime = await runtimeFrom(wasmBinary);
        await stage.play(runtime, {manifest, read: (names) => downloads.get(names.map(pathOf), true)});
    } catch (error) {
        report(cover, error);
    }
}
