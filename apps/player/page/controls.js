/** @import {Input} from './runtime.js' */

// In CSS pixels.
const STICK_RADIUS = 60;
const LONGEST_TAP = 8;
const PIXELS_PER_NOTCH = 100;
const FINGER_GAIN = 2;  // A finger has less room than a mouse.

/** @typedef {{startX: number, startY: number, x: number, y: number, isStick: boolean, moved: boolean}} Drag */

/**
 * Whether what has the focus needs the key: a field takes them all, and a box or a button those that press it.
 * @param {KeyboardEvent} event
 */
function isForElement({target, code}) {
    if (!(target instanceof HTMLElement)) return false;
    if (target.matches('[type=checkbox]')) return code === 'Space';
    if (target.matches('button, a, summary')) return code === 'Space' || code === 'Enter';
    return target.isContentEditable || target.matches('input, textarea, select');
}

/** Gathers keys, the mouse and fingers into one `Input` for each frame. */
export class Controls {
    #canvas;
    #ring;
    /** @type {Map<number, Drag>} */
    #drags = new Map();
    /** @type {Input} */
    #input = {seconds: 0, held: new Set(), wentDown: new Set(), look: [0, 0], wheel: 0, stick: [0, 0], taps: []};

    /**
     * @param {HTMLCanvasElement} canvas
     * @param {HTMLElement} ring Shown where a finger holds the stick.
     */
    constructor(canvas, ring) {
        this.#canvas = canvas;
        this.#ring = ring;
        addEventListener('keydown', (event) => this.#keyDown(event));
        addEventListener('keyup', (event) => this.#input.held.delete(event.code));
        addEventListener('blur', () => this.#input.held.clear());
        canvas.addEventListener('pointerdown', (event) => this.#pointerDown(event));
        canvas.addEventListener('pointermove', (event) => this.#pointerMove(event));
        canvas.addEventListener('pointerup', (event) => this.#pointerUp(event));
        canvas.addEventListener('pointercancel', (event) => this.#endDrag(event));
        canvas.addEventListener('wheel', (event) => {
            this.#input.wheel -= Math.max(-1, Math.min(event.deltaY / PIXELS_PER_NOTCH, 1));
        }, {passive: true});
    }

    /** @param {string} code */
    press(code) {
        this.#input.wentDown.add(code);
    }

    /**
     * All that has happened since the last call.
     * @param {number} seconds
     * @returns {Input}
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
        if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || isForElement(event)) return;
        this.#input.held.add(event.code);
        this.press(event.code);
    }

    /** @param {PointerEvent} event */
    #pointerDown(event) {
        this.#canvas.focus();
        if (event.button !== 0) return;
        if (this.#captured) return this.press('Enter');
        const {clientX: x, clientY: y} = event;
        const isStick = event.pointerType === 'touch' && x < this.#canvas.clientWidth / 2 &&
            ![...this.#drags.values()].some((drag) => drag.isStick);
        this.#drags.set(event.pointerId, {startX: x, startY: y, x, y, isStick, moved: false});
        this.#canvas.setPointerCapture(event.pointerId);
    }

    /** @param {PointerEvent} event */
    #pointerMove(event) {
        const drag = this.#drags.get(event.pointerId);
        if (this.#captured) this.#turn(event.movementX, event.movementY);
        if (!drag) return;
        const right = event.clientX - drag.startX, down = event.clientY - drag.startY;
        drag.moved ||= Math.hypot(right, down) > LONGEST_TAP;
        if (!drag.moved) return;
        if (drag.isStick) {
            const reach = Math.max(Math.hypot(right, down), STICK_RADIUS);
            this.#input.stick = [right / reach, down / reach];
            Object.assign(this.#ring.style, {left: `${drag.startX}px`, top: `${drag.startY}px`});
            this.#ring.hidden = false;
        } else {
            const gain = event.pointerType === 'touch' ? FINGER_GAIN : 1;
            this.#turn(gain * (event.clientX - drag.x), gain * (event.clientY - drag.y));
        }
        drag.x = event.clientX;
        drag.y = event.clientY;
    }

    /** @param {PointerEvent} event */
    #pointerUp(event) {
        const drag = this.#drags.get(event.pointerId);
        this.#endDrag(event);
        if (!drag || drag.moved) return;
        if (event.pointerType === 'mouse') {
            // A browser may refuse, as it does just after Esc. Dragging turns the view all the same.
            Promise.resolve(this.#canvas.requestPointerLock()).catch(() => {});
        } else {
            this.#input.taps.push([drag.x / this.#canvas.clientWidth, drag.y / this.#canvas.clientHeight]);
        }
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
    }
}
