// All that the page says. Names and messages only ever go in as text.

import {element} from '../player/overlay.js';
import {BRING_ALL, CORES, NAMES_A_MISSING_FILE} from './command.js';

const MOST_WARNINGS = 200;  // That are listed.

/** @type {Record<string, string>} */
const STAGES = {
    fetch: 'fetching the baker',
    read: 'reading the model',
    unwrap: 'unwrapping',
    texels: 'placing texels',
    lamps: 'casting shadows',
    bounces: 'bouncing light',
    gather: 'gathering light',
    denoise: 'denoising',
    probes: 'lighting probes',
    layers: 'doors and switches',
    stitch: 'stitching seams',
    compress: 'packing the light',
    materials: 'packing textures',
};

const dialog = /** @type {HTMLDialogElement} */ (element('dialog'));

/** @type {(tag: string, text: string) => HTMLElement} */
const made = (tag, textContent) => Object.assign(document.createElement(tag), {textContent});

/**
 * What is in the view's place, unless a level is playing.
 * @param {'empty' | 'loading' | 'playing' | 'failed'} state
 */
export function showCover(state, message = '') {
    document.body.dataset.state = state;
    element('message').textContent = message;
}

/**
 * @param {object} work
 * @param {string} [work.name] The model's, if one is open.
 * @param {string} work.status
 * @param {boolean} work.isBusy
 * @param {boolean} work.canBake
 * @param {boolean} work.canSave
 */
export function showWork({name, status, isBusy, canBake, canSave}) {
    const hadFocus = element('panel').contains(document.activeElement);
    element('work').hidden = name === undefined;
    element('name').textContent = element('name').title = name ?? '';
    element('status').textContent = status;
    element('progress').removeAttribute('value');
    element('progress').hidden = element('cancel').hidden = !isBusy;
    element('resume').hidden = !canBake;
    element('downloads').hidden = !canSave;
    element('faster').hidden = crossOriginIsolated || navigator.hardwareConcurrency === 1 || canSave;
    if (hadFocus && document.activeElement?.closest('[hidden]')) element('view').focus();
}

/**
 * @param {string} label
 * @param {string} stage
 * @param {number} fraction
 */
export function showProgress(label, stage, fraction) {
    const status = `${label}: ${STAGES[stage] ?? stage}`;
    if (element('status').textContent !== status) element('status').textContent = status;  // It is read aloud.
    if (fraction > 0) element('progress').setAttribute('value', `${fraction}`);
    else element('progress').removeAttribute('value');
}

/** @param {string[]} warnings */
export function showWarnings(warnings) {
    const box = /** @type {HTMLDetailsElement} */ (element('warnings'));
    const advice = warnings.some((warning) => NAMES_A_MISSING_FILE.test(warning)) ? BRING_ALL : '';
    if (advice !== element('warning-advice').textContent) box.open = advice !== '';
    box.hidden = warnings.length === 0;
    element('warning-advice').textContent = advice;
    element('warning-count').textContent = `${warnings.length} warning${warnings.length === 1 ? '' : 's'}`;
    element('warning-list').replaceChildren(...warnings.slice(0, MOST_WARNINGS).map((text) => made('li', text)));
}

/** @param {string} quality */
export const titleOf = (quality) => quality[0].toUpperCase() + quality.slice(1);

/** @param {number} seconds */
export function timeTaken(seconds) {
    const time = seconds < 100 ? `${Math.max(Math.round(seconds), 1)} s` : `${Math.round(seconds / 60)} min`;
    return `${time} on ${CORES} core${CORES === 1 ? '' : 's'}`;
}

/**
 * Says something in front of all else, in the place of what was said before.
 * @param {string} text
 * @param {string} advice
 * @param {string[]} [choices]
 * @param {(choice: string) => void} [onChoice]
 */
export function showDialog(text, advice, choices = [], onChoice) {
    closeDialog();
    element('dialog-text').textContent = text;
    element('dialog-advice').textContent = advice;
    element('choices').replaceChildren(...choices.map((choice) => Object.assign(made('button', choice), {
        onclick() {
            closeDialog();
            onChoice?.(choice);
        },
    })));
    Object.assign(element('dismiss'), {textContent: choices.length > 0 ? 'Cancel' : 'OK', onclick: closeDialog});
    document.exitPointerLock?.();
    dialog.showModal();
}

export function closeDialog() {
    dialog.close();
}

/** @param {File} file */
export function save(file) {
    const href = URL.createObjectURL(file);
    Object.assign(document.createElement('a'), {href, download: file.name}).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);  // Safari asks first, and only then opens it.
}
