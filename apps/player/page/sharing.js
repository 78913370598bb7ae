// The two buttons whose work differs most between browsers.

import {IS_EMBEDDED} from './host.js';

/**
 * Returns whether the browser took it. Plain http has no `navigator.clipboard`, and a frame may be refused it.
 * @param {string} text
 */
export async function copy(text) {
    try {
        await navigator.clipboard.writeText(text);
        return true;
    } catch {
        // Safari copies nothing without a selection.
        const focused = /** @type {HTMLElement | null} */ (document.activeElement);
        const field = Object.assign(document.createElement('textarea'), {value: text, readOnly: true});
        field.style.cssText = 'position: fixed; top: 0; font-size: 16px; opacity: 0';
        document.body.append(field);
        field.focus({preventScroll: true});
        field.setSelectionRange(0, text.length);
        const copied = document.execCommand('copy');
        field.remove();
        focused?.focus({preventScroll: true});
        return copied;
    }
}

/**
 * An iPhone gives no element the full screen, and a frame may be refused it. There the button opens an embedded
 * player in a tab of its own. A page that already has its tab hides the button.
 * @param {HTMLElement} button
 * @param {HTMLElement} stage What holds the view and its controls.
 * @param {(() => string) | undefined} link
 */
export function offerFullscreen(button, stage, link) {
    /** @param {string} label */
    const name = (label) => button.setAttribute('aria-label', button.title = label);
    if (document.fullscreenEnabled) {
        const whole = stage === document.body ? document.documentElement : stage;
        button.addEventListener('click', () => {
            (document.fullscreenElement ? document.exitFullscreen() : whole.requestFullscreen()).catch(() => {});
        });
        document.addEventListener('fullscreenchange', () => {
            name(document.fullscreenElement ? 'Leave full screen' : 'Full screen');
            button.classList.toggle('on', Boolean(document.fullscreenElement));
        });
    } else if (IS_EMBEDDED && link) {
        name('Open in a new tab');
        button.addEventListener('click', () => open(link(), '_blank', 'noopener'));
    } else {
        button.hidden = true;
    }
}
