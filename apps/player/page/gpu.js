/** @import {Runtime} from './runtime.js' */
/** @import {Cover} from './site.js' */

const PATIENCE_SECONDS = 10;

/** The canvas's WebGL context, which the browser may take away at any time and give back. */
export class Gpu {
    #canvas;
    #cover;
    #withDepth;
    #opened = false;
    #away = false;

    /**
     * @param {HTMLCanvasElement} canvas
     * @param {Cover} cover
     * @param {boolean} withDepth
     */
    constructor(canvas, cover, withDepth) {
        this.#withDepth = withDepth;
        this.#canvas = canvas;
        this.#cover = cover;
        canvas.addEventListener('webglcontextlost', (event) => {
            event.preventDefault();  // Asks for it back.
            this.#away = true;
            this.#opened = false;
        });
        canvas.addEventListener('webglcontextrestored', () => this.#away = false);
    }

    /** Whether all that was made since `open` is still there. The event for a loss comes only after the frame. */
    get intact() {
        return this.#opened && !this.#lost;
    }

    get #lost() {
        return this.#away || (this.#opened && this.#canvas.getContext('webgl2')?.isContextLost());
    }

    /**
     * Gives the runtime a context, as soon as there is one.
     * @param {Runtime} runtime
     */
    async open(runtime) {
        if (this.intact) return;
        while (this.#lost) await this.#restored();
        runtime.openContext(`#${this.#canvas.id}`, this.#withDepth);
        this.#opened = true;
    }

    async #restored() {
        this.#cover.show('loading', 'Waiting for the GPU');
        const patience = setTimeout(() => {
            this.#cover.fail('The browser took the GPU away from this page, and has not given it back.',
                'Close other tabs that draw in 3D, and try again.');
        }, 1000 * PATIENCE_SECONDS);
        await new Promise((resolve) => this.#canvas.addEventListener('webglcontextrestored', resolve, {once: true}));
        clearTimeout(patience);
        this.#cover.show('loading');
    }
}
