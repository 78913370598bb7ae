/** @import {Input} from './runtime.js' */
import {IS_EMBEDDED} from './host.js';

// In CSS pixels.
const STICK_RADIUS = 60;
const LONGEST_TAP = 8;
const PIXELS_PER_NOTCH = 100;
const FINGER_GAIN = 2;  // A finger has less room than a mouse.
const SCROLLING_KEYS = /^(Arrow|Space)/;

/** @typedef {Input & {taps: number[][]}} Gestures Taps are from [0, 0] at the view's top left to [1, 1]. */
/** @typedef {{startX: number, startY: number, x: number, y: number, isStick: boolean, moved: boolean}} Drag */

/**
 * Whether what has the focus needs the key: a field takes them all, a list those that scroll it, and a box or a
 * button those that press it.
 * @param {KeyboardEvent} event
 */
function isForElement({target, code}) {
    if (!(target instanceof HTMLElement)) return false;
    if (target.closest('.panel') && code.startsWith('Arrow')) return true;
    if (target.matches('[type=checkbox]')) return code === 'Space';
    if (target.matches('button, a, summary')) return code === 'Space' || code === 'Enter';
    return target.isContentEditable || target.matches('input, textarea, select');
}

/** Gathers keys, the mouse and fingers into one `Input` for each frame. */
export class Controls {
    #canvas;
    #ring;
    #wake;
    /** @type {Map<number, Drag>} */
    #drags = new Map();
    /** @type {Gestures} */
    #input = {seconds: 0, held: new Set(), wentDown: new Set(), look: [0, 0], wheel: 0, stick: [0, 0], taps: []};

    /**
     * @param {HTMLCanvasElement} canvas
     * @param {HTMLElement} ring Shown where a finger holds the stick.
     * @param {() => void} wake Called when there is something to take.
     */
    constructor(canvas, ring, wake) {
        this.#canvas = canvas;
        this.#ring = ring;
        this.#wake = wake;
        addEventListener('keydown', (event) => this.#keyDown(event));
        addEventListener('keyup', (event) => this.#input.held.delete(event.code));
        addEventListener('blur', () => this.#input.held.clear());
        canvas.addEventListener('pointerdown', (event) => this.#pointerDown(event));
        canvas.addEventListener('pointermove', (event) => this.#pointerMove(event));
        canvas.addEventListener('pointerup', (event) => this.#pointerUp(event));
        canvas.addEventListener('pointercancel', (event) => this.#endDrag(event));
        canvas.addEventListener('wheel', (event) => {
            if (IS_EMBEDDED && !document.fullscreenElement) return;  // It is scrolling the host page.
            this.#input.wheel -= Math.max(-1, Math.min(event.deltaY / PIXELS_PER_NOTCH, 1));
        }, {passive: true});
        if (IS_EMBEDDED) shareSwipesWithHost(canvas);
    }

    /** Whether a key or the stick is down. */
    get held() {
        return this.#input.held.size > 0 || this.#input.stick.some((push) => push !== 0);
    }

    /** @param {string} code */
    press(code) {
        this.#input.wentDown.add(code);
        this.#wake();
    }

    /**
     * All that has happened since the last call.
     * @param {number} seconds
     * @returns {Gestures}
     */
    take(seconds) {
        const input = {...this.#input, seconds};
        this.#input = {...input, wentDown: new Set(), look: [0, 0], wheel: 0, taps: []};
        return input;
    }

    get #captured() {
        return document.pointerLockElement === this.#canvas;
    }

    /** @param {KeyboardEvent} event */
    #keyDown(event) {
        if (event.ctrlKey || event.metaKey || event.altKey || isForElement(event)) return;
        // In a frame, they would scroll the page around it.
        if (IS_EMBEDDED && SCROLLING_KEYS.test(event.code)) event.preventDefault();
        if (event.repeat || !/^(Key|Arrow|Shift|Space|Enter)/.test(event.code)) return;
        if (event.code === 'KeyL') return this.#toggleCapture();
        this.#input.held.add(event.code);
        this.press(event.code);
    }

    #toggleCapture() {
        if (this.#captured) return document.exitPointerLock();
        // A browser may refuse, as it does just after Esc. Dragging turns the view all the same.
        Promise.resolve(this.#canvas.requestPointerLock?.()).catch(() => {});
    }

    /** @param {PointerEvent} event */
    #pointerDown(event) {
        const mayScroll = event.pointerType === 'touch' && this.#canvas.classList.contains('shares-swipes');
        if (!mayScroll) this.#canvas.focus({preventScroll: true});
        if (event.button !== 0) return;
        if (this.#captured) return this.press('Enter');
        const {offsetX: x, offsetY: y} = event;
        const isStick = event.pointerType === 'touch' && !mayScroll && x < this.#canvas.clientWidth / 2 &&
            ![...this.#drags.values()].some((drag) => drag.isStick);
        this.#drags.set(event.pointerId, {startX: x, startY: y, x, y, isStick, moved: false});
        this.#canvas.setPointerCapture(event.pointerId);
    }

    /** @param {PointerEvent} event */
    #pointerMove(event) {
        const drag = this.#drags.get(event.pointerId);
        if (this.#captured) this.#turn(event.movementX, event.movementY);
        if (!drag) return;
        const right = event.offsetX - drag.startX, down = event.offsetY - drag.startY;
        drag.moved ||= Math.hypot(right, down) > LONGEST_TAP;
        if (!drag.moved) return;
        if (drag.isStick) {
            const reach = Math.max(Math.hypot(right, down), STICK_RADIUS);
            this.#input.stick = [right / reach, down / reach];
            Object.assign(this.#ring.style, {left: `${drag.startX}px`, top: `${drag.startY}px`});
            this.#ring.style.setProperty('--push', this.#input.stick.map((push) => `${40 * push}px`).join(', '));
            this.#ring.hidden = false;
            this.#wake();
        } else {
            const gain = event.pointerType === 'touch' ? FINGER_GAIN : 1;
            this.#turn(gain * (event.offsetX - drag.x), gain * (event.offsetY - drag.y));
        }
        drag.x = event.offsetX;
        drag.y = event.offsetY;
    }

    /** @param {PointerEvent} event */
    #pointerUp(event) {
        const drag = this.#drags.get(event.pointerId);
        this.#endDrag(event);
        if (!drag || drag.moved) return;
        this.#input.taps.push([drag.x / this.#canvas.clientWidth, drag.y / this.#canvas.clientHeight]);
        this.#wake();
    }

    /** @param {PointerEvent} event */
    #endDrag(event) {
        if (this.#drags.get(event.pointerId)?.isStick) {
            this.#input.stick = [0, 0];
            this.#ring.hidden = true;
        }
        this.#drags.delete(event.pointerId);
    }

    /**
     * @param {number} right
     * @param {number} down
     */
    #turn(right, down) {
        this.#input.look[0] += right;
        this.#input.look[1] += down;
        this.#wake();
    }
}

/**
 * A swipe up or down scrolls the host page, except from the visitor's tap on the player until they leave it.
 * @param {HTMLElement} canvas
 */
function shareSwipesWithHost(canvas) {
    const share = () => canvas.classList.add('shares-swipes');
    share();
    addEventListener('blur', share);
    new IntersectionObserver((entries) => entries.some((entry) => !entry.isIntersecting) && share()).observe(canvas);
    // A swipe that scrolls is cancelled, and never comes up.
    addEventListener('pointerup', ({target}) => {
        canvas.classList.remove('shares-swipes');
        if (target === canvas) canvas.focus({preventScroll: true});
    });
}
