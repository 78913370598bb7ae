/** @import {Player} from './runtime.js' */

// The page's address may hold options of `sconce render`, as in ?eye=0,2,5&at=0,1,0&set=gate=1.
const query = new URLSearchParams(location.search);

/**
 * @param {string} name
 * @param {number} count
 */
function numbers(name, count) {
    const values = query.get(name)?.split(',').map((text) => text.trim() === '' ? NaN : Number(text));
    if (values && (values.length !== count || !values.every(Number.isFinite))) {
        throw new Error(`the address: "${name}" must be ${count === 1 ? 'a number' : 'X,Y,Z'}`);
    }
    return values;
}

export const paused = query.has('paused');

export function renderSettings() {
    return {lowDetail: query.get('detail')?.toLowerCase() === 'low', msaa: numbers('msaa', 1)?.[0]};
}

/** @param {Player} player */
export function applyAddress(player) {
    const eye = numbers('eye', 3), at = numbers('at', 3), fov = numbers('fov', 1)?.[0];
    const own = player.camera();
    if (eye || at || fov) player.lookFrom({eye: eye ?? own.eye, at: at ?? own.at, fov: fov ?? own.fov});
    for (const setting of query.getAll('set')) {
        const equals = setting.lastIndexOf('=');  // A name may hold others.
        if (equals < 1) throw new Error('the address: "set" must be NAME=VALUE');
        player.set(setting.slice(0, equals), Number(setting.slice(equals + 1)));
    }
    player.skip(numbers('time', 1)?.[0] ?? 0);
}
