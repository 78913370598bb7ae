const SLICE = 5;  // Milliseconds of a frame.
const LONGEST_FRAME = 100, FRAMES_OF_A_LOOP = 5;

/**
 * Spreads long work over the frames of a render loop. A picture that is drawn by itself must be right at once, so this
 * also knows whether there is such a loop.
 */
export class Pacer {
    /** @type {Iterator<void> | undefined} */
    #work;
    #inFrame = false;
    #lastFrame = -Infinity;
    #framesInARow = 0;

    get isBusy() {
        return this.#work !== undefined;
    }

    get isLooping() {
        return this.#framesInARow >= FRAMES_OF_A_LOOP;
    }

    /** Returns whether this is the first call of a frame, which lasts until the page's script returns. */
    beginFrame() {
        if (this.#inFrame) return false;
        const now = performance.now();
        this.#framesInARow = now - this.#lastFrame < LONGEST_FRAME ? this.#framesInARow + 1 : 0;
        this.#lastFrame = now;
        this.#inFrame = true;
        queueMicrotask(() => this.#inFrame = false);
        return true;
    }

    /** @param {Iterator<void>} work It yields wherever it may be interrupted. */
    start(work) {
        this.#work = work;
    }

    /** @param {boolean} toEnd */
    advance(toEnd) {
        const start = performance.now();
        while (this.#work && (toEnd || performance.now() < start + SLICE)) {
            if (this.#work.next().done) this.#work = undefined;
        }
        this.#lastFrame += performance.now() - start;  // Or slow work would keep a loop from ever being seen.
    }
}
