/** @import {Cover, Site} from './site.js' */
import {report} from './failure.js';
import {openSite} from './site_level.js';
import {Stage} from './stage.js';

/**
 * @param {Site} site
 * @param {Cover} cover
 */
export default async function play(site, cover) {
    try {
        const stage = new Stage(site.title, cover, {isSite: true});
        const options = {lowDetail: stage.settings.lowDetail, bar: document.querySelector('progress')};
        const {runtime, level} = await openSite(site, cover, options);
        await stage.play(runtime, level);
    } catch (error) {
        report(cover, error);
    }
}
