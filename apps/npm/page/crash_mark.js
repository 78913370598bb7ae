// A system that is short of memory ends the whole tab, and no script hears of it. So work leaves a mark in the tab's
// storage, which only that kind of end fails to clear.

const KEY = 'sconce-busy';

/** @returns {Storage | undefined} A browser that blocks cookies refuses it. */
function storage() {
    try {
        return sessionStorage;
    } catch {
        return undefined;
    }
}

/** The model that this tab was working on when it was last ended, or null. */
export const crashedOn = storage()?.getItem(KEY);

/** @param {string | undefined} model */
export function markBusy(model) {
    if (model === undefined) storage()?.removeItem(KEY);
    else storage()?.setItem(KEY, model);
}

addEventListener('pagehide', () => markBusy(undefined));
