// What the player needs in the page. The page is its owner's, and may be older than these scripts, so whatever it
// lacks is added.

/** @param {string} path In a square of 24. */
const icon = (path) => `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${path}"/></svg>`;

/** @type {(label: string, path: string, more?: string) => string} */
const iconButton = (label, path, more = '') =>
    `<button aria-label="${label}" title="${label}" ${more}>${icon(path)}</button>`;

/** @type {(label: string, path: string, panel: string) => string} */
const panelButton = (label, path, panel) =>
    `<button aria-label="${label}" aria-controls="${panel}" hidden>${icon(path)}<span>${label}</span></button>`;

const PIN = 'M12 21c-4-4.5-7-7.5-7-11a7 7 0 0 1 14 0c0 3.5-3 6.5-7 11zM12 8a2 2 0 1 0 0 4a2 2 0 0 0 0-4';
const TOGGLE = 'M8 6h8a6 6 0 0 1 0 12H8A6 6 0 0 1 8 6zM16 10a2 2 0 1 0 0 4a2 2 0 0 0 0-4';
const LINK = 'M9 15l6-6M11 7l2-2a4.2 4.2 0 0 1 6 6l-2 2M13 17l-2 2a4.2 4.2 0 0 1-6-6l2-2';
const CORNERS = 'M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5';
const HOUSE = 'M3 11l9-7l9 7M6 9v11h4v-6h4v6h4V9';
const GOGGLES = 'M5 7h14a2 2 0 0 1 2 2v6a2 2 0 0 1-2 2h-4l-3-3l-3 3H5a2 2 0 0 1-2-2V9a2 2 0 0 1 2-2z';
const QUESTION = 'M8.5 9a3.5 3.5 0 1 1 5.3 3c-1.2.8-1.8 1.4-1.8 2.5M12 18.4v.2';

// As [id, the parent's id, markup].
const PARTS = [
    ['overlay', '', '<div></div>'],
    ['view', '', '<canvas tabindex="0"></canvas>'],
    ['stick', 'overlay', '<div hidden></div>'],
    ['mark', 'overlay', '<div></div>'],
    ['hud', 'overlay', '<div></div>'],
    ['menus', 'hud', '<div></div>'],
    ['show-viewpoints', 'menus', panelButton('Views', PIN, 'viewpoints')],
    ['show-switches', 'menus', panelButton('Switches', TOGGLE, 'switches')],
    ['sheets', 'hud', '<div></div>'],
    ['viewpoints', 'sheets', '<div></div>'],
    ['switches', 'sheets', '<div></div>'],
    ['notice', 'sheets', '<div hidden><span id="notice-text" role="alert"></span><button>OK</button></div>'],
    ['share', 'hud', '<div></div>'],
    ['copy', 'share', iconButton('Copy link to this view', LINK)],
    ['fullscreen', 'share', iconButton('Full screen', CORNERS)],
    ['headset', 'share', iconButton('Enter VR', GOGGLES, 'hidden')],
    ['help', 'hud', '<div></div>'],
    ['travel', 'hud', '<div></div>'],
    ['reset', 'travel', iconButton('Reset view', HOUSE, 'data-key="KeyR"')],
    ['show-help', 'travel', iconButton('Help', QUESTION, 'aria-controls="help"')],
    ['buttons', 'hud', '<div></div>'],
    ['jump', 'buttons', '<button class="for-touch" data-key="Space" hidden>Jump</button>'],
    ['mode', 'buttons', '<span role="status"></span>'],
    ['walk', 'buttons', '<button data-key="KeyF">Walk</button>'],
];

/** @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} title Shown where the owner has not written another. */
export function completePage(title) {
    for (const [id, parent, markup] of PARTS) {
        const own = element(id);
        if (own && parent && own.parentElement === element('overlay')) element(parent).append(own);
        if (own) continue;
        const part = /** @type {Element} */ (document.createRange().createContextualFragment(markup).firstChild);
        part.id = id;
        if (parent) element(parent).append(part);
        else document.body.prepend(part);
    }
    element('help').append(...document.querySelectorAll('#overlay > .help'));
    if (['', 'Sconce'].includes(document.title)) document.title = title;
    if (element('title')?.childNodes.length === 0) element('title').textContent = document.title;

    // As an application, it gets the keys that a screen reader would keep.
    const labels = {'role': 'application', 'aria-label': `${document.title}, 3D view`, 'aria-describedby': 'help'};
    for (const [name, value] of Object.entries(labels)) {
        if (!element('view').hasAttribute(name)) element('view').setAttribute(name, value);
    }
}
