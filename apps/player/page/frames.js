const SECONDS_PER_GLANCE = 0.25;
const FIRST_FRAME_SECONDS = 1 / 60;

/**
 * @typedef {object} Job Its functions take the seconds since the last, and return whether a frame is wanted next.
 * @property {(seconds: number) => boolean} frame
 * @property {(seconds: number) => boolean} glance Draws nothing. A still world may start to move by itself.
 * @property {() => boolean} ended
 */

/** Asks for animation frames while the picture changes, for none while it is still, and rests while it is not seen. */
export class Frames {
    #inView = true;
    #wake = () => {};

    /** @param {HTMLCanvasElement} canvas */
    constructor(canvas) {
        new IntersectionObserver((entries) => {
            this.#inView = entries[entries.length - 1].isIntersecting;
            this.wake();
        }).observe(canvas);
        new ResizeObserver(() => this.wake()).observe(canvas);
        document.addEventListener('visibilitychange', () => this.wake());
        canvas.addEventListener('webglcontextlost', () => this.wake());
    }

    get visible() {
        return this.#inView && !document.hidden;
    }

    /** Something may have changed. */
    wake() {
        this.#wake();
    }

    /**
     * Settles when the job has ended, or throws.
     * @param {Job} job
     * @returns {Promise<void>}
     */
    run({frame, glance, ended}) {
        return new Promise((resolve, reject) => {
            let timer = 0, isRequested = false, hasFailed = false;
            /** @type {number | undefined} When the last frame began, if this one follows on from it. */
            let before;

            /** @param {() => boolean} work */
            const attempt = (work) => {
                if (ended()) return resolve();
                try {
                    if (this.visible && work()) return wake();
                } catch (error) {
                    hasFailed = true;
                    return reject(error);
                }
                before = undefined;
                if (this.visible && !isRequested) timer = setTimeout(onTimer, 1000 * SECONDS_PER_GLANCE);
            };
            const onTimer = () => attempt(() => glance(SECONDS_PER_GLANCE));
            /** @param {number} now */
            const onFrame = (now) => {
                const seconds = before === undefined ? FIRST_FRAME_SECONDS : (now - before) / 1000;
                isRequested = false;
                before = now;
                attempt(() => frame(seconds));
            };
            const wake = this.#wake = () => {
                clearTimeout(timer);
                if (ended()) return resolve();
                if (!this.visible) before = undefined;
                if (!this.visible || isRequested || hasFailed) return;
                isRequested = true;
                requestAnimationFrame(onFrame);
            };
            wake();
        });
    }
}
