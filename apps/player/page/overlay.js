/** @import {Controls} from './controls.js' */
/** @import {Player, Switch} from './runtime.js' */

const NOTICE_SECONDS = 4;

// What the player needs in the page, as [id, the parent's id, markup]. The page is its owner's, and may be older than
// these scripts, so whatever it lacks is added.
const PARTS = [
    ['overlay', '', '<div></div>'],
    ['view', '', '<canvas tabindex="0"></canvas>'],
    ['switches', 'overlay', '<div></div>'],
    ['stick', 'overlay', '<div hidden></div>'],
    ['travel', 'overlay', '<div></div>'],
    ['mode', 'travel', '<span role="status"></span>'],
    ['reset', 'travel', '<button data-key="KeyR">Reset view</button>'],
    ['buttons', 'overlay', '<div></div>'],
    ['jump', 'buttons', '<button class="for-touch" data-key="Space" hidden>Jump</button>'],
    ['walk', 'buttons', '<button data-key="KeyF">Walk</button>'],
    ['notice', 'overlay', '<div hidden><span id="notice-text" role="alert"></span><button>OK</button></div>'],
];

/** @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} title Shown where the owner has not written another. */
export function completePage(title) {
    for (const [id, parent, markup] of PARTS) {
        if (element(id)) continue;
        const part = /** @type {Element} */ (document.createRange().createContextualFragment(markup).firstChild);
        part.id = id;
        if (parent) element(parent).append(part);
        else document.body.prepend(part);
    }
    if (['', 'Sconce'].includes(document.title)) document.title = title;
    if (element('title')?.childNodes.length === 0) element('title').textContent = document.title;
}

/** The buttons, switches and notices over the view. */
export class Overlay {
    #turn;
    /** @type {HTMLInputElement[]} */
    #boxes = [];
    #noticeTimer = 0;

    /**
     * @param {Controls} controls
     * @param {(name: string, on: boolean) => void} turn
     */
    constructor(controls, turn) {
        this.#turn = turn;
        for (const button of document.querySelectorAll('button')) {
            const {key} = button.dataset;
            if (key) button.addEventListener('click', () => controls.press(key));
        }
        element('notice').addEventListener('click', () => element('notice').hidden = true);
        heedEveryFinger(element('overlay'));
        leaveKeysWithView(element('overlay'), element('view'));
    }

    /** @param {Switch[]} switches They replace those of the last level. */
    list(switches) {
        for (const box of this.#boxes) box.parentElement?.remove();
        this.#boxes = switches.map(({name, isDoor}) => {
            const box = Object.assign(document.createElement('input'), {type: 'checkbox'});
            box.addEventListener('change', () => this.#turn(name, box.checked));
            const label = Object.assign(document.createElement('label'), {title: isDoor ? 'Open' : 'On'});
            label.append(box, name);
            element('switches').append(label);
            return box;
        });
    }

    /** @param {Player} player Shown as it now stands. */
    refresh(player) {
        player.switches().forEach(({on}, i) => this.#boxes[i].checked = on);
        const walking = player.walking(), mode = walking ? 'Walking' : 'Flying';
        if (element('mode').dataset.mode !== mode) {
            element('mode').textContent = element('mode').dataset.mode = mode;
            element('walk').textContent = walking ? 'Fly' : 'Walk';
            element('jump').hidden = !walking;
        }
        const notice = player.notice();
        if (!notice) return;
        this.tell(notice);
        this.#noticeTimer = setTimeout(() => element('notice').hidden = true, 1000 * NOTICE_SECONDS);
    }

    /** @param {string} text Stays until it is dismissed. */
    tell(text) {
        clearTimeout(this.#noticeTimer);
        element('notice').hidden = false;
        element('notice-text').textContent = text;
    }
}

/** @param {Event} event */
const controlOf = ({target}) => /** @type {HTMLElement | null} */ (
    target instanceof Element ? target.closest('button, label') : null);

/**
 * A browser makes a click only of a lone finger. So each finger clicks here, and the browser's own click is called off.
 * A finger that scrolls the switches is cancelled, and never comes up.
 * @param {HTMLElement} overlay
 */
function heedEveryFinger(overlay) {
    overlay.addEventListener('pointerup', (event) => {
        if (event.pointerType === 'touch') controlOf(event)?.click();
    });
    overlay.addEventListener('touchend', (event) => {
        if (controlOf(event) && event.cancelable) event.preventDefault();
    });
}

/**
 * A clicked control would keep the focus, and take Space and Enter for itself. One that was reached by Tab still does.
 * @param {HTMLElement} controls
 * @param {HTMLElement} view
 */
export function leaveKeysWithView(controls, view) {
    let pointed = false;
    controls.addEventListener('pointerdown', () => pointed = true);
    addEventListener('keydown', () => pointed = false);
    controls.addEventListener('focusin', ({target}) => {
        if (!pointed || !(target instanceof Element)) return;
        if (target.matches('button, summary, [type=checkbox], [type=radio]')) view.focus();
    });
}
