/** @import {Controls} from './controls.js' */
/** @import {Visit} from './visit.js' */
import {IS_EMBEDDED} from './host.js';
import {element} from './parts.js';
import {copy, offerFullscreen} from './sharing.js';

export {element};

const NOTICE_SECONDS = 4;
const ROOMY = matchMedia('(pointer: fine) and (min-width: 700px) and (min-height: 400px)');

/** A list that its button folds and unfolds. */
class Panel {
    /**
     * @param {string} id
     * @param {(panel: Panel) => void} onOpen
     */
    constructor(id, onOpen) {
        this.list = element(id);
        this.button = element(`show-${id}`);
        this.list.classList.add('panel');
        this.list.setAttribute('role', 'group');
        this.list.setAttribute('aria-labelledby', this.button.id);
        this.open = false;
        this.button.addEventListener('click', () => {
            this.open = !this.open;
            if (!this.open) return;
            onOpen(this);
            const first = /** @type {HTMLElement | null} */ (this.list.querySelector('button, input'));
            if (document.activeElement === this.button) first?.focus({preventScroll: true});
        });
        addEventListener('keydown', ({code}) => {
            if (code !== 'Escape' || !this.open) return;
            if (this.list.contains(document.activeElement)) this.button.focus({preventScroll: true});
            this.open = false;
        });
    }

    get open() {
        return !this.list.hidden;
    }

    set open(open) {
        this.list.hidden = !open;
        this.button.setAttribute('aria-expanded', `${open}`);
    }

    /** @param {HTMLElement[]} rows Without any, or if the owner's style hides the list, there is no button either. */
    fill(rows) {
        const wasOpen = this.open;
        this.list.replaceChildren(...rows);
        this.open = true;
        this.button.hidden = rows.length === 0 || getComputedStyle(this.list).display === 'none';
        this.open = wasOpen && !this.button.hidden;
    }
}

/** The buttons, panels, help and notices over the view. */
export class Overlay {
    #viewpoints = new Panel('viewpoints', (panel) => this.#makeRoomFor(panel));
    #switches = new Panel('switches', (panel) => this.#makeRoomFor(panel));
    /** @type {Visit | undefined} */
    #visit;
    #lastView = '';
    #noticeTimer = 0;

    /**
     * @param {Controls} controls
     * @param {(() => string) | undefined} link Gives the address of the present view, if it has one.
     */
    constructor(controls, link) {
        for (const button of document.querySelectorAll('button')) {
            const {key} = button.dataset;
            if (key) button.addEventListener('click', () => controls.press(key));
        }
        element('notice').querySelector('button')?.addEventListener('click', () => element('notice').hidden = true);
        element('show-help').hidden = element('help').childElementCount === 0;
        element('show-help').addEventListener('click', () => {
            if (element('help').hidden) this.#makeRoomFor(undefined);
            this.#showHelp(Boolean(element('help').hidden));
        });
        element('copy').hidden = !link;
        element('copy').addEventListener('click', () => link && this.#copy(link()));
        offerFullscreen(element('fullscreen'), element('view').parentElement ?? document.body, link);
        heedEveryFinger(element('overlay'));
        leaveKeysWithView(element('overlay'), element('view'));
        outlineAfterTab(element('view'), element('hud'));
    }

    /** @param {Visit | undefined} visit Its viewpoints and switches replace those of the last. */
    serve(visit) {
        this.#visit = visit;
        const state = visit?.news();
        if (!state) return;
        // A model's only camera is the starting view, which has its own button.
        const onlyStart = state.viewpoints.length === 1 && visit?.isStart(state.viewpoints[0]);
        this.#viewpoints.fill(onlyStart ? [] : state.viewpoints.map((name) => this.#viewpointRow(name)));
        this.#switches.fill(state.switches.map(({name, isDoor}) => this.#switchRow(name, isDoor)));
        this.#lastView = '';
        this.show(state);
    }

    /** For a visitor's first sight of a level. */
    welcome() {
        this.#showHelp(true);
        const first = [this.#viewpoints, this.#switches].find(({button}) => !button.hidden);
        for (const panel of [this.#viewpoints, this.#switches]) {
            panel.open = panel === first && ROOMY.matches && !IS_EMBEDDED;
        }
    }

    /** @param {Sconce.State} state */
    show({eye, at, mode, viewpoint, switches}) {
        const view = `${eye} ${at}`;
        if (this.#lastView && view !== this.#lastView) this.#showHelp(false);
        this.#lastView = view;
        this.#switches.list.querySelectorAll('input').forEach((box, i) => box.checked = switches[i].value > 0);
        for (const row of this.#viewpoints.list.children) {
            row.setAttribute('aria-current', `${row.textContent === viewpoint}`);
        }
        const doing = mode === 'walk' ? 'Walking' : 'Flying';
        if (element('mode').dataset.mode === doing) return;
        element('mode').textContent = element('mode').dataset.mode = doing;
        element('walk').textContent = mode === 'walk' ? 'Fly' : 'Walk';
        element('jump').hidden = mode !== 'walk';
    }

    /** @param {string} text Stays until it is dismissed. */
    tell(text) {
        clearTimeout(this.#noticeTimer);
        element('notice').hidden = false;
        element('notice-text').textContent = text;
    }

    /** @param {string} text Goes by itself. */
    mention(text) {
        this.tell(text);
        this.#noticeTimer = setTimeout(() => element('notice').hidden = true, 1000 * NOTICE_SECONDS);
    }

    /** @param {number[]} place Where a tap has done something, from [0, 0] at the top left to [1, 1]. */
    mark([x, y]) {
        Object.assign(element('mark').style, {left: `${100 * x}%`, top: `${100 * y}%`});
        element('mark').animate({opacity: [1, 0], transform: ['scale(0.3)', 'scale(1)']}, 450);
    }

    /** @param {string} link */
    async #copy(link) {
        if (await copy(link)) this.mention('Link copied');
        else this.tell(`Copy this link:\n${link}`);
    }

    /** @param {boolean} shown */
    #showHelp(shown) {
        element('help').hidden = !shown;
        element('show-help').setAttribute('aria-expanded', `${shown}`);
    }

    /** @param {Panel | undefined} opened Or else the help. */
    #makeRoomFor(opened) {
        if (opened && !ROOMY.matches) this.#showHelp(false);
        for (const panel of [this.#viewpoints, this.#switches]) panel.open = panel === opened;
    }

    /** @param {string} name */
    #viewpointRow(name) {
        const row = Object.assign(document.createElement('button'), {textContent: name});
        row.addEventListener('click', () => {
            this.#visit?.goTo(name);
            // On a small screen, the list would hide the view that was chosen.
            if (!ROOMY.matches && document.activeElement !== row) this.#viewpoints.open = false;
        });
        return row;
    }

    /** @type {(name: string, isDoor: boolean) => HTMLElement} */
    #switchRow(name, isDoor) {
        const box = Object.assign(document.createElement('input'), {type: 'checkbox'});
        box.addEventListener('change', () => this.#visit?.set(name, box.checked));
        const row = Object.assign(document.createElement('label'), {title: isDoor ? 'Open or shut' : 'On or off'});
        row.append(box, Object.assign(document.createElement('span'), {textContent: name}));
        return row;
    }
}

/**
 * Those that share are left out, since a browser may grant the clipboard and the full screen only to a real click.
 * @param {Event} event
 */
const controlOf = ({target}) => /** @type {HTMLElement | null} */ (
    target instanceof Element && !target.closest('#share') ? target.closest('button, label') : null);

/**
 * A browser makes a click only of a lone finger. So each finger clicks here, and the browser's own click is called off.
 * A finger that scrolls a panel is cancelled, and never comes up.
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
 * The view has the focus nearly always, and every key would make that `:focus-visible`.
 * @type {(view: HTMLElement, frame: HTMLElement) => void}
 */
function outlineAfterTab(view, frame) {
    view.addEventListener('keyup', ({code}) => code === 'Tab' && frame.classList.add('focused'));
    for (const event of ['keydown', 'pointerdown', 'blur']) {
        view.addEventListener(event, () => frame.classList.remove('focused'));
    }
}

/**
 * A clicked control would keep the focus, and take Space and Enter for itself. One that was reached by Tab still does.
 * @param {HTMLElement} controls
 * @param {HTMLElement} view
 */
export function leaveKeysWithView(controls, view) {
    let pointed = false;
    controls.addEventListener('pointerdown', () => pointed = true);
    addEventListener('keydown', () => pointed = false, {capture: true});
    controls.addEventListener('focusin', ({target}) => {
        if (!pointed || !(target instanceof Element)) return;
        if (target.matches('button, summary, [type=checkbox], [type=radio]')) view.focus({preventScroll: true});
    });
}
